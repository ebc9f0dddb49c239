package position

import (
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"
	"pgregory.net/rapid"

	"dbtls/render/source"
)

func at(line, character uint32) protocol.Position {
	return protocol.Position{Line: line, Character: character}
}

func TestPositionsOutOfPlaceMoveToTheNearestPlace(t *testing.T) {
	f := source.NewFile("a.sql", "a😀é\r\nb")
	for _, c := range []struct {
		name   string
		mapper Mapper
		at     protocol.Position
		want   int
	}{
		{"between surrogates", Mapper{f, UTF16, false}, at(0, 2), 1},
		{"inside a UTF-8 sequence", Mapper{f, UTF8, false}, at(0, 6), 5},
		{"past the line", Mapper{f, UTF32, false}, at(0, 4), 7},
		{"past the text", Mapper{f, UTF16, false}, at(1<<32-1, 1<<32-1), 10},
		{"on the mark", Mapper{f, UTF8, true}, at(0, 1), 0},
		{"after the mark", Mapper{f, UTF8, true}, at(0, 4), 1},
		{"below the mark", Mapper{f, UTF16, true}, at(1, 1), 10},
	} {
		if got := c.mapper.Offset(c.at); got != c.want {
			t.Errorf("%s: offset %d, want %d", c.name, got, c.want)
		}
	}
	m := Mapper{File: f}
	for offset, want := range map[int]protocol.Position{-1: at(0, 0), 3: at(0, 1), 8: at(0, 4), 99: at(1, 1)} {
		if got := m.Position(offset); got != want {
			t.Errorf("Position(%d) = %v, want %v", offset, got, want)
		}
	}
}

func FuzzMapper(f *testing.F) {
	for _, text := range []string{"", "a\nb", "é😀x\r\n\r日本\n", "\xff\xf0\x9f\uFFFDa"} {
		f.Add(text, uint32(1), uint32(2))
	}
	f.Fuzz(func(t *testing.T, text string, line, character uint32) {
		file := &source.File{Text: text}
		for encoding, count := range map[Encoding]func(string) int{
			UTF8:  func(s string) int { return len(s) },
			UTF16: func(s string) int { return len(utf16.Encode([]rune(s))) },
			UTF32: utf8.RuneCountInString,
		} {
			m := Mapper{File: file, Encoding: encoding}
			if offset := m.Offset(at(line, character)); offset < 0 || offset > len(text) {
				t.Fatalf("offset %d is outside the text", offset)
			}
			for offset := range text + " " {
				before := text[:offset]
				if strings.HasSuffix(before, "\r") && strings.HasPrefix(text[offset:], "\n") {
					continue
				}
				lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(before), "\n")
				want := at(uint32(len(lines)-1), uint32(count(lines[len(lines)-1])))
				if got, back := m.Position(offset), m.Offset(want); got != want || back != offset {
					t.Fatalf("%s: offset %d is %v, want %v, which is offset %d", encoding.Kind(), offset, got, want, back)
				}
			}
		}
	})
}

func TestABatchOfChangesEqualsThemOneByOne(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("ab\n\n\ré😀")), 0, 12, -1)
	position := rapid.Custom(func(t *rapid.T) protocol.Position {
		return at(rapid.Uint32Max(6).Draw(t, "line"), rapid.Uint32Max(4).Draw(t, "character"))
	})
	rapid.Check(t, func(t *rapid.T) {
		original := text.Draw(t, "text")
		want := original
		var changes []protocol.TextDocumentContentChangeEvent
		for range 4 {
			r := protocol.Range{Start: position.Draw(t, "start"), End: position.Draw(t, "end")}
			change := &protocol.TextDocumentContentChangePartial{Range: r, Text: text.Draw(t, "new")}
			span := Mapper{File: &source.File{Text: want}}.Span(r)
			want = want[:span.Start] + change.Text + want[span.End:]
			changes = append(changes, change)
		}
		if got := Apply(original, UTF16, changes); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
