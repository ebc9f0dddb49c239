package warehouse

import (
	"slices"

	"dbtls/analysis/warehouse/answers"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/eval"
	"dbtls/render/result"
	"dbtls/render/syntax"
)

// questions are those of some renders, each once.
type questions struct {
	open            []answers.Asked
	answered        int
	failed, skipped []result.Note
}

func survey(v workspace.View, nodes []*dbt.Node, settled func(answers.Asked) bool) (found questions) {
	asked := make([][]answers.Asked, len(nodes))
	workspace.Each(v, len(nodes), func(v workspace.View, i int) { asked[i] = questionsOf(v, nodes[i]) })
	var queries []answers.Asked
	seen := map[answers.Question]bool{}
	for _, q := range slices.Concat(asked...) {
		if seen[q.Question] {
			continue
		}
		seen[q.Question] = true
		switch a := q.Answer; {
		case q.Place.Reason != "":
			found.skipped = append(found.skipped, q.Place)
		case !settled(q) && q.Kind == answers.Query:
			queries = append(queries, q)
		case !settled(q):
			found.open = append(found.open, q)
		case a.Failure == "":
			found.answered++
		case a.Refused || a.Unused:
			q.Place.Reason = a.Failure
			found.skipped = append(found.skipped, q.Place)
		default:
			q.Place.Reason = a.Failure
			found.failed = append(found.failed, q.Place)
		}
	}
	// Queries go last: they fail more often, and what follows a failure needs another start of dbt.
	found.open = append(found.open, queries...)
	return found
}

// questionsOf returns what a node's render asks, less the queries that dbt might not send.
// One that must never be asked has the reason in its place.
func questionsOf(v workspace.View, n *dbt.Node) (kept []answers.Asked) {
	if v.Err() != nil || !n.Compilable() {
		return nil
	}
	asked, guesses := record(v, n)
	var again map[answers.Question]bool
	awaitsLookUp := false
	for _, q := range asked {
		switch {
		case q.Answer != nil:
		case q.Kind != answers.Query:
			awaitsLookUp = true
		case awaitsLookUp || slices.ContainsFunc(guesses, func(g eval.Guess) bool { return isUnder(g, q.Place) }):
			continue
		default:
			if again == nil {
				again = map[answers.Question]bool{}
				second, _ := record(v, n)
				for _, q := range second {
					again[q.Question] = true
				}
			}
			if !again[q.Question] {
				q.Place.Reason = "the text of this query changes with each render, so no answer would fit it"
			}
		}
		kept = append(kept, q)
	}
	return kept
}

func record(v workspace.View, n *dbt.Node) ([]answers.Asked, []eval.Guess) {
	lookup := &answers.Lookup{Reader: v.Reader, Project: n.Project, Record: true}
	request := v.Request()
	request.Warehouse = lookup
	r := v.RenderWith(v.NodeSubject(n), request)
	return lookup.Asked, r.Log.Guesses
}

// isUnder reports whether a place was reached from inside the branch or loop that a guess chose.
func isUnder(g eval.Guess, place result.Note) bool {
	at, frame := place.At, place.Frame
	for ; frame != g.Frame; at, frame = frame.At, frame.Parent {
		if frame == nil {
			return false
		}
	}
	if at.File != g.At.File || g.At.Covers(at.Span) {
		return false
	}
	s := syntax.Innermost[syntax.Stmt](syntax.PathAt(dbt.Template(g.At.File), g.At.Start))
	return s != nil && s.Extent().Covers(at.Span)
}
