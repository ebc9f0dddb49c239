// Package sql reads rendered SQL: its tokens, the shape of its queries, and the faults that a
// template can cause. It never fails, and passes over syntax that it does not know in silence.
package sql

import (
	"sort"
	"strings"
	"unicode/utf8"

	"dbtls/render/source"
	"dbtls/render/sourcemap"
)

// Script is a parsed text. It never changes, so goroutines may share it.
type Script struct {
	Text    string
	Dialect *Dialect
	// Tokens are in order, and leave out white space and comments.
	Tokens []Token
	// Comments are in order. A line comment does not include its line end.
	Comments   []Token
	Statements []*Statement
	// Faults are in the order of their spans.
	Faults []Fault
	// Unmatched tells that a bracket or quote lacks its other half, so that the statements are a guess.
	// That is no fault in a text with placeholders, which may hold the other half.
	Unmatched bool
	// TooDeep is the first bracket that lies past MaxNesting, and empty if none does.
	TooDeep source.Span
}

// Parse reads a text. The opaque spans, in any order, are placeholders that may stand
// for anything or nothing: no fault rests on one.
func Parse(text string, d *Dialect, opaque []source.Span) *Script {
	s := parse(lex(text, d, d.traits, opaque))
	if d == unknown && len(s.Faults) > 0 {
		// Warehouses disagree on where strings and comments end. A fault must be one for all of them.
		for _, traits := range otherSpellings {
			if other := parse(lex(text, d, traits, opaque)); len(other.Faults) < len(s.Faults) || s.Unmatched && !other.Unmatched {
				s = other
			}
		}
	}
	return s
}

// Placeholders returns the spans of rendered text that stand for unknown values.
func Placeholders(text sourcemap.Text) (spans []source.Span) {
	for _, s := range text.Segments {
		if s.Kind == sourcemap.Placeholder {
			spans = append(spans, s.Span)
		}
	}
	return spans
}

// Limits of the parser. A longer text has no tokens, and what is nested deeper is passed over.
const (
	MaxBytes   = 256 << 20
	MaxNesting = 200
)

// TokenAt returns the token or comment that holds the byte at the offset.
func (s *Script) TokenAt(offset int) (Token, bool) {
	for _, tokens := range [][]Token{s.Tokens, s.Comments} {
		i := indexAt(tokens, offset)
		if i < len(tokens) && int(tokens[i].Start) <= offset {
			return tokens[i], true
		}
	}
	return Token{}, false
}

// IndexAt returns the index of the first token that ends after an offset, or the number of tokens.
func (s *Script) IndexAt(offset int) int { return indexAt(s.Tokens, offset) }

func indexAt(tokens []Token, offset int) int {
	return sort.Search(len(tokens), func(i int) bool { return int(tokens[i].End) > offset })
}

// IsWordByte reports whether a byte can be a part of a keyword, a number or a name without quotes.
func IsWordByte(c byte) bool {
	return c == '_' || c >= utf8.RuneSelf || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// Unquote returns a name without the quotes that any dialect may put around it.
func Unquote(name string) string { return strings.Trim(name, "\"`[]") }

// TextOf returns a token as it is written.
func (s *Script) TextOf(t Token) string { return s.Text[t.Start:t.End] }

// Token is one word, literal, sign or comment. It is small because a project has millions.
type Token struct {
	Start, End int32
	// partner is the index of the bracket that closes or opens this one.
	partner int32
	Kind    Kind
	word    keyword
}

// Span is the token's place in the text.
func (t Token) Span() source.Span { return source.Span{Start: int(t.Start), End: int(t.End)} }

// Kind is the class of a token.
type Kind uint8

// The kinds of token.
const (
	end Kind = iota
	// Word is a keyword or an unquoted name.
	Word
	QuotedName
	String
	Number
	// Parameter is a variable, a bind parameter or a stage: @x, $1, ${x}.
	Parameter
	// Opaque is a placeholder, with any letters that touch it.
	Opaque
	Operator
	Comma
	Dot
	Semicolon
	// Open and Close are the brackets (), [] and {}.
	Open
	Close
	LineComment
	BlockComment
)
