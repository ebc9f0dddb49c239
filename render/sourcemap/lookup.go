package sourcemap

import (
	"sort"

	"dbtls/render/source"
)

// At returns the segment that holds the output byte at offset, or the zero Segment if none does.
// The end of the text belongs to its last byte.
func (t Text) At(offset int) Segment {
	if offset == len(t.String) {
		offset--
	}
	if i := t.index(offset); i < len(t.Segments) && t.Segments[i].Start <= offset {
		return t.Segments[i]
	}
	return Segment{}
}

// index finds the first segment that ends after offset.
func (t Text) index(offset int) int {
	return sort.Search(len(t.Segments), func(i int) bool { return t.Segments[i].End > offset })
}

// Origin returns the template text behind the output byte at offset:
// the very byte for literal output, and otherwise the whole expression.
func (t Text) Origin(offset int) source.Location {
	s := t.At(offset)
	return s.clip(source.Span{Start: offset, End: offset + 1}).From
}

// Slice returns a part of the text with its provenance.
func (t Text) Slice(span source.Span) Text {
	if span.Start == 0 && span.End == len(t.String) {
		return t
	}
	part := Text{String: t.String[span.Start:span.End]}
	if span.Len() == 0 {
		return part
	}
	for _, s := range t.Segments[t.index(span.Start):] {
		if s.Start >= span.End {
			break
		}
		s = s.clip(span)
		s.Start -= span.Start
		s.End -= span.Start
		part.Segments = append(part.Segments, s)
	}
	return part
}

// clip narrows a segment to a span of the output that touches it.
func (s Segment) clip(span source.Span) Segment {
	start, end := max(s.Start, span.Start), min(s.End, span.End)
	if s.Kind == Literal && s.From.File != nil {
		s.From.Start += start - s.Start
		s.From.End -= s.End - end
	}
	s.Span = source.Span{Start: start, End: end}
	return s
}

// Outputs returns, in order, the spans of output that some template text made: as its origin,
// as the tag that printed it, or as a call, include or loop on the way there.
// An empty place is a cursor, and stands for whatever it touches.
func (t Text) Outputs(place source.Location) []source.Span {
	meets := func(l source.Location) bool {
		if l.File != place.File {
			return false
		}
		if place.Len() == 0 {
			return l.Touches(place.Start)
		}
		return l.Start < place.End && place.Start < l.End
	}
	var spans []source.Span
	var judged *Frame
	viaFrame := false
	for _, s := range t.Segments {
		if s.Frame != judged {
			judged, viaFrame = s.Frame, false
			for f := s.Frame; f != nil && !viaFrame; f = f.Parent {
				viaFrame = meets(f.At)
			}
		}
		made := s.Span
		switch {
		case viaFrame, s.Printer != nil && meets(*s.Printer):
		case !meets(s.From):
			continue
		case s.Kind == Literal:
			shift := s.Start - s.From.Start
			made = s.clip(source.Span{Start: place.Start + shift, End: place.End + shift}).Span
		}
		if n := len(spans); n > 0 && spans[n-1].End == made.Start {
			spans[n-1].End = made.End
		} else {
			spans = append(spans, made)
		}
	}
	return spans
}
