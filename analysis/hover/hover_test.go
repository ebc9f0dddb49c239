package hover_test

import (
	"fmt"
	"strings"
	"testing"

	"dbtls/analysis/fixture"
	"dbtls/analysis/hover"
)

// In each archive, a file named "at PATH TEXT" holds the hover at the start of the first TEXT in PATH.
func TestHover(t *testing.T) {
	swept := map[*fixture.Fixture]bool{}
	fixture.Sections(t, "at ", func(f *fixture.Fixture, place, _ string) string {
		if !swept[f] {
			swept[f] = true
			for _, name := range f.Names {
				everyPrefix(t, f, f.Path(name), f.View().File(f.Path(name)).Text)
			}
		}
		name, mark, _ := strings.Cut(place, " ")
		return hoverAt(t, f, name, mark)
	})
}

func hoverAt(t *testing.T, f *fixture.Fixture, name, mark string) string {
	text := f.View().File(f.Path(name)).Text
	if !strings.Contains(text, mark) {
		t.Fatalf("%s does not hold %q", name, mark)
	}
	h := hover.At(f.View(), f.Path(name), strings.Index(text, mark))
	if h == nil {
		return "none\n"
	}
	return fmt.Sprintf("on %s\n%s\n", text[h.Span.Start:h.Span.End], h.Text.Markdown())
}

// everyPrefix hovers at each offset of a file, and at the end of each half-typed form of it.
func everyPrefix(t *testing.T, f *fixture.Fixture, path, text string) {
	defer f.Workspace.Close(path)
	for offset := range len(text) + 1 {
		for _, buffer := range []string{text, text[:offset]} {
			f.Workspace.Open(path, buffer)
			if h := hover.At(f.View(), path, offset); h != nil && (!h.Span.Touches(offset) || h.Span.End > len(buffer)) {
				t.Errorf("the hover at %d of %q is about %v", offset, buffer, h.Span)
			}
		}
	}
}
