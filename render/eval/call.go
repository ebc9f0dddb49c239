package eval

import (
	"fmt"
	"slices"

	"dbtls/render/filters"
	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// arguments is the compiled argument list of a call, filter or test.
type arguments struct {
	positional []expr
	names      []string
	named      []expr
	// star and starStar are *value and **value, or nil.
	star, starStar expr
	at             *source.Location
}

func (c *compiler) arguments(list []*syntax.Arg, at *source.Location) *arguments {
	code := &arguments{at: at}
	for _, arg := range list {
		x := c.expr(arg.Value)
		switch {
		case arg.Stars == 1:
			code.star = x
		case arg.Stars == 2:
			code.starStar = x
		case arg.Name == "":
			code.positional = append(code.positional, x)
		default:
			code.names, code.named = append(code.names, arg.Name), append(code.named, x)
		}
	}
	return code
}

// evaluate returns the arguments. If what is unpacked is unknown, it returns that too, and no call can be made.
func (code *arguments) evaluate(a *activation) (args value.Args, unknown *value.Unknown, err error) {
	if n := len(code.positional); n > 0 {
		if args.Positional, err = evaluate(a, code.positional, make([]value.Value, 0, n)); err != nil {
			return args, nil, err
		}
	}
	if code.star != nil {
		if unknown, err = code.spread(a, code.star, &args, spreadItems); err != nil {
			return args, nil, err
		}
	}
	if len(code.named) > 0 {
		args.Named = make([]value.Named, len(code.named))
		for i, x := range code.named {
			args.Named[i].Name = code.names[i]
			if args.Named[i].Value, err = x(a); err != nil {
				return args, nil, err
			}
		}
	}
	if code.starStar != nil && unknown == nil {
		unknown, err = code.spread(a, code.starStar, &args, spreadEntries)
	}
	return args, unknown, err
}

func (code *arguments) spread(a *activation, x expr, args *value.Args, add func(*Thread, value.Args, value.Value) (value.Args, error)) (*value.Unknown, error) {
	v, err := x(a)
	if u, ok := v.(*value.Unknown); ok || err != nil {
		return u, err
	}
	a.t.site = code.at
	if *args, err = add(a.t, *args, v); err != nil {
		return nil, a.t.fail(code.at, err)
	}
	return nil, a.t.Spend(len(args.Positional)+len(args.Named), len(args.Positional)*itemSize)
}

func spreadItems(t *Thread, args value.Args, v value.Value) (value.Args, error) {
	items, err := value.Elements(t, v)
	args.Positional = append(args.Positional, items...)
	return args, err
}

func spreadEntries(t *Thread, args value.Args, v value.Value) (value.Args, error) {
	if u, ok := v.(*value.Undefined); ok {
		return args, u.Err()
	}
	m, ok := v.(value.Mapping)
	if !ok {
		return args, value.Errorf("TypeError", "the argument after ** must be a mapping, not %s", v.Type())
	}
	given := args.Named
	for _, key := range m.Keys() {
		name, ok := value.AsString(key)
		if !ok {
			return args, value.Errorf("TypeError", "keywords must be strings")
		}
		if slices.ContainsFunc(given, func(n value.Named) bool { return n.Name == name.Text }) {
			return args, value.Errorf("TypeError", "got multiple values for keyword argument '%s'", name.Text)
		}
		item, err := m.Item(t, key)
		if err != nil {
			return args, err
		}
		args.Named = append(args.Named, value.Named{Name: name.Text, Value: item})
	}
	return args, value.Work(t, len(given)*len(args.Named))
}

// call compiles a call. In a call block, caller makes the macro that is passed along.
func (c *compiler) call(e *syntax.Call, caller expr) expr {
	at, calleeAt := c.at(e.Span), c.at(e.Fn.Extent())
	attr, _ := e.Fn.(*syntax.Attr)
	var fn expr
	if attr != nil {
		fn = c.expr(attr.X)
	} else {
		fn = c.expr(e.Fn)
	}
	code := c.arguments(e.Args, at)
	if caller != nil {
		if slices.Contains(code.names, "caller") {
			c.refuse(e.Span, CodeSyntax, "", "a call block passes the argument 'caller' itself: remove it")
		}
		code.names, code.named = append(code.names, "caller"), append(code.named, caller)
	}
	return func(a *activation) (value.Value, error) {
		t := a.t
		callee, err := fn(a)
		if err != nil {
			return nil, err
		}
		// A method of a built-in type is called without making a bound method first.
		method := attr != nil && hasMethods(callee)
		if attr != nil && !method {
			if callee, err = a.member(callee, attr, calleeAt); err != nil {
				return nil, err
			}
		}
		args, unknown, err := code.evaluate(a)
		if err != nil {
			return nil, err
		}
		t.site = at
		if unknown != nil {
			t.noteGuess(at, unknown, nil)
			return value.UnknownCall(t, syntax.DottedName(e.Fn), args, unknown), nil
		}
		if method {
			if v, ok, err := value.CallMethod(t, callee, attr.Name, args); ok {
				return t.placed(at, v, err)
			}
			if callee, err = a.member(callee, attr, calleeAt); err != nil {
				return nil, err
			}
			t.site = at
		}
		if u, ok := callee.(*value.Undefined); ok && !u.Lenient {
			return nil, t.undefinedCallee(u, *calleeAt)
		}
		v, err := t.Call(callee, args)
		if t.tracing(0) {
			t.log.Calls = append(t.log.Calls, Call{*at, t.Frame(), callee, v})
		}
		return t.placed(at, v, err)
	}
}

func hasMethods(v value.Value) bool {
	switch v.(type) {
	case value.String, *value.List, *value.Dict, *value.Unknown:
		return true
	}
	return false
}

// member looks up the attribute that is about to be called.
func (a *activation) member(owner value.Value, attr *syntax.Attr, at *source.Location) (value.Value, error) {
	if u, ok := owner.(*value.Undefined); ok && !u.Lenient {
		return nil, a.t.undefinedCallee(u, at.File.At(attr.X.Extent()))
	}
	a.t.site = at
	v, err := value.GetAttr(a.t, owner, attr.Name)
	return a.found(at, v, err)
}

func (t *Thread) undefinedCallee(u *value.Undefined, at source.Location) error {
	cause := u.Err()
	return t.problem(source.Problem{At: at, Code: CodeMacro, Name: u.Name, Message: cause.Error()}, cause)
}

func (c *compiler) filter(e *syntax.Filter, input expr) expr {
	builtin := filters.Lookup(e.Name)
	if builtin == nil {
		var absent *source.Problem
		if absent, builtin = c.absent("filter", e.Name, e.NameSpan); !c.conditional {
			c.hostFilters = append(c.hostFilters, absent)
		}
	}
	escaping := escapingFilter(e.Name, builtin)
	return c.apply(input, e.Args, e.Span, e.Name, func(thread value.Thread, in value.Value, args value.Args) (value.Value, error) {
		t := thread.(*Thread)
		if f := t.config.Filters[e.Name]; f != nil {
			return f(t, in, args)
		}
		if t.autoescape && escaping != nil {
			return escaping(t, in, args)
		}
		return builtin(t, in, args)
	})
}

func (c *compiler) test(e *syntax.Test) expr {
	test := filters.LookupTest(e.Name)
	if test == nil {
		var absent *source.Problem
		if absent, test = c.absent("test", e.Name, e.NameSpan); !c.conditional && c.err == nil {
			c.err = absent
		}
	}
	x := c.apply(c.expr(e.X), e.Args, e.Span, e.Name, test)
	if e.Negated {
		return c.unary(value.OpNot, x, e.Span)
	}
	return x
}

// absent returns the fault of a filter or test that does not exist, and a stand-in that raises it.
func (c *compiler) absent(kind, name string, span source.Span) (*source.Problem, filters.Filter) {
	message := fmt.Sprintf("there is no %s named '%s': check its spelling", kind, name)
	p := &source.Problem{At: c.file.At(span), Code: CodeFilter, Name: name, Message: message}
	return p, func(value.Thread, value.Value, value.Args) (value.Value, error) { return nil, p }
}

// apply compiles the use of a filter or test.
func (c *compiler) apply(input expr, list []*syntax.Arg, span source.Span, name string, f filters.Filter) expr {
	at := c.at(span)
	code := c.arguments(list, at)
	return func(a *activation) (value.Value, error) {
		in, err := input(a)
		if err != nil {
			return nil, err
		}
		args, unknown, err := code.evaluate(a)
		if err != nil {
			return nil, err
		}
		a.t.site = at
		if unknown != nil {
			return value.UnknownCall(a.t, name, args, unknown), nil
		}
		v, err := f(a.t, in, args)
		if value.IsUndefined(in) {
			return a.t.placed(at, v, err)
		}
		return a.found(at, v, err)
	}
}
