package lsp

import (
	"go.lsp.dev/protocol"

	"dbtls/analysis/preview"
)

func init() {
	offer(func(c *protocol.ServerCapabilities, _ *protocol.ClientCapabilities) {
		c.InlayHintProvider = protocol.Boolean(true)
	})
	onRequest(protocol.MethodTextDocumentInlayHint, inlayHints)
}

func inlayHints(r *request, p *protocol.InlayHintParams) ([]protocol.InlayHint, error) {
	d, ok := r.document(p.TextDocument)
	if !ok {
		return nil, nil
	}
	return each(preview.Hints(r.view, d.Path, d.Span(p.Range)), func(h preview.Hint) protocol.InlayHint {
		return protocol.InlayHint{Position: d.Position(h.Offset), Label: protocol.String(h.Label), PaddingLeft: new(true), PaddingRight: new(true)}
	}), nil
}
