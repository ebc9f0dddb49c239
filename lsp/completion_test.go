package lsp_test

import (
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"dbtls/lsp/editortest"
)

const withMacro = `
-- models/orders.sql --
select 1
-- models/orders.yml --
models: [{name: orders, description: One row for each order.}]
-- macros/cents.sql --
{% macro größe(é, scale=2) %}{% endmacro %}
`

func TestCompletionIsResolvedLater(t *testing.T) {
	e := editortest.Start(t, withMacro, "")
	e.OpenText("models/new.sql", "select '😀' from {{ ref('orx') }}")
	list := editortest.Ask[protocol.CompletionList](e, "textDocument/completion", e.At("models/new.sql", "x'"))
	if len(list.Items) != 1 || list.Items[0].Documentation != nil {
		t.Fatalf("got %+v", list)
	}
	e.Edit("models/new.sql", *list.Items[0].TextEdit.(*protocol.TextEdit))
	if got := e.Text("models/new.sql"); got != "select '😀' from {{ ref('orders') }}" {
		t.Errorf("got %s", got)
	}
	item := editortest.Ask[protocol.CompletionItem](e, "completionItem/resolve", list.Items[0])
	if doc, _ := item.Documentation.(*protocol.MarkupContent); doc == nil || !strings.Contains(doc.Value, "One row for each order.") {
		t.Errorf("got %+v", item.Documentation)
	}
}

func TestSnippetsOnlyForClientsThatTakeThem(t *testing.T) {
	for capabilities, want := range map[string]string{
		"": "größe",
		`{"capabilities": {"textDocument": {"completion": {"completionItem": {"snippetSupport": true}}}}}`: "größe(${1:é})",
	} {
		e := editortest.Start(t, withMacro, capabilities)
		e.OpenText("models/new.sql", "{{ grö }}")
		item := editortest.Ask[protocol.CompletionList](e, "textDocument/completion", e.At("models/new.sql", " }}")).Items[0]
		isSnippet := item.InsertTextFormat == protocol.InsertTextFormatSnippet
		if got := item.TextEdit.(*protocol.TextEdit).NewText; got != want || isSnippet != (capabilities != "") {
			t.Errorf("got %q, want %q; a snippet: %v", got, want, isSnippet)
		}
	}
}

func TestSignatureHelp(t *testing.T) {
	for capabilities, want := range map[string]protocol.ParameterInformationLabel{
		"": protocol.String("scale=2"),
		`{"capabilities": {"textDocument": {"signatureHelp": {"signatureInformation": {"parameterInformation": {"labelOffsetSupport": true}}}}}}`: protocol.ParameterInformationLabelTuple{14, 21},
	} {
		e := editortest.Start(t, withMacro, capabilities)
		e.OpenText("models/new.sql", "{{ größe(1, ) }}")
		help := editortest.Ask[protocol.SignatureHelp](e, "textDocument/signatureHelp", e.At("models/new.sql", ")"))
		active, _ := help.ActiveParameter.Get()
		if s := help.Signatures[0]; s.Label != "shop.größe(é, scale=2)" || s.Parameters[active].Label != want {
			t.Errorf("got %+v", help)
		}
	}
}
