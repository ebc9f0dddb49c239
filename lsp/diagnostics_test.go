package lsp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"dbtls/lsp/editortest"
)

const unionProject = `
-- models/a.sql --
{% for year in [2023, 2024] %}
select {{ year }} as y
{% if not loop.last %}union all{% endif %}
{% endfor %}
-- macros/columns.sql --
{% macro columns() %}1 as a, 2 as b{% endmacro %}
-- models/open.sql --
select {{ columns() }} from t
-- models/closed.sql --
select {{ columns() }} from t
`

func TestFindingAppearsAndIsFixed(t *testing.T) {
	const name = "models/a.sql"
	e := editortest.Start(t, unionProject, "")
	e.Open(name)
	e.AwaitCodes(name)
	e.Replace(name, "{% if not loop.last %}union all{% endif %}", "union all")
	found := e.AwaitCodes(name, "dangling-set-operator")[0]
	if found.Range != e.Range(name, "union all") || found.Severity != protocol.DiagnosticSeverityError {
		t.Errorf("got %+v", found)
	}

	params := e.At(name, "union")
	params["context"] = object{"diagnostics": []any{}, "only": []string{"quickfix"}}
	actions := editortest.Ask[[]protocol.CodeAction](e, "textDocument/codeAction", params)
	for _, action := range actions {
		if *action.Kind != "quickfix" {
			t.Errorf("%q was not asked for", action.Title)
		}
	}
	e.Edit(name, actions[0].Edit.Changes[uri.URI(e.URI(name))]...)
	e.AwaitCodes(name)
}

func TestFindingsFollowAMacro(t *testing.T) {
	const macro = "macros/columns.sql"
	e := editortest.Start(t, unionProject, "")
	e.Open("models/open.sql")
	e.AwaitCodes("models/open.sql")
	e.Open(macro)
	e.Replace(macro, "columns()", "renamed()")
	e.AwaitCodes("models/open.sql", "unknown-macro")
	e.AwaitCodes("models/closed.sql", "unknown-macro")

	type report struct {
		URI     string `json:"uri"`
		Version *int   `json:"version"`
	}
	pulled := editortest.Ask[map[string][]report](e, "workspace/diagnostic", object{"previousResultIds": []any{}})
	if diff := cmp.Diff([]report{{e.URI("models/closed.sql"), nil}, {e.URI("models/open.sql"), new(1)}}, pulled["items"]); diff != "" {
		t.Error(diff)
	}

	e.Close(macro)
	e.AwaitCodes("models/open.sql")
	e.AwaitCodes("models/closed.sql")
}

func TestDiagnosticsMatchTheirVersion(t *testing.T) {
	const name, edits = "models/a.sql", 300
	e := editortest.Start(t, oneModel, "")
	e.OpenText(name, "select * from {{ ref('v1_') }}")
	for v := 1; v < edits; v++ {
		e.Replace(name, fmt.Sprint("v", v), fmt.Sprint("v", v+1))
	}
	var last int32
	editortest.Await(e, "textDocument/publishDiagnostics", func(p protocol.PublishDiagnosticsParams) bool {
		version, _ := p.Version.Get()
		if version < last || !strings.Contains(fmt.Sprint(p.Diagnostics[0].Message), fmt.Sprintf("'v%d_'", version)) {
			t.Errorf("after version %d came %+v", last, p)
		}
		last = version
		return version == edits
	})
}

func TestWitnessOpensThePreview(t *testing.T) {
	const name = "models/a.sql"
	e := editortest.Start(t, "-- models/a.sql --\nselect 1 from t {% if var('wide', false) %}union all{% endif %}\n",
		`{"initializationOptions": {"clientCommands": ["dbtls.showPreview"]}}`)
	e.Open(name)
	if got := string(e.AwaitCodes(name, "dangling-set-operator")[0].Data); got != `{"witness":{"vars":{"wide":true}}}` {
		t.Errorf("the data is %s", got)
	}
	for _, action := range editortest.Ask[[]protocol.CodeAction](e, "textDocument/codeAction", e.At(name, "union")) {
		if action.Command.Command == "dbtls.showPreview" && len(action.Diagnostics) == 1 {
			if got := editortest.Ask[compiled](e, "dbtls/compile", action.Command.Arguments[0]).SQL; got != "select 1 from t union all" {
				t.Errorf("the preview is %q", got)
			}
			return
		}
	}
	t.Error("no action opens the preview")
}

func TestOnALineOfManyFindingsTheNearestGetFixes(t *testing.T) {
	const name = "models/a.sql"
	e := editortest.Start(t, "-- "+name+" --\nselect "+strings.Repeat("a,, ", 30)+"last,, b from t\n", "")
	params := e.At(name, ", b")
	params["context"] = object{"diagnostics": []any{}, "only": []string{"quickfix"}}
	actions := editortest.Ask[[]protocol.CodeAction](e, "textDocument/codeAction", params)
	fixed := map[protocol.Position]bool{}
	for _, action := range actions {
		fixed[action.Diagnostics[0].Range.Start] = true
	}
	if len(fixed) != 10 || !fixed[e.Range(name, ", b").Start] {
		t.Errorf("got fixes at %v", fixed)
	}
}
