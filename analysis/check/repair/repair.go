// Package repair proposes edits to a template that should take a fault away, the likeliest first.
// It reads the template alone: whoever offers a proposal must first render it to see that it works.
package repair

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"dbtls/analysis/patch"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
)

// Piece is a token of the output, with the template text that made it.
type Piece struct {
	sourcemap.Segment
	Text string
}

// Templates returns the tree of a file, or nil if the file is no template.
type Templates func(*source.File) *syntax.Template

// Path returns the nodes around a location, the innermost last.
func (ts Templates) Path(at source.Location) []syntax.Node {
	if at.File == nil {
		return nil
	}
	t := ts(at.File)
	if t == nil {
		return nil
	}
	var path []syntax.Node
	for n := syntax.Node(t); n != nil; {
		path = append(path, n)
		n = childAt(n, at.Span)
	}
	return path
}

func childAt(parent syntax.Node, span source.Span) (found syntax.Node) {
	holds := func(n syntax.Node) bool { return n.Extent().Covers(span) && span.Start < n.Extent().End }
	// A body may be long, and each of its statements may be looked for.
	for _, body := range bodies(parent) {
		if i := sort.Search(len(body), func(i int) bool { return body[i].Extent().End > span.Start }); i < len(body) && holds(body[i]) {
			return body[i]
		}
	}
	syntax.Children(parent, func(child syntax.Node) {
		if found == nil && holds(child) {
			found = child
		}
	})
	return found
}

// Within reports whether the piece was made by the template text at a location, or by what that calls.
func (p Piece) Within(at source.Location) bool {
	return slices.ContainsFunc(p.Sites(), at.Holds)
}

// Sites returns the places that had a part in printing the piece, the innermost first.
func (p Piece) Sites() []source.Location {
	sites := []source.Location{p.From}
	if p.Printer != nil {
		sites = append(sites, *p.Printer)
	}
	for f := p.Frame; f != nil; f = f.Parent {
		sites = append(sites, f.At)
	}
	return sites
}

// written returns the piece's text if it is template data, and otherwise the tag that printed it.
func (ts Templates) written(p Piece) (at source.Location, isData bool) {
	if syntax.Innermost[*syntax.Data](ts.Path(p.From)) != nil {
		return p.From, true
	}
	if p.Printer != nil {
		return *p.Printer, false
	}
	return source.Location{}, false
}

func fix(title string, file *source.File, edits ...patch.Edit) patch.Fix {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b patch.Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	return patch.Fix{Title: title, File: file, Edits: edits, Preferred: true}
}

// remove deletes a span, and its line too if nothing else is on it.
func remove(f *source.File, s source.Span) patch.Edit {
	start := len(strings.TrimRight(f.Text[:s.Start], " \t"))
	rest := strings.TrimLeft(f.Text[s.End:], " \t")
	next, endsLine := strings.CutPrefix(strings.TrimPrefix(rest, "\r"), "\n")
	if endsLine && (start == 0 || f.Text[start-1] == '\n') {
		return patch.Edit{Span: source.Span{Start: start, End: len(f.Text) - len(next)}}
	}
	return patch.Edit{Span: s}
}

// lineEnd is the line end that the file uses.
func lineEnd(f *source.File) string {
	if i := strings.IndexByte(f.Text, '\n'); i > 0 && f.Text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// gapBefore is what sets new text apart from the text at an offset: a line of its own, indented
// alike, if that text opens its line.
func gapBefore(f *source.File, offset int) string {
	start := len(strings.TrimRight(f.Text[:offset], " \t"))
	if start > 0 && f.Text[start-1] != '\n' {
		return " "
	}
	return lineEnd(f) + f.Text[start:offset]
}

// caseOf writes keywords in the letter case of another.
func caseOf(keywords, other string) string {
	if other != strings.ToLower(other) {
		return strings.ToUpper(keywords)
	}
	return keywords
}

// operand is an expression's text, in brackets unless it binds as tightly as a name.
func operand(f *source.File, e syntax.Expr) string {
	text := f.At(e.Extent()).Text()
	switch e.(type) {
	case *syntax.Name, *syntax.Attr, *syntax.Index, *syntax.Call, *syntax.Filter, *syntax.Paren, *syntax.String, *syntax.Const, *syntax.List:
		return text
	}
	return "(" + text + ")"
}

// Name is a separator as a sentence has it.
func Name(separator string) string {
	switch separator {
	case ",":
		return "comma"
	case ";":
		return "semicolon"
	}
	return strings.ToUpper(strings.Join(strings.Fields(separator), " "))
}
