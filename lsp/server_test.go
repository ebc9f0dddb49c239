package lsp_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"

	"dbtls/lsp"
	"dbtls/lsp/editortest"
)

type object = editortest.Object

const oneModel = "-- models/a.sql --\nselect 1\n"

func wantCode(t *testing.T, err error, code jsonrpc2.Code) {
	t.Helper()
	if e, ok := errors.AsType[*jsonrpc2.Error](err); !ok || e.Code != code {
		t.Errorf("got the error %v, want one with the code %d", err, code)
	}
}

func TestLifecycle(t *testing.T) {
	e := editortest.Connect(t, oneModel)
	wantCode(t, e.Call("dbtls/status", nil, nil), jsonrpc2.ServerNotInitialized)
	e.OpenText("models/a.sql", "select 'too early'")
	editortest.Ask[any](e, "initialize", object{"capabilities": object{}, "rootUri": nil})
	wantCode(t, e.Call("initialize", object{"capabilities": object{}}, nil), jsonrpc2.InvalidRequest)
	wantSQL(t, e, "models/a.sql", "select 1")
	editortest.Ask[any](e, "shutdown", nil)
	wantCode(t, e.Call("dbtls/status", nil, nil), jsonrpc2.InvalidRequest)
	e.Notify("exit", nil)
	if err := e.Wait(); err != nil {
		t.Error(err)
	}
}

func frame(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func TestWaysToEnd(t *testing.T) {
	start := frame(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}}`)
	shutdown, exit := frame(`{"jsonrpc":"2.0","id":2,"method":"shutdown"}`), frame(`{"jsonrpc":"2.0","method":"exit"}`)
	for name, c := range map[string]struct{ input, output, err string }{
		"in order":           {start + shutdown + exit, `"id":2,"result":null`, ""},
		"without shutdown":   {start + exit, `"serverInfo"`, lsp.ErrNoShutdown.Error()},
		"the client is gone": {start + frame(`{"jsonrpc":"2.0","id":"s","method":"dbtls/status"}`), `"id":"s","result"`, ""},
		"in mid-message":     {start + shutdown[:30], `"serverInfo"`, ""},
		"malformed JSON":     {start + frame(`{"jsonrpc":`) + shutdown + exit, `"id":null,"error":{"code":-32700`, ""},
		"not LSP":            {"hello\r\n\r\n", "", "cannot read the editor's messages"},
	} {
		t.Run(name, func(t *testing.T) {
			output, out := io.Pipe()
			var err error
			go func() {
				defer out.Close()
				err = lsp.Serve(context.Background(), strings.NewReader(c.input), out, lsp.Options{Log: zap.NewNop(), Grace: time.Hour})
			}()
			written, _ := io.ReadAll(output)
			if !strings.Contains(string(written), c.output) || (err == nil) != (c.err == "") || !strings.Contains(fmt.Sprint(err), c.err) {
				t.Errorf("got %v after %s", err, written)
			}
		})
	}
}

func TestBadMessagesEndNothing(t *testing.T) {
	e := editortest.Start(t, oneModel, "")
	wantCode(t, e.Call("no/such", nil, nil), jsonrpc2.MethodNotFound)
	e.Notify("no/such", nil)
	e.Notify("$/cancelRequest", object{"id": 999})
	e.Notify("textDocument/didChange", e.Doc("models/a.sql"))
	e.Notify("textDocument/didClose", e.Doc("models/a.sql"))
	absent := e.Doc("models/absent.sql")
	absent["position"] = object{"line": 99, "character": 99}
	for _, params := range []any{nil, object{}, []int{1}, object{"textDocument": 7}, object{"textDocument": object{"uri": "%"}}, absent} {
		for _, method := range lsp.Notifications() {
			e.Notify(method, params)
		}
		for _, method := range lsp.Requests() {
			if err, ok := errors.AsType[*jsonrpc2.Error](e.Call(method, params, nil)); ok && err.Code == jsonrpc2.InternalError {
				t.Errorf("%s with %v: %v", method, params, err)
			}
		}
	}
	wantCode(t, e.Call("textDocument/hover", object{"position": "here"}, nil), jsonrpc2.InvalidParams)
	wantSQL(t, e, "models/a.sql", "select 1")
}

func TestPanicIsContained(t *testing.T) {
	e := editortest.Start(t, oneModel, "")
	e.Notify("test/panic", object{"now": true})
	wantCode(t, e.Call("test/panic", object{"now": true}, nil), jsonrpc2.InternalError)
	wantSQL(t, e, "models/a.sql", "select 1")
	if logged := e.Logs.FilterMessage("internal error").Len(); logged != 2 {
		t.Errorf("%d panics were logged, want 2", logged)
	}
	e.Logs.TakeAll()
}

func TestCancellation(t *testing.T) {
	e := editortest.Start(t, oneModel, "")
	answer := make(chan error)
	go func() { answer <- e.Call("test/wait", object{"now": true}, nil) }()
	editortest.Await[any](e, "test/waiting", nil)
	wantSQL(t, e, "models/a.sql", "select 1")
	e.Notify("$/cancelRequest", object{"id": 2})
	wantCode(t, <-answer, protocol.CodeRequestCancelled)
}

func TestProgress(t *testing.T) {
	e := editortest.Start(t, oneModel, `{"capabilities": {"window": {"workDoneProgress": true}}}`)
	type progress struct {
		Token string `json:"token"`
		Value object `json:"value"`
	}
	created := editortest.Await[progress](e, "window/workDoneProgress/create", nil)
	for _, kind := range []string{"begin", "end"} {
		editortest.Await(e, "$/progress", func(p progress) bool { return p.Token == created.Token && p.Value["kind"] == kind })
	}
}
