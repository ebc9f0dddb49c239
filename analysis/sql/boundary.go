package sql

import "strings"

// clauseAt returns the clause that the token at i opens, or "". A clause that the parser does not read is InQuery.
func (p *parser) clauseAt(i int) Place {
	next := p.at(i + 1)
	switch p.at(i).word {
	case kwFrom:
		// Some dialects let a column be called from.
		if next.word != kwAs && next.word != kwFrom && next.Kind != Operator && (next.Kind != Comma || !p.has(logicalCalls)) {
			return InFrom
		}
	case kwWhere:
		return InWhere
	case kwHaving:
		return InHaving
	case kwGroup:
		return placeIf(next.word == kwBy, InGroupBy)
	case kwOrder:
		return placeIf(next.word == kwBy, InOrderBy)
	case kwQualify:
		return placeIf(p.startsOperand(i+1), InQualify)
	case kwWindow:
		return placeIf(p.isName(i+1) && p.at(i+2).word == kwAs && p.isWindowBody(i+3), InWindow)
	case kwLimit, kwOffset:
		isCount := next.Kind == Number || next.Kind == Parameter || next.Kind == Opaque || next.Kind == Open && !p.touchesPrevious(i+1)
		return placeIf(isCount || next.word == kwAll || next.word == kwConstant, InLimit)
	case kwFetch:
		return placeIf(p.spells(i+1, "first", "next"), InLimit)
	case kwOtherBy:
		return placeIf(next.word == kwBy, InQuery)
	case kwInto:
		return placeIf(p.startsOperand(i+1), InQuery)
	case kwOther:
		return placeIf(p.spells(i, "returning", "prewhere") && p.at(i-1).Kind != Comma && p.at(i-1).word != kwSelect && p.startsOperand(i+1), InQuery)
	case kwFor:
		return placeIf(p.spells(i+1, "update", "share", "no", "key", "xml", "json", "browse", "read"), InQuery)
	case opPipe:
		return InQuery
	}
	return ""
}

func placeIf(holds bool, place Place) Place {
	if holds {
		return place
	}
	return ""
}

func (p *parser) isWindowBody(i int) bool { return p.opens(i, '(') || p.at(i).Kind == Word }

// setOperatorEnd returns the index after the set operator that starts at i, or i if none does.
func (p *parser) setOperatorEnd(i int) int {
	j := i
	for j < i+2 && p.spells(j, "full", "left", "inner", "outer") {
		j++
	}
	w := p.at(j).word
	if w != kwUnion && w != kwIntersect && w != kwExcept && w != kwMinus {
		return i
	}
	j++
	bare := j
	if w := p.at(j).word; w == kwAll || w == kwDistinct {
		j++
	}
	if p.spells(j, "strict") {
		j++
	}
	switch {
	case p.at(j).word == kwBy && p.spells(j+1, "name"):
		j += 2
	case p.spells(j, "corresponding"):
		j++
	}
	if w := p.at(j).word; j > bare+1 && (w == kwBy || w == kwOn) && p.opens(j+1, '(') {
		j = p.after(j + 1)
	}
	if next := p.at(j); j == bare && (!p.startsQuery(j) || next.word == kwFrom && w == kwMinus) && !p.holdsQuery(j) {
		// The word may be a name, or the EXCEPT of a star.
		isName := next.Kind == Comma || next.Kind == Operator || next.word == kwAs || next.word == kwFrom
		if isName || w == kwMinus || w == kwExcept && next.Kind != end && next.Kind != Opaque {
			return i
		}
	}
	return j
}

// joinEnd returns the index after the JOIN, with the words before it, that starts at i, or i if none does.
func (p *parser) joinEnd(i int) int {
	for j := i; j < i+5; j++ {
		switch p.at(j).word {
		case kwJoin:
			return j + 1
		case kwJoinKind, kwNatural, kwArray, kwAll:
		default:
			if j > i && p.spells(j, "apply") && p.spells(j-1, "cross", "outer") || j == i+1 && p.spells(j, "hash", "merge", "loop") && p.at(j+1).word == kwJoin {
				return j + 1
			}
			return i
		}
	}
	return i
}

// endsClause reports whether the token at i ends the clause before it.
func (p *parser) endsClause(i int) bool {
	switch t := p.at(i); t.word {
	case plain:
		return t.Kind == end || t.Kind == Semicolon
	case kwSelect:
		return true
	case kwUnion, kwIntersect, kwExcept, kwMinus, kwJoinKind:
		return p.setOperatorEnd(i) > i
	}
	return p.clauseAt(i) != ""
}

func (p *parser) atClauseEnd() bool { return p.endsClause(p.i) }

// endsOperand reports whether the token at i is one that no expression can start with or run over.
func (p *parser) endsOperand(i int) bool {
	switch t := p.at(i); t.word {
	case kwAs, kwThen, kwWhen, kwElse, kwOn:
		return true
	case kwJoin, kwJoinKind, kwNatural, kwArray:
		return p.joinEnd(i) > i || p.endsClause(i)
	default:
		return t.Kind == Comma || p.endsClause(i)
	}
}

// startsOperand is a guess from one token, for telling a keyword from a name that is spelt like it.
func (p *parser) startsOperand(i int) bool {
	switch t := p.at(i); t.word {
	case kwFrom, kwWhere, kwGroup, kwOrder, kwHaving, kwUnion, kwSelect, kwAs, kwAnd, kwOr, kwOn, kwIs, kwIn, kwBetween,
		kwThen, kwWhen, kwElse, kwEnd, kwDirection, kwJoin, kwUsing, kwLimit:
		return false
	case kwInfix, kwJoinKind:
		return p.opens(i+1, '(') && p.touchesPrevious(i+1)
	default:
		return t.Kind >= Word && t.Kind <= Opaque || t.Kind == Open
	}
}

// startsQuery reports whether the token at i is the first keyword of a query.
func (p *parser) startsQuery(i int) bool {
	switch p.at(i).word {
	case kwSelect:
		return true
	case kwWith:
		return !p.endsOperand(i+1) || p.at(i+1).word == kwSelect || p.at(i+1).Kind == Comma
	case kwValues:
		next := p.at(i + 1).Kind
		return next == Open || next == Opaque || next == Number || next == String
	case kwFrom:
		return p.has(fromFirst) && p.clauseAt(i) != ""
	}
	return false
}

// holdsQuery reports whether the token at i opens a bracket that holds a query and nothing else.
func (p *parser) holdsQuery(i int) bool {
	for n := 0; n < MaxNesting && p.opens(i, '('); n++ {
		i++
		if w := p.at(i).word; p.startsQuery(i) || w == kwUnion && p.at(i+1).Kind != Comma {
			return true
		}
		if !p.opens(i, '(') {
			return false
		}
		switch next := p.at(p.after(i)); next.word {
		case kwUnion, kwIntersect, kwExcept, kwMinus, kwSelect, kwOrder, kwLimit:
		default:
			if next.Kind != Close && next.Kind != end && !p.opens(p.after(i), '(') {
				return false
			}
		}
	}
	return false
}

// startsItem reports whether the token at i surely starts an expression, and is not a keyword unknown to the parser.
func (p *parser) startsItem(i int) bool {
	switch t := p.at(i); t.Kind {
	case Number, QuotedName, String:
		return true
	case Word:
		if p.spells(i+1, "sets") || p.spells(i-1, "current") || p.at(i-1).word == opStar || p.startsStatement(i) {
			return false
		}
		return t.word == kwCase || p.spells(i, "null") || t.word == plain && (p.at(i+1).Kind == Dot || p.usedAsName(i))
	}
	return false
}

// usedAsName reports whether the word at i also stands where only a name or a function can.
func (p *parser) usedAsName(i int) bool {
	if p.names == nil {
		p.names = wordSet{}
		for n := 1; n < len(p.Tokens); n++ {
			t, before := p.Tokens[n], p.Tokens[n-1]
			if t.Kind == Word && t.word == plain && (before.Kind == Comma || before.Kind == Dot || before.word == kwSelect || before.word == kwAs) {
				p.names[strings.ToLower(p.TextOf(t))] = true
			}
		}
	}
	return p.names.has(p.text(i))
}

// startsStatement reports whether the word at i opens a statement in a dialect that needs no semicolon before one.
func (p *parser) startsStatement(i int) bool {
	return p.has(looseStatements) && p.depth == 0 && p.at(i+1).Kind != Dot && statementWords.has(p.text(i))
}

var statementWords = newWordSet(`alter begin break close commit continue create deallocate declare delete drop else end exec execute
	fetch go goto grant if insert merge open print raiserror return revoke rollback set throw truncate update use waitfor while`)
