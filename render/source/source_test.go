package source

import "testing"

func TestPositionsCountCharactersOnEveryKindOfLineEnd(t *testing.T) {
	f := NewFile("a.sql", "\uFEFFé1\r\nb\rc\n")
	if !f.BOM || f.Text != "é1\r\nb\rc\n" {
		t.Fatalf("the byte-order mark was not set aside: %q", f.Text)
	}
	for _, c := range []struct{ offset, line, column int }{{0, 1, 1}, {2, 1, 2}, {3, 1, 3}, {5, 2, 1}, {7, 3, 1}, {9, 4, 1}} {
		if line, column := f.Position(c.offset); line != c.line || column != c.column {
			t.Errorf("Position(%d) = %d:%d, want %d:%d", c.offset, line, column, c.line, c.column)
		}
		if offset := f.Offset(c.line, c.column); offset != c.offset {
			t.Errorf("Offset(%d, %d) = %d, want %d", c.line, c.column, offset, c.offset)
		}
	}
	if got := f.Offset(1, 99); got != 3 {
		t.Errorf("a column past the line's end gives offset %d, want 3", got)
	}
}
