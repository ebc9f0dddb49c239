package outline

import (
	"slices"
	"strings"

	"dbtls/analysis/sql"
	"dbtls/analysis/workspace"
	"dbtls/render/pyyaml"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// Fold is a run of lines, counted from 1, of which an editor may hide all but the first.
type Fold struct {
	First, Last int
	Comment     bool
}

// Folds returns the folds of a file in order. They nest, and no two begin on one line.
// The line that closes a block or a bracket stays in sight.
func Folds(v workspace.View, path string) []Fold {
	d := v.Document(path)
	if d == nil {
		return nil
	}
	f := &folder{file: d.File}
	if d.Template != nil {
		f.addJinja(d.Template)
		f.addSQL(WrittenSQL(d))
	} else if root := yamlOf(d); root != nil {
		f.addYAML(root)
	}
	slices.SortStableFunc(f.folds, func(a, b Fold) int {
		return outerFirst(source.Span{Start: a.First, End: a.Last}, source.Span{Start: b.First, End: b.Last})
	})
	var kept, open []Fold
	for _, fold := range f.folds {
		for len(open) > 0 && open[len(open)-1].Last < fold.First {
			open = open[:len(open)-1]
		}
		if last := len(open) - 1; last < 0 || open[last].First < fold.First && fold.Last <= open[last].Last {
			kept, open = append(kept, fold), append(open, fold)
		}
	}
	return kept
}

type folder struct {
	file  *source.File
	folds []Fold
}

func (f *folder) add(first, last int, comment bool) {
	if first < last {
		f.folds = append(f.folds, Fold{first, last, comment})
	}
}

// addBetween folds from an opener up to the line before its closer.
func (f *folder) addBetween(opener, closer int) {
	f.add(f.file.LineAt(opener), f.file.LineAt(closer)-1, false)
}

func (f *folder) addWhole(s source.Span, comment bool) {
	text := strings.TrimRight(f.file.At(s).Text(), " \t\r\n")
	f.add(f.file.LineAt(s.Start), f.file.LineAt(s.Start+len(text)), comment)
}

func (f *folder) addJinja(t *syntax.Template) {
	for _, comment := range t.Comments {
		f.addWhole(comment, true)
	}
	syntax.Inspect(t, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Call:
			f.addBetween(n.Parens.Start, n.Parens.End)
		case *syntax.List, *syntax.Dict:
			f.addBetween(n.Extent().Start, n.Extent().End)
		case syntax.Stmt:
			tags := n.Tags()
			for i, tag := range tags {
				if i+1 < len(tags) {
					f.addBetween(tag.Start, tags[i+1].Start)
				} else if tag.Closed {
					f.addBetween(tag.Start, tag.End)
				}
			}
		}
		return true
	})
}

func (f *folder) addSQL(s *SQL) {
	var cases []int
	for i, t := range s.Tokens {
		switch last := len(cases) - 1; {
		case int(s.Partner[i]) > i:
			f.addBetween(int(t.Start), int(s.Tokens[s.Partner[i]].Start))
		case s.IsWord(i, "case"):
			cases = append(cases, int(t.Start))
		case s.IsWord(i, "end") && last >= 0:
			f.addBetween(cases[last], int(t.Start))
			cases = cases[:last]
		}
	}
	first, last := 0, -1
	for _, c := range s.Comments {
		line := f.file.LineAt(int(c.Start))
		switch {
		case c.Kind == sql.BlockComment:
			f.addWhole(c.Span(), true)
		case strings.TrimSpace(f.file.Text[f.file.Line(line).Start:c.Start]) != "":
		case line == last+1:
			last = line
		default:
			f.add(first, last, true)
			first, last = line, line
		}
	}
	f.add(first, last, true)
}

// addYAML does not follow aliases, whose text is elsewhere.
func (f *folder) addYAML(n *pyyaml.Node) {
	for _, item := range n.Items {
		if n.Span.Covers(item.Span) {
			f.addWhole(item.Span, false)
			f.addYAML(item)
		}
	}
	for _, pair := range n.Pairs {
		if span := pairSpan(pair); n.Span.Covers(span) {
			f.addWhole(span, false)
			f.addYAML(pair.Value)
		}
	}
}
