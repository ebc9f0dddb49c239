package complete_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"

	"dbtls/analysis/complete"
	"dbtls/analysis/fixture"
	"dbtls/analysis/hover"
	"dbtls/analysis/signature"
	"dbtls/analysis/symbol"
	"dbtls/analysis/workspace"
	"dbtls/render/source"
)

var (
	sweepDir   = flag.String("sweep", "", "a project to ask at every offset of, in place of the examples")
	sweepFiles = flag.Int("sweep-files", 40, "how many of its files to take")
)

const maxSweptBytes = 6000

// TestEveryOffset asks at each offset of each file, and at the end of each of its prefixes.
func TestEveryOffset(t *testing.T) {
	dirs := []string{"../../examples/shop", "../../examples/views"}
	if *sweepDir != "" {
		dirs = []string{*sweepDir}
	}
	for _, dir := range dirs {
		dir, _ := filepath.Abs(dir)
		w := workspace.New(workspace.Config{Roots: []string{dir}, Environ: []string{}})
		var paths []string
		err := filepath.Walk(dir, func(path string, info os.FileInfo, err error) error {
			if extension := filepath.Ext(path); err == nil && info.Size() < maxSweptBytes && (extension == ".sql" || extension == ".yml") {
				paths = append(paths, path)
			}
			return err
		})
		if err != nil || len(paths) == 0 {
			t.Fatalf("%s has no files: %v", dir, err)
		}
		asked := 0
		for i := 0; i < len(paths); i += 1 + len(paths) / *sweepFiles {
			text := w.View(t.Context()).File(paths[i]).Text
			for _, cut := range []bool{false, true} {
				for offset := range text + " " {
					buffer := text
					if cut {
						buffer = text[:offset]
					}
					if cut || offset == 0 {
						w.Open(paths[i], buffer)
					}
					askAll(t, w.View(t.Context()), paths[i], offset)
					asked++
				}
			}
			w.Close(paths[i])
		}
		t.Logf("%d places in %s", asked, dir)
	}
}

func FuzzTyping(f *testing.F) {
	archive, err := txtar.ParseFile("testdata/dbt.txtar")
	if err != nil {
		f.Fatal(err)
	}
	var project txtar.Archive
	for _, file := range archive.Files {
		if !strings.HasPrefix(file.Name, "typing ") {
			project.Files = append(project.Files, file)
			continue
		}
		for line := range strings.Lines(string(file.Data)) {
			if before, after, ok := strings.Cut(strings.ReplaceAll(line, "⏎", "\n"), "$0"); ok && line[0] != ' ' {
				f.Add(before, after)
			}
		}
	}
	w := fixture.New(f, string(txtar.Format(&project)))
	f.Fuzz(func(t *testing.T, before, after string) {
		if !utf8.ValidString(before) || !utf8.ValidString(after) || strings.HasPrefix(before+after, "\uFEFF") {
			return
		}
		for _, path := range []string{w.Path("models/new.sql"), w.Path("macros/new.sql"), w.Path("models/new.yml"), w.Path("dbt_project.yml"), "untitled:1"} {
			w.Workspace.Open(path, before+after)
			askAll(t, w.Workspace.View(t.Context()), path, len(before))
			w.Workspace.Close(path)
		}
	})
}

func askAll(t *testing.T, v workspace.View, path string, offset int) {
	d := v.Document(path)
	text := d.File.Text
	check := func(what string, span source.Span, atCursor bool) {
		if span.Start < 0 || span.Start > span.End || span.End > len(text) || atCursor && !span.Touches(offset) {
			t.Fatalf("%s at %d of %s has the span %v in %q", what, offset, path, span, text)
		}
	}
	for i, item := range complete.At(v, path, offset).Items {
		check("a completion", item.Span, true)
		check("an end tag", source.Span{Start: item.EndTagAt, End: item.EndTagAt}, false)
		if strings.Contains(item.Text+item.Label, symbol.Mark) || strings.ContainsAny(d.File.At(item.Span).Text(), "\r\n") {
			t.Fatalf("%+v at %d of %s: %q", item, offset, path, text)
		}
		if i == 0 {
			complete.Resolve(v, path, item.Topic)
		}
	}
	if h := signature.At(v, path, offset); h != nil && h.Forms[h.Active].Parameter >= len(h.Forms[h.Active].Parameters) {
		t.Fatalf("the active parameter at %d of %q is out of range", offset, text)
	}
	if h := hover.At(v, path, offset); h != nil {
		check("the hover", h.Span, true)
	}
	if o := symbol.In(d).At(offset); o != nil {
		check("a name", o.Span, true)
		check("a name's call", o.Whole, false)
	}
}
