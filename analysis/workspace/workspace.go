// Package workspace holds the files that an editor or a command works on, and gives immutable views of them.
package workspace

import (
	"context"
	"os"
	"slices"
	"sync"

	"dbtls/render/builtins"
	"dbtls/render/dbt"
	"dbtls/render/project"
	"dbtls/render/snapshot"
)

// Workspace is the changing state behind views. It is safe for goroutines.
type Workspace struct {
	loader  dbt.Loader
	environ []string

	mu       sync.Mutex
	snapshot *snapshot.Snapshot
	roots    []string
	settings Settings
	// projects has a store for each recent choice of dbt's options, and memos one for each of all settings.
	projects recent[project.Options]
	memos    recent[Settings]
}

// Config is how a workspace starts.
type Config struct {
	// Roots are clean absolute folders.
	Roots    []string
	Settings Settings
	// Environ holds NAME=value pairs. Nil stands for those of the process.
	Environ []string
}

// Settings are the user's choices.
type Settings struct {
	project.Options
	// Incremental renders incremental models as on a later run, not as on the first build.
	Incremental bool
	// Context is the path of a file of values for plain templates. If it holds a list, As is the name for each item.
	Context, As string
}

// New returns a workspace with no open files.
func New(c Config) *Workspace {
	if c.Environ == nil {
		c.Environ = os.Environ()
	}
	return &Workspace{loader: dbt.Loader{Env: builtins.NewEnv(c.Environ)}, environ: c.Environ, snapshot: snapshot.New(), roots: c.Roots, settings: c.Settings}
}

// Open lays text over a file, on opening and after each change. A path that is not absolute names text without a file.
func (w *Workspace) Open(path, text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.snapshot = w.snapshot.WithBuffer(path, text)
}

// Close makes a file what the disk has again.
func (w *Workspace) Close(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.snapshot = w.snapshot.WithoutBuffer(path)
	for _, entry := range w.memos {
		entry.store.Forget(func(key any) bool {
			owned, ok := key.(OfFile)
			return ok && owned.FilePath() == path
		})
	}
}

// DiskChanged makes later views look at files or folders anew.
func (w *Workspace) DiskChanged(paths ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.snapshot = w.snapshot.WithDiskChanges(paths...)
}

// Learn gives later views facts from outside the files, as snapshot.Snapshot.WithKnown does.
func (w *Workspace) Learn(facts map[any]any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.snapshot = w.snapshot.WithKnown(facts)
}

// SetRoots replaces the workspace's folders.
func (w *Workspace) SetRoots(roots []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.roots, w.memos = roots, nil
}

// SetSettings replaces the settings.
func (w *Workspace) SetSettings(s Settings) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.settings = s
}

// View returns the workspace as it is now. Its work stops when the context ends.
func (w *Workspace) View(ctx context.Context) View {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.view(w.snapshot.Reader(ctx), w.settings)
}

func (w *Workspace) view(r *snapshot.Reader, s Settings) View {
	return View{Reader: r, state: &state{w, w.roots, s, w.projects.get(s.Options), w.memos.get(s)}}
}

// recent keeps the stores of the last few keys, the latest first.
type recent[K comparable] []keyedStore[K]

type keyedStore[K comparable] struct {
	key   K
	store *snapshot.Store
}

const maxRecent = 6

func (r *recent[K]) get(key K) *snapshot.Store {
	entry := keyedStore[K]{key, nil}
	if i := slices.IndexFunc(*r, func(e keyedStore[K]) bool { return e.key == key }); i >= 0 {
		entry = (*r)[i]
		*r = slices.Delete(*r, i, i+1)
	} else {
		entry.store = new(snapshot.Store)
	}
	if *r = slices.Insert(*r, 0, entry); len(*r) > maxRecent {
		*r = slices.Delete(*r, maxRecent, len(*r))
	}
	return entry.store
}
