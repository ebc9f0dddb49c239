// Package editortest is a fake editor, for tests that talk to the server over the protocol.
package editortest

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"dbtls/analysis/fixture"
	"dbtls/lsp"
	"dbtls/lsp/position"
	"dbtls/lsp/wire"
	"dbtls/render/source"
)

// Editor is connected to a server of its own. A name is a path in the fixture, or a URI.
type Editor struct {
	*fixture.Fixture
	// Capabilities are the server's.
	Capabilities protocol.ServerCapabilities
	// Input is the server's input, for bytes that no well-behaved client would send.
	Input io.WriteCloser
	// Logs are the server's. An error that is still there when the test ends fails it.
	Logs *observer.ObservedLogs

	t        testing.TB
	conn     jsonrpc2.Conn
	encoding position.Encoding
	buffers  map[string]*buffer
	served   func() error

	mu       sync.Mutex
	received []message
	arrived  chan struct{}
	answers  map[string]any
}

type buffer struct {
	text    string
	version int32
}

type message struct {
	method string
	params jsontext.Value
}

// Object is a JSON object.
type Object = map[string]any

// patience only bounds a test that fails.
const patience = time.Minute

// Start writes a fixture and initializes a server in it. The JSON, if any, is added to the parameters of initialize.
func Start(t testing.TB, archive, initialize string) *Editor {
	t.Helper()
	e := Connect(t, archive)
	params := Object{"rootUri": e.URI("."), "capabilities": Object{}}
	if initialize != "" {
		e.must(protocol.Unmarshal([]byte(initialize), &params))
	}
	e.Capabilities = Ask[protocol.InitializeResult](e, protocol.MethodInitialize, params).Capabilities
	e.encoding = position.Negotiate([]protocol.PositionEncodingKind{e.Capabilities.PositionEncoding})
	e.Notify(protocol.MethodInitialized, Object{})
	return e
}

// Connect is Start without the initialization.
func Connect(t testing.TB, archive string) *Editor {
	t.Helper()
	e := &Editor{Fixture: fixture.New(t, archive), t: t, buffers: map[string]*buffer{}, arrived: make(chan struct{}), answers: Object{}}
	serverIn, input := io.Pipe()
	output, serverOut := io.Pipe()
	core, logs := observer.New(zap.WarnLevel)
	e.Input, e.Logs = input, logs
	e.served = sync.OnceValue(func() error {
		defer serverOut.Close()
		defer serverIn.Close()
		return lsp.Serve(context.Background(), serverIn, serverOut, lsp.Options{Version: "test", Log: zap.New(core), Environ: []string{}})
	})
	go func() { _ = e.Wait() }()
	e.conn = wire.Connect(output, input, func(error) {})
	e.conn.Go(context.Background(), e.receive)
	t.Cleanup(func() {
		input.Close()
		_ = e.Wait()
		for _, entry := range logs.FilterLevelExact(zap.ErrorLevel).All() {
			t.Errorf("the server logged: %s %v", entry.Message, entry.ContextMap())
		}
	})
	return e
}

// Wait waits for the server to end, and returns its error.
func (e *Editor) Wait() error { return e.served() }

func (e *Editor) receive(ctx context.Context, r *jsonrpc2.Request) (any, error) {
	if r.IsCall() {
		jsonrpc2.Async(ctx)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.received = append(e.received, message{strings.Clone(r.Method()), jsontext.Value(slices.Clone(r.Params()))})
	close(e.arrived)
	e.arrived = make(chan struct{})
	return e.answers[r.Method()], nil
}

// Answer sets the result of one of the server's requests. By default it is null.
func (e *Editor) Answer(method string, result any) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.answers[method] = result
}

// Ask sends a request that must succeed.
func Ask[R any](e *Editor, method string, params any) (result R) {
	e.t.Helper()
	e.must(e.Call(method, params, &result))
	return result
}

// Call sends a request and waits for its result.
func (e *Editor) Call(method string, params, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, err := e.conn.Call(ctx, method, params, result)
	return err
}

// Notify sends a notification.
func (e *Editor) Notify(method string, params any) {
	e.t.Helper()
	e.must(e.conn.Notify(context.Background(), method, params))
}

// Await waits for a message of the server that is wanted, and forgets it and those that want passed over on the way.
// A nil want takes the first.
func Await[P any](e *Editor, method string, want func(P) bool) P {
	e.t.Helper()
	return await(e, method, func(P) bool { return true }, want)
}

func await[P any](e *Editor, method string, concerns, want func(P) bool) P {
	e.t.Helper()
	timeout := time.After(patience)
	var last jsontext.Value
	for {
		var params P
		e.mu.Lock()
		arrived := e.arrived
		i := slices.IndexFunc(e.received, func(m message) bool {
			params = *new(P)
			return m.method == method && (m.params == nil || protocol.Unmarshal(m.params, &params) == nil) && concerns(params)
		})
		if i >= 0 {
			last = e.received[i].params
			e.received = slices.Delete(e.received, i, i+1)
		}
		e.mu.Unlock()
		if i >= 0 && (want == nil || want(params)) {
			return params
		} else if i >= 0 {
			continue
		}
		select {
		case <-arrived:
		case <-timeout:
			e.t.Fatalf("the wanted %s did not come; the last was %s", method, last)
		}
	}
}

// published keeps the URI in the server's spelling.
type published struct {
	URI         string                `json:"uri"`
	Version     int32                 `json:"version"`
	Diagnostics []protocol.Diagnostic `json:"diagnostics"`
}

// AwaitCodes waits until a file's present text has diagnostics with just these codes, and returns them.
func (e *Editor) AwaitCodes(name string, codes ...string) []protocol.Diagnostic {
	e.t.Helper()
	return await(e, protocol.MethodTextDocumentPublishDiagnostics, func(p published) bool { return p.URI == e.URI(name) }, func(p published) bool {
		b := e.buffers[name]
		return (b == nil || b.version == p.Version) &&
			slices.EqualFunc(p.Diagnostics, codes, func(d protocol.Diagnostic, code string) bool { return d.Code == protocol.String(code) })
	}).Diagnostics
}

// URI returns the URI of a name.
func (e *Editor) URI(name string) string {
	if strings.Contains(name, ":") {
		return name
	}
	return string(uri.File(e.Path(name)))
}

// Doc returns the parameters of a request about a file, for the caller to add to.
func (e *Editor) Doc(name string) Object { return Object{"textDocument": Object{"uri": e.URI(name)}} }

// At is Doc with the position and the range of the first place where the file holds a text.
func (e *Editor) At(name, text string) Object {
	e.t.Helper()
	params, r := e.Doc(name), e.Range(name, text)
	params["position"], params["range"], params["context"] = r.Start, r, Object{"diagnostics": []any{}}
	return params
}

// Range returns the first place where a file holds a text.
func (e *Editor) Range(name, text string) protocol.Range {
	e.t.Helper()
	i := strings.Index(e.Text(name), text)
	if i < 0 {
		e.t.Fatalf("%s does not hold %q", name, text)
	}
	return e.Mapper(e.Text(name)).Range(source.Span{Start: i, End: i + len(text)})
}

// Mapper converts the positions of a text, in the encoding that was agreed on.
func (e *Editor) Mapper(text string) position.Mapper {
	return position.Mapper{File: &source.File{Text: text}, Encoding: e.encoding}
}

// Text returns a file's buffer, or else what the disk has.
func (e *Editor) Text(name string) string {
	e.t.Helper()
	if b := e.buffers[name]; b != nil {
		return b.text
	}
	content, err := os.ReadFile(e.Path(name))
	e.must(err)
	return string(content)
}

// Open opens a file of the disk.
func (e *Editor) Open(name string) { e.OpenText(name, e.Text(name)) }

// OpenText opens a buffer with a text.
func (e *Editor) OpenText(name, text string) {
	e.buffers[name] = &buffer{text, 1}
	e.Notify(protocol.MethodTextDocumentDidOpen, Object{"textDocument": Object{"uri": e.URI(name), "languageId": "sql", "version": 1, "text": text}})
}

// Replace changes the first place where an open file holds a text.
func (e *Editor) Replace(name, old, text string) {
	e.t.Helper()
	e.Edit(name, protocol.TextEdit{Range: e.Range(name, old), NewText: text})
}

// Edit makes sorted edits to an open file, as one change.
func (e *Editor) Edit(name string, edits ...protocol.TextEdit) {
	b := e.buffers[name]
	var changes []Object
	for _, edit := range slices.Backward(edits) {
		span := e.Mapper(b.text).Span(edit.Range)
		b.text = b.text[:span.Start] + edit.NewText + b.text[span.End:]
		changes = append(changes, Object{"range": edit.Range, "text": edit.NewText})
	}
	b.version++
	e.Notify(protocol.MethodTextDocumentDidChange, Object{"textDocument": Object{"uri": e.URI(name), "version": b.version}, "contentChanges": changes})
}

// Close closes a buffer without saving it.
func (e *Editor) Close(name string) {
	delete(e.buffers, name)
	e.Notify(protocol.MethodTextDocumentDidClose, e.Doc(name))
}

// WriteFile changes the disk as another program would, without a word to the server.
func (e *Editor) WriteFile(name, text string) {
	e.t.Helper()
	e.must(os.MkdirAll(filepath.Dir(e.Path(name)), 0o755))
	e.must(os.WriteFile(e.Path(name), []byte(text), 0o644))
}

// Changed reports a change on disk, as the editor's file watcher would.
func (e *Editor) Changed(name string) {
	e.Notify(protocol.MethodWorkspaceDidChangeWatchedFiles, Object{"changes": []Object{{"uri": e.URI(name), "type": protocol.FileChangeTypeChanged}}})
}

func (e *Editor) must(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

// Forget drops the server's messages that nothing has awaited.
func (e *Editor) Forget() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.received = nil
}
