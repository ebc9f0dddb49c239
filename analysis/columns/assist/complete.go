package assist

import (
	"slices"
	"strings"
	"unicode"

	"dbtls/analysis/columns"
	"dbtls/analysis/columns/scope"
	"dbtls/analysis/sql"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// Item is a name that may be written at a cursor.
type Item struct {
	// Label is the name, and Text what to write for it, with any quotes and qualifier that it needs.
	Label, Text string
	// IsTable tells a CTE or an alias from a column.
	IsTable bool
	// Detail is the type and the table, in a few words.
	Detail      string
	Description string
}

// marker stands in for the word at the cursor, so that half-typed text parses and its place in the SQL can be found.
const marker = "dbtls_cursor"

// Complete returns the columns and tables that fit a cursor, the nearest first, and the span that one replaces.
func Complete(v workspace.View, path string, offset int) (source.Span, []Item) {
	d := v.Document(path)
	if d == nil || offset < 0 || offset > len(d.File.Text) {
		return source.Span{}, nil
	}
	text := d.File.Text
	isLetter := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	word := source.Span{Start: len(strings.TrimRightFunc(text[:offset], isLetter)), End: len(text) - len(strings.TrimLeftFunc(text[offset:], isLetter))}
	c := &completion{view: v, path: path, at: word.Start, marked: text[:word.Start] + marker + text[word.End:]}
	switch {
	case word.Len() > 0 && unicode.IsDigit(rune(text[word.Start])):
	case d.Role == dbt.PropertiesFile:
		c.inYAML(d)
	case d.Template != nil && (d.Role == dbt.NodeFile || d.Project == nil):
		c.inTemplate()
	}
	return word, c.items
}

type completion struct {
	view workspace.View
	path string
	// marked is the file's text with the marker at the offset at.
	marked string
	at     int
	items  []Item
	// bare tells that names go into a string or into quotes, and so need none.
	bare         bool
	descriptions map[columns.Table]map[string]string
}

func (c *completion) inTemplate() {
	c.view = c.view.WithText(c.path, c.marked)
	nodes := syntax.PathAt(c.view.Document(c.path).Template, c.at+1)
	if len(nodes) == 0 {
		return
	}
	switch node := nodes[len(nodes)-1].(type) {
	case *syntax.Data:
		b, at := c.locate()
		if b != nil && b.script.Unmatched && c.closeBrackets() {
			b, at = c.locate()
		}
		if at >= 0 {
			c.inSQL(b, b.names.ScopeAt(at), b.script, at)
		} else if b != nil {
			// The branch is not taken, so the SQL before it has to tell what is in scope.
			c.inSQL(b, b.scopeBefore(c.path, c.at), sql.Lex(c.marked[node.Start:node.End], b.script.Dialect, nil), c.at-node.Start)
		}
	case *syntax.String:
		c.bare = true
		c.inString(nodes)
	}
}

// closeBrackets closes those that the cursor's line leaves open, since they would swallow the FROM clause.
func (c *completion) closeBrackets() bool {
	f := c.view.File(c.path)
	number := f.LineAt(c.at)
	line := f.At(f.Line(number)).Text()
	open, end := strings.Count(line, "(")-strings.Count(line, ")"), c.at+len(marker)
	if open > 0 {
		c.view = c.view.WithText(c.path, c.marked[:end]+strings.Repeat(")", open)+c.marked[end:])
	}
	return open > 0
}

// locate returns the first render that prints the marker, and where. With none, it returns the first render and -1.
func (c *completion) locate() (*bound, int) {
	var first *workspace.Render
	for r := range renders(c.view, c.path) {
		// A macro may print the name several times, and more than one may be an alias or lie in a string.
		if strings.Contains(r.Own.String, marker) {
			b := bind(c.view, r)
			for i, t := range b.script.Tokens {
				if sql.Unquote(b.script.TextOf(t)) == marker && (i == 0 || !strings.EqualFold(b.script.TextOf(b.script.Tokens[i-1]), "as")) {
					return b, int(t.Start)
				}
			}
			return b, strings.Index(r.Own.String, marker)
		}
		if first == nil {
			first = r
		}
	}
	if first == nil {
		return nil, -1
	}
	return bind(c.view, first), -1
}

// scopeBefore returns the scope at the end of what the template printed before an offset.
func (b *bound) scopeBefore(path string, offset int) *scope.Scope {
	for _, s := range slices.Backward(b.Own.Segments) {
		if copies(s, path) && s.Printer == nil && s.From.End <= offset {
			return b.names.ScopeAt(s.End)
		}
	}
	return nil
}

// inSQL offers what is in scope for the marker, which is at an offset of a script.
func (c *completion) inSQL(b *bound, s *scope.Scope, script *sql.Script, at int) {
	i := script.IndexAt(at)
	if s == nil || i == len(script.Tokens) || int(script.Tokens[i].Start) > at {
		return
	}
	before := func(n int) string {
		if i < n {
			return ""
		}
		return strings.ToLower(sql.Unquote(script.TextOf(script.Tokens[i-n])))
	}
	kind, d := script.Tokens[i].Kind, b.script.Dialect
	c.bare = c.bare || kind == sql.QuotedName
	switch {
	case kind != sql.Word && kind != sql.QuotedName || before(0) != marker || before(1) == "as" || before(1) == "::":
	case before(1) == ".":
		if t := s.FindTable(before(2)); t != nil {
			c.addColumns(d, t.Columns, t.Title, "")
		}
	case slices.ContainsFunc(s.Tables, func(t *scope.Table) bool { return t.Name.Text == marker && t.Title != marker }):
		// An alias is being typed.
	case slices.ContainsFunc(s.Tables, func(t *scope.Table) bool { return t.Title == marker }) || before(1) == "join":
		c.addCTEs(d, s, at)
	default:
		c.addScope(d, s, at)
		c.addCTEs(d, s, at)
	}
}

func (c *completion) addScope(d *sql.Dialect, s *scope.Scope, at int) {
	var tables []*scope.Table
	for in := s; in != nil; in = in.Parent {
		tables = append(tables, in.Tables...)
	}
	owners := map[string]int{}
	for _, t := range s.Tables {
		for _, column := range t.Columns {
			owners[strings.ToLower(column.Name)]++
		}
	}
	for n, t := range tables {
		for _, column := range t.Columns {
			qualifier := ""
			if shared := owners[strings.ToLower(column.Name)]; t.Name.Text != "" && (shared > 1 || n >= len(s.Tables)) {
				qualifier = spell(d, t.Name) + "."
			}
			c.addColumns(d, []*scope.Column{column}, t.Title, qualifier)
		}
	}
	if len(s.Tables) == 0 && s.Columns != nil {
		c.addColumns(d, s.Columns.Columns, "", "")
	}
	if s.Output != nil && at > s.Items.End {
		aliases := slices.DeleteFunc(slices.Clone(s.Output.Columns), func(o *scope.Column) bool { return owners[strings.ToLower(o.Name)] > 0 })
		c.addColumns(d, aliases, "select list", "")
	}
	for _, t := range tables {
		if t.Name.Text != "" && !t.Name.Opaque && !c.bare {
			c.items = append(c.items, Item{Label: t.Name.Text, Text: spell(d, t.Name), IsTable: true, Detail: t.Title})
		}
	}
}

func spell(d *sql.Dialect, name sql.Name) string {
	if name.Quoted {
		return d.Spell(d.Stored(name))
	}
	return name.Text
}

// addCTEs adds those that are defined before an offset, and that are not there yet as tables.
func (c *completion) addCTEs(d *sql.Dialect, s *scope.Scope, at int) {
	seen := map[string]bool{}
	for _, item := range c.items {
		seen[item.Label] = seen[item.Label] || item.IsTable
	}
	for ; s != nil && !c.bare; s = s.Parent {
		for _, t := range slices.Backward(s.CTEs) {
			if !seen[t.Name.Text] && t.ReadableAt(at) {
				seen[t.Name.Text] = true
				c.items = append(c.items, Item{Label: t.Name.Text, Text: spell(d, t.Name), IsTable: true, Detail: "CTE"})
			}
		}
	}
}

func (c *completion) addColumns(d *sql.Dialect, list []*scope.Column, table, qualifier string) {
	for _, column := range list {
		if column.Name == "" || strings.EqualFold(column.Name, marker) {
			continue
		}
		item := Item{Label: column.Name, Text: d.Spell(column.Name), Detail: strings.Trim(column.Type+" · "+table, " ·"), Description: c.description(column)}
		if strings.EqualFold(item.Text, column.Name) {
			item.Label = item.Text
		}
		if item.Text = qualifier + item.Text; c.bare {
			item.Text = item.Label
		}
		c.items = append(c.items, item)
	}
}

// description returns what YAML says of a column in the table that the query reads it from.
func (c *completion) description(column *scope.Column) string {
	for column.Table == nil && column.From != nil {
		column = column.From
	}
	t, ok := column.Table.(columns.Table)
	if !ok {
		return ""
	}
	if c.descriptions == nil {
		c.descriptions = map[columns.Table]map[string]string{}
	}
	if c.descriptions[t] == nil {
		c.descriptions[t] = map[string]string{}
		for _, declared := range t.Declared(c.view.Reader) {
			c.descriptions[t][strings.ToLower(declared.Name)] = declared.Description
		}
	}
	return c.descriptions[t][strings.ToLower(column.Name)]
}

func (c *completion) addTable(t columns.Table) {
	c.addColumns(t.Dialect(), t.Scope(c.view.Reader).Columns, t.Name(), "")
}
