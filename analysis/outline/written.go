package outline

import (
	"bytes"
	"slices"
	"strings"

	"dbtls/analysis/sql"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// SQL is the SQL that a template holds as written, in all its branches. Its offsets are the file's.
// Each {{ }} is a placeholder, and other Jinja is white space.
type SQL struct {
	*sql.Script
	// Partner has, for each token that is a bracket, the index of the other one of its pair. All else is -1.
	Partner []int32
}

type sqlKey struct {
	template *syntax.Template
	dialect  string
}

// WrittenSQL returns the SQL of a document that has a template.
func WrittenSQL(d *workspace.Document) *SQL {
	key := sqlKey{template: d.Template}
	if d.Project != nil {
		key.dialect = d.Project.Config.Dialect()
	}
	return source.Derive(d.File, key, func() *SQL {
		text := bytes.Repeat([]byte{' '}, len(d.File.Text))
		var opaque []source.Span
		syntax.Inspect(d.Template, func(n syntax.Node) bool {
			switch n := n.(type) {
			case *syntax.Data:
				copy(text[n.Start:], d.File.Text[n.Start:n.End])
			case *syntax.Output:
				copy(text[n.Start:], strings.Repeat("_", n.Len()))
				opaque = append(opaque, n.Span)
				return false
			}
			return d.Role != dbt.DocsFile
		})
		// A line comment ends with its line, whatever white space a tag removes.
		for _, start := range d.File.LineStarts()[1:] {
			if text[start-1] == ' ' {
				text[start-1] = '\n'
			}
		}
		s := &SQL{Script: sql.Lex(string(text), sql.DialectFor(key.dialect), opaque)}
		s.pairBrackets()
		return s
	})
}

func (s *SQL) pairBrackets() {
	s.Partner = slices.Repeat([]int32{-1}, len(s.Tokens))
	var open []int32
	for i, t := range s.Tokens {
		if last := len(open) - 1; t.Kind == sql.Open {
			open = append(open, int32(i))
		} else if t.Kind == sql.Close && last >= 0 {
			s.Partner[i], s.Partner[open[last]], open = open[last], int32(i), open[:last]
		}
	}
}

// Is reports whether there is a token with an index, and it is of one of the kinds.
func (s *SQL) Is(i int, kinds ...sql.Kind) bool {
	return i >= 0 && i < len(s.Tokens) && slices.Contains(kinds, s.Tokens[i].Kind)
}

// IsWord is Is for keywords, in any case.
func (s *SQL) IsWord(i int, words ...string) bool {
	return s.Is(i, sql.Word) && slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, s.TextOf(s.Tokens[i])) })
}

// CTEs returns the common table expressions that a template spells out. They are found by their shape alone,
// because a macro may hold some without their WITH, and the branches of an if do not add up to one query.
func CTEs(d *workspace.Document) (items []*Item) {
	s := WrittenSQL(d)
	for i := range s.Tokens {
		if !s.IsWord(i, "as") {
			continue
		}
		name, body := i-1, i+1
		if s.Is(name, sql.Close) {
			name = int(s.Partner[name]) - 1
		}
		for s.IsWord(body, "not", "materialized") {
			body++
		}
		begins := name == 0 || s.IsWord(name-1, "with", "recursive") || s.Is(name-1, sql.Comma, sql.Close, sql.Opaque)
		isWindow := s.IsWord(body+1, "partition", "order", "rows", "range")
		if !begins || isWindow || !s.Is(name, sql.Word, sql.QuotedName, sql.Opaque) || !s.Is(body, sql.Open) {
			continue
		}
		at, end := d.File.At(s.Tokens[name].Span()), len(d.File.Text)
		if closer := s.Partner[body]; closer >= 0 {
			end = int(s.Tokens[closer].End)
		}
		items = append(items, &Item{Name: oneLine(at.Text()), Kind: CTE, At: at, Extent: source.Span{Start: at.Start, End: end}})
	}
	return items
}
