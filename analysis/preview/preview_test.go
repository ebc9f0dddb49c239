package preview_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"dbtls/analysis/fixture"
	"dbtls/analysis/preview"
	"dbtls/render/source"
)

const project = `
-- profiles.yml --
shop:
  target: dev
  outputs: {dev: {type: duckdb, path: dev.duckdb}, prod: {type: duckdb, path: prod.duckdb}}
-- models/switches.sql --
{{ config(materialized='incremental') -}}
select '{{ target.name }}', {{ var('a', 1) }}, {{ var('b', 2) }}{{ ' where late' if is_incremental() }}
-- models/guess.sql --
select id from {{ ref('inline') }} {% if run_query('select 1') %}where x{% endif %} limit {{ var('n') }}
-- models/inline.sql --
{{ config(materialized='ephemeral') }}select 1 as id
-- models/broken.sql --
select {{ 1 + }}
-- models/off.sql --
{{ config(enabled=false) }}select 1
-- models/loop.sql --
{% set names = ['a', 'b'] -%}
select
{%- for name in names %}
  {{ wrap(name) }} as {{ name }},
{%- endfor %} {{ 1 + 1 }}, {{ ',' if true }}
-- models/second.sql --
select {{ wrap('z') }}
-- macros/m.sql --
{% macro wrap(x) %}f({{ adapter.dispatch('inner')(x) }}){% endmacro %}
{% macro default__inner(x) %}{{ x }} + {{ listed() | length }}{% endmacro %}
{% macro listed() %}{{ return([1]) }}{% endmacro %}
{% macro unused() %}{% endmacro %}
-- snapshots/s.sql --
{% snapshot one %}select 1{% endsnapshot %}
{% snapshot two %}select 2{% endsnapshot %}
-- models/schema.yml --
version: 2
`

func offset(t *testing.T, text, mark string) int {
	t.Helper()
	if !strings.Contains(text, mark) {
		t.Fatalf("%q does not hold %q", text, mark)
	}
	return strings.Index(text, mark)
}

// describe writes a preview as lines: its heading, its SQL, and each doubt and error.
func describe(p *preview.Preview) string {
	if p == nil {
		return "none"
	}
	lines := []string{fmt.Sprintf("%s | %s | exact %t", p.Title, p.Setting, p.Exact), p.SQL.String}
	for _, part := range p.Inexact {
		lines = append(lines, "inexact: "+p.SQL.String[part.Start:part.End])
	}
	for _, note := range p.Notes {
		lines = append(lines, "note: "+note)
	}
	for _, e := range p.Errors {
		lines = append(lines, "error: "+e.Message)
	}
	return strings.Join(lines, "\n")
}

func TestOf(t *testing.T) {
	f := fixture.New(t, project)
	settings := f.View().Settings()
	settings.Vars = "{a: 5, b: 6}"
	v := f.View().With(settings)
	for _, c := range []struct {
		file, cursor string
		options      preview.Options
		// want is the start of the description.
		want string
	}{
		{"models/switches.sql", "", preview.Options{}, "switches | dev · compiled · first build | exact true\nselect 'dev', 5, 6"},
		{"models/switches.sql", "", preview.Options{Incremental: new(true), Target: "prod", Vars: "b: 7"},
			"switches | prod · compiled · incremental run | exact true\nselect 'prod', 5, 7 where late"},
		{"models/switches.sql", "", preview.Options{Target: "ci"}, "switches | ci · compiled · first build | exact false\nselect 'ci', 5, 6\nnote: the profile has no target 'ci'"},
		{"models/switches.sql", "", preview.Options{Vars: "[1]"}, "models/switches.sql | dev · compiled | exact false\n\nerror: the vars must be a YAML mapping"},
		{"models/guess.sql", "", preview.Options{}, "guess | dev · compiled | exact false\n" +
			"with __dbt__cte__inline as (\nselect 1 as id\n) select id from __dbt__cte__inline where x limit <n>\ninexact: where x\ninexact: <n>"},
		{"models/broken.sql", "", preview.Options{}, "broken | dev · compiled | exact false\n\nerror: "},
		{"models/off.sql", "", preview.Options{}, "off | dev · compiled | exact true\nselect 1\nnote: off is disabled"},
		{"models/schema.yml", "", preview.Options{}, "none"},
		{"models/absent.sql", "", preview.Options{}, "none"},
		{"snapshots/s.sql", "{% snapshot two", preview.Options{}, "two | dev · compiled | exact true\nselect 2"},
		{"snapshots/s.sql", "select 2", preview.Options{Subject: "snapshot.shop.one"}, "one | dev · compiled | exact true\nselect 1"},
		{"macros/m.sql", "", preview.Options{}, "wrap, called by loop | dev · compiled | exact true\nf(a + 1)"},
		{"macros/m.sql", "length", preview.Options{}, "default__inner, called by loop | dev · compiled | exact true\na + 1"},
		{"macros/m.sql", "return", preview.Options{}, "listed, called by loop | dev · compiled | exact true\n[1]\nnote: this is the value"},
		{"macros/m.sql", "return", preview.Options{Subject: "wrap@model.shop.second"}, "wrap, called by second | dev · compiled | exact true\nf(z + 1)"},
		{"macros/m.sql", "unused", preview.Options{}, "unused | dev · compiled | exact false\n\nerror: no model was found that calls unused"},
	} {
		cursor := 0
		if c.cursor != "" {
			cursor = offset(t, v.File(f.Path(c.file)).Text, c.cursor)
		}
		if got := describe(preview.Of(v, f.Path(c.file), cursor, c.options)); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s at %q with %+v:\n%s\nwant\n%s", c.file, c.cursor, c.options, got, c.want)
		}
	}
}

func TestSwitches(t *testing.T) {
	f := fixture.New(t, project)
	for file, want := range map[string]string{
		"models/switches.sql": "form: *compiled SQL; run SQL; incremental: *first build; incremental run; target: *dev; prod; ",
		"snapshots/s.sql":     "form: *compiled SQL; run SQL; target: *dev; prod; subject: *one; two; ",
		"macros/m.sql":        "target: *dev; prod; subject: *wrap, called by loop; wrap, called by second; default__inner; listed; unused; ",
	} {
		got := ""
		for _, s := range preview.Of(f.View(), f.Path(file), 0, preview.Options{}).Switches() {
			got += s.Option + ": "
			for _, choice := range s.Choices {
				got += map[bool]string{true: "*"}[choice.Active] + choice.Label + "; "
			}
		}
		if got != want {
			t.Errorf("%s has\n%s, want\n%s", file, got, want)
		}
	}
	vars := preview.Of(f.View(), f.Path("models/switches.sql"), 0, preview.Options{Vars: "a: 2024-01-31"}).Vars()
	if diff := cmp.Diff([]preview.Var{{"a", `"2024-01-31"`}, {"b", "2"}}, vars); diff != "" {
		t.Error(diff)
	}
}

func TestCursorSync(t *testing.T) {
	for _, lineEnd := range []string{"\n", "\r\n"} {
		f := fixture.New(t, project)
		path := f.Path("models/loop.sql")
		f.Workspace.Open(path, strings.ReplaceAll(f.View().File(path).Text, "\n", lineEnd))
		p := preview.Of(f.View(), path, 0, preview.Options{})
		for _, c := range [][3]string{
			{"models/loop.sql", "name }}", "a|b"},
			{"models/loop.sql", "wrap", "f(a + 1)|f(b + 1)"},
			{"models/loop.sql", "as {{", "as|as"},
			{"models/loop.sql", "lect", "select"},
			{"models/loop.sql", "for name", "f(a + 1) as a,\n  f(b + 1) as b,"},
			{"macros/m.sql", "+ {{", "+|+"},
			{"models/second.sql", "select", ""},
		} {
			var got []string
			for _, span := range p.Printed(f.Path(c[0]), offset(t, f.View().File(f.Path(c[0])).Text, c[1])) {
				got = append(got, p.SQL.String[span.Start:span.End])
			}
			if strings.Join(got, "|") != c[2] {
				t.Errorf("%q in %s printed %q, want %q", c[1], c[0], got, c[2])
			}
		}
		for mark, want := range map[string][]string{
			"lect": {"l models/loop.sql:2"},
			"b,":   {"{{ name }} models/loop.sql:4, iteration 2 of 2", "b models/loop.sql:1, where the value comes from"},
			"+ 1) as b": {"+ macros/m.sql:2, in macro default__inner", "adapter.dispatch('inner')(x) macros/m.sql:1, in macro wrap",
				"wrap(name) models/loop.sql:4, iteration 2 of 2"},
		} {
			var got []string
			for _, o := range p.Origins(offset(t, p.SQL.String, mark)) {
				got = append(got, o.At.Text()+" "+o.Label)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("the origins of %q: %s", mark, diff)
			}
		}
	}
}

func TestHints(t *testing.T) {
	f := fixture.New(t, project)
	for text, want := range map[string]string{
		"{% for n in [1, 2, 1] %}{{ n }}{% endfor %} {{ ',' if true }} {{ '' }}": "→ 1, 2",
		"{% for n in range(99) %}{{ n * 10**9 }}{% endfor %}":                    "→ 0, 1000000000, 2000000000, 3000000000, …",
		"{{ 'x' * 99 }} {{ ['a', 'b'] | join('\\n') }} {{ var('unset') }}":       "",
		"{% set n = 1 if run_query('select 1') else 2 %}{{ 1 + 1 }}":             "≈ 2",
		"{{ 1 + 1 }} {{ 1 / 0 }}":                                                "",
	} {
		path := f.Path("models/loop.sql")
		f.Workspace.Open(path, text)
		var got []string
		for _, h := range preview.Hints(f.View(), path, source.Span{End: len(text)}) {
			if got = append(got, h.Label); !strings.HasSuffix(text[:h.Offset], "}}") {
				t.Errorf("%s: a hint is at %d", text, h.Offset)
			}
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%s has the hints %q, want %q", text, got, want)
		}
	}
}

func TestAnnotated(t *testing.T) {
	f := fixture.New(t, project)
	got := preview.Of(f.View(), f.Path("models/off.sql"), 0, preview.Options{}).Annotated()
	if want := "select 1\n\n-- Note: off is disabled, so dbt does not compile it\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
