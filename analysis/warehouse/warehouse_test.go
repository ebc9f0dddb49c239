package warehouse_test

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"dbtls/analysis/fixture"
	"dbtls/analysis/preview"
	"dbtls/analysis/warehouse"
	"dbtls/analysis/warehouse/bridge"
	"dbtls/analysis/warehouse/dbttest"
	"dbtls/render/dbt"
)

// project is a fixture with a database, which its file named "database" makes.
type project struct {
	*fixture.Fixture
	warehouse.Link
	dbt *dbttest.Dbt
	t   *testing.T
}

func start(t *testing.T, archive string, environ ...string) *project {
	t.Parallel()
	p := &project{dbt: dbttest.New(t), Fixture: fixture.New(t, archive+dbttest.Profile, environ...), t: t}
	p.Link = warehouse.Link{Bridge: bridge.New(), Program: p.dbt.Program}
	t.Cleanup(p.Bridge.Close)
	p.dbt.Execute(p.Dir, p.View().File(p.Path("database")).Text)
	return p
}

func (p *project) model(name string) string { return p.Path("models/" + name + ".sql") }

func (p *project) refresh(models ...string) warehouse.Learned {
	p.t.Helper()
	var nodes []*dbt.Node
	for _, name := range models {
		nodes = append(nodes, p.View().Subjects(p.model(name))[0].Node)
	}
	learned, err := p.Refresh(p.View(), nodes)
	if err != nil {
		p.t.Fatal(err)
	}
	p.Workspace.Learn(learned.Facts)
	return learned
}

func (p *project) preview(model string) *preview.Preview {
	return preview.Of(p.View(), p.model(model), 0, preview.Options{})
}

// shows checks a model's SQL, and that it is exact or has a doubt.
func (p *project) shows(model, sql, doubt string) {
	p.t.Helper()
	got := p.preview(model)
	if !strings.Contains(got.SQL.String, sql) || (doubts(got) == "") != (doubt == "") || !strings.Contains(doubts(got), doubt) {
		p.t.Errorf("%s is %q with the doubts %q, want %q and %q", model, got.SQL.String, got.Doubts(), sql, doubt)
	}
}

// doubts leaves out the one that every render has on an adapter that dbtls does not know.
func doubts(p *preview.Preview) string {
	return strings.Join(slices.DeleteFunc(p.Doubts(), func(d string) bool { return strings.HasPrefix(d, "the lite adapter") }), "; ")
}

func (p *project) wantStarts(n int) {
	p.t.Helper()
	if got := p.dbt.Starts(); got != n {
		p.t.Errorf("dbt has been started %d times, want %d", got, n)
	}
}

func (p *project) files() []string {
	files, _ := fs.Glob(os.DirFS(p.Dir), "*")
	return files
}

func TestRendersAgreeWithDbt(t *testing.T) {
	archive, err := os.ReadFile("testdata/agrees.txtar")
	if err != nil {
		t.Fatal(err)
	}
	p := start(t, string(archive), "DBT_QUIET=true", "DBT_LOG_FORMAT=text", "DBT_TARGET=other", "DBT_TARGET_PATH=elsewhere")
	settings := p.View().Settings()
	settings.Target = "dev"
	p.Workspace.SetSettings(settings)
	models := []string{"pivot", "types", "text", "columns", "chain", "guarded", "if_built"}
	files, tables := p.files(), p.dbt.Execute(p.Dir, "")
	p.shows("pivot", "<", "needs the warehouse")
	p.wantStarts(0)

	if learned := p.refresh(models...); len(learned.Failed)+len(learned.Skipped) > 0 {
		t.Errorf("failed: %v, skipped: %v", learned.Failed, learned.Skipped)
	}
	p.wantStarts(2) // The chain has two links.
	if diff := cmp.Diff(slices.Concat(files, tables), slices.Concat(p.files(), p.dbt.Execute(p.Dir, ""))); diff != "" {
		t.Errorf("a file or a table was made:\n%s", diff)
	}
	for name, want := range p.dbt.Compile(p.Dir, models...) {
		got := p.preview(name)
		if diff := cmp.Diff(want, got.SQL.String); diff != "" || doubts(got) != "" {
			t.Errorf("%s has the errors %v and the doubts %q (-dbt +dbtls):\n%s", name, got.Errors, got.Doubts(), diff)
		}
	}
}

func TestAnswersLastUntilRefreshed(t *testing.T) {
	p := start(t, `
-- database --
create table pointer (name text); insert into pointer values ('states');
create table states (s text); insert into states values ('open');
create table built (old integer);
-- models/m.sql --
{% if execute %}{% set name = run_query('select name from pointer')[0][0] %}
select {{ run_query('select s from ' ~ name).columns[0] | join(', ') }}{% endif %}
-- models/built.sql --
select 1 as old
-- models/unbuilt.sql --
select 1 as planned
-- models/below.sql --
select {{ adapter.get_columns_in_relation(ref('built')) | join(', ', 'name') }}
-- models/early.sql --
select {{ adapter.get_columns_in_relation(ref('unbuilt')) | join(', ', 'name') }}
`)
	p.refresh("m", "below", "early")
	p.dbt.Execute(p.Dir, "insert into states values ('held')")
	p.Workspace.Open(p.model("m"), p.View().File(p.model("m")).Text+"from typed")
	p.shows("m", "select open\nfrom typed", "")
	if setting := p.preview("m").Setting; !strings.Contains(setting, "warehouse as of") {
		t.Errorf("the setting %q does not tell the age of the answers", setting)
	}
	if other := preview.Of(p.View(), p.model("m"), 0, preview.Options{Target: "other"}); !strings.Contains(doubts(other), "needs the warehouse") {
		t.Errorf("another target has this one's answers: %s", other.SQL.String)
	}
	p.shows("early", "select planned", "come from its SQL")
	p.shows("below", "select old", "")
	p.Workspace.Open(p.model("built"), "select 1 as renamed")
	p.shows("below", "select renamed", "come from its SQL")
	p.wantStarts(2)

	p.refresh("m")
	p.shows("m", "select open, held\nfrom typed", "")
	p.wantStarts(3) // The old answers tell the whole chain.
}

func TestQuestionsWithoutAnAnswer(t *testing.T) {
	p := start(t, `
-- database --
create table t (s text); insert into t values ('it is sesame-open');
-- models/missing.sql --
{{ run_query('select * from nowhere') }}
-- models/fine.sql --
{% if execute %}select {{ run_query('select 2')[0][0] }}{% endif %}
-- models/writes.sql --
{% do run_query('delete from t') %}{% if execute %}select {{ run_query('select count(*) from t')[0][0] }}{% endif %}
-- models/secret.sql --
{% if execute %}{{ run_query('select s from t')[0][0] }}{% endif %}
-- models/endless.sql --
{{ run_query('with recursive n(i) as (select 1 union all select i + 1 from n) select i from n') }}
-- models/changing.sql --
{{ run_query("select '" ~ modules.datetime.datetime.now() ~ "'") }}
`, "DBT_ENV_SECRET_WORD=sesame-open")
	learned := p.refresh("missing", "fine", "writes", "secret", "endless", "changing")
	if len(learned.Failed) != 1 || learned.Failed[0].Reason != "Database Error\n    no such table: nowhere" || len(learned.Skipped) != 4 {
		t.Errorf("failed: %#v\nskipped: %v", learned.Failed, learned.Skipped)
	}
	p.shows("missing", "<query result>", "no such table: nowhere")
	p.shows("fine", "select 2", "")
	p.shows("writes", "select 1", "this begins with DELETE")
	p.shows("secret", "<query result>", "holds a secret")
	p.shows("endless", "<query result>", "more than 10000 rows")
	p.shows("changing", "<query result>", "needs the warehouse")
	p.wantStarts(2)
}

func TestFailedLoginShowsNoPassword(t *testing.T) {
	p := start(t, "-- database --\n-- models/m.sql --\n{{ run_query('select 1') }}{{ run_query('select 2') }}\n")
	_, err := p.RefreshDocument(p.View(), warehouse.Document{Path: p.model("m"), Options: preview.Options{Target: "other"}})
	if err == nil || !strings.HasSuffix(err.Error(), "no database other.db accepts *****") {
		t.Errorf("got %v", err)
	}
	p.wantStarts(1)
}

func TestRows(t *testing.T) {
	p := start(t, `
-- database --
create table t (id integer, s text, b boolean); insert into t values (1, 'a', 1), (2, null, 0), (3, '', null);
-- models/e.sql --
{{ config(materialized='ephemeral') }} select * from t
-- models/m.sql --
select 'saved'
`)
	p.Workspace.Open(p.model("m"), `select * from {{ ref('e') }}
where id <= {{ run_query('select max(id) from t')[0][0] if execute }} order by id desc; -- unsaved`)
	rows, learned, err := p.Rows(p.View(), warehouse.Document{Path: p.model("m"), Cursor: warehouse.NoCursor}, 2)
	want := &warehouse.Rows{Title: "m", Columns: []string{"id", "s", "b"}, Truncated: true,
		Rows: [][]*string{{new("3"), new(""), nil}, {new("2"), nil, new("false")}}}
	if diff := cmp.Diff(want, rows); err != nil || diff != "" || learned.Answered != 1 {
		t.Errorf("%v, after %d answers (-want +got):\n%s", err, learned.Answered, diff)
	}
}
