package lsp

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"dbtls/analysis/preview"
	"dbtls/render/snapshot"
	"dbtls/render/source"
)

// The client shows compiled SQL with the first command if it has it. Otherwise the server does, with the second.
const (
	showPreview  = "dbtls.showPreview"
	openCompiled = "dbtls.openCompiled"
)

func init() {
	offer(func(c *protocol.ServerCapabilities, _ *protocol.ClientCapabilities) {
		c.ExecuteCommandProvider.Commands = append(c.ExecuteCommandProvider.Commands, openCompiled)
	})
	onRequest(protocol.MethodWorkspaceExecuteCommand, executeCommand)
	onCodeActions(func(r *request, d document, _ source.Span) []*protocol.CodeAction {
		if !r.hasSQL(d) {
			return nil
		}
		const title = "Open compiled SQL"
		// VS Code keeps source actions out of its light bulb, which would otherwise be lit on every line.
		return []*protocol.CodeAction{{Title: title, Kind: new(protocol.CodeActionKindSource), Command: r.previewCommand(title, d, nil)}}
	})
	onCodeLenses(func(r *request, d document) []protocol.CodeLens {
		if !r.hasSQL(d) || !r.implements(showPreview) {
			return nil
		}
		return []protocol.CodeLens{{Command: r.previewCommand("Compiled SQL", d, nil)}}
	})
}

func (r *request) hasSQL(d document) bool {
	return !r.server.compiled.holds(d.Path) && preview.Applies(r.view, d.Path)
}

func (r *request) previewCommand(title string, d document, options map[string]any) protocol.Command {
	argument := r.documentArgument(d)
	if options != nil {
		argument["options"] = options
	}
	if r.implements(showPreview) {
		return command(title, showPreview, argument)
	}
	return command(title, openCompiled, argument)
}

// documentArgument starts the argument of a command about a document.
func (r *request) documentArgument(d document) map[string]any {
	return map[string]any{"textDocument": protocol.TextDocumentIdentifier{URI: r.uri(d.Path)}}
}

func executeCommand(r *request, p *protocol.ExecuteCommandParams) (any, error) {
	if p.Command != openCompiled || len(p.Arguments) != 1 {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the server's only command is %s, with one argument", openCompiled)
	}
	params, err := decode[previewParams](p.Arguments[0])
	if err != nil {
		return nil, err
	}
	shown := r.preview(params, params.Position)
	if shown == nil {
		return nil, errors.New("this file has no SQL to show")
	}
	if r.ctx.Err() != nil {
		return nil, r.ctx.Err()
	}
	path, err := r.server.compiled.add(params, shown)
	if err != nil {
		return nil, fmt.Errorf("cannot write the compiled SQL to a temporary file: %w", err)
	}
	// Some clients do not serve a request while they wait for a command.
	r.server.spawn(protocol.MethodWindowShowDocument, func() error {
		var answer protocol.ShowDocumentResult
		if r.showsDocuments {
			// Without the focus, editors open it beside the template.
			ask := &protocol.ShowDocumentParams{URI: uri.File(path), TakeFocus: new(false)}
			err = r.server.call(r.server.ctx, protocol.MethodWindowShowDocument, ask, &answer)
		}
		if !answer.Success {
			r.server.showMessage(protocol.MessageTypeInfo, "The compiled SQL is in "+path)
		}
		return err
	})
	return nil, nil
}

// compiledFiles are previews on disk, for clients that can show only files.
type compiledFiles struct {
	dir atomic.Pointer[string]

	mu sync.Mutex
	// files are kept by the path of the template.
	files map[string]*compiledFile
}

type compiledFile struct {
	path, text string
	params     *previewParams
}

func (c *compiledFiles) add(params *previewParams, p *preview.Preview) (path string, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.files == nil {
		dir, err := os.MkdirTemp("", "dbtls-")
		if err != nil {
			return "", err
		}
		// Editors report the real path of what they open.
		if real, err := filepath.EvalSymlinks(dir); err == nil {
			dir = real
		}
		c.dir.Store(new(pathOf(uri.File(dir))))
		c.files = map[string]*compiledFile{}
	}
	template := pathOf(params.TextDocument.URI)
	f := c.files[template]
	if f == nil {
		name, _, _ := strings.Cut(uri.Basename(params.TextDocument.URI), ".")
		if !filepath.IsLocal(name) || filepath.Base(name) != name {
			name = "template"
		}
		f = &compiledFile{path: filepath.Join(*c.dir.Load(), fmt.Sprint(len(c.files)+1), name+".compiled.sql")}
		c.files[template] = f
	}
	f.params = params
	return f.path, f.write(p.Annotated())
}

// update writes the files whose SQL has changed.
func (c *compiledFiles) update(r *request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, f := range c.files {
		if p := r.preview(f.params, f.params.Position); p != nil && r.ctx.Err() == nil && p.Annotated() != f.text {
			if err := f.write(p.Annotated()); err != nil {
				r.server.Log.Warn("cannot update the compiled SQL", zap.Error(err))
			}
		}
	}
}

// write replaces the file in one step, so that an editor never reloads half of it.
func (f *compiledFile) write(text string) error {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return err
	}
	draft := f.path + ".new"
	if err := os.WriteFile(draft, []byte(text), 0o400); err != nil {
		return err
	}
	// Windows does not replace a read-only file. There is none yet the first time.
	_ = os.Chmod(f.path, 0o600)
	if err := os.Rename(draft, f.path); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	f.text = text
	return nil
}

// holds reports whether a path is one of these files, which are no templates.
func (c *compiledFiles) holds(path string) bool {
	dir := c.dir.Load()
	if dir == nil {
		return false
	}
	_, below := snapshot.Below(*dir, path)
	return below
}

func (c *compiledFiles) remove() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if dir := c.dir.Load(); dir != nil {
		_ = os.RemoveAll(*dir)
	}
}
