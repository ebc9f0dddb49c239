package complete_test

import (
	"fmt"
	"strings"
	"testing"

	"dbtls/analysis/complete"
	"dbtls/analysis/fixture"
	"dbtls/analysis/prose"
)

// An answer is the first labels, and then for the best item: the text that it leaves, its detail and its documentation.
func TestCompletion(t *testing.T) {
	fixture.Typing(t, func(f *fixture.Fixture) []string {
		v := f.View()
		items := complete.At(v, f.Cursor.Path, f.Cursor.Offset).Items
		if len(items) == 0 {
			return []string{"nothing"}
		}
		var labels []string
		for _, item := range items[:min(len(items), 8)] {
			labels = append(labels, item.Label)
		}
		best, text := items[0], v.File(f.Cursor.Path).Text
		before, after := text[:best.Span.Start], text[best.Span.End:]
		if best.EndTag != "" {
			after = text[best.Span.End:best.EndTagAt] + best.EndTag + text[best.EndTagAt:]
		}
		answer := []string{strings.Join(labels, "  "), "text: " + before + best.Text + after}
		if best.Snippet != "" {
			answer = append(answer, "snippet: "+before+best.Snippet+text[best.Span.End:])
		}
		best.Doc.Append(complete.Resolve(v, f.Cursor.Path, best.Topic))
		if about := strings.Trim(best.Detail+" | "+prose.OneLine(best.Doc.Plain(), 100), " |"); about != "" {
			answer = append(answer, "about: "+about)
		}
		return answer
	})
}

func manyModels(n int) string {
	var archive strings.Builder
	for i := range n {
		fmt.Fprintf(&archive, "-- models/area_%d/model_%d.sql --\nselect 1\n", i%50, i)
	}
	return archive.String()
}

func TestLongListIsCutAndNarrows(t *testing.T) {
	f := fixture.New(t, manyModels(1000))
	path := f.Path("models/area_7/new.sql")
	f.Workspace.Open(path, "{{ ref('")
	list := complete.At(f.View(), path, len("{{ ref('"))
	if !list.Incomplete || len(list.Items) != 200 || !strings.Contains(list.Items[19].Detail, "area_7/") {
		t.Errorf("got %d items, incomplete: %v, and as the 20th %v", len(list.Items), list.Incomplete, list.Items[19])
	}
	f.Workspace.Open(path, "{{ ref('model_999")
	list = complete.At(f.View(), path, len("{{ ref('model_999"))
	if list.Incomplete || len(list.Items) != 1 || list.Items[0].Label != "model_999" {
		t.Errorf("got %v", list)
	}
}

func BenchmarkRefWhileTyping(b *testing.B) {
	for _, n := range []int{100, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			f := fixture.New(b, manyModels(n))
			path, typed := f.Path("models/area_7/model_7.sql"), 0
			for b.Loop() {
				typed++
				text := "select * from {{ ref('" + "model_42"[:typed%9]
				f.Workspace.Open(path, text+"') }}")
				complete.At(f.View(), path, len(text))
			}
		})
	}
}
