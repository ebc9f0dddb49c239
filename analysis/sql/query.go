package sql

import (
	"strings"

	"dbtls/render/source"
)

// subquery reads the query in the bracket at the cursor.
func (p *parser) subquery() *Query {
	q := &Query{Span: p.span(p.i, p.after(p.i))}
	p.inside(func() { q = p.query() })
	return q
}

// query reads everything up to the limit.
func (p *parser) query() *Query {
	q := &Query{Span: source.Span{Start: p.endOf(p.i - 1), End: p.startOf(p.limit)}, Understood: true, WithUnderstood: true}
	lost, doubts, refs, queries := p.lost, p.doubts, len(p.refs), len(p.queries)
	for p.kind() == Opaque && (p.startsQuery(p.i+1) || p.at(p.i+1).Kind == Opaque) {
		p.i++
		q.Understood, q.WithUnderstood = false, false
	}
	if p.is(kwWith) {
		p.with(q)
	}
	p.terms(q)
	p.lost, p.doubts, p.refs, p.queries = lost, doubts, p.refs[:refs], p.queries[:queries]
	return q
}

func (p *parser) with(q *Query) {
	from, lost := p.i, p.lost
	p.i++
	q.Recursive = !p.startsCTE(p.i) && p.acceptWord("recursive")
	ends := func() bool {
		return p.done() || p.is(kwSelect) || p.holdsQuery(p.i) && p.at(p.after(p.i)).word != kwAs ||
			!p.startsCTE(p.i) && (p.startsQuery(p.i) && (!p.is(kwWith) || p.at(p.i-1).Kind == Close) || p.spells(p.i, "insert", "update", "delete", "merge") && p.at(p.i+1).Kind == Word)
	}
	found := p.list(InWith, ends, func() {
		if p.is(kwWith) && p.startsCTE(p.i+1) && len(q.With) > 0 && !p.opaqueIn(p.i-1, p.i) {
			p.report(DuplicateClause, Doubled, InWith, p.i, p.i+1).Related = p.span(from, from+1)
			p.i++
		}
		if p.startsCTE(p.i) {
			q.With = append(q.With, p.cte())
		} else if !p.is(kwWith) {
			// ClickHouse names expressions here, and Trino defines functions.
			p.passOne()
			p.passOver(func() bool { return p.kind() == Comma || p.is(kwSelect) })
		}
	}, func() bool { return p.startsCTE(p.i) })
	if !found {
		p.reportEmpty(InWith, from, p.i)
	}
	q.WithUnderstood = q.WithUnderstood && p.lost == lost
}

func (p *parser) startsCTE(i int) bool {
	if !p.isName(i) || p.at(i).word == kwSelect {
		return false
	}
	if i++; p.opens(i, '(') {
		i = p.after(i)
	}
	if p.at(i).word != kwAs {
		return false
	}
	return p.opens(i+1, '(') || p.spells(i+1, "materialized") && p.opens(i+2, '(') || p.at(i+1).word == kwNot && p.opens(i+3, '(')
}

func (p *parser) cte() *CTE {
	c := &CTE{Name: p.name()}
	if c.Name.Opaque {
		p.lost++
	}
	if p.kind() == Open {
		c.Columns = p.nameList(InColumns)
	}
	for !p.done() && p.kind() != Open {
		p.i++
	}
	lost, open := p.lost, p.i
	switch {
	case p.done():
	case p.at(open+1).Kind == Close:
		p.inside(func() { p.reportEmpty(InQuery, open-1, open) })
	default:
		c.Query = p.subquery()
	}
	p.lost = lost
	return c
}

// terms reads the sides of the set operations.
func (p *parser) terms(q *Query) {
	var missing []int
	var next Term
	usual, operator := "", -1
	for {
		if to := p.setOperatorEnd(p.i); to > p.i {
			if operator >= 0 {
				p.report(DanglingSetOperator, Doubled, InQuery, p.i, to)
			} else if len(q.Terms) == 0 {
				p.report(DanglingSetOperator, Leading, InQuery, p.i, to)
			}
			usual, operator = p.words(p.i, to), p.i
			next = Term{Operator: usual, ByName: strings.Contains(usual, "by name") || strings.Contains(usual, "corresponding")}
			if p.at(p.i).word == kwJoinKind || p.at(to-1).Kind == Close || strings.Contains(usual, "corresponding") {
				q.Understood = false
			}
			p.i = to
			continue
		}
		if clause := p.clauseAt(p.i); p.done() || operator >= 0 && (clause == InOrderBy || clause == InLimit || clause == InWhere || clause == InGroupBy) {
			if operator >= 0 && len(q.Terms) > 0 {
				p.report(DanglingSetOperator, Trailing, InQuery, operator, p.i)
			}
			p.passOver(p.done)
			break
		}
		if len(q.Terms) == 0 {
			next = Term{}
		}
		sure := p.term(q, &next)
		q.Terms = append(q.Terms, next)
		next, operator = Term{}, -1
		if p.done() || p.setOperatorEnd(p.i) > p.i {
			continue
		}
		q.Understood = false
		if sure && (p.is(kwSelect) || p.holdsQuery(p.i) || p.is(kwWith) && p.startsCTE(p.i+1)) {
			missing = append(missing, p.i)
			continue
		}
		// What follows a pipe has a grammar of its own.
		p.passOver(func() bool { return p.is(opPipe) || p.setOperatorEnd(p.i) > p.i })
		if p.is(opPipe) {
			p.passOver(p.done)
		}
	}
	if len(q.Terms) == 0 {
		q.Understood = false
	}
	if usual == "" {
		usual = "union all"
	}
	for _, i := range missing {
		if f := p.reportMissing(MissingSetOperator, InQuery, usual, i); f != nil && p.has(looseStatements) && p.depth == 0 {
			f.Verdict = Accepted
		}
	}
	if len(q.Terms) > 1 {
		moveTail(q)
	}
}

// moveTail gives the query the ORDER BY of its last term, which sorts the whole result.
func moveTail(q *Query) {
	s := q.Terms[len(q.Terms)-1].Select
	if s == nil {
		return
	}
	n := len(s.Clauses)
	for n > 0 && s.Clauses[n-1].Place == InOrderBy {
		n--
	}
	q.Tail, s.Clauses = append(q.Tail, s.Clauses[n:]...), s.Clauses[:n]
}

// term reads one side of a set operation, and reports whether it is sure that the term ends at the cursor.
func (p *parser) term(q *Query, t *Term) bool {
	for p.kind() == Opaque && p.startsQuery(p.i+1) {
		p.i++
		q.Understood = false
	}
	tail := Select{}
	switch {
	case p.is(kwSelect), p.is(kwFrom) && p.has(fromFirst):
		t.Select = &Select{}
		return p.clauses(q, t.Select, true)
	case p.is(kwValues):
		t.Values = p.values()
	case p.opens(p.i, '('):
		t.Query = p.subquery()
	case p.is(kwWith) && p.startsCTE(p.i+1) && p.depth < MaxNesting:
		p.depth++
		t.Query = p.query()
		p.depth--
	default:
		q.Understood = false
		p.passOne()
		p.passOver(func() bool { return p.setOperatorEnd(p.i) > p.i })
		return false
	}
	sure := p.clauses(q, &tail, false)
	q.Tail = append(q.Tail, tail.Clauses...)
	return sure
}

func (p *parser) values() *Values {
	v := &Values{}
	from, rows := p.i, 0
	p.i++
	ends := func() bool { return p.atClauseEnd() || p.is(kwAs) || p.is(kwOn) }
	found := p.list(InValues, ends, func() {
		if rows++; !p.opens(p.i, '(') || p.holdsQuery(p.i) {
			p.expression(InValues)
			return
		}
		lost := p.lost
		p.inside(func() {
			p.list(InRow, p.done, func() {
				if rows > 1 {
					p.expression(InRow)
				} else {
					v.First = append(v.First, p.expr(InRow))
				}
			}, p.atItem)
		})
		if rows == 1 {
			v.Understood = p.lost == lost && !p.opaqueIn(from, p.i)
		}
	}, func() bool { return p.opens(p.i, '(') && (p.at(p.i+1).Kind != Word || p.at(p.i+1).word != plain) })
	if !found {
		p.reportEmpty(InValues, from, from+1)
	}
	v.Span = p.span(from, p.i)
	return v
}
