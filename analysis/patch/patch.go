// Package patch holds the changes that features propose to a file.
package patch

import (
	"strings"

	"dbtls/render/source"
)

// Fix is a change to one file.
type Fix struct {
	Title string
	// File is the version that the edits apply to. It is a macro's file if the fault is there.
	File *source.File
	// Edits are sorted and do not overlap.
	Edits []Edit
	// Preferred tells that the fix needs no judgement, so that it may be applied unasked.
	Preferred bool
}

// Edit replaces a span with a text.
type Edit struct {
	source.Span
	Text string
}

// Sound reports whether the edits keep clear of each other.
func (f Fix) Sound() bool {
	for i := 1; i < len(f.Edits); i++ {
		if f.Edits[i].Start < f.Edits[i-1].End {
			return false
		}
	}
	return true
}

// Apply returns the file's text with the edits made.
func (f Fix) Apply() string {
	var b strings.Builder
	at := 0
	for _, e := range f.Edits {
		b.WriteString(f.File.Text[at:e.Start])
		b.WriteString(e.Text)
		at = e.End
	}
	b.WriteString(f.File.Text[at:])
	return b.String()
}

// Replace returns the edit that puts a text in the place of a span.
func Replace(span source.Span, text string) Edit { return Edit{span, text} }

// Insert returns the edit that puts a text at an offset.
func Insert(offset int, text string) Edit { return Edit{source.Span{Start: offset, End: offset}, text} }
