package hover

import (
	"slices"
	"strings"

	"dbtls/analysis/describe"
	"dbtls/analysis/glossary"
	"dbtls/analysis/prose"
	"dbtls/analysis/symbol"
	"dbtls/analysis/usage"
	"dbtls/render/dbt"
	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// describeName describes the name at the cursor, if there is one.
func (c *cursor) describeName() {
	name := usage.NameAt(c.Document, c.Offset)
	if name == nil || !name.Whole.Touches(c.Offset) && !name.Span.Touches(c.Offset) {
		c.describeConfigKey()
		return
	}
	if symbol.Resolve(c.view, c.Document, name).Kind == symbol.Var {
		c.describeVar(name)
	} else {
		named := *c.Cursor
		named.Name = name
		c.Text.Append(describe.Name(c.view, &named))
	}
	if name.Kind == symbol.Variable && name.Local.Binder != symbol.ByImport {
		c.describeVariable(name)
	}
	switch {
	case c.Text.IsEmpty():
		c.describeConfigKey()
	case name.Span.Touches(c.Offset):
		c.about(name.Span)
	default:
		c.about(name.Whole)
	}
}

// describeConfigKey describes a key of YAML that sets a config.
func (c *cursor) describeConfigKey() {
	for _, pair := range c.Mapping.Entries() {
		key, marked := strings.CutPrefix(pair.Key.Text(), "+")
		if pair.Key.Span.Touches(c.Offset) && len(c.Keys) > 0 && (marked || c.Keys[len(c.Keys)-1] == "config") {
			c.Span, c.Text = pair.Key.Span, describe.Terms(glossary.Find(key, describe.ConfigGroups(c.view, c.Cursor)...))
		}
	}
}

func (c *cursor) describeVar(name *symbol.Occurrence) {
	// A macro reads the vars of the node that calls it.
	pkg := c.Document.Package.Name
	if r := c.render(); r != nil && r.Node != nil {
		pkg = r.Node.Package.Name
	} else if name.Package != "" {
		pkg = name.Package
	}
	hasDefault := slices.ContainsFunc(c.Path, func(n syntax.Node) bool {
		call, ok := n.(*syntax.Call)
		return ok && call.Start+c.Fragment.Base == name.Whole.Start && len(call.Args) > 1
	})
	c.Text.Append(describe.Var(c.Document.Project, pkg, name.Name, hasDefault))
}

// describeVariable lists the values that a variable was given here, or else in the last few places before.
func (c *cursor) describeVariable(name *symbol.Occurrence) {
	// What {{ name }} printed says it all.
	if output, ok := c.statement.(*syntax.Output); ok && output.Value.Extent() == name.Span {
		return
	}
	var sites []source.Span
	for _, o := range c.Index.Occurrences {
		if o.Defines && o.Local == name.Local && (o.Span == name.Span || !name.Defines && o.Span.Start < name.Span.Start) {
			sites = append(sites, o.Span)
		}
	}
	for _, site := range sites[max(len(sites)-maxDetailed, 0):] {
		c.addValues(name.Name, site)
	}
}

func (c *cursor) addValues(name string, site source.Span) {
	var values []value.Value
	for _, b := range c.log().Bindings {
		if b.At == c.Document.File.At(site) {
			values = append(values, b.Value)
		}
	}
	if len(values) == 0 {
		return
	}
	line := c.Document.File.LineAt(site.Start)
	caller := ""
	if c.Document.Role == dbt.MacroFile {
		caller = ", for " + c.render().Label
	}
	const heading = "%s, on line %d%s:"
	text, _ := value.AsString(values[0])
	switch {
	case len(values) > 1:
		c.Text.Linef(heading, prose.Strong(name), line, caller)
		for _, v := range values[:min(len(values), maxRuns)] {
			c.Text.Itemf("%s", describe.Value(v))
		}
		if len(values) > maxRuns {
			c.Text.Itemf("and %d more", len(values)-maxRuns)
		}
	case strings.Contains(text.Text, "\n"):
		c.Text.Linef(heading, prose.Strong(name), line, caller)
		c.Text.Block("sql", text.Text)
	default:
		c.Text.Linef(heading+" %s", prose.Strong(name), line, caller, describe.Value(values[0]))
	}
	if i := slices.IndexFunc(values, value.HoldsUnknown); i >= 0 {
		c.addDoubts([]string{value.FindUnknown(values[i]).Reason}, false)
	} else if guesses := c.log().Guesses; len(guesses) > 0 {
		c.addDoubts([]string{mayRestOn + guesses[0].Reason}, false)
	}
}
