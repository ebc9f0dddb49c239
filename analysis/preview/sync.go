package preview

import (
	"fmt"
	"path/filepath"
	"slices"

	"dbtls/analysis/workspace"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
)

// Printed returns the SQL that the template text at a cursor made, in each iteration and call.
// That text is a tag, the block that a tag opens or closes, or one line of the text between tags.
func (p *Preview) Printed(path string, cursor int) []source.Span {
	d := p.view.Document(path)
	if d == nil || d.Template == nil {
		return nil
	}
	var place source.Span
	switch s := StatementAt(syntax.PathAt(d.Template, cursor), cursor).(type) {
	case nil:
	case *syntax.Data:
		number := d.File.LineAt(cursor)
		line := d.File.Line(number)
		place = source.Span{Start: max(line.Start, s.Start), End: min(line.End, s.End)}
	default:
		place = s.Extent()
	}
	if place.Len() <= 0 {
		return nil
	}
	return p.outputs(d.File.At(place))
}

// StatementAt returns the data that a cursor is in, or the statement whose tag it is on, or nil.
func StatementAt(path []syntax.Node, cursor int) syntax.Stmt {
	s := syntax.Innermost[syntax.Stmt](path)
	if _, isData := s.(*syntax.Data); isData || s != nil && slices.ContainsFunc(s.Tags(), func(t syntax.Tag) bool { return t.Touches(cursor) }) {
		return s
	}
	return nil
}

// Origin is a place in a template that had a part in printing some SQL.
type Origin struct {
	At    source.Location
	Label string
}

// Origins returns the template text that printed the SQL at an offset, and then each call that led there.
func (p *Preview) Origins(offset int) []Origin { return OriginsIn(p.view, p.SQL, offset) }

// OriginsIn is Origins for any rendered text.
func OriginsIn(v workspace.View, text sourcemap.Text, offset int) []Origin {
	segment := text.At(offset)
	if segment.From.File == nil {
		return nil
	}
	at := text.Origin(min(offset, len(text.String)-1))
	origin := func(at source.Location, frame *sourcemap.Frame) Origin {
		line := at.File.LineAt(at.Start)
		return Origin{at, fmt.Sprintf("%s:%d%s", relative(v, at.File.Path), line, describeFrame(frame))}
	}
	origins := []Origin{origin(at, segment.Frame)}
	// A value that was handed to a tag is found where it is printed, as a reader of the template would find it.
	if tag := segment.Printer; tag != nil && !tag.Holds(at) && !isData(v, at) {
		value := origin(at, nil)
		value.Label += ", where the value comes from"
		origins = []Origin{origin(*tag, segment.Frame), value}
	}
	for f := segment.Frame; f != nil; f = f.Parent {
		if f.Kind != sourcemap.Iteration && f.At.File != nil {
			origins = append(origins, origin(f.At, f.Parent))
		}
	}
	return origins
}

func isData(v workspace.View, at source.Location) bool {
	d := v.Document(at.File.Path)
	if d == nil || d.File != at.File || d.Template == nil {
		return false
	}
	_, ok := StatementAt(syntax.PathAt(d.Template, at.Start), at.Start).(*syntax.Data)
	return ok
}

// describeFrame names the macro that a frame is in, and the iterations of that macro's loops.
func describeFrame(f *sourcemap.Frame) (text string) {
	for ; f != nil && f.Kind == sourcemap.Iteration; f = f.Parent {
		text = fmt.Sprintf(", iteration %d of %d", f.Index+1, f.Length) + text
	}
	if f != nil && f.Kind == sourcemap.Call {
		return ", in macro " + f.Name + text
	}
	return text
}

// relative shortens a path for a reader.
func relative(v workspace.View, path string) string {
	dirs := v.Roots()
	if d := v.Document(path); d != nil && d.Project != nil {
		dirs = append([]string{d.Project.Config.Root.Dir}, dirs...)
	}
	for _, dir := range dirs {
		if rest, ok := snapshot.Below(dir, path); ok {
			return filepath.ToSlash(rest)
		}
	}
	return filepath.Base(path)
}
