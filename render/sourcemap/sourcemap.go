// Package sourcemap records where each byte of rendered text came from.
package sourcemap

import "dbtls/render/source"

// Text is rendered text with its provenance.
type Text struct {
	String string
	// Segments are sorted and do not overlap. In a finished render they cover String whole.
	Segments []Segment
}

// Segment is a run of output with one origin.
type Segment struct {
	// Span is the place in the output.
	source.Span
	// From is the template text that made the run.
	From source.Location
	Kind Kind
	// Frame is the innermost macro call, include or loop iteration that the run was made in.
	// Text that is handed down into a loop or macro takes the frame in which it is printed, and so does a loop's item.
	Frame *Frame
	// Printer is the {{ }} tag that printed the run, or nil for template data that was never
	// held in a variable. From may lie far from it, in the string literal that a variable holds.
	Printer *source.Location
}

// Kind tells how a segment relates to its template text.
type Kind uint8

const (
	// Literal output is a byte-for-byte copy of From: template data, or part of a string literal.
	// A filter may have changed the case of its letters.
	Literal Kind = iota
	// Computed output is the value of the expression at From.
	Computed
	// Placeholder output stands for an unknown value.
	Placeholder
	// Generated output was added by the host around what the template printed.
	Generated
)

// Frame is one step of the way by which rendering reached a piece of template text.
type Frame struct {
	Parent *Frame
	Kind   FrameKind
	// At is the call expression, the include tag or the loop's opening tag.
	At source.Location
	// Name is the macro's or the included template's name.
	Name string
	// Index counts a loop's iterations from 0, of Length in all.
	Index, Length int
}

// FrameKind tells what opened a frame.
type FrameKind uint8

// The kinds of frame.
const (
	Call FrameKind = iota
	Include
	Iteration
)

// Within reports whether f is outer or lies inside it. Every frame lies inside nil, the top level.
func (f *Frame) Within(outer *Frame) bool {
	if outer == nil {
		return true
	}
	for ; f != nil; f = f.Parent {
		if f == outer {
			return true
		}
	}
	return false
}

// Entry returns the outermost call or include on the way to f, or nil. It stands in the template that was rendered.
func (f *Frame) Entry() (outermost *Frame) {
	for ; f != nil; f = f.Parent {
		if f.Kind != Iteration {
			outermost = f
		}
	}
	return outermost
}

// Innermost returns the nearest frame of a kind on the way to f, or nil.
func (f *Frame) Innermost(kind FrameKind) *Frame {
	for f != nil && f.Kind != kind {
		f = f.Parent
	}
	return f
}
