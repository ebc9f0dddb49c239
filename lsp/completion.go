package lsp

import (
	"fmt"

	"go.lsp.dev/protocol"

	"dbtls/analysis/complete"
	"dbtls/render/source"
)

func init() {
	offer(func(c *protocol.ServerCapabilities, _ *protocol.ClientCapabilities) {
		// After a bracket or comma, a list would take the Enter that is meant to break the line.
		c.CompletionProvider = &protocol.CompletionOptions{TriggerCharacters: []string{"'", `"`, ".", "|"}, ResolveProvider: new(true)}
	})
	onRequest(protocol.MethodTextDocumentCompletion, completions)
	onRequest(protocol.MethodCompletionItemResolve, resolveCompletion)
}

// completionData is what an item carries to be resolved.
type completionData struct {
	Path  string         `json:"path"`
	Topic complete.Topic `json:"topic"`
}

var completionKinds = map[complete.Kind]protocol.CompletionItemKind{
	complete.Model:     protocol.CompletionItemKindClass,
	complete.Namespace: protocol.CompletionItemKindModule,
	complete.Function:  protocol.CompletionItemKindFunction,
	complete.Variable:  protocol.CompletionItemKindVariable,
	complete.Field:     protocol.CompletionItemKindField,
	complete.Argument:  protocol.CompletionItemKindProperty,
	complete.Value:     protocol.CompletionItemKindValue,
	complete.Keyword:   protocol.CompletionItemKindKeyword,
	complete.File:      protocol.CompletionItemKindFile,
}

func (r *request) completionAbilities() protocol.ClientCompletionItemOptions {
	return given(given(given(r.client.TextDocument).Completion).CompletionItem)
}

func completions(r *request, p *protocol.CompletionParams) (*protocol.CompletionList, error) {
	d, ok := r.document(p.TextDocument)
	if !ok {
		return nil, nil
	}
	list, abilities := complete.At(r.view, d.Path, d.Offset(p.Position)), r.completionAbilities()
	items := make([]protocol.CompletionItem, len(list.Items))
	for i, item := range list.Items {
		edit, out := &protocol.TextEdit{Range: d.Range(item.Span), NewText: item.Text}, &items[i]
		out.Label, out.Kind, out.TextEdit = item.Label, completionKinds[item.Kind], edit
		out.SortText.Set(fmt.Sprintf("%04d", i))
		if item.Filter != item.Label {
			out.FilterText.Set(item.Filter)
		}
		if item.Detail != "" {
			out.Detail.Set(item.Detail)
		}
		if item.Snippet != "" && given(abilities.SnippetSupport) {
			edit.NewText, out.InsertTextFormat = item.Snippet, protocol.InsertTextFormatSnippet
		} else if item.EndTag != "" {
			out.AdditionalTextEdits = []protocol.TextEdit{{Range: d.Range(source.Span{Start: item.EndTagAt, End: item.EndTagAt}), NewText: item.EndTag}}
		}
		if !item.Doc.IsEmpty() {
			out.Documentation = markup(item.Doc, abilities.DocumentationFormat)
		}
		if item.Topic != (complete.Topic{}) {
			out.Data = encode(completionData{d.Path, item.Topic})
		}
	}
	return &protocol.CompletionList{IsIncomplete: list.Incomplete, Items: items}, nil
}

func resolveCompletion(r *request, item *protocol.CompletionItem) (*protocol.CompletionItem, error) {
	data, err := decode[completionData](item.Data)
	if err != nil || data.Path == "" {
		return item, err
	}
	if doc := complete.Resolve(r.view, data.Path, data.Topic); !doc.IsEmpty() {
		item.Documentation = markup(doc, r.completionAbilities().DocumentationFormat)
	}
	return item, nil
}
