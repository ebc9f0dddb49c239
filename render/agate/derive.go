package agate

import (
	"slices"

	"dbtls/render/value"
)

// derive runs a method that makes a table from a table.
func (table *Table) derive(t value.Thread, method string, args value.Args) (value.Value, error) {
	var key value.Value
	var reverse bool
	switch method {
	case "limit":
		return table.limit(t, args)
	case "rename":
		return table.rename(t, args)
	case "where", "find":
		if err := value.Unpack(method, args, "test", &key); err != nil {
			return nil, err
		}
		return table.filter(t, key, method == "find")
	}
	if err := value.Unpack(method, args, "key??", &key, "reverse?", &reverse); err != nil {
		return nil, err
	}
	if _, ok := key.(value.Callable); ok {
		return unsupported(t, method), nil
	}
	chosen, err := table.indexes(t, key, method == "exclude")
	switch {
	case err != nil:
		return nil, err
	case method == "order_by":
		return table.sorted(t, chosen, reverse)
	case method == "distinct":
		return table.distinct(chosen)
	}
	cells := make([][]value.Value, table.Len())
	for i, row := range table.rows.items {
		cells[i] = pick(cellsOf(row), chosen)
	}
	return newTable(pick(table.names.Items, chosen), pick(table.types, chosen), cells), nil
}

func cellsOf(row value.Value) []value.Value { return row.(*sequence).items }

func pick(items []value.Value, indexes []int) []value.Value {
	picked := make([]value.Value, len(indexes))
	for i, index := range indexes {
		picked[i] = items[index]
	}
	return picked
}

// indexes returns the columns that a name or a list of names stands for, or the others. No key is all of them.
func (table *Table) indexes(t value.Thread, key value.Value, others bool) (chosen []int, err error) {
	names := []value.Value{key}
	if key == nil {
		names = table.names.Items
	} else if _, isText := value.AsString(key); !isText && value.IsIterable(key) {
		if names, err = value.Elements(t, key); err != nil {
			return nil, err
		}
	}
	named := make([]bool, len(table.types))
	for _, name := range names {
		if c, _ := table.columns().Item(t, name); c != nil {
			chosen, named[c.(*column).index] = append(chosen, c.(*column).index), true
		} else if !others {
			return nil, value.Errorf("KeyError", "the result has no column %s", value.Repr(name))
		}
	}
	if others {
		chosen = nil
		for i, isNamed := range named {
			if !isNamed {
				chosen = append(chosen, i)
			}
		}
	}
	return chosen, nil
}

func (table *Table) withRows(rows []value.Value) *Table {
	cells := make([][]value.Value, len(rows))
	for i, row := range rows {
		cells[i] = cellsOf(row)
	}
	return newTable(table.names.Items, table.types, cells)
}

func (table *Table) limit(t value.Thread, args value.Args) (value.Value, error) {
	start, stop, step := value.None, value.None, value.None
	if err := value.Unpack("limit", args, "start_or_stop?", &start, "stop?", &stop, "step?", &step); err != nil {
		return nil, err
	}
	if !value.Truth(stop) && !value.Truth(step) {
		start, stop = value.None, start
	}
	rows, err := value.Slice(t, value.NewTuple(table.rows.items...), start, stop, step)
	if err != nil {
		return nil, err
	}
	return table.withRows(rows.(*value.Tuple).Items), nil
}

func (table *Table) rename(t value.Thread, args value.Args) (value.Value, error) {
	given := args.Get(0, "column_names")
	if given == nil || len(args.Positional)+len(args.Named) > 1 {
		return unsupported(t, "rename"), nil
	}
	names := slices.Clone(table.names.Items)
	if changes, ok := given.(*value.Dict); ok {
		for i, name := range names {
			if changed, found := changes.Get(name); found {
				names[i] = changed
			}
		}
	} else if listed, err := value.Elements(t, given); err != nil || len(listed) != len(names) {
		return unsupported(t, "rename"), err
	} else {
		copy(names, listed)
	}
	return (&Table{names: value.NewTuple(names...), types: table.types}).withRows(table.rows.items), nil
}

func (table *Table) filter(t value.Thread, test value.Value, firstOnly bool) (value.Value, error) {
	var kept []value.Value
	for _, row := range table.rows.items {
		switch passes, err := t.Call(test, value.Args{Positional: []value.Value{row}}); {
		case err != nil || value.IsUnknown(passes):
			return passes, err
		case value.Truth(passes) && firstOnly:
			return row, nil
		case value.Truth(passes):
			kept = append(kept, row)
		}
	}
	if firstOnly {
		return value.None, nil
	}
	return table.withRows(kept), nil
}

// nullsLast is a sort key under which None comes after every other value.
func nullsLast(cells ...value.Value) value.Value {
	var key []value.Value
	for _, cell := range cells {
		key = append(key, value.Bool(cell == value.None), cell)
	}
	return value.NewTuple(key...)
}

func (table *Table) sorted(t value.Thread, by []int, reverse bool) (value.Value, error) {
	rows, keys := slices.Clone(table.rows.items), make([]value.Value, table.Len())
	for i, row := range rows {
		keys[i] = nullsLast(pick(cellsOf(row), by)...)
	}
	_, err := value.Sort(t, rows, keys, reverse)
	return table.withRows(rows), err
}

func (table *Table) distinct(by []int) (value.Value, error) {
	rows, err := firstOfEach(table.rows.items, func(row value.Value) value.Value { return value.NewTuple(pick(cellsOf(row), by)...) })
	return table.withRows(rows), err
}

func firstOfEach(items []value.Value, key func(value.Value) value.Value) (kept []value.Value, err error) {
	seen, _ := value.NewSet()
	for _, item := range items {
		if err := seen.Add(key(item)); err != nil {
			return nil, err
		}
		if seen.Len() > len(kept) {
			kept = append(kept, item)
		}
	}
	return kept, nil
}
