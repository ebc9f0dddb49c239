package eval

import (
	"slices"
	"sync"
	"unsafe"

	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/value"
)

// output is where a thread writes. Macros, set blocks and the like capture what they write: captures
// nest, so they share one buffer, and each takes its part off the end when it finishes.
type output struct {
	buffer
	capture
	// pooled is where the buffer goes back to once no capture is open.
	pooled   *buffer
	captures int
}

type buffer struct {
	text []byte
	// segments count from the start of text.
	segments []sourcemap.Segment
}

var buffers = sync.Pool{New: func() any { return new(buffer) }}

// capture is the state of the innermost capture.
type capture struct {
	// base and firstSegment are where it starts in the buffer.
	base, firstSegment int
	// whole tells that it is the result of a render, and final that no other render is around that.
	whole, final bool
	written
}

type written struct {
	// unknown is the first unknown that was printed.
	unknown *value.Unknown
	// writes counts the data and values that were written, and last is the last value.
	writes int
	last   value.Value
}

// captured is what a finished capture holds.
type captured struct {
	text sourcemap.Text
	written
}

const (
	segmentSize = int(unsafe.Sizeof(sourcemap.Segment{}))
	frameSize   = int(unsafe.Sizeof(sourcemap.Frame{}))
)

// startCapture returns the state to give to endCapture.
func (t *Thread) startCapture() capture {
	if t.captures++; t.captures == 1 {
		t.pooled = buffers.Get().(*buffer)
		t.buffer = *t.pooled
	}
	outer := t.capture
	if n := len(t.segments); n > 0 {
		// A segment that ends nowhere keeps the capture's first from merging into the one before it.
		t.segments = append(t.segments, sourcemap.Segment{Span: source.Span{End: -1}})
	}
	t.capture = capture{base: len(t.text), firstSegment: len(t.segments)}
	return outer
}

func (t *Thread) endCapture(outer capture) captured {
	c := captured{sourcemap.Text{String: string(t.text[t.base:])}, t.written}
	if own := t.segments[t.firstSegment:]; len(own) > 0 {
		for i := range own {
			own[i].Start -= t.base
			own[i].End -= t.base
		}
		if c.text.Segments = own; !t.whole {
			c.text = value.Afford(t, c.text)
		}
		c.text.Segments = slices.Clone(c.text.Segments)
	}
	// A budget that runs out here stops the thread at its next step.
	_ = t.charge(0, len(c.text.String))
	t.dropCapture(outer)
	return c
}

func (t *Thread) dropCapture(outer capture) {
	kept := max(t.firstSegment-1, 0)
	clear(t.segments[kept:])
	t.text, t.segments = t.text[:t.base], t.segments[:kept]
	t.capture = outer
	if t.captures--; t.captures == 0 {
		if cap(t.text)+cap(t.segments)*segmentSize <= 4<<20 {
			*t.pooled = t.buffer
			buffers.Put(t.pooled)
		}
		t.buffer, t.pooled = buffer{}, nil
	}
}

// captureValue runs statements and returns what they wrote.
func (t *Thread) captureValue(body stmt, a *activation, markup bool) (value.Value, error) {
	outer := t.startCapture()
	if err := body(a); err != nil {
		t.dropCapture(outer)
		return nil, err
	}
	return t.endCapture(outer).value(markup), nil
}

func (c captured) value(markup bool) value.Value {
	s := value.FromMapped(c.text)
	switch {
	case c.unknown != nil:
		return &value.Unknown{Shown: s, Reason: c.unknown.Reason}
	case markup:
		return value.Markup{String: s}
	}
	return s
}

// reserve checks that the output has room for n more bytes. Many short segments count as more.
func (t *Thread) reserve(n int, at *source.Location) error {
	if limit := t.config.Limits.Output; len(t.text)+n > limit || len(t.segments) > max(limit/64, 1024) {
		t.site = at
		return t.exceed("the output is larger than %s: look for a loop that is too long", size(limit))
	}
	return nil
}

// write appends text that has been reserved, and whose segments have been added.
func (t *Thread) write(text string) {
	t.text = append(t.text, text...)
	t.writes++
}

// print writes the str() of the value of the expression at the given place, in the given tag.
func (t *Thread) print(v value.Value, at, tag *source.Location) error {
	s, ok := v.(value.String)
	if !ok {
		var err error
		if s, err = t.show(v, at); err != nil {
			return err
		}
	}
	if err := t.reserve(len(s.Text), at); err != nil {
		return err
	}
	if t.config.Map {
		origin := sourcemap.Segment{From: *at, Kind: sourcemap.Computed, Frame: t.Frame(), Printer: tag}
		t.segments = sourcemap.AppendPrinted(t.segments, len(t.text), value.Afford(t, s.Mapped()), origin)
	} else if s.Map != nil && t.unknown != nil {
		// Operations on an unknown text tell its placeholders by their segments.
		t.appendSegments(value.Afford(t, s.Mapped()).Segments, nil)
	}
	t.write(s.Text)
	t.last = v
	return nil
}

func (t *Thread) show(v value.Value, at *source.Location) (value.String, error) {
	if u, ok := v.(*value.Undefined); ok {
		t.noteUndefined(at, u)
		return value.String{}, nil
	}
	t.site = at
	v, err := value.Stringify(t, v)
	if err != nil {
		return value.String{}, t.fail(at, err)
	}
	if u, ok := v.(*value.Unknown); ok {
		t.noteUse(at, u)
		if t.unknown == nil {
			t.unknown = u
		}
		return u.Shown, nil
	}
	s, _ := value.AsString(v)
	return s, nil
}

// appendSegments adds the segments of the text that is written next. Those without a frame get the given one.
func (t *Thread) appendSegments(segments []sourcemap.Segment, frame *sourcemap.Frame) {
	for _, s := range segments {
		s.Start += len(t.text)
		s.End += len(t.text)
		if s.Frame == nil {
			s.Frame = frame
		}
		t.segments = sourcemap.Append(t.segments, s)
	}
}
