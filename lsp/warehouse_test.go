package lsp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/protocol"

	"dbtls/analysis/warehouse/dbttest"
	"dbtls/lsp/editortest"
)

func TestWarehouse(t *testing.T) {
	t.Parallel()
	dbt := dbttest.New(t)
	const model = "models/m.sql"
	e := editortest.Start(t, dbttest.Profile+`-- models/m.sql --
with picked as (select {% for row in run_query('select s from t') or [] %}'{{ row.s }}' as {{ row.s }}, {% endfor %}null as none)
select 1 from picked
`, fmt.Sprintf(`{"initializationOptions": {"dbtPath": %q, "trusted": false, "clientCommands": ["dbtls.previewRows"]}}`, dbt.Program))
	dbt.Execute(e.Dir, "create table t (s text); insert into t values ('open')")
	e.Open(model)
	for _, method := range []string{"dbtls/refreshWarehouse", "dbtls/previewRows"} {
		if err := e.Call(method, e.Doc(model), nil); err == nil || !strings.Contains(err.Error(), "not trusted") {
			t.Errorf("%s: got %v", method, err)
		}
	}

	e.Notify(protocol.MethodWorkspaceDidChangeConfiguration, editortest.Object{"settings": editortest.Object{"trusted": true}})
	if report := editortest.Ask[map[string]string](e, "dbtls/doctor", e.Doc(model))["text"]; !strings.Contains(report, dbt.Program) {
		t.Errorf("the report does not name dbt:\n%s", report)
	}
	before := editortest.Ask[editortest.Object](e, "dbtls/compile", e.Doc(model))
	if len(before["inexact"].([]any)) == 0 || dbt.Starts() != 0 {
		t.Fatalf("before any command, dbt has run %d times, and the preview is %v", dbt.Starts(), before)
	}
	if got := editortest.Ask[map[string]string](e, "dbtls/refreshWarehouse", e.Doc(model))["message"]; got != "The warehouse answered 1 question." {
		t.Errorf("got %q", got)
	}
	e.Replace(model, "as none", "as typed")
	if after := editortest.Ask[editortest.Object](e, "dbtls/compile", e.Doc(model)); len(after["inexact"].([]any)) > 0 || !strings.Contains(after["sql"].(string), "'open' as open, null as typed") {
		t.Errorf("got %v", after)
	}

	lenses := editortest.Ask[[]protocol.CodeLens](e, protocol.MethodTextDocumentCodeLens, e.Doc(model))
	if len(lenses) != 2 {
		t.Fatalf("want a lens on the model and one on its CTE, got %v", lenses)
	}
	got := editortest.Ask[editortest.Object](e, "dbtls/previewRows", lenses[1].Command.Arguments[0])
	want := editortest.Object{"title": "m · picked", "columns": []any{"open", "typed"}, "rows": []any{[]any{"open", nil}}, "truncated": false}
	if diff := cmp.Diff(want, got); diff != "" || dbt.Starts() != 2 {
		t.Errorf("after %d starts of dbt (-want +got):\n%s", dbt.Starts(), diff)
	}
}
