package dbt

import (
	"strings"
	"sync"

	"dbtls/render/eval"
	"dbtls/render/result"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// snippetPath is the path of Jinja that stands in a string, not in a file: a hook, a var, or the argument of render().
const snippetPath = "<string>"

// maxSnippets bounds the parsed snippets that a project keeps, since typing in a hook makes a new one at each key.
const maxSnippets = 2048

type snippets struct {
	sync.Mutex
	byText map[string]*source.File
}

func (s *snippets) parse(text string) *syntax.Template {
	s.Lock()
	f := s.byText[text]
	if f == nil {
		if s.byText == nil || len(s.byText) >= maxSnippets {
			s.byText = map[string]*source.File{}
		}
		// A copy lets go of the larger text that this may be a part of.
		f = source.NewFile(snippetPath, strings.Clone(text))
		s.byText[f.Text] = f
	}
	s.Unlock()
	return syntax.Parse(f, syntax.Options{})
}

// renderSnippet renders Jinja that stands in a string. Whatever it does is put down to the given place.
func (c *scope) renderSnippet(text string, at source.Location) (value.Value, error) {
	return c.runSnippet(c.thread.RenderValue, text, at)
}

// evaluateSnippet is renderSnippet, except that a value printed alone keeps its type.
func (c *scope) evaluateSnippet(text string, at source.Location) (value.Value, error) {
	return c.runSnippet(c.thread.RenderNative, text, at)
}

func (c *scope) runSnippet(run func(*syntax.Template, eval.Scope) (value.Value, error), text string, at source.Location) (value.Value, error) {
	outer, log := c.anchor, c.thread.Log()
	unknowns, guesses, undefined := len(log.Unknowns), len(log.Guesses), len(log.Undefined)
	c.anchor = c.anchored(at)
	defer func() { c.anchor = outer }()
	v, err := run(c.project.base.snippets.parse(text), c)
	for i := range log.Unknowns[unknowns:] {
		c.move(&log.Unknowns[unknowns+i].At, &log.Unknowns[unknowns+i].Frame)
	}
	for i := range log.Guesses[guesses:] {
		c.move(&log.Guesses[guesses+i].At, &log.Guesses[guesses+i].Frame)
	}
	log.Undefined = log.Undefined[:undefined]
	if e := result.AsError(err); e != nil {
		c.move(&e.At, &e.Frame)
		return nil, e
	}
	switch v := v.(type) {
	case value.String:
		return value.S(v.Text), nil
	case *value.Unknown:
		var placeholders []sourcemap.Segment
		for _, s := range v.Shown.Mapped().Segments {
			if s.Kind == sourcemap.Placeholder {
				placeholders = append(placeholders, sourcemap.Segment{Span: s.Span, Kind: s.Kind, From: c.anchor, Frame: c.anchoredFrame(c.thread.Frame())})
			}
		}
		return &value.Unknown{Shown: value.String{Text: v.Shown.Text, Map: &placeholders}, Reason: v.Reason}, nil
	}
	return v, nil
}

// move takes a place and its frame out of the snippet.
func (c *scope) move(at *source.Location, frame **sourcemap.Frame) {
	*at, *frame = c.anchored(*at), c.anchoredFrame(*frame)
}

// anchored returns a place in a file for one that may be in a snippet.
func (c *scope) anchored(at source.Location) source.Location {
	if at.File != nil && at.File.Path == snippetPath {
		return c.anchor
	}
	return at
}

func (c *scope) anchoredFrame(f *sourcemap.Frame) *sourcemap.Frame {
	if f == nil || c.anchor.File == nil {
		return f
	}
	moved := *f
	moved.At, moved.Parent = c.anchored(f.At), c.anchoredFrame(f.Parent)
	return &moved
}

// site returns the place of the call that is being made, and the way there.
func (c *scope) site() (source.Location, *sourcemap.Frame) {
	return c.anchored(c.thread.Site()), c.anchoredFrame(c.thread.Frame())
}
