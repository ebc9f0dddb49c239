package refactor

import (
	"regexp"
	"strings"

	"dbtls/analysis/outline"
	"dbtls/analysis/sql"
	"dbtls/analysis/symbol"
	"dbtls/analysis/usage"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/source"
	"dbtls/render/value"
)

// tableFollowsName reports whether renaming a node renames its table.
func (r *renaming) tableFollowsName(n *dbt.Node) bool {
	parsed := n.Parsed(r.View.Reader)
	return parsed.Stored && parsed.Config.GetStr("alias") == value.None && strings.EqualFold(value.Str(parsed.Relation.Identifier()), n.Name)
}

// query is the tokens of one SELECT.
type query struct {
	*outline.SQL
	document    *workspace.Document
	first, last int
}

// unaliasedQueries returns, each once, the queries that select from one of the refs without an alias.
func unaliasedQueries(uses []usage.Use) (queries []query) {
	type token struct {
		sql   *outline.SQL
		index int
	}
	seen := map[token]bool{}
	for _, use := range uses {
		if use.Form != symbol.Plain || use.Document.Template == nil {
			continue
		}
		s := outline.WrittenSQL(use.Document)
		at := s.IndexAt(use.Span.Start)
		if seen[token{s, at}] || !s.Is(at, sql.Opaque) || hasAlias(s, at) || !beginsTable(s, at) {
			continue
		}
		first, last := selectAround(s, at)
		queries = append(queries, query{s, use.Document, first, last})
		for i := first; i <= last; i = max(i, int(s.Partner[i])) + 1 {
			if s.Is(i, sql.Opaque) {
				seen[token{s, i}] = true
			}
		}
	}
	return queries
}

// editQualifiers changes the `orders` of `orders.id` in queries that select from ref('orders').
func (r *renaming) editQualifiers(queries []query) {
	// Macros are given columns, and the name to put before them, in strings.
	old := regexp.QuoteMeta(r.old)
	inString := regexp.MustCompile(`(?i)['"](?:[^'"]*[^'"\w.])?(` + old + `)\.[\w*"]|relation_alias\s*=\s*['"](` + old + `)['"]`)
	for _, q := range queries {
		s, d := q.SQL, q.document
		for i := q.first; i <= q.last; i++ {
			switch span := s.Tokens[i].Span(); {
			case s.Is(i, sql.Open) && s.Partner[i] > 0 && tableNamed(s, i+1, int(s.Partner[i])-1, r.old) >= 0:
				i = int(s.Partner[i])
			case s.Is(i, sql.Opaque):
				for _, m := range inString.FindAllStringSubmatchIndex(d.File.At(span).Text(), -1) {
					r.mark(d, source.Span{Start: span.Start + max(m[2], m[4]), End: span.Start + max(m[3], m[5])})
				}
			case s.Is(i+1, sql.Dot) && !s.Is(i-1, sql.Dot) && isName(s, i, r.old) && !beginsTable(s, i):
				r.mark(d, bareName(s, i))
			}
		}
	}
}

// objectToSameTable objects to the queries that have another table under the new name.
func (r *renaming) objectToSameTable(queries []query, name string) {
	for _, q := range queries {
		if i := tableNamed(q.SQL, q.first, q.last, name); i >= 0 {
			r.object(q.document.File.At(q.Tokens[i].Span()), "a query that uses it has another table named '"+name+"'")
		}
	}
}

// tableNamed returns the token of a query, not in any bracket there, that gives a table a name, or -1.
func tableNamed(s *outline.SQL, first, last int, name string) int {
	for i := first; i <= last; i++ {
		switch {
		case s.Is(i, sql.Open):
			i = max(i, int(s.Partner[i]))
		case isName(s, i, name) && !s.Is(i+1, sql.Dot) && !hasAlias(s, i) && inFromClause(s, i) && !s.Is(i-1, sql.Dot, sql.Operator) && !s.Is(i+1, sql.Operator):
			return i
		}
	}
	return -1
}

func isName(s *outline.SQL, i int, name string) bool {
	span := bareName(s, i)
	return strings.EqualFold(s.Text[span.Start:span.End], name)
}
