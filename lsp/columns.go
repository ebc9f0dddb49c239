package lsp

import (
	"slices"

	"go.lsp.dev/protocol"

	"dbtls/analysis/columns/assist"
	"dbtls/render/source"
)

func init() { onCodeActions(columnUpdates) }

func columnUpdates(r *request, d document, selection source.Span) (actions []*protocol.CodeAction) {
	for _, u := range assist.Updates(r.view, d.Path, selection.Start) {
		action := &protocol.CodeAction{Title: u.Title, Kind: new(protocol.CodeActionKindRefactorRewrite)}
		if !u.Create {
			action.Edit = r.edit(u.Fix)
		} else if action.Edit = r.createFile(u.File.Path, u.Apply()); action.Edit == nil {
			continue
		}
		actions = append(actions, action)
	}
	return actions
}

// createFile returns nil for a client that cannot.
func (r *request) createFile(path, text string) *protocol.WorkspaceEdit {
	if !slices.Contains(given(given(r.client.Workspace).WorkspaceEdit).ResourceOperations, protocol.ResourceOperationKindCreate) {
		return nil
	}
	write := &protocol.TextDocumentEdit{Edits: []protocol.TextDocumentEditElement{&protocol.TextEdit{NewText: text}}}
	write.TextDocument.URI = r.uri(path)
	return &protocol.WorkspaceEdit{DocumentChanges: []protocol.DocumentChange{&protocol.CreateFile{Kind: "create", URI: r.uri(path)}, write}}
}
