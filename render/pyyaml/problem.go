package pyyaml

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"dbtls/render/source"
)

// No message here quotes the file's values, since profiles.yml holds passwords.

// explanations reword the library's messages. The first whose text is in the message,
// with its context in front, applies.
var explanations = []struct {
	text, message string
	// atStart puts the problem where the unfinished thing began, not where the reader gave up.
	atStart bool
}{
	{"quoted scalar found unexpected", "this quote is never closed: add the closing quote", true},
	{"found unknown escape", "a backslash in double quotes starts an escape: double it, or use single quotes", false},
	{"could not find expected ':'", "this line is neither `key: value` nor a list item: add the colon, or indent it under its key", true},
	{"mapping values are not allowed", "a `: ` cannot stand here: check the indentation, or put the value in quotes", false},
	{"block sequence entries are not allowed", "a list item cannot start here: move it to a line of its own, or put the value in quotes", false},
	{"did not find expected key", "a key was expected here: check the indentation, and quote the whole of a value that starts with a quote or a bracket", false},
	{"did not find expected '-'", "a list item was expected here: check the indentation", false},
	{"did not find expected ',' or ']'", "this list is not closed: add the `]` or a missing comma", true},
	{"did not find expected ',' or '}'", "this mapping is not closed: add the `}` or a missing comma, and put any Jinja in quotes", true},
	{"tab character", "YAML does not allow a tab in indentation: use spaces", false},
	{"exceeded max depth", fmt.Sprintf("YAML is nested more than %d levels deep here: flatten it", maxDepth), false},
	{"cannot start any token", "a YAML value cannot start with this character: put the value, with any Jinja, in quotes", false},
	{"unknown anchor", "no anchor of this name stands above: define it with `&name`, or put a value that starts with `*` in quotes", false},
}

func (b *builder) syntaxProblem(err error) *source.Problem {
	var e *yaml.LoadError
	if !errors.As(err, &e) {
		return b.problem(b.restOfLine(0), "this is not valid YAML: "+err.Error())
	}
	at := b.cursor.offset(e.Mark.Line, e.Mark.Column)
	if strings.HasPrefix(b.file.Text[at:], "\t") {
		e = &yaml.LoadError{Message: "tab character"}
	}
	for _, x := range explanations {
		if strings.Contains(e.ContextMsg+" "+e.Message, x.text) {
			if x.atStart && e.ContextMark.Line > 0 {
				at = b.cursor.offset(e.ContextMark.Line, e.ContextMark.Column)
			}
			return b.problem(b.restOfLine(at), x.message)
		}
	}
	return b.problem(b.restOfLine(at), strings.TrimSpace("this is not valid YAML: "+e.Message+" "+e.ContextMsg))
}

// checkCharacters finds what YAML forbids anywhere. The library refuses the same, but without a place.
func (b *builder) checkCharacters() *source.Problem {
	text := b.file.Text
	for i := 0; i < len(text); {
		if c := text[i]; c >= ' ' && c <= '~' || c == '\n' || c == '\r' || c == '\t' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		span := source.Span{Start: i, End: i + size}
		switch {
		case r == utf8.RuneError && size == 1:
			return b.problem(span, "this file is not in UTF-8: save it as UTF-8")
		case r < 0xA0 && r != 0x85, r == 0xFFFE, r == 0xFFFF:
			return b.problem(span, fmt.Sprintf("YAML does not allow the control character %U: remove it", r))
		}
		i += size
	}
	return nil
}

func (b *builder) problem(span source.Span, message string) *source.Problem {
	return &source.Problem{At: b.file.At(span), Code: "yaml-syntax", Message: message}
}

func (b *builder) restOfLine(at int) source.Span {
	return source.Span{Start: at, End: lineEnd(b.file.Text, at)}
}
