package value

// Truthy is a value that decides its own truth. Without it, a Sized value is true unless empty.
type Truthy interface {
	Value
	Truth() bool
}

// Sized is a value with a length. A Mapping that has none gives a negative one.
type Sized interface {
	Value
	Len() int
}

// Ordered is a value that < and its kin apply to.
type Ordered interface {
	Value
	// Cmp returns -1, 0 or 1. It returns false when the two have no order.
	Cmp(other Value) (order int, ok bool)
}

// HasBinary is a value with its own arithmetic.
type HasBinary interface {
	Value
	// Binary returns nil when it does not support the operation.
	// If reflected is set, the receiver is the right operand.
	Binary(t Thread, op Op, other Value, reflected bool) (Value, error)
}

// HasUnary is a value with its own OpNeg, OpPos and OpAbs.
type HasUnary interface {
	Value
	// Unary returns nil when it does not support the operation.
	Unary(op Op) (Value, error)
}

// Container is a value with its own `in`. Without it, the keys or elements are searched.
type Container interface {
	Value
	Contains(t Thread, item Value) (bool, error)
}

// Sliceable is a value with its own slices. Its bounds are as Slice takes them, and never unknown.
type Sliceable interface {
	Value
	Slice(t Thread, lo, hi, step Value) (Value, error)
}

// Formattable is a value that reads its own format specifications, as in "{:%Y}".
type Formattable interface {
	Value
	Format(spec string) (string, error)
}

// Mapping is a value that acts as a dict.
type Mapping interface {
	HasItems
	Keys() []Value
}

// Number is a host's number, such as a decimal.
type Number interface {
	Value
	// Float is Python's float() of the value, and Int its int().
	Float() float64
	Int() (Value, error)
}

// Roundable is a host's number that the round filter applies to.
type Roundable interface {
	Value
	Round(digits int) (Value, error)
}

// Partial is a host object whose text may have unknown parts.
type Partial interface {
	Value
	// Unknown returns what the object prints as, or nil when all of it is known.
	Unknown() *Unknown
}

// Object is a plain host object, such as a module.
type Object struct {
	TypeName string
	Attrs    map[string]Value
}

// Type implements Value.
func (o *Object) Type() string { return o.TypeName }

// Attr implements HasAttrs.
func (o *Object) Attr(_ Thread, name string) (Value, error) { return o.Attrs[name], nil }

// Namespace is Jinja's namespace(): the one object whose attributes a template can set.
type Namespace struct{ Attrs Dict }

// Type implements Value.
func (*Namespace) Type() string { return "Namespace" }

// Attr implements HasAttrs.
func (n *Namespace) Attr(_ Thread, name string) (Value, error) { return n.Attrs.GetStr(name), nil }

// Set assigns an attribute.
func (n *Namespace) Set(name string, v Value) { n.Attrs.SetStr(name, v) }

// Call implements Callable.
func (f *Func) Call(t Thread, args Args) (Value, error) {
	if !f.SeesUnknowns {
		if u := args.Unknown(); u != nil {
			return UnknownCall(t, f.Name, args, u), nil
		}
	}
	return f.Fn(t, args)
}
