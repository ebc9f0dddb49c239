package snapshot

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"dbtls/render/source"
)

// Reader reads a snapshot. Inside a memoized computation it records what was read,
// and then belongs to one goroutine: Each spreads such work.
type Reader struct {
	ctx      context.Context
	snapshot *Snapshot
	// scratch takes the results of a trial snapshot.
	scratch *Store

	// parent is the computation that asked for this one, and cell is where this one is kept.
	parent *Reader
	cell   any

	// oneOff tells that no computation records its inputs.
	oneOff    bool
	recording bool
	inputs    []input
	// mask has the bits of the buffers that were read.
	mask uint64
	// cyclic marks a result that rests on a computation that was still running.
	cyclic bool
	// unkept holds cyclic and cancelled results until the outermost computation ends.
	// Without it, each would be computed once for every path that leads to it.
	unkept *Store
}

// input is something that was read. It reads again, and reports whether it found the same.
type input interface{ holds(r *Reader) bool }

type oneOffKey struct{}

// OneOff returns a context for work that no edit will follow. Its readers do not record what they read,
// so any other snapshot computes everything again.
func OneOff(ctx context.Context) context.Context { return context.WithValue(ctx, oneOffKey{}, true) }

// Recording reports whether Require would be remembered.
func (r *Reader) Recording() bool { return r.recording }

// Context is the context of the request that the reader serves.
func (r *Reader) Context() context.Context { return r.ctx }

// Snapshot is the snapshot that the reader reads.
func (r *Reader) Snapshot() *Snapshot { return r.snapshot }

// Read returns the file at a clean path, or nil if there is none.
func (r *Reader) Read(path string) *source.File {
	b, isOpen := r.snapshot.buffers[path]
	if !isOpen {
		b.file = r.snapshot.disk.read(path)
	} else if r.parent != nil {
		r.mask |= 1 << b.bit
	}
	if r.recording {
		if b.file == nil {
			r.inputs = append(r.inputs, absentFile(path))
		} else {
			r.inputs = append(r.inputs, presentFile{b.file})
		}
	}
	return b.file
}

type presentFile struct{ file *source.File }

func (p presentFile) holds(r *Reader) bool { return r.Read(p.file.Path) == p.file }

type absentFile string

func (a absentFile) holds(r *Reader) bool { return r.Read(string(a)) == nil }

// List returns the sorted names in a folder. Buffers that were never saved count too.
func (r *Reader) List(dir string) []Entry {
	entries := r.snapshot.disk.list(dir)
	for path := range r.snapshot.buffers {
		rest, ok := Below(dir, path)
		if !ok {
			continue
		}
		name, _, isDir := strings.Cut(rest, string(filepath.Separator))
		if i, found := slices.BinarySearchFunc(entries, name, func(e Entry, name string) int { return strings.Compare(e.Name, name) }); !found {
			entries = slices.Insert(slices.Clip(entries), i, Entry{Name: name, Dir: isDir})
		}
	}
	if r.recording {
		r.inputs = append(r.inputs, &listing{dir, entries, r.snapshot.stamp.epoch})
	}
	return entries
}

type listing struct {
	dir     string
	entries []Entry
	epoch   *byte
}

func (l *listing) holds(r *Reader) bool {
	return l.epoch == r.snapshot.stamp.epoch || slices.Equal(r.List(l.dir), l.entries)
}

// Select reads something large for the sake of a small answer. The caller then
// depends on that answer alone, and outlives other changes to what was read.
func Select[V comparable](r *Reader, answer func(*Reader) V) V {
	v := Peek(r, answer)
	r.Require(func(r *Reader) bool { return answer(r) == v })
	return v
}

// Peek reads without depending on what is read. The caller must state with Require what it took from it.
func Peek[V any](r *Reader, read func(*Reader) V) V {
	if !r.recording {
		return read(r)
	}
	r.recording = false
	defer func() { r.recording = true }()
	return read(r)
}

// Require makes the running computation depend on a condition that is true now, and that reads only what was peeked at.
func (r *Reader) Require(holds func(*Reader) bool) {
	if r.recording {
		r.inputs = append(r.inputs, condition(holds))
	}
}

type condition func(*Reader) bool

func (c condition) holds(r *Reader) bool { return c(r) }

// Each calls work for every index below n, on all cores. It does so even after cancellation,
// so that no result is left unset: long work should look at the context itself.
func Each(r *Reader, n int, work func(r *Reader, i int)) {
	workers := make([]Reader, min(n, runtime.GOMAXPROCS(0)))
	var next atomic.Int64
	var running sync.WaitGroup
	var panicked atomic.Pointer[workerPanic]
	for w := range workers {
		worker := &workers[w]
		*worker = *r
		worker.inputs = nil
		running.Go(func() {
			defer func() {
				// A panic goes to the caller, which can contain it.
				if p := recover(); p != nil {
					failure, nested := p.(*workerPanic)
					if !nested {
						failure = &workerPanic{p, debug.Stack()}
					}
					panicked.Store(failure)
				}
			}()
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(worker, i)
			}
		})
	}
	running.Wait()
	if p := panicked.Load(); p != nil {
		panic(p)
	}
	for w := range workers {
		r.absorb(workers[w].mask, workers[w].cyclic)
		if r.recording {
			r.inputs = append(r.inputs, workers[w].inputs...)
		}
	}
}

// workerPanic carries a panic to another goroutine, with the stack on which it began.
type workerPanic struct {
	value any
	stack []byte
}

func (p *workerPanic) Error() string { return fmt.Sprintf("%v\n%s", p.value, p.stack) }

// absorb takes over what a part of the computation met. A shared reader is never written to.
func (r *Reader) absorb(mask uint64, cyclic bool) {
	if r.parent != nil {
		r.mask |= mask
		r.cyclic = r.cyclic || cyclic
	}
}
