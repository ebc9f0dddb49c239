package value

import (
	"cmp"
	"slices"
	"strings"
)

// order applies <, <=, > or >=.
func (c *comparer) order(op Op, a, b Value) bool {
	if x, ok := a.(String); ok {
		if y, ok := b.(String); ok {
			return c.scan(x.Text) && op.holds(strings.Compare(x.Text, y.Text))
		}
	}
	if order, ok := compareNumbers(a, b); ok {
		if order == unordered && c.sorting {
			c.fail(errPartialOrder)
		}
		return op.holds(order)
	}
	if u := FirstUnknown(a, b); u != nil {
		c.doubt(u)
		return false
	}
	switch x := plain(a).(type) {
	case String:
		if y, ok := AsString(b); ok {
			return c.scan(x.Text) && op.holds(strings.Compare(x.Text, y.Text))
		}
	case Bytes:
		if y, ok := b.(Bytes); ok {
			return c.scan(string(x)) && op.holds(cmp.Compare(x, y))
		}
	case *List:
		if y, ok := b.(*List); ok {
			return c.orderItems(op, x.Items, y.Items)
		}
	case *Tuple:
		if y, ok := plain(b).(*Tuple); ok {
			return c.orderItems(op, x.Items, y.Items)
		}
	case *Undefined:
		c.fail(x.Err())
	}
	if isSetLike(a) && isSetLike(b) {
		if c.sorting {
			c.fail(errPartialOrder)
		}
		if op == OpGt || op == OpGe {
			a, b = b, a
		}
		c.doubt(cmp.Or(unknownMember(a), unknownMember(b)))
		m, _ := Len(a)
		n, _ := Len(b)
		return (m < n || m == n && op.holds(0)) && c.subset(a, b)
	}
	if order, ok := compareHosts(a, b); ok {
		return op.holds(order)
	}
	if u, ok := b.(*Undefined); ok {
		c.fail(u.Err())
	}
	c.fail(typeErrorf("'%s' not supported between instances of '%s' and '%s'", op, a.Type(), b.Type()))
	return false
}

// unknownMember returns what makes the size of a set-like value unsure, or nil.
func unknownMember(setLike Value) *Unknown {
	if view, ok := setLike.(*View); ok {
		return view.dict.unknownKey
	}
	return FindUnknown(setLike)
}

func (c *comparer) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

func (op Op) holds(order int) bool {
	switch order {
	case -1:
		return op == OpLt || op == OpLe
	case 0:
		return op == OpLe || op == OpGe
	case 1:
		return op == OpGt || op == OpGe
	}
	return false
}

func (c *comparer) orderItems(op Op, a, b []Value) bool {
	for i := range min(len(a), len(b)) {
		if !c.same(a[i], b[i]) {
			c.depth++
			holds := c.err == nil && c.order(op, a[i], b[i])
			c.depth--
			return holds
		}
	}
	return op.holds(cmp.Compare(len(a), len(b)))
}

// contains is Python's `item in v`.
func (c *comparer) contains(v, item Value) bool {
	if u := FirstUnknown(item, v); u != nil {
		c.doubt(u)
		return false
	}
	switch x := plain(v).(type) {
	case String:
		part, ok := AsString(item)
		if !ok {
			c.fail(typeErrorf("'in <string>' requires string as left operand, not %s", item.Type()))
		}
		return c.scan(x.Text) && strings.Contains(x.Text, part.Text)
	case Bytes:
		part, ok := item.(Bytes)
		if n, isInt := AsInt(item); isInt && 0 <= n && n < 256 {
			part, ok = Bytes([]byte{byte(n)}), true
		}
		if !ok {
			c.fail(typeErrorf("a bytes-like object is required, not '%s'", item.Type()))
		}
		return c.scan(string(x)) && strings.Contains(string(x), string(part))
	case *Range:
		if n, ok := AsInt(item); ok {
			// The first item that does not come before n must be n.
			r := Range{x.Start, n, x.Step}
			return r.Len() < x.Len() && x.Start+r.Len()*x.Step == n
		}
	case *Dict:
		return c.lookUp(x, item) != nil
	case *Set:
		if _, ok := item.(*Set); ok {
			return false
		}
		return c.hasMember(x, item)
	case *View:
		if x.kind != valuesView {
			return c.hasMember(x, item)
		}
	case Container:
		found, err := x.Contains(c.t, item)
		c.fail(err)
		return found
	case *Generator:
		for {
			next, err := x.Next(c.t)
			if c.fail(err); next == nil || c.err != nil || c.same(next, item) {
				return next != nil
			}
		}
	}
	if !IsIterable(v) {
		c.fail(typeErrorf("argument of type '%s' is not iterable", v.Type()))
	}
	items, err := Elements(c.t, v)
	c.fail(err)
	// One sure match settles it, whatever the other items are.
	var doubt *Unknown
	for _, each := range items {
		if c.unknown = nil; c.same(each, item) && c.unknown == nil {
			return true
		}
		doubt = cmp.Or(doubt, c.unknown)
	}
	c.unknown = doubt
	return false
}

// errPartialOrder stands for a result that would depend on the very steps of Python's sort.
var errPartialOrder = Errorf(Unsupported, "sorting sets, or numbers among which is a NaN, is not supported")

// Sort orders items in place by their keys, as Python's stable sort does. The keys may be the items themselves.
// It returns the Unknown on which the order rests, if any.
func Sort(t Thread, items, keys []Value, reverse bool) (*Unknown, error) {
	type keyed struct {
		item, key Value
		index     int
	}
	if err := Reserve(t, len(items), 3*itemSize); err != nil {
		return nil, err
	}
	pairs := make([]keyed, len(items))
	for i := range items {
		pairs[i] = keyed{items[i], keys[i], i}
	}
	c := comparer{t: t, sorting: true}
	less := func(a, b keyed) bool { return c.visit() && c.order(OpLt, a.key, b.key) }
	// The index breaks ties, so one comparison decides each pair.
	slices.SortFunc(pairs, func(a, b keyed) int {
		sign := cmp.Compare(a.index, b.index)
		if sign > 0 {
			a, b = b, a
		}
		if reverse && less(a, b) || !reverse && less(b, a) {
			return -sign
		}
		return sign
	})
	if c.unknown == nil && c.err != nil {
		return nil, c.err
	}
	for i, pair := range pairs {
		items[i] = pair.item
	}
	return c.unknown, nil
}
