package eval

import (
	"strings"
	"sync"

	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// stmt compiles a statement. It returns nil for one that does nothing.
func (c *compiler) stmt(s syntax.Stmt) stmt {
	switch s := s.(type) {
	case *syntax.Data:
		return c.unlessExtended(c.data(s))
	case *syntax.Raw:
		return c.body(s.Body)
	case *syntax.Output:
		return c.unlessExtended(c.print(s.Value, s.Span))
	case *syntax.Print:
		return c.unlessExtended(c.printAll(s))
	case *syntax.Do:
		x := c.expr(s.Value)
		return func(a *activation) error {
			_, err := x(a)
			return err
		}
	case *syntax.If:
		return c.ifStatement(s)
	case *syntax.For:
		return c.forStatement(s)
	case *syntax.Break:
		return func(*activation) error { return errBreak }
	case *syntax.Continue:
		return func(*activation) error { return errContinue }
	case *syntax.Set:
		return assignment(c.expr(s.Value), c.target(s.Target))
	case *syntax.SetBlock:
		return c.setBlock(s)
	case *syntax.With:
		return c.recorded(s, c.with(s))
	case *syntax.FilterBlock:
		return c.recorded(s, c.printText(c.filtered(s.Body, s.Filter, c.inner()), s.Filter.Span, s.Open.Span))
	case *syntax.Autoescape:
		return c.autoescape(s)
	case *syntax.Macro:
		return c.macroStatement(s)
	case *syntax.CallBlock:
		return c.recorded(s, c.callBlock(s))
	case *syntax.Block:
		return c.recorded(s, c.block(s))
	case *syntax.Extends:
		return c.extendsStatement(s)
	case *syntax.Include:
		return c.recorded(s, c.include(s))
	case *syntax.Import:
		return assignment(c.module(s.Template, s.WithContext, s.Span), c.variable(s.Target.Name, s.Target.Span, false))
	case *syntax.FromImport:
		return c.fromImport(s)
	}
	c.refuse(s.Extent(), CodeSyntax, "", "this tag has a syntax error")
	return nil
}

// recorded logs each run of a block statement.
func (c *compiler) recorded(s syntax.Stmt, code stmt) stmt {
	file := c.file
	return func(a *activation) error {
		m := a.t.mark()
		err := code(a)
		a.t.endBlock(m, file, s)
		return err
	}
}

func (c *compiler) data(s *syntax.Data) stmt {
	at := c.at(s.Span)
	var mapped func() sourcemap.Text
	if s.Text != at.Text() {
		mapped = sync.OnceValue(func() sourcemap.Text { return s.Mapped(at.File) })
	}
	return func(a *activation) error {
		t := a.t
		if err := t.reserve(len(s.Text), at); err != nil {
			return err
		}
		switch {
		case !t.config.Map:
		case mapped != nil:
			t.appendSegments(mapped().Segments, t.Frame())
		default:
			span := source.Span{Start: len(t.text), End: len(t.text) + len(s.Text)}
			t.segments = sourcemap.Append(t.segments, sourcemap.Segment{Span: span, From: *at, Frame: t.Frame()})
		}
		t.write(s.Text)
		return nil
	}
}

func (c *compiler) print(e syntax.Expr, tagSpan source.Span) stmt {
	at, tag := c.at(e.Extent()), c.at(tagSpan)
	x := c.printable(e, at)
	return func(a *activation) error {
		t := a.t
		m := t.mark()
		v, err := x(a)
		if err != nil {
			return err
		}
		err = t.print(v, at, tag)
		t.placeGuesses(m)
		if t.tracing(len(t.text) - m.text) {
			t.log.Prints = append(t.log.Prints, Print{*tag, t.Frame(), v, string(t.text[m.text:])})
		}
		return err
	}
}

func (c *compiler) printAll(s *syntax.Print) stmt {
	code := make([]stmt, len(s.Values))
	for i, v := range s.Values {
		code[i] = c.print(v, s.Span)
	}
	return func(a *activation) error { return runAll(a, code) }
}

func runAll(a *activation, code []stmt) error {
	for _, s := range code {
		if err := s(a); err != nil {
			return err
		}
	}
	return nil
}

// printText prints the result of a call or filter block, which Jinja does not convert to text.
func (c *compiler) printText(x expr, span, tagSpan source.Span) stmt {
	at, tag := c.at(span), c.at(tagSpan)
	return func(a *activation) error {
		v, err := x(a)
		if err != nil {
			return err
		}
		u, _ := v.(*value.Undefined)
		if _, ok := value.AsString(v); !ok && !value.IsUnknown(v) && (u == nil || !u.Lenient) {
			return a.t.failf(at, CodeRender, "", "this block must give a string, but gives a value of type %s", v.Type())
		}
		return a.t.print(v, at, tag)
	}
}

func (c *compiler) ifStatement(s *syntax.If) stmt {
	type branch struct {
		cond expr
		at   *source.Location
		body stmt
	}
	outer := c.conditional
	c.conditional = true
	branches := make([]branch, len(s.Branches))
	for i, b := range s.Branches {
		if b.Cond != nil {
			branches[i].cond, branches[i].at = c.expr(b.Cond), c.at(b.Cond.Extent())
		}
		branches[i].body = c.body(b.Body)
	}
	c.conditional = outer
	file := c.file
	return func(a *activation) (err error) {
		m := a.t.mark()
		for _, b := range branches {
			if b.cond != nil {
				v, err := b.cond(a)
				if err != nil {
					return err
				}
				if !a.t.truth(b.at, v) {
					continue
				}
			}
			err = b.body(a)
			break
		}
		if a.t.observed(m) {
			a.t.endBlock(m, file, s)
		}
		return err
	}
}

// binder assigns a value to a target.
type binder func(a *activation, v value.Value) error

func assignment(x expr, bind binder) stmt {
	return func(a *activation) error {
		v, err := x(a)
		if err != nil {
			return err
		}
		return bind(a, v)
	}
}

func (c *compiler) target(target syntax.Expr) binder {
	c.cost++
	switch target := syntax.Unparen(target).(type) {
	case *syntax.Name:
		return c.variable(target.Name, target.Span, true)
	case *syntax.Attr:
		return c.attributeTarget(target)
	case *syntax.Tuple:
		return c.tupleTarget(target)
	}
	c.refuse(target.Extent(), CodeSyntax, "", "this cannot be assigned to")
	return nil
}

// variable compiles an assignment to a name. An importer of the template sees it only if it is public.
func (c *compiler) variable(name string, span source.Span, public bool) binder {
	slot, at, top := c.symbols[name].slot, c.at(span), c.top
	public = public && !strings.HasPrefix(name, "_")
	return func(a *activation, v value.Value) error {
		a.slots[slot] = v
		if top && a.env.vars != nil {
			a.env.vars[name] = v
			a.env.public[name] = public
		}
		a.t.traceBinding(at, v)
		return nil
	}
}

func (c *compiler) attributeTarget(target *syntax.Attr) binder {
	owner, at := c.expr(target.X), c.at(target.Span)
	return func(a *activation, v value.Value) error {
		o, err := owner(a)
		switch o := o.(type) {
		case nil:
			return err
		case *value.Namespace:
			o.Set(target.Name, v)
		case *value.Unknown:
		default:
			return a.t.failf(at, CodeRender, "", "only the attributes of a namespace() can be set, and this is a value of type %s", o.Type())
		}
		a.t.traceBinding(at, v)
		return nil
	}
}

func (c *compiler) tupleTarget(target *syntax.Tuple) binder {
	at := c.at(target.Span)
	binders := make([]binder, len(target.Items))
	for i, item := range target.Items {
		binders[i] = c.target(item)
	}
	return func(a *activation, v value.Value) error {
		a.t.site = at
		items, err := unpack(a.t, v, len(binders))
		if err != nil {
			return a.t.fail(at, err)
		}
		for i, bind := range binders {
			if err := bind(a, items[i]); err != nil {
				return err
			}
		}
		return nil
	}
}

// unpack returns the n items of a value.
func unpack(t *Thread, v value.Value, n int) (items []value.Value, err error) {
	if u, ok := v.(*value.Unknown); ok {
		items = make([]value.Value, n)
		for i := range items {
			items[i] = u.Derive(t, "", "["+value.Str(value.Int(i))+"]")
		}
		return items, nil
	}
	switch items, err = value.Elements(t, v); {
	case err != nil:
		return nil, err
	case len(items) < n:
		return nil, value.Errorf("ValueError", "not enough values to unpack (expected %d, got %d)", n, len(items))
	case len(items) > n:
		return nil, value.Errorf("ValueError", "too many values to unpack (expected %d)", n)
	}
	return items, nil
}

func (c *compiler) setBlock(s *syntax.SetBlock) stmt {
	x := c.filtered(s.Body, s.Filter, mode{escape: c.escape})
	return assignment(func(a *activation) (value.Value, error) {
		v, err := x(a)
		if err != nil || !a.t.autoescape || value.HoldsUnknown(v) {
			return v, err
		}
		return value.Markup{String: value.ToString(a.t, v)}, nil
	}, c.target(s.Target))
}

// filtered compiles a body whose output goes through a chain of filters, which may be nil.
// The filters' arguments see the body's variables.
func (c *compiler) filtered(body []syntax.Stmt, filter *syntax.Filter, m mode) expr {
	c.open(m)
	c.scan(body, false)
	if filter != nil {
		c.scanExpr(filter)
	}
	code, escapes := c.body(body), c.escapes()
	x := func(a *activation) (value.Value, error) { return a.t.captureValue(code, a, escapes(a)) }
	if filter != nil {
		x = c.blockFilter(filter, x)
	}
	start := c.close()
	return func(a *activation) (value.Value, error) {
		start(a)
		return x(a)
	}
}

func (c *compiler) blockFilter(filter *syntax.Filter, body expr) expr {
	if inner, ok := filter.X.(*syntax.Filter); ok {
		body = c.blockFilter(inner, body)
	}
	return c.filter(filter, body)
}

func (c *compiler) with(s *syntax.With) stmt {
	values := c.exprs(s.Values)
	c.open(c.inner())
	for _, target := range s.Targets {
		c.declareTarget(target)
	}
	c.scan(s.Body, false)
	var code []stmt
	for i, target := range s.Targets {
		code = append(code, assignment(values[i], c.target(target)))
	}
	code = append(code, c.body(s.Body))
	start := c.close()
	return func(a *activation) error {
		start(a)
		return runAll(a, code)
	}
}
