package sql

import "dbtls/render/source"

func (p *parser) statement() *Statement {
	s := &Statement{Span: source.Span{Start: p.endOf(p.i - 1), End: p.startOf(p.limit)}}
	lost := p.lost
	first := p.i
	for p.kind() == Opaque {
		p.i++
	}
	switch {
	case p.startsQuery(p.i) || p.holdsQuery(p.i) || p.setOperatorEnd(p.i) > p.i:
		p.i = first
		s.Query = p.query()
	case p.spells(p.i, "create"):
		s.Query = p.create()
	case p.spells(p.i, "insert"):
		s.Query = p.insert()
	case p.spells(p.i, "update", "delete"):
		p.change()
	}
	p.passOver(p.done)
	p.queries, p.refs = nil, p.refs[:0]
	s.Understood = s.Query != nil && s.Query.Understood && p.lost == lost
	return s
}

func (p *parser) create() *Query {
	table := -1
	for ; !p.done(); p.skip() {
		switch {
		case p.spells(p.i, "function", "procedure", "proc", "trigger", "macro", "rule", "task") && table < 0:
			return nil
		case p.spells(p.i, "table", "view") && table < 0:
			table = p.i
		case p.is(kwAs) && (p.startsQuery(p.i+1) || p.holdsQuery(p.i+1)):
			p.i++
			return p.query()
		case p.opens(p.i, '(') && p.spells(table, "table") && p.after(p.i) >= p.limit && p.at(p.i+1).Kind != Close && p.i-table < 10:
			p.nameList(InTable)
			return nil
		}
	}
	return nil
}

func (p *parser) insert() *Query {
	if p.spells(p.i+1, "all", "first") || p.spells(p.i+2, "all", "first") {
		// Each target has its own VALUES, and one query follows them all.
		p.passOver(func() bool { return p.is(kwSelect) })
	}
	for !p.done() {
		switch {
		case p.is(kwSelect) || p.is(kwValues) && !p.spells(p.i-1, "default") || p.holdsQuery(p.i) || p.is(kwWith) && p.startsCTE(p.i+1):
			return p.query()
		case p.opens(p.i, '(') && p.at(p.i-1).word == plain && p.at(p.i+1).Kind != Close && (p.at(p.after(p.i)).word == kwSelect || p.at(p.after(p.i)).word == kwValues):
			p.nameList(InColumns)
		default:
			p.skip()
		}
	}
	return nil
}

// change reads the SET list and the condition of an UPDATE or DELETE.
func (p *parser) change() {
	p.passOver(func() bool { return p.is(kwWhere) || p.spells(p.i, "set") })
	if p.acceptWord("set") {
		p.list(InSet, p.atClauseEnd, func() { p.expression(InSet) }, nil)
	}
	p.passOver(func() bool { return p.is(kwWhere) })
	if p.is(kwWhere) {
		p.condition(InWhere, new([]Expr))
	}
}
