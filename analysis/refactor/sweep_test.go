package refactor_test

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"dbtls/analysis/highlight"
	"dbtls/analysis/navigate"
	"dbtls/analysis/outline"
	"dbtls/analysis/patch"
	"dbtls/analysis/refactor"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/source"
)

// TestEveryOffset asks for each feature of navigation at every offset of the example projects' files,
// and at the end of each of their prefixes. DBTLS_SWEEP names other files, as a pattern.
func TestEveryOffset(t *testing.T) {
	patterns := []string{"../../examples/shop/m*/*.*", "../../examples/shop/models/*/*.sql", "../../examples/shop/*.yml", "../../examples/views/header.sql"}
	if other := os.Getenv("DBTLS_SWEEP"); other != "" {
		patterns = filepath.SplitList(other)
	}
	workspaces := map[string]*workspace.Workspace{}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(pattern)
		if len(paths) == 0 {
			t.Errorf("no file fits %s", pattern)
		}
		for _, path := range paths {
			path, _ = filepath.Abs(path)
			root := filepath.Dir(path)
			if p := workspace.New(workspace.Config{Environ: []string{}}).View(t.Context()).ProjectAt(root); p != nil {
				root = p.Config.Root.Dir
			}
			workspaces[root] = cmp.Or(workspaces[root], workspace.New(workspace.Config{Roots: []string{root}, Environ: []string{}}))
			t.Run(filepath.Base(path), func(t *testing.T) { sweep(t, workspaces[root], path) })
		}
	}
}

func sweep(t *testing.T, w *workspace.Workspace, path string) {
	whole := w.View(t.Context())
	text := whole.File(path).Text
	askAboutFile(t, whole, path)
	for offset := range len(text) + 1 {
		askAt(t, whole, path, offset)
	}
	// The rest of a project is read anew after each change to its set-up, which is tried at fewer places.
	step := map[bool]int{false: 1, true: 1 + len(text)/200}[whole.Document(path).Role == dbt.ProjectFile]
	for offset := 0; offset < len(text); offset += step {
		w.Open(path, text[:offset])
		v := w.View(t.Context())
		askAboutFile(t, v, path)
		for _, at := range []int{offset / 2, max(offset-2, 0), offset} {
			askAt(t, v, path, at)
		}
	}
	w.Close(path)
}

func inside(t *testing.T, at source.Location, spans ...source.Span) {
	t.Helper()
	for _, s := range append(spans, at.Span) {
		if s.Start < 0 || s.Start > s.End || s.End > len(at.File.Text) {
			t.Fatalf("%v is outside %s: %q", s, at.File.Path, at.File.Text)
		}
	}
}

func askAboutFile(t *testing.T, v workspace.View, path string) {
	f := v.File(path)
	var walk func(items []*outline.Item, around source.Span)
	walk = func(items []*outline.Item, around source.Span) {
		for _, item := range items {
			if !around.Covers(item.Extent) || !item.Extent.Covers(item.At.Span) || item.Name == "" {
				t.Fatalf("%+v is not within %v of %q", item, around, f.Text)
			}
			walk(item.Children, item.Extent)
		}
	}
	walk(outline.Items(v, path), source.Span{End: len(f.Text)})
	for _, fold := range outline.Folds(v, path) {
		if fold.First < 1 || fold.Last <= fold.First || fold.Last > len(f.LineStarts()) {
			t.Fatalf("%v is no fold of %q", fold, f.Text)
		}
	}
	end := 0
	for _, token := range highlight.Tokens(v, path) {
		inside(t, f.At(token.Span), source.Span{Start: end, End: token.Start})
		end = token.End
	}
}

func askAt(t *testing.T, v workspace.View, path string, offset int) {
	for _, link := range append(navigate.Definition(v, path, offset), navigate.Implementations(v, path, offset)...) {
		inside(t, link.To)
		inside(t, v.File(path).At(link.From))
	}
	for _, r := range append(navigate.References(v, path, offset), navigate.Highlights(v, path, offset)...) {
		inside(t, r.At)
	}
	for _, item := range navigate.Items(v, path, offset) {
		inside(t, item.At, item.Extent)
		for _, call := range navigate.Callers(v, item.At.File.Path, item.At.Start, item.Home) {
			inside(t, call.At, call.Sites...)
		}
		for _, call := range navigate.Callees(v, item.At.File.Path, item.At.Start, item.Home) {
			inside(t, item.At, call.Sites...)
		}
	}
	if at, _ := refactor.Prepare(v, path, offset); at.File != nil {
		inside(t, at)
	}
	fixes := refactor.TablesToRefs(v, path, source.Span{Start: offset, End: offset})
	if change, err := refactor.Rename(v, path, offset, "another_name"); err == nil {
		fixes = append(fixes, change.Files...)
	}
	for _, fix := range fixes {
		last := patch.Edit{}
		for _, e := range fix.Edits {
			inside(t, fix.File.At(e.Span), source.Span{Start: last.End, End: e.Start})
			last = e
		}
	}
}
