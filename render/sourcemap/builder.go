package sourcemap

import (
	"slices"
	"strings"

	"dbtls/render/source"
)

// Builder puts text together with its provenance. The zero value is ready to use.
// Text written without an origin costs no more than it does in a strings.Builder.
type Builder struct {
	text     strings.Builder
	segments []Segment
}

// Len is the number of bytes written so far.
func (b *Builder) Len() int { return b.text.Len() }

// Grow makes room for n more bytes.
func (b *Builder) Grow(n int) { b.text.Grow(n) }

// Text returns what was written. Its Segments are nil if nothing had an origin.
// The builder must not be written to afterwards.
func (b *Builder) Text() Text { return Text{b.text.String(), b.segments} }

// WriteString appends text that has no origin yet.
func (b *Builder) WriteString(text string) { b.text.WriteString(text) }

// Write appends text that has one origin. The origin's Span is ignored.
func (b *Builder) Write(text string, origin Segment) {
	if text == "" {
		return
	}
	origin.Span = source.Span{Start: b.Len(), End: b.Len() + len(text)}
	b.text.WriteString(text)
	b.segments = Append(b.segments, origin)
}

// WriteText appends text with the provenance that it has, which may leave gaps.
func (b *Builder) WriteText(t Text) {
	base := b.Len()
	b.text.WriteString(t.String)
	for _, s := range t.Segments {
		s.Start += base
		s.End += base
		b.segments = Append(b.segments, s)
	}
}

// Print appends text as a tag prints it. What has no origin gets the given one.
func (b *Builder) Print(t Text, origin Segment) {
	b.segments = AppendPrinted(b.segments, b.Len(), t, origin)
	b.text.WriteString(t.String)
}

// Append adds a segment to a sorted list, merging it into the last one if it continues that.
func Append(segments []Segment, s Segment) []Segment {
	if s.Len() == 0 {
		return segments
	}
	if n := len(segments); n > 0 {
		last := &segments[n-1]
		if last.End == s.Start && last.Kind == s.Kind && last.Frame == s.Frame && last.Printer == s.Printer && last.From.File == s.From.File {
			switch {
			case s.Kind == Literal && last.From.End == s.From.Start:
				last.End, last.From.End = s.End, s.From.End
				return segments
			case s.Kind != Literal && last.From == s.From:
				last.End = s.End
				return segments
			}
		}
	}
	return append(segments, s)
}

// AppendPrinted adds the segments of a text that a tag prints at offset base of the output.
// They cover the text whole: what has no origin gets the given one.
func AppendPrinted(segments []Segment, base int, t Text, origin Segment) []Segment {
	fill := func(start, end int) {
		origin.Span = source.Span{Start: base + start, End: base + end}
		segments = Append(segments, origin)
	}
	covered := 0
	item := isItem(t, origin.Frame)
	var judged *Frame
	handedDown, madeInTag := true, false
	for _, s := range t.Segments {
		if s.Start > covered {
			fill(covered, s.Start)
		}
		covered = s.End
		s.Start += base
		s.End += base
		if s.From.File == nil {
			s.From, s.Frame = origin.From, origin.Frame
			if s.Kind == Literal {
				s.Kind = Computed
			}
		}
		if s.Frame != judged {
			judged = s.Frame
			madeInTag = origin.Printer != nil && s.Frame.openedAt(*origin.Printer, origin.Frame)
			handedDown = !madeInTag && (origin.Frame.Within(s.Frame) || item)
		}
		if handedDown {
			s.Frame = origin.Frame
		}
		if !madeInTag && origin.Printer != nil {
			s.Printer = origin.Printer
		}
		segments = Append(segments, s)
	}
	if covered < len(t.String) {
		fill(covered, len(t.String))
	}
	return segments
}

// isItem reports whether an iteration prints a text that was made whole in one frame outside it, as is
// each item of a list that a macro returned or an earlier loop built.
func isItem(t Text, printedIn *Frame) bool {
	if len(t.Segments) == 0 || printedIn == nil || printedIn.Kind != Iteration {
		return false
	}
	made := t.Segments[0].Frame
	return !made.Within(printedIn) && !slices.ContainsFunc(t.Segments, func(s Segment) bool { return s.Frame != made })
}

// openedAt reports whether f lies inside a frame that was opened from parent, within the place.
func (f *Frame) openedAt(place source.Location, parent *Frame) bool {
	for ; f != nil; f = f.Parent {
		if f.Parent == parent {
			return place.Holds(f.At)
		}
	}
	return false
}
