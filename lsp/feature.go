package lsp

import (
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"dbtls/render/source"
)

// A feature's file fills these tables from its init function, as hover.go does.
var (
	requests      = map[string]func(r *request, params []byte) (any, error){}
	notifications = map[string]func(s *server, params []byte) error{}
	offers        []func(c *protocol.ServerCapabilities, client *protocol.ClientCapabilities)
	actionSources []func(r *request, d document, selection source.Span) []*protocol.CodeAction
	lensSources   []func(r *request, d document) []protocol.CodeLens
)

// onRequest registers the handler of a request. It runs beside others, on the files as they were when the
// request came. The text of its error is shown to the user. If it is cancelled, its result is dropped.
func onRequest[P, R any](method string, handler func(r *request, params *P) (R, error)) {
	requests[method] = func(r *request, raw []byte) (any, error) {
		params, err := decode[P](raw)
		if err != nil {
			return nil, err
		}
		return handler(r, params)
	}
}

// onNotification registers the handler of a notification. No other message is read while it runs,
// so it must be quick, and must not wait for the client.
func onNotification[P any](method string, handler func(s *server, params *P) error) {
	notifications[method] = func(s *server, raw []byte) error {
		params, err := decode[P](raw)
		if err != nil {
			return err
		}
		return handler(s, params)
	}
}

// offer adds to the capabilities that the server announces.
func offer(add func(c *protocol.ServerCapabilities, client *protocol.ClientCapabilities)) {
	offers = append(offers, add)
}

// onCodeActions adds a source of code actions. Those of a kind that the client did not ask for are dropped.
func onCodeActions(actions func(r *request, d document, selection source.Span) []*protocol.CodeAction) {
	actionSources = append(actionSources, actions)
}

// onCodeLenses adds a source of code lenses.
func onCodeLenses(lenses func(r *request, d document) []protocol.CodeLens) {
	lensSources = append(lensSources, lenses)
}

func decode[P any](raw []byte) (*P, error) {
	params := new(P)
	// Lua has one empty table, which Neovim sends as an array.
	if len(raw) == 0 || string(raw) == "null" || string(raw) == "[]" {
		return params, nil
	}
	if err := protocol.Unmarshal(raw, params); err != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "invalid parameters: %v", err)
	}
	return params, nil
}

// encode is for the values that LSP leaves untyped. Our own types always have a JSON form.
func encode(v any) protocol.LSPAny {
	raw, err := protocol.Marshal(v)
	if err != nil {
		panic(err)
	}
	return raw
}

// each converts a list. The result is never nil, and so never null on the wire.
func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// given reads an optional field, which most capabilities are: given(given(r.client.Window).WorkDoneProgress).
func given[T any](field *T) (value T) {
	if field != nil {
		value = *field
	}
	return value
}
