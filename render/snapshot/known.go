package snapshot

import "maps"

// WithKnown returns a snapshot that also holds facts from outside the files, such as a warehouse's answers.
// Keys are values of private types, and facts are pointers to what never changes.
func (s *Snapshot) WithKnown(facts map[any]any) *Snapshot {
	next := s.clone()
	next.known = make(map[any]any, len(s.known)+len(facts))
	maps.Copy(next.known, s.known)
	maps.Copy(next.known, facts)
	next.stamp.epoch = new(byte)
	return next
}

// Known returns the fact under a key, or nil.
func (r *Reader) Known(key any) any {
	fact := r.snapshot.known[key]
	r.Require(func(r *Reader) bool { return r.snapshot.known[key] == fact })
	return fact
}
