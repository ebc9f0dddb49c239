package lsp

import (
	"go.lsp.dev/protocol"

	"dbtls/analysis/highlight"
	"dbtls/render/source"
)

func init() {
	offer(func(c *protocol.ServerCapabilities, _ *protocol.ClientCapabilities) {
		c.SemanticTokensProvider = &protocol.SemanticTokensOptions{
			Legend: protocol.SemanticTokensLegend{TokenTypes: tokenTypes, TokenModifiers: []string{"declaration", "defaultLibrary"}},
			Full:   protocol.Boolean(true),
			Range:  protocol.Boolean(true),
		}
	})
	onRequest(protocol.MethodTextDocumentSemanticTokensFull, func(r *request, p *documentParams) (*protocol.SemanticTokens, error) {
		return r.semanticTokens(p.TextDocument, nil), nil
	})
	onRequest(protocol.MethodTextDocumentSemanticTokensRange, func(r *request, p *protocol.SemanticTokensRangeParams) (*protocol.SemanticTokens, error) {
		return r.semanticTokens(p.TextDocument, &p.Range), nil
	})
}

// tokenTypes are all among those that LSP defines, so that every theme colours them.
var tokenTypes = []string{
	highlight.Comment: "comment", highlight.Delimiter: "macro", highlight.Keyword: "keyword", highlight.String: "string",
	highlight.Number: "number", highlight.Operator: "operator", highlight.Variable: "variable", highlight.Parameter: "parameter",
	highlight.Function: "function", highlight.Method: "method", highlight.Property: "property", highlight.Namespace: "namespace",
}

// semanticTokens gives all of a document's tokens if the range is nil.
func (r *request) semanticTokens(id protocol.TextDocumentIdentifier, within *protocol.Range) *protocol.SemanticTokens {
	d, ok := r.document(id)
	if !ok {
		return nil
	}
	wanted := source.Span{End: len(d.File.Text)}
	if within != nil {
		wanted = d.Span(*within)
	}
	data, last := []uint32{}, protocol.Position{}
	for _, t := range highlight.Tokens(r.view, d.Path) {
		if t.End <= wanted.Start || t.Start >= wanted.End {
			continue
		}
		at := d.Range(t.Span)
		if at.Start.Line != last.Line {
			last.Character = 0
		}
		var modifiers uint32
		if t.Defines {
			modifiers |= 1
		}
		if t.BuiltIn {
			modifiers |= 2
		}
		data = append(data, at.Start.Line-last.Line, at.Start.Character-last.Character, at.End.Character-at.Start.Character, uint32(t.Class), modifiers)
		last = at.Start
	}
	return &protocol.SemanticTokens{Data: data}
}
