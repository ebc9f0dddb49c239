package refactor

import (
	"dbtls/analysis/outline"
	"dbtls/analysis/sql"
	"dbtls/render/source"
)

// These functions read FROM clauses from tokens alone, since the branches of a template do not add up to one query.

// beginsTable reports whether a token is the first of an item of a FROM clause.
func beginsTable(s *outline.SQL, i int) bool {
	return (s.IsWord(i-1, "from", "join") || s.Is(i-1, sql.Comma)) && inFromClause(s, i)
}

// maxLookBack bounds the way from a token to the keyword of its clause.
const maxLookBack = 2000

// inFromClause reports whether a token lies in a FROM clause, and in no bracket there.
func inFromClause(s *outline.SQL, i int) bool {
	found := false
	for steps := 0; steps < maxLookBack; steps++ {
		switch i--; {
		case i < 0:
			return found
		case s.Is(i, sql.Close) && s.Partner[i] >= 0:
			i = int(s.Partner[i])
		case s.Is(i, sql.Open):
			// Without a SELECT before it, FROM is a part of a call such as extract(year from d).
			return found && !s.IsWord(i-1, "extract", "substring", "trim", "overlay", "position")
		case s.IsWord(i, "join"):
			return true
		case s.IsWord(i, "from"):
			found = found || !s.IsWord(i-1, "distinct")
		case s.IsWord(i, "select", "where", "by", "having", "qualify", "window", "with", "set", "values"), s.Is(i, sql.Semicolon):
			return found
		}
	}
	return found
}

// continuesName reports whether a token belongs to the same dotted name as the one before. A BigQuery project may have dashes.
func continuesName(s *outline.SQL, i int) bool {
	isPart := func(i int) bool {
		return s.Is(i, sql.Word, sql.QuotedName, sql.Opaque, sql.Dot, sql.Number) || s.Is(i, sql.Operator) && s.TextOf(s.Tokens[i]) == "-"
	}
	return isPart(i) && isPart(i-1) && s.Tokens[i-1].End == s.Tokens[i].Start && !s.IsWord(i-1, "from", "join")
}

// hasAlias reports whether a name follows the table that a token is.
func hasAlias(s *outline.SQL, table int) bool {
	next := table + 1
	return s.IsWord(next, "as") || s.Is(next, sql.QuotedName) || s.Is(next, sql.Word) && !s.IsWord(next, afterTable...)
}

var afterTable = []string{
	"on", "using", "join", "inner", "left", "right", "full", "cross", "natural", "asof", "lateral", "where", "group", "having", "qualify",
	"window", "order", "limit", "offset", "fetch", "union", "intersect", "except", "minus", "tablesample", "sample", "for", "with", "select",
}

// selectAround returns the first and the last token of the SELECT that holds a token.
func selectAround(s *outline.SQL, i int) (first, last int) {
	ends := func(i int, bracket sql.Kind) bool { return s.Is(i, bracket, sql.Semicolon) || s.IsWord(i, "select") }
	for first = i; first > 0 && !ends(first, sql.Open); first-- {
		if s.Is(first, sql.Close) && s.Partner[first] > 0 {
			first = int(s.Partner[first])
		}
	}
	for last = i; last < len(s.Tokens)-1 && !ends(last, sql.Close); last++ {
		last = max(last, int(s.Partner[last]))
	}
	return first + 1, min(last, len(s.Tokens)-1)
}

// bareName returns the span of a token that is a name, without its quotes. That of any other token is empty.
func bareName(s *outline.SQL, i int) source.Span {
	switch span := s.Tokens[i].Span(); {
	case s.Is(i, sql.Word):
		return span
	case s.Is(i, sql.QuotedName) && span.Len() > 2:
		return source.Span{Start: span.Start + 1, End: span.End - 1}
	}
	return source.Span{}
}
