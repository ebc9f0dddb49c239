// Package warehouse asks the live warehouse, when the user says so: for what renders could not know, and for rows.
package warehouse

import (
	"fmt"
	"time"

	"dbtls/analysis/warehouse/answers"
	"dbtls/analysis/warehouse/bridge"
	"dbtls/analysis/workspace"
	"dbtls/render/agate"
	"dbtls/render/dbt"
	"dbtls/render/result"
	"dbtls/render/value"
)

const (
	// MaxRows bounds the result of a query.
	MaxRows = 10000
	// maxRounds bounds a chain of queries, each made from the answer to the one before.
	maxRounds = 12
)

// Link is the way to the warehouse.
type Link struct {
	Bridge *bridge.Bridge
	// Program is the dbt that the user chose, if any. See bridge.Program.
	Program string
	// Timeout bounds each start of dbt. Zero stands for bridge.DefaultTimeout.
	Timeout time.Duration
}

// Learned is the outcome of asking.
type Learned struct {
	// Facts are the new answers, for Workspace.Learn.
	Facts map[any]any
	// Answered counts the questions that the renders ask and that have an answer.
	Answered int
	// Failed are those that dbt failed on, and Skipped those that were not sent, each with its reason.
	Failed, Skipped []result.Note
}

// Refresh asks all that the renders of some nodes of one project ask, anew. After an error,
// the answers that came before it are still returned.
func (l Link) Refresh(v workspace.View, nodes []*dbt.Node) (Learned, error) {
	_, learned, err := l.ask(v, nodes, func(*answers.Answer) bool { return false })
	return learned, err
}

// ask renders and asks in turn, until each question has an answer that is new or still good.
// It returns the view with the answers.
func (l Link) ask(v workspace.View, nodes []*dbt.Node, good func(*answers.Answer) bool) (workspace.View, Learned, error) {
	facts, fresh := map[any]any{}, map[answers.Question]bool{}
	for round := 0; ; round++ {
		found := survey(v, nodes, func(q answers.Asked) bool { return q.Answer != nil && (fresh[q.Question] || good(q.Answer)) })
		learned := Learned{Facts: facts, Answered: found.answered, Failed: found.failed, Skipped: found.skipped}
		if len(found.open) == 0 || v.Err() != nil {
			return v, learned, v.Err()
		}
		if round == maxRounds {
			for _, q := range found.open {
				q.Place.Reason = fmt.Sprintf("this was not asked, because it follows a chain of %d questions", maxRounds)
				learned.Skipped = append(learned.Skipped, q.Place)
			}
			return v, learned, nil
		}
		p := nodes[0].Project
		requests := make([]bridge.Request, len(found.open))
		for i, q := range found.open {
			requests[i] = bridge.Request{Question: q.Question, Limit: MaxRows + 1}
		}
		replies, err := l.send(v, p, requests)
		for i, reply := range replies {
			if q := found.open[i]; reply != nil {
				facts[answers.Key(v.Reader, p, q.Question)], fresh[q.Question] = answerOf(p, q, reply), true
			}
		}
		if err != nil {
			return v, learned, err
		}
		v = v.WithKnown(facts)
	}
}

func (l Link) send(v workspace.View, p *dbt.Project, requests []bridge.Request) ([]*bridge.Reply, error) {
	d, err := bridge.For(l.Program, p.Config, v.Settings().Options, v.Environ())
	if err != nil {
		return nil, err
	}
	d.Timeout = l.Timeout
	return l.Bridge.Ask(v.Reader.Context(), d, requests)
}

func answerOf(p *dbt.Project, q answers.Asked, reply *bridge.Reply) *answers.Answer {
	a := &answers.Answer{At: time.Now(), Definition: q.Definition, Failure: reply.Failure, Refused: reply.Refused, Kind: reply.Kind}
	switch {
	case reply.Failure != "":
	case reply.Masked:
		a.Failure, a.Unused = "the warehouse's answer holds a secret, which dbtls never shows", true
	case len(reply.Rows) > MaxRows:
		a.Failure, a.Unused = fmt.Sprintf("the query gives more than %d rows, which is more than dbtls keeps", MaxRows), true
	case q.Kind == answers.Query:
		rows := make([][]value.Value, len(reply.Rows))
		for i, row := range reply.Rows {
			for _, cell := range row {
				v, ok := cell.Value()
				if !ok {
					a.Failure, a.Unused = fmt.Sprintf("the query gives the value %.40s, which dbtls cannot compute with", *cell.Text()), true
					return a
				}
				rows[i] = append(rows[i], v)
			}
		}
		a.Table = agate.NewTable(reply.Names, rows)
	}
	for _, column := range reply.Columns {
		a.Columns = append(a.Columns, p.Config.Adapter.ReportedColumn(column))
	}
	return a
}

// Summary tells the user how it went, in a sentence or two.
func (l Learned) Summary() string {
	summary := fmt.Sprintf("The warehouse answered %d questions.", l.Answered)
	switch {
	case l.Answered == 1:
		summary = "The warehouse answered 1 question."
	case l.Answered+len(l.Failed)+len(l.Skipped) == 0:
		return "There is nothing to ask the warehouse."
	}
	if len(l.Skipped) > 0 {
		summary += fmt.Sprintf(" %d left open: %s.", len(l.Skipped), l.Skipped[0].Reason)
	}
	return summary
}
