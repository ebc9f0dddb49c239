package lsp

import (
	"go.lsp.dev/protocol"

	"dbtls/analysis/outline"
)

func init() {
	offer(func(c *protocol.ServerCapabilities, _ *protocol.ClientCapabilities) {
		c.DocumentSymbolProvider = protocol.Boolean(true)
		c.WorkspaceSymbolProvider = protocol.Boolean(true)
		c.FoldingRangeProvider = protocol.Boolean(true)
	})
	onRequest(protocol.MethodTextDocumentDocumentSymbol, documentSymbols)
	onRequest(protocol.MethodWorkspaceSymbol, workspaceSymbols)
	onRequest(protocol.MethodTextDocumentFoldingRange, foldingRanges)
}

// symbolKinds keeps to the kinds of LSP's first version, which every client knows.
var symbolKinds = map[outline.Kind]protocol.SymbolKind{
	outline.CTE: protocol.SymbolKindClass, outline.Macro: protocol.SymbolKindFunction, outline.Block: protocol.SymbolKindNamespace,
	outline.Variable: protocol.SymbolKindVariable, outline.Docs: protocol.SymbolKindString, outline.Node: protocol.SymbolKindClass,
	outline.Source: protocol.SymbolKindInterface, outline.Column: protocol.SymbolKindField, outline.Var: protocol.SymbolKindConstant,
	outline.Section: protocol.SymbolKindModule, outline.File: protocol.SymbolKindFile,
}

func documentSymbols(r *request, p *documentParams) (any, error) {
	d, ok := r.document(p.TextDocument)
	if !ok {
		return nil, nil
	}
	items := outline.Items(r.view, d.Path)
	if given(given(given(r.client.TextDocument).DocumentSymbol).HierarchicalDocumentSymbolSupport) {
		return symbolTree(d, items), nil
	}
	flat := []protocol.SymbolInformation{}
	var flatten func(items []*outline.Item, container *string)
	flatten = func(items []*outline.Item, container *string) {
		for _, item := range items {
			flat = append(flat, symbolInformation(item, container, protocol.Location{URI: r.uri(d.Path), Range: d.Range(item.Extent)}))
			flatten(item.Children, &item.Name)
		}
	}
	flatten(items, nil)
	return flat, nil
}

func symbolTree(d document, items []*outline.Item) []protocol.DocumentSymbol {
	return each(items, func(item *outline.Item) protocol.DocumentSymbol {
		return protocol.DocumentSymbol{
			Name: item.Name, Detail: &item.Detail, Kind: symbolKinds[item.Kind],
			Range: d.Range(item.Extent), SelectionRange: d.Range(item.At.Span), Children: symbolTree(d, item.Children),
		}
	})
}

func symbolInformation(item *outline.Item, container *string, at protocol.Location) protocol.SymbolInformation {
	return protocol.SymbolInformation{
		BaseSymbolInformation: protocol.BaseSymbolInformation{Name: item.Name, Kind: symbolKinds[item.Kind], ContainerName: container},
		Location:              at,
	}
}

func workspaceSymbols(r *request, p *protocol.WorkspaceSymbolParams) ([]protocol.SymbolInformation, error) {
	symbols := []protocol.SymbolInformation{}
	for _, item := range outline.Search(r.view, p.Query) {
		if at := r.location(item.At); at != nil {
			symbols = append(symbols, symbolInformation(item, &item.Detail, *at))
		}
	}
	return symbols, nil
}

func foldingRanges(r *request, p *documentParams) ([]protocol.FoldingRange, error) {
	folds := outline.Folds(r.view, pathOf(p.TextDocument.URI))
	if limit := int(given(given(given(r.client.TextDocument).FoldingRange).RangeLimit)); limit > 0 && len(folds) > limit {
		folds = folds[:limit]
	}
	return each(folds, func(f outline.Fold) protocol.FoldingRange {
		fold := protocol.FoldingRange{StartLine: uint32(f.First - 1), EndLine: uint32(f.Last - 1)}
		if f.Comment {
			fold.Kind = protocol.FoldingRangeKindComment
		}
		return fold
	}), nil
}
