package eval

import (
	"slices"
	"sync"

	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// itemSize is what one element of a list is charged, in bytes.
const itemSize = 16

func (c *compiler) expr(e syntax.Expr) expr {
	c.cost++
	// The parser bounds brackets and chains each on their own, and chains within brackets multiply.
	if c.depth >= syntax.MaxNesting {
		c.refuse(e.Extent(), CodeLimit, "", "this expression is nested more than %d levels deep: simplify it", syntax.MaxNesting)
		return nil
	}
	c.depth++
	x := c.exprOfKind(e)
	c.depth--
	return x
}

func (c *compiler) exprOfKind(e syntax.Expr) expr {
	switch e := e.(type) {
	case *syntax.Name:
		return c.name(e)
	case *syntax.String:
		return c.stringLiteral(e)
	case *syntax.Const:
		return constant(e.Value)
	case *syntax.Paren:
		return c.expr(e.X)
	case *syntax.List:
		return c.sequence(e.Items, func(items []value.Value) value.Value { return &value.List{Items: items} })
	case *syntax.Tuple:
		return c.sequence(e.Items, func(items []value.Value) value.Value { return &value.Tuple{Items: items} })
	case *syntax.Dict:
		return c.dict(e)
	case *syntax.Attr:
		return c.attr(e)
	case *syntax.Index:
		return c.index(e)
	case *syntax.Call:
		return c.call(e, nil)
	case *syntax.Filter:
		return c.filter(e, c.expr(e.X))
	case *syntax.Test:
		return c.test(e)
	case *syntax.Unary:
		return c.unary(e.Op, c.expr(e.X), e.Span)
	case *syntax.Binary:
		return c.binary(e)
	case *syntax.Logical:
		return c.logical(e)
	case *syntax.Concat:
		return c.concat(e)
	case *syntax.Compare:
		return c.compare(e)
	case *syntax.Cond:
		return c.cond(e)
	}
	c.refuse(e.Extent(), CodeSyntax, "", "an expression is missing here")
	return nil
}

func (c *compiler) exprs(list []syntax.Expr) []expr {
	code := make([]expr, len(list))
	for i, e := range list {
		code[i] = c.expr(e)
	}
	return code
}

// evaluate appends the values of the expressions.
func evaluate(a *activation, code []expr, values []value.Value) ([]value.Value, error) {
	for _, x := range code {
		v, err := x(a)
		if err != nil {
			return nil, err
		}
		values = append(values, v)
	}
	return values, nil
}

func constant(v value.Value) expr {
	return func(*activation) (value.Value, error) { return v, nil }
}

func (c *compiler) stringLiteral(e *syntax.String) expr {
	var plain value.Value = value.S(e.Value)
	if e.Value == "" {
		return constant(plain)
	}
	file := c.file
	if e.Value != file.Text[e.Inner.Start:e.Inner.End] {
		mapped := sync.OnceValue(func() sourcemap.Text { return e.Mapped(file) })
		return func(a *activation) (value.Value, error) {
			if !a.t.config.Map || !a.t.Track(len(mapped().Segments)) {
				return plain, nil
			}
			segments := slices.Clone(mapped().Segments)
			for i := range segments {
				segments[i].Frame = a.t.Frame()
			}
			return value.String{Text: e.Value, Map: &segments}, nil
		}
	}
	return func(a *activation) (value.Value, error) {
		if !a.t.config.Map || !a.t.Track(1) {
			return plain, nil
		}
		return whole(e.Value, sourcemap.Segment{From: file.At(e.Inner), Frame: a.t.Frame()}), nil
	}
}

// whole returns text that has one origin.
func whole(text string, origin sourcemap.Segment) value.String {
	m := &struct {
		list []sourcemap.Segment
		one  [1]sourcemap.Segment
	}{}
	origin.Span = source.Span{End: len(text)}
	m.one[0] = origin
	m.list = m.one[:]
	return value.String{Text: text, Map: &m.list}
}

// keyExpr compiles a value that is only compared or looked up, and so needs no provenance.
func (c *compiler) keyExpr(e syntax.Expr) expr {
	if s, ok := e.(*syntax.String); ok {
		return constant(value.S(s.Value))
	}
	return c.expr(e)
}

func (c *compiler) sequence(items []syntax.Expr, build func([]value.Value) value.Value) expr {
	code := c.exprs(items)
	return func(a *activation) (value.Value, error) {
		values, err := evaluate(a, code, make([]value.Value, 0, len(code)))
		if err != nil {
			return nil, err
		}
		return build(values), a.t.charge(0, (len(code)+2)*itemSize)
	}
}

func (c *compiler) dict(e *syntax.Dict) expr {
	code := make([]expr, 0, 2*len(e.Pairs))
	for _, p := range e.Pairs {
		code = append(code, c.expr(p.Key), c.expr(p.Value))
	}
	at := c.at(e.Span)
	return func(a *activation) (value.Value, error) {
		d := value.NewDictSize(len(e.Pairs))
		for i := 0; i < len(code); i += 2 {
			k, v, err := both(a, code[i], code[i+1])
			if err != nil {
				return nil, err
			}
			a.t.site = at
			if err := d.Put(a.t, k, v); err != nil {
				return nil, a.t.fail(at, err)
			}
		}
		return d, a.t.charge(0, (2*len(code)+4)*itemSize)
	}
}

func both(a *activation, x, y expr) (left, right value.Value, err error) {
	if left, err = x(a); err == nil {
		right, err = y(a)
	}
	return left, right, err
}

// blame is the place of an operand if it is undefined, and otherwise that of the operation.
func blame(operand value.Value, operandAt, at *source.Location) *source.Location {
	if value.IsUndefined(operand) {
		return operandAt
	}
	return at
}

func (c *compiler) attr(e *syntax.Attr) expr {
	x, ownerAt, at := c.expr(e.X), c.at(e.X.Extent()), c.at(e.Span)
	return func(a *activation) (value.Value, error) {
		owner, err := x(a)
		if err != nil {
			return nil, err
		}
		a.t.site = at
		v, err := value.GetAttr(a.t, owner, e.Name)
		return a.found(blame(owner, ownerAt, at), v, err)
	}
}

func (c *compiler) index(e *syntax.Index) expr {
	if s, ok := e.Key.(*syntax.Slice); ok {
		return c.slice(e, s)
	}
	x, key, ownerAt, at := c.expr(e.X), c.keyExpr(e.Key), c.at(e.X.Extent()), c.at(e.Span)
	return func(a *activation) (value.Value, error) {
		owner, k, err := both(a, x, key)
		if err != nil {
			return nil, err
		}
		a.t.site = at
		v, err := value.GetItem(a.t, owner, k)
		return a.found(blame(owner, ownerAt, at), v, err)
	}
}

func (c *compiler) slice(e *syntax.Index, s *syntax.Slice) expr {
	var code []expr
	for _, part := range []syntax.Expr{e.X, s.Low, s.High, s.Step} {
		if part == nil {
			code = append(code, constant(value.None))
		} else {
			code = append(code, c.expr(part))
		}
	}
	at := c.at(e.Span)
	return func(a *activation) (value.Value, error) {
		parts, err := evaluate(a, code, make([]value.Value, 0, 4))
		if err != nil {
			return nil, err
		}
		a.t.site = at
		v, err := value.Slice(a.t, parts[0], parts[1], parts[2], parts[3])
		return a.t.placed(at, v, err)
	}
}

func (c *compiler) unary(op value.Op, x expr, span source.Span) expr {
	at := c.at(span)
	return func(a *activation) (value.Value, error) {
		v, err := x(a)
		if err != nil {
			return nil, err
		}
		if b, ok := v.(value.Bool); ok && op == value.OpNot {
			return !b, nil
		}
		a.t.site = at
		v, err = value.Unary(a.t, op, v)
		return a.t.placed(at, v, err)
	}
}

func (c *compiler) binary(e *syntax.Binary) expr {
	x, y, at := c.expr(e.X), c.expr(e.Y), c.at(e.Span)
	operate := value.Binary
	if e.Op == value.OpPow && c.err == nil && isConstant(e.X, true) && !isConstant(e.Y, true) {
		operate = signedPower
	}
	return func(a *activation) (value.Value, error) {
		left, right, err := both(a, x, y)
		if err != nil {
			return nil, err
		}
		a.t.site = at
		v, err := operate(a.t, e.Op, left, right)
		return a.t.placed(at, v, err)
	}
}

// signedPower is a constant to a variable power. Jinja writes the constant into Python code without
// parentheses, so that (-2) ** n comes out as -(2 ** n).
func signedPower(t value.Thread, op value.Op, base, exponent value.Value) (value.Value, error) {
	if negative, _ := value.Compare(t, value.OpLt, base, value.Int(0)); !value.Truth(negative) {
		return value.Binary(t, op, base, exponent)
	}
	v, err := value.Unary(t, value.OpNeg, base)
	if err == nil {
		v, err = value.Binary(t, op, v, exponent)
	}
	if err != nil {
		return nil, err
	}
	return value.Unary(t, value.OpNeg, v)
}

func (c *compiler) logical(e *syntax.Logical) expr {
	x, y, at := c.expr(e.X), c.expr(e.Y), c.at(e.X.Extent())
	return func(a *activation) (value.Value, error) {
		left, err := x(a)
		if err != nil {
			return nil, err
		}
		if !value.IsUnknown(left) {
			if value.Truth(left) == e.And {
				return y(a)
			}
			return left, nil
		}
		if !e.And || !a.t.truth(at, left) {
			return left, nil
		}
		// Whatever the unknown is, the whole is false if the other side is.
		right, err := y(a)
		if err != nil || !value.Truth(right) {
			return right, err
		}
		return left, nil
	}
}

func (c *compiler) concat(e *syntax.Concat) expr {
	code, at, escapes := c.exprs(e.Parts), c.at(e.Span), never
	if c.escape.setting != nil && !c.escape.computed && !isConstant(e, true) {
		escapes = c.escapes()
	}
	return func(a *activation) (value.Value, error) {
		parts, err := evaluate(a, code, make([]value.Value, 0, 8))
		if err != nil {
			return nil, err
		}
		a.t.site = at
		var v value.Value
		if escapes(a) && slices.ContainsFunc(parts, value.IsMarkup) {
			v, err = joinEscaped(a.t, value.Markup{}, parts)
		} else {
			v, err = value.Concat(a.t, parts...)
		}
		return a.t.placed(at, v, err)
	}
}

func (c *compiler) compare(e *syntax.Compare) expr {
	code := make([]expr, len(e.Operands))
	for i, operand := range e.Operands {
		code[i] = c.keyExpr(operand)
	}
	at := c.at(e.Span)
	return func(a *activation) (value.Value, error) {
		left, err := code[0](a)
		if err != nil {
			return nil, err
		}
		var result value.Value = value.Bool(true)
		for i, op := range e.Ops {
			right, err := code[i+1](a)
			if err != nil {
				return nil, err
			}
			a.t.site = at
			v, err := value.Compare(a.t, op, left, right)
			switch {
			case err != nil || !value.Truth(v):
				return a.t.placed(at, v, err)
			case value.IsUnknown(v):
				result = v
				if i+1 < len(e.Ops) && !a.t.truth(at, v) {
					return v, nil
				}
			}
			left = right
		}
		return result, nil
	}
}

// noElse has no name, since printing it is what the template means to do.
var noElse = &value.Undefined{Hint: "the condition of an inline if is false, and it has no else"}

func (c *compiler) cond(e *syntax.Cond) expr {
	outer := c.conditional
	c.conditional = true
	cond, then, otherwise := c.expr(e.Cond), c.expr(e.Then), constant(noElse)
	if e.Else != nil {
		otherwise = c.expr(e.Else)
	}
	c.conditional = outer
	condAt, at := c.at(e.Cond.Extent()), c.at(e.Span)
	return func(a *activation) (value.Value, error) {
		test, err := cond(a)
		if err != nil {
			return nil, err
		}
		chosen := otherwise
		if a.t.truth(condAt, test) {
			chosen = then
		}
		v, err := chosen(a)
		if u, ok := test.(*value.Unknown); ok && err == nil {
			return a.t.doubted(v, u, at), nil
		}
		return v, err
	}
}

// doubted returns an unknown that shows as the value which a guess chose.
func (t *Thread) doubted(v value.Value, cause *value.Unknown, at *source.Location) value.Value {
	if value.IsUnknown(v) {
		return v
	}
	t.site = at
	shown := value.ToString(t, v)
	if shown.Map == nil && shown.Text != "" {
		origin := sourcemap.Segment{From: *at, Kind: sourcemap.Placeholder, Frame: t.Frame()}
		if _, ok := value.AsString(v); ok {
			origin.Kind = sourcemap.Computed
		}
		shown = whole(shown.Text, origin)
	}
	return &value.Unknown{Shown: shown, Reason: cause.Reason}
}
