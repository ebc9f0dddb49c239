package complete

import (
	"slices"
	"strings"

	"dbtls/analysis/describe"
	"dbtls/analysis/glossary"
	"dbtls/analysis/symbol"
	"dbtls/render/dbt"
	"dbtls/render/source"
)

// inYAML completes a key or a value that holds no Jinja.
func (c *completion) inYAML() {
	if c.project == nil || len(c.Keys) == 0 {
		return
	}
	o, last := c.marked(), c.Keys[len(c.Keys)-1]
	inProject := c.Document.Role == dbt.ProjectFile && slices.Contains(configSections, c.Keys[0])
	if head := c.text[:c.span.Start]; o == nil || o.Kind != symbol.Macro {
		// A key may start with a plus sign, and a value may have one inside.
		c.replace(source.Span{Start: symbol.WordAt(head, len(strings.TrimSuffix(head, "+"))).Start, End: c.span.End})
	}
	switch {
	case c.OnKey && inProject && !strings.HasPrefix(last, "+"):
		c.folders()
		c.configKeys(c.givenKeys(), "+", c.colon())
	case c.OnKey && last == "config":
		c.configKeys(c.givenKeys(), "", c.colon())
	case o == nil && !c.OnKey && c.takesCall():
		if !strings.HasPrefix(c.restOfLine(), "(") {
			c.tables("", "")
		}
		c.term(glossary.Find("ref", glossary.Context)[0], local)
		c.term(glossary.Find("source", glossary.Context)[0], local)
	case o == nil:
		if !c.OnKey && (inProject || len(c.Keys) > 1 && c.Keys[len(c.Keys)-2] == "config") {
			c.configValues(strings.TrimPrefix(last, "+"))
		}
	case o.Kind == symbol.Argument:
		c.yamlArguments(o)
	case o.Kind == symbol.Node && o.Form == symbol.Entry:
		c.undescribed(o.Owner)
	case !o.Defines && o.Form != symbol.Folder:
		c.names(o)
	}
}

var configSections = []string{"models", "seeds", "snapshots", "analyses", "tests", "data_tests", "sources", "functions"}

// takesCall reports whether the value at the cursor is a ref() or source() without braces.
func (c *completion) takesCall() bool {
	switch section := c.Keys[0]; c.Keys[len(c.Keys)-1] {
	case "to", "compare_model":
		return true
	case "depends_on":
		return section == "exposures"
	case "input":
		return section == "unit_tests"
	case "model":
		return section == "semantic_models"
	case "relation":
		return section == "snapshots"
	}
	return false
}

// colon is what a key still lacks.
func (c *completion) colon() string {
	if !c.OnKey || strings.HasPrefix(c.restOfLine(), ":") {
		return ""
	}
	return ": "
}

func (c *completion) givenKeys() map[string]bool {
	given := map[string]bool{}
	for _, pair := range c.Mapping.Entries() {
		given[strings.ReplaceAll(strings.TrimPrefix(pair.Key.Text(), "+"), "-", "_")] = true
	}
	return given
}

// folders offers the packages, folders and nodes below a key of dbt_project.yml.
func (c *completion) folders() {
	above, given := c.Keys[1:], c.givenKeys()
	next := func(fqn []string) {
		if len(fqn) <= len(above) || !slices.Equal(fqn[:len(above)], above) || given[fqn[len(above)]] {
			return
		}
		name, kind, distance := fqn[len(above)], Namespace, expected
		if len(fqn) == len(above)+1 {
			kind, distance = Model, local
		}
		given[name] = true
		c.offer(name, distance, func() Item { return Item{Kind: kind, Text: name + strings.TrimSpace(c.colon())} })
	}
	for _, n := range c.project.Nodes(c.view.Reader) {
		if n.Section() == c.Keys[0] {
			next(n.FQN)
		}
	}
	if c.Keys[0] == "sources" {
		for _, s := range c.project.Sources(c.view.Reader) {
			next(s.FQN)
		}
	}
}

// undescribed offers the nodes of a section that have no entry yet, and the one whose name is at the cursor.
func (c *completion) undescribed(section string) {
	described := map[string]bool{}
	for _, e := range c.project.Entries(c.view.Reader, section) {
		described[e.Name] = described[e.Name] || e.File.Path != c.Document.File.Path && e.Package == c.Document.Package
	}
	for _, o := range c.Index.Occurrences {
		if o.Kind == symbol.Node && o.Form == symbol.Entry {
			described[o.Name] = true
		}
	}
	c.eachNode(func(n *dbt.Node) bool {
		return n.Section() == section && n.Package == c.Document.Package && !described[n.Name]
	}, c.node)
}

// yamlArguments offers the parameters of a generic test, or of the macro that an entry describes.
func (c *completion) yamlArguments(o *symbol.Occurrence) {
	s := describe.Macro(c.view, c.Document, symbol.Callee(c.view, c.Document, o))
	if s == nil {
		return
	}
	given := c.givenKeys()
	if o.Form == symbol.GenericTest {
		given["model"], given["column_name"] = true, given["column_name"] || slices.Contains(c.Keys, "columns")
	}
	for _, other := range c.Index.Occurrences {
		if other.Kind == symbol.Argument && other.Form == symbol.Entry && o.Form == symbol.Entry && other.Owner == o.Owner {
			given[other.Name] = true
		}
	}
	for _, p := range s.Parameters {
		if !given[p.Name] && p.Stars == 0 {
			c.offerNext(p.Name, expected, func() Item { return parameter(p, c.colon()) })
		}
	}
}
