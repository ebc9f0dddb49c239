package adapter

import (
	"cmp"
	"slices"

	"dbtls/render/agate"
	"dbtls/render/value"
)

// Warehouse answers what dbt would ask the database. Each method returns false when it cannot tell.
type Warehouse interface {
	// Columns returns a relation's columns, made with NewColumn. One that does not exist has none.
	// A nil at the end stands for further columns that are not known.
	Columns(t value.Thread, r *Relation) ([]*Column, bool)
	// Relation returns the type of what exists under a name, such as "table", or "" for nothing.
	Relation(t value.Thread, r *Relation) (kind string, ok bool)
	// Query returns the result table of a statement.
	Query(t value.Thread, sql string) (table value.Value, ok bool)
}

// Offline is a Warehouse that knows nothing. Embed it to answer only some questions.
type Offline struct{}

// Columns implements Warehouse.
func (Offline) Columns(value.Thread, *Relation) ([]*Column, bool) { return nil, false }

// Relation implements Warehouse.
func (Offline) Relation(value.Thread, *Relation) (string, bool) { return "", false }

// Query implements Warehouse.
func (Offline) Query(value.Thread, string) (value.Value, bool) { return nil, false }

// unanswered is the result of a call that only the warehouse could answer.
func unanswered(t value.Thread, member, placeholder string) value.Value {
	return t.Unknown("<"+placeholder+">", "adapter."+member+"() needs the warehouse")
}

func (s *hosted) getRelation(t value.Thread, args value.Args) (value.Value, error) {
	spec := RelationSpec{Quoting: s.Quoting}
	var needsInformation bool
	err := value.Unpack("get_relation", args,
		"database", &spec.Database, "schema", &spec.Schema, "identifier", &spec.Identifier, "needs_information?", &needsInformation)
	if err != nil {
		return nil, err
	}
	r := s.adapter.NewRelation(spec)
	if r.Unknown() == nil {
		if kind, ok := s.Warehouse.Relation(t, r); ok && kind == "" {
			return value.None, nil
		} else if ok {
			return r.WithKind(kind), nil
		}
	}
	return unanswered(t, "get_relation", "relation "+value.Str(r.Identifier())), nil
}

func (s *hosted) getColumns(t value.Thread, args value.Args) (value.Value, error) {
	var relation value.Value
	if err := value.Unpack("get_columns_in_relation", args, "relation", &relation); err != nil {
		return nil, err
	}
	if columns, ok := s.columnsOf(t, relation); ok {
		list := columnList(columns)
		if n := len(columns); n > 0 && columns[n-1] == nil {
			list.Items[n-1] = unanswered(t, "get_columns_in_relation", "more columns of "+value.Str(relation.(*Relation).Identifier()))
		}
		return list, nil
	}
	if r, ok := relation.(*Relation); ok {
		relation = r.Identifier()
	}
	return unanswered(t, "get_columns_in_relation", "columns of "+value.Str(relation)), nil
}

func (s *hosted) columnsOf(t value.Thread, relation value.Value) ([]*Column, bool) {
	if r, ok := relation.(*Relation); ok && r.Unknown() == nil {
		return s.Warehouse.Columns(t, r)
	}
	return nil, false
}

func (s *hosted) getMissingColumns(t value.Thread, args value.Args) (value.Value, error) {
	var from, to value.Value
	if err := value.Unpack("get_missing_columns", args, "from_relation", &from, "to_relation", &to); err != nil {
		return nil, err
	}
	wanted, fromKnown := s.columnsOf(t, from)
	present, toKnown := s.columnsOf(t, to)
	if !fromKnown || !toKnown || slices.Contains(wanted, nil) || slices.Contains(present, nil) {
		return unanswered(t, "get_missing_columns", "missing columns"), nil
	}
	names, missing := map[string]bool{}, value.NewList()
	for _, c := range present {
		names[c.name] = true
	}
	for _, c := range wanted {
		if !names[c.name] {
			missing.Items = append(missing.Items, c)
		}
	}
	return missing, nil
}

// execute gives the pair of a response and a table. Only the table can be known.
func (s *hosted) execute(t value.Thread, args value.Args) (value.Value, error) {
	sql := args.Get(0, "sql")
	if sql == nil {
		return nil, value.Errorf("TypeError", "execute() is missing its argument 'sql'")
	}
	var table value.Value
	answered := false
	if text, ok := value.AsString(sql); ok {
		table, answered = s.Warehouse.Query(t, text.Text)
	}
	if rows, ok := table.(*agate.Table); ok {
		if fetch := args.Get(2, "fetch"); fetch == nil || !value.Truth(fetch) {
			table = agate.NewTable(nil, nil)
		} else if limit, ok := value.AsInt(cmp.Or(args.Get(3, "limit"), value.None)); ok && limit > 0 {
			table = rows.Head(limit)
		}
	}
	if !answered {
		table = t.Unknown("<query result>", "a query (run_query, statement or adapter.execute) needs the warehouse")
	}
	return value.NewTuple(value.NewUnknown(t, "<response>", "only the warehouse can tell its response to a query"), table), nil
}

// QuotesSeedColumns reports whether dbt quotes the columns of a seed that does not set `quote_columns`.
func (a *Adapter) QuotesSeedColumns() bool { return !a.bareSeedColumns }
