package value

import (
	"slices"
	"unicode/utf8"
)

// Len is Python's len(). It returns false for a value without one, such as an Unknown.
func Len(v Value) (int, bool) {
	switch v := v.(type) {
	case String:
		return utf8.RuneCountInString(v.Text), true
	case *List:
		return len(v.Items), true
	case *Tuple:
		return len(v.Items), true
	case Markup:
		return Len(v.String)
	case Bytes:
		return len(v), true
	case *Undefined:
		return 0, true
	case Sized:
		n := v.Len()
		return max(n, 0), n >= 0
	case Mapping:
		return len(v.Keys()), true
	}
	return 0, false
}

// Elements returns what a loop over v gives, in a slice that the caller must not change.
// An Unknown gives two unknown items.
func Elements(t Thread, v Value) ([]Value, error) {
	switch v := v.(type) {
	case *List:
		return v.Items, nil
	case *Tuple:
		return v.Items, nil
	case *Undefined:
		return nil, nil
	case *Unknown:
		return []Value{v.Derive(t, "", "[0]"), v.Derive(t, "", "[1]")}, nil
	case String:
		return characters(t, v)
	case Markup:
		return characters(t, v.String)
	case Bytes:
		if err := Reserve(t, len(v), itemSize); err != nil {
			return nil, err
		}
		items := make([]Value, len(v))
		for i := range items {
			items[i] = Int(v[i])
		}
		return items, nil
	case Iterable:
		return v.Elements(t)
	case Mapping:
		keys := v.Keys()
		return keys, Work(t, len(keys))
	}
	return nil, notIterable(v)
}

func notIterable(v Value) error { return typeErrorf("'%s' object is not iterable", v.Type()) }

// IsIterable reports whether Elements accepts v.
func IsIterable(v Value) bool {
	switch v.(type) {
	case *List, *Tuple, *Undefined, *Unknown, String, Markup, Bytes, Iterable, Mapping:
		return true
	}
	return false
}

// Members is Elements for a use that does not depend on their order.
func Members(t Thread, v Value) ([]Value, error) {
	if s, ok := v.(*Set); ok {
		return s.Members(), Work(t, s.Len())
	}
	return Elements(t, v)
}

func characters(t Thread, s String) ([]Value, error) {
	if err := Reserve(t, len(s.Text), itemSize); err != nil {
		return nil, err
	}
	items := make([]Value, 0, len(s.Text))
	for i := 0; i < len(s.Text); {
		_, size := utf8.DecodeRuneInString(s.Text[i:])
		items = append(items, S(s.Text[i:i+size]))
		i += size
	}
	return items, nil
}

// Range is a Python range.
type Range struct{ Start, Stop, Step int }

// Type implements Value.
func (*Range) Type() string { return "range" }

// Len implements Sized.
func (r *Range) Len() int {
	// Unsigned arithmetic holds the distance between any two ints.
	var n uint
	switch {
	case r.Step > 0 && r.Start < r.Stop:
		n = (uint(r.Stop)-uint(r.Start)-1)/uint(r.Step) + 1
	case r.Step < 0 && r.Start > r.Stop:
		n = (uint(r.Start)-uint(r.Stop)-1)/-uint(r.Step) + 1
	}
	return int(min(n, ^uint(0)>>1))
}

// Elements implements Iterable.
func (r *Range) Elements(t Thread) ([]Value, error) {
	n := r.Len()
	if err := Reserve(t, n, itemSize); err != nil {
		return nil, err
	}
	items := make([]Value, n)
	for i := range items {
		items[i] = Int(r.Start + i*r.Step)
	}
	return items, nil
}

func (r *Range) hash() rangeHash {
	switch n := r.Len(); n {
	case 0:
		return rangeHash{}
	case 1:
		return rangeHash{1, r.Start}
	default:
		return rangeHash{n, r.Start, r.Step}
	}
}

// NamedTuple is a tuple whose items are attributes too. It prints as a plain tuple.
type NamedTuple struct {
	Tuple
	Names []string
}

// Attr implements HasAttrs.
func (n *NamedTuple) Attr(_ Thread, name string) (Value, error) {
	if i := slices.Index(n.Names, name); i >= 0 {
		return n.Items[i], nil
	}
	return nil, nil
}

// Len implements Sized.
func (n *NamedTuple) Len() int { return len(n.Items) }

// Elements implements Iterable.
func (n *NamedTuple) Elements(Thread) ([]Value, error) { return n.Items, nil }

// plain returns the String of a Markup and the Tuple of a NamedTuple, where Python would use the base class.
func plain(v Value) Value {
	switch v := v.(type) {
	case Markup:
		return v.String
	case *NamedTuple:
		return &v.Tuple
	}
	return v
}

// Generator is a Python iterator: lazy, always true, without a length, and empty once it has been read.
type Generator struct {
	typeName string
	next     Next
	running  bool
}

// Nester is a Thread that bounds how deep calls go within each other. Generators that read generators count too.
type Nester interface {
	Descend() error
	Ascend()
}

// Next returns the next item of an iteration, or nil at its end.
type Next func(t Thread) (Value, error)

// NewGenerator returns an iterator of the named Python type, such as "generator".
func NewGenerator(typeName string, next Next) *Generator {
	return &Generator{typeName: typeName, next: next}
}

// Type implements Value.
func (g *Generator) Type() string { return g.typeName }

// Next returns the next item, or nil at the end.
func (g *Generator) Next(t Thread) (Value, error) {
	if g.next == nil {
		return nil, nil
	}
	if g.running {
		return nil, valueErrorf("generator already executing")
	}
	if t != nil {
		if err := t.Spend(1, itemSize); err != nil {
			return nil, err
		}
	}
	if n, ok := t.(Nester); ok {
		if err := n.Descend(); err != nil {
			return nil, err
		}
		defer n.Ascend()
	}
	g.running = true
	item, err := g.next(t)
	g.running = false
	if item == nil || err != nil {
		g.next = nil
	}
	return item, err
}

// Elements implements Iterable.
func (g *Generator) Elements(t Thread) ([]Value, error) {
	var items []Value
	for {
		item, err := g.Next(t)
		if item == nil || err != nil {
			return items, err
		}
		items = append(items, item)
	}
}

// Iterate is Python's iter(): it reads a generator no further than the caller does,
// and sees what is appended to a list meanwhile.
func Iterate(t Thread, v Value) (Next, error) {
	if g, ok := v.(*Generator); ok {
		return g.Next, nil
	}
	list, ok := v.(*List)
	if !ok {
		items, err := Elements(t, v)
		if err != nil {
			return nil, err
		}
		list = &List{Items: items}
	}
	i := 0
	return func(Thread) (Value, error) {
		if i >= len(list.Items) {
			return nil, nil
		}
		i++
		return list.Items[i-1], nil
	}, nil
}
