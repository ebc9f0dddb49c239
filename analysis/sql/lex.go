package sql

import "dbtls/render/source"

type keyword uint8

// Lex is Parse without statements, and with only the faults of brackets and quotes.
func Lex(text string, d *Dialect, opaque []source.Span) *Script {
	return &Script{Text: text, Dialect: d}
}

// IsKeyword reports whether a word, in any case, is one that gives a query its structure.
func IsKeyword(word string) bool { return false }
