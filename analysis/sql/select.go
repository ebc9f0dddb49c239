package sql

import "dbtls/render/source"

// clauses reads the clauses of a SELECT, or with whole unset just those that may follow a bracket.
// It reports whether the last clause was read to its end.
func (p *parser) clauses(q *Query, s *Select, whole bool) (sure bool) {
	start := p.i
	s.FromUnderstood, sure = true, true
	type seenClause struct {
		place    Place
		from, to int
		// strays is the count when the clause began.
		strays int
	}
	seen := make([]seenClause, 0, 10)
	selected, strays := false, 0
	for {
		place, from := p.clauseAt(p.i), p.i
		if p.is(kwSelect) && whole && !selected {
			place, selected = InSelect, true
		}
		if place == "" || p.is(opPipe) || !whole && place != InOrderBy && place != InLimit {
			break
		}
		to := from + 1
		if p.at(to).word == kwBy {
			to++
		}
		if place != InQuery && (place != InLimit || p.is(kwLimit)) {
			n := 0
			for n < len(seen) && seen[n].place != place {
				n++
			}
			if n == len(seen) {
				if last := seen[max(n-1, 0):]; place == InWhere && len(last) > 0 && last[0].place != InSelect && last[0].place != InFrom &&
					last[0].place != InWindow && sure && strays == 0 && !p.opaqueIn(last[0].from, from) {
					p.report(MisplacedClause, Doubled, place, from, to).Related = p.span(last[0].from, last[0].to)
				}
				seen = append(seen, seenClause{place, from, to, strays})
			} else if first := seen[n]; strays == first.strays && !p.opaqueIn(first.from, from) {
				p.report(DuplicateClause, Doubled, place, from, to).Related = p.span(first.from, first.to)
			}
		}
		lost := p.lost
		p.clause(s, place)
		if p.holdsQuery(p.i) && p.lost == lost {
			break
		}
		if !p.atClauseEnd() {
			p.passOver(p.atClauseEnd)
		}
		// What was passed over may have begun another query or statement.
		sure = p.lost == lost || p.at(p.i-1).Kind == Close && p.depth > 0
		if p.lost != lost && (p.depth == 0 || place == InLimit || place == InQuery) {
			strays++
		}
		if place == InQuery {
			s.FromUnderstood = false
		}
	}
	if whole && !selected {
		s.Items, s.ItemsUnderstood = []Item{{Star: &Star{Span: p.span(start, start+1)}}}, true
	}
	if p.is(opPipe) {
		q.Understood = false
	}
	s.Span = source.Span{Start: p.startOf(start), End: p.startOf(p.i)}
	return sure
}

func (p *parser) clause(s *Select, place Place) {
	switch place {
	case InSelect:
		p.selectList(s)
	case InFrom:
		start, lost := p.i, p.lost
		p.from(s)
		s.FromUnderstood = s.FromUnderstood && p.lost == lost && !p.hasBareOpaque(start)
	case InWhere, InHaving, InQualify:
		p.condition(place, &s.Clauses)
	case InGroupBy, InOrderBy:
		p.keys(place, p.atClauseEnd, func() { s.Clauses = append(s.Clauses, p.expr(place)) })
	case InWindow:
		p.i++
		p.list(place, p.atClauseEnd, func() {
			if p.at(p.i+1).word == kwAs && p.opens(p.i+2, '(') {
				p.i += 2
				s.Clauses = append(s.Clauses, p.collect(place, func() form { p.inside(p.window); return form{} }))
			}
		}, nil)
	case InLimit:
		p.i++
		for p.kind() == Number || p.kind() == Comma || p.spells(p.i, "all", "null", "first", "next", "row", "rows", "only", "percent") {
			p.i++
		}
	default:
		from := p.i
		p.passOne()
		if p.spells(from, "cluster", "distribute", "sort") && p.accept(kwBy) && !p.unreadList(InKeys, p.atClauseEnd) {
			p.reportEmpty(InKeys, from, from+2)
		}
	}
}

// condition reads the keyword at the cursor and the condition after it.
func (p *parser) condition(place Place, into *[]Expr) {
	at := p.i
	p.i++
	if p.endsOperand(p.i) && p.kind() != Comma {
		p.report(DanglingCondition, Trailing, place, at, p.i)
		return
	}
	*into = append(*into, p.expr(place))
	for p.i > at+1 && p.startsCondition(p.i) {
		from, comparisons, lost := p.i, p.comparisons, p.lost
		*into = append(*into, p.expr(place))
		if p.comparisons == comparisons || p.lost != lost || !p.endsOperand(p.i) && !p.startsCondition(p.i) {
			p.lost++
			return
		}
		p.reportMissing(DanglingCondition, place, "and", from)
	}
	if place != InOn && p.kind() == Comma && p.endsClause(p.i+1) {
		p.comma(place, at, p.atClauseEnd)
	}
}

func (p *parser) startsCondition(i int) bool {
	next := p.at(i + 1).word
	return p.startsItem(i) || p.at(i).Kind == Word && p.at(i).word == plain && (next == opEquals || next == opCompare || next == kwIs)
}

func (p *parser) selectList(s *Select) {
	from := p.i
	p.i++
	known := p.quantifiers(s)
	lost, gaps := p.lost, 0
	exact, first := true, len(p.items)
	found := p.list(InSelect, p.atClauseEnd, func() {
		start, lost, spreads := p.i, p.lost, p.spreads
		item := p.item()
		if p.spreads != spreads || item.Kind == Call && item.Alias.Text == "" && generators.has(item.Name.Text) {
			exact = false
		}
		if p.i > start {
			p.items = append(p.items, item)
		}
		if item.Star == nil {
			// What an expression passes over inside its brackets leaves the list itself known.
			p.lost = lost
		}
		exact = exact && !p.hasBareOpaque(start)
	}, func() bool {
		follows := p.followsItem(&p.items[len(p.items)-1])
		if follows {
			gaps++
		}
		return follows
	})
	s.Items, p.items = append(s.Items, p.items[first:]...), p.items[:first]
	if !found {
		p.reportEmpty(InSelect, from, from+1)
	}
	s.ItemsUnderstood = known && exact && p.lost == lost
	// Missing commas leave no doubt about where the list ends.
	if p.lost == lost+gaps {
		p.lost = lost
	}
}

// quantifiers reads what stands between SELECT and its list, and reports whether the items are then the result's columns.
func (p *parser) quantifiers(s *Select) bool {
	known := true
	for {
		switch {
		case p.is(kwDistinct) && p.at(p.i+1).word == kwOn && p.opens(p.i+2, '('):
			p.i += 2
			s.Clauses = append(s.Clauses, p.collect(InOrderBy, p.brackets))
		case p.is(kwDistinct), p.is(kwAll) && (p.startsOperand(p.i+1) || p.at(p.i+1).word == opStar):
			p.i++
		case p.is(kwTop) && (p.at(p.i+1).Kind == Number || p.at(p.i+1).Kind == Opaque || p.opens(p.i+1, '(')):
			p.i++
			p.skip()
			p.acceptWord("percent")
			if p.is(kwWith) && p.spells(p.i+1, "ties") {
				p.i += 2
			}
		case p.is(kwAs) && p.at(p.i+1).Kind == Word:
			p.i++
			p.dotted()
			known = false
		case p.is(kwWith) && p.at(p.i+1).Kind == Word:
			if p.i += 2; p.acceptWord("options") {
				p.skip()
			}
		case p.Dialect == unknown && selectHints.has(p.text(p.i)):
			p.i++
			known = false
		default:
			return known
		}
	}
}

var selectHints = newWordSet(`distinctrow high_priority straight_join sql_small_result sql_big_result sql_buffer_result
	sql_cache sql_no_cache sql_calc_found_rows`)

func (p *parser) item() (item Item) {
	start := p.i
	if item.Star = p.star(); item.Star != nil {
		item.Span, item.Place = p.span(start, p.i), InSelect
		return item
	}
	if next := p.at(p.i + 1).word; (p.isName(p.i) || p.kind() == String) && (next == opColon && p.has(prefixAliases) || next == opEquals && p.has(equalsAliases)) {
		item.Alias = p.name()
		p.i++
	}
	item.Expr = p.expr(InSelect)
	switch {
	case p.i == start:
	case p.is(kwAs) && (p.isName(p.i+1) || p.at(p.i+1).Kind == String) && !p.typedSoFar(p.i+1):
		p.i++
		item.Alias = p.name()
	case p.isBareAlias(p.i) && !p.opensNextItem(p.i, item.Name):
		item.Alias = p.name()
	}
	return item
}

// typedSoFar reports whether the FROM at i, which follows an AS, is the clause and not an alias.
func (p *parser) typedSoFar(i int) bool {
	return p.at(i).word == kwFrom && p.startsOperand(i+1)
}

func (p *parser) isBareAlias(i int) bool {
	switch t := p.at(i); t.word {
	case kwCase, kwWith, kwUsing, kwAnd, kwOr, kwNot, kwFor, kwLateral, kwConstant:
		return t.word != kwWith && p.has(anyBareAlias) && (p.at(i+1).Kind == Comma || p.at(i+1).word == kwFrom)
	default:
		return (t.Kind == Word || t.Kind == QuotedName) && !p.endsOperand(i)
	}
}

// opensNextItem reports whether the name at i, which could be an alias, is rather the start of another item.
// On one line it might also be an operator that the parser does not know, so more proof is needed there.
func (p *parser) opensNextItem(i int, call Name) bool {
	next := p.at(i + 1)
	switch {
	case next.Kind == Dot:
		return true
	case next.Kind == Open && p.spells(i, call.Text):
		return true
	case p.at(i).Kind == Word && p.at(i).word != plain && p.at(i).word != kwUnit:
		return false
	case next.Kind == Comma || p.endsClause(i+1):
		return false
	case p.startsLine(i):
		return next.Kind == Open && p.touchesPrevious(i+1) || next.word == kwAs || next.Kind == Operator || p.startsLine(i+1) && p.isName(i+1)
	}
	return p.at(i).Kind == QuotedName
}

// followsItem reports whether what stands after a select item is another one.
func (p *parser) followsItem(last *Item) bool {
	t, next := p.at(p.i), p.at(p.i+1)
	if p.startsStatement(p.i) || p.spells(p.i, "exclude") && next.Kind != Comma || t.word == kwCase && p.endsOperand(p.i+1) && next.word != kwWhen {
		return false
	}
	aliased := last.Alias.End > last.End && p.at(p.i-2).word == kwAs
	switch {
	case t.Kind == String:
		return aliased || next.word == kwAs
	case t.Kind == Open:
		return aliased && !p.touchesPrevious(p.i) && p.at(p.after(p.i)).word == kwAs
	case t.Kind == Number:
		return aliased || p.startsLine(p.i) || next.word == kwAs && last.Alias.End == 0
	case t.Kind != Word && t.Kind != QuotedName:
		return false
	case t.Kind == QuotedName || next.Kind == Dot || t.word == kwCase:
		return aliased || last.Alias.End == 0 || p.startsLine(p.i)
	case t.word != plain && t.word != kwUnit && t.word != kwConstant:
		return aliased && (t.word == kwJoinKind && next.Kind == Open || next.Kind == Comma || next.word == kwAs)
	case aliased:
		// Two bare words may be a clause that the parser does not know.
		return next.Kind != Word || next.word != plain || p.startsLine(p.i+1)
	case last.Star != nil:
		return p.startsLine(p.i) && (next.Kind == Comma || next.word == kwAs || next.word == kwFrom || next.Kind == Open && p.at(p.after(p.i+1)).word == kwAs)
	}
	return p.startsLine(p.i) || last.Alias.End == 0 && next.Kind == Open
}

// star reads a star with its qualifier and modifiers, if one is at the cursor.
func (p *parser) star() *Star {
	i := p.i
	for i < p.i+8 && p.isName(i) && p.at(i+1).Kind == Dot {
		i += 2
	}
	if p.at(i).word != opStar {
		return nil
	}
	s := &Star{Span: p.span(i, i+1)}
	for p.i < i {
		s.Qualifier = append(s.Qualifier, p.name())
		p.i++
	}
	p.i++
	for p.starModifier(s) {
	}
	return s
}

func (p *parser) starModifier(s *Star) bool {
	var item func()
	switch {
	case p.setOperatorEnd(p.i) > p.i || !p.startsOperand(p.i+1):
		return false
	case p.is(kwExcept) || p.spells(p.i, "exclude"):
		if p.i++; p.kind() == Open {
			s.Except = append(s.Except, p.nameList(InStar)...)
			return true
		}
		item = func() {
			if p.isName(p.i) {
				s.Except = append(s.Except, p.name())
			}
		}
	case p.acceptWord("replace"):
		item = func() {
			e := p.expr(InSelect)
			if p.accept(kwAs) && p.isName(p.i) {
				s.Replace = append(s.Replace, Item{Expr: e, Alias: p.name()})
			}
		}
	case p.acceptWord("rename"):
		item = func() {
			if p.isName(p.i) && p.at(p.i+1).word == kwAs && p.isName(p.i+2) {
				from := p.name()
				p.i++
				s.Rename = append(s.Rename, Rename{from, p.name()})
			}
		}
	default:
		return false
	}
	if from := p.i; p.kind() != Open {
		item()
		if p.opaqueIn(from, p.i) {
			p.lost++
		}
	} else {
		p.inside(func() {
			if !p.list(InStar, p.done, item, nil) {
				p.reportEmpty(InStar, from-1, from)
			}
		})
	}
	return true
}
