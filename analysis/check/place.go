package check

import (
	"path/filepath"
	"slices"
	"strings"

	"dbtls/analysis/check/repair"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
)

// place starts a finding about some output: on the text that printed it, or on the call that led there.
func (c *checker) place(s sourcemap.Segment) Finding {
	at := s.From
	var related []Related
	if s.Printer != nil && !s.Printer.Holds(at) && syntax.Innermost[*syntax.Data](c.templates.Path(at)) == nil {
		// A string that was written in one place and printed in another.
		if c.isOwn(*s.Printer) || !c.isOwn(at) {
			if at.File != nil {
				related = []Related{{at, "the text comes from here"}}
			}
			at = *s.Printer
		}
	}
	f := c.locate(at, s.Frame, "printed here")
	if f.At.Len() == 0 && s.Printer != nil && c.isOwn(*s.Printer) {
		f.At = *s.Printer
	}
	f.Related = onDisk(append(f.Related, related...))
	return f
}

// maxCalls bounds the call chain that a finding links to.
const maxCalls = 8

// locate starts a finding about template text that a render reached through a frame.
// Text in a macro is shown on the call in the checked file, with links to the way there.
func (c *checker) locate(at source.Location, frame *sourcemap.Frame, what string) Finding {
	f := Finding{At: at, origin: at}
	if c.isOwn(at) {
		return f
	}
	f.At = c.file.At(source.Span{})
	for ; frame != nil; frame = frame.Parent {
		if frame.Kind == sourcemap.Iteration {
			continue
		}
		if len(f.Related) < maxCalls {
			f.Related = append(f.Related, Related{at, what + ", in " + callee(frame)})
		}
		if at, what = frame.At, callee(frame)+" is reached from here"; c.isOwn(at) {
			f.At = at
			break
		}
	}
	if len(f.Related) == 0 {
		f.Related = []Related{{at, what}}
		if at.File == c.file {
			f.At, f.Related = at, nil
		}
	}
	f.Related = onDisk(f.Related)
	return f
}

// onDisk drops the places that no editor could open, such as those in built-in macros.
func onDisk(related []Related) []Related {
	return slices.DeleteFunc(related, func(r Related) bool { return r.At.File == nil || !filepath.IsAbs(r.At.File.Path) })
}

func callee(f *sourcemap.Frame) string {
	if f.Kind == sourcemap.Include {
		return "the included " + f.Name
	}
	return "macro " + f.Name
}

// isOwn reports whether a location is in the checked file, outside the macros that it defines.
func (c *checker) isOwn(at source.Location) bool {
	if at.File != c.file {
		return false
	}
	return c.template == nil || !slices.ContainsFunc(c.template.Macros, func(m *syntax.Macro) bool { return m.Tag == "macro" && m.Covers(at.Span) })
}

// loopOf returns the iteration that printed a piece, if no macro call lies between them.
func loopOf(p repair.Piece) *sourcemap.Frame {
	if p.Frame != nil && p.Frame.Kind == sourcemap.Iteration {
		return p.Frame
	}
	return nil
}

// macroOf returns the innermost call on the way to a frame, or nil.
func macroOf(f *sourcemap.Frame) *sourcemap.Frame {
	for f != nil && (f.Kind == sourcemap.Iteration || f.Name == "caller") {
		f = f.Parent
	}
	return f
}

// loopName words a loop: "the loop `for c in columns` in macro pivot".
func (c *checker) loopName(iteration *sourcemap.Frame) string {
	name := "the loop"
	if iteration.At.File != nil {
		header := strings.TrimSuffix(strings.TrimPrefix(iteration.At.Text(), "{%"), "%}")
		name += " `" + brief(strings.Trim(header, "-+"), 48) + "`"
	}
	return name + c.inMacro(iteration.At, iteration)
}

// inMacro words where text is, if that is not the checked file.
func (c *checker) inMacro(at source.Location, frame *sourcemap.Frame) string {
	if call := macroOf(frame); call != nil && !c.isOwn(at) {
		return " in " + callee(call)
	}
	return ""
}

// callChain words the calls that led to a frame, the outermost first.
func callChain(f *sourcemap.Frame) string {
	var names []string
	for f = macroOf(f); f != nil; f = macroOf(f.Parent) {
		names = append(names, f.Name)
	}
	slices.Reverse(names)
	if len(names) == 0 {
		return ""
	}
	return " (in " + arrowed(slices.Compact(names)) + ")"
}

// arrowed joins the steps of a way, and leaves out the middle of a long one.
func arrowed(names []string) string {
	if len(names) > maxCalls {
		names = slices.Concat(names[:maxCalls/2], []string{"…"}, names[len(names)-maxCalls/2:])
	}
	return strings.Join(names, " → ")
}
