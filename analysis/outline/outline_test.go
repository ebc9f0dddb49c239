package outline_test

import (
	"fmt"
	"strings"
	"testing"

	"dbtls/analysis/fixture"
	"dbtls/analysis/outline"
)

// A case gets its items and its folds. One that starts with a question mark is a query of the workspace.
func TestOutline(t *testing.T) {
	fixture.Typing(t, func(f *fixture.Fixture) (lines []string) {
		v, path := f.View(), f.Cursor.Path
		if query, ok := strings.CutPrefix(v.File(path).Text, "?"); ok {
			for _, item := range outline.Search(v, query) {
				lines = append(lines, item.Name+", "+item.Detail+", "+f.Rel(item.At.File.Path))
			}
			return lines
		}
		var folds []string
		for _, fold := range outline.Folds(v, path) {
			folds = append(folds, fmt.Sprint(fold.First, "-", fold.Last, map[bool]string{true: " comment"}[fold.Comment]))
		}
		return []string{"items " + tree(outline.Items(v, path)), "folds [" + strings.Join(folds, ", ") + "]"}
	})
}

func tree(items []*outline.Item) string {
	var texts []string
	for _, item := range items {
		text := strings.TrimSpace(fmt.Sprint(item.Kind, " ", item.Name, " ", item.Detail))
		if item.Children != nil {
			text += " " + tree(item.Children)
		}
		texts = append(texts, text)
	}
	return "[" + strings.Join(texts, ", ") + "]"
}
