package scope

import (
	"fmt"
	"slices"
	"strings"

	"dbtls/analysis/sql"
	"dbtls/render/source"
)

// Scope is the names that one query or one SELECT brings in.
type Scope struct {
	source.Span
	Parent *Scope
	CTEs   []*Table
	Tables []*Table
	// Columns is what a name without a qualifier may mean, and Output the select list. Either may be nil.
	Columns, Output *List
	// Items runs over the select list.
	Items source.Span

	ctes, tables map[string]*Table
	// aliases counts the aliases of the select list.
	aliases map[string]int
	// unsure tells that the scope may have names that are not recorded.
	unsure bool
	// shares tells that a join matches columns by name.
	shares bool
	// reshaped tells that the FROM clause is not understood, and may do what a pivot does to a table.
	reshaped bool
}

func (s *Scope) define(cte *Table) {
	if s.ctes == nil {
		s.ctes = map[string]*Table{}
	}
	if k := key(cte.Name.Text); s.ctes[k] != cte {
		s.ctes[k], s.CTEs = cte, append(s.CTEs, cte)
	}
}

func (s *Scope) findCTE(name string) *Table {
	for k := key(name); s != nil; s = s.Parent {
		if t := s.ctes[k]; t != nil {
			return t
		}
	}
	return nil
}

// FindTable returns the item of a FROM clause that a qualifier means, or nil.
func (s *Scope) FindTable(name string) *Table {
	for k := key(name); s != nil; s = s.Parent {
		if t := s.tables[k]; t != nil {
			return t
		}
	}
	return nil
}

func (b *binder) exprs(exprs []sql.Expr, s *Scope) {
	for i := range exprs {
		b.expr(&exprs[i], s, "")
	}
}

// expr binds an expression, and returns the column that its first reference means, if that is known.
// The alias is the one that the expression has, which it cannot use itself.
func (b *binder) expr(e *sql.Expr, s *Scope, alias string) (first *Column) {
	if b.want == wantResult {
		if e.Kind == sql.Column || e.Kind == sql.CastColumn {
			first, _ = b.ref(e.Refs[0].Parts, s, e.Place, alias)
		}
		return first
	}
	for i, ref := range e.Refs {
		c, fault := b.ref(ref.Parts, s, e.Place, alias)
		if i == 0 {
			first = c
		}
		if fault != nil && e.Understood && !ref.Doubtful && s.sure() {
			b.Faults = append(b.Faults, *fault)
		}
	}
	for _, q := range e.Queries {
		b.query(q, s, nil)
	}
	return first
}

func (s *Scope) sure() bool {
	for ; s != nil; s = s.Parent {
		if s.unsure {
			return false
		}
	}
	return true
}

// ref binds a dotted name. It returns the column if the name means all of it, and not one of its fields.
func (b *binder) ref(parts []sql.Name, s *Scope, place sql.Place, alias string) (*Column, *Fault) {
	// The table may have a schema and a database before it.
	for i := range min(len(parts)-1, 3) {
		t := s.FindTable(parts[i].Text)
		if t == nil {
			continue
		}
		b.use(Use{Span: parts[i].Span, Table: t})
		name := parts[i+1]
		if c := t.Find(name.Text); c != nil {
			return b.found(c, parts[i+1:], t.List)
		}
		// The qualifier may as well be a column that has fields, or the alias of a table further out.
		if i > 0 || !t.lacks(name.Text) || s.hasColumn(parts[0].Text) || s.hasTwin(t, name.Text) || sql.IsPseudoColumn(name.Text) {
			return nil, nil
		}
		return nil, unknownColumn(name, []*Table{t})
	}
	name := parts[0]
	absent := !b.hasOtherNames && len(parts) < 3 && !sql.IsPseudoColumn(name.Text) && !sql.IsPseudoColumn(parts[len(parts)-1].Text)
	var searched []*Table
	for in := s; in != nil; in = in.Parent {
		output := in.findOutput(name.Text, in == s && place == sql.InSelect, alias)
		if in.Columns != nil && (output == nil || place != sql.InOrderBy) {
			if c := in.Columns.Find(name.Text); c != nil {
				if output != nil || !in.Columns.Complete || in != s {
					return b.found(c, parts, nil)
				}
				return b.found(c, parts, in.Columns)
			}
			absent, searched = absent && in.Columns.lacks(name.Text), append(searched, in.Tables[:min(len(in.Tables), maxListed+1)]...)
		}
		if output != nil {
			return b.found(output, parts, nil)
		}
		if t := in.tables[key(name.Text)]; t != nil {
			b.use(Use{Span: name.Span, Table: t})
			return nil, nil
		}
		if own := in == s && strings.EqualFold(alias, name.Text); in.aliases[key(name.Text)] > 1 || !own && in.aliases[key(name.Text)] > 0 {
			return nil, nil
		}
		// An inner table that is open may have the name, and would then hide those further out.
		if !absent && in.Columns != nil && !in.Columns.Complete {
			return nil, nil
		}
	}
	if !absent || len(searched) == 0 {
		return nil, nil
	}
	fault := unknownColumn(name, searched)
	if len(parts) > 1 {
		fault.Message, fault.Known = fmt.Sprintf("no table or column here is named '%s'", name.Text), nil
	}
	return nil, fault
}

// findOutput returns the column of the select list with a name. While that list is being bound, it has the items so far.
func (s *Scope) findOutput(name string, inList bool, alias string) *Column {
	if s.Output == nil || inList && (s.aliases[key(name)] == 0 || strings.EqualFold(alias, name)) {
		return nil
	}
	return s.Output.Find(name)
}

func (s *Scope) hasColumn(name string) bool {
	for ; s != nil; s = s.Parent {
		if s.Columns != nil && s.Columns.Find(name) != nil || s.aliases[key(name)] > 0 {
			return true
		}
	}
	return false
}

// hasTwin reports whether a scope further out has a table of the same name that may have the column.
func (s *Scope) hasTwin(t *Table, column string) bool {
	for ; s != nil; s = s.Parent {
		if twin := s.tables[key(t.Name.Text)]; twin != nil && !twin.lacks(column) {
			return true
		}
	}
	return false
}

// found records a use of a column. With the list that has it, it also finds a fault of letter case.
func (b *binder) found(c *Column, parts []sql.Name, in *List) (*Column, *Fault) {
	name := parts[0]
	b.use(Use{Span: name.Span, Column: c})
	if len(parts) > 1 {
		return nil, nil
	}
	stored := b.dialect.Stored(name)
	if in == nil || !b.rules.strictCase || !in.Complete || stored == c.Name {
		return c, nil
	}
	if i := slices.IndexFunc(in.Columns, func(c *Column) bool { return c.Name == stored }); i >= 0 {
		return in.Columns[i], nil
	}
	return c, &Fault{Span: name.Span, Name: name.Text, Stored: c.Name, Known: []*List{in},
		Message: fmt.Sprintf("there is no column '%s': letter case counts in %s", stored, b.dialect.Title)}
}

// maxListed is how many tables a message names.
const maxListed = 3

func unknownColumn(name sql.Name, tables []*Table) *Fault {
	f := &Fault{Span: name.Span, Name: name.Text, Message: fmt.Sprintf("no table here has a column '%s'", name.Text)}
	var titles []string
	for _, t := range tables {
		f.Known = append(f.Known, t.List)
		if !slices.Contains(titles, t.Title) {
			titles = append(titles, t.Title)
		}
	}
	if len(titles) == 1 {
		f.Message = fmt.Sprintf("%s has no column '%s'", titles[0], name.Text)
	} else if len(tables) <= maxListed {
		f.Message = fmt.Sprintf("there is no column '%s' in %s", name.Text, strings.Join(titles, " or "))
	}
	return f
}
