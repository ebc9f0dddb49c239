package hover

import (
	"slices"

	"dbtls/analysis/describe"
	"dbtls/analysis/preview"
	"dbtls/analysis/prose"
	"dbtls/analysis/symbol"
	"dbtls/render/dbt"
)

// maxDetailed is how many targets of one ref get more than a line.
const maxDetailed = 3

// describeRef describes every node or source that the ref at the cursor reaches.
func (c *cursor) describeRef() bool {
	call := c.Index.Around(c.Offset)
	if call == nil || c.Document.Project == nil || !slices.Contains([]symbol.Kind{symbol.Node, symbol.Table, symbol.Function}, call.Kind) {
		return false
	}
	refs := c.reachedBy(call)
	for i, ref := range refs[:min(len(refs), maxRuns)] {
		c.about(call.Whole)
		switch n, s := ref.Node, ref.Source; {
		case s != nil && i < maxDetailed:
			c.Text.Append(describe.Meaning(c.view, c.Document, symbol.Meaning{Kind: symbol.Table, Source: s}))
		case s != nil:
			c.Text.Append(describe.Table(c.view, s))
		case n != nil && i < maxDetailed:
			c.Text.Append(describe.Meaning(c.view, c.Document, symbol.Meaning{Kind: symbol.Node, Node: n}))
			if p := preview.Of(c.view, n.Path, 0, preview.Options{Subject: n.ID}); p != nil {
				c.addSQL(p)
			}
		case n != nil:
			c.Text.Append(describe.Node(c.view, n))
		default:
			c.Text.Linef("%s was not found.", prose.Code(ref.String()))
		}
	}
	if len(refs) > maxRuns {
		c.Text.Linef("And %d more.", len(refs)-maxRuns)
	}
	return len(refs) > 0
}

// reachedBy returns each target of a call once. Only a render knows those of a computed name.
func (c *cursor) reachedBy(call *symbol.Occurrence) (refs []dbt.Ref) {
	if m := symbol.Resolve(c.view, c.Document, call); m.Kind != symbol.Nothing {
		return []dbt.Ref{{Node: m.Node, Source: m.Source}}
	}
	at, seen := c.Document.File.At(call.Whole), map[dbt.Target]bool{}
	if r := c.render(); r != nil && r.Node != nil {
		for _, ref := range slices.Concat(r.Reads.Refs, r.Node.Parents(c.view.Reader)) {
			if ref.At == at && !seen[ref.Target] {
				refs, seen[ref.Target] = append(refs, ref), true
			}
		}
	}
	return refs
}
