package preview

import (
	"maps"
	"slices"
	"strings"

	"dbtls/analysis/workspace"
	"dbtls/render/source"
	"dbtls/render/value"
)

// Hint is a short text to show after a {{ }} tag: what it printed.
type Hint struct {
	Offset int
	Label  string
}

const maxHintBytes = 48

// Hints returns the hints of the tags that touch a span, in order. A macro file has none, since they would hold for one caller only.
func Hints(v workspace.View, path string, within source.Span) []Hint {
	if !Applies(v, path) {
		return nil
	}
	labels := map[int]string{}
	for i, s := range v.Subjects(path) {
		// The items of a plain template all run the same tags.
		if s.Node == nil && i > 0 {
			break
		}
		for offset, label := range hintsOf(v.Render(s), within) {
			if labels[offset] == "" {
				labels[offset] = label
			}
		}
	}
	var hints []Hint
	for _, offset := range slices.Sorted(maps.Keys(labels)) {
		hints = append(hints, Hint{offset, labels[offset]})
	}
	return hints
}

func hintsOf(r *workspace.Render, within source.Span) map[int]string {
	if r.Err != nil || r.Log.Truncated {
		return nil
	}
	type tag struct {
		texts       []string
		bytes       int
		more, unfit bool
	}
	tags := map[source.Location]tag{}
	for _, printed := range r.Log.Prints {
		at, text := printed.At, strings.TrimSpace(printed.Text)
		if at.File != r.File || at.End < within.Start || at.Start > within.End || text == "" {
			continue
		}
		t := tags[at]
		switch {
		case len(text) > maxHintBytes || strings.ContainsAny(text, "\r\n") || value.HoldsUnknown(printed.Value):
			t.unfit = true
		case t.more || slices.Contains(t.texts, text):
		case t.bytes+len(text) > maxHintBytes:
			t.more = true
		default:
			t.texts, t.bytes = append(t.texts, text), t.bytes+len(text)+len(", ")
		}
		tags[at] = t
	}
	sign := "→ "
	if len(r.Log.Guesses) > 0 {
		sign = "≈ "
	}
	labels := map[int]string{}
	for at, t := range tags {
		if t.unfit || len(t.texts) == 1 && isQuotedIn(at.Text(), t.texts[0]) {
			continue
		}
		if labels[at.End] = sign + strings.Join(t.texts, ", "); t.more {
			labels[at.End] += ", …"
		}
	}
	return labels
}

// isQuotedIn tells that a hint would only repeat a string of the tag, as in {{ ',' if not loop.last }}.
func isQuotedIn(tag, text string) bool {
	first := strings.IndexAny(tag, `'"`)
	return first >= 0 && strings.Trim(tag[:first], "{-+ ") == "" && strings.Contains(tag[first:], text)
}
