package adapter

import (
	"maps"
	"slices"
	"strings"

	"dbtls/render/value"
)

// Attr implements value.HasAttrs.
func (c *Column) Attr(t value.Thread, name string) (value.Value, error) {
	switch name {
	case "name", "column":
		return value.S(c.name), nil
	case "quoted":
		return value.S(c.adapter.Quote(c.name)), nil
	}
	v := c.typeAttr(name)
	if v == nil {
		return (&columnClass{c.adapter}).Attr(t, name)
	}
	if c.untyped {
		return t.Unknown("<"+c.name+">."+name, "the type of the column "+c.name+" is not known without the warehouse"), nil
	}
	if (name == "fields" || name == "flatten") && c.adapter.column.hasMode && c.startsWith("record", "struct") && c.reported != "" {
		return t.Unknown("<"+c.name+">."+name, "dbtls does not ask the warehouse for the fields of "+c.name), nil
	}
	return v, nil
}

// typeAttr returns an attribute that follows from the column's type, or nil.
func (c *Column) typeAttr(name string) value.Value {
	rules := &c.adapter.column
	answer := func(b bool) value.Value { return returning(name, value.Bool(b)) }
	switch name {
	case "dtype":
		return value.S(c.dtype)
	case "data_type", "expanded_data_type":
		if name != "data_type" && c.collation != "" && c.is(rules.strings) {
			return value.S(c.dataType() + " collate '" + c.collation + "'")
		}
		return value.S(c.dataType())
	case "char_size":
		return c.size
	case "numeric_precision":
		return c.precision
	case "numeric_scale":
		return c.scale
	case "is_string":
		return answer(c.is(rules.strings))
	case "is_integer":
		return answer(c.is(rules.integers))
	case "is_numeric":
		return answer(c.is(rules.numerics))
	case "is_float":
		return answer(c.is(rules.floats))
	case "is_number":
		return answer(c.is(rules.integers) || c.is(rules.numerics) || c.is(rules.floats))
	case "string_size":
		return function(name, func(value.Thread, value.Args) (value.Value, error) {
			if !c.is(rules.strings) {
				return nil, refuse("the column %s is no string, so it has no string_size()", c.name)
			}
			return value.Int(c.stringSize()), nil
		})
	case "can_expand_to":
		return function(name, c.canExpandTo)
	case "literal":
		return unary(name, "value", func(v value.Value) (value.Value, error) {
			if rules.sizeless {
				return fill(rules.literal, named{"value": v, "type": value.S(c.dtype)}), nil
			}
			return fill(rules.literal, named{"value": v, "type": value.S(c.dataType())}), nil
		})
	}
	if !rules.members.has(name) {
		return nil
	}
	switch name {
	case "is_array", "is_object", "is_map", "is_struct":
		return answer(c.startsWith(name[len("is_"):]))
	case "is_binary":
		return answer(c.is(words{"binary", "varbinary"}))
	case "is_timestamp":
		return answer(c.is(words{"timestamp"}))
	case "quoted_hive":
		return value.S("`" + c.name + "`")
	case "mode":
		return value.S(c.mode)
	case "fields":
		return columnList(c.fields())
	case "flatten":
		return returning(name, columnList(c.leaves(nil, 0)))
	case "collation":
		if c.collation != "" {
			return value.S(c.collation)
		}
	}
	return value.None
}

func (c *Column) canExpandTo(t value.Thread, args value.Args) (value.Value, error) {
	other, ok := args.Get(0, "other_column").(*Column)
	if !ok {
		return nil, value.Errorf("TypeError", "can_expand_to() needs a column")
	}
	if other.untyped {
		return other.Attr(t, "data_type")
	}
	rules := &c.adapter.column
	return value.Bool(c.is(rules.strings) && other.is(rules.strings) && (rules.sizeless || other.stringSize() > c.stringSize())), nil
}

func columnList(columns []*Column) *value.List {
	items := make([]value.Value, len(columns))
	for i, c := range columns {
		items[i] = c
	}
	return value.NewList(items...)
}

// columnClass is `api.Column`.
type columnClass struct{ adapter *Adapter }

// ColumnClass returns `api.Column`.
func (a *Adapter) ColumnClass() value.Value { return &columnClass{a} }

func (*columnClass) Type() string { return "type" }

func (class *columnClass) Call(t value.Thread, args value.Args) (value.Value, error) {
	if u := args.Unknown(); u != nil {
		return value.UnknownCall(t, "Column", args, u), nil
	}
	c := class.adapter.plainColumn("", "")
	parameters := []any{"column", &c.name, "dtype", &c.dtype, "char_size?", &c.size, "numeric_precision?", &c.precision, "numeric_scale?", &c.scale}
	fields := value.None
	if class.adapter.column.hasMode {
		parameters = append(parameters[:4], "fields?", &fields, "mode?", &c.mode)
	}
	if err := value.Unpack("Column", args, parameters...); err != nil {
		return nil, err
	}
	if value.Truth(fields) {
		return Opaque("api.Column").Call(t, args)
	}
	return c, nil
}

func (class *columnClass) Attr(_ value.Thread, name string) (value.Value, error) {
	a, rules := class.adapter, &class.adapter.column
	switch name {
	case "TYPE_LABELS":
		labels := value.NewDict()
		for _, label := range slices.Sorted(maps.Keys(rules.labels)) {
			labels.SetStr(label, value.S(rules.labels[label]))
		}
		return labels, nil
	case "get_struct_select_expression":
		if !rules.hasMode {
			return nil, nil
		}
		return function(name, func(t value.Thread, args value.Args) (value.Value, error) {
			var column, dtype string
			if err := value.Unpack(name, args, "column_name", &column, "data_type", &dtype); err != nil || !strings.Contains(strings.ToLower(dtype), "struct") {
				return value.S(column), err
			}
			return Opaque("api.Column."+name).Call(t, args)
		}), nil
	case "translate_type":
		return unary(name, "dtype", func(dtype string) (value.Value, error) { return value.S(rules.translate(dtype)), nil }), nil
	case "string_type":
		return unary(name, "size", func(size value.Value) (value.Value, error) { return value.S(rules.spellString(size)), nil }), nil
	case "numeric_type":
		return function(name, func(_ value.Thread, args value.Args) (value.Value, error) {
			var dtype string
			precision, scale := value.None, value.None
			err := value.Unpack(name, args, "dtype", &dtype, "precision", &precision, "scale", &scale)
			return value.S(rules.spellNumeric(dtype, precision, scale)), err
		}), nil
	case "create":
		return function(name, func(_ value.Thread, args value.Args) (value.Value, error) {
			var column, dtype string
			err := value.Unpack(name, args, "name", &column, "label_or_dtype", &dtype)
			return a.plainColumn(column, rules.translate(dtype)), err
		}), nil
	case "from_description":
		return function(name, func(_ value.Thread, args value.Args) (value.Value, error) {
			var column, dataType string
			if err := value.Unpack(name, args, "name", &column, "raw_data_type", &dataType); err != nil {
				return nil, err
			}
			if rules.hasMode {
				return nil, value.Errorf("TypeError", "from_description() does not work on %s: use api.Column.create()", a.Type)
			}
			return a.describedColumn(column, dataType)
		}), nil
	}
	return nil, nil
}
