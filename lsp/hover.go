package lsp

import (
	"slices"

	"go.lsp.dev/protocol"

	"dbtls/analysis/hover"
	"dbtls/analysis/prose"
)

func init() {
	offer(func(c *protocol.ServerCapabilities, _ *protocol.ClientCapabilities) {
		c.HoverProvider = protocol.Boolean(true)
	})
	onRequest(protocol.MethodTextDocumentHover, hoverAt)
}

func hoverAt(r *request, p *protocol.HoverParams) (*protocol.Hover, error) {
	d, ok := r.document(p.TextDocument)
	if !ok {
		return nil, nil
	}
	h := hover.At(r.view, d.Path, d.Offset(p.Position))
	if h == nil {
		return nil, nil
	}
	formats := given(given(r.client.TextDocument).Hover).ContentFormat
	return &protocol.Hover{Contents: markup(h.Text, formats), Range: new(d.Range(h.Span))}, nil
}

// markup gives Markdown, unless the client lists the formats that it shows and that is not one.
func markup(text prose.Text, formats []protocol.MarkupKind) *protocol.MarkupContent {
	if len(formats) > 0 && !slices.Contains(formats, protocol.MarkupKindMarkdown) {
		return &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: text.Plain()}
	}
	return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text.Markdown()}
}
