// Package snapshot is an immutable view of files, with unsaved buffers laid over the disk,
// and the means to keep what was computed from them until something that it read changes.
package snapshot

import (
	"context"
	"maps"
	"slices"

	"dbtls/render/source"
)

// Snapshot answers the same for its whole life. It reads the disk lazily.
type Snapshot struct {
	buffers map[string]buffer
	disk    *disk
	known   map[any]any
	stamp   *stamp
	// trial marks a snapshot whose results must not displace those of the real one.
	trial bool
}

// buffer is an open file. Its bit stands for it in the masks that tell which buffers a result read.
type buffer struct {
	file *source.File
	bit  uint
}

// stamp identifies a snapshot's contents, so that most results are known to hold without a look at what they read.
type stamp struct {
	// epoch is renewed by every change but an edit of an open buffer.
	epoch *byte
	// edits are renewed by an edit of a buffer that has the bit.
	edits [64]*byte
}

// New returns a snapshot of the disk alone.
func New() *Snapshot {
	return &Snapshot{disk: newDisk(), stamp: &stamp{epoch: new(byte)}}
}

// WithBuffer returns a snapshot in which the path holds the text, whatever the disk has.
func (s *Snapshot) WithBuffer(path, text string) *Snapshot {
	file := source.NewFile(path, text)
	if len(text) > MaxFileSize {
		file = &source.File{Path: path, Err: errTooLarge}
	}
	old, isOpen := s.buffers[path]
	if !isOpen {
		old = buffer{s.disk.read(path), s.freeBit()}
	}
	if old.file != nil && old.file.Text == file.Text && old.file.Err == nil && file.Err == nil {
		if isOpen {
			return s
		}
		file = old.file
	}
	next := s.clone()
	next.buffers[path] = buffer{file, old.bit}
	if isOpen {
		next.stamp.edits[old.bit] = new(byte)
	} else {
		next.stamp.epoch = new(byte)
	}
	return next
}

// Trial is WithBuffer for text that is only being tried. What is computed from it is not kept for other snapshots.
func (s *Snapshot) Trial(path, text string) *Snapshot {
	next := s.WithBuffer(path, text).clone()
	next.trial = true
	return next
}

// WithoutBuffer returns a snapshot in which the path holds what the disk has now.
func (s *Snapshot) WithoutBuffer(path string) *Snapshot {
	next := s.WithDiskChanges(path)
	delete(next.buffers, path)
	return next
}

// WithDiskChanges returns a snapshot that looks at the given files or folders anew.
func (s *Snapshot) WithDiskChanges(paths ...string) *Snapshot {
	next := s.clone()
	next.disk = s.disk.without(paths)
	next.stamp.epoch = new(byte)
	return next
}

// Buffers returns the sorted paths of the open buffers.
func (s *Snapshot) Buffers() []string { return slices.Sorted(maps.Keys(s.buffers)) }

// HasBuffer reports whether the path is open.
func (s *Snapshot) HasBuffer(path string) bool {
	_, ok := s.buffers[path]
	return ok
}

// Reader returns a reader that records nothing, and that goroutines may share.
func (s *Snapshot) Reader(ctx context.Context) *Reader {
	r := &Reader{ctx: ctx, snapshot: s, oneOff: ctx.Value(oneOffKey{}) != nil}
	if s.trial {
		r.scratch = new(Store)
	}
	return r
}

func (s *Snapshot) clone() *Snapshot {
	next, renewed := *s, *s.stamp
	next.stamp = &renewed
	next.buffers = make(map[string]buffer, len(s.buffers)+1)
	maps.Copy(next.buffers, s.buffers)
	return &next
}

// freeBit returns a bit that no buffer has. Past 64 buffers some share one, which costs only time.
func (s *Snapshot) freeBit() uint {
	var used uint64
	for _, b := range s.buffers {
		used |= 1 << b.bit
	}
	for bit := range uint(64) {
		if used&(1<<bit) == 0 {
			return bit
		}
	}
	return uint(len(s.buffers) % 64)
}

// IsUnsaved reports whether a file is an open buffer that differs from what the disk holds now.
func (s *Snapshot) IsUnsaved(f *source.File) bool {
	if !s.HasBuffer(f.Path) {
		return false
	}
	saved := readFile(f.Path)
	return saved == nil || saved.Err != nil || saved.Text != f.Text
}
