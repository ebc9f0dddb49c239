package eval

import (
	"slices"

	"dbtls/render/filters"
	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// escaping is the {% autoescape %} around some code.
type escaping struct {
	// setting holds whether it is on.
	setting *symbol
	// computed tells that this tag or one around it has no constant for its setting. Jinja then
	// escapes constants by the innermost setting that is a constant, which is what fixed holds.
	computed, fixed bool
}

func (c *compiler) autoescape(s *syntax.Autoescape) stmt {
	c.open(c.inner())
	c.scanExpr(s.Value)
	c.scan(s.Body, false)
	x, at := c.expr(s.Value), c.at(s.Value.Extent())
	c.escape.setting = &symbol{fn: c.fn, slot: c.newSlot()}
	if constant, ok := syntax.Unparen(s.Value).(*syntax.Const); ok {
		c.escape.fixed = value.Truth(constant.Value)
	} else {
		c.escape.computed = true
	}
	slot, body := c.escape.setting.slot, c.body(s.Body)
	start := c.close()
	return func(a *activation) error {
		start(a)
		v, err := x(a)
		if err != nil {
			return err
		}
		outer := a.t.autoescape
		a.t.autoescape = a.t.truth(at, v)
		a.slots[slot] = value.Bool(a.t.autoescape)
		err = body(a)
		a.t.autoescape = outer
		return err
	}
}

// escapes compiles whether the {% autoescape %} around the code is on.
func (c *compiler) escapes() func(a *activation) bool {
	if c.escape.setting == nil {
		return never
	}
	setting := c.locate(c.escape.setting)
	return func(a *activation) bool { return value.Truth(*setting.in(a)) }
}

func never(*activation) bool { return false }

// printable compiles an expression whose value is to be printed.
func (c *compiler) printable(e syntax.Expr, at *source.Location) expr {
	x := c.expr(e)
	if c.escape.setting == nil {
		return x
	}
	escapes := c.escapes()
	if fixed := c.escape.fixed; c.escape.computed && isConstant(e, false) {
		escapes = func(*activation) bool { return fixed }
	}
	return func(a *activation) (value.Value, error) {
		v, err := x(a)
		if err != nil || !escapes(a) || value.IsUndefined(v) {
			return v, err
		}
		v, err = value.Escape(a.t, v)
		return a.t.placed(at, v, err)
	}
}

// isConstant reports whether Jinja computes an expression when it compiles the template.
func isConstant(e syntax.Expr, withFilters bool) bool {
	constant := true
	syntax.Inspect(e, func(n syntax.Node) bool {
		switch n.(type) {
		case *syntax.Name, *syntax.Call:
			constant = false
		case *syntax.Filter, *syntax.Test:
			constant = constant && withFilters
		}
		return constant
	})
	return constant
}

// joinEscaped joins values as Markup, escaping those that are not.
func joinEscaped(t value.Thread, separator value.Value, items []value.Value) (value.Value, error) {
	separator, err := value.Escape(t, separator)
	if err != nil {
		return nil, err
	}
	v, _, err := value.CallMethod(t, separator, "join", value.Args{Positional: []value.Value{value.NewList(slices.Clone(items)...)}})
	return v, err
}

// escapingFilter returns the variant of a built-in filter for when autoescaping is on, or nil if it has none.
func escapingFilter(name string, plain filters.Filter) filters.Filter {
	switch name {
	case "urlize", "xmlattr":
		return func(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
			v, err := plain(t, in, args)
			if s, ok := v.(value.String); ok {
				v = value.Markup{String: s}
			}
			return v, err
		}
	case "join":
		return func(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
			var separator, attribute value.Value = value.S(""), nil
			items, err := value.Elements(t, in)
			if err != nil || value.IsUnknown(in) || value.Unpack(name, args, "d?", &separator, "attribute?", &attribute) != nil {
				return plain(t, in, args)
			}
			if attribute != nil && attribute != value.None {
				named := []value.Named{{Name: "attribute", Value: attribute}}
				if in, err = filters.Lookup("map")(t, value.NewList(items...), value.Args{Named: named}); err == nil {
					items, err = value.Elements(t, in)
				}
				if err != nil {
					return nil, err
				}
			}
			if !value.IsUnknown(separator) && (value.IsMarkup(separator) || slices.ContainsFunc(items, value.IsMarkup)) {
				return joinEscaped(t, separator, items)
			}
			return plain(t, value.NewList(items...), value.Args{Positional: []value.Value{separator}})
		}
	case "replace":
		return func(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
			operands := []value.Value{nil, nil, value.Int(-1)}
			if value.Unpack(name, args, "old", &operands[0], "new", &operands[1], "count??", &operands[2]) != nil ||
				!value.IsMarkup(in) && !slices.ContainsFunc(operands, value.IsMarkup) || value.HoldsUnknown(in) {
				return plain(t, in, args)
			}
			in, err := value.Escape(t, in)
			if err != nil {
				return nil, err
			}
			for i, v := range operands[:2] {
				if !value.IsMarkup(v) && !value.IsUnknown(v) {
					operands[i] = value.ToString(t, v)
				}
			}
			v, _, err := value.CallMethod(t, in, name, value.Args{Positional: operands})
			return v, err
		}
	}
	return nil
}
