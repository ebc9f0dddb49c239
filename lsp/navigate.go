package lsp

import (
	"go.lsp.dev/protocol"

	"dbtls/analysis/navigate"
)

func init() {
	offer(func(c *protocol.ServerCapabilities, _ *protocol.ClientCapabilities) {
		c.DefinitionProvider = protocol.Boolean(true)
		c.ImplementationProvider = protocol.Boolean(true)
		c.ReferencesProvider = protocol.Boolean(true)
		c.DocumentHighlightProvider = protocol.Boolean(true)
	})
	onRequest(protocol.MethodTextDocumentDefinition, definition)
	onRequest(protocol.MethodTextDocumentImplementation, implementation)
	onRequest(protocol.MethodTextDocumentReferences, references)
	onRequest(protocol.MethodTextDocumentDocumentHighlight, highlights)
}

func definition(r *request, p *protocol.DefinitionParams) (any, error) {
	d, ok := r.document(p.TextDocument)
	if !ok {
		return nil, nil
	}
	supported := given(given(r.client.TextDocument).Definition).LinkSupport
	if links := r.fromWritten(d, d.Offset(p.Position)); links != nil {
		return r.links(d, links, given(supported)), nil
	}
	return r.links(d, navigate.Definition(r.view, d.Path, d.Offset(p.Position)), given(supported)), nil
}

func implementation(r *request, p *protocol.ImplementationParams) (any, error) {
	d, ok := r.document(p.TextDocument)
	if !ok {
		return nil, nil
	}
	supported := given(given(r.client.TextDocument).Implementation).LinkSupport
	return r.links(d, navigate.Implementations(r.view, d.Path, d.Offset(p.Position)), given(supported)), nil
}

// links gives plain locations to a client that does not support links.
func (r *request) links(d document, found []navigate.Link, supported bool) any {
	locations, links := []protocol.Location{}, []protocol.LocationLink{}
	for _, link := range found {
		if to := r.location(link.To); to != nil {
			locations = append(locations, *to)
			links = append(links, protocol.LocationLink{
				OriginSelectionRange: new(d.Range(link.From)), TargetURI: to.URI, TargetRange: to.Range, TargetSelectionRange: to.Range,
			})
		}
	}
	if supported {
		return links
	}
	return locations
}

func references(r *request, p *protocol.ReferenceParams) ([]protocol.Location, error) {
	locations := []protocol.Location{}
	if d, ok := r.document(p.TextDocument); ok {
		for _, found := range navigate.References(r.view, d.Path, d.Offset(p.Position)) {
			if at := r.location(found.At); at != nil && (p.Context.IncludeDeclaration || !found.Declares) {
				locations = append(locations, *at)
			}
		}
	}
	return locations, nil
}

func highlights(r *request, p *protocol.DocumentHighlightParams) ([]protocol.DocumentHighlight, error) {
	d, ok := r.document(p.TextDocument)
	if !ok {
		return nil, nil
	}
	return each(navigate.Highlights(r.view, d.Path, d.Offset(p.Position)), func(found navigate.Reference) protocol.DocumentHighlight {
		kind := protocol.DocumentHighlightKindRead
		if found.Assigns {
			kind = protocol.DocumentHighlightKindWrite
		}
		return protocol.DocumentHighlight{Range: d.Range(found.At.Span), Kind: kind}
	}), nil
}
