// Package highlight classes the Jinja in a file, for editors to colour. The SQL around it is left to them.
package highlight

import (
	"slices"
	"strings"
	"sync"

	"dbtls/analysis/symbol"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/filters"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// Token is a stretch of one line.
type Token struct {
	source.Span
	Class Class
	// Defines tells that a name is introduced here, and BuiltIn that Jinja or dbt provides it.
	Defines, BuiltIn bool
}

// Class is what a Token is.
type Class uint8

// The classes.
const (
	Comment Class = iota
	// Delimiter opens or closes a tag.
	Delimiter
	Keyword
	String
	Number
	Operator
	Variable
	Parameter
	Function
	Method
	Property
	Namespace
)

var lexicalClasses = map[syntax.TokenKind]Class{
	syntax.TokenComment: Comment, syntax.TokenDelimiter: Delimiter, syntax.TokenKeyword: Keyword, syntax.TokenName: Variable,
	syntax.TokenString: String, syntax.TokenNumber: Number, syntax.TokenOperator: Operator,
}

// Tokens returns the tokens of a file in order. They do not overlap, and none is empty.
func Tokens(v workspace.View, path string) (tokens []Token) {
	d := v.Document(path)
	if d == nil {
		return nil
	}
	x, end := symbol.In(d), 0
	names, lexical := x.Occurrences, lexicalTokens(d, x)
	for i, t := range lexical {
		class, ok := lexicalClasses[t.Kind]
		if !ok || t.Start < end {
			continue
		}
		token := Token{Span: t.Span, Class: class}
		if t.Kind == syntax.TokenName {
			isCalled := i+1 < len(lexical) && d.File.At(lexical[i+1].Span).Text() == "("
			for ; len(names) > 0 && names[0].Span.Start <= t.Start; names = names[1:] {
				if o := &names[0]; o.Span == t.Span && !o.Computed {
					token = classify(v, d, o, isCalled)
				}
			}
		}
		tokens, end = appendLines(tokens, d.File.Text, token), t.End
	}
	return tokens
}

// lexicalTokens returns the tokens of a template, or those of the Jinja in the values of a YAML file.
func lexicalTokens(d *workspace.Document, x *symbol.Index) (tokens []syntax.Token) {
	if d.Template != nil {
		return syntax.Tokens(d.File, d.Template.Options)
	}
	for _, f := range x.Fragments {
		for _, t := range syntax.Tokens(f.Template.File, f.Template.Options) {
			if t.Start, t.End = t.Start+f.Base, t.End+f.Base; f.Span.Covers(t.Span) {
				tokens = append(tokens, t)
			}
		}
	}
	slices.SortStableFunc(tokens, func(a, b syntax.Token) int { return a.Start - b.Start })
	return tokens
}

func classify(v workspace.View, d *workspace.Document, o *symbol.Occurrence, isCalled bool) Token {
	token := Token{Span: o.Span, Class: Variable, Defines: o.Defines}
	switch o.Kind {
	case symbol.Argument:
		token.Class = Parameter
	case symbol.Filter, symbol.Test:
		token.Class, token.BuiltIn = Function, true
	case symbol.Macro, symbol.Node, symbol.Doc, symbol.Block:
		token.Class = Function
	default:
		m := symbol.Resolve(v, d, o)
		_, def := m.Definition()
		token.BuiltIn = isBuiltIn(d, m)
		switch {
		case def != nil, isCalled && o.Kind != symbol.Attribute:
			token.Class = Function
		case o.Kind == symbol.Attribute && isCalled:
			token.Class = Method
		case o.Kind == symbol.Attribute:
			token.Class = Property
		case m.Kind == symbol.Package, o.Local != nil && o.Local.Binder == symbol.ByImport && o.Local.Export == "":
			token.Class = Namespace
		case o.Local != nil && o.Local.Binder == symbol.ByParameter:
			token.Class = Parameter
		}
	}
	return token
}

var (
	dbtNames = sync.OnceValue(dbt.ContextNames)
	// localNames exist only in a loop, a macro or a description.
	localNames = []string{"loop", "caller", "varargs", "kwargs", "doc"}
)

func isBuiltIn(d *workspace.Document, m symbol.Meaning) bool {
	if m.Macro != nil {
		return d.Project.Config.Package(m.Macro.Package) == nil
	}
	root, _, _ := strings.Cut(m.Name, ".")
	return m.Kind == symbol.Builtin && (slices.Contains(localNames, root) || filters.Global(root) != nil || d.Project != nil && slices.Contains(dbtNames(), root))
}

// appendLines adds a token for each line of one, since few editors accept more.
func appendLines(tokens []Token, text string, t Token) []Token {
	for t.Len() > 0 {
		line := t
		if i := strings.IndexAny(text[t.Start:t.End], "\r\n"); i >= 0 {
			line.End = t.Start + i
		}
		if line.Len() > 0 {
			tokens = append(tokens, line)
		}
		t.Start = line.End + 1
	}
	return tokens
}
