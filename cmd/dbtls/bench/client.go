package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"dbtls/lsp/wire"
)

// patience is how long the client waits for any one answer.
const patience = 2 * time.Minute

type object = map[string]any

// client drives a language server's process as an editor does. After a failure it does nothing more, and close returns the failure.
type client struct {
	ctx      context.Context
	cmd      *exec.Cmd
	conn     jsonrpc2.Conn
	dir      string
	started  time.Time
	versions map[string]int
	err      error

	mu sync.Mutex
	// findings has the last diagnostics of each URI, and progressed counts the reports of finished work.
	findings   map[string]string
	progressed int
	arrived    chan struct{}
}

func start(ctx context.Context, program, dir string) *client {
	c := &client{ctx: ctx, cmd: exec.CommandContext(ctx, program), dir: dir, versions: map[string]int{}, findings: map[string]string{}, arrived: make(chan struct{}, 1)}
	c.cmd.Dir = dir
	in, inErr := c.cmd.StdinPipe()
	out, outErr := c.cmd.StdoutPipe()
	c.started = time.Now()
	if c.err = errors.Join(inErr, outErr, c.cmd.Start()); c.err != nil {
		return c
	}
	c.conn = wire.Connect(out, in, func(error) {})
	c.conn.Go(ctx, c.receive)
	c.call("initialize", object{
		"processId": nil, "rootPath": dir, "rootUri": uri.File(dir), "clientInfo": object{"name": "bench", "version": "1"},
		"capabilities": object{
			"window": object{"workDoneProgress": true},
			"workspace": object{
				"didChangeWatchedFiles": object{"dynamicRegistration": true},
				"workspaceEdit":         object{"documentChanges": true, "resourceOperations": []string{"create", "rename", "delete"}},
			},
		},
	})
	c.notify("initialized", object{})
	return c
}

func (c *client) receive(_ context.Context, request *jsonrpc2.Request) (any, error) {
	var params struct {
		URI         string         `json:"uri"`
		Diagnostics jsontext.Value `json:"diagnostics"`
		Value       struct {
			Kind string `json:"kind"`
		} `json:"value"`
	}
	_ = json.Unmarshal(request.Params(), &params) // Other messages need not fit.
	c.mu.Lock()
	defer c.mu.Unlock()
	if params.Diagnostics != nil {
		c.findings[params.URI] = string(params.Diagnostics)
	} else if params.Value.Kind == "end" {
		c.progressed++
	}
	select {
	case c.arrived <- struct{}{}:
	default:
	}
	return nil, nil
}

func (c *client) close() error {
	if c.cmd.Process != nil {
		// Neither can tell more than that the process was killed.
		_, _ = c.cmd.Process.Kill(), c.cmd.Wait()
	}
	return c.err
}

func (c *client) call(method string, params object) string {
	var result jsontext.Value
	if c.err == nil {
		ctx, cancel := context.WithTimeout(c.ctx, patience)
		defer cancel()
		if _, err := c.conn.Call(ctx, method, params, &result); err != nil {
			c.err = fmt.Errorf("%s: %w", method, err)
		}
	}
	return string(result)
}

// expect makes a request whose answer must hold a text, so that no empty answer counts as a fast one.
func (c *client) expect(want, method string, params object) {
	if got := c.call(method, params); c.err == nil && !strings.Contains(got, want) {
		c.err = fmt.Errorf("%s: the answer lacks %q: %.200s", method, want, got)
	}
}

func (c *client) notify(method string, params object) {
	if c.err == nil {
		c.err = c.conn.Notify(c.ctx, method, params)
	}
}

func (c *client) uri(name string) string { return string(uri.File(filepath.Join(c.dir, name))) }

func (c *client) doc(name string) object { return object{"textDocument": object{"uri": c.uri(name)}} }

// position is the place after the first occurrence of a mark in an ASCII text.
func position(text, mark string) object {
	before := text[:strings.Index(text, mark)+len(mark)]
	return object{"line": strings.Count(before, "\n"), "character": len(before) - strings.LastIndexByte(before, '\n') - 1}
}

func (c *client) at(name, text, mark string) object {
	params := c.doc(name)
	params["position"] = position(text, mark)
	return params
}

func (c *client) open(name, text string) {
	c.versions[name] = 1
	c.notify("textDocument/didOpen", object{"textDocument": object{"uri": c.uri(name), "languageId": "sql", "version": 1, "text": text}})
}

// change sends the whole text, which every server takes.
func (c *client) change(name, text string) {
	c.versions[name]++
	c.notify("textDocument/didChange", object{
		"textDocument": object{"uri": c.uri(name), "version": c.versions[name]}, "contentChanges": []object{{"text": text}},
	})
}

func (c *client) await(what string, holds func() bool) {
	timeout := time.NewTimer(patience)
	defer timeout.Stop()
	for c.err == nil {
		c.mu.Lock()
		done := holds()
		c.mu.Unlock()
		if done {
			return
		}
		select {
		case <-c.arrived:
		case <-timeout.C:
			c.err = fmt.Errorf("the server never sent %s", what)
		}
	}
}

// awaitFinding waits until a file's diagnostics mention a text.
func (c *client) awaitFinding(name, text string) {
	key := c.uri(name)
	c.await("a finding about "+text+" in "+name, func() bool { return strings.Contains(c.findings[key], text) })
}

// awaitProject waits until the server has checked the whole project once.
func (c *client) awaitProject() {
	c.await("the end of its progress", func() bool { return c.progressed > 0 })
}

// repeat times some work.
func repeat(n int, work func(i int)) samples {
	took := make(samples, n)
	for i := range took {
		start := time.Now()
		work(i)
		took[i] = time.Since(start)
	}
	return took
}
