package assist

import (
	"cmp"
	"strings"

	"dbtls/analysis/columns"
	"dbtls/analysis/columns/scope"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/source"
)

// Definition returns the name at a cursor, and the template text that made that column or that names
// that CTE or alias. The place has no file if there is none.
func Definition(v workspace.View, path string, offset int) (from source.Span, at source.Location) {
	if c, span, ok := declaredAt(v, path, offset); ok {
		return span, follow(v, nil, c).at
	}
	u, _ := useAt(v, path, offset)
	if u.Table != nil {
		name := u.Table.Name.Span
		if name == u.Span && u.Table.CTE != nil {
			name = u.Table.CTE.Name.Span
		}
		at = u.in.place(v, name)
	} else if c := u.Column; c != nil {
		// From the name that a column is given, the way leads on to the column that it renames.
		if c.Table == nil && c.Made == u.Span && c.From != nil {
			c = c.From
		}
		at = follow(v, u.in, c).at
	}
	return u.template, at
}

// trail is what lies upstream of a column.
type trail struct {
	// at is where the column got its name, and table the one that it is in: none for the query at hand.
	at    source.Location
	table columns.Table
	// expr is the SQL that made it, if it is more than its name.
	expr string
	// description is the nearest that YAML has, also past renames.
	description string
}

// maxSteps is longer than the way of any column through a real project, and ends a cycle.
const maxSteps = 200

// follow goes upstream from a column of a render. The render may be nil for a column from outside.
func follow(v workspace.View, in *bound, c *scope.Column) (t trail) {
	var table columns.Table
	reach := func(at source.Location, expr string) {
		if t.at.File == nil {
			t.at, t.table, t.expr = at, table, expr
		}
	}
	for step := 0; c != nil && step < maxSteps && (t.at.File == nil || t.description == "") && v.Err() == nil; step++ {
		outside, ok := c.Table.(columns.Table)
		if !ok {
			expr := in.script.Text[c.Expr.Start:c.Expr.End]
			if c.Expr.End == c.Made.End {
				expr = ""
			}
			reach(in.place(v, c.Made), expr)
			c = c.From
			continue
		}
		table = outside
		declared := declaredAs(v, table, c.Name)
		t.description = cmp.Or(t.description, declared.Description)
		name := c.Name
		if c = nil; table.Node != nil && table.Node.Compilable() {
			request := dbt.Request{Map: true, OwnOnly: true}
			in = bind(v, v.RenderWith(v.NodeSubject(table.Node), request))
			c = in.names.Result.Find(name)
		}
		if c == nil {
			reach(leafPlace(v, table, name, declared), "")
		}
	}
	return t
}

func declaredAs(v workspace.View, t columns.Table, name string) dbt.Column {
	for _, c := range t.Declared(v.Reader) {
		if strings.EqualFold(c.Name, name) {
			return c
		}
	}
	return dbt.Column{}
}

// leafPlace returns the nearest thing to a definition for a column that no SQL of the project makes.
func leafPlace(v workspace.View, t columns.Table, name string, declared dbt.Column) source.Location {
	if seed := t.Seed(v.Reader); seed != nil {
		if at, ok := (columns.Table{Node: seed}).HeaderPlace(v.Reader, name); ok {
			return at
		}
	}
	switch {
	case declared.At.File != nil:
		return declared.At
	case t.Source != nil:
		return t.Source.Place()
	}
	return t.Node.Place(v.Reader)
}
