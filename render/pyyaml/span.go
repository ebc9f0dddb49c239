package pyyaml

import (
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"dbtls/render/source"
)

// The library tells only the line and the column, in characters, where a node starts.
// This file finds the byte there, and where the node ends.

// cursor converts positions to offsets. It moves on from the last position, so that a pass
// in the order of the text takes linear time even when the text is one line.
type cursor struct {
	text                    string
	line, column, lineStart int
	at                      int
}

func newCursor(text string) cursor {
	c := cursor{text: text, line: 1, column: 1}
	if strings.HasPrefix(text, "\uFEFF") { // a second byte-order mark, which the library skips
		c.at, c.lineStart = len("\uFEFF"), len("\uFEFF")
	}
	return c
}

func (c *cursor) offset(line, column int) int {
	if line < c.line {
		*c = newCursor(c.text)
	}
	for c.line < line {
		end := lineEnd(c.text, c.at)
		if end == len(c.text) {
			return end
		}
		c.at = end + breakLen(c.text, end)
		c.line, c.column, c.lineStart = c.line+1, 1, c.at
	}
	for ; c.column > column && c.at > c.lineStart; c.column-- {
		_, size := utf8.DecodeLastRuneInString(c.text[:c.at])
		c.at -= size
	}
	for ; c.column < column && c.at < len(c.text) && breakLen(c.text, c.at) == 0; c.column++ {
		_, size := utf8.DecodeRuneInString(c.text[c.at:])
		c.at += size
	}
	return c.at
}

// breakLen is the length of the line break at i, or 0. YAML 1.1 also counts NEL, LS and PS.
func breakLen(text string, i int) int {
	switch text[i] {
	case '\n':
		return 1
	case '\r':
		if strings.HasPrefix(text[i:], "\r\n") {
			return 2
		}
		return 1
	case 0xC2, 0xE2:
		if r, size := utf8.DecodeRuneInString(text[i:]); r == 0x85 || r == 0x2028 || r == 0x2029 {
			return size
		}
	}
	return 0
}

func lineEnd(text string, i int) int {
	for ; i < len(text); i++ {
		if c := text[i]; (c <= '\r' || c >= 0xC2) && breakLen(text, i) > 0 {
			break
		}
	}
	return i
}

func skipSpace(text string, i int) int {
	for i < len(text) {
		if text[i] == ' ' || text[i] == '\t' {
			i++
		} else if n := breakLen(text, i); n > 0 {
			i += n
		} else {
			break
		}
	}
	return i
}

func skipSpaceAndComments(text string, i int) int {
	for i = skipSpace(text, i); i < len(text) && text[i] == '#'; {
		i = skipSpace(text, lineEnd(text, i))
	}
	return i
}

// skipProperties returns the end of the node's anchor and tag, which come in either order.
func skipProperties(text string, i int, y *yaml.Node) int {
	anchored, tagged := y.Anchor != "", y.Style&yaml.TaggedStyle != 0 || y.Tag == "!"
	for anchored || tagged {
		j := skipSpaceAndComments(text, i)
		switch {
		case anchored && strings.HasPrefix(text[j:], "&"):
			i, anchored = min(j+len("&")+len(y.Anchor), len(text)), false
		case tagged && strings.HasPrefix(text[j:], "!"):
			for i, tagged = j, false; i < len(text) && skipSpace(text, i) == i; {
				i++
			}
		default:
			return i
		}
	}
	return i
}

// scalarExtent returns the end of the scalar that starts at start, and the span of its text.
func scalarExtent(text string, start int, y *yaml.Node) (end int, inner source.Span) {
	style := y.Style &^ yaml.TaggedStyle
	i := skipProperties(text, start, y)
	if style == 0 && y.Value == "" {
		return i, source.Span{Start: i, End: i}
	}
	if i > start {
		i = skipSpaceAndComments(text, i)
	}
	switch {
	case i == len(text):
	case style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		closing := closingQuote(text, i)
		return min(closing+1, len(text)), source.Span{Start: i + 1, End: closing}
	case style != 0 && skipSpace(y.Value, 0) == len(y.Value):
		i = len(text) - len(strings.TrimLeft(text[i:], "|>+-0123456789"))
	case style != 0:
		i = skipSpace(text, lineEnd(text, i))
	}
	end = unquotedEnd(text, i, y.Value)
	return end, source.Span{Start: i, End: end}
}

func closingQuote(text string, opening int) int {
	quote := text[opening]
	for i := opening + 1; i < len(text); i++ {
		switch {
		case quote == '"' && text[i] == '\\', quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == quote:
			return i
		}
	}
	return len(text)
}

// unquotedEnd relies on a plain or block scalar differing from its text in white space only.
func unquotedEnd(text string, i int, content string) int {
	if content != "" && content[len(content)-1] > ' ' && strings.HasPrefix(text[i:], content) {
		return i + len(content)
	}
	for j := skipSpace(content, 0); j < len(content); j = skipSpace(content, j+1) {
		i = min(skipSpace(text, i)+1, len(text))
	}
	return i
}

// flowEnd returns the end of a bracketed collection, given its span up to the end of its last child.
func flowEnd(text string, span source.Span, y *yaml.Node) int {
	opening := skipSpaceAndComments(text, skipProperties(text, span.Start, y))
	if y.Kind == yaml.MappingNode && !strings.HasPrefix(text[opening:], "{") {
		return span.End // a lone pair in a list, as in [a: b]
	}
	for i := max(span.End, opening+1); ; i++ {
		if i = skipSpaceAndComments(text, min(i, len(text))); i == len(text) {
			return i
		}
		if text[i] == ']' || text[i] == '}' {
			return i + 1
		}
	}
}
