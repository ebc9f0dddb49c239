package lsp

import (
	"errors"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"dbtls/analysis/patch"
	"dbtls/analysis/refactor"
	"dbtls/render/source"
)

func init() {
	offer(func(c *protocol.ServerCapabilities, client *protocol.ClientCapabilities) {
		c.RenameProvider = protocol.Boolean(true)
		if given(given(given(client.TextDocument).Rename).PrepareSupport) {
			c.RenameProvider = &protocol.RenameOptions{PrepareProvider: new(true)}
		}
		c.Workspace.FileOperations = &protocol.FileOperationOptions{WillRename: protocol.FileOperationRegistrationOptions{
			Filters: []protocol.FileOperationFilter{
				{Scheme: new("file"), Pattern: protocol.FileOperationPattern{Glob: "**/*.{sql,py,csv,j2,jinja,jinja2}", Matches: protocol.FileOperationPatternKindFile}},
				{Scheme: new("file"), Pattern: protocol.FileOperationPattern{Glob: "**/*", Matches: protocol.FileOperationPatternKindFolder}},
			},
		}}
	})
	onRequest(protocol.MethodTextDocumentPrepareRename, prepareRename)
	onRequest(protocol.MethodTextDocumentRename, rename)
	onRequest(protocol.MethodWorkspaceWillRenameFiles, willRenameFiles)
	onCodeActions(func(r *request, d document, selection source.Span) []*protocol.CodeAction {
		return each(refactor.TablesToRefs(r.view, d.Path, selection), func(fix patch.Fix) *protocol.CodeAction {
			return &protocol.CodeAction{Title: fix.Title, Kind: new(protocol.CodeActionKindRefactorRewrite), IsPreferred: &fix.Preferred, Edit: r.edit(fix)}
		})
	})
}

func prepareRename(r *request, p *protocol.PrepareRenameParams) (*protocol.PrepareRenamePlaceholder, error) {
	d, ok := r.document(p.TextDocument)
	if !ok {
		return nil, nil
	}
	at, err := refactor.Prepare(r.view, d.Path, d.Offset(p.Position))
	if err != nil || at.File == nil {
		return nil, err
	}
	return &protocol.PrepareRenamePlaceholder{Range: d.Range(at.Span), Placeholder: at.Text()}, nil
}

func rename(r *request, p *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	d, ok := r.document(p.TextDocument)
	if !ok {
		return nil, nil
	}
	change, err := refactor.Rename(r.view, d.Path, d.Offset(p.Position), p.NewName)
	if err != nil {
		return nil, err
	}
	if len(change.Moves) > 0 && !slices.Contains(given(given(r.client.Workspace).WorkspaceEdit).ResourceOperations, protocol.ResourceOperationKindRename) {
		return nil, errors.New("this editor does not let a server rename files: rename " + filepath.Base(change.Moves[0].From) + " in the editor instead")
	}
	return r.workspaceEdit(change), nil
}

// willRenameFiles cannot stop the editor, which would not even show an error. So a refusal is a message.
func willRenameFiles(r *request, p *protocol.RenameFilesParams) (*protocol.WorkspaceEdit, error) {
	var moves []refactor.Move
	for _, f := range p.Files {
		from, errFrom := uri.Parse(f.OldURI)
		to, errTo := uri.Parse(f.NewURI)
		if errFrom == nil && errTo == nil && from.IsFile() && to.IsFile() {
			moves = append(moves, refactor.Move{From: pathOf(from), To: pathOf(to)})
		}
	}
	change, err := refactor.FilesMoved(r.view, moves)
	if err != nil && r.view.Err() == nil {
		r.server.showMessage(protocol.MessageTypeWarning, "No references were updated: "+err.Error()+".")
	}
	if err != nil || len(change.Files) == 0 {
		return nil, nil
	}
	return r.workspaceEdit(change), nil
}

// workspaceEdit names the version of each open file where the client can check it, so that a stale edit is not applied.
func (r *request) workspaceEdit(change *refactor.Change) *protocol.WorkspaceEdit {
	edit := &protocol.WorkspaceEdit{}
	if len(change.Moves) == 0 && !given(given(given(r.client.Workspace).WorkspaceEdit).DocumentChanges) {
		edit.Changes = map[uri.URI][]protocol.TextEdit{}
		for _, fix := range change.Files {
			edit.Changes[r.uri(fix.File.Path)] = r.textEdits(fix)
		}
		return edit
	}
	for _, fix := range change.Files {
		file := &protocol.TextDocumentEdit{}
		file.TextDocument.URI = r.uri(fix.File.Path)
		if b, isOpen := r.buffers[fix.File.Path]; isOpen {
			file.TextDocument.Version = &b.version
		}
		for _, e := range r.textEdits(fix) {
			file.Edits = append(file.Edits, &e)
		}
		edit.DocumentChanges = append(edit.DocumentChanges, file)
	}
	for _, move := range change.Moves {
		edit.DocumentChanges = append(edit.DocumentChanges, &protocol.RenameFile{Kind: "rename", OldURI: r.uri(move.From), NewURI: r.uri(move.To)})
	}
	return edit
}
