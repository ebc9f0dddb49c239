package dbt

import (
	"strings"
	"sync"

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
	outer := c.anchor
	c.anchor = c.anchored(at)
	defer func() { c.anchor = outer }()
	out, err := c.thread.Render(c.project.base.snippets.parse(text), c)
	if e := result.AsError(err); e != nil {
		e.At, e.Frame = c.anchored(e.At), c.anchoredFrame(e.Frame)
		return nil, e
	}
	var unknown []sourcemap.Segment
	for _, s := range out.Segments {
		if s.Kind == sourcemap.Placeholder {
			unknown = append(unknown, sourcemap.Segment{Span: s.Span, Kind: s.Kind, From: c.anchor, Frame: c.thread.Frame()})
		}
	}
	if unknown != nil {
		return &value.Unknown{Shown: value.String{Text: out.String, Map: &unknown}, Reason: c.firstReason()}, nil
	}
	return value.S(out.String), nil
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
