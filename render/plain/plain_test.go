package plain_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"dbtls/analysis/fixture"
	"dbtls/analysis/workspace"
)

// testdata/views.json holds what Jinja2 3.1.6 renders.
func TestTheExampleGivesTheBytesOfJinja2(t *testing.T) {
	data, err := os.ReadFile("testdata/views.json")
	if err != nil {
		t.Fatal(err)
	}
	want, got := map[string]string{}, map[string]string{}
	if err := json.Unmarshal(data, &want); err != nil {
		t.Fatal(err)
	}
	dir, _ := filepath.Abs("../../examples/views")
	v := workspace.New(workspace.Config{Roots: []string{dir}}).View(t.Context())
	for _, s := range v.Subjects(filepath.Join(dir, "view.sql")) {
		if r := v.Render(s); r.Exact() {
			got[s.Label] = r.SQL.String
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-Jinja2 +dbtls):\n%s", diff)
	}
}

func TestRender(t *testing.T) {
	for name, c := range map[string]struct{ archive, want string }{
		"no context gives unknowns": {`
-- q.sql --
$0select {{ params.a | sqlsafe }}{% for c in cols %}, {{ c }}{% endfor %}`, "inexact: select <params>.a, <cols>"},
		"an empty context gives undefined": {`
-- dbtls.yml --
jinja: {context: {}}
-- q.sql --
$0[{{ a }}] {{ a is defined }}`, "exact: [] False"},
		"options, and files over each other": {`
-- dbtls.yml --
jinja: {trim_blocks: true, lstrip_blocks: true, context: [a.json, {b: 2}]}
-- a.json --
{
	"a": 1e3, "b": 1
}
-- q.sql --
$0  {% if a %}
{{ a }} {{ b }}
  {% endif %}`, "exact: 1000.0 2\n"},
		"computed values and labels": {`
-- dbtls.yml --
jinja:
  templates:
    - {match: other.sql, context: missing.yml}
    - match: "sql/*.sql"
      each: [{t: [a.x, a.y]}, {t: [b.z]}]
      as: p
      label: "'of ' ~ p.count"
      compute:
        p.count: p.t | length
        names: p.t | map('replace', '.', '_')
-- sql/q.sql --
$0{{ names | join('+') }} {{ names | first }}`, "of 2 exact: a_x+a_y a_x\nof 1 exact: b_z b_z"},
		"inheritance through the folders above": {`
-- lib/base.sql --
{% import 'lib/m.sql' as m %}select {% block body %}0{% endblock %}{{ m.x() }}
-- lib/m.sql --
{% macro x() %};{% endmacro %}
-- a/b/q.sql.j2 --
$0{% extends 'lib/base.sql' %}{% block body %}{{ super() }}1{% endblock %}`, "exact: select 01;"},
		"a template elsewhere is a guess": {`
-- templates/part.sql --
1
-- sql/q.sql --
$0{% include 'part.sql' %}`, "inexact: 1"},
		"no way out by name": {`
-- q.sql --
$0{% include '../q.sql' %}`, "error: "},
		"no way out by setting": {`
-- dbtls.yml --
jinja: {search_path: [../..]}
-- q.sql --
$01`, "error: dbtls.yml, line 1: ../.. must be a relative path that stays inside the workspace"},
		"a wrong key": {`
-- dbtls.yml --
jinja:
  trim: true
-- q.sql --
$01`, "error: dbtls.yml, line 2: 'trim' is no setting"},
	} {
		t.Run(name, func(t *testing.T) {
			f := fixture.New(t, "-- plain --"+c.archive)
			if got := describe(f.View(), f.Cursor.Path); !strings.HasPrefix(got, c.want) || strings.HasPrefix(got, "exact") && got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func describe(v workspace.View, path string) string {
	var lines []string
	subjects := v.Subjects(path)
	for _, s := range subjects {
		r := v.Render(s)
		line := map[bool]string{true: "exact: ", false: "inexact: "}[r.Exact()] + r.SQL.String
		if r.Err != nil {
			line = "error: " + r.Err.Message
		}
		if len(subjects) > 1 {
			line = s.Label + " " + line
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func TestALinkDoesNotLeadOutOfTheWorkspace(t *testing.T) {
	outside := fixture.New(t, "-- plain --\n-- private.txt --\nprivate")
	f := fixture.New(t, "-- plain --\n-- q.sql --\n$0{% include 'link/private.txt' %}")
	if err := os.Symlink(outside.Dir, f.Path("link")); err != nil {
		t.Skip(err)
	}
	if got := describe(f.View(), f.Cursor.Path); !strings.HasPrefix(got, "error: ") {
		t.Errorf("got %q", got)
	}
}

func TestKeysLeadToTheirLines(t *testing.T) {
	f := fixture.New(t, `
-- plain --
-- dbtls.yml --
jinja: {each: v.yml, as: p, compute: {p.n: "1"}}
-- v.yml --
- a: 1
- a: 2
  b: [{c: 3}]
-- q.sql --
$0`)
	for path, want := range map[string]string{"": "p v.yml:1:3;", "p": "a v.yml:1:3;a v.yml:2:3;b v.yml:3:3;n dbtls.yml:1:39;", "p b": "c v.yml:3:8;"} {
		got := ""
		for _, key := range f.View().Plain(f.Cursor.Path).Keys(strings.Fields(path)...) {
			got += fmt.Sprintf("%s %s;", key.Name, f.Rel(key.At.String()))
		}
		if got != want {
			t.Errorf("keys below %q = %q, want %q", path, got, want)
		}
	}
}
