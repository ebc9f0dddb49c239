package scope

import (
	"fmt"
	"strings"

	"dbtls/analysis/sql"
	"dbtls/render/source"
)

// List is the columns of a table or of a query's result, in order.
type List struct {
	Columns []*Column
	// Complete tells that there are no other columns. Otherwise the list is open, and Why tells the reason.
	Complete bool
	Why      string
	// Maybe are names that the list lacks, but that something claims for it. None is reported as unknown.
	Maybe []string
	// Dated tells that the list rests on a record of the warehouse, which may have changed since.
	Dated bool

	byName map[string]*Column
}

// Column is a column that a query makes, or that a table outside it has.
// One that a query merely passes on stays the same Column.
type Column struct {
	// Name is as the warehouse stores it. It is empty where the warehouse makes one up.
	Name string
	// Type is empty unless something states it.
	Type string
	// Made is the name in the query's text, and Expr what it names. Both are empty for a column from outside.
	Made, Expr source.Span
	// From is the column that this one renames or casts, if any.
	From *Column
	// Table is the caller's own mark of the outside table that has the column.
	Table any
}

// maxColumns is more than any warehouse allows, and stops stars that double a list again and again.
const maxColumns = 20_000

func open(why string, args ...any) *List { return &List{Why: fmt.Sprintf(why, args...)} }

// with returns a list of other columns that is as sure as this one.
func (l *List) with(columns []*Column) *List {
	return &List{Columns: columns, Complete: l.Complete, Why: l.Why, Maybe: l.Maybe, Dated: l.Dated}
}

// leaveOpen keeps the first reason, which is nearest to the cause.
func (l *List) leaveOpen(why string) {
	if l.Complete || l.Why == "" {
		l.Complete, l.Why = false, why
	}
}

// add appends columns of another list, which passes on its doubts.
func (l *List) add(from *List, columns []*Column) {
	if !from.Complete {
		l.leaveOpen(from.Why)
	}
	l.Dated = l.Dated || from.Dated
	if len(l.Columns)+len(columns) > maxColumns || len(l.Maybe)+len(from.Maybe) > maxColumns {
		l.leaveOpen("there are too many columns")
		return
	}
	l.Columns, l.Maybe = append(l.Columns, columns...), append(l.Maybe, from.Maybe...)
}

// Find returns the first column with a name, in any letter case, or nil.
func (l *List) Find(name string) *Column {
	if l.byName == nil {
		l.byName = make(map[string]*Column, len(l.Columns)+len(l.Maybe))
		for _, maybe := range l.Maybe {
			l.byName[key(maybe)] = nil
		}
		for _, c := range l.Columns {
			if k := key(c.Name); l.byName[k] == nil {
				l.byName[k] = c
			}
		}
	}
	return l.byName[key(name)]
}

// lacks reports whether the list surely has no column with a name.
func (l *List) lacks(name string) bool {
	if !l.Complete || l.Find(name) != nil || l.Find("") != nil {
		return false
	}
	_, maybe := l.byName[key(name)]
	return !maybe
}

func key(name string) string { return strings.ToLower(name) }

// renamed returns the list under the names of an alias, such as t(a, b).
func (b *binder) renamed(l *List, names []sql.Name) *List {
	if len(names) == 0 {
		return b.distinct(l)
	}
	out := &List{Complete: l.Complete && len(names) <= len(l.Columns), Why: l.Why, Dated: l.Dated}
	for i, name := range names {
		var from *Column
		if l.Complete && i < len(l.Columns) {
			from = l.Columns[i]
		}
		out.Columns = append(out.Columns, b.alias(name, from))
		if name.Opaque {
			out.leaveOpen(unknownPart)
		}
	}
	if out.Complete {
		out.Columns = append(out.Columns, l.Columns[len(names):]...)
	}
	return out
}

// alias returns a column that gives a new name to another, which may be nil.
func (b *binder) alias(name sql.Name, from *Column) *Column {
	c := &Column{Name: b.dialect.Stored(name), Made: name.Span, From: from}
	if from != nil {
		c.Type, c.Expr = from.Type, from.Expr
	}
	b.use(Use{Span: name.Span, Column: c})
	return c
}

// distinct numbers the names that a list has twice, where the warehouse does.
func (b *binder) distinct(l *List) *List {
	if !b.rules.numbersTwins || l.Find("") != nil || len(l.byName) == len(l.Columns) && len(l.Maybe) == 0 {
		return l
	}
	out := l.with(nil)
	taken := make(map[string]int, len(l.Columns))
	for _, c := range l.Columns {
		if k := key(c.Name); taken[k] > 0 {
			twin := Column{Name: c.Name, Type: c.Type, Made: c.Made, Expr: c.Expr, From: c}
			for ; taken[key(twin.Name)] > 0; taken[k]++ {
				twin.Name = fmt.Sprintf("%s_%d", c.Name, taken[k])
			}
			c = &twin
		}
		taken[key(c.Name)] = 1
		out.Columns = append(out.Columns, c)
	}
	return out
}
