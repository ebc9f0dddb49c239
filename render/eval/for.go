package eval

import (
	"strings"

	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// loopCode is a compiled for statement, less the expression that it runs over.
type loopCode struct {
	node        *syntax.For
	tag, iterAt *source.Location
	// keep gives the item if it passes the loop's condition, and otherwise nil. It is nil without a condition.
	keep func(a *activation, item value.Value) (value.Value, error)
	// self is the slot of the name loop, or -1.
	self      int
	start     func(a *activation)
	bind      binder
	cost      int
	body      stmt
	otherwise stmt
	// recursive holds the slots of a recursive loop, which runs as a function of its own.
	recursive *function
	escapes   func(a *activation) bool
}

func (c *compiler) forStatement(s *syntax.For) stmt {
	iter := c.expr(s.Iter)
	code := &loopCode{node: s, tag: c.at(s.Open.Span), iterAt: c.at(s.Iter.Extent()), self: -1, escapes: c.escapes()}
	if s.Recursive {
		code.recursive = c.nested(func() stmt {
			c.loopParts(code)
			return nil
		})
	} else {
		c.loopParts(code)
	}
	return func(a *activation) error {
		iterable, err := iter(a)
		if err != nil {
			return err
		}
		if s.Recursive {
			a = a.t.activate(code.recursive, a, a.env)
		}
		return code.run(a, iterable, 0)
	}
}

func (c *compiler) loopParts(code *loopCode) {
	s, outerCost := code.node, c.cost
	if s.Cond != nil {
		code.keep = c.loopCondition(s)
	}
	c.cost = 1
	c.open(c.inner())
	if needsLoop(s, c.file.At(s.Span).Text()) {
		code.self = c.declare("loop").slot
	}
	c.declareTarget(s.Target)
	c.scan(s.Body, false)
	code.bind, code.body = c.target(s.Target), c.body(s.Body)
	code.start = c.close()
	code.cost, c.cost = c.cost, outerCost
	if len(s.Else) > 0 {
		code.otherwise = c.scoped(s.Else, c.inner())
	}
}

// needsLoop reports whether the name loop is bound. If not, an included template does not see it either.
func needsLoop(s *syntax.For, text string) bool {
	if s.Recursive || syntax.Reads(s.Body, text, "loop") {
		return true
	}
	if !strings.Contains(text, "scoped") {
		return false
	}
	scoped := false
	syntax.Inspect(s, func(n syntax.Node) bool {
		b, ok := n.(*syntax.Block)
		scoped = scoped || ok && b.Scoped
		_, isExpr := n.(syntax.Expr)
		return !scoped && !isExpr
	})
	return scoped
}

func (c *compiler) loopCondition(s *syntax.For) func(*activation, value.Value) (value.Value, error) {
	c.cost = 1
	c.open(c.inner())
	c.declareTarget(s.Target)
	c.scanExpr(s.Cond)
	bind, cond, again, at := c.target(s.Target), c.expr(s.Cond), c.expr(s.Target), c.at(s.Cond.Extent())
	c.close()
	cost := c.cost
	return func(a *activation, item value.Value) (value.Value, error) {
		a.t.site = at
		if err := a.t.step(cost); err != nil {
			return nil, err
		}
		// The body binds the item again, and only that is worth a record.
		bindings := len(a.t.log.Bindings)
		if err := bind(a, item); err != nil {
			return nil, err
		}
		a.t.log.Bindings = a.t.log.Bindings[:bindings]
		if v, err := cond(a); err != nil || !a.t.truth(at, v) {
			return nil, err
		}
		return again(a)
	}
}

func (code *loopCode) run(a *activation, iterable value.Value, depth int) error {
	t := a.t
	m := t.mark()
	l := &loop{code: code, a: a, depth: depth, index: -1, length: -1}
	if err := l.open(iterable); err != nil {
		return t.fail(code.iterAt, err)
	}
	t.pushFrame(sourcemap.Iteration, code.tag, "")
	finished, err := code.iterate(l)
	t.popFrame()
	if err == nil && !finished && code.otherwise != nil {
		err = code.otherwise(a)
	}
	if t.observed(m) {
		t.endBlock(m, code.tag.File, code.node)
	}
	return err
}

// iterate runs the body for each item. As in Jinja, the else block runs unless some
// iteration reached the end of the body, which is what finished tells.
func (code *loopCode) iterate(l *loop) (finished bool, err error) {
	a, t := l.a, l.a.t
	top := len(t.frames) - 1
	length := l.knownLength()
	// unsized are frames that were made before the number of iterations was known.
	var unsized []*sourcemap.Frame
	for err == nil {
		var item value.Value
		t.frames[top].index, t.frames[top].length, t.frames[top].made = l.index+1, max(length, l.index+2), nil
		if item, err = l.advance(); item == nil {
			break
		}
		t.site = code.tag
		if err = t.step(code.cost); err != nil {
			break
		}
		if code.self >= 0 {
			a.slots[code.self] = l
		}
		code.start(a)
		if err = code.bind(a, item); err == nil {
			err = code.body(a)
		}
		if made := t.frames[top].made; made != nil && length < 0 {
			unsized = append(unsized, made)
		}
		finished = finished || err == nil
		if j, ok := err.(*jump); ok { //nolint:errorlint // a jump is never wrapped
			if err = nil; j.breaks {
				break
			}
		}
	}
	for _, f := range unsized {
		f.Length = max(l.index+1, l.length)
	}
	return finished, err
}
