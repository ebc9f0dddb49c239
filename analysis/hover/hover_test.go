package hover_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"dbtls/analysis/fixture"
	"dbtls/analysis/hover"
)

var update = flag.Bool("update", false, "rewrite the expected hovers")

// In each archive, a file named "at PATH TEXT" holds the hover at the start of the first TEXT in PATH.
func TestHover(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			var project txtar.Archive
			for _, file := range archive.Files {
				if !strings.HasPrefix(file.Name, "at ") {
					project.Files = append(project.Files, file)
				}
			}
			f := fixture.New(t, string(txtar.Format(&project)))
			for i, file := range archive.Files {
				if words := strings.SplitN(file.Name, " ", 3); words[0] == "at" {
					got := hoverAt(t, f, words[1], words[2])
					if diff := cmp.Diff(string(file.Data), got); diff != "" && !*update {
						t.Errorf("%s:\n%s", file.Name, diff)
					}
					archive.Files[i].Data = []byte(got)
				}
			}
			for _, file := range project.Files {
				everyPrefix(t, f, f.Path(file.Name), string(file.Data))
			}
			if *update {
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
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
