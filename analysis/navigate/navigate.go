// Package navigate leads from a place in a file to others: definitions, implementations, references and callers.
package navigate

import (
	"strings"

	"dbtls/analysis/outline"
	"dbtls/analysis/symbol"
	"dbtls/analysis/usage"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/source"
)

// cursor is the place that a request is about.
type cursor struct {
	*usage.Search
	offset int
	// name is what stands there, or nil.
	name *symbol.Occurrence
}

// newCursor returns nil if there is no such file.
func newCursor(v workspace.View, path string, offset int) *cursor {
	d := v.Document(path)
	if d == nil {
		return nil
	}
	return &cursor{&usage.Search{View: v, From: d}, offset, usage.NameAt(d, offset)}
}

// meanings returns what the cursor is on, the present meaning first. A computed ref has one for all that it reaches.
func (c *cursor) meanings() (all []symbol.Meaning) {
	switch {
	case c.name == nil || c.isOnOwnNode():
		if n := c.ownNode(); n != nil && c.isOnOwnNode() {
			all = append(all, symbol.OfNode(n))
		}
	case c.name.Computed:
		seen := map[symbol.Meaning]bool{}
		for _, r := range c.ComputedIn(c.From) {
			if r.Call.Span == c.name.Whole && !seen[r.To] {
				all, seen[r.To] = append(all, r.To), true
			}
		}
	default:
		all = c.Meanings(c.From, c.name)
	}
	return all
}

// ownNode returns the node whose code holds the cursor, or nil.
func (c *cursor) ownNode() *dbt.Node { return nodeAround(c.View, c.From, c.offset) }

func nodeAround(v workspace.View, d *workspace.Document, offset int) *dbt.Node {
	if d.Role != dbt.NodeFile && d.Role != dbt.SeedFile {
		return nil
	}
	def := usage.DefinitionAround(d, offset)
	for _, n := range d.Project.NodesAt(v.Reader, d.File.Path) {
		if n.Kind != dbt.Snapshot || def != nil && def.Name == n.Name {
			return n
		}
	}
	return nil
}

// isOnOwnNode reports whether the cursor is on something that stands for the file's node as a whole,
// since a model has no name in its own text.
func (c *cursor) isOnOwnNode() bool {
	switch {
	case c.From.Role != dbt.NodeFile:
		return c.From.Role == dbt.SeedFile
	case c.name != nil:
		return c.name.Kind == symbol.Global && (c.name.Name == "this" || c.name.Name == "config")
	case c.offset == 0 || c.From.Template == nil:
		return c.offset == 0
	}
	written := outline.WrittenSQL(c.From)
	token, _ := written.TokenAt(c.offset)
	word := written.TextOf(token)
	return strings.EqualFold(word, "select") || strings.EqualFold(word, "with")
}

// origin is the text that the cursor is on.
func (c *cursor) origin() source.Span {
	switch {
	case c.name == nil:
		return source.Span{Start: c.offset, End: c.offset}
	case !c.name.Span.Touches(c.offset):
		return source.Span{Start: min(c.name.Whole.Start, c.offset), End: max(c.name.Whole.End, c.offset)}
	}
	return c.name.Span
}
