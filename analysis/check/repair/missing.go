package repair

import (
	"fmt"
	"strings"

	"dbtls/analysis/patch"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
)

// Between returns the later of two iterations of one loop that the pieces were printed in, or nil.
func Between(before, after Piece) *sourcemap.Frame {
	for a := after.Frame; a != nil; a = a.Parent {
		for b := before.Frame; b != nil && a.Kind == sourcemap.Iteration; b = b.Parent {
			if b.At == a.At && b.Parent == a.Parent && b.Index < a.Index {
				return a
			}
		}
	}
	return nil
}

// Missing proposes where to put the separator that two items lack.
func (ts Templates) Missing(word string, before, after Piece) []patch.Fix {
	title := "Add the missing " + Name(word)
	word = caseOf(word, after.Text)
	if iteration := Between(before, after); iteration != nil {
		f, loop := iteration.At.File, syntax.Innermost[*syntax.For](ts.Path(iteration.At))
		if loop == nil {
			return nil
		}
		body := printers(f, loop.Body, loop.Span)
		if len(body) == 0 {
			return nil
		}
		guarded := "{% if not loop.last %}" + word + "{% endif %}"
		if word != "," {
			guarded = gapBefore(f, body[0].Start) + "{% if not loop.last %}" + word + " {% endif %}"
		}
		last := body[len(body)-1]
		if branch := plainIf(last.Stmt); branch != nil && len(body) == 1 {
			// The loop skips items, so `loop.last` is right only once its header does the skipping.
			inner := printers(f, branch.Body, branch.Span)
			moved := (&separator{file: f}).filterInHeader(loop)
			if moved == nil {
				return nil
			}
			return []patch.Fix{fix(title, f, append([]patch.Edit{patch.Insert(inner[len(inner)-1].End, guarded)}, moved...)...)}
		}
		return []patch.Fix{fix(title, f, patch.Insert(last.End, guarded))}
	}

	// Outside a loop it goes beside either item, as seen from the macro or file that holds both.
	var fixes []patch.Fix
	left, right := ts.outermost(before, after), ts.outermost(after, before)
	if left.File != nil && word == "," {
		fixes = append(fixes, fix(title, left.File, patch.Insert(left.End, word)))
	}
	if right.File != nil {
		gap := " "
		if word != "," {
			gap = gapBefore(right.File, right.Start)
		}
		fixes = append(fixes, fix(title, right.File, patch.Insert(right.Start, word+gap)))
	}
	if left.File == nil {
		return fixes
	}
	next := neighbour(left.File, ts.Path(left), left.Span, true)
	if plainIf(next.Stmt) != nil && !after.Within(left.File.At(next.Span)) {
		fixes = append(fixes, fix(fmt.Sprintf("Print the %s in an `else` too", Name(word)), left.File,
			patch.Insert(next.Stmt.(*syntax.If).Close.Start, "{% else %}"+spaced(word))))
	}
	return fixes
}

func spaced(word string) string {
	if word == "," {
		return word
	}
	return " " + word + " "
}

// outermost returns the data, tag or loop that printed a piece and did not print the other.
func (ts Templates) outermost(p, other Piece) source.Location {
	at, _ := ts.written(p)
	for f := p.Frame; f != nil && !other.Frame.Within(f); f = f.Parent {
		path := ts.Path(f.At)
		if loop := syntax.Innermost[*syntax.For](path); f.Kind == sourcemap.Iteration && loop != nil {
			at = f.At.File.At(loop.Span)
		} else if tag := syntax.Innermost[*syntax.Output](path); tag != nil {
			at = f.At.File.At(tag.Span)
		} else {
			return source.Location{}
		}
	}
	return at
}

// SecondWhere proposes to join a second WHERE, HAVING or QUALIFY to the first.
func (ts Templates) SecondWhere(second, first Piece) []patch.Fix {
	at, isData := ts.written(second)
	if !isData {
		return nil
	}
	if first.From == second.From {
		return ts.whereThenAnd(at, second.Text, "and")
	}
	return []patch.Fix{fix("Change the second "+Name(second.Text)+" to AND", at.File, patch.Replace(at.Span, caseOf("and", second.Text)))}
}

func (ts Templates) whereThenAnd(at source.Location, opener, joiner string) []patch.Fix {
	if len(loopsIn(ts.Path(at))) == 0 {
		return nil
	}
	text := fmt.Sprintf("{{ '%s' if loop.first else '%s' }}", caseOf(opener, at.Text()), caseOf(joiner, at.Text()))
	return []patch.Fix{fix("Print "+Name(opener)+" first, then "+Name(joiner), at.File, patch.Replace(at.Span, text))}
}

// MissingWhere proposes repairs for an AND or OR that no WHERE comes before.
func (ts Templates) MissingWhere(joiner Piece) []patch.Fix {
	at, isData := ts.written(joiner)
	if !isData {
		return nil
	}
	f, path, word := at.File, ts.Path(at), strings.ToLower(joiner.Text)
	always := caseOf("where 1 = 1", joiner.Text)
	var fixes []patch.Fix
	// The WHERE is in one of the blocks before, which printed nothing this time.
	first := neighbour(f, path, at.Span, false)
	for branch := plainIf(first.Stmt); branch != nil && word == "and"; branch = plainIf(first.Stmt) {
		start := printers(f, branch.Body, branch.Span)[0].Start
		if where := f.Text[start:min(start+len("where "), len(f.Text))]; sameWords(where, "where") {
			return []patch.Fix{fix("Open the conditions with `where 1 = 1`", f, patch.Insert(first.Start, always+gapBefore(f, first.Start)),
				patch.Replace(source.Span{Start: start, End: start + len("where")}, caseOf("and", where)))}
		}
		first = neighbour(f, ts.Path(f.At(first.Span)), first.Span, false)
	}
	if len(loopsIn(path)) > 0 {
		fixes = ts.whereThenAnd(at, "where", word)
	} else {
		fixes = []patch.Fix{fix("Change the "+Name(word)+" to WHERE", f, patch.Replace(at.Span, caseOf("where", joiner.Text)))}
	}
	if first.Stmt != nil && word == "and" {
		fixes = append(fixes, fix("Open the conditions with `where 1 = 1`", f, patch.Insert(first.End, " "+always)))
	}
	return fixes
}
