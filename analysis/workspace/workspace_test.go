package workspace_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"dbtls/analysis/fixture"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func TestEachFileBelongsToTheProjectThatReadsIt(t *testing.T) {
	f := fixture.New(t, `
-- plain --
-- a/dbt_project.yml --
name: a
macro-paths: [../shared]
-- a/models/m.sql --
-- a/scratch/notes.sql --
-- a/dbt_packages/pkg/dbt_project.yml --
name: pkg
-- a/dbt_packages/pkg/models/p.sql --
-- shared/x.sql --
-- deep/er/b/dbt_project.yml --
name: b
-- deep/er/b/models/M.SQL --
-- loose/query.sql.j2 --
`)
	v := f.View()
	var names []string
	for _, p := range v.Projects() {
		names = append(names, p.Config.Root.Name)
	}
	if !slices.Equal(names, []string{"a", "b"}) {
		t.Errorf("projects = %q", names)
	}
	for name, want := range map[string]struct {
		owner    string
		role     dbt.Role
		subjects int
	}{
		"a/models/m.sql":                  {"a/a", dbt.NodeFile, 1},
		"a/scratch/notes.sql":             {"a/a", dbt.NoRole, 0},
		"a/dbt_packages/pkg/models/p.sql": {"a/pkg", dbt.NodeFile, 1},
		"shared/x.sql":                    {"a/a", dbt.MacroFile, 0},
		"deep/er/b/models/M.SQL":          {"b/b", dbt.NodeFile, 1},
		"loose/query.sql.j2":              {"", dbt.NoRole, 1},
	} {
		d, owner := v.Document(f.Path(name)), ""
		if d.Project != nil {
			owner = d.Project.Config.Root.Name + "/" + d.Package.Name
		}
		if subjects := len(v.Subjects(f.Path(name))); owner != want.owner || d.Role != want.role || subjects != want.subjects {
			t.Errorf("%s: owner %q, role %d, %d subjects; want %v", name, owner, d.Role, subjects, want)
		}
	}
}

func TestAnEditKeepsTheRendersThatDidNotReadIt(t *testing.T) {
	f := fixture.New(t, `
-- macros/used.sql --
{% macro used() %}1{% endmacro %}
-- macros/other.sql --
{% macro other() %}2{% endmacro %}
`)
	path := f.Path("models/m.sql")
	f.Workspace.Open(path, "select {{ used() }}")
	render := func() *workspace.Render { return f.View().Render(f.View().Subjects(path)[0]) }
	first := render()
	f.Workspace.Open(f.Path("macros/other.sql"), "{% macro other() %}3{% endmacro %}")
	if render() != first {
		t.Error("an edit to another macro rendered the model again")
	}
	f.Workspace.Open(f.Path("macros/used.sql"), "{% macro used() %}4{% endmacro %}")
	if got := render().SQL.String; got != "select 4" {
		t.Errorf("after an edit to its macro the model is %q", got)
	}
}

// texts are what each file may come to hold.
var texts = map[string][]string{
	"dbt_project.yml": {"name: shop\nprofile: shop\n", "name: shop\nprofile: shop\nvars: {x: true}\nmodels: {+schema: s}\n", "name: [\n"},
	"models/a.sql": {"select 1", "{{ config(alias='z') }}select 2", "{{ config(materialized='ephemeral') }}select {{ m() }}",
		"{{ config(enabled=false) }}", "{% if", "select * from {{ ref('b') }}"},
	"models/a_v2.sql":  {"select 22"},
	"models/sub/b.sql": {"select * from {{ ref('a') }}", "select {{ m() }}, {{ var('x', false) }} from {{ source('s', 't') }}", "{{ ref('snap') }}"},
	"models/c.sql":     {"{{ ref('b') }} {{ adapter.dispatch('d')() }}", "{% if execute %}{{ graph.nodes.keys() | sort }}{% endif %}"},
	"macros/m.sql": {"{% macro m() %}1{% endmacro %}", "{% macro m() %}{{ ref('c') }}{% endmacro %}{% macro default__d() %}x{% endmacro %}",
		"{% macro generate_alias_name(a, node) %}g_{{ node.name }}{% endmacro %}"},
	"macros/n.sql":    {"{% macro duckdb__d() %}y{% endmacro %}", "{% macro ref(name) %}r{{ builtins.ref(name) }}{% endmacro %}"},
	"snapshots/s.sql": {"{% snapshot snap %}select 1{% endsnapshot %}", "{% snapshot renamed %}select 1{% endsnapshot %}"},
	"models/schema.yml": {"models: [{name: a, config: {alias: y}}]", "sources: [{name: s, tables: [{name: t}]}]",
		"models: [{name: a, versions: [{v: 1, defined_in: a}, {v: 2}]}]", "models: ["},
}

func TestAfterAnyChangesEveryRenderEqualsAFreshOne(t *testing.T) {
	names := slices.Sorted(maps.Keys(texts))
	rapid.Check(t, func(rt *rapid.T) {
		f, open := fixture.New(t, ""), map[string]string{}
		for range rapid.IntRange(1, 25).Draw(rt, "steps") {
			name := rapid.SampledFrom(names).Draw(rt, "file")
			path, text := f.Path(name), rapid.SampledFrom(texts[name]).Draw(rt, "text")
			switch rapid.SampledFrom([]string{"type", "type", "save", "save", "close", "delete"}).Draw(rt, "action") {
			case "type":
				open[path] = text
				f.Workspace.Open(path, text)
			case "save":
				f.Write(name, text)
			case "close":
				delete(open, path)
				f.Workspace.Close(path)
			case "delete":
				_ = os.Remove(path)
				f.Workspace.DiskChanged(path)
			}
			fresh := workspace.New(workspace.Config{Roots: []string{f.Dir}, Environ: []string{}})
			for path, text := range open {
				fresh.Open(path, text)
			}
			if diff := cmp.Diff(answers(rt, f, fresh.View(t.Context()), names), answers(rt, f, f.View(), names)); diff != "" {
				rt.Fatalf("(-fresh +kept):\n%s", diff)
			}
		}
	})
}

func answers(t *rapid.T, f *fixture.Fixture, v workspace.View, names []string) []string {
	var all []string
	for _, name := range names {
		for _, s := range v.Subjects(f.Path(name)) {
			r := v.Render(s)
			var faults strings.Builder
			for _, p := range r.Problems {
				fmt.Fprint(&faults, p.At, p.Message)
			}
			all = append(all, fmt.Sprint(s.Label, r.SQL.String, r.Exact(), r.Err, faults.String()))
			for offset := range len(r.SQL.String) {
				if at := r.SQL.Origin(offset); at.File == nil || at.End > len(at.File.Text) {
					t.Fatalf("byte %d of %q has no place in a file", offset, r.SQL.String)
				}
			}
		}
	}
	return all
}
