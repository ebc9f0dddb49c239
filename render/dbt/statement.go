package dbt

import (
	"cmp"

	"dbtls/render/agate"
	"dbtls/render/builtins"
	"dbtls/render/value"
)

// storeResult keeps what a `statement` block got from the warehouse.
func (c *scope) storeResult(t value.Thread, args value.Args) (value.Value, error) {
	var name, response value.Value
	table := value.Value(agate.NewTable(nil, nil))
	if err := value.Unpack("store_result", args, "name", &name, "response", &response, "agate_table??", &table); err != nil {
		return nil, err
	}
	stored := value.NewDictSize(3)
	stored.SetStr("response", response)
	stored.SetStr("data", rowsOf(t, table))
	stored.SetStr("table", table)
	if c.results == nil {
		c.results = map[string]value.Value{}
	}
	c.results[value.Str(name)] = stored
	return builtins.Nothing, nil
}

// rowsOf returns a table as a list of tuples.
func rowsOf(t value.Thread, table value.Value) value.Value {
	rows, err := value.GetAttr(t, table, "rows")
	if err != nil || value.IsUnknown(rows) {
		return cmp.Or(rows, value.None)
	}
	list := value.NewList()
	items, _ := value.Elements(t, rows) // What is no table has no rows.
	for _, row := range items {
		cells, _ := value.Elements(t, row)
		list.Items = append(list.Items, value.NewTuple(cells...))
	}
	return list
}

func (c *scope) storeRawResult(t value.Thread, args value.Args) (value.Value, error) {
	name, message, code, rows, table := value.None, value.None, value.None, value.None, value.None
	if err := value.Unpack("store_raw_result", args, "name", &name, "message?", &message, "code?", &code, "rows_affected?", &rows, "agate_table?", &table); err != nil {
		return nil, err
	}
	response := &value.Object{TypeName: "AdapterResponse", Attrs: map[string]value.Value{"code": code, "rows_affected": rows}}
	return c.storeResult(t, value.Args{Positional: []value.Value{name, response, table}})
}

func (c *scope) loadResult(_ value.Thread, args value.Args) (value.Value, error) {
	var name value.Value
	if err := value.Unpack("load_result", args, "name", &name); err != nil {
		return nil, err
	}
	key := value.Str(name)
	stored, ok := c.results[key]
	switch {
	case !ok:
		return value.None, nil
	case stored == nil:
		return nil, value.Errorf("MacroResultAlreadyLoadedError", "the result '%s' was loaded before, and dbt gives it only once: keep it in a variable", key)
	case key != "main":
		c.results[key] = nil
	}
	return stored, nil
}
