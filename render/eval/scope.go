package eval

import (
	"dbtls/render/filters"
	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// level is a scope of Jinja: the body of a template, macro, loop, with, filter or set block, but not of an if.
//
// Jinja settles what a name means in a scope before it runs any of it, from the name's first mention
// there. If that assigns to it outside any if, the name is the scope's own from the start and hides the
// host's, also from the loops and macros that stand before the assignment.
type level struct {
	outer     *level
	outerMode mode
	symbols   []*symbol
}

// symbol is a variable of one level. Its slot is nil until it has a value.
type symbol struct {
	name  string
	level *level
	fn    *function
	slot  int
	// hides is the symbol of the same name in an outer level, whose value this one starts with.
	hides *symbol
	// fromHost tells that the host is asked while there is no value.
	fromHost bool
	// settled tells that the variables of the environment were consulted when the template or block started.
	settled bool
	// assigned is false for a name that is only read, and parameter is true for one that is bound from outside the body.
	assigned, parameter bool
}

// open starts a level. Its statements are scanned before any is compiled.
func (c *compiler) open(m mode) {
	c.level = &level{outer: c.level, outerMode: c.mode}
	c.mode = m
}

// inner is the mode of a level within the current one.
func (c *compiler) inner() mode { return mode{yields: c.yields, escape: c.escape} }

// close ends the level, and returns the code that gives its variables their first values.
func (c *compiler) close() func(a *activation) {
	type start struct {
		slot int
		from *variable
	}
	var starts []start
	l := c.level
	for _, s := range l.symbols {
		if s.hides == nil {
			delete(c.symbols, s.name)
		} else {
			c.symbols[s.name] = s.hides
		}
		if s.assigned && !s.parameter {
			first := start{slot: s.slot}
			if s.hides != nil {
				first.from = new(c.locate(s.hides))
			}
			starts = append(starts, first)
		}
	}
	c.level, c.mode = l.outer, l.outerMode
	c.cost += len(starts) / 8
	if len(starts) == 0 {
		return func(*activation) {}
	}
	return func(a *activation) {
		for _, s := range starts {
			if s.from == nil {
				a.slots[s.slot] = nil
			} else {
				a.slots[s.slot] = *s.from.in(a)
			}
		}
	}
}

// scoped compiles statements in a level of their own.
func (c *compiler) scoped(body []syntax.Stmt, m mode) stmt {
	c.open(m)
	c.scan(body, false)
	code := c.body(body)
	start := c.close()
	return func(a *activation) error {
		start(a)
		return code(a)
	}
}

func (c *compiler) newSlot() int {
	c.fn.slots++
	return c.fn.slots - 1
}

func (c *compiler) define(name string) *symbol {
	s := &symbol{name: name, level: c.level, fn: c.fn, slot: c.newSlot(), hides: c.symbols[name]}
	c.symbols[name] = s
	c.level.symbols = append(c.level.symbols, s)
	return s
}

// declare adds a variable that is bound before the level's body runs.
func (c *compiler) declare(name string) *symbol {
	s := c.symbols[name]
	if s == nil || s.level != c.level {
		s = c.define(name)
	}
	s.assigned, s.parameter, s.fromHost = true, true, false
	return s
}

func (c *compiler) declareTarget(target syntax.Expr) {
	syntax.Inspect(target, func(n syntax.Node) bool {
		if name, ok := n.(*syntax.Name); ok {
			c.declare(name.Name)
		}
		return true
	})
}

func (c *compiler) noteAssignment(name string, inBranch bool) {
	s := c.symbols[name]
	if s == nil || s.level != c.level {
		s = c.define(name)
		s.fromHost = s.hides == nil && inBranch || s.hides != nil && s.hides.fromHost
		s.settled = s.hides != nil && s.hides.settled
	}
	s.assigned = true
}

// scan notes the names that statements mention in the current level, and not those of the levels within it.
func (c *compiler) scan(body []syntax.Stmt, inBranch bool) {
	for _, s := range body {
		switch s := s.(type) {
		case *syntax.Output, *syntax.Print, *syntax.Do, *syntax.Extends, *syntax.Include:
			c.scanExpr(s)
		case *syntax.If:
			for _, b := range s.Branches {
				if b.Cond != nil {
					c.scanExpr(b.Cond)
				}
				c.scan(b.Body, true)
			}
		case *syntax.For:
			c.scanExpr(s.Iter)
		case *syntax.Set:
			c.scanExpr(s.Value)
			c.scanTarget(s.Target, inBranch)
		case *syntax.SetBlock:
			c.scanTarget(s.Target, inBranch)
		case *syntax.With:
			for _, v := range s.Values {
				c.scanExpr(v)
			}
		case *syntax.FilterBlock:
			c.scanExpr(s.Filter)
		case *syntax.CallBlock:
			c.scanExpr(s.Call)
		case *syntax.Macro:
			if c.binds(s) {
				c.noteAssignment(s.Name, inBranch)
			}
		case *syntax.Import:
			c.scanExpr(s.Template)
			c.scanTarget(s.Target, inBranch)
		case *syntax.FromImport:
			c.scanExpr(s.Template)
			for _, name := range s.Names {
				c.scanTarget(name.Target, inBranch)
			}
		}
	}
}

func (c *compiler) scanExpr(n syntax.Node) {
	name, ok := n.(*syntax.Name)
	if !ok {
		syntax.Children(n, c.scanExpr)
	} else if c.symbols[name.Name] == nil {
		c.define(name.Name).fromHost = true
	}
}

func (c *compiler) scanTarget(target syntax.Node, inBranch bool) {
	switch target := target.(type) {
	case *syntax.Name:
		c.noteAssignment(target.Name, inBranch)
	case *syntax.Attr:
		c.scanExpr(target.X)
	default:
		syntax.Children(target, func(n syntax.Node) { c.scanTarget(n, inBranch) })
	}
}

// variable is where a symbol's value is, seen from some function.
type variable struct{ hops, slot int }

func (c *compiler) locate(s *symbol) variable {
	v := variable{slot: s.slot}
	for f := c.fn; f != s.fn; f = f.outer {
		v.hops++
	}
	return v
}

func (v variable) in(a *activation) *value.Value {
	for range v.hops {
		a = a.outer
	}
	return &a.slots[v.slot]
}

func (c *compiler) name(e *syntax.Name) expr {
	s := c.symbols[e.Name]
	v, fromHost, settled := c.locate(s), s.fromHost, s.settled
	var at *source.Location
	if fromHost {
		at = c.at(e.Span)
	}
	return func(a *activation) (value.Value, error) {
		slot := v.in(a)
		switch {
		case *slot != nil:
			return *slot, nil
		case fromHost:
			return a.resolve(e.Name, settled, at, slot)
		}
		return &value.Undefined{Name: e.Name, Lenient: a.env.lenient}, nil
	}
}

// resolve asks the host for a name, and keeps its answer in the slot.
func (a *activation) resolve(name string, settled bool, at *source.Location, slot *value.Value) (value.Value, error) {
	t := a.t
	t.site = at
	vars := a.env.vars
	if settled {
		vars = nil
	}
	v, err := lookUp(t, vars, a.env.scope, name)
	if err != nil {
		return nil, t.fail(at, err)
	}
	if v == nil {
		v = filters.Global(name)
	}
	if v != nil {
		*slot = v
		return v, nil
	}
	if t.config.Missing != nil {
		if v = t.config.Missing(t, name); v != nil {
			return v, nil
		}
	}
	return &value.Undefined{Name: name, Lenient: a.env.lenient}, nil
}

// found passes on the result of a look-up, which in a lenient template is a lenient value if it is undefined.
func (a *activation) found(at *source.Location, v value.Value, err error) (value.Value, error) {
	if err != nil {
		return nil, a.t.fail(at, err)
	}
	if u, ok := v.(*value.Undefined); ok && a.env.lenient && !u.Lenient {
		lenient := *u
		lenient.Lenient = true
		return &lenient, nil
	}
	return v, nil
}

// locals compiles a snapshot of the assigned variables, as an included template sees them.
func (c *compiler) locals() func(a *activation) Scope {
	const maxShared = 1 << 20
	if c.err != nil {
		return nil
	}
	var names []string
	var variables []variable
	for name, s := range c.symbols {
		if s.assigned {
			names, variables = append(names, name), append(variables, c.locate(s))
		}
	}
	c.cost += len(names)
	if c.shared += len(names); c.shared > maxShared {
		c.refuse(source.Span{}, CodeLimit, "", "the template passes too many variables to too many other templates: split it")
		return nil
	}
	return func(a *activation) Scope {
		s := &layered{outer: a.env.scope, names: make(Names, len(names)+len(a.env.vars))}
		for name, v := range a.env.vars {
			s.names[name] = v
		}
		for i, name := range names {
			if v := *variables[i].in(a); v != nil {
				s.names[name] = v
			}
		}
		return s
	}
}

// layered is some names in front of a scope.
type layered struct {
	names Names
	outer Scope
}

// Lookup implements Scope.
func (s *layered) Lookup(t value.Thread, name string) (value.Value, error) {
	return lookUp(t, s.names, s.outer, name)
}

func lookUp(t value.Thread, names Names, outer Scope, name string) (value.Value, error) {
	if v := names[name]; v != nil || outer == nil {
		return v, nil
	}
	return outer.Lookup(t, name)
}
