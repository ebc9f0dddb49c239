package navigate_test

import (
	"fmt"
	"strings"
	"testing"

	"dbtls/analysis/fixture"
	"dbtls/analysis/navigate"
	"dbtls/render/source"
)

// Each case is answered by every feature, by implementation only where it differs from definition.
// A place is path:line:text, and = marks one that assigns.
func TestNavigate(t *testing.T) {
	fixture.Typing(t, func(f *fixture.Fixture) (lines []string) {
		v, path, offset := f.View(), f.Cursor.Path, f.Cursor.Offset
		place := func(at source.Location) string {
			line := at.File.LineAt(at.Start)
			if at.File.Path == path {
				return fmt.Sprintf("%d:%s", line, at.Text())
			}
			return fmt.Sprintf("%s:%d:%s", f.Rel(at.File.Path), line, at.Text())
		}
		link := func(l navigate.Link) string { return place(l.To) }
		reference := func(r navigate.Reference) string {
			if r.Assigns {
				return place(r.At) + "="
			}
			return place(r.At)
		}
		call := func(c navigate.Call) string { return fmt.Sprintf("%s×%d", c.Name, len(c.Sites)) }
		definitions := list("definition", navigate.Definition(v, path, offset), link)
		implementations := list("implementation", navigate.Implementations(v, path, offset), link)
		lines = append(lines, definitions...)
		if strings.TrimPrefix(fmt.Sprint(implementations), "[implementation") != strings.TrimPrefix(fmt.Sprint(definitions), "[definition") {
			lines = append(lines, implementations...)
		}
		lines = append(lines, list("references", navigate.References(v, path, offset), reference)...)
		lines = append(lines, list("highlights", navigate.Highlights(v, path, offset), reference)...)
		for _, item := range navigate.Items(v, path, offset) {
			// Every place in a model leads to that model, which would repeat in each case.
			if item.At.File.Path != path || item.At.Len() > 0 {
				lines = append(lines, list("callers of "+item.Name, navigate.Callers(v, item.At.File.Path, item.At.Start, item.Home), call)...)
				lines = append(lines, list("callees of "+item.Name, navigate.Callees(v, item.At.File.Path, item.At.Start, item.Home), call)...)
			}
		}
		return append(lines, "none")[:max(len(lines), 1)]
	})
}

func list[T any](title string, items []T, show func(T) string) []string {
	if len(items) == 0 {
		return nil
	}
	var texts []string
	for _, item := range items {
		texts = append(texts, show(item))
	}
	return []string{title + ": " + strings.Join(texts, " | ")}
}
