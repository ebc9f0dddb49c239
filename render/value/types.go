package value

import "math/big"

// BigInt is a Python int that does not fit 64 bits. It never changes.
type BigInt big.Int

// NewBigInt returns an Int if n fits one, and otherwise a *BigInt that shares n.
func NewBigInt(n *big.Int) Value {
	if n.IsInt64() {
		return Int(n.Int64())
	}
	return (*BigInt)(n)
}

// Big returns the number, which the caller must not change.
func (b *BigInt) Big() *big.Int { return (*big.Int)(b) }

// Markup is a string that `escape`, `safe` or `tojson` has marked as HTML.
// Text that is added to it is escaped, even where autoescaping is off.
type Markup struct{ String }

// Bytes is a Python bytes.
type Bytes string

// Type implements Value.
func (*BigInt) Type() string { return "int" }
func (Markup) Type() string  { return "Markup" }
func (Bytes) Type() string   { return "bytes" }

// NewList returns a list that owns the items.
func NewList(items ...Value) *List { return &List{Items: items} }

// NewTuple returns a tuple that owns the items.
func NewTuple(items ...Value) *Tuple { return &Tuple{Items: items} }

// Strings returns a list of strings.
func Strings(texts []string) *List {
	items := make([]Value, len(texts))
	for i, text := range texts {
		items[i] = S(text)
	}
	return &List{Items: items}
}

// AsString returns the text of a String or a Markup.
func AsString(v Value) (String, bool) {
	switch v := v.(type) {
	case String:
		return v, true
	case Markup:
		return v.String, true
	}
	return String{}, false
}

// AsInt returns what Python accepts as an index: an Int or a Bool.
func AsInt(v Value) (int, bool) {
	switch v := v.(type) {
	case Int:
		return int(v), true
	case Bool:
		if v {
			return 1, true
		}
		return 0, true
	}
	return 0, false
}

// AsBig returns an integer of any size, which the caller must not change.
func AsBig(v Value) (*big.Int, bool) {
	if b, ok := v.(*BigInt); ok {
		return b.Big(), true
	}
	if n, ok := AsInt(v); ok {
		return big.NewInt(int64(n)), true
	}
	return nil, false
}

// IsUndefined reports whether v is an *Undefined.
func IsUndefined(v Value) bool {
	_, ok := v.(*Undefined)
	return ok
}

// Truth is Python's bool(). An Unknown is true, so callers test for one first.
func Truth(v Value) bool {
	switch v := v.(type) {
	case Bool:
		return bool(v)
	case String:
		return v.Text != ""
	case NoneType, *Undefined, nil:
		return false
	case Int:
		return v != 0
	case Float:
		return v != 0
	case *List:
		return len(v.Items) > 0
	case Truthy:
		return v.Truth()
	}
	n, sized := Len(v)
	return !sized || n > 0
}

// Clone copies lists, tuples, dicts and sets at every depth that can be printed. What was shared stays shared in the copy.
func Clone(v Value) Value {
	var c cloner
	return c.clone(v)
}

type cloner struct {
	done  map[Value]Value
	depth int
}

func (c *cloner) clone(v Value) Value {
	switch v.(type) {
	case *List, *Tuple, *Dict, *Set:
	default:
		return v
	}
	if made, ok := c.done[v]; ok {
		return made
	}
	if c.depth > maxDepth {
		return v
	}
	c.depth++
	defer func() { c.depth-- }()
	if c.done == nil {
		c.done = map[Value]Value{}
	}
	switch v := v.(type) {
	case *List:
		made := &List{}
		c.done[v] = made
		made.Items = c.items(v.Items)
	case *Tuple:
		made := &Tuple{}
		c.done[v] = made
		made.Items = c.items(v.Items)
	case *Set:
		c.done[v] = v.copy()
	case *Dict:
		made := v.Copy()
		c.done[v] = made
		for i := range made.entries {
			e := &made.entries[i]
			if l, ok := e.value.(*lazy); ok {
				e.value = &lazy{compute: func(key Value) Value { return Clone(l.get(key)) }}
			} else {
				e.value = c.clone(e.value)
			}
		}
	}
	return c.done[v]
}

func (c *cloner) items(items []Value) []Value {
	made := make([]Value, len(items))
	for i, item := range items {
		made[i] = c.clone(item)
	}
	return made
}
