package lsp

import (
	"go.lsp.dev/protocol"

	"dbtls/analysis/navigate"
	"dbtls/analysis/workspace"
)

func init() {
	offer(func(c *protocol.ServerCapabilities, _ *protocol.ClientCapabilities) {
		c.CallHierarchyProvider = protocol.Boolean(true)
	})
	onRequest(protocol.MethodTextDocumentPrepareCallHierarchy, prepareHierarchy)
	onRequest(protocol.MethodCallHierarchyIncomingCalls, incomingCalls)
	onRequest(protocol.MethodCallHierarchyOutgoingCalls, outgoingCalls)
}

func prepareHierarchy(r *request, p *protocol.CallHierarchyPrepareParams) (*[]protocol.CallHierarchyItem, error) {
	var items []protocol.CallHierarchyItem
	if d, ok := r.document(p.TextDocument); ok {
		for _, found := range navigate.Items(r.view, d.Path, d.Offset(p.Position)) {
			if item, ok := r.hierarchyItem(found); ok {
				items = append(items, item)
			}
		}
	}
	if items == nil {
		return nil, nil
	}
	return &items, nil
}

func incomingCalls(r *request, p *protocol.CallHierarchyIncomingCallsParams) ([]protocol.CallHierarchyIncomingCall, error) {
	calls := []protocol.CallHierarchyIncomingCall{}
	_, found := r.calls(p.Item, navigate.Callers)
	for _, call := range found {
		if item, ok := r.hierarchyItem(call.Item); ok {
			calls = append(calls, protocol.CallHierarchyIncomingCall{From: item, FromRanges: each(call.Sites, r.mapper(call.At.File).Range)})
		}
	}
	return calls, nil
}

func outgoingCalls(r *request, p *protocol.CallHierarchyOutgoingCallsParams) ([]protocol.CallHierarchyOutgoingCall, error) {
	calls := []protocol.CallHierarchyOutgoingCall{}
	d, found := r.calls(p.Item, navigate.Callees)
	for _, call := range found {
		if item, ok := r.hierarchyItem(call.Item); ok {
			calls = append(calls, protocol.CallHierarchyOutgoingCall{To: item, FromRanges: each(call.Sites, d.Range)})
		}
	}
	return calls, nil
}

func (r *request) calls(item protocol.CallHierarchyItem, find func(workspace.View, string, int, string) []navigate.Call) (document, []navigate.Call) {
	d, ok := r.document(protocol.TextDocumentIdentifier{URI: item.URI})
	if !ok {
		return d, nil
	}
	var home string
	_ = protocol.Unmarshal(item.Data, &home) // Without it, the item's own file tells the project.
	return d, find(r.view, d.Path, d.Offset(item.SelectionRange.Start), home)
}

func (r *request) hierarchyItem(item navigate.Item) (protocol.CallHierarchyItem, bool) {
	at := r.location(item.At)
	if at == nil {
		return protocol.CallHierarchyItem{}, false
	}
	return protocol.CallHierarchyItem{
		Name: item.Name, Detail: &item.Detail, Kind: symbolKinds[item.Kind], Data: encode(item.Home),
		URI: at.URI, Range: r.mapper(item.At.File).Range(item.Extent), SelectionRange: at.Range,
	}, true
}
