package snapshot

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"dbtls/render/source"
)

// MaxFileSize is the size of the largest file that is read.
const MaxFileSize = 32 << 20

var (
	errTooLarge   = fmt.Errorf("the file is larger than the limit of %d MiB", MaxFileSize>>20)
	errBrokenLink = errors.New("the file is a link that leads nowhere: mend or remove it")
	errIrregular  = errors.New("this is a pipe, socket or device, which dbtls does not read: put a file in its place")
)

// Entry is a name in a folder.
type Entry struct {
	Name string
	// Dir is true of a folder, and of a link to one.
	Dir bool
	// Link is true of a symbolic link.
	Link bool
	// Order is the place at which the file system lists the name.
	Order int32
}

// disk remembers the first answer that the file system gave for each path.
type disk struct {
	mu      sync.RWMutex
	files   map[string]*source.File
	folders map[string][]Entry
	// former holds what was known of paths that have since changed. A file whose text turns out
	// the same keeps its identity, and with it all that was computed from it.
	former map[string]*source.File
}

func newDisk() *disk {
	return &disk{files: map[string]*source.File{}, folders: map[string][]Entry{}, former: map[string]*source.File{}}
}

func (d *disk) read(path string) *source.File {
	return remember(d, d.files, path, func() *source.File {
		file := readFile(path)
		if old := d.former[path]; old != nil && file != nil && old.Err == nil && file.Err == nil && old.Text == file.Text && old.BOM == file.BOM {
			return old
		}
		return file
	})
}

func (d *disk) list(dir string) []Entry {
	return remember(d, d.folders, dir, func() []Entry { return readFolder(dir) })
}

func remember[V any](d *disk, known map[string]V, path string, look func() V) V {
	d.mu.RLock()
	found, ok := known[path]
	d.mu.RUnlock()
	if ok || !filepath.IsAbs(path) {
		return found
	}
	found = look()
	d.mu.Lock()
	defer d.mu.Unlock()
	if first, ok := known[path]; ok {
		return first
	}
	known[path] = found
	return found
}

// without forgets the paths, all that lies below them, and the listings of the folders above them.
func (d *disk) without(paths []string) *disk {
	changed, above := map[string]bool{}, map[string]bool{}
	for _, path := range paths {
		changed[path] = true
		for dir := range Ancestors(path) {
			above[dir] = true
		}
	}
	within := map[string]bool{}
	isChanged := func(path string) bool {
		dir := path[:max(strings.LastIndexByte(path, filepath.Separator), 0)]
		below, ok := within[dir]
		if !ok {
			for ancestor := range Ancestors(path) {
				below = below || changed[ancestor]
			}
			within[dir] = below
		}
		return below || changed[path]
	}
	d.mu.RLock()
	defer d.mu.RUnlock()
	next := newDisk()
	next.files = make(map[string]*source.File, len(d.files))
	for path, file := range d.files {
		if isChanged(path) {
			next.former[path] = file
		} else {
			next.files[path] = file
		}
	}
	for dir, entries := range d.folders {
		if !above[dir] && !isChanged(dir) {
			next.folders[dir] = entries
		}
	}
	return next
}

func readFile(path string) *source.File {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		if _, missing := os.Lstat(path); missing != nil {
			return nil
		}
		err = errBrokenLink
	case err == nil && info.IsDir():
		return nil
	case err == nil && !info.Mode().IsRegular():
		err = errIrregular
	case err == nil && info.Size() > MaxFileSize:
		err = errTooLarge
	}
	var content []byte
	if err == nil {
		content, err = os.ReadFile(path)
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		// The finding is at the file, and need not name it again.
		err = fmt.Errorf("the file cannot be read: %w", cause.Err)
	}
	if err != nil {
		return &source.File{Path: path, Err: err}
	}
	return source.Decode(path, content)
}

func readFolder(dir string) []Entry {
	// The trailing separator refuses what is no folder: opening a pipe would block.
	folder, err := os.Open(dir + string(filepath.Separator))
	if err != nil {
		return nil
	}
	found, _ := folder.ReadDir(-1)
	_ = folder.Close() // It was only read.
	entries := make([]Entry, len(found))
	for i, e := range found {
		entries[i] = Entry{Name: e.Name(), Dir: e.IsDir(), Link: e.Type()&fs.ModeSymlink != 0, Order: int32(i)}
		if entries[i].Link {
			info, err := os.Stat(filepath.Join(dir, e.Name()))
			entries[i].Dir = err == nil && info.IsDir()
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries
}
