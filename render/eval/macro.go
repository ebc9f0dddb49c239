package eval

import (
	"errors"
	"slices"

	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// Macro is a macro, or the body of a call block, as a value.
type Macro struct {
	Template *syntax.Template
	// Def is nil for the body of a call block.
	Def *syntax.Macro

	// code and outer are nil for a macro of NewMacro, which is compiled at its first call and stands alone.
	code  *macroCode
	outer *activation
	env   *environment
}

// macroCode is a compiled macro.
type macroCode struct {
	*function
	*syntax.Signature
	name   string
	params []parameter
	// caller, kwargs and varargs are the slots of those names, or -1.
	caller, kwargs, varargs int
	// byName finds a parameter in a long list.
	byName map[string]int
}

type parameter struct {
	name     string
	slot     int
	at       *source.Location
	fallback expr
}

// NewMacro returns a definition as a callable whose free names, its own too, come from the scope.
// The rest of its template does not run. A *Return ends a call of it.
func NewMacro(tmpl *syntax.Template, def *syntax.Macro, scope Scope) *Macro {
	m := &struct {
		Macro
		own environment
	}{Macro{Template: tmpl, Def: def}, environment{scope: scope}}
	m.env = &m.own
	return &m.Macro
}

func (m *Macro) program() *program {
	return m.Def.Compiled.Get(func() any {
		return compile(m.Template, m.Def.Err, func(c *compiler) {
			c.macro = c.macroCode(m.Def.Name, &m.Def.Signature, m.Def.Body)
		})
	}).(*program)
}

// Call implements value.Callable.
func (m *Macro) Call(thread value.Thread, args value.Args) (value.Value, error) {
	t, ok := thread.(*Thread)
	if !ok {
		return thread.Call(m, args)
	}
	code := m.code
	if code == nil {
		p := m.program()
		t.pushFrame(sourcemap.Call, t.site, m.Def.Name)
		err := t.admit(p)
		if t.popFrame(); err != nil {
			return nil, err
		}
		code = p.macro
	}
	a := t.activate(code.function, m.outer, m.env)
	if err := code.bind(a, args); err != nil {
		return nil, err
	}
	v, err := t.invoke(code.name, code.body, a, t.autoescape)
	if err != nil && m.code == nil {
		if r, ok := errors.AsType[*Return](err); ok {
			return r.Value, nil
		}
	}
	return v, err
}

// invoke runs a function in a new frame at the current site, and returns its output.
func (t *Thread) invoke(name string, body stmt, a *activation, markup bool) (value.Value, error) {
	if err := t.descend(); err != nil {
		return nil, err
	}
	site := t.site
	t.pushFrame(sourcemap.Call, site, name)
	v, err := t.captureValue(body, a, markup)
	t.popFrame()
	t.ascend()
	t.site = site
	return v, err
}

// bind puts the arguments into their slots.
func (code *macroCode) bind(a *activation, args value.Args) error {
	t := a.t
	given := min(len(args.Positional), len(code.params))
	for i, v := range args.Positional[:given] {
		a.slots[code.params[i].slot] = v
	}
	var kwargs *value.Dict
	if code.kwargs >= 0 {
		kwargs = value.NewDict()
		a.slots[code.kwargs] = kwargs
	}
	for _, n := range args.Named {
		switch i := code.index(n.Name); {
		case i >= given:
			a.slots[code.params[i].slot] = n.Value
		case n.Name == "caller" && code.caller >= 0:
			if n.Value != value.None {
				a.slots[code.caller] = n.Value
			}
		case kwargs != nil:
			kwargs.SetStr(n.Name, n.Value)
		case i >= 0:
			return t.failf(t.site, CodeArguments, n.Name, "macro '%s' is given '%s' twice, by position and by name", code.name, n.Name)
		case n.Name == "caller":
			return t.failf(t.site, CodeArguments, n.Name, "macro '%s' never calls caller(), so it cannot be used in {%% call %%}", code.name)
		default:
			return t.failf(t.site, CodeArguments, n.Name, "macro '%s' takes no keyword argument '%s'", code.name, n.Name)
		}
	}
	if code.caller >= 0 && a.slots[code.caller] == nil {
		a.slots[code.caller] = &value.Undefined{Name: "caller", Hint: "there is no caller: use this macro in {% call %}", Lenient: a.env.lenient}
	}
	if code.varargs >= 0 {
		a.slots[code.varargs] = value.NewTuple(slices.Clone(args.Positional[given:])...)
	} else if len(args.Positional) > given {
		return t.failf(t.site, CodeArguments, "", "macro '%s' takes not more than %d argument(s), and is given %d", code.name, given, len(args.Positional))
	}
	return nil
}

// index returns the position of a parameter, or -1.
func (code *macroCode) index(name string) int {
	if code.byName != nil {
		return code.byName[name] - 1
	}
	for i := range code.params {
		if code.params[i].name == name {
			return i
		}
	}
	return -1
}

func (c *compiler) macroCode(name string, s *syntax.Signature, body []syntax.Stmt) *macroCode {
	code := &macroCode{Signature: s, name: name, params: make([]parameter, len(s.Params))}
	if len(s.Params) > 32 {
		code.byName = map[string]int{}
		for i, p := range s.Params {
			code.byName[p.Name.Name] = i + 1
		}
	}
	code.function = c.nested(func() stmt {
		outerCost := c.cost
		c.cost = 1 + len(s.Params)
		c.open(mode{escape: c.escape})
		for i, p := range s.Params {
			code.params[i] = parameter{name: p.Name.Name, slot: c.declare(p.Name.Name).slot, at: c.at(p.Name.Span)}
		}
		special := func(name string, used bool) int {
			if !used || code.index(name) >= 0 {
				return -1
			}
			return c.declare(name).slot
		}
		code.caller, code.kwargs, code.varargs = special("caller", s.Caller), special("kwargs", s.Kwargs), special("varargs", s.Varargs)
		for _, p := range s.Params {
			if p.Default != nil {
				c.scanExpr(p.Default)
			}
		}
		c.scan(body, false)
		for i, p := range s.Params {
			if p.Default != nil {
				code.params[i].fallback = c.expr(p.Default)
			}
		}
		run := c.body(body)
		start, cost := c.close(), c.cost+c.fn.slots/8
		c.cost = outerCost
		return func(a *activation) error {
			if err := a.t.step(cost); err != nil {
				return err
			}
			start(a)
			if err := code.fillDefaults(a); err != nil {
				return err
			}
			return run(a)
		}
	})
	return code
}

func (code *macroCode) fillDefaults(a *activation) error {
	for i := range code.params {
		p := &code.params[i]
		switch slot := &a.slots[p.slot]; {
		case *slot != nil:
		case p.fallback == nil:
			*slot = &value.Undefined{Name: p.name, Hint: "parameter '" + p.name + "' was not provided", Lenient: a.env.lenient}
		default:
			v, err := p.fallback(a)
			if err != nil {
				return err
			}
			*slot = v
		}
		a.t.traceBinding(p.at, a.slots[p.slot])
	}
	return nil
}

// binds reports whether a definition gives its name a value in the template that holds it.
func (c *compiler) binds(s *syntax.Macro) bool {
	return s.Tag == "macro" && !c.template.Options.UnboundMacros
}

func (c *compiler) macroStatement(s *syntax.Macro) stmt {
	if !c.binds(s) {
		return nil
	}
	return assignment(c.closure(s, c.macroCode(s.Name, &s.Signature, s.Body)), c.variable(s.Name, s.NameSpan, true))
}

// closure compiles the making of a macro that sees the variables around it.
func (c *compiler) closure(def *syntax.Macro, code *macroCode) expr {
	tmpl, fn := c.template, c.fn
	return func(a *activation) (value.Value, error) {
		return &Macro{Template: tmpl, Def: def, code: code, outer: a, env: a.env}, a.t.charge(0, (fn.slots+4)*itemSize)
	}
}

func (c *compiler) callBlock(s *syntax.CallBlock) stmt {
	call, ok := syntax.Unparen(s.Call).(*syntax.Call)
	if !ok {
		c.refuse(s.Open.Span, CodeSyntax, "", "this tag has a syntax error")
		return nil
	}
	caller := c.closure(nil, c.macroCode("caller", &s.Signature, s.Body))
	return c.printText(c.call(call, caller), call.Span, s.Open.Span)
}

// Type implements value.Value.
func (*Macro) Type() string { return "Macro" }

// Str implements value.Printable.
func (m *Macro) Str() string { return m.Repr() }

// Repr implements value.Printable.
func (m *Macro) Repr() string {
	if m.Def == nil {
		return "<Macro anonymous>"
	}
	return "<Macro '" + m.Def.Name + "'>"
}

// Attr implements value.HasAttrs.
func (m *Macro) Attr(_ value.Thread, name string) (value.Value, error) {
	var s *syntax.Signature
	if m.Def != nil {
		s = &m.Def.Signature
	} else {
		s = m.code.Signature
	}
	switch name {
	case "name":
		if m.Def == nil {
			return value.None, nil
		}
		return value.S(m.Def.Name), nil
	case "arguments":
		names := make([]value.Value, len(s.Params))
		for i, p := range s.Params {
			names[i] = value.S(p.Name.Name)
		}
		return value.NewTuple(names...), nil
	case "catch_kwargs":
		return value.Bool(s.Kwargs), nil
	case "catch_varargs":
		return value.Bool(s.Varargs), nil
	case "caller":
		return value.Bool(s.Caller), nil
	}
	return nil, nil
}
