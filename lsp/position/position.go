// Package position converts between byte offsets and LSP positions, in each encoding that LSP has.
// No other package counts UTF-16 units.
package position

import (
	"slices"
	"sort"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"dbtls/render/source"
)

// Mapper converts the positions of one text. What lies outside the text is moved to its nearest end,
// and what lies inside a character or a line end, to where that starts.
type Mapper struct {
	File     *source.File
	Encoding Encoding
	// BOM tells that the client's copy of the text starts with a byte-order mark, which File.Text lacks.
	BOM bool
}

// Encoding is the unit in which a client counts the characters of a line.
type Encoding uint8

// The encodings. UTF16 is LSP's default.
const (
	UTF16 Encoding = iota
	UTF8
	UTF32
)

var kinds = []protocol.PositionEncodingKind{
	UTF16: protocol.PositionEncodingKindUTF16,
	UTF8:  protocol.PositionEncodingKindUTF8,
	UTF32: protocol.PositionEncodingKindUTF32,
}

// Negotiate picks the first encoding that the client offers and LSP defines.
func Negotiate(offered []protocol.PositionEncodingKind) Encoding {
	for _, kind := range offered {
		if i := slices.Index(kinds, kind); i >= 0 {
			return Encoding(i)
		}
	}
	return UTF16
}

// Kind is LSP's name for the encoding.
func (e Encoding) Kind() protocol.PositionEncodingKind { return kinds[e] }

// Position returns the position of a byte offset.
func (m Mapper) Position(offset int) protocol.Position {
	line := m.File.LineAt(offset)
	span := m.File.Line(line)
	wide := m.wideCharacters()
	character := wide.unitsBefore(min(max(offset, span.Start), span.End)) - wide.unitsBefore(span.Start)
	return protocol.Position{Line: uint32(line - 1), Character: uint32(character + m.margin(line))}
}

// Offset returns the byte offset of a position.
func (m Mapper) Offset(p protocol.Position) int {
	line := int(p.Line) + 1
	span := m.File.Line(line)
	wide := m.wideCharacters()
	units := wide.unitsBefore(span.Start) + max(int(p.Character)-m.margin(line), 0)
	return min(wide.offsetAfter(units), span.End)
}

// Range returns the range of a span.
func (m Mapper) Range(s source.Span) protocol.Range {
	return protocol.Range{Start: m.Position(s.Start), End: m.Position(max(s.Start, s.End))}
}

// Span returns the span of a range, whichever of its ends comes first.
func (m Mapper) Span(r protocol.Range) source.Span {
	start, end := m.Offset(r.Start), m.Offset(r.End)
	return source.Span{Start: min(start, end), End: max(start, end)}
}

// margin is the number of units that the client counts before the first byte of a line.
func (m Mapper) margin(line int) int {
	if line == 1 && m.BOM {
		return m.Encoding.units('\uFEFF')
	}
	return 0
}

func (e Encoding) units(r rune) int {
	switch e {
	case UTF8:
		return utf8.RuneLen(r)
	case UTF16:
		return utf16.RuneLen(r)
	}
	return 1
}

// wideCharacters lists the characters of more than one byte. Between them a byte is a unit, so a conversion
// is a binary search, however long the line.
type wideCharacters []wideCharacter

type wideCharacter struct{ bytes, units source.Span }

type wideKey Encoding

func (m Mapper) wideCharacters() wideCharacters {
	return source.Derive(m.File, wideKey(m.Encoding), func() (wide wideCharacters) {
		saved := 0
		for i, r := range m.File.Text {
			if r < utf8.RuneSelf {
				continue
			}
			if _, size := utf8.DecodeRuneInString(m.File.Text[i:]); size > 1 {
				units := m.Encoding.units(r)
				wide = append(wide, wideCharacter{
					bytes: source.Span{Start: i, End: i + size},
					units: source.Span{Start: i - saved, End: i - saved + units},
				})
				saved += size - units
			}
		}
		return wide
	})
}

func (w wideCharacters) unitsBefore(offset int) int {
	return w.convert(offset, func(c wideCharacter) (from, to source.Span) { return c.bytes, c.units })
}

func (w wideCharacters) offsetAfter(units int) int {
	return w.convert(units, func(c wideCharacter) (from, to source.Span) { return c.units, c.bytes })
}

func (w wideCharacters) convert(n int, sides func(wideCharacter) (from, to source.Span)) int {
	i := sort.Search(len(w), func(i int) bool {
		from, _ := sides(w[i])
		return from.Start > n
	})
	if i == 0 {
		return n
	}
	from, to := sides(w[i-1])
	if n < from.End {
		return to.Start
	}
	return to.End + n - from.End
}
