package check

import (
	"slices"
	"strings"

	"dbtls/analysis/check/repair"
	"dbtls/render/dbt"
	"dbtls/render/eval"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
)

// maxDetours bounds how often a render is repeated to get round an error that a guess led it into.
const maxDetours = 4

// renderBothWays renders a request with its unknown conditions true and, if it has any, with them false.
// The run keeps the faults that rest on neither guess.
func (e *examiner) renderBothWays(s setting, request dbt.Request) run {
	yes, guessed := e.renderGuessing(s, request, true)
	if !guessed {
		yes.faults = slices.DeleteFunc(yes.faults, fault.doubtful)
		return yes
	}
	no, _ := e.renderGuessing(s, request, false)
	kept := e.sureOf(yes, no)
	for _, f := range e.sureOf(no, yes) {
		if !yes.has(f) {
			kept = append(kept, f)
		}
	}
	yes.faults = kept
	yes.reads = append(yes.reads, no.Reads)
	return yes
}

// doubtful reports whether an error may be the doing of a guess or a placeholder.
// A wrong name is wrong however a render comes to it.
func (f fault) doubtful() bool { return f.stops && !f.certain && !slices.Contains(misnamed, f.Code) }

var misnamed = []Code{UnknownRef, UnknownSource, UnknownMacro, UnknownFilter, NestedCurlies}

// renderGuessing takes every unknown condition to go one way, except those that would end the render
// with an error, as `{% if not columns %}` often does. It also reports whether there was any.
func (e *examiner) renderGuessing(s setting, request dbt.Request, way bool) (r run, guessed bool) {
	var turned []source.Location
	var last source.Location
	tune := request.Tune
	request.Tune = func(c *eval.Config) {
		if tune != nil {
			tune(c)
		}
		c.Guess = func(at source.Location) bool {
			last, guessed = at, true
			return way != slices.Contains(turned, at)
		}
	}
	for {
		r = e.render(s, request)
		if r.Err == nil || !r.Err.Guessed || !guessed || len(turned) == maxDetours || slices.Contains(turned, last) || slices.Contains(misnamed, Code(r.Err.Code)) {
			return r, guessed
		}
		turned = append(turned, last)
	}
}

// sureOf returns the faults of a run that the opposite guesses give too, or have no bearing on.
func (e *examiner) sureOf(r, opposite run) []fault {
	var sure []fault
	for _, f := range r.faults {
		switch {
		case f.doubtful():
			continue
		case f.certain, opposite.has(f):
		case f.stops:
			f.Severity = max(f.Severity, Warning)
		case r.setting.emptied || !e.isSelfContained(f, opposite):
			continue
		}
		sure = append(sure, f)
	}
	return sure
}

// ofTextAlone are the faults that follow from the text of a template, whatever values it prints.
var ofTextAlone = []Code{
	DanglingSetOperator, MissingSetOperator, DanglingComma, MissingComma, DanglingCondition, DanglingOperator, DuplicateClause,
	MisplacedClause, GluedTokens, SwallowedByComment, EscapesComment, NestedCurlies,
}

// isSelfContained reports whether a fault lies within a loop or branch of which the other run printed nothing:
// that part is broken whenever it runs.
func (e *examiner) isSelfContained(f fault, other run) bool {
	if !slices.Contains(ofTextAlone, f.Code) || f.silent.File != nil {
		return false
	}
	for _, block := range e.blocksAround(f.evidence[0]) {
		outside := 0
		for _, p := range f.evidence {
			if p.From.File != nil && !p.Within(block.Location) {
				outside++
			}
		}
		// What a loop leaves over is next to something outside it.
		if outside > 1 || outside == 1 && (!block.isLoop || !strings.HasPrefix(string(f.Code), "dangling-")) {
			continue
		}
		return !slices.ContainsFunc(other.Own.Segments, func(s sourcemap.Segment) bool {
			p := repair.Piece{Segment: s}
			return p.Within(block.Location) && (f.At == f.origin || p.Within(f.At)) && strings.TrimSpace(other.Own.String[s.Start:s.End]) != ""
		})
	}
	return false
}

type block struct {
	source.Location
	isLoop bool
}

// blocksAround returns the loops and branches on the way to a piece, the innermost first.
func (e *examiner) blocksAround(p repair.Piece) []block {
	var blocks []block
	for _, site := range p.Sites() {
		for _, n := range slices.Backward(e.templates.Path(site)) {
			switch n.(type) {
			case *syntax.For:
				blocks = append(blocks, block{site.File.At(n.Extent()), true})
			case *syntax.Branch:
				blocks = append(blocks, block{site.File.At(n.Extent()), false})
			}
		}
	}
	return blocks
}

// pieceAt stands for a place that a render reached, as evidence.
func pieceAt(at source.Location, frame *sourcemap.Frame) []repair.Piece {
	return []repair.Piece{{Segment: sourcemap.Segment{From: at, Frame: frame}}}
}
