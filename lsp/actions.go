package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"
)

func init() {
	offer(func(c *protocol.ServerCapabilities, _ *protocol.ClientCapabilities) {
		c.CodeActionProvider = protocol.Boolean(true)
		c.CodeLensProvider = &protocol.CodeLensOptions{}
	})
	onRequest(protocol.MethodTextDocumentCodeAction, codeActions)
	onRequest(protocol.MethodTextDocumentCodeLens, codeLenses)
}

func codeActions(r *request, p *protocol.CodeActionParams) ([]*protocol.CodeAction, error) {
	actions := []*protocol.CodeAction{}
	d, ok := r.document(p.TextDocument)
	if !ok {
		return actions, nil
	}
	for _, find := range actionSources {
		for _, action := range find(r, d, d.Span(p.Range)) {
			if isWanted(given(action.Kind), p.Context.Only) {
				actions = append(actions, action)
			}
		}
	}
	// Editors keep the order, and what changes the text matters more than what only shows something.
	slices.SortStableFunc(actions, func(a, b *protocol.CodeAction) int { return rank(a) - rank(b) })
	return actions, nil
}

func rank(action *protocol.CodeAction) int {
	switch {
	case given(action.IsPreferred):
		return 0
	case action.Edit != nil:
		return 1
	case len(action.Diagnostics) > 0:
		return 2
	}
	return 3
}

// isWanted follows LSP's hierarchy of kinds: "refactor" asks for "refactor.rewrite" too.
func isWanted(kind protocol.CodeActionKind, only []protocol.CodeActionKind) bool {
	return len(only) == 0 || slices.ContainsFunc(only, func(wanted protocol.CodeActionKind) bool {
		return wanted == "" || strings.HasPrefix(string(kind)+".", string(wanted)+".")
	})
}

func codeLenses(r *request, p *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	lenses := []protocol.CodeLens{}
	if d, ok := r.document(p.TextDocument); ok {
		for _, find := range lensSources {
			lenses = append(lenses, find(r, d)...)
		}
	}
	return lenses, nil
}

// implements reports whether the client has a command of docs/protocol.md.
func (r *request) implements(command string) bool {
	return slices.Contains(r.settings.clientCommands, command)
}

func command(title, name string, argument any) protocol.Command {
	return protocol.Command{Title: title, Command: name, Arguments: []protocol.LSPAny{encode(argument)}}
}
