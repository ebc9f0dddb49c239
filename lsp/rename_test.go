package lsp_test

import (
	"fmt"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"dbtls/lsp/editortest"
)

const renamesFiles = `{"capabilities": {"textDocument": {"rename": {"prepareSupport": true}},
	"workspace": {"workspaceEdit": {"documentChanges": true, "resourceOperations": ["rename"]}}}}`

func renameParams(e *editortest.Editor, name, text, newName string) editortest.Object {
	params := e.At(name, text)
	params["newName"] = newName
	return params
}

func describeEdit(e *editortest.Editor, edit protocol.WorkspaceEdit) (steps []string) {
	for u, edits := range edit.Changes {
		for _, change := range edits {
			steps = append(steps, placeText(e, u, change.Range)+" → "+change.NewText)
		}
	}
	for _, change := range edit.DocumentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentEdit:
			first := change.Edits[0].(*protocol.TextEdit)
			steps = append(steps, fmt.Sprint(placeText(e, change.TextDocument.URI, first.Range), " → ", first.NewText, " ", change.TextDocument.Version != nil))
		case *protocol.RenameFile:
			steps = append(steps, change.Kind+" "+e.Rel(change.OldURI.FsPath())+" → "+e.Rel(change.NewURI.FsPath()))
		}
	}
	return steps
}

func TestRenameOfAModel(t *testing.T) {
	e := editortest.Start(t, navigable, renamesFiles)
	e.Open("models/sales_2.sql")
	prepared := editortest.Ask[protocol.PrepareRenamePlaceholder](e, "textDocument/prepareRename", e.At("models/sales_2.sql", "ref"))
	if prepared.Range != e.Range("models/sales_2.sql", "one") || prepared.Placeholder != "one" {
		t.Errorf("got %+v", prepared)
	}
	edit := editortest.Ask[protocol.WorkspaceEdit](e, "textDocument/rename", renameParams(e, "models/sales_2.sql", "one", "first"))
	wantTexts(t, describeEdit(e, edit), "models/sales_2.sql:one → first true", "rename models/one.sql → models/first.sql")

	e.OpenText("models/one.sql", "{{ ref('sales_1') }}")
	err := e.Call("textDocument/prepareRename", e.At("models/one.sql", "sales_1"), new(any))
	if err == nil || !strings.Contains(err.Error(), "models/sales.sql:3:18") {
		t.Errorf("got %v", err)
	}
}

func TestRenameForASimpleClient(t *testing.T) {
	e := editortest.Start(t, navigable, "")
	edit := editortest.Ask[protocol.WorkspaceEdit](e, "textDocument/rename", renameParams(e, "models/sales.sql", "year in", "y"))
	wantTexts(t, describeEdit(e, edit), "models/sales.sql:year → y", "models/sales.sql:year → y")
	err := e.Call("textDocument/rename", renameParams(e, "models/sales_2.sql", "one", "first"), new(any))
	if err == nil || !strings.Contains(err.Error(), "rename one.sql in the editor") {
		t.Errorf("got %v", err)
	}
}

func TestEditorRenamesAFile(t *testing.T) {
	e := editortest.Start(t, navigable, renamesFiles)
	move := func(from, to string) []string {
		params := editortest.Object{"files": []editortest.Object{{"oldUri": e.URI(from), "newUri": e.URI(to)}}}
		return describeEdit(e, editortest.Ask[protocol.WorkspaceEdit](e, "workspace/willRenameFiles", params))
	}
	wantTexts(t, move("models/one.sql", "models/first.sql"), "models/sales_2.sql:one → first false")
	wantTexts(t, move("models/sales_1.sql", "models/other.sql"))
	editortest.Await(e, "window/showMessage", func(p protocol.ShowMessageParams) bool { return strings.Contains(p.Message, "models/sales.sql:3:18") })
}

func TestTableBecomesARef(t *testing.T) {
	e := editortest.Start(t, navigable, "")
	params := e.At("models/sales.sql", "one")
	params["context"] = editortest.Object{"diagnostics": []any{}, "only": []string{"refactor"}}
	actions := editortest.Ask[[]protocol.CodeAction](e, "textDocument/codeAction", params)
	if len(actions) != 1 {
		t.Fatalf("got %+v", actions)
	}
	wantTexts(t, describeEdit(e, *actions[0].Edit), "models/sales.sql:one → {{ ref('one') }}")
}
