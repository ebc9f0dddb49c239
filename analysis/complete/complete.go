// Package complete offers what can be typed at a cursor, in templates and in dbt's YAML.
//
// It writes a made-up name at the cursor and looks at the part that this name has in the tree.
// No model is parsed for a list, but for one of columns: what needs that waits for Resolve.
package complete

import (
	"strings"

	"dbtls/analysis/describe"
	"dbtls/analysis/glossary"
	"dbtls/analysis/prose"
	"dbtls/analysis/symbol"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// List is what can be typed at a cursor, the best first.
type List struct {
	Items []Item
	// Incomplete tells that more items match, so that further typing must ask again.
	Incomplete bool
}

// Item is one thing to type.
type Item struct {
	Label  string
	Kind   Kind
	Detail string
	// Text replaces Span, which is on one line and touches the cursor. An editor matches what is typed against Filter.
	Span         source.Span
	Text, Filter string
	// Snippet, unless it is empty, is better than Text for an editor that takes the snippets of LSP.
	Snippet string
	// EndTag goes with Text alone, and is to be inserted at EndTagAt.
	EndTag   string
	EndTagAt int
	// Doc is what was at hand, and Topic asks Resolve for what was not.
	Doc   prose.Text
	Topic Topic

	rank rank
}

// Kind is the sort of an item, for its icon.
type Kind uint8

// The kinds.
const (
	Model Kind = iota
	Namespace
	Function
	Variable
	Field
	Argument
	Value
	Keyword
	File
)

// Topic names what an item stands for, in a form that outlasts edits. The zero Topic is nothing.
type Topic struct {
	Kind    symbol.Kind `json:"kind,omitzero"`
	Name    string      `json:"name,omitzero"`
	Package string      `json:"package,omitzero"`
	// Owner is as in a symbol.Occurrence, or the glossary's group of a Builtin.
	Owner string `json:"owner,omitzero"`
}

// At returns the completions for a cursor.
func At(v workspace.View, path string, offset int) List {
	d := v.Document(path)
	if d == nil {
		return List{}
	}
	cursor, word := symbol.Probe(d, offset)
	c := &completion{Cursor: cursor, view: v, project: d.Project, text: d.File.Text, offset: offset}
	c.replace(word)
	switch n := c.Up(0).(type) {
	case nil:
		c.inYAML()
	case *syntax.Data:
		if c.followsBarOrQuote() {
			return List{}
		}
		c.inSQL()
	case *syntax.BadTag:
		c.tags(n)
	case *syntax.String:
		c.inString(n)
	default:
		c.inCode()
		return c.list()
	}
	if _, inSQL := c.Up(0).(*syntax.Data); inSQL || len(c.items) == 0 {
		c.columns(path)
	}
	return c.list()
}

// Resolve returns the documentation of an item that was offered in a file.
func Resolve(v workspace.View, path string, t Topic) prose.Text {
	d := v.Document(path)
	switch {
	case t.Kind == symbol.Builtin:
		return describe.Terms(glossary.Find(t.Name, t.Owner))
	case d == nil || d.Project == nil && t.Kind != symbol.Export:
		return prose.Text{}
	}
	o := symbol.Occurrence{Kind: t.Kind, Name: t.Name, Package: t.Package, Owner: t.Owner}
	return describe.Meaning(v, d, symbol.Resolve(v, d, &o))
}

// completion is a List in the making. Its Cursor is in the text with the mark, and all else in the real one.
type completion struct {
	*symbol.Cursor
	view workspace.View
	// project is nil in plain Jinja.
	project *dbt.Project
	text    string
	offset  int
	// span is what an item replaces, and typed the part of it before the cursor, in lower case.
	span  source.Span
	typed string
	// open and close stand around a name that is offered as a string.
	open, close string
	ranking
}

func (c *completion) replace(span source.Span) {
	c.span, c.typed = span, strings.ToLower(c.text[span.Start:c.offset])
}

// before is the text up to the span without the white space at its end, and after that from the span on.
func (c *completion) before() string { return strings.TrimRight(c.text[:c.span.Start], " \t\r\n") }
func (c *completion) after() string  { return strings.TrimLeft(c.text[c.span.End:], " \t\r\n") }

// restOfLine is what follows the span on its line.
func (c *completion) restOfLine() string {
	rest := c.text[c.span.End:]
	if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
		return rest[:end]
	}
	return rest
}

// quote is the quote for a new string: not that of the string or scalar which the Jinja itself stands in.
func (c *completion) quote() string {
	start := c.span.Start
	if c.Fragment != nil {
		start = min(start, c.Fragment.Span.Start)
	}
	if strings.HasSuffix(c.text[:start], "'") {
		return `"`
	}
	return "'"
}

// marked returns the occurrence of the mark that is not a plain name, or nil. There is one without quotes in ref(|).
func (c *completion) marked() *symbol.Occurrence {
	for i := range c.Index.Occurrences {
		o := &c.Index.Occurrences[i]
		isMark := strings.Contains(o.Name, symbol.Mark) || o.Computed && o.Span.Len() == len(symbol.Mark)
		if isMark && o.Span.Touches(c.Offset) && o.Kind != symbol.Global && o.Kind != symbol.Variable {
			return o
		}
	}
	return nil
}

var snippetEscapes = strings.NewReplacer(`\`, `\\`, `$`, `\$`, `}`, `\}`)
