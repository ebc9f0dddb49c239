// Package pymodules holds the parts of Python's library that dbt gives to templates:
// datetime, pytz, re and itertools, and ast.literal_eval for native rendering.
package pymodules

import "dbtls/render/value"

// body is what a function does.
type body = func(t value.Thread, args value.Args) (value.Value, error)

func function(name string, fn body) value.Value { return &value.Func{Name: name, Fn: fn} }

// getter is a method without parameters.
func getter(name string, get func() value.Value) value.Value {
	return function(name, func(_ value.Thread, args value.Args) (value.Value, error) {
		return get(), value.Unpack(name, args)
	})
}

func module(functions map[string]body, constants map[string]value.Value) *value.Object {
	for name, fn := range functions {
		constants[name] = function(name, fn)
	}
	return &value.Object{TypeName: "module", Attrs: constants}
}

// class is a Python class: calling it makes an instance, and its attributes are class methods and constants.
type class struct {
	*value.Func
	attrs map[string]value.Value
	// sample is an instance, whose methods can be called on the class with the receiver first.
	sample value.HasAttrs
}

func newClass(name string, construct body, sample value.HasAttrs, methods map[string]body, constants map[string]value.Value) *class {
	return &class{&value.Func{Name: name, Fn: construct}, module(methods, constants).Attrs, sample}
}

func (*class) Type() string   { return "type" }
func (c *class) Str() string  { return c.Repr() }
func (c *class) Repr() string { return "<class 'datetime." + c.Name + "'>" }

func (c *class) Attr(t value.Thread, name string) (value.Value, error) {
	if v := c.attrs[name]; v != nil || c.sample == nil {
		return v, nil
	}
	if method, err := c.sample.Attr(t, name); method == nil {
		return nil, err
	}
	return function(name, func(t value.Thread, args value.Args) (value.Value, error) {
		self := args.Get(0, "")
		if self == nil || self.Type() != c.Name && (c.Name != "date" || self.Type() != "datetime") {
			return nil, typeError("%s.%s() needs a %s as its first argument", c.Name, name, c.Name)
		}
		method, err := value.GetAttr(t, self, name)
		if err != nil {
			return nil, err
		}
		return t.Call(method, value.Args{Positional: args.Positional[1:], Named: args.Named})
	}), nil
}

func typeError(format string, args ...any) error  { return value.Errorf("TypeError", format, args...) }
func valueError(format string, args ...any) error { return value.Errorf("ValueError", format, args...) }

// wrongType is the error for an argument of the wrong type, which names an undefined one.
func wrongType(what, want string, got value.Value) error {
	if u, ok := got.(*value.Undefined); ok {
		return u.Err()
	}
	return typeError("%s must be %s, not %s", what, want, got.Type())
}
