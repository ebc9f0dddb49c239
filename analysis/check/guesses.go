package check

import (
	"fmt"
	"slices"

	"dbtls/analysis/check/repair"
	"dbtls/render/eval"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
)

// maxSecondLooks bounds the renders that test the faults of one setting. A fault past it is dropped.
const maxSecondLooks = 6

// withoutGuesses returns the faults of a run that are there whichever way its unknown conditions go.
// A render takes them all to be true, so another takes them to be false, except those that the whole
// fault lies under: a branch that is broken in itself is broken whenever it runs.
func (e *examiner) withoutGuesses(r run) []fault {
	var sites []source.Location
	for _, g := range r.Log.Guesses {
		if g.Loop == nil && !slices.Contains(sites, g.At) {
			sites = append(sites, g.At)
		}
	}
	looks := map[string]run{}
	var kept []fault
	for _, f := range r.faults {
		// A wrong name is wrong however a render comes to it. Any other error may be the doing of the guess.
		if f.stops && !f.certain && !slices.Contains(misnamed, f.Code) {
			continue
		}
		if f.certain || len(sites) == 0 {
			kept = append(kept, f)
			continue
		}
		held := slices.DeleteFunc(slices.Clone(sites), func(site source.Location) bool { return r.setting.emptied || !e.liesUnder(f, site) })
		if len(held) > 0 && f.stops {
			f.Severity = max(f.Severity, Warning)
		}
		key := fmt.Sprint(held)
		if _, ok := looks[key]; !ok && len(looks) < maxSecondLooks {
			request := r.setting.request()
			tune := request.Tune
			request.Tune = func(c *eval.Config) {
				if tune != nil {
					tune(c)
				}
				c.Guess = func(at source.Location) bool { return slices.Contains(held, at) }
			}
			looks[key] = e.render(r.setting, request)
		}
		if looks[key].has(f) {
			kept = append(kept, f)
		}
	}
	return kept
}

var misnamed = []Code{UnknownRef, UnknownSource, UnknownMacro, UnknownFilter, NestedCurlies}

// liesUnder reports whether the `if` at a site printed all that a fault rests on.
func (e *examiner) liesUnder(f fault, site source.Location) bool {
	path := e.templates.Path(site)
	branch, whole := repair.Innermost[*syntax.Branch](path), repair.Innermost[*syntax.If](path)
	if branch == nil || !branch.Tag.Covers(site.Span) || f.Code == UnbalancedBracket || f.Code == UnclosedQuote {
		return false
	}
	outside := func(p repair.Piece) bool { return p.From.File != nil && !p.Within(site.File.At(branch.Span)) }
	if !slices.ContainsFunc(f.evidence, outside) {
		return true
	}
	// An `if` that picks a loop's items, each with its separator, leaves one over whichever it picks.
	picks := len(whole.Branches) == 1 && repair.Innermost[*syntax.For](path) != nil && len(f.evidence) == 4 && !outside(f.evidence[0])
	return picks && outside(f.evidence[1]) != outside(f.evidence[2])
}

// pieceAt stands for a place that a render reached, as evidence.
func pieceAt(at source.Location, frame *sourcemap.Frame) []repair.Piece {
	return []repair.Piece{{Segment: sourcemap.Segment{From: at, Frame: frame}}}
}
