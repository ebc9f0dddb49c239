package preview_test

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"dbtls/analysis/fixture"
	"dbtls/analysis/preview"
	"dbtls/render/adapter"
	"dbtls/render/adapter/macros"
	"dbtls/render/dbt"
	"dbtls/render/jinjatest"
	"dbtls/render/value"
)

func readJSON[T any](t *testing.T, path string) (v T) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &v)
	}
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// inexactRuns are the recorded statements that rest on chance, or on Python code of an adapter that we do not imitate.
var inexactRuns = regexp.MustCompile(`^((fabric|sqlserver) (contracted|keys)|(bigquery|trino) keys|sqlserver empty)$`)

// madeUp is what differs between two runs of dbt itself.
var madeUp = regexp.MustCompile(`__dbt_tmp(_?\d+|_[0-9a-f_]{36})`)

func TestTheRunFormIsWhatDbtWrites(t *testing.T) {
	environment := "VIRTUAL_ENV=" + jinjatest.Environment(t)
	project, err := os.ReadFile("testdata/run/project.txtar")
	if err != nil {
		t.Fatal(err)
	}
	recorded := readJSON[map[string]map[string]string](t, "testdata/run/recorded.json")
	for _, output := range readJSON[[]map[string]any](t, "../../render/adapter/testdata/profiles.json")[:len(recorded)] {
		warehouse := output["type"].(string)
		t.Run(warehouse, func(t *testing.T) {
			profile, _ := json.Marshal(output)
			f := fixture.New(t, string(project)+"-- profiles.yml --\nshop: {target: dev, outputs: {dev: "+string(profile)+"}}\n", environment)
			if f.View().Projects()[0].Builtin.Origin != macros.Installation {
				t.Skip("the adapter is not installed")
			}
			for key, want := range recorded[warehouse] {
				name, later := strings.CutSuffix(key, " later")
				path := f.View().Projects()[0].Named(f.View().Reader, name)[0].Path
				p := preview.Of(f.View(), path, 0, preview.Options{Form: preview.Run, Incremental: &later})
				if p.Render.Run == nil {
					t.Fatalf("%s has no run form: %v", key, p.Errors)
				}
				var main string
				for _, s := range p.Render.Run.Statements {
					if s.Main {
						main = s.SQL.String
					}
				}
				diff := cmp.Diff(madeUp.ReplaceAllString(want, "__dbt_tmp"), madeUp.ReplaceAllString(main, "__dbt_tmp"))
				switch {
				case inexactRuns.MatchString(warehouse + " " + key):
					if p.Exact {
						t.Errorf("%s is marked exact", key)
					}
				case diff != "":
					t.Errorf("%s (-dbt +ours), with the doubts %q:\n%s", key, p.Doubts(), diff)
				case !p.Exact && !later:
					t.Errorf("%s is right, but marked inexact: %q", key, p.Doubts())
				}
				if origins := p.Origins(strings.Index(p.SQL.String, "1 as id")); len(origins) != 1 || origins[0].At.File.Path != path || origins[0].At.Text() != "1" {
					t.Errorf("%s: the model's SQL comes from %v", key, origins)
				}
			}
		})
	}
}

func TestWithoutDbtsMacrosTheRunFormIsAPlainWrapper(t *testing.T) {
	f := fixture.New(t, "-- models/a.sql --\nselect 1\n-- models/b.sql --\n{{ config(materialized='ephemeral') }}select 2\n")
	p := preview.Of(f.View(), f.Path("models/a.sql"), 0, preview.Options{Form: preview.Run})
	if want := "create view \"shop\".\"main\".\"a\" as (\nselect 1\n);"; p.SQL.String != want || p.Exact || p.Setting != "dev · run" {
		t.Errorf("got %q, exact %t, under %q", p.SQL.String, p.Exact, p.Setting)
	}
	if len(p.Notes) != 1 || !strings.Contains(p.Notes[0], "plain wrapper") {
		t.Errorf("got the notes %q", p.Notes)
	}
	p = preview.Of(f.View(), f.Path("models/b.sql"), 0, preview.Options{Form: preview.Run})
	if p.SQL.String != "select 2" || !p.Exact || p.Setting != "dev · compiled" || len(p.Switches()) > 0 {
		t.Errorf("an ephemeral model gives %q under %q, with %v", p.SQL.String, p.Setting, p.Switches())
	}
}

// withDbtsMacros returns an environment with the real dbt, and a DuckDB adapter that has no macros of its own.
func withDbtsMacros(t *testing.T) []string {
	adapter := fixture.New(t, "-- plain --\n-- dbt/include/duckdb/dbt_project.yml --\nname: dbt_duckdb\n")
	return []string{"VIRTUAL_ENV=" + jinjatest.Environment(t), "PYTHONPATH=" + adapter.Dir}
}

type spy struct {
	adapter.Offline
	queries []string
}

func (s *spy) Query(_ value.Thread, sql string) (value.Value, bool) {
	s.queries = append(s.queries, sql)
	return nil, false
}

func TestAMaterializationSendsNothingToTheWarehouse(t *testing.T) {
	f := fixture.New(t, "-- models/a.sql --\n{{ config(materialized='incremental') }}select 1 as id\n", withDbtsMacros(t)...)
	var warehouse spy
	v := f.View()
	r := v.RenderWith(v.Subjects(f.Path("models/a.sql"))[0], dbt.Request{Run: true, Incremental: true, Warehouse: &warehouse})
	if r.Run.Plain || len(r.Run.Statements) != 2 || warehouse.queries != nil {
		t.Errorf("the run is %q, and the warehouse was asked %q", r.SQL.String, warehouse.queries)
	}
}

func TestAProjectsOwnMaterializationIsRun(t *testing.T) {
	f := fixture.New(t, `
-- macros/snap.sql --
{% materialization snap, default %}{% call statement('main') %}copy ({{ sql }}) to '{{ this.name }}.csv'{% endcall %}{% endmaterialization %}
{% materialization table, adapter='duckdb' %}{% call statement('main') %}create table t as {{ sql }}{% endcall %}{% endmaterialization %}
-- models/a.sql --
{{ config(materialized='snap') }}select 1
-- models/b.sql --
{{ config(materialized='table') }}select 2
`, withDbtsMacros(t)...)
	for name, want := range map[string]string{"a": "copy (select 1) to 'a.csv'", "b": "create table t as select 2"} {
		if p := preview.Of(f.View(), f.Path("models/"+name+".sql"), 0, preview.Options{Form: preview.Run}); p.SQL.String != want || !p.Exact {
			t.Errorf("%s gives %q, with the doubts %q", name, p.SQL.String, p.Doubts())
		}
	}
}
