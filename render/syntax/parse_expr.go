package syntax

import (
	"slices"
	"strings"

	"github.com/nikolalohinski/gonja/v2/tokens"

	"dbtls/render/source"
	"dbtls/render/value"
)

// tuple parses an item, or several with commas between them.
func (p *parser) tuple(item func() Expr) Expr {
	first := item()
	if p.tok.typ != tokens.Comma {
		return first
	}
	items := []Expr{first}
	for p.accept(tokens.Comma) && p.tok.typ != tokens.EOF && p.tok.typ != tokens.RightParenthesis {
		items = append(items, item())
	}
	return &Tuple{p.from(first), items}
}

// expression parses the loosest form, the inline if.
//
// A chain such as a + b + c is parsed in a loop but makes a deep tree, so each link counts as
// a level of nesting. The function that owns the loop gives the levels back.
func (p *parser) expression() Expr {
	depth := p.depth
	x := p.or()
	for p.acceptWord("if") && p.deeper() {
		e := &Cond{Then: x, Cond: p.or()}
		if p.acceptWord("else") {
			e.Else = p.expression()
		}
		e.Place, x = p.from(x), e
	}
	p.depth = depth
	return x
}

func (p *parser) or() Expr { return p.binary(orLevel) }

// The levels at which operators bind, loosest first.
const (
	orLevel = iota + 1
	andLevel
	notLevel
	compareLevel
	sumLevel
	concatLevel
	productLevel
	powerLevel
)

type infix struct {
	level int
	op    value.Op
}

var infixes = [tokens.EOF + 1]infix{
	tokens.Equals:             {compareLevel, value.OpEq},
	tokens.Ne:                 {compareLevel, value.OpNe},
	tokens.LowerThan:          {compareLevel, value.OpLt},
	tokens.LowerThanOrEqual:   {compareLevel, value.OpLe},
	tokens.GreaterThan:        {compareLevel, value.OpGt},
	tokens.GreaterThanOrEqual: {compareLevel, value.OpGe},
	tokens.Addition:           {sumLevel, value.OpAdd},
	tokens.Subtraction:        {sumLevel, value.OpSub},
	tokens.Tilde:              {level: concatLevel},
	tokens.Multiply:           {productLevel, value.OpMul},
	tokens.Division:           {productLevel, value.OpDiv},
	tokens.FloorDivision:      {productLevel, value.OpFloorDiv},
	tokens.Modulo:             {productLevel, value.OpMod},
	tokens.Power:              {powerLevel, value.OpPow},
}

// infix returns the operator that comes next. Its level is zero if there is none.
func (p *parser) infix() infix {
	if p.tok.typ != tokens.Name {
		return infixes[p.tok.typ]
	}
	switch p.textOf(p.tok.Span) {
	case "or":
		return infix{level: orLevel}
	case "and":
		return infix{level: andLevel}
	case "in":
		return infix{compareLevel, value.OpIn}
	case "not":
		if len(p.rest) > 0 && p.textOf(p.rest[0].Span) == "in" {
			return infix{compareLevel, value.OpNotIn}
		}
	}
	return infix{}
}

// operand passes over the operator that comes next, and parses what follows it.
func (p *parser) operand(in infix) Expr {
	if in.op == value.OpNotIn {
		p.takeKeyword()
	}
	p.takeKeyword()
	return p.binary(in.level + 1)
}

// binary parses operators of the given level and tighter. All group from the left, also **.
func (p *parser) binary(level int) Expr {
	depth, start := p.depth, p.tok.Start
	var x Expr
	if level <= notLevel && p.acceptWord("not") && p.deeper() {
		operand := p.binary(notLevel)
		x = &Unary{place(start, p.end), value.OpNot, operand}
	} else {
		x = p.unary(true)
	}
	for in := p.infix(); in.level >= level && p.deeper(); in = p.infix() {
		switch in.level {
		case orLevel, andLevel:
			y := p.operand(in)
			x = &Logical{p.from(x), in.level == andLevel, x, y}
		case compareLevel:
			e := &Compare{Operands: append(make([]Expr, 0, 2), x)}
			for ; in.level == compareLevel; in = p.infix() {
				e.Ops, e.Operands = append(e.Ops, in.op), append(e.Operands, p.operand(in))
			}
			e.Place, x = p.from(x), e
		case concatLevel:
			parts := append(make([]Expr, 0, 3), x)
			for p.tok.typ == tokens.Tilde {
				parts = append(parts, p.operand(in))
			}
			x = &Concat{p.from(x), parts}
		default:
			y := p.operand(in)
			x = &Binary{p.from(x), in.op, x, y}
		}
	}
	p.depth = depth
	return x
}

// unary parses a signed operand. A filter after -x applies to the negated value.
func (p *parser) unary(withFilters bool) Expr {
	depth, start := p.depth, p.tok.Start
	var x Expr
	if sign := p.tok.typ; (sign == tokens.Subtraction || sign == tokens.Addition) && p.deeper() {
		p.advance()
		e := &Unary{Op: value.OpPos, X: p.unary(false)}
		if sign == tokens.Subtraction {
			e.Op = value.OpNeg
		}
		e.Place, x = place(start, p.end), e
	} else {
		x = p.primary()
	}
	x = p.postfix(x)
	for withFilters && (p.tok.typ == tokens.Pipe || p.tok.typ == tokens.LeftParenthesis || p.isWord("is")) && p.deeper() {
		switch {
		case p.accept(tokens.Pipe):
			x = p.filter(x, x.Extent().Start)
		case p.acceptWord("is"):
			x = p.test(x)
		default:
			x = p.call(x)
		}
	}
	p.depth = depth
	return x
}

func (p *parser) postfix(x Expr) Expr {
	for {
		next := p.tok.typ
		if next != tokens.Dot && next != tokens.LeftBracket && next != tokens.LeftParenthesis || !p.deeper() {
			return x
		}
		switch {
		case next == tokens.LeftParenthesis:
			x = p.call(x)
		case next == tokens.LeftBracket:
			x = p.index(x)
		case len(p.rest) > 0 && p.rest[0].typ == tokens.Integer:
			p.advance()
			key := p.primary()
			if c, ok := key.(*Const); ok && c.Value.Type() == "float" {
				p.fail(c.Span, "expected the name of an attribute, found a number with a fraction")
			}
			x = &Index{p.from(x), x, key}
		default:
			p.advance()
			name, span := p.word("the name of an attribute")
			if name == "" {
				span.End = span.Start
			}
			x = &Attr{p.from(x), x, name, span}
		}
	}
}

var constants = map[string]value.Value{
	"true": value.Bool(true), "True": value.Bool(true),
	"false": value.Bool(false), "False": value.Bool(false),
	"none": value.None, "None": value.None,
}

func (p *parser) primary() Expr {
	span := p.tok.Span
	switch p.tok.typ {
	case tokens.Name:
		name := p.textOf(span)
		if n := len(name); n == 4 || n == 5 {
			if v := constants[name]; v != nil {
				p.takeKeyword()
				return &Const{Place{span}, v}
			}
		}
		p.advance()
		return &Name{Place: Place{span}, Name: name}
	case tokens.String:
		return p.stringLiteral()
	case tokens.Integer:
		p.advance()
		if v := number(p.textOf(span)); v != nil {
			return &Const{Place{span}, v}
		}
		p.fail(span, "this number has more than %d digits", value.MaxDigits)
		return &Bad{Place{span}}
	case tokens.LeftParenthesis:
		return p.parenthesized()
	case tokens.LeftBracket:
		e := &List{}
		e.Span, _ = p.bracketed(tokens.RightBracket, true, func() { e.Items = append(e.Items, p.expression()) })
		return e
	case tokens.LeftBrace:
		e := &Dict{}
		e.Span, _ = p.bracketed(tokens.RightBrace, true, func() {
			key := p.expression()
			if !p.accept(tokens.Colon) {
				p.expected("':'")
			}
			e.Pairs = append(e.Pairs, Pair{key, p.expression()})
		})
		return e
	}
	p.expected("an expression")
	return &Bad{Place{p.gap()}}
}

func (p *parser) stringLiteral() Expr {
	e := &String{Place: Place{p.tok.Span}}
	e.Inner.Start = e.Start + 1
	parts := make([]string, 0, 1)
	for p.tok.typ == tokens.String {
		inner := source.Span{Start: p.tok.Start + 1, End: p.tok.End}
		if e.Closed = p.isClosed(p.tok); e.Closed {
			inner.End--
		} else {
			p.failString(p.tok)
		}
		text, err := decodeText(p.text, inner, true)
		if err != nil {
			p.fail(p.tok.Span, "%s", err)
		}
		parts = append(parts, text)
		e.End, e.Inner.End = p.tok.End, inner.End
		p.advance()
	}
	e.Value = strings.Join(parts, "")
	return e
}

func (p *parser) isClosed(t token) bool { return stringEnd(p.text[:t.End], t.Start) == t.End }

func (p *parser) failString(t token) {
	p.fail(t.Span, "this string is not closed: add %c", p.text[t.Start])
}

func (p *parser) parenthesized() Expr {
	var items []Expr
	comma := false
	span, _ := p.bracketed(tokens.RightParenthesis, true, func() {
		items = append(items, p.expression())
		comma = comma || p.tok.typ == tokens.Comma
	})
	if len(items) == 1 && !comma {
		return &Paren{Place{span}, items[0]}
	}
	return &Tuple{Place{span}, items}
}

var closerText = map[tokens.Type]string{tokens.RightParenthesis: ")", tokens.RightBracket: "]", tokens.RightBrace: "}"}

// bracketed parses the bracket that comes next, items with commas between them, and the closing bracket.
func (p *parser) bracketed(closer tokens.Type, trailingComma bool, item func()) (span source.Span, closed bool) {
	open := p.tok.Span
	if !p.deeper() {
		return open, false
	}
	p.advance()
	for more := p.tok.typ != closer; more && p.tok.typ != tokens.EOF; {
		before := len(p.rest)
		item()
		switch {
		case p.accept(tokens.Comma):
			more = p.tok.typ != closer || !trailingComma
		case p.tok.typ == closer || p.tok.typ == tokens.EOF:
			more = false
		default:
			// In a finished tag this is most likely an item that is being typed before another.
			p.expected("',' or '" + closerText[closer] + "'")
			more = p.tag.Closed && len(p.rest) < before
		}
	}
	p.depth--
	if closed = p.accept(closer); !closed {
		p.fail(open, "this '%s' is not closed: add '%s'", p.textOf(open), closerText[closer])
		p.gap()
	}
	return source.Span{Start: open.Start, End: p.end}, closed
}

func (p *parser) index(x Expr) Expr {
	var keys []Expr
	span, _ := p.bracketed(tokens.RightBracket, false, func() { keys = append(keys, p.subscript()) })
	if len(keys) == 1 {
		return &Index{p.from(x), x, keys[0]}
	}
	if slices.ContainsFunc(keys, func(key Expr) bool { _, ok := key.(*Slice); return ok }) {
		p.fail(span, "a slice must stand alone in its brackets")
	}
	return &Index{p.from(x), x, &Tuple{Place{span}, keys}}
}

func (p *parser) subscript() Expr {
	start := p.tok.Start
	bound := func() Expr {
		if next := p.tok.typ; next == tokens.Colon || next == tokens.RightBracket || next == tokens.Comma {
			return nil
		}
		return p.expression()
	}
	e := &Slice{}
	if p.tok.typ != tokens.Colon {
		e.Low = p.expression()
		start = e.Low.Extent().Start
	}
	if !p.accept(tokens.Colon) {
		return e.Low
	}
	if e.High = bound(); p.accept(tokens.Colon) {
		e.Step = bound()
	}
	e.Place = place(start, p.end)
	return e
}

func (p *parser) call(fn Expr) Expr {
	e := &Call{Fn: fn}
	p.arguments(&e.Arguments)
	e.Place = p.from(fn)
	return e
}

func (p *parser) arguments(a *Arguments) {
	var names nameSet
	var repeated *Arg
	var starred [3]bool
	reserved := false
	args := make([]*Arg, 0, 8)
	a.Parens, a.Closed = p.bracketed(tokens.RightParenthesis, true, func() {
		arg := p.argument()
		switch {
		case starred[2] || starred[1] && arg.Name == "" && arg.Stars < 2:
			p.fail(arg.Span, "this argument follows one that is unpacked with *: move it forward")
		case arg.Name == "" && arg.Stars == 0 && names.n > 0:
			p.fail(arg.Span, "this argument has no name but follows one that has: name it, or move it forward")
		case arg.Name != "":
			if !names.add(arg.Name) && repeated == nil {
				repeated = arg
			}
			reserved = reserved || pythonKeywords[arg.Name]
		}
		starred[arg.Stars] = true
		args = append(args, arg)
	})
	a.Args = slices.Clone(args)
	// When one name is a keyword of Python, Jinja passes them all in a dict, where the last of two wins.
	if repeated != nil && !reserved {
		p.fail(repeated.NameSpan, "the argument '%s' is given twice: remove one", repeated.Name)
	}
}

var pythonKeywords = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`False None True and as assert async await break class continue def del elif else
		except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield`) {
		set[word] = true
	}
	return set
}()

func (p *parser) argument() *Arg {
	arg := &Arg{}
	start := p.tok.Start
	switch {
	case p.accept(tokens.Multiply):
		arg.Stars = 1
	case p.accept(tokens.Power):
		arg.Stars = 2
	case p.tok.typ == tokens.Name && len(p.rest) > 0 && p.rest[0].typ == tokens.Assign:
		arg.Name, arg.NameSpan = p.word("")
		p.advance()
	}
	arg.Value = p.expression()
	arg.Place = place(min(start, arg.Value.Extent().Start), p.end)
	return arg
}

// filter parses what follows a pipe. The node starts at start.
func (p *parser) filter(x Expr, start int) *Filter {
	e := &Filter{X: x}
	e.Name, e.NameSpan = p.dottedWord("the name of a filter")
	if p.tok.typ == tokens.LeftParenthesis {
		p.arguments(&e.Arguments)
	}
	e.Place = place(min(start, e.NameSpan.Start), p.end)
	return e
}

// filters parses the rest of a block's chain of filters.
func (p *parser) filters(last *Filter) *Filter {
	depth := p.depth
	for p.accept(tokens.Pipe) && p.deeper() {
		last = p.filter(last, last.Start)
	}
	p.depth = depth
	return last
}

func (p *parser) test(x Expr) Expr {
	e := &Test{X: x, Negated: p.acceptWord("not")}
	e.Name, e.NameSpan = p.dottedWord("the name of a test")
	switch p.tok.typ {
	case tokens.LeftParenthesis:
		p.arguments(&e.Arguments)
	case tokens.Name, tokens.String, tokens.Integer, tokens.LeftBracket, tokens.LeftBrace:
		if p.isWord("is") {
			p.fail(p.tok.Span, "one test cannot follow another: put the first in parentheses")
		}
		if !p.isWord("else") && !p.isWord("or") && !p.isWord("and") {
			arg := p.postfix(p.primary())
			e.Args = []*Arg{{Place: Place{arg.Extent()}, Value: arg}}
		}
	}
	e.Place = p.from(x)
	return e
}

func (p *parser) dottedWord(what string) (string, source.Span) {
	name, span := p.word(what)
	if p.tok.typ != tokens.Dot {
		return name, span
	}
	parts := []string{name}
	for p.accept(tokens.Dot) {
		name, _ = p.word(what)
		parts = append(parts, name)
	}
	return strings.Join(parts, "."), source.Span{Start: span.Start, End: p.end}
}
