package sql

// form is the outermost form of an expression.
type form struct {
	kind ExprKind
	name Name
	typ  string
}

// expr reads an expression that stands on its own in a clause.
func (p *parser) expr(place Place) Expr {
	return p.collect(place, func() form { return p.expression(place) })
}

// collect gathers the references and queries that read comes upon.
func (p *parser) collect(place Place, read func() form) Expr {
	start, lost, doubts, refs, queries := p.i, p.lost, p.doubts, len(p.refs), len(p.queries)
	f := read()
	e := Expr{Span: p.span(start, p.i), Place: place, Kind: f.kind, Name: f.name, Type: f.typ, Refs: keep(&p.refSlab, p.refs[refs:])}
	e.Queries = append(e.Queries, p.queries[queries:]...)
	e.Understood = p.lost == lost && p.doubts == doubts && !p.opaqueIn(start, p.i)
	if (e.Kind == Column || e.Kind == CastColumn) && len(e.Refs) != 1 {
		e.Kind = Other
	}
	p.refs, p.queries = p.refs[:refs], p.queries[:queries]
	return e
}

// expression reads operands and operators in turn, for as long as they come. Precedence matters
// neither to faults nor to references, so there is no tree and a long chain needs no recursion.
func (p *parser) expression(place Place) form {
	start := p.i
	operator := -1
	for {
		for p.prefix(place, start, operator) {
			operator = p.i - 1
		}
		if p.endsOperand(p.i) {
			p.reportDangling(place, start, operator)
			return form{}
		}
		from := p.i
		f := p.operand()
		if p.i == from {
			if from > start {
				p.doubts++
			}
			return form{}
		}
		f = p.postfixes(f)
		if !p.infix() {
			if from > start {
				return form{}
			}
			return f
		}
		operator = p.i - 1
	}
}

// prefix steps over an operator that stands where an operand belongs.
func (p *parser) prefix(place Place, start, operator int) bool {
	switch t := p.at(p.i); {
	case t.word == kwAnd || t.word == kwOr:
		if p.has(logicalCalls) && p.opens(p.i+1, '(') && p.touchesPrevious(p.i+1) {
			return false
		}
		if before := p.at(operator).word; before == kwAnd || before == kwOr {
			p.report(DanglingCondition, Doubled, place, p.i, p.i+1)
		} else if p.i == start {
			p.report(DanglingCondition, Leading, place, p.i, p.i+1)
		} else {
			p.reportDangling(place, start, operator)
		}
	case t.word == opBinary && p.i == start && p.text(p.i) == "||":
		p.report(DanglingOperator, Leading, place, p.i, p.i+1)
	case t.word == kwNot, t.word == opSign:
	case t.word == plain && t.Kind == Word:
		return p.startsOperand(p.i+1) && p.at(p.i+1).Kind == Word && p.acceptWord("prior", "connect_by_root", "binary", "variadic", "symmetric")
	case t.Kind == Operator && t.word != opStar && t.word != opColon && t.word != opPipe && p.text(p.i) != "?":
		p.doubts++
	default:
		return false
	}
	p.i++
	return true
}

// reportDangling reports the operator at an index, which no operand follows.
func (p *parser) reportDangling(place Place, start, operator int) {
	if operator < 0 {
		return
	}
	p.doubts++
	if n := len(p.Faults); operator == start || n > 0 && p.Faults[n-1].Start == p.startOf(operator) {
		return
	}
	switch p.at(operator).word {
	case kwAnd, kwOr:
		p.report(DanglingCondition, Trailing, place, operator, operator+1)
	case opSign, opBinary, opStar, opEquals, opCompare:
		// The angle brackets of a type look like comparisons.
		if p.text(operator) != ">" || place != InCall && place != InBrackets {
			p.report(DanglingOperator, Trailing, place, operator, operator+1)
		}
	}
}

// infix steps over an operator that joins two operands.
func (p *parser) infix() bool {
	i := p.i
	if p.at(i).word == kwNot {
		i++
	}
	switch t := p.at(i); t.word {
	case kwAnd, kwOr:
	case kwBetween, kwIn:
		p.comparisons++
	case kwIs:
		// Only IS DISTINCT FROM is left to join operands.
		for p.at(i).word != kwFrom && i < p.limit-1 {
			i++
		}
		p.comparisons++
	case kwInfix:
		switch {
		case p.spells(i, "at") && p.spells(i+1, "time"), p.spells(i, "operator") && p.opens(i+1, '('):
			i = p.after(i + 1)
			if p.spells(i, "zone") {
				i++
			}
			p.i = min(i, p.limit)
			return true
		case p.spells(i+1, "to", "of", "like"):
			i++
		case p.endsOperand(i+1) || p.spells(i, "at", "operator", "member", "sounds"):
			return false
		}
		p.comparisons++
	case opEquals, opCompare:
		p.comparisons++
	case opPipe, opColon:
		return false
	default:
		if t.Kind != Operator || i > p.i {
			return false
		}
	}
	p.i = i + 1
	return true
}

func (p *parser) operand() form {
	switch t := p.at(p.i); t.Kind {
	case Number, Parameter:
		p.i++
	case String:
		for p.i++; p.kind() == String && (p.has(joinsStrings) || p.has(joinsLines) && p.startsLine(p.i)); {
			p.i++
		}
	case Open:
		return p.brackets()
	case Operator:
		if t.word == opColon && p.touchesPrevious(p.i+1) && p.isName(p.i+1) {
			p.i += 2
		} else if t.word == opStar {
			p.star()
		} else if t.word == plain {
			p.i++
		}
	case Word, QuotedName, Opaque:
		return p.named()
	}
	return form{}
}

// named reads an operand that starts with a word.
func (p *parser) named() form {
	t, next := p.at(p.i), p.at(p.i+1)
	switch {
	case t.word == kwCase && next.Kind != Comma && next.word != kwAs && next.word != kwFrom:
		p.caseExpression()
		return form{}
	case t.word == kwConstant && next.Kind != Open:
		p.i++
		return form{}
	case t.word == kwInterval && p.interval():
		return form{}
	case t.word == kwArray && p.opens(p.i+1, '['), p.opens(p.i+1, '{') && p.spells(p.i, "map"):
		p.i++
		return p.brackets()
	case next.Kind == Operator && p.src[next.Start] == '<' && p.spells(p.i, "array", "struct", "map", "range") && p.isName(p.i+2):
		if p.typeName(); p.kind() == Open {
			p.brackets()
		} else if p.kind() == String {
			p.i++
		}
		return form{}
	case t.Kind == Word && p.typedLiteral():
		return form{}
	}
	parts := p.dotted()
	if p.opens(p.i, '(') && !p.spells(p.i+1, "+") || p.opens(p.i, '(') && p.at(p.i+2).Kind != Close {
		return p.call(parts[len(parts)-1])
	}
	p.ref(parts, len(parts) == 1 && t.Kind == Word && t.word != plain)
	return form{kind: Column}
}

// typedLiteral reads a literal such as date '2024-01-01'.
func (p *parser) typedLiteral() bool {
	i := p.i + 1
	if p.at(i).Kind == Word && p.spells(i, "with", "without") && p.spells(i+2, "zone") {
		i += 3
	} else if p.spells(i, "precision", "varying") {
		i++
	}
	// An alias in quotes looks the same, but not with AS after it and a line end before it.
	if p.at(i).Kind != String || p.startsLine(i) && p.at(i+1).word == kwAs && !typeWords.has(p.text(p.i)) {
		return false
	}
	if !typeWords.has(p.text(p.i)) {
		p.doubts++
	}
	p.i = i + 1
	return true
}

var typeWords = newWordSet(`date time timestamp timestamptz timestamp_ntz timestamp_ltz timestamp_tz datetime json jsonb numeric bignumeric decimal double
	real float varchar char character text uuid int integer bigint boolean bool varbinary uint256 int256`)

func (p *parser) interval() bool {
	next := p.at(p.i + 1)
	if !p.startsOperand(p.i+1) && next.word != opSign || p.endsOperand(p.i+1) || p.depth >= MaxNesting {
		return false
	}
	p.i++
	p.depth++
	if next.Kind == String {
		p.i++
	} else {
		p.expression(InBrackets)
	}
	p.depth--
	for p.is(kwUnit) || next.Kind != String && p.spells(p.i, "isoweek", "isoyear", "day_hour", "year_month") {
		if p.i++; p.opens(p.i, '(') {
			p.skip()
		}
		if p.spells(p.i, "to") || (p.kind() == Number || p.kind() == String) && p.at(p.i+1).word == kwUnit {
			p.i++
		}
	}
	return true
}

func (p *parser) caseExpression() {
	from := p.i
	p.i++
	if p.depth >= MaxNesting {
		p.lost++
		return
	}
	p.depth++
	defer func() { p.depth-- }()
	if !p.is(kwEnd) || p.at(p.i+1).word == kwWhen {
		p.expression(InCase)
	}
	if (p.is(kwElse) || p.is(kwEnd)) && !p.opaqueIn(from, p.i) {
		p.reportEmpty(InCase, from, from+1)
	}
	for !p.accept(kwEnd) {
		switch next := p.at(p.i + 1).word; {
		case p.is(kwWhen) && next == kwThen:
			p.report(DanglingCondition, Trailing, InCase, p.i, p.i+1)
			p.i++
		case p.is(kwWhen), p.is(kwThen), p.is(kwElse):
			p.i++
			p.expression(InCase)
		case p.kind() == Comma && (next == kwWhen || next == kwElse || next == kwEnd && !p.opaqueIn(from, p.i)):
			p.report(DanglingComma, Trailing, InCase, p.i, p.i+1)
			p.i++
		case p.atClauseEnd() || p.is(kwAs):
			p.lost++
			return
		default:
			p.passOne()
		}
	}
}

// postfixes reads what may follow an operand and leave an operand.
func (p *parser) postfixes(f form) form {
	for {
		t, next := p.at(p.i), p.at(p.i+1)
		switch {
		case t.Kind == Comma:
			return f
		case t.word == opCast:
			p.i++
			f = castOf(f, p.typeName())
			continue
		case t.word == kwOver && p.opens(p.i+1, '('):
			p.i++
			p.inside(p.window)
			continue
		case t.word == kwOver && p.isName(p.i+1) && !p.endsOperand(p.i+1), t.word == kwPostfix && p.spells(p.i+1, "nulls"),
			t.word == kwFrom && p.spells(p.i+1, "first", "last") && (p.at(p.i+2).word == kwOver || p.at(p.i+2).word == kwPostfix):
			p.i += 2
			continue
		case t.word == kwFilter && p.opens(p.i+1, '(') && f.kind == Call:
			p.i++
			p.inside(func() { p.accept(kwWhere); p.expression(InWhere) })
			continue
		case t.word == kwWithin && next.word == kwGroup && p.opens(p.i+2, '('):
			p.i += 2
			p.inside(p.window)
			continue
		case t.Kind == Dot:
			p.field()
		case t.word == opColon && p.has(colonPaths) && (p.isName(p.i+1) || next.Kind == String || p.opens(p.i+1, '[')):
			if p.i++; p.kind() != Open {
				p.i++
			}
		case p.opens(p.i, '['):
			p.inside(p.subscript)
		case p.opens(p.i, '(') && p.spells(p.i+1, "+") && p.at(p.i+2).Kind == Close:
			p.skip()
		case p.opens(p.i, '(') && f.kind == Call && p.touchesPrevious(p.i):
			p.call(Name{})
		case t.word == kwIs && p.test(), (t.word == kwIn || t.word == kwNot && next.word == kwIn) && p.inList():
			p.comparisons++
		case t.word == kwPostfix && p.spells(p.i, "isnull", "notnull") && next.Kind != Open:
			p.i++
		case t.word == kwNot && p.spells(p.i+1, "null"), t.word == kwInfix && p.spells(p.i, "collate") && !p.endsOperand(p.i+1):
			p.i += 2
		case t.word == kwJoinKind && p.spells(p.i, "global") && (next.word == kwIn || next.word == kwNot):
			p.i++
		case t.word == kwUnit && p.at(p.i-1).Kind == Number && (next.word == kwAs || next.Kind == Operator):
			p.i++
		default:
			return f
		}
		f = form{}
	}
}

func castOf(f form, typ string) form {
	if f.kind == Column || f.kind == CastColumn {
		return form{kind: CastColumn, typ: typ}
	}
	return form{kind: Cast, typ: typ}
}

// field reads a dot and the field, method or star after it.
func (p *parser) field() {
	p.i++
	switch {
	case p.is(opStar):
		p.star()
		p.doubts++
		p.spreads++
	case (p.isName(p.i) || p.kind() == Number || p.kind() == Parameter || p.kind() == String) && (p.touchesPrevious(p.i) || p.is(plain)):
		if name := p.name(); p.opens(p.i, '(') {
			p.call(name)
		}
	default:
		p.doubts++
	}
}

// test reads IS NULL and its like. It leaves IS DISTINCT FROM.
func (p *parser) test() bool {
	i := p.i + 1
	if p.at(i).word == kwNot {
		i++
	}
	if p.at(i).word == kwDistinct && p.at(i+1).word == kwFrom {
		return false
	}
	if p.i = i; p.at(i).word != kwConstant {
		p.doubts++
	}
	if p.isName(i) && !p.endsOperand(i) {
		p.i++
	}
	return true
}

// inList reads IN with a list in brackets. It leaves IN with anything else.
func (p *parser) inList() bool {
	in := p.i
	if p.is(kwNot) {
		in++
	}
	if !p.opens(in+1, '(') || p.holdsQuery(in+1) {
		return false
	}
	p.i = in + 1
	p.inside(func() {
		if !p.operands(InList) {
			p.reportEmpty(InList, in, in+1)
		}
	})
	return true
}

// typeName reads a type, and returns it as it is written, or nothing if a placeholder is part of it.
func (p *parser) typeName() string {
	from := p.i
	if !p.isName(p.i) || p.endsOperand(p.i) {
		p.doubts++
		return ""
	}
	p.dotted()
	for {
		switch {
		case p.opens(p.i, '(') && p.spells(p.i-1, "row", "struct", "object", "tuple"):
			lost := p.lost
			p.inside(func() { p.unreadList(InColumns, p.done) })
			p.lost = lost
		case p.opens(p.i, '('), p.opens(p.i, '[') && p.after(p.i) <= p.i+3:
			p.skip()
		case p.spells(p.i, "precision", "varying", "unsigned"), p.is(kwUnit) && p.spells(p.i-1, "interval", "to"), p.spells(p.i, "to") && p.at(p.i+1).word == kwUnit:
			p.i++
		case p.spells(p.i, "with", "without") && p.spells(p.i+1, "time", "local"):
			for n := 0; n < 4 && !p.done() && !p.spells(p.i-1, "zone"); n++ {
				p.i++
			}
		case p.kind() == Operator && p.text(p.i)[0] == '<' && p.spells(p.i-1, "array", "struct", "map", "range"):
			p.angles()
		case p.opaqueIn(from, p.i):
			return ""
		default:
			s := p.span(from, p.i)
			return p.Text[s.Start:s.End]
		}
	}
}

func (p *parser) angles() {
	for depth := 0; !p.done(); {
		if p.kind() == Operator {
			for _, c := range p.text(p.i) {
				switch c {
				case '<':
					depth++
				case '>':
					depth--
				}
			}
		}
		if p.skip(); depth <= 0 {
			return
		}
	}
}
