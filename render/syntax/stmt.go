package syntax

import (
	"sync"

	"dbtls/render/source"
)

// Node is a part of a template's tree.
type Node interface {
	// Extent is the node's text, from its first tag or token to its last.
	Extent() source.Span
}

// Place is the span that every node embeds.
type Place struct{ source.Span }

// Extent implements Node.
func (p Place) Extent() source.Span { return p.Span }

// Stmt is template data or a tag, with the block that the tag opens.
type Stmt interface {
	Node
	// Tags returns the statement's own tags in order. It leaves out an end tag that is missing.
	Tags() []Tag
}

// Tag is one {{ }} or {% %}, with its delimiters. The zero Tag stands for one that is not there.
type Tag struct {
	source.Span
	// Inner lies between the delimiters and their signs.
	Inner source.Span
	// Keyword is the first word of a {% %} tag.
	Keyword source.Span
	// TrimLeft and TrimRight tell that a minus sign removes the white space on that side.
	TrimLeft, TrimRight bool
	// Closed is false when the closing delimiter has not been typed.
	Closed bool
}

// Exists reports whether the tag is in the text.
func (t Tag) Exists() bool { return t.End > 0 }

// Single is what a statement of one tag embeds.
type Single struct{ Tag }

// Extent implements Node.
func (s *Single) Extent() source.Span { return s.Span }

// Tags implements Stmt.
func (s *Single) Tags() []Tag { return []Tag{s.Tag} }

// Paired is what a statement with a body and an end tag embeds.
type Paired struct {
	Place
	Open, Close Tag
	Body        []Stmt
}

// Tags implements Stmt.
func (p *Paired) Tags() []Tag { return existing(p.Open, p.Close) }

func existing(tags ...Tag) []Tag {
	kept := tags[:0]
	for _, t := range tags {
		if t.Exists() {
			kept = append(kept, t)
		}
	}
	return kept
}

// Data is text outside tags. Its span leaves out what white space control removes.
type Data struct {
	Place
	// Text is what it prints: the span's text with LF for every line end.
	Text string
}

// Tags implements Stmt.
func (*Data) Tags() []Tag { return nil }

// Raw is {% raw %}. Its body is one Data, or empty.
type Raw struct{ Paired }

// Output is {{ value }}.
type Output struct {
	Single
	Value Expr
}

// Print is {% print a, b %}.
type Print struct {
	Single
	Values []Expr
}

// Do is {% do value %}.
type Do struct {
	Single
	Value Expr
}

// If is {% if %} with its elif and else branches.
type If struct {
	Place
	Branches []*Branch
	Close    Tag
}

// Branch is one arm of an If. It reaches from its tag to the next one of that If.
type Branch struct {
	Place
	Tag Tag
	// Cond is nil for else.
	Cond Expr
	Body []Stmt
}

// Tags implements Stmt.
func (s *If) Tags() []Tag {
	tags := make([]Tag, 0, len(s.Branches)+1)
	for _, b := range s.Branches {
		tags = append(tags, b.Tag)
	}
	return existing(append(tags, s.Close)...)
}

// For is {% for target in iter if cond recursive %}.
type For struct {
	Paired
	// Target is a *Name or a *Tuple of targets.
	Target, Iter Expr
	// Cond may be nil.
	Cond      Expr
	Recursive bool
	ElseTag   Tag
	Else      []Stmt
}

// Tags implements Stmt.
func (s *For) Tags() []Tag { return existing(s.Open, s.ElseTag, s.Close) }

// Break is {% break %}.
type Break struct{ Single }

// Continue is {% continue %}.
type Continue struct{ Single }

// Set is {% set target = value %}.
type Set struct {
	Single
	// Target is a *Name, an *Attr of a namespace's name, or a *Tuple of targets.
	Target, Value Expr
}

// SetBlock is {% set target | filter %} with a body.
type SetBlock struct {
	Paired
	Target Expr
	// Filter is the last of a chain whose first has no X. It may be nil.
	Filter *Filter
}

// With is {% with a = 1, b = 2 %}.
type With struct {
	Paired
	Targets, Values []Expr
}

// FilterBlock is {% filter name %}.
type FilterBlock struct {
	Paired
	// Filter is the last of a chain whose first has no X.
	Filter *Filter
}

// Autoescape is {% autoescape value %}.
type Autoescape struct {
	Paired
	Value Expr
}

// Macro is {% macro name(params) %}, or a block of one of Options.Definitions.
type Macro struct {
	Paired
	Signature
	// Tag is the keyword, such as "macro".
	Tag      string
	Name     string
	NameSpan source.Span
	// Settings are the `, name` and `, name=value` of a header that has no parentheses.
	Settings []*Param
	// Err is the first syntax error within the definition, or nil.
	Err *source.Problem
	// Compiled is where the evaluator keeps what it derives from the definition.
	Compiled Cache
}

// Signature is what a macro or the body of a call block accepts.
type Signature struct {
	Params []*Param
	// Parens is the parameter list with its parentheses. It is empty if there is none.
	Parens source.Span
	// Varargs, Kwargs and Caller tell that the body reads that name, and so takes such arguments.
	Varargs, Kwargs, Caller bool
}

// Param is a parameter.
type Param struct {
	Place
	Name *Name
	// Default may be nil.
	Default Expr
}

// CallBlock is {% call(params) macro(args) %}.
type CallBlock struct {
	Paired
	Signature
	// Call is a *Call unless the tag has an error.
	Call Expr
}

// Block is {% block name scoped required %}.
type Block struct {
	Paired
	Name             string
	NameSpan         source.Span
	Scoped, Required bool
}

// Extends is {% extends template %}.
type Extends struct {
	Single
	Template Expr
}

// Include is {% include template ignore missing with context %}.
type Include struct {
	Single
	Template                   Expr
	IgnoreMissing, WithContext bool
}

// Import is {% import template as target %}.
type Import struct {
	Single
	Template    Expr
	Target      *Name
	WithContext bool
}

// FromImport is {% from template import name as alias %}.
type FromImport struct {
	Single
	Template    Expr
	Names       []*Imported
	WithContext bool
}

// Imported is one name of a FromImport.
type Imported struct {
	Place
	Name     string
	NameSpan source.Span
	// Target is the alias, or else the name itself.
	Target *Name
}

// BadTag is a {% %} tag that is empty, unknown or out of place.
type BadTag struct {
	Single
	Name string
}

// Cache holds what another package derives from a tree, for as long as the tree lives.
type Cache struct {
	once  sync.Once
	value any
}

// Get returns the value, which the first call computes.
func (c *Cache) Get(compute func() any) any {
	c.once.Do(func() { c.value = compute() })
	return c.value
}
