package lsp

import (
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"

	"dbtls/analysis/workspace"
	"dbtls/lsp/position"
)

func init() {
	onNotification(protocol.MethodInitialized, initialized)
	onNotification(protocol.MethodWorkspaceDidChangeWorkspaceFolders, didChangeFolders)
}

func (s *server) initialize(raw []byte) (*protocol.InitializeResult, error) {
	p, err := decode[protocol.InitializeParams](raw)
	if err != nil {
		return nil, err
	}
	// Helix serves window/showDocument without announcing it, and announces a watcher that sees only its own saves.
	isHelix := p.ClientInfo.Name == "helix"
	s.state = state{
		client:         &p.Capabilities,
		encoding:       position.Negotiate(given(p.Capabilities.General).PositionEncodings),
		roots:          initialRoots(p),
		showsDocuments: given(given(p.Capabilities.Window).ShowDocument).Support || isHelix,
		watchesFiles:   given(given(given(p.Capabilities.Workspace).DidChangeWatchedFiles).DynamicRegistration) && !isHelix,
	}
	s.state.settings = s.changedSettings(p.InitializationOptions)
	s.workspace = workspace.New(workspace.Config{Roots: s.state.roots, Settings: s.state.workspaceSettings(), Environ: s.Environ})
	s.phase = running
	s.startWorkers()

	capabilities := protocol.ServerCapabilities{
		PositionEncoding: s.state.encoding.Kind(),
		Workspace: &protocol.WorkspaceOptions{WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
			Supported:           new(true),
			ChangeNotifications: protocol.Boolean(true),
		}},
	}
	for _, add := range offers {
		add(&capabilities, &p.Capabilities)
	}
	return &protocol.InitializeResult{
		Capabilities: capabilities,
		ServerInfo:   protocol.ServerInfo{Name: "dbtls", Version: protocol.NewOptional(s.Version)},
	}, nil
}

//nolint:staticcheck // Some clients send only the deprecated fields.
func initialRoots(p *protocol.InitializeParams) []string {
	folders, _ := p.WorkspaceFolders.Get()
	if len(folders) == 0 && p.RootURI != nil {
		folders = []protocol.WorkspaceFolder{{URI: *p.RootURI}}
	}
	if path, _ := p.RootPath.Get(); len(folders) == 0 && filepath.IsAbs(path) {
		return []string{filepath.Clean(path)}
	}
	return withFolders(nil, folders)
}

func withFolders(roots []string, folders []protocol.WorkspaceFolder) []string {
	for _, folder := range folders {
		if path := pathOf(folder.URI); filepath.IsAbs(path) && !slices.Contains(roots, path) {
			roots = append(roots, path)
		}
	}
	return roots
}

// initialized starts the first round, which loads the projects.
func initialized(s *server, _ *struct{}) error {
	s.change(func() {
		if s.state.watchesFiles {
			s.watch("workspace", protocol.Pattern("**/*"))
		}
	})
	return nil
}

func didChangeFolders(s *server, p *protocol.DidChangeWorkspaceFoldersParams) error {
	s.change(func() {
		removed := withFolders(nil, p.Event.Removed)
		kept := slices.DeleteFunc(slices.Clone(s.state.roots), func(root string) bool { return slices.Contains(removed, root) })
		s.state.roots = withFolders(kept, p.Event.Added)
		s.workspace.SetRoots(s.state.roots)
		s.workspace.SetSettings(s.state.workspaceSettings())
	})
	return nil
}

func (s *server) shutdown() {
	s.phase = stopping
	s.mu.Lock()
	s.rounds.stop()
	s.mu.Unlock()
	// Some editors kill the server as soon as they have the answer.
	s.compiled.remove()
}

func (s *server) exit() {
	if s.phase == stopping {
		s.end(nil)
	} else {
		s.end(ErrNoShutdown)
	}
}
