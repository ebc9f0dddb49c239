package scope

import (
	"slices"
	"strings"

	"dbtls/analysis/sql"
	"dbtls/render/source"
)

// selection binds one SELECT, and returns its columns.
func (b *binder) selection(sel *sql.Select, parent *Scope) *List {
	s := b.newScope(sel.Span, parent)
	s.unsure, s.reshaped = !sel.FromUnderstood || !sel.ItemsUnderstood, !sel.FromUnderstood
	star := b.from(sel, s)

	s.aliases = map[string]int{}
	for _, item := range sel.Items {
		if item.Alias.Text != "" {
			s.aliases[key(item.Alias.Text)]++
		}
	}
	if n := len(sel.Items); n > 0 {
		s.Items = source.Span{Start: sel.Items[0].Start, End: max(sel.Items[n-1].End, sel.Items[n-1].Alias.End)}
	}
	// While the items are bound, Output has only the aliases so far.
	s.Output = &List{byName: map[string]*Column{}}
	out := &List{Complete: true, Columns: make([]*Column, 0, len(sel.Items))}
	for i := range sel.Items {
		item := &sel.Items[i]
		if item.Star != nil {
			list := b.star(item.Star, s, star)
			out.add(list, list.Columns)
		} else if c := b.item(item, s); item.Alias.Opaque || item.Kind == sql.Column && item.Alias.Text == "" && c.Name == "" {
			out.leaveOpen(unknownPart)
		} else if out.Columns = append(out.Columns, c); item.Alias.Text != "" {
			s.Output.byName[key(c.Name)] = c
		}
	}
	if !sel.ItemsUnderstood {
		out.leaveOpen(unreadPart)
	}
	if s.Output = out; b.want > wantResult {
		b.exprs(sel.Clauses, s)
	}
	return out
}

func (b *binder) item(item *sql.Item, s *Scope) *Column {
	from := b.expr(&item.Expr, s, item.Alias.Text)
	name := item.Alias
	if item.Kind != sql.Column && item.Kind != sql.CastColumn {
		from = nil
	}
	if name.Text == "" {
		switch {
		case item.Kind == sql.Column && from != nil:
			return from
		case item.Kind == sql.Column, item.Kind == sql.CastColumn && b.rules.namesExpressions:
			parts := item.Refs[0].Parts
			name = parts[len(parts)-1]
		case item.Kind == sql.Call && b.rules.namesExpressions && !strings.EqualFold(item.Name.Text, "trim"):
			name = item.Name
		}
	}
	c := &Column{Name: b.dialect.Stored(name), Type: item.Type, Made: name.Span, Expr: item.Span, From: from}
	if name.Text == "" || name.Opaque {
		c.Name, c.Made = "", item.Span
	}
	if item.Kind == sql.Column && from != nil {
		c.Type = from.Type
	}
	if item.Alias.Text != "" {
		b.use(Use{Span: item.Alias.Span, Column: c})
	}
	return c
}

// star returns what a star stands for. The list given is that of a star without a qualifier.
func (b *binder) star(star *sql.Star, s *Scope, all *List) *List {
	tables := s.Tables
	if n := len(star.Qualifier); n > 0 {
		t := s.FindTable(star.Qualifier[n-1].Text)
		switch {
		case t == nil:
			all = open("the fields of %s are not known", star.Qualifier[n-1].Text)
		case s.shares && b.rules.usingUnqualified || s.reshaped:
			all = &List{Columns: t.Columns, Why: unreadPart}
		default:
			all, tables = t.List, []*Table{t}
		}
		if t != nil {
			b.use(Use{Span: star.Qualifier[n-1].Span, Table: t})
		}
	}
	if len(star.Except)+len(star.Replace)+len(star.Rename) > 0 {
		all = b.modified(star, s, all, tables)
	}
	b.use(Use{Span: star.Span, Star: all})
	return all
}

func (b *binder) modified(star *sql.Star, s *Scope, all *List, tables []*Table) *List {
	out := &List{Complete: true}
	out.add(all, nil)
	// A nil column is one that is left out.
	changes := map[string]*Column{}
	find := func(name sql.Name) *Column {
		c := all.Find(name.Text)
		if c != nil {
			b.use(Use{Span: name.Span, Column: c})
		} else if all.lacks(name.Text) && s.sure() && len(tables) > 0 {
			b.Faults = append(b.Faults, *unknownColumn(name, tables))
		}
		return c
	}
	for _, name := range star.Except {
		find(name)
		changes[key(name.Text)] = nil
	}
	var made []*Column
	for i := range star.Replace {
		item := &star.Replace[i]
		find(item.Alias)
		c := b.item(item, s)
		changes[key(item.Alias.Text)], made = c, append(made, c)
	}
	for _, r := range star.Rename {
		from := find(r.From)
		if replaced := changes[key(r.From.Text)]; replaced != nil {
			from = replaced
		}
		c := b.alias(r.To, from)
		changes[key(r.From.Text)], made = c, append(made, c)
	}
	for _, c := range all.Columns {
		changed, ok := changes[key(c.Name)]
		if !ok {
			changed = c
		}
		if changed != nil {
			out.Columns = append(out.Columns, changed)
		}
	}
	if !out.Complete {
		known := List{Columns: out.Columns}
		out.Columns = append(out.Columns, slices.DeleteFunc(made, func(c *Column) bool { return known.Find(c.Name) != nil })...)
	}
	if all.Find("") != nil {
		out.leaveOpen(unreadPart)
	}
	return out
}
