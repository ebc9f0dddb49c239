package filters

import (
	"slices"
	"strings"

	"dbtls/render/value"
)

// sorted orders the items in place by their keys. The list is unknown if its order is.
func sorted(t value.Thread, items, keys []value.Value, reverse bool) (value.Value, error) {
	u, err := value.Sort(t, items, keys, reverse)
	if u != nil {
		return u.Derive(t, "[", ", ...]|sort"), nil
	}
	return value.NewList(items...), err
}

func sort(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
	var attribute value.Value
	var keepsCase bool
	var reverse int
	if err := value.Unpack("sort", args, "reverse?", &reverse, "case_sensitive?", &keepsCase, "attribute?", &attribute); err != nil {
		return nil, err
	}
	attributes := []value.Value{attribute}
	if s, ok := value.AsString(attribute); ok {
		attributes = value.Strings(strings.Split(s.Text, ",")).Items
	}
	items, err := value.Members(t, in)
	if items, err = copyOf(t, items, err); err != nil {
		return nil, err
	}
	if err := value.Reserve(t, len(items), (2+len(attributes))*itemSize); err != nil {
		return nil, err
	}
	columns := make([][]value.Value, len(attributes))
	for i, attribute := range attributes {
		if columns[i], err = newGetter(attribute, keepsCase).each(t, items); err != nil {
			return nil, err
		}
	}
	keys := columns[0]
	if len(columns) > 1 || slices.ContainsFunc(keys, func(key value.Value) bool { return !isString(key) && !isNumber(key) }) {
		// In a list, equal values need no order: Jinja sorts a list of nones.
		for i := range keys {
			key := make([]value.Value, len(columns))
			for j, column := range columns {
				key[j] = column[i]
			}
			keys[i] = value.NewList(key...)
		}
	}
	return sorted(t, items, keys, reverse != 0)
}

// pairsOf returns what the value's items() method gives.
func pairsOf(t value.Thread, in value.Value) ([]value.Value, error) {
	view, err := callMethod(t, in, "items")
	if err != nil {
		return nil, err
	}
	pairs, err := value.Elements(t, view)
	return copyOf(t, pairs, err)
}

func dictSort(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
	var keepsCase bool
	by, reverse := "key", 0
	if err := value.Unpack("dictsort", args, "case_sensitive?", &keepsCase, "by?", &by, "reverse?", &reverse); err != nil {
		return nil, err
	}
	position, ok := map[string]value.Int{"key": 0, "value": 1}[by]
	if !ok {
		return nil, argumentErrorf("dictsort sorts by 'key' or by 'value'")
	}
	pairs, err := pairsOf(t, in)
	if err != nil {
		return nil, err
	}
	keys, err := newGetter(position, keepsCase).each(t, pairs)
	if err != nil {
		return nil, err
	}
	return sorted(t, pairs, keys, reverse != 0)
}

var groupFields = []string{"grouper", "list"}

func groupBy(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
	var attribute, fallback value.Value
	var keepsCase bool
	if err := value.Unpack("groupby", args, "attribute", &attribute, "default??", &fallback, "case_sensitive?", &keepsCase); err != nil {
		return nil, err
	}
	items, err := value.Elements(t, in)
	if items, err = copyOf(t, items, err); err != nil {
		return nil, err
	}
	key := newGetter(attribute, keepsCase)
	key.fallback = fallback
	keys, err := key.each(t, items)
	if err != nil {
		return nil, err
	}
	if order, err := sorted(t, items, keys, false); err != nil || value.IsUnknown(order) {
		return order, err
	}
	if keys, err = key.each(t, items); err != nil {
		return nil, err
	}
	key.keepsCase = true
	groups := value.NewList()
	for start, end := 0, 1; start < len(items); end++ {
		if end < len(items) && value.Equal(keys[start], keys[end]) {
			continue
		}
		grouper, err := key.get(t, items[start])
		if err != nil {
			return nil, err
		}
		pair := value.Tuple{Items: []value.Value{grouper, value.NewList(items[start:end:end]...)}}
		groups.Items = append(groups.Items, &value.NamedTuple{Tuple: pair, Names: groupFields})
		start = end
	}
	return groups, nil
}

// keyArguments reads the arguments that unique, min and max share.
func keyArguments(name string, args value.Args) (getter, error) {
	var attribute value.Value
	var keepsCase bool
	err := value.Unpack(name, args, "case_sensitive?", &keepsCase, "attribute?", &attribute)
	return newGetter(attribute, keepsCase), err
}

func extreme(name string, beats value.Op) Filter {
	return func(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
		key, err := keyArguments(name, args)
		if err != nil {
			return nil, err
		}
		items, err := value.Members(t, in)
		if err != nil || len(items) == 0 {
			return noItem(name), err
		}
		keys, err := key.each(t, items)
		best := 0
		for i := 1; i < len(items) && err == nil; i++ {
			var better value.Value
			better, err = value.Compare(t, beats, keys[i], keys[best])
			if u, ok := better.(*value.Unknown); ok {
				return value.UnknownCall(t, name, positional(in), u), nil
			}
			if value.Truth(better) {
				best = i
			}
		}
		return items[best], err
	}
}
