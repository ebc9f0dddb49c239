package value

import "cmp"

func init() {
	viewMethods = map[string]method{"isdisjoint": {call: setRelation}}
	setMethods = map[string]method{
		"add":                  {setAdd, seesUnknowns},
		"clear":                {setClear, takesNothing},
		"copy":                 {setCombine((*Set).union, false), takesNothing},
		"discard":              {setRemove, mutates},
		"remove":               {setRemove, mutates},
		"pop":                  {setPop, takesNothing},
		"isdisjoint":           {call: setRelation},
		"issubset":             {call: setRelation},
		"issuperset":           {call: setRelation},
		"union":                {call: setCombine((*Set).union, false)},
		"update":               {setCombine((*Set).union, true), seesUnknowns},
		"difference":           {call: setCombine((*Set).difference, false)},
		"difference_update":    {setCombine((*Set).difference, true), mutates},
		"intersection":         {call: setCombine((*Set).intersection, false)},
		"intersection_update":  {setCombine((*Set).intersection, true), mutates},
		"symmetric_difference": {call: setCombine((*Set).symmetricDifference, false)},

		"symmetric_difference_update": {setCombine((*Set).symmetricDifference, true), mutates},
	}
}

// SetOf is Python's set() of an iterable.
func SetOf(t Thread, iterable Value) (*Set, error) {
	items, err := Members(t, iterable)
	s := &Set{}
	err = cmp.Or(err, Work(t, len(items)))
	for i := 0; i < len(items) && err == nil; i++ {
		err = s.members.Put(t, items[i], None)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

func setAdd(t Thread, name string, recv Value, args Args) (Value, error) {
	var item Value
	if err := Unpack(name, args, "element", &item); err != nil {
		return nil, err
	}
	return None, recv.(*Set).members.Put(t, item, None)
}

func setClear(_ Thread, _ string, recv Value, _ Args) (Value, error) {
	*recv.(*Set) = Set{}
	return None, nil
}

func setRemove(t Thread, name string, recv Value, args Args) (Value, error) {
	var item Value
	if err := Unpack(name, args, "element", &item); err != nil {
		return nil, err
	}
	members := &recv.(*Set).members
	i, err := members.search(t, item)
	if _, ok := item.(*Set); ok {
		err = nil
	}
	if i >= 0 {
		members.remove(i)
	} else if err == nil && name == "remove" && members.unknownKey == nil {
		err = missingKey(item)
	}
	return None, err
}

func setPop(t Thread, name string, recv Value, args Args) (Value, error) {
	s := recv.(*Set)
	if s.Len() == 0 {
		return nil, Errorf("KeyError", "pop from an empty set")
	}
	s.showOrder(t)
	pair, err := dictPopItem(t, name, &s.members, args)
	return pair.(*Tuple).Items[0], err
}

func setRelation(t Thread, name string, recv Value, args Args) (Value, error) {
	var iterable Value
	if err := Unpack(name, args, "other", &iterable); err != nil {
		return nil, err
	}
	if name == "isdisjoint" {
		items, err := Members(t, iterable)
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			if found, err := Compare(t, OpIn, item, recv); found != Bool(false) {
				if err != nil {
					return nil, err
				}
				return Unary(t, OpNot, found)
			}
		}
		return Bool(true), nil
	}
	other, err := SetOf(t, iterable)
	if err != nil {
		return nil, err
	}
	if name == "issubset" {
		return Compare(t, OpLe, recv, other)
	}
	return Compare(t, OpGe, recv, other)
}

// setCombine makes a method that folds its arguments into a copy of the set, or into the set itself.
// Each step may change the set that it is given.
func setCombine(step func(*Set, Thread, Value) (Value, error), inPlace bool) func(Thread, string, Value, Args) (Value, error) {
	return func(t Thread, name string, recv Value, args Args) (Value, error) {
		if name[0] == 's' && len(args.Positional) != 1 {
			return nil, typeErrorf("%s() takes exactly 1 argument, but got %d", name, len(args.Positional))
		}
		s := recv.(*Set)
		if !inPlace {
			if err := Reserve(t, s.Len(), entrySize); err != nil {
				return nil, err
			}
			s = s.copy()
		}
		for _, other := range args.Positional {
			if made, err := step(s, t, other); err != nil || IsUnknown(made) && !inPlace {
				return made, err
			}
		}
		if inPlace {
			return None, nil
		}
		return s, nil
	}
}

func (s *Set) union(t Thread, iterable Value) (Value, error) {
	other, err := SetOf(t, iterable)
	if err != nil {
		return nil, err
	}
	return s, s.members.merge(t, &other.members)
}

func (s *Set) difference(t Thread, iterable Value) (Value, error) {
	return s.combine(t, iterable, func(other *Set) {
		for _, item := range other.Members() {
			s.discard(item)
		}
	})
}

func (s *Set) intersection(t Thread, iterable Value) (Value, error) {
	return s.combine(t, iterable, func(other *Set) {
		// Of equal members such as 1 and 1.0, Python keeps the other's, unless that is the larger of two sets.
		kept, tested := other, s.copy()
		if _, ok := iterable.(*Set); ok && other.Len() > s.Len() {
			kept, tested = tested, kept
		}
		*s = Set{Dict{unknownKey: s.members.unknownKey}}
		for _, item := range kept.Members() {
			if tested.Has(item) {
				_ = s.Add(item) // It was hashed before.
			}
		}
	})
}

func (s *Set) symmetricDifference(t Thread, iterable Value) (Value, error) {
	return s.combine(t, iterable, func(other *Set) {
		for _, item := range other.Members() {
			if !s.discard(item) {
				_ = s.Add(item) // It was hashed before.
			}
		}
	})
}

// combine changes s by another set. The result is unknown if either has an unknown member.
func (s *Set) combine(t Thread, iterable Value, change func(other *Set)) (Value, error) {
	other, err := SetOf(t, iterable)
	if err = cmp.Or(err, Work(t, s.Len())); err != nil {
		return nil, err
	}
	change(other)
	if u := cmp.Or(s.members.unknownKey, other.members.unknownKey); u != nil {
		s.members.unknownKey = u
		return u.Opaque(t), nil
	}
	return s, nil
}

// discard reports whether the item was a member.
func (s *Set) discard(item Value) bool {
	i, _ := s.members.find(item)
	if i >= 0 {
		s.members.remove(i)
	}
	return i >= 0
}
