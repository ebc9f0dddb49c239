// Package agate is the table that dbt gives to a template as the result of a query,
// with the members that templates use, and Python's Decimal for the numbers in it.
package agate

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"dbtls/render/value"
)

// Table is an agate.Table. It never changes, so goroutines may share it.
type Table struct {
	names   *value.Tuple
	types   []value.Value
	rows    *sequence
	columns func() *sequence
}

// NewTable returns a query's result as dbt does: a column with a fraction in it holds decimals,
// and a name that repeats gets a number. Short rows are filled with None. The rows are not kept.
func NewTable(columns []string, rows [][]value.Value) *Table {
	cells := make([][]value.Value, len(rows))
	for i, row := range rows {
		cells[i] = slices.Repeat([]value.Value{value.None}, len(columns))
		copy(cells[i], row)
	}
	types := make([]value.Value, len(columns))
	for j := range columns {
		types[j] = unify(cells, j)
	}
	return newTable(distinctNames(columns), types, cells)
}

func distinctNames(columns []string) []value.Value {
	names, seen := make([]value.Value, len(columns)), map[string]int{}
	for i, name := range columns {
		unique := name
		for seen[unique] > 0 {
			seen[name]++
			unique = fmt.Sprintf("%s_%d", name, seen[name])
		}
		names[i], seen[unique] = value.S(unique), 1
	}
	return names
}

// dataType is the type of a column.
type dataType string

func (d dataType) Type() string { return string(d) }

var dataTypes = map[string]dataType{
	"int": "Integer", "float": "Number", "Decimal": "Number", "bool": "Boolean", "date": "Date", "datetime": "DateTime",
}

// unify returns a column's type, and converts its numbers to it.
func unify(cells [][]value.Value, column int) dataType {
	found := dataType("Integer")
	for _, row := range cells {
		if kind, ok := dataTypes[row[column].Type()]; !ok && row[column] != value.None {
			return "Text"
		} else if ok && kind != "Integer" {
			found = kind
		}
	}
	if found == "Number" {
		for _, row := range cells {
			if d, ok := ParseDecimal(value.Str(row[column])); ok {
				row[column] = d
			}
		}
	}
	return found
}

func newTable(names, types []value.Value, cells [][]value.Value) *Table {
	table := &Table{names: value.NewTuple(names...), types: types, rows: &sequence{class: "MappedSequence"}}
	keys := newKeys(table.names)
	for _, row := range cells {
		table.rows.items = append(table.rows.items, &sequence{class: "Row", items: row, keys: keys})
	}
	table.columns = sync.OnceValue(func() *sequence {
		columns := &sequence{class: "MappedSequence", keys: keys}
		for j := range names {
			c := &column{sequence{class: "Column", items: make([]value.Value, len(cells))}, table, j}
			for i, row := range cells {
				c.items[i] = row[j]
			}
			columns.items = append(columns.items, c)
		}
		return columns
	})
	return table
}

// Head returns a table of at most the first n rows.
func (table *Table) Head(n int) *Table {
	var cells [][]value.Value
	for _, row := range table.rows.items[:min(n, table.Len())] {
		cells = append(cells, row.(*sequence).items)
	}
	return newTable(table.names.Items, table.types, cells)
}

// Type implements value.Value.
func (*Table) Type() string { return "Table" }

// Len is the number of rows.
func (table *Table) Len() int { return table.rows.Len() }

// Elements returns the rows.
func (table *Table) Elements(value.Thread) ([]value.Value, error) { return table.rows.items, nil }

// Item returns a row.
func (table *Table) Item(t value.Thread, key value.Value) (value.Value, error) {
	return table.rows.Item(t, key)
}

// Slice returns a tuple of rows.
func (table *Table) Slice(t value.Thread, lo, hi, step value.Value) (value.Value, error) {
	return table.rows.Slice(t, lo, hi, step)
}

// Repr implements value.Printable.
func (*Table) Repr() string { return "<agate.table.Table object>" }

// Str is a Markdown table of the columns and their types.
func (table *Table) Str() string {
	lines := [][2]string{{"column", "data_type"}, {}}
	for i, name := range table.names.Items {
		lines = append(lines, [2]string{value.Str(name), table.types[i].Type()})
	}
	var widths [2]int
	for _, line := range lines {
		for i, cell := range line {
			widths[i] = max(widths[i], len([]rune(cell)))
		}
	}
	lines[1] = [2]string{strings.Repeat("-", widths[0]), strings.Repeat("-", widths[1])}
	var out strings.Builder
	for _, line := range lines {
		fmt.Fprintf(&out, "| %-*s | %-*s |\n", widths[0], line[0], widths[1], line[1])
	}
	return out.String()
}

// Attr implements value.HasAttrs.
func (table *Table) Attr(_ value.Thread, name string) (value.Value, error) {
	var fn func(value.Thread, value.Args) (value.Value, error)
	switch name {
	case "rows":
		return table.rows, nil
	case "columns":
		return table.columns(), nil
	case "column_names":
		return table.names, nil
	case "column_types":
		return value.NewTuple(table.types...), nil
	case "row_names":
		return value.None, nil
	case "select", "exclude", "limit", "order_by", "distinct", "where", "find", "rename":
		fn = func(t value.Thread, args value.Args) (value.Value, error) {
			if err := value.Reserve(t, table.Len(), 16*len(table.types)); err != nil {
				return nil, err
			}
			return table.derive(t, name, args)
		}
	case "print_table", "print_csv", "print_json", "print_html", "print_structure", "print_bars", "to_csv", "to_json":
		// These write to dbt's console or to a file, and never to the SQL.
		fn = func(value.Thread, value.Args) (value.Value, error) { return value.None, nil }
	case "aggregate", "bins", "compute", "denormalize", "group_by", "homogenize", "join", "merge", "normalize", "pivot":
		fn = func(t value.Thread, _ value.Args) (value.Value, error) { return unsupported(t, name), nil }
	default:
		return nil, nil
	}
	return &value.Func{Name: name, Fn: fn}, nil
}

func unsupported(t value.Thread, method string) value.Value {
	return value.NewUnknown(t, "<"+method+">", "dbtls does not compute this use of a result table's "+method+"()")
}
