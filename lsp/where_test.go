package lsp_test

import (
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"dbtls/lsp/editortest"
)

const failedRun = `
-- models/a.sql --
{# Größe #}select
    '大', bad
from t
-- models/other.sql --
select 1
-- target/run/shop/models/a.sql --
create view a as (
select
    '大', bad
from t
);
`

const runResults = `{"results": [{"unique_id": "model.shop.a", "status": "error", "compiled_code": "select\n    '大', bad\nfrom t",
 "message": "Runtime Error in model a (models/a.sql)\n  no such column\n  LINE 4:     '大', bad\n                    ^"}]}`

func TestWhereTakesALineOrAnError(t *testing.T) {
	e := editortest.Start(t, failedRun, "{}")
	type result struct {
		Origins []struct {
			Location protocol.Location `json:"location"`
		} `json:"origins"`
		Sure  bool     `json:"sure"`
		Notes []string `json:"notes"`
	}
	for name, text := range map[string]string{
		"models/a.sql":                 "4:10",
		"target/run/shop/models/a.sql": "4:10",
		"models/other.sql":             "Runtime Error in model a (models/a.sql) no such column LINE 4: bad",
	} {
		params := e.Doc(name)
		params["text"] = text
		got := editortest.Ask[result](e, "dbtls/where", params)
		if at := got.Origins[0].Location; !got.Sure || got.Notes == nil || string(at.URI) != e.URI("models/a.sql") || at.Range.Start != e.Range("models/a.sql", "bad").Start {
			t.Errorf("from %s: %+v", name, got)
		}
	}
	params := e.Doc("models/a.sql")
	params["text"] = "40"
	if err := e.Call("dbtls/where", params, new(result)); err == nil || !strings.Contains(err.Error(), "no line 40") {
		t.Errorf("a line past the end gives %v", err)
	}
}

func TestAFailedRunShowsUntilTheModelChanges(t *testing.T) {
	e := editortest.Start(t, failedRun, "{}")
	e.WriteFile("target/run_results.json", runResults)
	e.Changed("target/run_results.json")
	if found := e.AwaitCodes("models/a.sql", "run-failed"); found[0].Range != e.Range("models/a.sql", "bad") {
		t.Errorf("the error is at %v", found[0].Range)
	}
	e.Open("models/a.sql")
	e.Replace("models/a.sql", "bad", "good")
	e.AwaitCodes("models/a.sql")
}

func TestARunFileLeadsToItsTemplateAndSaysWhenItIsStale(t *testing.T) {
	const run = "target/run/shop/models/a.sql"
	e := editortest.Start(t, failedRun, "{}")
	e.Open(run)
	jump := func() {
		t.Helper()
		got := editortest.Ask[[]protocol.Location](e, "textDocument/definition", e.At(run, "bad"))
		if len(got) != 1 || string(got[0].URI) != e.URI("models/a.sql") || got[0].Range.Start != e.Range("models/a.sql", "bad").Start {
			t.Errorf("definition gives %v", got)
		}
	}
	jump()
	e.Open("models/a.sql")
	e.Replace("models/a.sql", "select", "select\n    id,")
	e.AwaitCodes(run, "stale-file")
	jump()
	editortest.Await(e, "window/showMessage", func(p protocol.ShowMessageParams) bool { return strings.Contains(p.Message, "is stale") })
}
