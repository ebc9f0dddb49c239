package agate

import (
	"slices"
	"strings"

	"dbtls/render/value"
)

// sequence is a row, or a table's rows or columns: a tuple whose items may have names.
// It is no value.Mapping, since a loop runs over its items.
type sequence struct {
	class string
	items []value.Value
	// keys is nil when the items have no names.
	keys *keys
}

// keys are shared by the rows of a table.
type keys struct {
	names *value.Tuple
	index map[string]int
}

func newKeys(names *value.Tuple) *keys {
	k := &keys{names, make(map[string]int, len(names.Items))}
	for i, name := range names.Items {
		k.index[value.Str(name)] = i
	}
	return k
}

func (s *sequence) Type() string                                 { return s.class }
func (s *sequence) Len() int                                     { return len(s.items) }
func (s *sequence) Elements(value.Thread) ([]value.Value, error) { return s.items, nil }
func (s *sequence) Str() string                                  { return s.Repr() }

func (s *sequence) tuple() *value.Tuple { return value.NewTuple(s.items...) }

func (s *sequence) Slice(t value.Thread, lo, hi, step value.Value) (value.Value, error) {
	return value.Slice(t, s.tuple(), lo, hi, step)
}

// Cmp tells only of equality, which holds with any sequence of the same items.
func (s *sequence) Cmp(other value.Value) (int, bool) {
	switch other.(type) {
	case *value.List, *value.Tuple, *sequence, *column:
		items, _ := value.Elements(nil, other) // these cannot fail
		return 0, value.Equal(s.tuple(), value.NewTuple(items...))
	}
	return 0, false
}

func (s *sequence) Repr() string {
	const shown = 5
	var sample []string
	for _, item := range s.items[:min(len(s.items), shown)] {
		sample = append(sample, value.Repr(item))
	}
	if len(s.items) > shown {
		sample = append(sample, "...")
	}
	return "<agate." + s.class + ": (" + strings.Join(sample, ", ") + ")>"
}

func (s *sequence) Item(_ value.Thread, key value.Value) (value.Value, error) {
	if i, ok := key.(value.Int); ok && int(i) >= -len(s.items) && int(i) < len(s.items) {
		return s.items[(int(i)+len(s.items))%len(s.items)], nil
	}
	if name, ok := value.AsString(key); ok && s.keys != nil {
		if i, found := s.keys.index[name.Text]; found {
			return s.items[i], nil
		}
	}
	return nil, nil
}

func method(name string, get func(t value.Thread) (value.Value, error)) (value.Value, error) {
	return &value.Func{Name: name, Fn: func(t value.Thread, args value.Args) (value.Value, error) {
		if err := value.Unpack(name, args); err != nil {
			return nil, err
		}
		return get(t)
	}}, nil
}

func (s *sequence) Attr(t value.Thread, name string) (value.Value, error) {
	switch name {
	case "index", "count":
		return value.GetAttr(t, s.tuple(), name)
	case "values", "keys", "items", "dict":
		return method(name, func(value.Thread) (value.Value, error) { return s.view(name) })
	case "get":
		return &value.Func{Name: name, Fn: s.get}, nil
	}
	return nil, nil
}

func (s *sequence) view(name string) (value.Value, error) {
	switch {
	case name == "values":
		return s.tuple(), nil
	case name == "keys" && s.keys == nil:
		return value.None, nil
	case name == "keys":
		return s.keys.names, nil
	case s.keys == nil:
		return nil, value.Errorf("KeyError", "the rows of a result have no names: use values()")
	}
	pairs, dict := value.NewTuple(), value.NewDict()
	for i, key := range s.keys.names.Items {
		pairs.Items = append(pairs.Items, value.NewTuple(key, s.items[i]))
		dict.SetStr(value.Str(key), s.items[i])
	}
	if name == "dict" {
		return dict, nil
	}
	return pairs, nil
}

// get has agate's quirk that a false default gives None.
func (s *sequence) get(t value.Thread, args value.Args) (value.Value, error) {
	key, fallback := value.None, value.None
	if err := value.Unpack("get", args, "key", &key, "default?", &fallback); err != nil {
		return nil, err
	}
	if _, isName := value.AsString(key); isName {
		if found, _ := s.Item(t, key); found != nil {
			return found, nil
		}
	}
	if !value.Truth(fallback) {
		return value.None, nil
	}
	return fallback, nil
}

// column is one column's values.
type column struct {
	sequence
	table *Table
	index int
}

func (c *column) Attr(t value.Thread, name string) (value.Value, error) {
	switch name {
	case "name":
		return c.table.names.Items[c.index], nil
	case "index":
		return value.Int(c.index), nil
	case "data_type":
		return c.table.types[c.index], nil
	case "values_distinct":
		return method(name, func(value.Thread) (value.Value, error) {
			items, err := firstOfEach(c.items, func(v value.Value) value.Value { return v })
			return value.NewTuple(items...), err
		})
	case "values_without_nulls", "values_sorted", "values_without_nulls_sorted":
		return method(name, func(t value.Thread) (value.Value, error) {
			items := slices.Clone(c.items)
			if name != "values_sorted" {
				items = slices.DeleteFunc(items, func(v value.Value) bool { return v == value.None })
			}
			if name == "values_without_nulls" {
				return value.NewTuple(items...), nil
			}
			keys := make([]value.Value, len(items))
			for i, item := range items {
				keys[i] = nullsLast(item)
			}
			_, err := value.Sort(t, items, keys, false)
			return value.NewList(items...), err
		})
	}
	return c.sequence.Attr(t, name)
}
