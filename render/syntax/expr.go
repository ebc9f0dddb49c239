package syntax

import (
	"dbtls/render/source"
	"dbtls/render/value"
)

// Expr is an expression.
type Expr interface {
	Node
	expr()
}

// Name is a variable.
type Name struct {
	Place
	// Name is empty where one is still to be typed.
	Name string
	// Binds tells a target or a parameter from a use.
	Binds bool
}

// String is a string literal, or several in a row.
type String struct {
	Place
	Value string
	// Inner is the span without the first and the last quote.
	Inner source.Span
	// Closed is false when the closing quote has not been typed.
	Closed bool
}

// Const is a number, true, false or none.
type Const struct {
	Place
	Value value.Value
}

// List is [a, b].
type List struct {
	Place
	Items []Expr
}

// Tuple is a, b. Its span includes the parentheses, if it has any.
type Tuple struct {
	Place
	Items []Expr
}

// Dict is {key: value}.
type Dict struct {
	Place
	Pairs []Pair
}

// Pair is an entry of a Dict.
type Pair struct{ Key, Value Expr }

// Paren is (x).
type Paren struct {
	Place
	X Expr
}

// Attr is x.name. Name is empty, and NameSpan is just after the dot, where it is still to be typed.
type Attr struct {
	Place
	X        Expr
	Name     string
	NameSpan source.Span
}

// Index is x[key] or x.0. Key may be a *Slice.
type Index struct {
	Place
	X, Key Expr
}

// Slice is low:high:step. Each part may be nil.
type Slice struct {
	Place
	Low, High, Step Expr
}

// Call is fn(args).
type Call struct {
	Place
	Fn Expr
	Arguments
}

// Arguments are those of a call, a filter or a test.
type Arguments struct {
	Args []*Arg
	// Parens includes the parentheses. Without the closing one, it reaches to the end of the tag's
	// contents and Closed is false. It is empty for a filter or test that has none.
	Parens source.Span
	Closed bool
}

// Arg is one argument: value, name=value, *value or **value.
type Arg struct {
	Place
	// Name is empty unless this is a keyword argument.
	Name     string
	NameSpan source.Span
	// Stars counts the asterisks before the value.
	Stars int
	Value Expr
}

// Filter is x | name(args).
type Filter struct {
	Place
	// X is nil where the input is the body of a filter or set block.
	X        Expr
	Name     string
	NameSpan source.Span
	Arguments
}

// Test is x is not name(args).
type Test struct {
	Place
	X        Expr
	Negated  bool
	Name     string
	NameSpan source.Span
	Arguments
}

// Unary is -x, +x or not x.
type Unary struct {
	Place
	Op value.Op
	X  Expr
}

// Binary is arithmetic.
type Binary struct {
	Place
	Op   value.Op
	X, Y Expr
}

// Logical is x and y, or x or y.
type Logical struct {
	Place
	And  bool
	X, Y Expr
}

// Concat is a ~ b ~ c.
type Concat struct {
	Place
	Parts []Expr
}

// Compare is a chain of comparisons, with one operator between each two operands.
type Compare struct {
	Place
	Operands []Expr
	Ops      []value.Op
}

// Cond is then if cond else otherwise. Else may be nil.
type Cond struct {
	Place
	Then, Cond, Else Expr
}

// Bad stands where an expression is missing. It spans the gap in which one could be typed.
type Bad struct{ Place }

func (*Name) expr()    {}
func (*String) expr()  {}
func (*Const) expr()   {}
func (*List) expr()    {}
func (*Tuple) expr()   {}
func (*Dict) expr()    {}
func (*Paren) expr()   {}
func (*Attr) expr()    {}
func (*Index) expr()   {}
func (*Slice) expr()   {}
func (*Call) expr()    {}
func (*Filter) expr()  {}
func (*Test) expr()    {}
func (*Unary) expr()   {}
func (*Binary) expr()  {}
func (*Logical) expr() {}
func (*Concat) expr()  {}
func (*Compare) expr() {}
func (*Cond) expr()    {}
func (*Bad) expr()     {}

// Unparen returns e without the parentheses around it.
func Unparen(e Expr) Expr {
	for {
		p, ok := e.(*Paren)
		if !ok {
			return e
		}
		e = p.X
	}
}

// DottedName returns "a.b.c" for a name or a chain of attributes on one, and otherwise "".
func DottedName(e Expr) string {
	switch e := e.(type) {
	case *Name:
		return e.Name
	case *Attr:
		if owner := DottedName(e.X); owner != "" {
			return owner + "." + e.Name
		}
	}
	return ""
}
