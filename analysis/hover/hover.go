// Package hover tells what the template text at a cursor means, and what it compiled to.
package hover

import (
	"slices"
	"strings"
	"sync"

	"dbtls/analysis/columns/assist"
	"dbtls/analysis/preview"
	"dbtls/analysis/prose"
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
	if d.Template == nil {
		return columnAt(v, path, offset)
	}
	c := &cursor{view: v, document: d, offset: offset, path: syntax.PathAt(d.Template, offset)}
	c.preview = sync.OnceValue(func() *preview.Preview { return preview.Of(v, path, offset, preview.Options{}) })
	c.statement = preview.StatementAt(c.path, offset)
	if _, isData := c.statement.(*syntax.Data); isData {
		if c.describeKeyword(); c.Text.IsEmpty() {
			return columnAt(v, path, offset)
		}
	} else if c.statement != nil && !c.describeRef() && !c.describeConfig() {
		c.describeName()
		c.describeOutput()
	}
	if c.Text.IsEmpty() {
		return nil
	}
	return &c.Hover
}

func columnAt(v workspace.View, path string, offset int) *Hover {
	if span, text := assist.Hover(v, path, offset); !text.IsEmpty() {
		return &Hover{span, text}
	}
	return nil
}

// cursor is a hover in the making.
type cursor struct {
	Hover
	view      workspace.View
	document  *workspace.Document
	offset    int
	path      []syntax.Node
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

// callOf returns the innermost call of one of dbt's functions that the cursor is in, or nil.
func (c *cursor) callOf(names ...string) *syntax.Call {
	for _, n := range slices.Backward(c.path) {
		if call, ok := n.(*syntax.Call); ok && c.document.Project != nil && slices.Contains(names, syntax.DottedName(call.Fn)) {
			return call
		}
	}
	return nil
}

func (c *cursor) describeConfig() bool {
	call := c.callOf("config")
	if call == nil || c.document.Role != dbt.NodeFile || !call.Fn.Extent().Touches(c.offset) && c.describeName() {
		return !c.Text.IsEmpty()
	}
	c.describeWhole(call.Fn.Extent())
	if !c.Span.Touches(c.offset) {
		c.Span = call.Span
	}
	return true
}

func (c *cursor) describeKeyword() {
	text, isLetter := c.document.File.Text, func(b byte) bool {
		return b == '_' || b > 127 || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
	}
	word := source.Span{Start: c.offset, End: c.offset}
	for word.Start > 0 && isLetter(text[word.Start-1]) {
		word.Start--
	}
	for word.End < len(text) && isLetter(text[word.End]) {
		word.End++
	}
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
