package repair

import (
	"fmt"
	"slices"
	"strings"

	"dbtls/analysis/patch"
	"dbtls/analysis/sql"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
)

// Dangling proposes repairs for a separator that lacks an item on one side.
func (ts Templates) Dangling(piece, before, after Piece, shape sql.Shape) []patch.Fix {
	s, ok := ts.separator(piece)
	if !ok {
		return nil
	}
	// A block beside the separator that printed nothing this time needs the separator at other times.
	if block, side := s.silentBlock(before, after, shape); block.Stmt != nil && !s.skips(block) {
		return s.tieTo(block, side)
	}
	if block := ts.Silent(piece, before, after, shape); block.File != nil && (block.File != s.file || len(s.loops) == 0 || !s.loops[0].Covers(block.Span)) {
		return nil
	}
	if len(s.loops) > 0 {
		return s.guardInLoop(shape)
	}
	gone := s.whole
	if s.text != "," && strings.HasPrefix(s.file.Text[gone.End:], " ") {
		gone.End++
	}
	if s.inline != nil {
		return nil
	}
	return []patch.Fix{fix("Remove the "+Name(s.text), s.file, remove(s.file, gone))}
}

// Remove proposes to delete a separator that belongs nowhere, with its guard.
func (ts Templates) Remove(piece Piece) []patch.Fix {
	s, ok := ts.separator(piece)
	if !ok || s.inline != nil {
		return nil
	}
	return []patch.Fix{fix("Remove the "+Name(s.text), s.file, remove(s.file, s.whole))}
}

// separator is the template text that prints a separator and nothing else.
type separator struct {
	file *source.File
	text string
	// own is the data or the tag. Whole takes in the `if` that holds nothing else, if there is one.
	own, whole source.Span
	// guard is the condition that it is printed under, or nil.
	guard syntax.Expr
	// inline is set when the separator is one part of a longer expression.
	inline syntax.Expr
	path   []syntax.Node
	loops  []*syntax.For
}

func (ts Templates) separator(p Piece) (*separator, bool) {
	at, isData := ts.written(p)
	if at.File == nil {
		return nil, false
	}
	s := &separator{file: at.File, text: p.Text, own: at.Span, whole: at.Span, path: ts.Path(at)}
	s.loops = loopsIn(s.path)
	if !isData {
		literal, tag := syntax.Innermost[*syntax.String](ts.Path(p.From)), syntax.Innermost[*syntax.Output](s.path)
		if literal == nil || tag == nil || !sameWords(literal.Value, p.Text) {
			return nil, false
		}
		switch e := syntax.Unparen(tag.Value).(type) {
		case *syntax.String:
		case *syntax.Name:
			if set := syntax.Innermost[*syntax.Set](ts.Path(p.From)); set == nil || set.Value != syntax.Expr(literal) || !mentions(set.Target, e.Name) {
				return nil, false
			}
		case *syntax.Cond:
			if e.Then != syntax.Expr(literal) {
				return nil, false
			}
			s.guard = e.Cond
		case *syntax.Concat:
			if e.Parts[0] != syntax.Expr(literal) && e.Parts[len(e.Parts)-1] != syntax.Expr(literal) {
				return nil, false
			}
			s.inline = literal
		default:
			return nil, false
		}
	}
	cond := syntax.Innermost[*syntax.If](s.path)
	if cond == nil || s.guard != nil || s.inline != nil {
		return s, true
	}
	if branch := plainIf(cond); branch != nil {
		if only := printers(s.file, branch.Body, branch.Span); len(branch.Body) <= 3 && len(only) == 1 && only[0].Span == s.own &&
			!slices.ContainsFunc(branch.Body, acts) {
			s.whole, s.guard = cond.Span, branch.Cond
		}
	}
	return s, true
}

// acts reports whether a statement does anything but print.
func acts(stmt syntax.Stmt) bool {
	switch stmt.(type) {
	case *syntax.Data, *syntax.Output:
		return false
	}
	return true
}

func (s *separator) next() printer     { return neighbour(s.file, s.path, s.whole, true) }
func (s *separator) previous() printer { return neighbour(s.file, s.path, s.whole, false) }

// silent reports whether a neighbour in the template is not the one that the output has.
func (s *separator) silent(side printer, printed Piece) bool {
	_, isData := side.Stmt.(*syntax.Data)
	return side.Stmt != nil && !isData && !printed.Within(s.file.At(side.Span))
}

// skips reports whether a neighbour is the item of the separator's own loop.
func (s *separator) skips(side printer) bool { return len(s.loops) > 0 && s.loops[0].Covers(side.Span) }

// under prints the separator only when a condition holds, in place of its guard.
func (s *separator) under(condition string) []patch.Edit {
	switch {
	case s.guard != nil:
		return []patch.Edit{patch.Replace(s.guard.Extent(), condition)}
	case s.inline != nil:
		return []patch.Edit{patch.Insert(s.inline.Extent().Start, "("), patch.Insert(s.inline.Extent().End, " if "+condition+" else '')")}
	}
	return []patch.Edit{patch.Insert(s.own.Start, "{% if "+condition+" %}"), patch.Insert(s.own.End, "{% endif %}")}
}

// tieTo prints the separator only when the block beside it prints.
func (s *separator) tieTo(block printer, shape sql.Shape) []patch.Fix {
	when := condition(s.file, block.Stmt)
	if when == "" || s.guard != nil {
		return nil
	}
	title := fmt.Sprintf("Print the %s only with the block beside it", Name(s.text))
	if len(s.loops) > 0 && !s.skips(block) {
		return []patch.Fix{fix(title, s.file, s.under(edge("loop", shape == sql.Leading)+" or ("+when+")")...)}
	}
	var fixes []patch.Fix
	if branch := plainIf(block.Stmt); branch != nil && shape != sql.Leading && s.inline == nil && syntax.Innermost[*syntax.Branch](s.path) == nil {
		if first := printers(s.file, branch.Body, branch.Span); len(first) > 0 {
			moved, gap := s.file.At(s.own).Text(), " "
			if s.text != "," {
				gap = gapBefore(s.file, first[0].Start)
			}
			fixes = append(fixes, fix(fmt.Sprintf("Move the %s into the `if`", Name(s.text)), s.file,
				remove(s.file, s.own), patch.Insert(first[0].Start, moved+gap)))
		}
	}
	return append(fixes, fix(title, s.file, s.under(when)...))
}

// edge is the condition that keeps a separator from one end of a loop.
func edge(loop string, leads bool) string {
	if leads {
		return "not " + loop + ".first"
	}
	return "not " + loop + ".last"
}

func (s *separator) guardInLoop(shape sql.Shape) []patch.Fix {
	loop := s.loops[0]
	inBody := func(side printer) bool { return side.Stmt != nil && loop.Covers(side.Span) }
	leads := shape == sql.Leading
	if before, after := inBody(s.previous()), inBody(s.next()); before != after && s.inline == nil {
		leads = after
	}
	if s.guard != nil && !mentions(s.guard, "loop") {
		return nil
	}
	when := edge("loop", leads)
	var guard []patch.Edit
	if s.guard == nil || !sameWords(s.file.At(s.guard.Extent()).Text(), when) {
		guard = s.under(when)
	}
	var fixes []patch.Fix
	if guard != nil {
		fixes = append(fixes, fix(fmt.Sprintf("Guard the %s with `%s`", Name(s.text), when), s.file, guard...))
	}
	if moved := s.filterInHeader(loop); moved != nil {
		// With a skipping `if`, a guard alone works only until another item is the one skipped.
		return append([]patch.Fix{fix("Move the `if` into the loop's header", s.file, append(moved, guard...)...)}, fixes...)
	}
	if len(s.loops) > 1 && !mentions(s.loops[1], "outer_loop") {
		both := fmt.Sprintf("%s or %s", when, edge("outer_loop", leads))
		keep := "{% set outer_loop = loop %}"
		if loop.Open.TrimLeft {
			keep = "{%- set outer_loop = loop %}"
		}
		fixes = append(fixes, fix(fmt.Sprintf("Guard the %s with both loops", Name(s.text)), s.file,
			append(s.under(both), patch.Insert(loop.Start, keep+gapBefore(s.file, loop.Start)))...))
	}
	return fixes
}

// filterInHeader moves an `if` that skips items into the loop's header, where `loop` counts only the rest.
func (s *separator) filterInHeader(loop *syntax.For) []patch.Edit {
	var rest []syntax.Stmt
	for _, stmt := range loop.Body {
		span := stmt.Extent()
		if _, isData := stmt.(*syntax.Data); isData {
			span = code(s.file, span)
		}
		if span.Len() > 0 && span != s.whole {
			rest = append(rest, stmt)
		}
	}
	if len(rest) == 0 || loop.ElseTag.Exists() || changesState(loop) {
		return nil
	}
	branch := plainIf(rest[0])
	if branch == nil || mentions(branch.Cond, "loop") {
		return nil
	}
	cond := rest[0].(*syntax.If)
	keep := s.file.At(branch.Cond.Extent()).Text()
	var edits []patch.Edit
	switch acting := slices.DeleteFunc(slices.Clone(branch.Body), func(stmt syntax.Stmt) bool { return !acts(stmt) }); {
	case len(acting) == 1 && syntax.Innermost[*syntax.Continue]([]syntax.Node{acting[0]}) != nil && !prints(s.file, cond):
		keep, edits = "not "+operand(s.file, branch.Cond), []patch.Edit{remove(s.file, cond.Span)}
	case len(rest) == 1:
		edits = []patch.Edit{remove(s.file, branch.Tag.Span), remove(s.file, cond.Close.Span)}
	default:
		return nil
	}
	if loop.Cond == nil {
		return append(edits, patch.Insert(loop.Iter.Extent().End, " if "+keep))
	}
	return append(edits, patch.Replace(loop.Cond.Extent(), operand(s.file, loop.Cond)+" and ("+keep+")"))
}

// changesState reports whether an iteration can change what a later one's condition sees.
// A filter in the header is evaluated an item ahead, so it would see something else.
func changesState(loop *syntax.For) (found bool) {
	syntax.Inspect(loop, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Do, *syntax.Break:
			found = true
		case *syntax.Set:
			_, ofNamespace := n.Target.(*syntax.Attr)
			found = found || ofNamespace
		case *syntax.Attr:
			found = found || slices.Contains(mutators, n.Name)
		}
		return !found
	})
	return found
}

// Silent returns the opening tag of the block beside a piece that printed nothing, and so left the
// piece without its neighbour. It has no file if there is no such block.
func (ts Templates) Silent(piece, before, after Piece, shape sql.Shape) source.Location {
	at, isData := ts.written(piece)
	s, ok := ts.separator(piece)
	if !ok {
		if !isData {
			return source.Location{}
		}
		s = &separator{file: at.File, whole: at.Span, path: ts.Path(at)}
	}
	for frame := piece.Frame; ; frame = frame.Parent {
		if block, _ := s.silentBlock(before, after, shape); block.Stmt != nil {
			return s.file.At(block.Tags()[0].Span)
		}
		// At the edge of a macro, the neighbour is beside the call.
		if shape == sql.Leading && s.previous().Stmt != nil || shape != sql.Leading && s.next().Stmt != nil {
			return source.Location{}
		}
		for frame != nil && frame.Kind == sourcemap.Iteration {
			frame = frame.Parent
		}
		if frame == nil {
			return source.Location{}
		}
		s = &separator{file: frame.At.File, path: ts.Path(frame.At)}
		if s.whole = frame.At.Span; syntax.Innermost[*syntax.Output](s.path) != nil {
			s.whole = syntax.Innermost[*syntax.Output](s.path).Span
		} else if s.file == nil {
			return source.Location{}
		}
	}
}

// silentBlock returns the neighbour that printed nothing, and the side of it that the separator is on.
func (s *separator) silentBlock(before, after Piece, shape sql.Shape) (printer, sql.Shape) {
	if side := s.next(); shape != sql.Leading && s.silent(side, after) {
		return side, sql.Trailing
	}
	if side := s.previous(); shape != sql.Trailing && s.silent(side, before) {
		return side, sql.Leading
	}
	return printer{}, shape
}
