package preview

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"dbtls/render/eval"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
)

// Part is a span of the SQL that is a guess.
type Part struct {
	source.Span
	Reason string
}

// maxGuesses bounds the places whose output is looked up, since each costs a pass over the source map.
// The reasons of the others stay among the notes.
const maxGuesses = 100

// markDoubts places each reason for inexactness on the SQL that it concerns, or else makes it a note.
func (p *Preview) markDoubts() {
	r := p.Render
	reasons := map[source.Location]string{}
	var all []string
	for _, problem := range r.Problems {
		all = append(all, problem.Message)
	}
	for _, note := range r.Notes {
		all, reasons[note.At] = append(all, note.Reason), note.Reason
	}
	for _, u := range r.Log.Unknowns {
		reasons[u.At] = u.Reason
	}
	for _, s := range p.SQL.Segments {
		if s.Kind != sourcemap.Placeholder {
			continue
		}
		reason := reasons[s.From]
		if reason == "" && len(r.Notes) == 1 {
			reason = r.Notes[0].Reason
		}
		p.Inexact = append(p.Inexact, Part{s.Span, cmp.Or(reason, "this stands for a value that is not known")})
	}
	seen := map[source.Location]bool{}
	for _, guess := range r.Log.Guesses {
		if !seen[guess.At] && len(seen) < maxGuesses {
			seen[guess.At] = true
			for _, span := range p.outputs(statementAround(r.Log, guess.At)) {
				p.Inexact = append(p.Inexact, Part{span, guess.Reason})
			}
		}
	}
	p.Inexact = joined(p.Inexact)

	told := map[string]bool{}
	for _, part := range p.Inexact {
		told[part.Reason] = true
	}
	for _, reason := range all {
		if !told[reason] {
			p.Notes, told[reason] = append(p.Notes, reason), true
		}
	}
	if r.Disabled {
		p.Notes = append(p.Notes, r.Label+" is disabled, so dbt does not compile it")
	}
	p.Exact = len(all) == 0 && len(p.Inexact) == 0
}

// statementAround returns the smallest tag or block that ran and holds the place, or else the place itself.
func statementAround(log *eval.Log, place source.Location) source.Location {
	best := place
	consider := func(at source.Location) {
		if at.File == place.File && at.Covers(place.Span) && (best == place || at.Len() < best.Len()) {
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
