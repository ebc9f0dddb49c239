package value

import (
	"cmp"
	"math"
	"math/big"
)

// Equal is Python's ==. An Unknown equals only itself; Compare tells when the answer is not sure.
func Equal(a, b Value) bool {
	var c comparer
	return c.equal(a, b)
}

// comparer carries what a comparison meets on its way through containers.
type comparer struct {
	t Thread
	// unknown is set when an answer rested on it.
	unknown *Unknown
	err     error
	depth   int
	visits  int
	sorting bool
}

// visit charges the comparison of one more pair of items, and reports whether to go on.
func (c *comparer) visit() bool {
	const chunk, withoutThread = 1024, 1 << 26
	if c.visits++; c.visits%chunk == 0 && c.err == nil {
		c.err = Work(c.t, chunk)
	}
	if c.depth > maxDepth || c.t == nil && c.visits > withoutThread {
		c.err = errTooDeep
	}
	return c.err == nil
}

// same compares the items of containers, for which identity is enough.
func (c *comparer) same(a, b Value) bool {
	if !c.visit() {
		return false
	}
	if _, isText := a.(String); !isText && a == b {
		return true
	}
	c.depth++
	equal := c.equal(a, b)
	c.depth--
	return equal
}

// scan charges the comparison of a text, and reports whether to go on.
func (c *comparer) scan(text string) bool {
	c.fail(scan(c.t, text))
	return c.err == nil
}

func (c *comparer) doubt(u *Unknown) {
	if c.unknown == nil {
		c.unknown = u
	}
}

func (c *comparer) equal(a, b Value) bool {
	if x, ok := a.(String); ok {
		if y, ok := b.(String); ok {
			return len(x.Text) == len(y.Text) && c.scan(x.Text) && x.Text == y.Text
		}
	}
	if u := FirstUnknown(a, b); u != nil {
		c.doubt(u)
		return a == b
	}
	if order, ok := compareNumbers(a, b); ok {
		return order == 0
	}
	a, b = plain(a), plain(b)
	switch x := a.(type) {
	case String:
		if y, ok := b.(String); ok {
			return c.scan(x.Text) && x.Text == y.Text
		}
	case Bytes:
		return c.scan(string(x)) && a == b
	case *List:
		y, ok := b.(*List)
		return ok && c.equalItems(x.Items, y.Items)
	case *Tuple:
		y, ok := b.(*Tuple)
		return ok && c.equalItems(x.Items, y.Items)
	case *Dict:
		y, ok := b.(*Dict)
		return ok && c.equalDicts(x, y)
	case *Range:
		y, ok := b.(*Range)
		return ok && x.hash() == y.hash()
	case *Undefined:
		return IsUndefined(b)
	case *Set, *View:
		if isSetLike(a) && isSetLike(b) {
			return c.subset(a, b) && c.subset(b, a)
		}
	}
	return c.equalHosts(a, b)
}

func (c *comparer) equalHosts(a, b Value) bool {
	for _, v := range [...]Value{a, b} {
		if p, ok := v.(Partial); ok && a != None && b != None {
			c.doubt(p.Unknown())
		}
	}
	x, xKeyed := a.(Equatable)
	y, yKeyed := b.(Equatable)
	if xKeyed && yKeyed {
		return x.Key() == y.Key()
	}
	if order, ok := compareHosts(a, b); ok {
		return order == 0
	}
	return a == b
}

func compareHosts(a, b Value) (int, bool) {
	if x, ok := a.(Ordered); ok {
		if order, ok := x.Cmp(b); ok {
			return order, true
		}
	}
	if y, ok := b.(Ordered); ok {
		order, ok := y.Cmp(a)
		return -order, ok
	}
	return 0, false
}

func (c *comparer) equalItems(a, b []Value) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if !c.same(a[i], b[i]) {
			return false
		}
	}
	return true
}

func (c *comparer) equalDicts(a, b *Dict) bool {
	c.doubt(cmp.Or(a.unknownKey, b.unknownKey))
	if a.Len() != b.Len() {
		return false
	}
	for key, x := range a.All() {
		if y := c.lookUp(b, key); y == nil || !c.same(x, y) {
			return false
		}
	}
	return true
}

func isSetLike(v Value) bool {
	if view, ok := v.(*View); ok {
		return view.kind != valuesView
	}
	_, ok := v.(*Set)
	return ok
}

// subset reports whether every member of a is one of b. Both are set-like.
func (c *comparer) subset(a, b Value) bool {
	members, err := Members(c.t, a)
	c.fail(err)
	for _, member := range members {
		if !c.visit() || !c.hasMember(b, member) {
			return false
		}
	}
	return true
}

func (c *comparer) hasMember(setLike, item Value) bool {
	view, ok := setLike.(*View)
	if !ok {
		return c.lookUp(&setLike.(*Set).members, item) != nil
	}
	if view.kind == keysView {
		return c.lookUp(view.dict, item) != nil
	}
	pair, ok := plain(item).(*Tuple)
	if !ok || len(pair.Items) != 2 {
		return false
	}
	found := c.lookUp(view.dict, pair.Items[0])
	return found != nil && c.same(found, pair.Items[1])
}

// lookUp returns the value of a key, or nil.
func (c *comparer) lookUp(d *Dict, key Value) Value {
	i, err := d.search(c.t, key)
	if i >= 0 {
		return d.entries[i].get()
	}
	if err != nil {
		c.err = err
	} else if d.Len() > 0 {
		c.doubt(cmp.Or(d.unknownKey, FindUnknown(key)))
	}
	return nil
}

// unordered is how a NaN compares to any number.
const unordered = 2

// compareNumbers compares exactly, also an int with a float. It returns false unless both are numbers.
func compareNumbers(a, b Value) (int, bool) {
	if x, ok := AsInt(a); ok {
		if y, ok := AsInt(b); ok {
			return cmp.Compare(x, y), true
		}
	}
	if !isNumber(a) || !isNumber(b) {
		return 0, false
	}
	x, xFloat := a.(Float)
	y, yFloat := b.(Float)
	switch {
	case math.IsNaN(float64(x)) || math.IsNaN(float64(y)):
		return unordered, true
	case xFloat && yFloat:
		return cmp.Compare(x, y), true
	}
	return exact(a).Cmp(exact(b)), true
}

func isNumber(v Value) bool {
	switch v.(type) {
	case Int, Float, Bool, *BigInt:
		return true
	}
	return false
}

func exact(number Value) *big.Float {
	if n, ok := AsBig(number); ok {
		return new(big.Float).SetInt(n)
	}
	return big.NewFloat(float64(number.(Float)))
}
