package refactor

import (
	"regexp"
	"strings"

	"dbtls/analysis/outline"
	"dbtls/analysis/sql"
	"dbtls/analysis/usage"
	"dbtls/render/dbt"
	"dbtls/render/source"
	"dbtls/render/value"
)

// tableFollowsName reports whether renaming a node renames its table.
func (r *renaming) tableFollowsName(n *dbt.Node) bool {
	parsed := n.Parsed(r.View.Reader)
	return parsed.Stored && parsed.Config.GetStr("alias") == value.None && strings.EqualFold(value.Str(parsed.Relation.Identifier()), n.Name)
}

// editQualifiers changes the `orders` of `orders.id` in a query that selects from ref('orders') without an alias.
// It reports whether the ref is such a one.
func (r *renaming) editQualifiers(use usage.Use) bool {
	d := use.Document
	s := outline.WrittenSQL(d)
	at := s.IndexAt(use.Span.Start)
	if !s.Is(at, sql.Opaque) || !beginsTable(s, at) || hasAlias(s, at) {
		return false
	}
	// Macros are given columns, and the name to put before them, in strings.
	old := regexp.QuoteMeta(r.old)
	inString := regexp.MustCompile(`(?i)['"](?:[^'"]*[^'"\w.])?(` + old + `)\.[\w*"]|relation_alias\s*=\s*['"](` + old + `)['"]`)
	first, last := selectAround(s, at)
	for i := first; i <= last; i++ {
		switch span := s.Tokens[i].Span(); {
		case s.Is(i, sql.Open) && s.Partner[i] > 0 && tableNamed(s, i+1, int(s.Partner[i])-1, r.old) >= 0:
			i = int(s.Partner[i])
		case s.Is(i, sql.Opaque) && i != at:
			for _, m := range inString.FindAllStringSubmatchIndex(d.File.At(span).Text(), -1) {
				r.mark(d, source.Span{Start: span.Start + max(m[2], m[4]), End: span.Start + max(m[3], m[5])})
			}
		case s.Is(i+1, sql.Dot) && !s.Is(i-1, sql.Dot) && !beginsTable(s, i) && isName(s, i, r.old):
			r.mark(d, bareName(s, i))
		}
	}
	return true
}

// objectToSameTable objects to a query in which a ref without an alias would share its new name with another table.
func (r *renaming) objectToSameTable(use usage.Use, name string) {
	s := outline.WrittenSQL(use.Document)
	first, last := selectAround(s, s.IndexAt(use.Span.Start))
	if i := tableNamed(s, first, last, name); i >= 0 {
		r.object(use.Document.File.At(s.Tokens[i].Span()), "a query that uses it has another table named '"+name+"'")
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
