package snapshot

import (
	"math"
	"math/bits"
	"sync"
	"sync/atomic"
)

// Store keeps results by key, for as long as its owner lives. Its zero value is ready.
type Store struct{ cells sync.Map }

// Memo returns what compute gives, and computes it again only when something that it read has changed.
// The key is a value of a private type. Compute must depend on nothing but the store's owner, the key
// and what it reads through its reader.
func Memo[V any](r *Reader, s *Store, key any, compute func(*Reader) V) V {
	return cellOf[V](s, key).Get(r, compute)
}

// Shared is Memo for long work that never depends on itself: callers wait for one that has begun it.
func Shared[V any](r *Reader, s *Store, key any, compute func(*Reader) V) V {
	return cellOf[V](s, key).Share(r, compute)
}

// Forget drops the results whose keys match.
func (s *Store) Forget(matches func(key any) bool) {
	for key := range s.cells.Range {
		if matches(key) {
			s.cells.Delete(key)
		}
	}
}

func (s *Store) load(key any) (any, bool) {
	if s == nil {
		return nil, false
	}
	return s.cells.Load(key)
}

func cellOf[V any](s *Store, key any) *Cell[V] {
	found, ok := s.cells.Load(key)
	if !ok {
		found, _ = s.cells.LoadOrStore(key, new(Cell[V]))
	}
	return found.(*Cell[V])
}

// Cell keeps one result. Its zero value is ready.
//
// If V has a method Same(V) bool, a new result that is the same as the last gives way to it,
// and what was computed from the last still holds.
type Cell[V any] struct {
	kept    atomic.Pointer[kept[V]]
	running atomic.Int32
	turn    sync.Mutex
}

// kept is a result with the proof that it held for a snapshot.
type kept[V any] struct {
	*result[V]
	inputs []input
	stamp  *stamp
	mask   uint64
}

// result is one value of a cell. Its address stands for the value.
type result[V any] struct {
	value   V
	cell    *Cell[V]
	compute func(*Reader) V
	shared  bool
}

func (v *result[V]) holds(r *Reader) bool { return v.cell.get(r, v.compute, v.shared) == v }

// Get is Memo for this cell. A computation that comes to need its own result gets V's zero value.
func (c *Cell[V]) Get(r *Reader, compute func(*Reader) V) V { return c.get(r, compute, false).value }

// Share is Shared for this cell.
func (c *Cell[V]) Share(r *Reader, compute func(*Reader) V) V { return c.get(r, compute, true).value }

func (c *Cell[V]) get(r *Reader, compute func(*Reader) V, shared bool) *result[V] {
	k := c.last(r)
	if !k.current(r.snapshot.stamp) {
		if c.running.Load() > 0 && r.within(c) {
			r.absorb(0, true)
			return new(result[V])
		}
		if found, ok := r.unkept.load(c); ok {
			k = found.(*kept[V])
			r.absorb(0, true)
		} else {
			k = c.refresh(r, compute, shared)
		}
	}
	r.absorb(k.mask, false)
	if r.recording && (len(r.inputs) == 0 || r.inputs[len(r.inputs)-1] != input(k.result)) {
		r.inputs = append(r.inputs, k.result)
	}
	return k.result
}

func (c *Cell[V]) last(r *Reader) *kept[V] {
	if r.scratch != nil {
		if found, ok := r.scratch.cells.Load(c); ok {
			return found.(*kept[V])
		}
	}
	return c.kept.Load()
}

// current reports whether nothing has happened that could have changed the result.
func (k *kept[V]) current(now *stamp) bool {
	if k == nil || k.stamp.epoch != now.epoch {
		return false
	}
	for mask := k.mask; mask != 0 && k.stamp != now; mask &= mask - 1 {
		if bit := bits.TrailingZeros64(mask); k.stamp.edits[bit] != now.edits[bit] {
			return false
		}
	}
	return true
}

func (r *Reader) within(cell any) bool {
	for ; r != nil; r = r.parent {
		if r.cell == cell {
			return true
		}
	}
	return false
}

// refresh proves the last result for the reader's snapshot, or computes a new one.
func (c *Cell[V]) refresh(r *Reader, compute func(*Reader) V, shared bool) *kept[V] {
	if shared {
		c.turn.Lock()
		defer c.turn.Unlock()
	}
	now, old := r.snapshot.stamp, c.last(r)
	if old.current(now) {
		return old
	}
	c.running.Add(1)
	defer c.running.Add(-1)

	inner := &Reader{ctx: r.ctx, snapshot: r.snapshot, scratch: r.scratch, parent: r, cell: c, oneOff: r.oneOff}
	if inner.unkept = r.unkept; inner.unkept == nil {
		inner.unkept = new(Store)
	}
	next := &kept[V]{stamp: now}
	if old != nil && inner.confirms(old.inputs) {
		next.result, next.inputs = old.result, old.inputs
	} else {
		inner.recording, inner.mask, inner.cyclic = !r.oneOff, 0, false
		v := compute(inner)
		if next.inputs = inner.inputs; r.oneOff {
			next.inputs, inner.mask = unrecorded, math.MaxUint64
		}
		if same, ok := any(v).(interface{ Same(V) bool }); ok && old != nil && same.Same(old.value) {
			next.result = old.result
		} else {
			next.result = &result[V]{v, c, compute, shared}
		}
	}
	next.mask = inner.mask
	r.absorb(0, inner.cyclic)
	switch {
	case inner.cyclic || r.ctx.Err() != nil:
		inner.unkept.cells.Store(c, next)
	case r.scratch != nil:
		r.scratch.cells.Store(c, next)
	case !c.kept.CompareAndSwap(old, next):
		// Another goroutine was first. Agreeing on its result keeps one identity for all who depend on it.
		if other := c.kept.Load(); other.current(now) {
			return other
		}
		c.kept.Store(next)
	}
	return next
}

// unrecorded are inputs that never hold.
var unrecorded = []input{condition(func(*Reader) bool { return false })}

// confirms reads the inputs again, in order: a later one may make sense only while the earlier ones hold.
func (r *Reader) confirms(inputs []input) bool {
	for _, in := range inputs {
		if !in.holds(r) {
			return false
		}
	}
	return true
}
