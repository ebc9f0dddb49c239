package lsp_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/protocol"

	"dbtls/lsp/editortest"
)

type compiled struct {
	SQL    string   `json:"sql"`
	Exact  bool     `json:"exact"`
	ID     string   `json:"id"`
	Errors []object `json:"errors"`
}

func wantSQL(t *testing.T, e *editortest.Editor, name, want string) {
	t.Helper()
	if got := editortest.Ask[compiled](e, "dbtls/compile", e.Doc(name)); got.SQL != want || !got.Exact {
		t.Errorf("%s compiles to %+v, want exactly %q", name, got, want)
	}
}

func TestCompile(t *testing.T) {
	e := editortest.Start(t, twoTargets, "")
	params := e.Doc("models/a.sql")
	params["options"] = object{"target": "prod", "vars": object{"v": 1}}
	result := editortest.Ask[object](e, "dbtls/compile", params)
	if result["sql"] != "select 'prod', '1'" {
		t.Errorf("got %v", result)
	}
	for key, value := range result {
		if value == nil {
			t.Errorf("%s is null", key)
		}
	}
	if got := editortest.Ask[any](e, "dbtls/compile", e.Doc("profiles.yml")); got != nil {
		t.Errorf("a YAML file compiles to %v", got)
	}
	e.OpenText("models/a.sql", "select {{ 1 + }}")
	if got := editortest.Ask[compiled](e, "dbtls/compile", e.Doc("models/a.sql")); got.SQL != "" || got.Exact || got.Errors[0]["location"] == nil {
		t.Errorf("a broken template compiles to %+v", got)
	}
}

func TestCursorSync(t *testing.T) {
	const name = "models/a.sql"
	e := editortest.Start(t, "-- models/a.sql --\nselect '😀'{% for n in [7, 8] %}, {{ n }}{% endfor %}\n", "")
	type answer struct {
		ID      string           `json:"id"`
		Ranges  []protocol.Range `json:"ranges"`
		Origins []struct {
			Location protocol.Location `json:"location"`
		} `json:"origins"`
	}
	at := func(character uint32) protocol.Range {
		return protocol.Range{Start: protocol.Position{Character: character}, End: protocol.Position{Character: character + 1}}
	}
	there := editortest.Ask[answer](e, "dbtls/toCompiled", e.At(name, "n }}"))
	if diff := cmp.Diff([]protocol.Range{at(13), at(16)}, there.Ranges); diff != "" {
		t.Error(diff)
	}
	params := e.Doc(name)
	params["position"] = at(16).Start
	back := editortest.Ask[answer](e, "dbtls/toTemplate", params)
	if got := e.Mapper(e.Text(name)).Span(back.Origins[0].Location.Range); !e.Mapper(e.Text(name)).Span(e.Range(name, "{{ n }}")).Covers(got) {
		t.Errorf("the origin is %v", got)
	}
	if id := editortest.Ask[compiled](e, "dbtls/compile", e.Doc(name)).ID; id != there.ID || id != back.ID {
		t.Errorf("the ids differ: %q, %q, %q", id, there.ID, back.ID)
	}
}

func TestHoverAndHints(t *testing.T) {
	const name, archive = "models/a.sql", "-- models/a.sql --\nselect {{ 6 * 7 }}\n"
	for capabilities, want := range map[string]string{"": "```sql\n42\n```", `{"capabilities": {"textDocument": {"hover": {"contentFormat": ["plaintext"]}}}}`: "42"} {
		e := editortest.Start(t, archive, capabilities)
		h := editortest.Ask[protocol.Hover](e, "textDocument/hover", e.At(name, "*"))
		if got := h.Contents.(*protocol.MarkupContent).Value; got != want || *h.Range != e.Range(name, "{{ 6 * 7 }}") {
			t.Errorf("got %q at %v", got, h.Range)
		}
	}
	e := editortest.Start(t, archive, `{"capabilities": {"workspace": {"inlayHint": {"refreshSupport": true}}}}`)
	e.Open(name)
	hints := editortest.Ask[[]protocol.InlayHint](e, "textDocument/inlayHint", e.At(name, e.Text(name)))
	if len(hints) != 1 || hints[0].Label != protocol.String("→ 42") || hints[0].Position != e.Range(name, "}}").End {
		t.Errorf("got %+v", hints)
	}
	editortest.Await[any](e, "workspace/inlayHint/refresh", nil)
}

func TestLineage(t *testing.T) {
	e := editortest.Start(t, oneModel+"-- models/b.sql --\nselect * from {{ ref('a') }}\n", `{"initializationOptions": {"clientCommands": ["dbtls.showLineage"]}}`)
	lenses := editortest.Ask[[]protocol.CodeLens](e, "textDocument/codeLens", e.Doc("models/a.sql"))
	graph := editortest.Ask[object](e, "dbtls/lineage", lenses[0].Command.Arguments[0])
	if diff := cmp.Diff([]any{object{"from": "model.shop.a", "to": "model.shop.b"}}, graph["edges"]); diff != "" {
		t.Error(diff)
	}
}

func TestCompiledSQLOpensInAnyClient(t *testing.T) {
	const name = "models/a.sql"
	e := editortest.Start(t, oneModel, `{"capabilities": {"window": {"showDocument": {"support": true}}}}`)
	e.Answer("window/showDocument", object{"success": true})
	e.OpenText(name, "select {{ 1 + 1 }}")
	actions := editortest.Ask[[]protocol.CodeAction](e, "textDocument/codeAction", e.At(name, "select"))
	editortest.Ask[any](e, "workspace/executeCommand", actions[0].Command)
	path := editortest.Await[protocol.ShowDocumentParams](e, "window/showDocument", nil).URI.FsPath()
	holds := func(want string) {
		t.Helper()
		if got, err := os.ReadFile(path); !strings.HasSuffix(string(got), want) {
			t.Errorf("the file holds %q, want %q; %v", got, want, err)
		}
	}
	holds("select 2\n")

	// A closed file's findings are published after the files are written.
	e.Replace(name, "1 + 1", "1 + 2")
	e.WriteFile("models/b.sql", "{{")
	e.Changed("models/b.sql")
	e.AwaitCodes("models/b.sql", "jinja-syntax")
	holds("select 3\n")

	e.Input.Close()
	_ = e.Wait()
	if _, err := os.Stat(path); !os.IsNotExist(err) {
		t.Errorf("the file outlives the server: %v", err)
	}
}
