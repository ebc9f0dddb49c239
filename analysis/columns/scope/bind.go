// Package scope binds the names in parsed SQL to tables and columns, and works out the columns of
// its result. It knows nothing of dbt: the caller supplies the tables that the SQL reads.
package scope

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dbtls/analysis/sql"
	"dbtls/render/source"
)

// Tables returns the columns of a table outside the SQL, or nil if nothing is known of it.
// The list then belongs to the binding.
type Tables func(name []sql.Name) *List

// Binding is what the names of a script mean. It belongs to one goroutine.
type Binding struct {
	// Result is the columns of the script's query.
	Result *List
	// Uses are the names and stars whose meaning is known.
	Uses []Use
	// Faults rest only on complete lists.
	Faults []Fault

	scopes []*Scope
}

// Use is a name or a star. One of Column, Table and Star is set.
type Use struct {
	source.Span
	Column *Column
	Table  *Table
	Star   *List
}

// Table is a CTE, or an item of a FROM clause.
type Table struct {
	// Name is what qualifies its columns. It is absent for a subquery without an alias.
	Name sql.Name
	*List
	// CTE is the one that the item reads, or the table itself if it is one.
	CTE *Table
	// Title names the table in a message.
	Title string

	// from is the offset from which a CTE can be read.
	from int
}

// ReadableAt reports whether a query at an offset can read a CTE.
func (t *Table) ReadableAt(offset int) bool { return offset >= t.from }

// Fault is a name that means nothing, or a side of a set operation that has another width than the first.
type Fault struct {
	source.Span
	// Name is empty for a fault of width.
	Name    string
	Message string
	// Stored is the column that differs from the name only in letter case, if that is the fault.
	Stored string
	// Known has the lists in which the name was looked for, or the two that differ.
	Known []*List
}

// Result returns the columns of a script's query. It asks for no more tables than that needs.
func Result(script *sql.Script, tables Tables) *List { return bind(script, tables, wantResult).Result }

// Faults is Bind for the faults alone.
func Faults(script *sql.Script, tables Tables) []Fault {
	return bind(script, tables, wantFaults).Faults
}

// Bind binds every name of a script.
func Bind(script *sql.Script, tables Tables) *Binding { return bind(script, tables, wantUses) }

// UseAt returns the name or star that a cursor at the offset touches.
func (b *Binding) UseAt(offset int) (Use, bool) {
	i := slices.IndexFunc(b.Uses, func(u Use) bool { return u.Touches(offset) })
	if i < 0 {
		return Use{}, false
	}
	return b.Uses[i], true
}

// ScopeAt returns the innermost scope around an offset, or nil.
func (b *Binding) ScopeAt(offset int) (found *Scope) {
	for _, s := range b.scopes {
		if s.Touches(offset) && (found == nil || found.Covers(s.Span)) {
			found = s
		}
	}
	return found
}

const (
	unreadPart  = "part of the SQL is not understood"
	unknownPart = "part of the SQL is not known until dbt runs"
)

type binder struct {
	Binding
	script  *sql.Script
	dialect *sql.Dialect
	rules   rules
	tables  Tables
	want    want
	// hasOtherNames tells that a name without a qualifier may be no column, but a variable or a word unknown to us.
	hasOtherNames bool
}

// want is how much of a Binding is made. Each takes in those before it.
type want uint8

const (
	wantResult want = iota
	wantFaults
	wantUses
)

func bind(script *sql.Script, tables Tables, want want) *Binding {
	b := &binder{script: script, dialect: script.Dialect, rules: rulesOf[script.Dialect.Name], tables: tables, want: want}
	b.hasOtherNames = b.rules.otherNames || len(script.Statements) > 1
	b.Result = open("there is no query")
	for _, s := range script.Statements {
		if s.Query != nil {
			b.Result = b.distinct(b.query(s.Query, nil, nil))
		}
	}
	broken := script.Unmatched || slices.ContainsFunc(script.Faults, func(f sql.Fault) bool { return f.Verdict == sql.Rejected })
	if broken {
		b.Result, b.Faults = &List{Columns: b.Result.Columns, Why: "the SQL has an error"}, nil
	} else if len(script.Statements) > 1 {
		b.Result = &List{Columns: b.Result.Columns, Why: "there are several statements"}
	}
	slices.SortStableFunc(b.Faults, func(x, y Fault) int { return cmp.Compare(x.Start, y.Start) })
	return &b.Binding
}

func (b *binder) use(u Use) {
	if b.want == wantUses {
		b.Uses = append(b.Uses, u)
	}
}

func (b *binder) newScope(span source.Span, parent *Scope) *Scope {
	s := &Scope{Span: span, Parent: parent}
	if b.want == wantUses {
		b.scopes = append(b.scopes, s)
	}
	return s
}

// query binds a query. If it is the body of a CTE, the terms after its first may read that CTE.
func (b *binder) query(q *sql.Query, parent *Scope, recur func(first *List)) *List {
	s := b.newScope(q.Span, parent)
	s.unsure = !q.WithUnderstood || !q.Understood
	for _, cte := range q.With {
		b.cte(cte, s, q.Recursive)
	}
	result, first := open(unreadPart), (*List)(nil)
	for i, term := range q.Terms {
		list, at := b.term(term, s)
		switch {
		case i == 0:
			if result, first = list, list; recur != nil && len(q.Terms) > 1 {
				recur(list)
			}
		case term.ByName:
			result, first = mergeByName(result, list), nil
		default:
			if first != nil && first.Complete && list.Complete && len(first.Columns) != len(list.Columns) && len(first.Maybe)+len(list.Maybe) == 0 && q.Understood {
				b.Faults = append(b.Faults, Fault{Span: at, Known: []*List{first, list}, Message: fmt.Sprintf("this side of %s has %s, but the first has %d",
					strings.ToUpper(term.Operator), CountColumns(len(list.Columns)), len(first.Columns))})
			}
			result = mergeTypes(result, list)
		}
	}
	if len(q.Tail) > 0 && b.want > wantResult {
		// Warehouses differ in what else may sort a union.
		tail := b.newScope(source.Span{Start: q.Tail[0].Start, End: q.End}, s)
		tail.Columns, tail.unsure = result, true
		b.exprs(q.Tail, tail)
	}
	if !q.Understood {
		return &List{Columns: result.Columns, Why: unreadPart}
	}
	return result
}

// CountColumns words a number of columns.
func CountColumns(n int) string {
	if n == 1 {
		return "1 column"
	}
	return fmt.Sprintf("%d columns", n)
}

func (b *binder) cte(cte *sql.CTE, s *Scope, recursive bool) {
	t := &Table{Name: cte.Name, Title: cte.Name.Text, List: open(unreadPart)}
	t.CTE = t
	if cte.Query != nil {
		t.from = cte.Query.End
		if recursive {
			t.from = cte.Query.Start
		}
		t.List = b.query(cte.Query, s, func(first *List) {
			// Without RECURSIVE, a CTE that has the name of a table or of another CTE reads that one.
			if recursive || b.rules.recursesUnasked {
				t.List = b.renamed(first, cte.Columns)
				s.define(t)
			}
		})
	}
	t.List = b.renamed(t.List, cte.Columns)
	s.define(t)
	b.use(Use{Span: cte.Name.Span, Table: t})
}

// term returns the columns of one side of a set operation, and the token that opens it.
func (b *binder) term(t sql.Term, s *Scope) (*List, source.Span) {
	first := func(offset int) source.Span {
		token, _ := b.script.TokenAt(offset)
		return token.Span()
	}
	switch {
	case t.Select != nil:
		return b.selection(t.Select, s), first(t.Select.Start)
	case t.Values != nil:
		return b.values(t.Values), first(t.Values.Start)
	case t.Query != nil:
		return b.query(t.Query, s, nil), first(t.Query.Start - 1)
	}
	return open(unreadPart), source.Span{}
}

func (b *binder) values(v *sql.Values) *List {
	l := &List{Complete: v.Understood, Why: unreadPart}
	for i, e := range v.First {
		c := &Column{Type: e.Type, Made: e.Span, Expr: e.Span}
		if b.rules.valuesName != "" {
			c.Name = fmt.Sprintf(b.rules.valuesName, i+b.rules.valuesFrom)
		}
		l.Columns = append(l.Columns, c)
	}
	return l
}

// mergeTypes returns the columns of the left side, with the types on which both sides agree.
func mergeTypes(left, right *List) *List {
	out := left
	for i, c := range left.Columns {
		if c.Type == "" || right.Complete && i < len(right.Columns) && strings.EqualFold(right.Columns[i].Type, c.Type) {
			continue
		}
		if out == left {
			out = left.with(slices.Clone(left.Columns))
		}
		out.Columns[i] = untyped(c)
	}
	return out
}

func untyped(c *Column) *Column {
	twin := *c
	twin.Type = ""
	return &twin
}

func mergeByName(left, right *List) *List {
	out := &List{Complete: true}
	out.add(left, left.Columns)
	for i, c := range out.Columns {
		if other := right.Find(c.Name); other != nil && !strings.EqualFold(other.Type, c.Type) {
			out.Columns[i] = untyped(c)
		}
	}
	out.add(right, slices.DeleteFunc(slices.Clone(right.Columns), func(c *Column) bool { return left.Find(c.Name) != nil }))
	if left.Find("") != nil || right.Find("") != nil {
		out.leaveOpen(unreadPart)
	}
	return out
}
