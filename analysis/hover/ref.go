package hover

import (
	"slices"

	"dbtls/analysis/preview"
	"dbtls/analysis/prose"
	"dbtls/render/dbt"
	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

const (
	// maxDetailed is how many targets of one ref get more than a line.
	maxDetailed = 3
	maxColumns  = 30
)

// describeRef describes every node or source that the ref at the cursor reaches.
func (c *cursor) describeRef() bool {
	call := c.callOf("ref", "source", "function")
	if call == nil {
		return false
	}
	refs := c.reachedBy(call)
	if len(refs) == 0 {
		return false
	}
	c.about(call.Span)
	r := c.view.Reader
	for i, ref := range refs[:min(len(refs), maxRuns)] {
		switch n, s := ref.Node, ref.Source; {
		case s != nil:
			c.Text.Linef("%s · source · %s", prose.Strong(s.SourceName+"."+s.Name), prose.Code(value.Str(s.Relation(r))))
			if i < maxDetailed {
				c.addProperties(s.Description(r), s.Columns(r))
			}
		case n != nil:
			c.describeNode(n, i < maxDetailed)
		default:
			c.Text.Linef("%s was not found.", prose.Code(ref.String()))
		}
	}
	if len(refs) > maxRuns {
		c.Text.Linef("And %d more.", len(refs)-maxRuns)
	}
	return true
}

// reachedBy returns each target of a call once. Where the render did not come, plain names still tell.
func (c *cursor) reachedBy(call *syntax.Call) (refs []dbt.Ref) {
	at, seen := c.document.File.At(call.Span), map[dbt.Target]bool{}
	if r := c.render(); r != nil && r.Node != nil {
		for _, ref := range slices.Concat(r.Reads.Refs, r.Node.Parents(c.view.Reader)) {
			if ref.At == at && !seen[ref.Target] {
				refs, seen[ref.Target] = append(refs, ref), true
			}
		}
	}
	if len(refs) > 0 {
		return refs
	}
	var names []string
	for _, arg := range call.Args {
		name, ok := arg.Value.(*syntax.String)
		if !ok || arg.Name != "" {
			return nil
		}
		names = append(names, name.Value)
	}
	var ref dbt.Ref
	project, from := c.document.Project, c.document.Package.Name
	switch function := syntax.DottedName(call.Fn); {
	case function == "source" && len(names) == 2:
		ref.Source, _ = project.ResolveSource(c.view.Reader, from, names[0], names[1])
	case function == "ref" && len(names) == 2:
		ref.Node, _ = project.Resolve(c.view.Reader, from, names[0], names[1], "")
	case function == "ref" && len(names) == 1:
		ref.Node, _ = project.Resolve(c.view.Reader, from, "", names[0], "")
	}
	if ref.ID() == "" {
		return nil
	}
	return []dbt.Ref{ref}
}

func (c *cursor) describeNode(n *dbt.Node, detailed bool) {
	r := c.view.Reader
	parsed, kind := n.Parsed(r), n.Kind
	if n.Kind == dbt.Model {
		kind = parsed.Materialized
	}
	if !parsed.Enabled {
		kind += ", disabled"
	}
	if parsed.Ephemeral() {
		c.Text.Linef("%s · %s · compiled into a CTE", prose.Strong(n.Label()), kind)
	} else {
		c.Text.Linef("%s · %s · %s", prose.Strong(n.Label()), kind, prose.Code(value.Str(parsed.Relation)))
	}
	if !detailed {
		return
	}
	c.addProperties(n.Description(r), n.Columns(r))
	if p := preview.Of(c.view, n.Path, 0, preview.Options{Subject: n.ID}); p != nil {
		c.addSQL(p)
	}
}

func (c *cursor) addProperties(description string, columns []dbt.Column) {
	c.Text.Paragraphs(description)
	for _, column := range columns[:min(len(columns), maxColumns)] {
		c.addMember(column.Name, column.Type, column.Description)
	}
	if len(columns) > maxColumns {
		c.Text.Itemf("and %d more columns", len(columns)-maxColumns)
	}
}

// addMember lists a column or an argument.
func (c *cursor) addMember(name, kind, description string) {
	if kind != "" {
		kind = " " + kind
	}
	if description != "" {
		description = ": " + prose.OneLine(description, 160)
	}
	c.Text.Itemf("%s%s%s", prose.Code(name), kind, description)
}

func lineOf(at source.Location) int {
	line, _ := at.File.Position(at.Start)
	return line
}
