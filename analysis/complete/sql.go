package complete

import (
	"regexp"
	"strings"

	"dbtls/analysis/describe"
	"dbtls/analysis/symbol"
	"dbtls/render/dbt"
)

// inSQL completes text outside tags.
func (c *completion) inSQL() {
	if c.expectsTable() {
		c.tables("{{ ", " }}")
	}
}

// followsBarOrQuote reports whether a bar or a closing quote has just been typed. These open a list in Jinja,
// but in SQL one would take the Enter that comes next.
func (c *completion) followsBarOrQuote() bool {
	line := c.text[strings.LastIndexAny(c.text[:c.offset], "\r\n")+1 : c.offset]
	return strings.HasSuffix(line, "|") || strings.HasSuffix(line, "'") || strings.HasSuffix(line, `"`) && strings.Count(line, `"`)%2 == 0
}

var (
	beforeTable = regexp.MustCompile(`(?i)(\A|[^\w.])(from|join)\z`)
	// beforeValue is a `from` that no table follows.
	beforeValue = regexp.MustCompile(`(?i)(\bis\s+(not\s+)?distinct|\b(extract|trim|substring|overlay)\s*\([^()]*)\s+from\z`)
)

func (c *completion) expectsTable() bool {
	before := c.before()
	if !describe.RunsAsSQL(c.Cursor) || len(before) == c.span.Start {
		return false
	}
	line := before[strings.LastIndexAny(before, "\r\n")+1:]
	inComment := strings.Contains(line, "--") || strings.LastIndex(before, "/*") > strings.LastIndex(before, "*/")
	near := before[max(len(before)-80, 0):]
	return !inComment && strings.Count(line, "'")%2 == 0 && beforeTable.MatchString(near) && !beforeValue.MatchString(near)
}

// tables offers the whole call for each model and source table, between two texts.
func (c *completion) tables(before, after string) {
	call := func(item Item, t dbt.Target) Item {
		item.Text = before + strings.ReplaceAll(t.String(), "'", c.quote()) + after
		return item
	}
	c.eachNode((*dbt.Node).Referable, func(n *dbt.Node) Item { return call(c.node(n), dbt.Target{Func: "ref", Name: n.Name}) })
	for _, s := range c.project.Sources(c.view.Reader) {
		c.offer(s.Name, c.distanceTo(s.File.Path, s.Package.Name), func() Item {
			item := c.name(s.Label(), Model, "source", Topic{Kind: symbol.Table, Name: s.Name, Owner: s.SourceName})
			return call(item, dbt.Target{Func: "source", Name: s.SourceName, Table: s.Name})
		})
	}
}
