package lsp

import (
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/protocol"

	"dbtls/render/dbt"
)

// published holds, by path, the diagnostics that the client has now. A closed file without any is left out.
type published struct {
	mu   sync.Mutex
	sent map[string]*protocol.PublishDiagnosticsParams
}

// publishOpen brings the diagnostics of the open files up to date, first those of the file being edited.
func (r *request) publishOpen() {
	paths := r.view.OpenPaths()
	if i := slices.Index(paths, r.edited); i > 0 {
		paths = slices.Concat(paths[i:], paths[:i])
	}
	for _, path := range paths {
		if r.ctx.Err() != nil {
			return
		}
		r.publish(path, r.diagnostics(path))
	}
}

// publishClosed does the same for the other files of the projects. It uses one core, and leaves the rest to typing.
func (r *request) publishClosed(patience time.Duration) {
	shown := r.startProgress("Checking the project", patience)
	defer shown.end()
	paths := r.projectFiles()
	stale := r.server.published.paths()
	for i, path := range paths {
		if r.ctx.Err() != nil {
			return
		}
		delete(stale, path)
		if _, isOpen := r.buffers[path]; !isOpen {
			r.publish(path, r.diagnostics(path))
		}
		shown.report(i+1, len(paths))
	}
	for path := range stale {
		if _, isOpen := r.buffers[path]; !isOpen {
			r.publish(path, []protocol.Diagnostic{})
		}
	}
}

// projectFiles leaves out installed packages, whose faults are not the user's to mend.
func (r *request) projectFiles() (paths []string) {
	for _, p := range r.view.Projects() {
		for _, f := range p.Files(r.view.Reader) {
			if f.Package == p.Config.Root && f.Role != dbt.SeedFile {
				paths = append(paths, f.Path)
			}
		}
	}
	return paths
}

// publish sends a file's diagnostics, unless the client has them or a change has overtaken them.
func (r *request) publish(path string, diagnostics []protocol.Diagnostic) {
	next := &protocol.PublishDiagnosticsParams{URI: r.uri(path), Diagnostics: diagnostics}
	b, isOpen := r.buffers[path]
	if isOpen {
		next.Version.Set(b.version)
	}
	p := &r.server.published
	p.mu.Lock()
	defer p.mu.Unlock()
	last, blank := p.sent[path], !isOpen && len(diagnostics) == 0
	if r.ctx.Err() != nil || last == nil && blank {
		return
	}
	if last != nil && !isOpen {
		// Only the spelling that the client holds diagnostics under can replace them.
		next.URI = last.URI
	} else if last != nil && last.URI != next.URI {
		r.server.notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{URI: last.URI, Diagnostics: []protocol.Diagnostic{}})
	}
	if !reflect.DeepEqual(last, next) {
		r.server.notify(protocol.MethodTextDocumentPublishDiagnostics, next)
	}
	if p.sent[path] = next; blank {
		delete(p.sent, path)
	}
}

func (p *published) paths() map[string]*protocol.PublishDiagnosticsParams {
	p.mu.Lock()
	defer p.mu.Unlock()
	return maps.Clone(p.sent)
}
