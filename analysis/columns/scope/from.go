package scope

import (
	"slices"
	"strings"

	"dbtls/analysis/sql"
)

// from brings the tables of a FROM clause into a scope, and returns what its star stands for.
func (b *binder) from(sel *sql.Select, s *Scope) *List {
	if len(sel.From) == 0 {
		return open(unreadPart)
	}
	s.tables = make(map[string]*Table, len(sel.From))
	s.Columns = &List{Complete: true}
	// A join binds more tightly than a comma, so USING looks only at the tables since the last comma.
	star, joined := &List{Complete: true}, &List{Complete: true}
	for _, item := range sel.From {
		t := b.table(item, s)
		if !item.Joined {
			star.add(joined, joined.Columns)
			joined = &List{Complete: true}
		}
		if !item.Filters {
			b.join(joined, t, item, s)
		}
		s.Tables = append(s.Tables, t)
		if k := key(t.Name.Text); s.tables[k] != nil && k != "" {
			s.unsure = true
		} else if k != "" {
			s.tables[k] = t
		}
		s.Columns.extend(t.List)
	}
	star.add(joined, joined.Columns)
	if !sel.FromUnderstood {
		// A pivot may have taken columns away.
		return open(unreadPart)
	}
	return star
}

// extend is add for a list that is searched while it grows.
func (l *List) extend(more *List) {
	n := len(l.Columns)
	l.add(more, more.Columns)
	if l.byName == nil {
		return
	}
	for _, name := range more.Maybe {
		l.byName[key(name)] = l.Find(name)
	}
	for _, c := range l.Columns[n:] {
		if l.Find(c.Name) == nil {
			l.byName[key(c.Name)] = c
		}
	}
}

// join adds a table's columns to those on its left.
func (b *binder) join(left *List, t *Table, item *sql.Table, s *Scope) {
	if !item.Natural && len(item.Using) == 0 {
		left.extend(t.List)
		return
	}
	s.shares = true
	shared := &List{}
	for _, name := range item.Using {
		c := left.Find(name.Text)
		if c != nil {
			b.use(Use{Span: name.Span, Column: c})
		} else {
			c = &Column{Name: b.dialect.Stored(name), Made: name.Span, Expr: name.Span, From: t.Find(name.Text)}
		}
		if shared.Columns = append(shared.Columns, c); !s.sure() {
			continue
		}
		if t.lacks(name.Text) {
			b.Faults = append(b.Faults, *unknownColumn(name, []*Table{t}))
		} else if len(s.Tables) > 0 && s.Columns.lacks(name.Text) {
			b.Faults = append(b.Faults, *unknownColumn(name, s.Tables))
		}
	}
	if item.Natural {
		shared.Columns = slices.DeleteFunc(slices.Clone(left.Columns), func(c *Column) bool { return t.Find(c.Name) == nil })
	}
	others := func(l *List) []*Column {
		return slices.DeleteFunc(slices.Clone(l.Columns), func(c *Column) bool { return shared.Find(c.Name) != nil })
	}
	if !b.rules.usingStays || !left.Complete {
		left.Columns, left.byName = slices.Concat(shared.Columns, others(left)), nil
	}
	left.extend(t.with(others(t.List)))
}

func (b *binder) table(item *sql.Table, s *Scope) *Table {
	t := &Table{Name: item.Alias, Title: "the subquery", List: open(unreadPart)}
	var last sql.Name
	if n := len(item.Name); n > 0 {
		last = item.Name[n-1]
		// BigQuery lets one pair of quotes hold the whole path.
		if b.dialect.Quote == '`' {
			last.Text = last.Text[strings.LastIndexByte(last.Text, '.')+1:]
		}
		if t.Title = strings.TrimPrefix(last.Text, "__dbt__cte__"); t.Name.Text == "" {
			t.Name = last
		}
	} else if t.Name.Text != "" {
		t.Title = t.Name.Text
	}
	switch item.Kind {
	case sql.Named:
		if len(item.Name) == 1 {
			t.CTE = s.findCTE(item.Name[0].Text)
		}
		if t.CTE != nil {
			t.List = t.CTE.List
			b.use(Use{Span: last.Span, Table: t.CTE})
		} else if t.List = b.tables(item.Name); t.List == nil {
			t.List = open("the columns of %s are not known", last.Text)
		}
	case sql.Derived:
		// Some warehouses let any subquery see the tables before it.
		outer := s
		if !item.Lateral && len(s.Tables) == 0 {
			outer = s.Parent
		}
		t.List = b.query(item.Query, outer, nil)
	case sql.Function:
		t.List = b.function(item, last.Text)
		// Arguments may be options and names of tables as well as columns.
		item := item.Args
		item.Understood = false
		b.expr(&item, s, "")
	case sql.Unread:
		if slices.ContainsFunc(item.Name, func(n sql.Name) bool { return n.Opaque }) {
			t.List = open(unknownPart)
		}
	}
	t.List = b.renamed(t.List, item.Columns)
	if len(item.Columns) > 0 && b.rules.fullAliases && !slices.ContainsFunc(item.Columns, func(n sql.Name) bool { return n.Opaque }) {
		t.Columns, t.Complete = t.Columns[:len(item.Columns)], true
	}
	if item.Alias.Text != "" {
		b.use(Use{Span: item.Alias.Span, Table: t})
	}
	return t
}

func (b *binder) function(item *sql.Table, name string) *List {
	if name = key(name); name == "table" {
		inner, _, _ := strings.Cut(b.script.Text[item.Args.Start+1:item.Args.End], "(")
		name = key(strings.TrimSpace(inner))
	}
	names := b.rules.functions[name]
	if isSeries := name == "generate_series" || name == "range"; isSeries && len(item.Columns) > 0 {
		if after := b.script.Text[item.Args.End:item.End]; !strings.Contains(key(after), "ordinality") {
			names = []string{name}
		}
	}
	l := &List{Complete: names != nil, Why: "the columns of a table function are not known"}
	for _, name := range names {
		l.Columns = append(l.Columns, &Column{Name: name, Made: item.Name[0].Span, Expr: item.Span})
	}
	return l
}
