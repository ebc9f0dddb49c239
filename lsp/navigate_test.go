package lsp_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"dbtls/lsp/editortest"
)

const navigable = `
-- models/sales_1.sql --
select 1 as id
-- models/sales_2.sql --
select '😀', {{ cents('id') }} from {{ ref('one') }}
-- models/one.sql --
select 1 as id
-- models/sales.sql --
with years as (
{% for year in [1, 2] %}
select * from {{ ref('sales_' ~ year) }}
{% endfor %}
)
select * from years join one using (id)
-- macros/cents.sql --
{% macro cents(x) %}{{ adapter.dispatch('cents')(x) }}{% endmacro %}
{% macro default__cents(x) %}{{ x }}{% endmacro %}
{% macro duckdb__cents(x) %}{{ x }}{% endmacro %}
`

// placeText is a file's name and the text that a range covers there.
func placeText(e *editortest.Editor, u uri.URI, r protocol.Range) string {
	name := e.Rel(u.FsPath())
	text := e.Text(name)
	span := e.Mapper(text).Span(r)
	return name + ":" + text[span.Start:span.End]
}

func wantTexts(t *testing.T, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestLocations(t *testing.T) {
	e := editortest.Start(t, navigable, "")
	ask := func(method string, params editortest.Object) (places []string) {
		for _, at := range editortest.Ask[[]protocol.Location](e, "textDocument/"+method, params) {
			places = append(places, placeText(e, at.URI, at.Range))
		}
		return places
	}
	wantTexts(t, ask("definition", e.At("models/sales.sql", "sales_")), "models/sales_1.sql:", "models/sales_2.sql:")
	wantTexts(t, ask("definition", e.At("models/sales_2.sql", "cents")), "macros/cents.sql:cents")
	wantTexts(t, ask("implementation", e.At("models/sales_2.sql", "cents")), "macros/cents.sql:duckdb__cents", "macros/cents.sql:default__cents")

	params := e.At("models/sales_2.sql", "one")
	params["context"] = editortest.Object{"includeDeclaration": false}
	wantTexts(t, ask("references", params), "models/sales_2.sql:one")
	params["context"] = editortest.Object{"includeDeclaration": true}
	wantTexts(t, ask("references", params), "models/one.sql:", "models/sales_2.sql:one")

	var kinds []string
	for _, h := range editortest.Ask[[]protocol.DocumentHighlight](e, "textDocument/documentHighlight", e.At("models/sales.sql", "year in")) {
		kinds = append(kinds, fmt.Sprint(h.Range.Start.Line, h.Kind == protocol.DocumentHighlightKindWrite))
	}
	wantTexts(t, kinds, "1 true", "2 false")
}

func TestDefinitionLinksFollowUnsavedText(t *testing.T) {
	e := editortest.Start(t, navigable, `{"capabilities": {"textDocument": {"definition": {"linkSupport": true}}}}`)
	e.OpenText("models/sales.sql", "select '😀' from {{ ref('one'")
	links := editortest.Ask[[]protocol.LocationLink](e, "textDocument/definition", e.At("models/sales.sql", "one"))
	if len(links) != 1 || string(links[0].TargetURI) != e.URI("models/one.sql") || *links[0].OriginSelectionRange != e.Range("models/sales.sql", "one") {
		t.Errorf("got %+v", links)
	}
}

func TestCallHierarchy(t *testing.T) {
	e := editortest.Start(t, navigable, "")
	items := editortest.Ask[[]protocol.CallHierarchyItem](e, "textDocument/prepareCallHierarchy", e.At("models/sales_2.sql", "from"))
	if len(items) != 1 {
		t.Fatalf("got %+v", items)
	}
	var got []string
	for _, call := range editortest.Ask[[]protocol.CallHierarchyIncomingCall](e, "callHierarchy/incomingCalls", editortest.Object{"item": items[0]}) {
		got = append(got, call.From.Name, placeText(e, call.From.URI, call.FromRanges[0]))
	}
	for _, call := range editortest.Ask[[]protocol.CallHierarchyOutgoingCall](e, "callHierarchy/outgoingCalls", editortest.Object{"item": items[0]}) {
		got = append(got, call.To.Name, placeText(e, items[0].URI, call.FromRanges[0]))
	}
	wantTexts(t, got, "sales", "models/sales.sql:ref('sales_' ~ year)", "one", "models/sales_2.sql:ref('one')")
}

func TestSymbolsAndFolds(t *testing.T) {
	e := editortest.Start(t, navigable, `{"capabilities": {"textDocument": {
		"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}, "foldingRange": {"rangeLimit": 1}}}}`)
	tree := editortest.Ask[[]protocol.DocumentSymbol](e, "textDocument/documentSymbol", e.Doc("models/sales.sql"))
	if len(tree) != 1 || tree[0].SelectionRange != e.Range("models/sales.sql", "years") {
		t.Errorf("got %+v", tree)
	}
	folds := editortest.Ask[[]protocol.FoldingRange](e, "textDocument/foldingRange", e.Doc("models/sales.sql"))
	if !slices.Equal(folds, []protocol.FoldingRange{{StartLine: 0, EndLine: 3}}) {
		t.Errorf("got %+v", folds)
	}

	e = editortest.Start(t, navigable, "")
	names := func(method string, params editortest.Object) (names []string) {
		for _, s := range editortest.Ask[[]protocol.SymbolInformation](e, method, params) {
			names = append(names, s.Name+" "+e.Rel(s.Location.URI.FsPath()))
		}
		return names
	}
	wantTexts(t, names("textDocument/documentSymbol", e.Doc("models/sales.sql")), "years models/sales.sql")
	wantTexts(t, names("workspace/symbol", editortest.Object{"query": "sls2"}), "sales_2 models/sales_2.sql")
}

func TestSemanticTokens(t *testing.T) {
	e := editortest.Start(t, navigable, "")
	e.OpenText("models/one.sql", "'😀' {{ '😀' }}\r\n{# a\r\nb #}")
	legend := e.Capabilities.SemanticTokensProvider.(*protocol.SemanticTokensOptions).Legend
	ask := func(method string, params editortest.Object) string {
		var tokens []string
		for t := range slices.Chunk(editortest.Ask[protocol.SemanticTokens](e, method, params).Data, 5) {
			tokens = append(tokens, fmt.Sprint(t[:3], legend.TokenTypes[t[3]]))
		}
		return strings.Join(tokens, " ")
	}
	wantTexts(t, []string{
		ask("textDocument/semanticTokens/full", e.Doc("models/one.sql")),
		ask("textDocument/semanticTokens/range", e.At("models/one.sql", "b #}")),
	}, "[0 5 2]macro [0 3 4]string [0 5 2]macro [1 0 4]comment [1 0 4]comment", "[2 0 4]comment")
}
