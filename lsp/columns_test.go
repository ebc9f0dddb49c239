package lsp_test

import (
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"dbtls/lsp/editortest"
)

const columnsProject = `
-- models/up.sql --
select 1::int as id, 2 as cost
-- models/down.sql --
select u.cost from {{ ref('up') }} u
`

func TestColumnsFollowAnUnsavedEdit(t *testing.T) {
	e := editortest.Start(t, columnsProject, "")
	e.Open("models/up.sql")
	e.Open("models/down.sql")
	hover := editortest.Ask[protocol.Hover](e, "textDocument/hover", e.At("models/down.sql", "cost"))
	if text := hover.Contents.(*protocol.MarkupContent).Value; !strings.Contains(text, "up.sql:1") {
		t.Errorf("got %q", text)
	}
	var places []struct {
		URI string `json:"uri"`
	}
	if err := e.Call("textDocument/definition", e.At("models/down.sql", "cost"), &places); err != nil || len(places) != 1 || places[0].URI != e.URI("models/up.sql") {
		t.Errorf("got %v, %v", places, err)
	}
	e.Replace("models/up.sql", "cost", "price")
	list := editortest.Ask[protocol.CompletionList](e, "textDocument/completion", e.At("models/down.sql", "cost"))
	if len(list.Items) != 2 || list.Items[0].Label != "id" || list.Items[1].Label != "price" {
		t.Errorf("got %+v", list.Items)
	}
	if found := e.AwaitCodes("models/down.sql", "unknown-column")[0]; found.Range != e.Range("models/down.sql", "cost") {
		t.Errorf("got %+v", found)
	}
}

func TestColumnsAreWrittenToANewFileIfTheClientCanMakeOne(t *testing.T) {
	for initialize, want := range map[string]int{"": 0, `{"capabilities": {"workspace": {"workspaceEdit": {"resourceOperations": ["create"]}}}}`: 1} {
		e := editortest.Start(t, columnsProject, initialize)
		e.Open("models/up.sql")
		params := e.At("models/up.sql", "select")
		params["context"] = object{"diagnostics": []any{}, "only": []string{"refactor.rewrite"}}
		actions := editortest.Ask[[]protocol.CodeAction](e, "textDocument/codeAction", params)
		if len(actions) != want {
			t.Fatalf("got %d actions, want %d", len(actions), want)
		}
		for _, action := range actions {
			made, written := action.Edit.DocumentChanges[0].(*protocol.CreateFile), action.Edit.DocumentChanges[1].(*protocol.TextDocumentEdit)
			if text := written.Edits[0].(*protocol.TextEdit).NewText; string(made.URI) != e.URI("models/up.yml") || !strings.Contains(text, "- name: cost\n") {
				t.Errorf("got %s with %q", made.URI, text)
			}
		}
	}
}
