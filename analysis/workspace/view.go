package workspace

import (
	"dbtls/render/snapshot"
	"dbtls/render/source"
)

// View is the workspace at one moment, under one choice of settings. It is cheap to copy.
type View struct {
	Reader *snapshot.Reader
	*state
}

type state struct {
	workspace       *Workspace
	roots           []string
	settings        Settings
	projects, memos *snapshot.Store
}

// Settings returns the view's settings.
func (v View) Settings() Settings { return v.settings }

// Roots returns the workspace's folders.
func (v View) Roots() []string { return v.roots }

// File returns the file at a path, or nil.
func (v View) File(path string) *source.File { return v.Reader.Read(path) }

// OpenPaths returns the paths of the open files, sorted.
func (v View) OpenPaths() []string { return v.Reader.Snapshot().Buffers() }

// Err is not nil once the view's context has ended. What the view has answered since may be wrong.
func (v View) Err() error { return v.Reader.Context().Err() }

// With returns the same files under other settings.
func (v View) With(s Settings) View {
	if s == v.settings {
		return v
	}
	v.workspace.mu.Lock()
	defer v.workspace.mu.Unlock()
	return v.workspace.view(v.Reader, s)
}

// WithText returns the view with one file's text replaced. Nothing that it computes is kept for other views.
func (v View) WithText(path, text string) View {
	return v.On(v.Reader.Snapshot().Trial(path, text).Reader(v.Reader.Context()))
}

// WithKnown returns the view with facts that the workspace has not learned yet.
func (v View) WithKnown(facts map[any]any) View {
	return v.On(v.Reader.Snapshot().WithKnown(facts).Reader(v.Reader.Context()))
}

// Environ returns the environment for a program, as NAME=value pairs. It holds secrets.
func (v View) Environ() []string { return v.workspace.environ }

// On returns the view with another reader: the one that snapshot.Memo or snapshot.Each hands to its work.
func (v View) On(r *snapshot.Reader) View { return View{r, v.state} }

// OfFile is a key of Memo whose result is dropped when a file is closed.
type OfFile interface{ FilePath() string }

// Memo is snapshot.Memo for a result that lives with the workspace and its settings.
func Memo[V any](v View, key any, compute func(View) V) V {
	s := v.state
	return snapshot.Memo(v.Reader, v.memos, key, func(r *snapshot.Reader) V { return compute(View{r, s}) })
}

// Each calls work for every index below n, on all cores.
func Each(v View, n int, work func(v View, i int)) {
	snapshot.Each(v.Reader, n, func(r *snapshot.Reader, i int) { work(v.On(r), i) })
}
