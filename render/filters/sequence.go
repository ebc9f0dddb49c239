package filters

import (
	"cmp"
	"slices"

	"dbtls/render/value"
)

func orDefault(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
	var fallback value.Value = value.S("")
	var boolean value.Value = value.Bool(false)
	if err := value.Unpack("default", args, "default_value?", &fallback, "boolean?", &boolean); err != nil {
		return nil, err
	}
	switch u, unknown := boolean.(*value.Unknown); {
	case value.IsUndefined(in):
		return fallback, nil
	case !value.Truth(boolean) || value.Truth(in):
		return in, nil
	case unknown:
		return value.UnknownCall(t, "default", args, u), nil
	}
	return fallback, nil
}

func attr(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
	var name string
	if err := value.Unpack("attr", args, "name", &name); err != nil {
		return nil, err
	}
	if found, err := value.OwnAttr(t, in, name); found != nil || err != nil {
		return found, err
	}
	return &value.Undefined{Name: name, Owner: in}, nil
}

func length(t value.Thread, in value.Value, _ value.Args) (value.Value, error) {
	n, ok := value.Len(in)
	if _, lazy := in.(*value.Generator); lazy {
		return nil, value.Errorf("TypeError", "object of type '%s' has no len(); apply `| list` first", in.Type())
	}
	if !ok {
		return nil, value.Errorf("TypeError", "object of type '%s' has no len()", in.Type())
	}
	if isString(in) {
		return value.Int(n), value.Work(t, n/64)
	}
	return value.Int(n), nil
}

// itemSize is what one element of a new list is charged, in bytes.
const itemSize = 16

// copyOf returns the items in a slice that the caller owns.
func copyOf(t value.Thread, items []value.Value, err error) ([]value.Value, error) {
	if err = cmp.Or(err, value.Reserve(t, len(items), itemSize)); err != nil {
		return nil, err
	}
	return slices.Clone(items), nil
}

func list(t value.Thread, in value.Value, _ value.Args) (value.Value, error) {
	if u, ok := in.(*value.Unknown); ok {
		return u.Opaque(t), nil
	}
	items, err := value.Elements(t, in)
	if _, fresh := in.(*value.Generator); !fresh {
		items, err = copyOf(t, items, err)
	}
	return value.NewList(items...), err
}

func noItem(which string) value.Value {
	return &value.Undefined{Hint: "there is no " + which + " item, since the sequence is empty"}
}

func first(t value.Thread, in value.Value, _ value.Args) (value.Value, error) {
	if s, ok := value.AsString(in); ok && s.Text != "" {
		return value.GetItem(t, s, value.Int(0))
	}
	next, err := value.Iterate(t, in)
	if err != nil {
		return nil, err
	}
	item, err := next(t)
	if item == nil {
		item = noItem("first")
	}
	return item, err
}

// reversible reports whether Python's reversed() takes the value.
func reversible(v value.Value) bool {
	_, view := v.(*value.View)
	return view || isSequence(v)
}

func last(t value.Thread, in value.Value, _ value.Args) (value.Value, error) {
	if !reversible(in) {
		return nil, value.Errorf("TypeError", "a '%s' object has no last item; apply `| list` first", in.Type())
	}
	if s, ok := value.AsString(in); ok && s.Text != "" {
		return value.GetItem(t, in, value.Int(-1))
	}
	items, err := value.Elements(t, in)
	if len(items) == 0 {
		return noItem("last"), err
	}
	return items[len(items)-1], err
}

func reverse(t value.Thread, in value.Value, _ value.Args) (value.Value, error) {
	if isString(in) {
		return value.Slice(t, in, nil, nil, value.Int(-1))
	}
	items, err := value.Elements(t, in)
	if items, err = copyOf(t, items, err); err != nil {
		return nil, err
	}
	slices.Reverse(items)
	if !reversible(in) {
		return value.NewList(items...), nil
	}
	next, err := value.Iterate(t, value.NewList(items...))
	return value.NewGenerator("reversed", next), err
}

func random(t value.Thread, in value.Value, _ value.Args) (value.Value, error) {
	switch n, sized := value.Len(in); {
	case sized && n == 0:
		return noItem("random"), nil
	case !isSequence(in) || isMapping(in):
		return nil, wrongInput("random", "a list or a string", in)
	case n == 1:
		return value.GetItem(t, in, value.Int(0))
	}
	return t.Unknown("<random>", "the filter random picks another item at each run"), nil
}

func sum(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
	var attribute, total value.Value = nil, value.Int(0)
	if err := value.Unpack("sum", args, "attribute?", &attribute, "start?", &total); err != nil {
		return nil, err
	}
	if _, bytes := total.(value.Bytes); bytes || isString(total) {
		return nil, value.Errorf("TypeError", "sum cannot add strings; use the filter join")
	}
	terms, err := value.Members(t, in)
	if err == nil {
		terms, err = newGetter(attribute, true).each(t, terms)
	}
	for i := 0; i < len(terms) && err == nil; i++ {
		total, err = value.Binary(t, value.OpAdd, total, terms[i])
	}
	return total, err
}
