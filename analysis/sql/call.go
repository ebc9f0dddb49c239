package sql

import (
	"slices"
	"strings"
)

var (
	casts = newWordSet("cast try_cast safe_cast")
	// generators may give several columns, unless one alias names their result.
	generators = newWordSet("unnest explode explode_outer posexplode posexplode_outer inline inline_outer stack json_tuple")
	// listFunctions take one or more plain expressions, with no keywords among them.
	listFunctions = newWordSet("coalesce greatest least concat_ws")
)

// call reads the arguments of a function, whose bracket is at the cursor.
func (p *parser) call(name Name) form {
	f := form{kind: Call, name: name}
	if p.holdsQuery(p.i) && p.at(p.i+1).word != kwFrom && p.at(p.i+1).word != kwValues {
		p.queries = append(p.queries, p.subquery())
		return f
	}
	open, lower := p.i, strings.ToLower(name.Text)
	place := InCall
	switch lower {
	case "coalesce":
		place = InCoalesce
	case "rollup", "cube":
		place = InGroupBy
	case "columns", "untuple":
		p.spreads++
		p.doubts++
	}
	p.inside(func() {
		switch {
		case casts[lower]:
			if inner := p.expression(InCall); p.accept(kwAs) {
				f = castOf(inner, p.typeName())
			}
		case listFunctions[lower]:
			if !p.operands(place) {
				p.reportEmpty(place, open-1, open)
			}
		default:
			p.arguments(place, lower)
		}
	})
	return f
}

func (p *parser) arguments(place Place, function string) {
	if p.is(kwDistinct) || p.is(kwAll) && p.startsOperand(p.i+1) {
		p.i++
	}
	ends := func() bool { return p.done() || p.clauseAt(p.i) == InOrderBy }
	p.list(place, ends, func() { p.argument(function) }, nil)
	if !p.done() {
		p.keys(InOrderBy, func() bool { return p.done() || p.clauseAt(p.i) == InLimit }, func() { p.expression(InOrderBy) })
	}
}

func (p *parser) argument(function string) {
	next := p.at(p.i + 1)
	switch {
	case function == "with":
		// BigQuery names values for the last argument here.
		p.doubts++
	case next.word == opNamed && function == "unnest":
		p.spreads++
		p.i += 2
	case next.word == opNamed, next.word == kwFrom && function == "extract":
		p.i += 2
	case function == "trim":
		p.acceptWord("both", "leading", "trailing")
		p.accept(kwFrom)
	case p.isName(p.i) && (next.Kind == Comma || next.Kind == end) && mayBeWord(function, p.text(p.i)):
		p.ref(keep(&p.nameSlab, []Name{p.name()}), true)
		return
	}
	params := p.lambda()
	p.expression(InCall)
	for p.is(kwFrom) || p.is(kwFor) {
		p.i++
		p.expression(InCall)
	}
	p.bind(params, -1)
	if p.is(kwAs) && p.isName(p.i+1) {
		p.i += 2
	}
}

// mayBeWord reports whether a name that is a whole argument of a function may be no column, but a part of a date, a type or a mode.
func mayBeWord(function, name string) bool {
	about := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(function, part) })
	}
	switch {
	case about("date", "time", "trunc", "extract", "_day", "round"):
		name = strings.ToLower(strings.Trim(name, `"[]`))
		return dateParts[name] || dateParts[strings.TrimSuffix(name, "s")] || strings.HasPrefix(name, "epoch") || strings.HasPrefix(name, "sql_tsi_")
	case about("char", "binary"):
		return strings.EqualFold(name, "max")
	}
	return about("convert", "week", "normalize", "xml", "identifier", "identity", "get_format")
}

var dateParts = newWordSet(`millennium millennia mil century centuries cent c decade dec year y yy yyy yyyy yr isoyear iso_year yearofweek yearofweekiso
	quarter q qq qtr month m mm mon week w ww wk woy wy weekofyear isoweek iso_week isowk isoww week_iso weekiso weekofyeariso weekofyear_iso
	day d dd dayofmonth dayofweek weekday dow dw dayofweekiso dayofweek_iso weekday_iso dow_iso dw_iso isodow dayofyear yearday doy dy date time datetime
	hour h hh hr minute mi min n second s ss sec millisecond ms msec millisec msecond millisecon microsecond us usec mcs microsec usecond
	nanosecond ns nsec nanosec nsecond timezone timezone_hour timezone_minute tzh tzm tzoffset tz`)

// lambda reads the head of a lambda, if one is at the cursor, and brings its parameters into scope.
func (p *parser) lambda() (params []string) {
	from, to := p.i, p.after(p.i)
	switch {
	case p.spells(p.i, "lambda") && p.isName(p.i+1):
		from++
		for to = from + 1; p.at(to).Kind == Comma && p.isName(to+1) && to < from+8; {
			to += 2
		}
		if p.at(to).word != opColon {
			return nil
		}
	case p.at(to).word != opArrow:
		return nil
	case p.at(to+1).Kind == String:
		// This is more often a look-up in JSON.
		p.doubts++
		return nil
	case !p.isName(from) && (!p.opens(from, '(') || to > from+16):
		return nil
	}
	for i := from; i < to; i++ {
		if p.isName(i) {
			p.i = i
			params = append(params, strings.ToLower(p.name().Text))
		}
	}
	p.i = to + 1
	p.bind(params, 1)
	return params
}

func (p *parser) bind(params []string, change int) {
	for _, name := range params {
		if p.bound == nil {
			p.bound = map[string]int{}
		}
		p.bound[name] += change
	}
}

func (p *parser) ref(parts []Name, doubtful bool) {
	if p.bound == nil || p.bound[strings.ToLower(parts[0].Text)] == 0 {
		p.refs = append(p.refs, Ref{Parts: parts, Doubtful: doubtful})
	}
}

// brackets reads an operand in brackets: a query, an expression, a row, an array or a struct.
func (p *parser) brackets() (f form) {
	open := p.i
	switch {
	case p.holdsQuery(open):
		p.queries = append(p.queries, p.subquery())
	case p.opens(open, '['):
		p.inside(func() { p.operands(InArray) })
	case p.opens(open, '{'):
		p.inside(func() { p.list(InStruct, p.done, p.entry, nil) })
	default:
		items, before := 0, p.at(open-1).word
		p.inside(func() {
			p.list(InBrackets, p.done, func() { f = p.expression(InBrackets); items++ }, nil)
			if p.i == open+1 && (before == kwWhere || before == kwAnd || before == kwOr || before == kwOn || before == kwWhen) {
				p.reportEmpty(InBrackets, open, open+1)
			}
		})
		if items != 1 {
			return form{}
		}
	}
	return f
}

func (p *parser) entry() {
	if p.at(p.i+1).word == opColon {
		p.i += 2
	} else {
		p.doubts++
	}
	p.expression(InStruct)
}

func (p *parser) subscript() {
	for !p.done() {
		if from := p.i; !p.accept(opColon) {
			if p.expression(InBrackets); p.i == from {
				return
			}
		}
	}
}

// window reads what the brackets of OVER or WITHIN GROUP hold.
func (p *parser) window() {
	atFrame := func() bool {
		next := p.at(p.i + 1)
		return p.spells(p.i, "rows", "range", "groups") && (next.word == kwBetween || next.word == kwInterval || next.Kind == Number || next.Kind == Opaque || p.spells(p.i+1, "unbounded", "current"))
	}
	ends := func() bool { return p.done() || p.clauseAt(p.i) == InOrderBy || atFrame() }
	if p.isName(p.i) && p.at(p.i+1).word != kwBy && !atFrame() {
		p.i++
	}
	if p.is(kwPartition) && p.at(p.i+1).word == kwBy {
		p.keys(InPartitionBy, ends, func() { p.expression(InPartitionBy) })
	}
	if p.clauseAt(p.i) == InOrderBy {
		p.keys(InOrderBy, ends, func() { p.expression(InOrderBy) })
	}
	if atFrame() {
		p.i = p.limit
	}
}
