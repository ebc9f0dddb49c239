// Package syntax parses Jinja templates into trees with byte spans.
//
// Parsing never fails. Half-typed text gives the tree of what is there, with a *Bad where an
// expression is missing, and the faults are listed in Template.Errors.
//
// A file is read in three steps: outline.go finds the tags, and where a broken one most likely
// ends; lex.go has gonja split their contents into tokens; parse.go and its neighbours build the tree.
package syntax

import "dbtls/render/source"

// Template is a parsed file, or a parsed part of one. It is shared, and must not be changed.
type Template struct {
	Place
	File    *source.File
	Options Options
	Body    []Stmt
	// Errors are in the order in which they were met. Their code is "jinja-syntax",
	// or "limit-exceeded" past one of the limits below.
	Errors []source.Problem
	// Macros are the definitions at the top level, also those under a top-level if.
	Macros []*Macro
	// Comments are the spans of the {# #} tags.
	Comments []source.Span
	// Compiled is where the evaluator keeps what it derives from the tree.
	Compiled Cache
}

// Options are the settings that change how a file is read.
type Options struct {
	// TrimBlocks, LstripBlocks and KeepTrailingNewline are Jinja's settings of those names.
	TrimBlocks, LstripBlocks, KeepTrailingNewline bool
	// Strip reads the text without the white space at its two ends.
	Strip bool
	// Definitions lists, with spaces between them, further tags that define a named block as macro
	// does, each closed by end<tag>. With any, a parameter may also carry a type: `name: list[str]`.
	Definitions string
	// UnboundMacros keeps a definition from binding its name in the template that holds it,
	// for a host that offers macros through its own scope only.
	UnboundMacros bool
}

// The limits of the parser.
const (
	// MaxFileSize and MaxTagSize are in bytes.
	MaxFileSize = 32 << 20
	MaxTagSize  = 4 << 20
	// MaxNesting bounds blocks in blocks, brackets in brackets and chains of operators, taken together.
	MaxNesting = 500
	// maxErrors is the number of faults after which the rest of a file is not worth reading.
	maxErrors = 100
)

// The codes of Template.Errors.
const (
	CodeSyntax = "jinja-syntax"
	CodeLimit  = "limit-exceeded"
)

type (
	parseKey struct {
		span    source.Span
		options Options
	}
	exprKey struct{}
)

// Parse returns the tree of a file. It is kept for as long as the file lives.
func Parse(f *source.File, o Options) *Template {
	return ParseSpan(f, source.Span{End: len(f.Text)}, o)
}

// ParseSpan is Parse for a part of a file. The tree's spans count from the start of the file.
func ParseSpan(f *source.File, span source.Span, o Options) *Template {
	return source.Derive(f, parseKey{span, o}, func() *Template {
		p := newParser(f, span, o)
		defer p.release()
		p.outline()
		return p.template()
	})
}

// ParseExpr reads a whole file as one expression without braces.
// The template holds the errors, and its body is one Output of the expression.
func ParseExpr(f *source.File) (*Template, Expr) {
	t := source.Derive(f, exprKey{}, func() *Template {
		p := newParser(f, source.Span{End: len(f.Text)}, Options{})
		defer p.release()
		p.outlineExpression()
		return p.template()
	})
	if len(t.Body) == 0 {
		return t, &Bad{}
	}
	return t, t.Body[0].(*Output).Value
}
