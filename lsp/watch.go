package lsp

import (
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"dbtls/render/snapshot"
)

func init() {
	onNotification(protocol.MethodWorkspaceDidChangeWatchedFiles, didChangeWatchedFiles)
}

func didChangeWatchedFiles(s *server, p *protocol.DidChangeWatchedFilesParams) error {
	var paths []string
	for _, change := range p.Changes {
		if path := pathOf(change.URI); !isNoise(path) {
			paths = append(paths, path)
		}
	}
	if len(paths) > 0 {
		s.change(func() { s.workspace.DiskChanged(paths...) })
	}
	return nil
}

// isNoise picks out files that other programs write all the time, and that no project reads.
// The client watches every name, since a template may include any file and a moved folder is a single event.
func isNoise(path string) bool {
	return slices.Contains([]string{".log", ".pyc", ".swp", ".duckdb", ".wal"}, filepath.Ext(path)) ||
		strings.Contains(filepath.ToSlash(path), "/.git/")
}

func (s *server) watch(id string, pattern protocol.GlobPattern) {
	s.spawn(protocol.MethodClientRegisterCapability, func() error {
		return s.call(s.ctx, protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{Registrations: []protocol.Registration{{
			ID:              "dbtls.watch." + id,
			Method:          protocol.MethodWorkspaceDidChangeWatchedFiles,
			RegisterOptions: encode(&protocol.DidChangeWatchedFilesRegistrationOptions{Watchers: []protocol.FileSystemWatcher{{GlobPattern: pattern}}}),
		}}}, nil)
	})
}

// watchOutside asks the client to watch what the projects read beyond the workspace's folders.
func (r *request) watchOutside(watched map[string]bool) {
	if !r.watchesFiles || !given(r.client.Workspace.DidChangeWatchedFiles.RelativePatternSupport) {
		return
	}
	watch := func(dir string, pattern protocol.Pattern) {
		inside := slices.ContainsFunc(r.roots, func(root string) bool {
			_, below := snapshot.Below(root, dir)
			return below || root == dir
		})
		if id := filepath.Join(dir, string(pattern)); !inside && !watched[id] && r.ctx.Err() == nil {
			watched[id] = true
			r.server.watch(id, &protocol.RelativePattern{BaseURI: protocol.URI(uri.File(dir)), Pattern: pattern})
		}
	}
	for _, p := range r.view.Projects() {
		watch(p.Config.Root.Dir, "**/*")
		if f := p.Config.ProfilesFile; f != nil {
			watch(filepath.Dir(f.Path), "profiles.yml")
		}
	}
}

// volumeOf is the folder that all files on a path's disk lie below.
func volumeOf(path string) string { return filepath.VolumeName(path) + string(filepath.Separator) }
