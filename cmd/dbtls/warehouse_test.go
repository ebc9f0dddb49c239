package main

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"dbtls/analysis/fixture"
	"dbtls/analysis/warehouse/dbttest"
)

func TestWarehouseFlag(t *testing.T) {
	t.Parallel()
	dbt := dbttest.New(t)
	f := fixture.New(t, dbttest.Profile+`-- models/picked.sql --
select 1 from t where s in ({% for row in run_query('select s from t where n > ' ~ var('n', 0)) or [] %}'{{ row.s }}'{{ ', ' if not loop.last }}{% endfor %})
-- models/broken.sql --
select 1 {% do run_query('select * from nowhere') %}
`)
	dbt.Execute(f.Dir, "create table t (s text, n integer); insert into t values ('open', 1), ('held', 2)")
	for _, c := range []struct {
		args, want string
		err        error
		starts     int
	}{
		{"compile picked", "needs the warehouse", nil, 0},
		{"check", "", nil, 0},
		{"doctor", dbt.Program, nil, 0},
		{"compile picked broken --warehouse", "no such table: nowhere\n", errFaults, 1},
		{"compile picked --warehouse", "in ('open', 'held')", nil, 2},
		{`check picked --warehouse --vars {"n":5}`, "empty-list", nil, 3},
	} {
		var out bytes.Buffer
		root := rootCommand()
		root.SetArgs(append(strings.Fields(c.args), "--project-dir", f.Dir, "--dbt-path", dbt.Program))
		root.SetOut(&out)
		root.SetErr(&out)
		if err := root.ExecuteContext(t.Context()); !errors.Is(err, c.err) || !strings.Contains(out.String(), c.want) || dbt.Starts() != c.starts {
			t.Errorf("%s: %v, after %d starts of dbt:\n%s", c.args, err, dbt.Starts(), &out)
		}
	}
}
