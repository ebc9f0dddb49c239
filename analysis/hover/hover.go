// Package hover tells what the template text at a cursor means, and what it compiled to.
package hover

import (
	"strings"
	"sync"

	"dbtls/analysis/columns/assist"
	"dbtls/analysis/preview"
	"dbtls/analysis/prose"
	"dbtls/analysis/symbol"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/eval"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// Hover is a text about a span of a file.
type Hover struct {
	Span source.Span
	Text prose.Text
}

// At returns the hover for a cursor, or nil.
func At(v workspace.View, path string, offset int) *Hover {
	d := v.Document(path)
	if d == nil {
		return nil
	}
	c := &cursor{Cursor: symbol.CursorAt(d, offset), view: v}
	c.preview = sync.OnceValue(func() *preview.Preview { return preview.Of(v, path, offset, preview.Options{}) })
	if d.Template != nil {
		c.statement = preview.StatementAt(syntax.PathAt(d.Template, offset), offset)
	}
	if _, isData := c.statement.(*syntax.Data); isData {
		c.describeKeyword()
	} else if !c.describeRef() && !c.describeConfig() {
		c.describeName()
		c.describeOutput()
	}
	if c.Text.IsEmpty() {
		c.Span, c.Text = assist.Hover(v, path, offset)
	}
	if c.Text.IsEmpty() {
		return nil
	}
	return &c.Hover
}

// cursor is a hover in the making.
type cursor struct {
	Hover
	*symbol.Cursor
	view workspace.View
	// statement is nil in a comment, and in YAML.
	statement syntax.Stmt
	// preview may give nil.
	preview func() *preview.Preview
}

// about sets the span, unless something narrower has been described.
func (c *cursor) about(span source.Span) {
	if c.Span.Len() == 0 {
		c.Span = span
	}
}

// render returns nil if the file has none.
func (c *cursor) render() *workspace.Render {
	if p := c.preview(); p != nil {
		return p.Render
	}
	return nil
}

func (c *cursor) log() *eval.Log {
	if r := c.render(); r != nil {
		return r.Log
	}
	return &eval.Log{}
}

// describeConfig shows the whole model for a config() call, except on the names within it.
func (c *cursor) describeConfig() bool {
	output, _ := c.statement.(*syntax.Output)
	if output == nil || c.Document.Role != dbt.NodeFile {
		return false
	}
	call, _ := output.Value.(*syntax.Call)
	if call == nil || syntax.DottedName(call.Fn) != "config" {
		return false
	}
	if !call.Fn.Extent().Touches(c.Offset) {
		c.describeName()
	}
	if c.Text.IsEmpty() {
		c.describeWhole(output.Span)
	}
	return true
}

func (c *cursor) describeKeyword() {
	text := c.Document.File.Text
	word := symbol.WordAt(text, c.Offset)
	if keyword := strings.ToLower(text[word.Start:word.End]); keyword == "select" || keyword == "with" {
		c.describeWhole(word)
	}
}

// describeWhole shows all that the file's model or macro compiles to.
func (c *cursor) describeWhole(span source.Span) {
	if p := c.preview(); p != nil {
		c.about(span)
		c.Text.Linef("%s · %s", prose.Strong(p.Title), p.Setting)
		c.addSQL(p)
	}
}

const maxDoubts = 5

func (c *cursor) addSQL(p *preview.Preview) {
	if len(p.Errors) > 0 {
		c.Text.Linef("No SQL to show: %s", p.Errors[0].Message)
		return
	}
	c.addDoubts(p.Doubts(), p.Exact)
	c.Text.Block("sql", p.SQL.String)
}

func (c *cursor) addDoubts(reasons []string, exact bool) {
	for _, reason := range reasons[:min(len(reasons), maxDoubts)] {
		if exact {
			c.Text.Linef("Note: %s", reason)
		} else {
			c.Text.Linef("Inexact: %s", reason)
		}
	}
}
