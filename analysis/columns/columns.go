// Package columns knows the columns of a project's models, seeds and sources without a warehouse.
// It reads them off the rendered SQL, down to seed headers, target/catalog.json and YAML.
package columns

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dbtls/analysis/columns/scope"
	"dbtls/analysis/sql"
	"dbtls/render/adapter"
	"dbtls/render/dbt"
	"dbtls/render/snapshot"
	"dbtls/render/value"
)

// Table is a node or a source: one of the two is set.
type Table struct {
	Node   *dbt.Node
	Source *dbt.Source
}

// List is the columns of a table, in order. It must not be changed.
type List struct {
	Columns []Column
	// Complete tells that there are no other columns. Otherwise Why tells what hides them.
	Complete bool
	Why      string
	Origin   Origin

	// maybe are the names that only YAML has, beside a catalog that may be older than the table.
	maybe []string
	// newer tells that the list is open because of SQL that was written after the catalog.
	newer bool
	// dated tells that the list rests on the catalog, itself or through a star.
	dated bool
}

// Column is a name as the warehouse stores it, and a type if anything states one.
type Column struct{ Name, Type string }

// Origin is where a list was read from, in words that follow "from".
type Origin string

// The origins of lists.
const (
	FromSQL     Origin = "its SQL"
	FromSeed    Origin = "its CSV file"
	FromCatalog Origin = "catalog.json"
	FromYAML    Origin = "YAML"
)

// Same lets an edit that changes no column leave the models downstream alone.
func (l *List) Same(o *List) bool {
	return l != nil && o != nil && l.Complete == o.Complete && l.Why == o.Why && l.Origin == o.Origin && l.newer == o.newer && l.dated == o.dated &&
		slices.Equal(l.Columns, o.Columns) && slices.Equal(l.maybe, o.maybe)
}

type listKey struct{ sourceID string }

// Columns returns the table's columns on a first build.
func (t Table) Columns(r *snapshot.Reader) *List {
	if s := t.Source; s != nil {
		// A source is made anew with each edit of its file, so its list is kept by name.
		p, pkg, name, table := s.Project, s.Package.Name, s.SourceName, s.Name
		return snapshot.Memo(r, &p.Memos, listKey{s.ID}, func(r *snapshot.Reader) *List {
			s, _ := p.ResolveSource(r, pkg, name, table)
			if s == nil {
				return &List{Origin: FromYAML}
			}
			t := Table{Source: s}
			if seed := t.Seed(r); seed != nil {
				return Table{Node: seed}.Columns(r)
			}
			return t.completed(r, &List{Origin: FromYAML, Why: "only the warehouse knows all columns of the source " + t.Name()})
		})
	}
	if l := snapshot.Memo(r, &t.Node.Memos, listKey{}, t.infer); l != nil {
		return l
	}
	return &List{Origin: FromSQL, Why: t.Name() + " depends on itself"}
}

// Seed returns the seed that the table is, or that dbt loads into the place of this source. Otherwise it is nil.
func (t Table) Seed(r *snapshot.Reader) *dbt.Node {
	n := t.Node
	if t.Source != nil {
		n = builtAt(r, t.project(), t.relation(r))
	}
	if n == nil || n.Kind != dbt.Seed {
		return nil
	}
	return n
}

// Name is the table's name as users write it.
func (t Table) Name() string {
	if t.Source != nil {
		return t.Source.Label()
	}
	return t.Node.Label()
}

// Declared returns the columns that YAML declares for the table.
func (t Table) Declared(r *snapshot.Reader) []dbt.Column {
	if t.Source != nil {
		return t.Source.Columns(r)
	}
	return t.Node.Columns(r)
}

// Dialect is the SQL of the table's warehouse.
func (t Table) Dialect() *sql.Dialect { return sql.DialectFor(t.project().Config.Dialect()) }

func (t Table) project() *dbt.Project {
	if t.Source != nil {
		return t.Source.Project
	}
	return t.Node.Project
}

func (t Table) id() string { return dbt.Ref{Node: t.Node, Source: t.Source}.ID() }

func (t Table) relation(r *snapshot.Reader) *adapter.Relation {
	if t.Source != nil {
		return t.Source.Relation(r)
	}
	return t.Node.Parsed(r).Relation
}

// declared returns the columns of YAML under the names that the warehouse would store.
func (t Table) declared(r *snapshot.Reader) []Column {
	var columns []Column
	d := t.Dialect()
	for _, c := range t.Declared(r) {
		name := sql.Name{Text: sql.Unquote(c.Name), Quoted: value.Truth(c.Node.Get("quote").ToValue())}
		name.Quoted = name.Quoted || name.Text != c.Name
		if !t.isField(name.Text) {
			columns = append(columns, Column{d.Stored(name), c.Type})
		}
	}
	return columns
}

// isField reports whether a name in YAML or the catalog is that of a struct's field, as in address.city.
func (t Table) isField(name string) bool {
	return t.Dialect().Quote == '`' && strings.Contains(name, ".")
}

// completed returns an open list with what the catalog or else YAML adds to it.
func (t Table) completed(r *snapshot.Reader, l *List) *List {
	declared := t.declared(r)
	if built := t.catalogued(r); len(built) > 0 && !l.newer && len(missing(l.Columns, built)) == 0 {
		l = &List{Columns: built, Complete: true, Origin: FromCatalog, dated: true}
		for _, c := range missing(declared, built) {
			l.maybe = append(l.maybe, c.Name)
		}
		return l
	}
	if len(l.Columns) == 0 {
		l.Origin = FromYAML
	}
	l.Columns = append(typed(l.Columns, declared), missing(declared, l.Columns)...)
	return l
}

func byName(columns []Column) map[string]Column {
	m := make(map[string]Column, len(columns))
	for _, c := range columns {
		m[strings.ToLower(c.Name)] = c
	}
	return m
}

// missing returns the columns that another list lacks.
func missing(columns, from []Column) []Column {
	have := byName(from)
	return slices.DeleteFunc(slices.Clone(columns), func(c Column) bool { return have[strings.ToLower(c.Name)].Name != "" })
}

// typed gives the columns that have no type the one that another list has for them.
func typed(columns, from []Column) []Column {
	types := byName(from)
	for i, c := range columns {
		columns[i].Type = cmp.Or(c.Type, types[strings.ToLower(c.Name)].Type)
	}
	return columns
}

// Scope returns the table's columns as those of a table outside a query. Each is marked with the Table.
func (t Table) Scope(r *snapshot.Reader) *scope.List {
	l := t.Columns(r)
	out := &scope.List{Complete: l.Complete, Why: l.Why, Dated: l.dated, Maybe: slices.Clip(l.maybe), Columns: make([]*scope.Column, len(l.Columns))}
	columns, mark := make([]scope.Column, len(l.Columns)), any(t)
	for i, c := range l.Columns {
		columns[i] = scope.Column{Name: c.Name, Type: c.Type, Table: mark}
		out.Columns[i] = &columns[i]
	}
	return out
}

// Note says where the list came from, and whether it may lack columns.
func (l *List) Note(t Table) string {
	origin := l.Origin
	if l.dated && origin != FromCatalog {
		origin += " and " + FromCatalog
	}
	note := fmt.Sprintf("the columns of %s come from %s, not from the warehouse", t.Name(), origin)
	if !l.Complete {
		note += ", and there may be more: " + l.Why
	}
	return note
}
