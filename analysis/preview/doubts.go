package preview

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"dbtls/render/eval"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/value"
)

// Part is a span of the SQL that is a guess.
type Part struct {
	source.Span
	Reason string
}

// maxPlaces bounds the places whose output is looked up, since each costs a pass over the source map.
// The reasons of the others stay among the notes.
const maxPlaces = 100

// markDoubts places each reason for inexactness on the SQL that it concerns, or else makes it a note.
func (p *Preview) markDoubts() {
	r := p.Render
	p.Inexact = p.placeholders()
	told, seen := map[string]bool{}, map[source.Location]bool{}
	for _, part := range p.Inexact {
		told[part.Reason] = true
	}
	mark := func(at source.Location, reason string) {
		if at.File != nil && !seen[at] && len(seen) < maxPlaces {
			seen[at] = true
			for _, span := range p.outputs(statementAround(r.Log, at)) {
				p.Inexact, told[reason] = append(p.Inexact, Part{span, reason}), true
			}
		}
	}
	note := func(reason string) {
		if !told[reason] {
			p.Notes, told[reason] = append(p.Notes, reason), true
		}
	}
	for _, guess := range r.Log.Guesses {
		mark(guess.At, guess.Reason)
	}
	for _, n := range r.Notes {
		if !told[n.Reason] {
			mark(n.At, n.Reason)
		}
	}
	p.Inexact = joined(p.Inexact)
	for _, problem := range r.Problems {
		note(problem.Message)
	}
	for _, n := range r.Notes {
		note(n.Reason)
	}
	p.Exact = len(told) == 0
	if r.Disabled {
		note(r.Label + " is disabled, so dbt does not compile it")
	}
}

func (p *Preview) placeholders() (parts []Part) {
	r := p.Render
	reasons, otherwise := map[source.Location]string{}, "this stands for a value that is not known"
	for _, n := range r.Notes {
		reasons[n.At] = n.Reason
	}
	for _, u := range r.Log.Unknowns {
		reasons[u.At] = u.Reason
	}
	for _, printed := range r.Log.Prints {
		if u, ok := printed.Value.(*value.Unknown); ok {
			reasons[printed.At] = u.Reason
		}
	}
	for _, s := range p.SQL.Segments {
		if s.Kind == sourcemap.Placeholder {
			tag := cmp.Or(s.Printer, &s.From)
			parts = append(parts, Part{s.Span, cmp.Or(reasons[s.From], reasons[*tag], otherwise)})
		}
	}
	return parts
}

// statementAround returns the smallest tag or block that ran and holds the place, or else the place itself.
func statementAround(log *eval.Log, place source.Location) source.Location {
	best := place
	consider := func(at source.Location) {
		if at.Holds(place) && (best == place || at.Len() < best.Len()) {
			best = at
		}
	}
	for _, printed := range log.Prints {
		consider(printed.At)
	}
	for _, block := range log.Blocks {
		consider(block.At)
	}
	return best
}

// joined sorts parts, and makes one of those that meet and have one reason.
func joined(parts []Part) []Part {
	slices.SortStableFunc(parts, func(a, b Part) int { return a.Start - b.Start })
	var out []Part
	last := map[string]int{}
	for _, part := range parts {
		if i, ok := last[part.Reason]; ok && part.Start <= out[i].End {
			out[i].End = max(out[i].End, part.End)
		} else {
			last[part.Reason], out = len(out), append(out, part)
		}
	}
	return out
}

// outputs returns what some template text printed, without the white space at the ends of each piece.
func (p *Preview) outputs(place source.Location) (spans []source.Span) {
	for _, span := range p.SQL.Outputs(place) {
		if span = trimmed(p.SQL.String, span); span.Len() > 0 {
			spans = append(spans, span)
		}
	}
	return spans
}

func trimmed(text string, span source.Span) source.Span {
	span.Start = span.End - len(strings.TrimLeftFunc(text[span.Start:span.End], unicode.IsSpace))
	span.End = span.Start + len(strings.TrimRightFunc(text[span.Start:span.End], unicode.IsSpace))
	return span
}
