package repair

import (
	"slices"
	"sort"
	"strings"

	"dbtls/analysis/sql"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// bodies returns the lists of statements directly in a node.
func bodies(n syntax.Node) [][]syntax.Stmt {
	switch n := n.(type) {
	case *syntax.Template:
		return [][]syntax.Stmt{n.Body}
	case *syntax.Branch:
		return [][]syntax.Stmt{n.Body}
	case *syntax.For:
		return [][]syntax.Stmt{n.Body, n.Else}
	case *syntax.Macro:
		return [][]syntax.Stmt{n.Body}
	case *syntax.SetBlock:
		return [][]syntax.Stmt{n.Body}
	case *syntax.CallBlock:
		return [][]syntax.Stmt{n.Body}
	case *syntax.FilterBlock:
		return [][]syntax.Stmt{n.Body}
	case *syntax.With:
		return [][]syntax.Stmt{n.Body}
	}
	return nil
}

// code narrows a span of template data to its SQL, without the white space and comments at its ends.
func code(f *source.File, s source.Span) source.Span {
	if s.Len() <= 0 {
		return source.Span{}
	}
	tokens := sql.Lex(f.At(s).Text(), sql.DialectFor(""), nil).Tokens
	if len(tokens) == 0 {
		return source.Span{}
	}
	return source.Span{Start: s.Start + int(tokens[0].Start), End: s.Start + int(tokens[len(tokens)-1].End)}
}

// printer is a statement that can print SQL. Its span leaves out what of the statement is no SQL.
type printer struct {
	source.Span
	syntax.Stmt
}

// printers returns those statements of a body, or parts of its data, that lie in a span and can print SQL.
func printers(f *source.File, body []syntax.Stmt, within source.Span) []printer {
	var found []printer
	for _, stmt := range body {
		s := stmt.Extent()
		switch stmt.(type) {
		case *syntax.Data:
			s = code(f, source.Span{Start: max(s.Start, within.Start), End: min(s.End, within.End)})
		case *syntax.Set, *syntax.SetBlock, *syntax.Do, *syntax.Macro, *syntax.Import, *syntax.FromImport, *syntax.Break, *syntax.Continue:
			continue
		case *syntax.If, *syntax.For:
			if !prints(f, stmt) {
				continue
			}
		}
		if s.Len() > 0 && within.Covers(s) {
			found = append(found, printer{s, stmt})
		}
	}
	return found
}

func prints(f *source.File, block syntax.Stmt) bool {
	lists := bodies(block)
	if cond, ok := block.(*syntax.If); ok {
		for _, branch := range cond.Branches {
			lists = append(lists, branch.Body)
		}
	}
	return slices.ContainsFunc(lists, func(body []syntax.Stmt) bool { return len(printers(f, body, block.Extent())) > 0 })
}

// neighbour returns what the template has next to a span, on one side, as far out as the path goes.
// Its Stmt is nil if there is nothing.
func neighbour(f *source.File, path []syntax.Node, s source.Span, after bool) printer {
	side := source.Span{End: s.Start}
	if after {
		side = source.Span{Start: s.End, End: len(f.Text)}
	}
	for _, n := range slices.Backward(path) {
		for _, body := range bodies(n) {
			if len(body) == 0 || body[0].Extent().Start > s.Start || body[len(body)-1].Extent().End < s.End {
				continue
			}
			i, step := sort.Search(len(body), func(i int) bool { return body[i].Extent().End > s.Start }), -1
			if after {
				step = 1
			}
			for ; i >= 0 && i < len(body); i += step {
				if found := printers(f, body[i:i+1], nearPart(body[i], side, after)); len(found) > 0 {
					return found[0]
				}
			}
		}
		switch n.(type) {
		case *syntax.Macro, *syntax.SetBlock:
			return printer{}
		}
	}
	return printer{}
}

// nearPart narrows one side of a span to what must be read of a statement there: of long data, only the near end.
func nearPart(stmt syntax.Stmt, side source.Span, after bool) source.Span {
	const enough = 4096
	switch data, isData := stmt.(*syntax.Data); {
	case isData && after:
		side.End = min(side.End, max(data.Start, side.Start)+enough)
	case isData:
		side.Start = max(side.Start, min(data.End, side.End)-enough)
	}
	return side
}

// loopsIn returns the loops whose `loop` the end of a path could reach, the innermost first.
func loopsIn(path []syntax.Node) []*syntax.For {
	var loops []*syntax.For
	for _, n := range slices.Backward(path) {
		switch n := n.(type) {
		case *syntax.Macro:
			return loops
		case *syntax.For:
			loops = append(loops, n)
		}
	}
	return loops
}

// plainIf returns the only branch of an if that has no elif or else, or nil.
func plainIf(n syntax.Node) *syntax.Branch {
	if cond, ok := n.(*syntax.If); ok && len(cond.Branches) == 1 && cond.Close.Exists() {
		return cond.Branches[0]
	}
	return nil
}

// condition returns an expression that is true when the statement prints something, or "".
func condition(f *source.File, stmt syntax.Stmt) string {
	if branch := plainIf(stmt); branch != nil {
		return f.At(branch.Cond.Extent()).Text()
	}
	var items syntax.Expr
	switch stmt := stmt.(type) {
	case *syntax.For:
		if stmt.Cond == nil && !stmt.ElseTag.Exists() {
			items = stmt.Iter
		}
	case *syntax.Output:
		if join, ok := stmt.Value.(*syntax.Filter); ok && join.Name == "join" {
			items = join.X
		}
	}
	switch items := items.(type) {
	case nil:
		return ""
	case *syntax.Filter:
		if items.Name != "list" { // A generator is true even when it is empty.
			return operand(f, items) + " | list"
		}
	}
	return f.At(items.Extent()).Text()
}

// mentions reports whether a node reads the name.
func mentions(n syntax.Node, name string) (found bool) {
	syntax.Inspect(n, func(n syntax.Node) bool {
		if use, ok := n.(*syntax.Name); ok && use.Name == name {
			found = true
		}
		return !found
	})
	return found
}

func sameWords(a, b string) bool {
	return slices.EqualFunc(strings.Fields(a), strings.Fields(b), strings.EqualFold)
}
