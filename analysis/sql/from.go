package sql

// from reads a FROM clause, whose keyword is at the cursor.
func (p *parser) from(s *Select) {
	at := p.i
	p.i++
	if p.atClauseEnd() && !p.is(kwSelect) && p.clauseAt(p.i) != InQuery {
		p.reportEmpty(InFrom, at, at+1)
		p.lost++
	}
	p.tables(s, at)
}

// tables reads tables and joins. The FROM is at the index given.
func (p *parser) tables(s *Select, from int) {
	start, lost := p.i, p.lost
	endsList := func() bool { return p.atClauseEnd() || p.joinEnd(p.i) > p.i }
	wanted := true
	var join Table
	joinAt := -1
	if p.spells(p.i, "cross") && p.at(p.i+1).word == kwJoin {
		p.report(DanglingOperator, Leading, InFrom, p.i, p.i+2)
	}
	for !p.atClauseEnd() {
		switch to := p.joinEnd(p.i); {
		case p.kind() == Comma:
			p.comma(InFrom, start, endsList)
			wanted = true
		case to > p.i && (!wanted || p.is(kwJoin) || p.at(p.i-1).Kind == Comma):
			join, wanted = Table{Joined: true, Natural: p.is(kwNatural), Lateral: p.spells(to-1, "apply")}, true
			for joinAt = p.i; p.i < to; p.i++ {
				join.Filters = join.Filters || p.spells(p.i, "semi", "anti")
				if p.is(kwArray) || p.spells(p.i, "right") && p.spells(p.i+1, "semi", "anti") {
					p.lost++
				}
			}
		case wanted:
			p.table(s, join, from)
			join, wanted = Table{}, false
		case p.is(kwOn):
			p.condition(InOn, &s.Clauses)
		case p.is(kwUsing) && p.opens(p.i+1, '(') && len(s.From) > 0:
			p.i++
			s.From[len(s.From)-1].Using = p.nameList(InUsing)
		case (p.is(kwAnd) || p.is(kwOr)) && p.lost == lost && !p.opaqueIn(p.i-1, p.i):
			p.report(DanglingCondition, Leading, InFrom, p.i, p.i+1).Related = p.span(from, from+1)
			p.i++
			s.Clauses = append(s.Clauses, p.expr(InWhere))
		case p.holdsQuery(p.i) && p.lost == lost:
			return
		default:
			p.passOne()
			p.passOver(func() bool { return p.kind() == Comma || p.is(kwOn) || endsList() })
		}
	}
	if join.Joined && p.at(p.i-1).word == kwJoin && p.lost == lost && (p.done() || p.is(kwWhere)) {
		p.report(DanglingOperator, Trailing, InFrom, joinAt, p.i)
	}
	if wanted && p.at(p.i-1).Kind != Comma {
		p.lost++
	}
}

func (p *parser) table(s *Select, t Table, from int) {
	start := p.i
	if p.is(kwLateral) && p.startsOperand(p.i+1) {
		p.i++
		t.Lateral = true
	}
	if p.spells(p.i, "only") && p.at(p.i+1).Kind == Word && p.at(p.i+1).word == plain {
		p.i++
	}
	switch {
	case p.holdsQuery(p.i) || p.opens(p.i, '(') && p.at(p.i+1).word == kwValues && p.at(p.i+2).Kind == Close:
		t.Kind, t.Query = Derived, p.subquery()
	case p.opens(p.i, '('):
		p.inside(func() {
			if p.done() {
				p.reportEmpty(InQuery, p.i-2, p.i-1)
			}
			// Other statements may stand here too, such as DuckDB's PIVOT and DESCRIBE.
			if p.spells(p.i, "pivot", "unpivot", "pivot_wider", "pivot_longer", "describe", "summarize", "show", "table") || p.kind() == Opaque {
				return
			}
			p.tables(s, from)
		})
		if t.Natural || t.Filters || p.is(kwUsing) {
			p.lost++
		}
		if !p.is(kwAs) && !p.isTableAlias() {
			return
		}
		p.lost++
	case p.is(kwValues) && p.startsQuery(p.i):
		t.Kind, t.Query = Derived, p.bareValues()
	case p.isName(p.i):
		p.namedTable(&t)
	case p.kind() == String:
		p.i++
	default:
		p.passOne()
	}
	p.tableAlias(&t)
	t.Span = p.span(start, p.i)
	s.From = append(s.From, &t)
}

// pivot reads the IN lists in the bracket of a PIVOT or UNPIVOT, which is at the cursor.
func (p *parser) pivot() {
	p.inside(func() {
		for !p.done() {
			p.passOver(func() bool { return p.is(kwIn) })
			if in := p.i; p.accept(kwIn) && p.opens(p.i, '(') && !p.holdsQuery(p.i) {
				p.inside(func() {
					if !p.unreadList(InList, p.done) {
						p.reportEmpty(InList, in, in+1)
					}
				})
			}
		}
	})
}

// bareValues reads VALUES where it stands in a FROM clause with no brackets.
func (p *parser) bareValues() *Query {
	v := p.values()
	return &Query{Span: v.Span, Terms: []Term{{Values: v}}, Understood: true, WithUnderstood: true}
}

func (p *parser) namedTable(t *Table) {
	t.Kind, t.Name = Named, p.dotted()
	// The rest of my-project.dataset.table or of database..table.
	for (p.kind() == Dot || p.text(p.i) == "-") && p.touchesPrevious(p.i) {
		t.Kind = Unread
		for p.i++; (p.isName(p.i) || p.kind() == Number || p.is(opStar)) && p.touchesPrevious(p.i); {
			p.i++
		}
	}
	for _, part := range t.Name {
		if part.Opaque {
			t.Kind = Unread
		}
	}
	if p.opens(p.i, '(') && (!p.holdsQuery(p.i) || !p.startsLine(p.i)) {
		lost := p.lost
		t.Kind, t.Args = Function, p.collect(InFrom, func() form { return p.call(t.Name[len(t.Name)-1]) })
		p.lost = lost
	}
}

func (p *parser) isTableAlias() bool {
	if p.spells(p.i, "pivot", "unpivot", "tablesample", "sample", "match_recognize", "match_condition", "at", "before", "changes") &&
		(p.at(p.i+1).Kind == Open || p.at(p.i+1).Kind == Number || p.at(p.i+1).Kind == Word && p.at(p.i+1).word == plain) {
		return false
	}
	if p.is(kwOther) && p.startsOperand(p.i+1) || p.startsStatement(p.i) {
		return false
	}
	return p.isBareAlias(p.i) && p.at(p.i+1).word != kwAs
}

func (p *parser) tableAlias(t *Table) {
	if p.is(kwWith) && p.spells(p.i+1, "ordinality") {
		p.i += 2
	}
	if p.is(kwAs) && p.isName(p.i+1) && !p.endsClause(p.i+1) {
		p.i++
	} else if !p.isTableAlias() {
		return
	}
	if t.Alias = p.name(); t.Alias.Opaque {
		p.lost++
	}
	if p.opens(p.i, '(') && !p.holdsQuery(p.i) {
		t.Columns = p.nameList(InColumns)
	}
	if p.is(kwWith) && p.opens(p.i+1, '(') {
		p.i++
		p.skip()
	}
}
