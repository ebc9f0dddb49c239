package lsp_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"dbtls/lsp/editortest"
)

func TestEditsApplyInOrder(t *testing.T) {
	e := editortest.Start(t, oneModel, "")
	e.OpenText("models/a.sql", "select 'é😀$'")
	for i := range 500 {
		e.Replace("models/a.sql", "$", fmt.Sprint(i, "$"))
	}
	wantSQL(t, e, "models/a.sql", e.Text("models/a.sql"))
	e.Close("models/a.sql")
	wantSQL(t, e, "models/a.sql", "select 1")
}

func TestEditPastTheEnd(t *testing.T) {
	e := editortest.Start(t, oneModel, "")
	e.OpenText("models/a.sql", "select 1")
	far := protocol.Position{Line: 9, Character: 99}
	e.Edit("models/a.sql", protocol.TextEdit{Range: protocol.Range{Start: far, End: far}, NewText: "2"})
	wantSQL(t, e, "models/a.sql", "select 12")
}

func TestPositionEncodings(t *testing.T) {
	for encoding, want := range map[string]uint32{"utf-8": 23, "utf-16": 18, "utf-32": 17} {
		e := editortest.Start(t, oneModel, `{"capabilities": {"general": {"positionEncodings": ["`+encoding+`"]}}}`)
		e.OpenText("models/a.sql", "\uFEFFselect 'é😀', {{ nowhere() }}\r\n")
		if got := e.AwaitCodes("models/a.sql", "unknown-macro")[0].Range.Start; got != (protocol.Position{Character: want}) {
			t.Errorf("%s: the finding is at %v", encoding, got)
		}
	}
}

func TestURIsKeepTheirSpelling(t *testing.T) {
	e := editortest.Start(t, "-- models/é (b+c)/a.sql --\nselect 1\n-- models/b.sql --\nselect 2\n", "")
	inProject := e.URI("models") + "/%c3%a9%20(b+c)/a.sql"
	for _, name := range []string{inProject, "untitled:Untitled-1", "file:///C%3A/Users/me/a.sql", "file:///D:/x.sql", "file://host/share/a.sql"} {
		e.OpenText(name, "select {{ 1 + }}")
		e.AwaitCodes(name, "jinja-syntax")
		e.Replace(name, "+", "+ 2")
		e.AwaitCodes(name)
		wantSQL(t, e, name, "select 3")
	}
	e.Replace(inProject, "{{ 1 + 2 }}", "{{ ref('b').identifier }}")
	wantSQL(t, e, inProject, "select b")
}

func TestWatchedFiles(t *testing.T) {
	e := editortest.Start(t, "-- models/a.sql --\nselect * from {{ ref('b') }}\n",
		`{"capabilities": {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}}}`)
	editortest.Await(e, "client/registerCapability", func(p protocol.RegistrationParams) bool {
		return p.Registrations[0].Method == "workspace/didChangeWatchedFiles"
	})
	e.Open("models/a.sql")
	e.AwaitCodes("models/a.sql", "unknown-ref")
	e.WriteFile("models/new/b.sql", "select 1")
	e.Changed("models/new/b.sql")
	e.AwaitCodes("models/a.sql")
	if err := os.RemoveAll(e.Path("models/new")); err != nil {
		t.Fatal(err)
	}
	e.Changed("models/new")
	e.AwaitCodes("models/a.sql", "unknown-ref")
}

func TestProjectAboveTheFolderIsWatched(t *testing.T) {
	e := editortest.Connect(t, oneModel)
	watching := object{"dynamicRegistration": true, "relativePatternSupport": true}
	editortest.Ask[any](e, "initialize", object{"rootUri": e.URI("models"), "capabilities": object{"workspace": object{"didChangeWatchedFiles": watching}}})
	e.Notify("initialized", object{})
	editortest.Await(e, "client/registerCapability", func(p protocol.RegistrationParams) bool {
		return strings.Contains(string(p.Registrations[0].RegisterOptions), `{"baseUri":"`+e.URI(".")+`","pattern":"**/*"}`)
	})
}

func TestSaveStandsInForAWatcher(t *testing.T) {
	helix := `{"clientInfo": {"name": "helix"}, "capabilities": {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}}}`
	for _, client := range []string{"", helix} {
		e := editortest.Start(t, "-- models/a.sql --\nselect * from {{ ref('b') }}\n", client)
		e.Open("models/a.sql")
		e.AwaitCodes("models/a.sql", "unknown-ref")
		e.WriteFile("seeds/b.csv", "id\n1\n")
		e.Notify("textDocument/didSave", e.Doc("models/a.sql"))
		e.AwaitCodes("models/a.sql")
	}
}

func TestWorkspaceFolders(t *testing.T) {
	e := editortest.Start(t, "-- models/a.sql --\nselect {{ 1 + }}\n", `{"rootUri": null}`)
	folders := []object{{"uri": e.URI("."), "name": "shop"}}
	e.Notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": folders, "removed": []any{}}})
	e.AwaitCodes("models/a.sql", "jinja-syntax")
	e.Notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": []any{}, "removed": folders}})
	e.AwaitCodes("models/a.sql")
}

const twoTargets = `
-- profiles.yml --
shop:
  target: dev
  outputs:
    dev: {type: duckdb, path: dev.duckdb}
    prod: {type: duckdb, path: prod.duckdb}
-- other/profiles.yml --
shop: {target: ci, outputs: {ci: {type: duckdb, path: ci.duckdb}}}
-- models/a.sql --
select '{{ target.name }}', '{{ var("v", "none") }}'
`

func TestSettings(t *testing.T) {
	e := editortest.Start(t, twoTargets, `{"initializationOptions": {"target": "prod"}, "capabilities": {"workspace": {"configuration": true}}}`)
	wantSQL(t, e, "models/a.sql", "select 'prod', 'none'")
	for _, step := range [][2]string{
		{`{"dbtls": {"vars": {"v": "\ud83d\ude00"}}}`, "'prod', '😀'"},
		{`{"target": "", "vars": "v: yaml"}`, "'dev', 'yaml'"},
		{`{"dbtls": {"profilesDir": "other", "vars": null}}`, "'ci', 'none'"},
		{`{"dbtls": []}`, "'ci', 'none'"},
		{`{"profilesDir": 7}`, "'ci', 'none'"},
	} {
		e.Notify("workspace/didChangeConfiguration", object{"settings": protocol.LSPAny(step[0])})
		wantSQL(t, e, "models/a.sql", "select "+step[1])
	}
	editortest.Await(e, "window/showMessage", func(p protocol.ShowMessageParams) bool { return strings.Contains(p.Message, "dbtls.profilesDir") })

	e.Answer("workspace/configuration", []object{{"profilesDir": nil, "target": "prod"}})
	e.Notify("workspace/didChangeConfiguration", object{"settings": nil})
	editortest.Await(e, "dbtls/didChange", func(any) bool {
		return editortest.Ask[object](e, "dbtls/status", nil)["text"] == "shop · prod"
	})
}
