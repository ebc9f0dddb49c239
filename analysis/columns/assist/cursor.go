// Package assist is what an editor does with columns: completion, hover, definition, and writing them into YAML.
// Each feature looks at the rendered SQL, and goes to and from the template through the source map.
package assist

import (
	"iter"
	"slices"

	"dbtls/analysis/columns"
	"dbtls/analysis/columns/scope"
	"dbtls/analysis/sql"
	"dbtls/analysis/workspace"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
)

// bound is a render whose SQL has been parsed and bound.
type bound struct {
	*workspace.Render
	names  *scope.Binding
	script *sql.Script
}

func bind(v workspace.View, r *workspace.Render) *bound {
	script := columns.Parse(r.Own, sql.DialectFor(r.Dialect))
	return &bound{r, scope.Bind(script, columns.Tables(v.Reader, r.Reads.Refs)), script}
}

// maxSubjects bounds the renders of a file that has many: a cursor is in one of the first, or in none.
const maxSubjects = 20

// renders yields the renders that may show a file's text: those of the current run, then of the other kind of run.
func renders(v workspace.View, path string) iter.Seq[*workspace.Render] {
	return func(yield func(*workspace.Render) bool) {
		subjects := v.Subjects(path)
		for _, s := range subjects[:min(len(subjects), maxSubjects)] {
			r := v.Render(s)
			if !yield(r) {
				return
			}
			if request := v.Request(); r.Reads.Incremental {
				request.Map, request.Incremental = true, !request.Incremental
				if !yield(v.RenderWith(s, request)) {
					return
				}
			}
		}
	}
}

// use is a name or star of the SQL, with its span in the template.
type use struct {
	scope.Use
	in       *bound
	template source.Span
}

// useAt returns what the template text at a cursor came to mean. In a loop, that is its first meaning.
func useAt(v workspace.View, path string, offset int) (use, bool) {
	for r := range renders(v, path) {
		var b *bound
		for _, s := range r.Own.Segments {
			if !copies(s, path) || !s.From.Touches(offset) {
				continue
			}
			if b == nil {
				b = bind(v, r)
			}
			shift := s.From.Start - s.Start
			u, ok := b.names.UseAt(offset - shift)
			if start, end := max(u.Start, s.Start), min(u.End, s.End); ok && start < end {
				return use{u, b, source.Span{Start: start + shift, End: end + shift}}, true
			}
		}
	}
	return use{}, false
}

// copies reports whether a segment is a copy of text in a file.
func copies(s sourcemap.Segment, path string) bool {
	return s.Kind == sourcemap.Literal && s.From.File != nil && s.From.File.Path == path
}

// place returns the template text that printed a span. For text from a package or from dbt,
// that is the call in the user's own files that led there.
func (b *bound) place(v workspace.View, span source.Span) source.Location {
	s := b.Own.At(span.Start)
	at := s.From
	if s.Printer != nil {
		at = *s.Printer
	} else if s.Kind == sourcemap.Literal {
		at.Start += span.Start - s.Start
		at.End = min(at.End, at.Start+span.Len())
	}
	for f := s.Frame; f != nil && !b.owns(v, at.File); f = f.Parent {
		at = f.At
	}
	return at
}

func (b *bound) owns(v workspace.View, f *source.File) bool {
	if f == nil || b.Node == nil {
		return f != nil
	}
	file, ok := b.Node.Project.FileAt(v.Reader, f.Path)
	return ok && slices.Contains([]string{b.Node.Package.Name, b.Node.Project.Config.Root.Name}, file.Package.Name)
}
