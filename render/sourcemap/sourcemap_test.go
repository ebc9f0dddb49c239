package sourcemap_test

import (
	"testing"

	"dbtls/render/source"
	"dbtls/render/sourcemap"
)

func span(start, end int) source.Span { return source.Span{Start: start, End: end} }

func TestOriginsSurviveSlicingAndPrinting(t *testing.T) {
	f := source.NewFile("a.sql", "abcd{{ x }}")
	var inner sourcemap.Builder
	inner.Write("ab", sourcemap.Segment{From: f.At(span(0, 2))})
	inner.Write("cd", sourcemap.Segment{From: f.At(span(2, 4))})
	inner.WriteString("12")
	if n := len(inner.Text().Segments); n != 1 {
		t.Errorf("neighbours make %d segments", n)
	}

	var outer sourcemap.Builder
	outer.Print(inner.Text().Slice(span(2, 6)), sourcemap.Segment{From: f.At(span(7, 8)), Kind: sourcemap.Computed})
	text := outer.Text()
	for offset, want := range []string{"c", "d", "x", "x"} {
		if got := text.Origin(offset).Text(); got != want {
			t.Errorf("byte %d of %q comes from %q, want %q", offset, text.String, got, want)
		}
	}
	for place, want := range map[source.Span]source.Span{span(3, 4): span(1, 2), span(4, 11): span(2, 4)} {
		if got := text.Outputs(f.At(place)); len(got) != 1 || got[0] != want {
			t.Errorf("%v made %v, want %v", place, got, want)
		}
	}
}
