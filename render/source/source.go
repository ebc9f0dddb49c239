// Package source holds the text of a file and the ways to point into it.
package source

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// File is one version of one file. It never changes, so its address stands for its content.
type File struct {
	// Path is absolute for a file on disk. Other text, such as a built-in macro or an
	// untitled buffer, has a name that is not an absolute path.
	Path string
	// Text has no byte-order mark, and keeps its line ends.
	Text string
	// BOM tells that a byte-order mark stood before Text on disk.
	BOM bool
	// Err is why the file exists but could not be read. Text is then empty.
	Err error

	derived sync.Map
}

const byteOrderMark = "\uFEFF"

// NewFile returns a file with the given content, less its byte-order mark.
func NewFile(path, content string) *File {
	text, bom := strings.CutPrefix(content, byteOrderMark)
	return &File{Path: path, Text: text, BOM: bom}
}

// Decode is NewFile for bytes from disk. As in dbt, they must be UTF-8.
func Decode(path string, content []byte) *File {
	if !utf8.Valid(content) {
		return &File{Path: path, Err: errors.New("the file is not UTF-8 text: save it as UTF-8")}
	}
	return NewFile(path, string(content))
}

// Derive computes something from the file's text once, and keeps it for as long as the file lives.
// The key is a value of a private type, as with context keys.
func Derive[V any](f *File, key any, compute func() V) V {
	type cell struct {
		once  sync.Once
		value V
	}
	found, ok := f.derived.Load(key)
	if !ok {
		found, _ = f.derived.LoadOrStore(key, new(cell))
	}
	c := found.(*cell)
	c.once.Do(func() { c.value = compute() })
	return c.value
}

// Span is the bytes from Start up to End.
type Span struct{ Start, End int }

// Len is the number of bytes in the span.
func (s Span) Len() int { return s.End - s.Start }

// Touches reports whether a cursor at the offset is in the span or at either end of it.
func (s Span) Touches(offset int) bool { return s.Start <= offset && offset <= s.End }

// Covers reports whether inner lies wholly within s.
func (s Span) Covers(inner Span) bool { return s.Start <= inner.Start && inner.End <= s.End }

// Location is a span of a file.
type Location struct {
	File *File
	Span
}

// At returns the location of a span of the file.
func (f *File) At(s Span) Location { return Location{f, s} }

// Holds reports whether inner lies wholly within l, in the same file.
func (l Location) Holds(inner Location) bool { return l.File == inner.File && l.Covers(inner.Span) }

// Text is what the file holds at the location.
func (l Location) Text() string { return l.File.Text[l.Start:l.End] }

// String is path:line:column.
func (l Location) String() string {
	if l.File == nil {
		return ""
	}
	line, column := l.File.Position(l.Start)
	return fmt.Sprintf("%s:%d:%d", l.File.Path, line, column)
}

type lineStartsKey struct{}

// LineStarts returns the offset of each line. A line ends with LF, CRLF or CR.
func (f *File) LineStarts() []int {
	return Derive(f, lineStartsKey{}, func() []int {
		starts := make([]int, 1, strings.Count(f.Text, "\n")+1)
		for i := range len(f.Text) {
			if c := f.Text[i]; c == '\n' || c == '\r' && !strings.HasPrefix(f.Text[i+1:], "\n") {
				starts = append(starts, i+1)
			}
		}
		return starts
	})
}

// LineAt returns the line of an offset, counted from 1.
func (f *File) LineAt(offset int) int {
	line, _ := slices.BinarySearch(f.LineStarts(), max(offset, 0)+1)
	return line
}

// Position returns the line and column of an offset. Both count from 1, the column in characters.
func (f *File) Position(offset int) (line, column int) {
	offset = min(max(offset, 0), len(f.Text))
	line = f.LineAt(offset)
	return line, utf8.RuneCountInString(f.Text[f.LineStarts()[line-1]:offset]) + 1
}

// Line returns the span of a line, counted from 1, without its line end.
// A line past the last is the empty span at the end of the text.
func (f *File) Line(line int) Span {
	starts := f.LineStarts()
	if line > len(starts) {
		return Span{len(f.Text), len(f.Text)}
	}
	line = max(line, 1)
	start, end := starts[line-1], len(f.Text)
	if line < len(starts) {
		end = starts[line]
	}
	return Span{start, start + len(strings.TrimRight(f.Text[start:end], "\r\n"))}
}

// Offset is the inverse of Position. A column past the end of its line stands for that end.
func (f *File) Offset(line, column int) int {
	span := f.Line(line)
	for i := range f.Text[span.Start:span.End] {
		if column--; column <= 0 {
			return span.Start + i
		}
	}
	return span.End
}

// Release drops what was derived from the file. It is derived again if it is needed.
func (f *File) Release() { f.derived.Clear() }
