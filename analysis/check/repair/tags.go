package repair

import (
	"slices"
	"strings"

	"dbtls/analysis/patch"
	"dbtls/analysis/sql"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

const blank = " \t\r\n"

// Untrim proposes to keep the white space between two pieces that were run together.
// After a comment, only a line end will do.
func (ts Templates) Untrim(left, right Piece, needsLine bool) []patch.Fix {
	var minuses []source.Location
	note := func(f *source.File, minus int, gap string) {
		if at := f.At(source.Span{Start: minus, End: minus + 1}); gap != "" && (!needsLine || strings.Contains(gap, "\n")) && !slices.Contains(minuses, at) {
			minuses = append(minuses, at)
		}
	}
	// trimmed looks at the white space after an offset, which the tag on either side of it may remove.
	trimmed := func(f *source.File, start int) {
		rest := strings.TrimLeft(f.Text[start:], blank)
		end := len(f.Text) - len(rest)
		if before := f.Text[:start]; strings.HasSuffix(before, "-%}") || strings.HasSuffix(before, "-}}") || strings.HasSuffix(before, "-#}") {
			note(f, start-3, f.Text[start:end])
		}
		if strings.HasPrefix(rest, "{%-") || strings.HasPrefix(rest, "{{-") || strings.HasPrefix(rest, "{#-") {
			note(f, end+2, f.Text[start:end])
		}
	}
	var gaps [][]source.Location
	gap := func(f *source.File, offset int) {
		if minuses = nil; f != nil {
			trimmed(f, len(strings.TrimRight(f.Text[:offset], blank)))
		}
		if minuses != nil && !slices.ContainsFunc(gaps, func(g []source.Location) bool { return slices.Equal(g, minuses) }) {
			gaps = append(gaps, minuses)
		}
	}
	l, _ := ts.written(left)
	r, _ := ts.written(right)
	outerL, outerR := ts.outermost(left, right), ts.outermost(right, left)
	gap(l.File, l.End)
	gap(r.File, r.Start)
	gap(outerL.File, outerL.End)
	gap(outerR.File, outerR.Start)

	var fixes []patch.Fix
	for _, g := range gaps {
		var edits []patch.Edit
		for _, minus := range g {
			edits = append(edits, patch.Edit{Span: minus.Span})
		}
		fixes = append(fixes, fix("Drop the `-` that trims the white space", g[0].File, edits...))
	}
	if needsLine {
		if outerR.File != nil {
			fixes = append(fixes, fix("Start a new line after the comment", outerR.File, patch.Insert(outerR.Start, lineEnd(outerR.File))))
		}
		return fixes
	}
	// A separator in a string, as in join('and'), gets a space on both sides.
	for _, p := range []Piece{right, left} {
		if s := syntax.Innermost[*syntax.String](ts.Path(p.From)); s != nil && sameWords(s.Value, p.Text) && sql.IsKeyword(p.Text) {
			fixes = append(fixes, fix("Put spaces around the keyword", p.From.File, patch.Replace(s.Inner, " "+strings.TrimSpace(s.Value)+" ")))
		}
	}
	if r.File != nil {
		fixes = append(fixes, fix("Add a space", r.File, patch.Insert(r.Start, " ")))
	}
	return fixes
}

// CommentOut proposes to turn the SQL comment that holds a tag into a Jinja comment.
func CommentOut(line source.Location) []patch.Fix {
	if text := line.Text(); strings.Contains(text, "#}") || strings.Contains(text, "{%") {
		return nil
	}
	return []patch.Fix{fix("Make it a Jinja comment", line.File, patch.Insert(line.Start, "{# "), patch.Insert(line.End, " #}"))}
}

// mutators are the methods that change a list or dict and return None.
var mutators = []string{"append", "extend", "insert", "update", "remove", "sort", "reverse", "clear", "add", "discard", "setdefault", "pop"}

// Do proposes to run a call without printing its result.
func (ts Templates) Do(printed source.Location) []patch.Fix {
	tag := syntax.Innermost[*syntax.Output](ts.Path(printed))
	if tag == nil {
		return nil
	}
	call, ok := tag.Value.(*syntax.Call)
	if !ok {
		return nil
	}
	f := printed.File
	sign := func(trims bool) string {
		if trims {
			return "-"
		}
		return ""
	}
	made := fix("Change `{{ }}` to `{% do %}`", f,
		patch.Replace(source.Span{Start: tag.Start, End: call.Start}, "{%"+sign(tag.TrimLeft)+" do "),
		patch.Replace(source.Span{Start: call.End, End: tag.End}, " "+sign(tag.TrimRight)+"%}"))
	method, ok := call.Fn.(*syntax.Attr)
	made.Preferred = ok && slices.Contains(mutators, method.Name)
	return []patch.Fix{made}
}

// Join proposes to print a list's items in place of the list. Quoted items are SQL strings.
func (ts Templates) Join(printed source.Location, quoted, bracketed bool) []patch.Fix {
	tag := syntax.Innermost[*syntax.Output](ts.Path(printed))
	if tag == nil {
		return nil
	}
	joined, start, end := " | join(', ')", "", ""
	if quoted {
		joined, start, end = ` | join("', '")`, "'", "'"
	}
	if bracketed {
		start, end = "("+start, end+")"
	}
	return []patch.Fix{fix("Join the items with commas", printed.File,
		patch.Insert(tag.Start, start), patch.Replace(tag.Value.Extent(), operand(printed.File, tag.Value)+joined), patch.Insert(tag.End, end))}
}

// Escape proposes to double the quotes in what a tag prints.
func (ts Templates) Escape(printed source.Location) []patch.Fix {
	tag := syntax.Innermost[*syntax.Output](ts.Path(printed))
	if tag == nil {
		return nil
	}
	made := fix("Double the quotes in the value", printed.File, patch.Replace(tag.Value.Extent(), operand(printed.File, tag.Value)+` | replace("'", "''")`))
	made.Preferred = false // Some warehouses want a backslash.
	return []patch.Fix{made}
}

// Call proposes to call what an expression names.
func (ts Templates) Call(name source.Location) []patch.Fix {
	path := ts.Path(name)
	if len(path) == 0 {
		return nil
	}
	switch last := path[len(path)-1].(type) {
	case *syntax.Output:
		name.Span = last.Value.Extent()
	case *syntax.Name, *syntax.Attr:
	default:
		return nil
	}
	return []patch.Fix{fix("Add the brackets of a call", name.File, patch.Insert(name.End, "()"))}
}

// Rename proposes another name.
func Rename(at source.Location, name string, sure bool) patch.Fix {
	made := fix("Change to '"+name+"'", at.File, patch.Replace(at.Span, name))
	made.Preferred = sure
	return made
}

// DependsOn proposes to declare a dependency at an offset that dbt's first pass reaches.
func DependsOn(f *source.File, offset int, call string) []patch.Fix {
	comment := "-- depends_on: {{ " + call + " }}"
	text := comment + lineEnd(f)
	if rest := strings.TrimLeft(f.Text[offset:], blank); strings.HasPrefix(rest, "{%-") || strings.HasPrefix(rest, "{{-") || strings.HasPrefix(rest, "{#-") {
		// That tag would trim the line end, and pull what follows into the comment.
		comment = "/* depends_on: {{ " + call + " }} */"
		text = comment + lineEnd(f)
	}
	if offset > 0 {
		if text = lineEnd(f) + text; strings.HasPrefix(f.Text[offset:], lineEnd(f)) {
			text = lineEnd(f) + comment
		}
	}
	return []patch.Fix{fix("Add `"+comment+"`", f, patch.Insert(offset, text))}
}
