package value

// Set is a Python set. It keeps insertion order, which Python does not: whatever shows that order
// marks the render as inexact.
type Set struct{ members Dict }

// NewSet returns a set of the items. It fails if one is unhashable.
func NewSet(items ...Value) (*Set, error) {
	s := &Set{}
	for _, item := range items {
		if err := s.Add(item); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Type implements Value.
func (*Set) Type() string { return "set" }

// Len implements Sized.
func (s *Set) Len() int { return s.members.Len() }

// Add adds an item. It fails if the item is unhashable.
func (s *Set) Add(item Value) error { return s.members.Set(item, None) }

// Has reports whether the item is a member.
func (s *Set) Has(item Value) bool {
	i, _ := s.members.find(item)
	return i >= 0
}

// Members returns the items, for a use that does not depend on their order.
func (s *Set) Members() []Value { return s.members.Keys() }

// Elements implements Iterable.
func (s *Set) Elements(t Thread) ([]Value, error) {
	s.showOrder(t)
	return s.Members(), Work(t, s.Len())
}

func (s *Set) showOrder(t Thread) {
	if t != nil && s.Len() > 1 {
		t.Unknown("<set order>", "Python gives the items of a set in no fixed order; apply `| sort` to fix one")
	}
}

func (s *Set) copy() *Set { return &Set{members: *s.members.Copy()} }
