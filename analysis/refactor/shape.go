package refactor

import (
	"regexp"
	"slices"
	"strings"

	"dbtls/analysis/symbol"
	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// shape is what the text of an expression tells about the names that it can give.
type shape struct {
	// pattern is a regular expression that all of them match.
	pattern string
	// varies tells that one render may not show them all.
	varies bool
}

const anything = ".*"

func isOpen(pattern string) bool { return strings.Trim(pattern, "_.*") == "" }

// mayGive reports whether the expression looks as if it could give a name. One that could give
// any name is suspect only if the name is written somewhere as data.
func (s shape) mayGive(name string, isData bool) bool {
	if isOpen(s.pattern) {
		return isData
	}
	fits, _ := regexp.MatchString(`\A(?:`+s.pattern+`)\z`, name)
	return fits
}

// shapeAt returns the shape of the expression at a span of a file.
func shapeAt(x *symbol.Index, span source.Span) shape {
	if f := x.FragmentAt(span.Start); f != nil {
		for _, n := range syntax.PathAt(f.Template, span.Start-f.Base) {
			if e, ok := n.(syntax.Expr); ok && e.Extent().Start+f.Base == span.Start && e.Extent().End+f.Base == span.End {
				s := &shaper{Index: x, base: f.Base, steps: maxShapeSteps}
				pattern := s.of(e)
				return shape{pattern, s.varies || !strings.Contains(pattern, anything)}
			}
		}
	}
	return shape{pattern: anything}
}

const maxShapeSteps = 200

type shaper struct {
	*symbol.Index
	base, steps int
	varies      bool
}

// settings are the names through which a template reads what differs from one run to another.
var settings = []string{"target", "var", "env_var", "is_incremental", "run_started_at", "modules"}

// field is a placeholder of % or of str.format, after regexp.QuoteMeta.
var field = regexp.MustCompile(`%\d*[sd]|\\\{[^{}]*\\\}`)

func (s *shaper) of(e syntax.Expr) string {
	if s.steps--; s.steps < 0 {
		return anything
	}
	if e != nil {
		for _, o := range s.Within(source.Span{Start: e.Extent().Start + s.base, End: e.Extent().End + s.base}) {
			s.varies = s.varies || o.Kind == symbol.Global && slices.Contains(settings, o.Name)
		}
	}
	switch e := syntax.Unparen(e).(type) {
	case *syntax.String:
		return regexp.QuoteMeta(e.Value)
	case *syntax.Concat:
		return strings.Join(s.each(e.Parts), "")
	case *syntax.Binary:
		if e.Op == value.OpAdd {
			return s.of(e.X) + s.of(e.Y)
		}
		if e.Op == value.OpMod {
			return s.formatted(e.X)
		}
	case *syntax.Cond:
		return s.either(e.Then, e.Else)
	case *syntax.Filter:
		if e.Name == "format" {
			return s.formatted(e.X)
		}
	case *syntax.Call:
		if method, ok := e.Fn.(*syntax.Attr); ok && method.Name == "format" {
			return s.formatted(method.X)
		}
	case *syntax.Name:
		return s.variable(e)
	}
	return anything
}

func (s *shaper) variable(e *syntax.Name) string {
	o := s.At(e.Start + s.base)
	switch {
	case o == nil || o.Local == nil || o.Local.Value == nil:
	case slices.ContainsFunc(s.Within(o.Local.Visible), func(other symbol.Occurrence) bool { return other.Defines && other.Local == o.Local }):
		// It is set again, perhaps in another branch.
		s.varies = true
	case o.Local.Binder == symbol.BySet:
		return s.of(o.Local.Value)
	case o.Local.Binder == symbol.ByFor:
		if list, ok := o.Local.Value.(*syntax.List); ok {
			return s.either(list.Items...)
		}
		s.of(o.Local.Value)
	}
	return anything
}

func (s *shaper) formatted(e syntax.Expr) string {
	if text, ok := e.(*syntax.String); ok {
		return field.ReplaceAllLiteralString(regexp.QuoteMeta(text.Value), anything)
	}
	return anything
}

func (s *shaper) either(choices ...syntax.Expr) string {
	shapes := s.each(choices)
	if len(shapes) == 0 || slices.ContainsFunc(shapes, isOpen) {
		return anything
	}
	return "(?:" + strings.Join(shapes, "|") + ")"
}

func (s *shaper) each(parts []syntax.Expr) (shapes []string) {
	for _, part := range parts {
		shapes = append(shapes, s.of(part))
	}
	return shapes
}
