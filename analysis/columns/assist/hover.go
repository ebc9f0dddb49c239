package assist

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dbtls/analysis/columns"
	"dbtls/analysis/columns/scope"
	"dbtls/analysis/prose"
	"dbtls/analysis/workspace"
	"dbtls/render/source"
)

// Hover describes the column, star, CTE or alias at a cursor. The text is empty if there is none.
func Hover(v workspace.View, path string, offset int) (source.Span, prose.Text) {
	var text prose.Text
	if c, span, ok := declaredAt(v, path, offset); ok {
		describe(v, &text, nil, c)
		return span, text
	}
	u, ok := useAt(v, path, offset)
	switch {
	case !ok:
	case u.Column != nil:
		describe(v, &text, u.in, u.Column)
	case u.Star != nil:
		list(&text, "*", u.Star)
	case len(u.Table.Columns) == 0 || slices.ContainsFunc(u.Table.Columns, func(c *scope.Column) bool { return c.Name != "" }):
		list(&text, u.Table.Title, u.Table.List)
	}
	return u.template, text
}

func describe(v workspace.View, text *prose.Text, in *bound, c *scope.Column) {
	t := follow(v, in, c)
	if in != nil && in.Node != nil && in.names.Result.Find(c.Name) == c {
		t.description = cmp.Or(declaredAs(v, columns.Table{Node: in.Node}, c.Name).Description, t.description)
	}
	if c.Type == "" {
		text.Linef("%s", prose.Strong(c.Name))
	} else {
		text.Linef("%s %s", prose.Strong(c.Name), prose.Code(c.Type))
	}
	text.Paragraphs(t.description)
	if t.at.File == nil {
		return
	}
	line := t.at.File.LineAt(t.at.Start)
	place := prose.Code(fmt.Sprintf("%s:%d", filepath.Base(t.at.File.Path), line))
	switch direct, ok := c.Table.(columns.Table); {
	case t.table == columns.Table{}:
		text.Linef("Made at %s", place)
	case ok && direct != t.table:
		text.Linef("From %s, which has it from %s (%s)", prose.Code(direct.Name()), prose.Code(t.table.Name()), place)
	default:
		text.Linef("From %s (%s)", prose.Code(t.table.Name()), place)
	}
	if t.expr != "" {
		text.Block("sql", t.expr)
	}
}

// maxListed is as many columns as a hover can usefully show.
const maxListed = 100

func list(text *prose.Text, title string, l *scope.List) {
	count := scope.CountColumns(len(l.Columns))
	switch {
	case l.Complete:
		text.Linef("%s · %s", prose.Strong(title), count)
	case len(l.Columns) == 0:
		text.Linef("%s · no known columns: %s", prose.Strong(title), l.Why)
	default:
		text.Linef("%s · at least %s: %s", prose.Strong(title), count, l.Why)
	}
	for _, c := range l.Columns[:min(len(l.Columns), maxListed)] {
		text.Itemf("%s%s", prose.Code(cmp.Or(c.Name, "(no name)")), strings.TrimRight(" "+c.Type, " "))
	}
	if len(l.Columns) > maxListed {
		text.Itemf("and %s more", fmt.Sprint(len(l.Columns)-maxListed))
	}
}
