package workspace_test

import (
	"fmt"
	"strings"
	"testing"

	"dbtls/analysis/fixture"
)

func TestInputPastALimitIsRefusedWhereItIs(t *testing.T) {
	const ephemeral = "{{ config(materialized='ephemeral') }}"
	archive := "-- models/m0.sql --\n" + ephemeral + "select 1\n"
	for i := range 251 {
		archive += fmt.Sprintf("-- models/m%d.sql --\n%sselect * from {{ ref('m%d') }}\n", i+1, ephemeral, i)
	}
	f := fixture.New(t, archive)
	f.Write("models/big1.sql", ephemeral+"select {{ '1' * 17000000 }}")
	f.Write("models/big2.sql", ephemeral+"select {{ '2' * 17000000 }}")
	f.Write("models/both.sql", "select * from {{ ref('big1') }}, {{ ref('big2') }}")
	f.Write("models/brackets.sql", "{{ "+strings.Repeat("(", 10_000)+" }}")
	f.Write("models/latin.sql", "select '\xe9'")
	f.Write("models/huge.sql", strings.Repeat(" ", 32<<20+1))
	for name, want := range map[string]string{
		"m250": "", "m251": "more than 250 levels deep", "both": "more than 32 MB of SQL",
		"brackets": "more than 500 levels deep", "latin": "not UTF-8", "huge": "larger than the limit",
	} {
		v, path := f.View(), f.Path("models/"+name+".sql")
		r := v.Render(v.Subjects(path)[0])
		if want == "" && !r.Exact() || want != "" && (r.Err == nil || r.Err.At.File.Path != path || !strings.Contains(r.Err.Message, want)) {
			t.Errorf("%s: got %v, want %q", name, r.Err, want)
		}
	}
}
