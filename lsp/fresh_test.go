package lsp_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/protocol"
	"pgregory.net/rapid"

	"dbtls/lsp/editortest"
)

func init() {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "15")
	_ = flag.Set("rapid.nofailfile", "true")
}

// versions are what each file may come to hold. The first is there at the start.
var versions = map[string][]string{
	"dbt_project.yml": {"name: shop\nprofile: shop\n", "name: shop\nprofile: shop\nvars: {x: true}\nmodels: {+materialized: ephemeral}\n", "name: [\n"},
	"models/a.sql": {"select 1 as id", "{{ config(materialized='ephemeral') }}select {{ m() }} as n", "{{ config(enabled=false) }}", "{% if",
		"select * from {{ ref('b') }}"},
	"models/sub/b.sql": {"select a.id from {{ ref('a') }} a", "select {{ m() }}, {{ var('x') }} from {{ source('s', 't') }}", "select p.id from {{ ref('people') }} p"},
	"models/c.sql":     {"select b.id {% if var('x', false) %},{% endif %} from {{ ref('b') }} b", "select {{ m() }} from {{ ref('a') }} union select 1, 2"},
	"macros/m.sql":     {"{% macro m() %}1{% endmacro %}", "{% macro m(n) %}1,,{{ ref('c') }}{% endmacro %}", "{% macro other() %}{{ m() }}{% endmacro %}"},
	"seeds/people.csv": {"id,name\n1,a\n", "key\n1\n"},
	"models/schema.yml": {"sources: [{name: s, tables: [{name: t}]}]", "models: [{name: a, description: one, columns: [{name: id}]}]",
		"models: [{name: a, config: {alias: y}}]", "models: ["},
}

// moves are the files and folders that may be renamed, to and fro.
var moves = [][2]string{{"models/a.sql", "models/z.sql"}, {"models/sub", "models/moved"}, {"macros", "unused"}, {"models/c.sql", "models/sub/a.sql"}}

func TestAfterAnyChangesEveryAnswerEqualsAFreshServers(t *testing.T) {
	names := slices.Sorted(maps.Keys(versions))
	asked := slices.Concat(names, []string{"models/z.sql", "models/moved/b.sql", "models/sub/a.sql"})
	rapid.Check(t, func(rt *rapid.T) {
		e, open := editortest.Start(t, "", ""), map[string]bool{}
		defer e.Input.Close()
		for _, name := range names {
			e.WriteFile(name, versions[name][0])
			e.Changed(name)
		}
		for range rapid.IntRange(4, 12).Draw(rt, "steps") {
			name := rapid.SampledFrom(names).Draw(rt, "file")
			text := rapid.SampledFrom(versions[name]).Draw(rt, "text")
			switch action := rapid.SampledFrom([]string{"type", "write", "rename", "save", "delete", "close"}).Draw(rt, "action"); {
			case action == "type" && open[name]:
				e.Replace(name, e.Text(name), text)
			case action == "type":
				e.OpenText(name, text)
				open[name] = true
			case action == "save" && open[name]:
				e.WriteFile(name, e.Text(name))
				e.Notify("textDocument/didSave", e.Doc(name))
			case action == "close" && open[name]:
				e.Close(name)
				delete(open, name)
			case action == "delete":
				_ = os.Remove(e.Path(name))
				e.Changed(name)
			case action == "rename":
				move, from := rapid.SampledFrom(moves).Draw(rt, "move"), rapid.IntRange(0, 1).Draw(rt, "from")
				_ = os.Rename(e.Path(move[from]), e.Path(move[1-from])) // It may be gone already.
				e.Changed(move[0])
				e.Changed(move[1])
			default:
				e.WriteFile(name, text)
				e.Changed(name)
			}
			fresh := editortest.Start(t, "-- plain --\n", `{"rootUri": "`+e.URI(".")+`"}`)
			for name := range open {
				fresh.OpenText(e.URI(name), e.Text(name))
			}
			want := answersOf(fresh, e, asked)
			fresh.Input.Close()
			if diff := cmp.Diff(want, answersOf(e, e, asked)); diff != "" {
				rt.Fatalf("(-fresh +kept):\n%s", diff)
			}
		}
	})
}

// answersOf asks a server about the files of an editor, which may be another's.
func answersOf(server, e *editortest.Editor, names []string) map[string]any {
	all := map[string]any{}
	ask := func(about, method string, params object) {
		var result any
		if err := server.Call(method, params, &result); err != nil {
			result = err.Error()
		}
		all[method+" "+about] = withoutVersions(result)
	}
	ask("", "workspace/diagnostic", object{})
	ask("", "workspace/symbol", object{"query": ""})
	for _, name := range names {
		for _, method := range []string{"dbtls/compile", "dbtls/lineage", "textDocument/diagnostic", "textDocument/semanticTokens/full"} {
			ask(name, method, e.Doc(name))
		}
		text, _ := os.ReadFile(e.Path(name))
		for _, word := range []string{"ref('", "{{ ", "macro ", "select ", "name: "} {
			if i := strings.Index(string(text), word); i >= 0 && filepath.Ext(name) != ".csv" {
				params := e.Doc(name)
				params["position"], params["context"] = protocol.Position{Character: uint32(i + len(word))}, object{"includeDeclaration": true, "triggerKind": 1}
				for _, method := range []string{"hover", "definition", "references", "completion"} {
					ask(fmt.Sprint(name, " after ", word), "textDocument/"+method, params)
				}
			}
		}
	}
	return all
}

// withoutVersions drops the versions of buffers, which count the edits that a fresh server has not seen.
func withoutVersions(v any) any {
	switch v := v.(type) {
	case object:
		delete(v, "version")
		for _, member := range v {
			withoutVersions(member)
		}
	case []any:
		for _, item := range v {
			withoutVersions(item)
		}
	}
	return v
}
