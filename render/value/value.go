// Package value holds Python's values as a template sees them, and the operations on them.
//
// A Value needs only a type name. What else it can do is told by the optional interfaces below,
// so that a host adds its own objects without this package knowing them.
package value

import (
	"dbtls/render/source"
	"dbtls/render/sourcemap"
)

// Value is any value that a template can hold. Every implementation is comparable with ==.
type Value interface {
	// Type is the name of the Python type.
	Type() string
}

// HasAttrs is a value with attributes or methods.
type HasAttrs interface {
	Value
	// Attr returns nil when there is no such attribute.
	Attr(t Thread, name string) (Value, error)
}

// HasItems is a value that can be subscripted.
type HasItems interface {
	Value
	// Item returns nil when there is no such key or index.
	Item(t Thread, key Value) (Value, error)
}

// Callable is a value that can be called.
type Callable interface {
	Value
	Call(t Thread, args Args) (Value, error)
}

// Iterable is a value that a loop can run over.
type Iterable interface {
	Value
	// Elements returns a slice that the caller must not change.
	Elements(t Thread) ([]Value, error)
}

// Printable is a value with its own str() and repr().
type Printable interface {
	Value
	Str() string
	Repr() string
}

// Equatable is a value with its own equality. Two values are equal when their keys are,
// and the key also serves as the value's hash.
type Equatable interface {
	Value
	Key() string
}

// Thread is what a built-in function may ask of the render that calls it.
type Thread interface {
	// Call calls any callable value.
	Call(fn Value, args Args) (Value, error)
	// Spend charges work that is about to be done to the render's budgets, and notices cancellation.
	Spend(steps, bytes int) error
	// Site is the expression that is being evaluated, and Frame the way there.
	Site() source.Location
	Frame() *sourcemap.Frame
	// Unknown makes an unknown value at the current site, and marks the render as inexact.
	Unknown(placeholder, reason string) *Unknown
}

// Args are the arguments of a call.
type Args struct {
	Positional []Value
	Named      []Named
}

// Named is a keyword argument.
type Named struct {
	Name  string
	Value Value
}

// Func is a built-in function.
type Func struct {
	Name string
	Fn   func(t Thread, args Args) (Value, error)
	// SeesUnknowns lets Fn run with unknown arguments. Otherwise such a call is itself unknown.
	SeesUnknowns bool
}

// Unknown is what only a warehouse, a missing package or missing context could tell.
// A string with an unknown part is an Unknown too, whose Shown holds the known parts.
type Unknown struct {
	// Shown is what the value prints as.
	Shown String
	// Reason says why the value is not known.
	Reason string
}

// Undefined is the value of a name, attribute or item that does not exist.
type Undefined struct {
	// Name is what was looked up, and Owner where; Owner is nil for a plain name.
	Name  string
	Owner Value
	// Hint replaces the usual message when the value is used.
	Hint string
	// Lenient makes an attribute, item or call of the value another lenient Undefined.
	Lenient bool
}

// String is a Python str.
type String struct {
	Text string
	// Map is the provenance of Text, or nil. Text that it does not cover belongs to
	// the expression that prints it.
	Map *[]sourcemap.Segment
}

// NoneType is the type of None.
type NoneType struct{}

// None is Python's None.
var None Value = NoneType{}

// Bool is a Python bool.
type Bool bool

// Int is a Python int that fits 64 bits.
type Int int64

// Float is a Python float.
type Float float64

// List is a Python list. It is shared and mutable.
type List struct{ Items []Value }

// Tuple is a Python tuple.
type Tuple struct{ Items []Value }

// S returns a string without provenance.
func S(text string) String { return String{Text: text} }

// Type implements Value.
func (*Func) Type() string      { return "builtin_function_or_method" }
func (*Unknown) Type() string   { return "Unknown" }
func (*Undefined) Type() string { return "Undefined" }
func (String) Type() string     { return "str" }
func (NoneType) Type() string   { return "NoneType" }
func (Bool) Type() string       { return "bool" }
func (Int) Type() string        { return "int" }
func (Float) Type() string      { return "float" }
func (*List) Type() string      { return "list" }
func (*Tuple) Type() string     { return "tuple" }
