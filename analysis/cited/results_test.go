package cited_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"dbtls/analysis/cited"
	"dbtls/analysis/fixture"
	"dbtls/analysis/workspace"
)

func findings(f *fixture.Fixture, name string) string {
	var lines []string
	for _, found := range cited.Findings(f.View(), f.Path(name)) {
		line := found.At.File.LineAt(found.At.Start)
		lines = append(lines, fmt.Sprintf("%d %s [%s] %s", line, found.Code, found.At.Text(), strings.TrimPrefix(found.Message, "dbt's last run failed: ")))
	}
	return strings.Join(lines, "\n")
}

func TestTheLastRunsErrorsAreFindings(t *testing.T) {
	f := failed(t, "postgres")
	// The editor's target is not the run's.
	f.Workspace.SetSettings(workspace.Settings{})
	for name, want := range map[string]string{
		"models/plain.sql":             `5 run-failed [bad_column] column "bad_column" does not exist`,
		"models/in_loop.sql":           `4 run-failed [{{ column }}] column "total" does not exist (at models/in_loop.sql:4, iteration 3 of 3)`,
		"models/in_macro.sql":          `3 run-failed [net('amount')] column "bad_tax" does not exist (at macros/money.sql:9, in macro less_tax)`,
		"models/through_ephemeral.sql": `2 run-failed [ref('inner_step')] column "bad_column" does not exist (at models/inner_step.sql:4)`,
		"models/later_run.sql":         `6 run-failed [bad_column] column "bad_column" does not exist`,
		"tests/has_orders.sql":         `3 run-failed [bad_column] column "bad_column" does not exist`,
		"models/no_position.sql":       `1 run-failed [select id, ln(id - id) as broken] cannot take logarithm of zero (the error leads to no line)`,
		"models/in_hook.sql": `15 run-failed [missing_in_hook] column "missing_in_hook" does not exist ` +
			`(the place is not sure: line 17 does not hold what the error says; this is the only place of the line that it quotes)`,
		"models/growing.sql": "",
		"macros/money.sql":   "",
	} {
		if got := findings(f, name); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestAFindingClearsWhenItsModelChanges(t *testing.T) {
	const name = "models/in_macro.sql"
	for change, apply := range map[string]func(f *fixture.Fixture, text string){
		"typing":         func(f *fixture.Fixture, text string) { f.Workspace.Open(f.Path(name), text+"\n") },
		"a saved config": func(f *fixture.Fixture, text string) { f.Write(name, "{{ config(unlogged=true) }}"+text) },
		"an old checkout": func(f *fixture.Fixture, text string) {
			f.Write(name, text+"limit 1")
			age(t, f, name, time.Hour)
		},
		"its macro": func(f *fixture.Fixture, _ string) {
			f.Write("macros/money.sql", "{% macro net(c) %}{{ c }}{% endmacro %}")
		},
		"a new run":       func(f *fixture.Fixture, _ string) { f.Write("target/run_results.json", `{"results": []}`) },
		"a run under way": func(f *fixture.Fixture, _ string) { f.Write("target/run_results.json", `{"results": [{"uni`) },
		"the team's word": func(f *fixture.Fixture, _ string) { f.Write("dbtls.yml", "severity: {run-failed: off}") },
	} {
		f := failed(t, "duckdb")
		text := f.View().File(f.Path(name)).Text
		if f.Workspace.Open(f.Path(name), text); findings(f, name) == "" {
			t.Fatal("there is no finding to clear")
		}
		f.Workspace.Close(f.Path(name))
		if apply(f, text); findings(f, name) != "" {
			t.Errorf("after %s: %s", change, findings(f, name))
		}
	}
}

func TestAFindingFollowsTheRunsVars(t *testing.T) {
	f := fixture.New(t, `
-- models/a.sql --
select
    {{ var('column', 'id') }}
-- target/run/shop/models/a.sql --
create view a as (select
    bad);
-- target/run_results.json --
{"args": {"vars": {"column": "bad"}}, "results": [{"unique_id": "model.shop.a", "status": "error",
 "message": "Runtime Error in model a (models/a.sql)\n  no such column\n  LINE 3:     bad);\n              ^", "compiled_code": "select\n    bad"}]}
`)
	if got, want := findings(f, "models/a.sql"), "2 run-failed [var('column', 'id')] no such column"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFilesUnderTargetLeadToTheTemplateOrSayThatTheyAreStale(t *testing.T) {
	f := failed(t, "postgres")
	for _, file := range f.View().Projects()[0].Nodes(f.View().Reader) {
		for _, folder := range []string{"compiled", "run"} {
			if got := findings(f, f.Rel(file.Written(folder))); got != "" {
				t.Errorf("%s: %s", f.Rel(file.Written(folder)), got)
			}
		}
	}
	names := []string{"target/compiled/shop/models/in_macro.sql", "target/run/shop/models/in_macro.sql"}
	definition := func(name string) string {
		path := f.Path(name)
		return describe(cited.Definition(f.View(), path, strings.Index(f.View().File(path).Text, "bad_tax")), nil)
	}
	const chain = "money.sql:9:11 in macro less_tax < money.sql:3:12 in macro net < in_macro.sql:"
	for _, name := range names {
		// So dbt writes on Windows.
		f.Write(name, strings.ReplaceAll(f.View().File(f.Path(name)).Text, "\n", "\r\n"))
		if got := definition(name); got != chain+"3:8" {
			t.Errorf("%s leads to %s", name, got)
		}
	}
	f.Workspace.Open(f.Path("models/in_macro.sql"), "select\n    {{ net('amount') }} as net\nfrom {{ ref('orders') }}")
	for _, name := range names {
		if got := definition(name); got != chain+"2:8 stale" {
			t.Errorf("%s leads to %s", name, got)
		}
		if got := findings(f, name); !strings.Contains(got, "stale-file") {
			t.Errorf("%s has the findings %q", name, got)
		}
	}
	if a := cited.Definition(f.View(), f.Path("models/plain.sql"), 0); a != nil {
		t.Errorf("a template leads to %s", describe(a, nil))
	}
}
