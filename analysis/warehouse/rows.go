package warehouse

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"dbtls/analysis/preview"
	"dbtls/analysis/sql"
	"dbtls/analysis/warehouse/answers"
	"dbtls/analysis/warehouse/bridge"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/sourcemap"
)

// DefaultRows is how many rows are shown unless the user says.
const DefaultRows = 100

// Document is a file as a preview shows it.
type Document struct {
	Path string
	// Cursor is an offset, or NoCursor.
	Cursor  int
	Options preview.Options
}

// NoCursor stands for the document as a whole.
const NoCursor = -1

// RefreshDocument is Refresh for the node that a document's preview renders.
func (l Link) RefreshDocument(v workspace.View, d Document) (Learned, error) {
	p, err := d.preview(v)
	if err != nil {
		return Learned{}, err
	}
	learned, err := l.Refresh(p.View(), []*dbt.Node{p.Render.Node})
	if err == nil && len(learned.Facts) == 0 {
		err = compileError(p)
	}
	return learned, err
}

func compileError(p *preview.Preview) error {
	if len(p.Errors) == 0 {
		return nil
	}
	return errors.New("the template does not compile: " + p.Errors[0].Message)
}

func (d Document) preview(v workspace.View) (*preview.Preview, error) {
	d.Options.Form = preview.Compiled
	p := preview.Of(v, d.Path, max(d.Cursor, 0), d.Options)
	switch {
	case p == nil:
		return nil, errors.New("this file has no SQL: open a model")
	case p.Render == nil && len(p.Errors) > 0:
		return nil, errors.New(p.Errors[0].Message)
	case p.Render == nil:
		return nil, errors.New("no model calls this macro: open a model")
	case p.Render.Node == nil:
		return nil, errors.New("this file is not a node of a dbt project, so its warehouse is not known")
	case d.Options.Target != "" && d.Options.Target != p.Render.Node.Project.Config.TargetName:
		return nil, fmt.Errorf("the profile has no target '%s': choose another", d.Options.Target)
	}
	return p, nil
}

// Rows are the first rows of a model or a CTE. A nil cell is NULL.
type Rows struct {
	Title     string
	Columns   []string
	Rows      [][]*string
	Truncated bool
}

// Rows returns the rows of the CTE at the cursor, or else of the model. It first asks what the render
// has no answer to: that is in Learned, also after an error. A limit of zero stands for DefaultRows.
func (l Link) Rows(v workspace.View, d Document, limit int) (*Rows, Learned, error) {
	if limit = cmp.Or(limit, DefaultRows); limit < 1 || limit > MaxRows {
		return nil, Learned{}, fmt.Errorf("the number of rows must be from 1 to %d", MaxRows)
	}
	p, err := d.preview(v)
	if err != nil {
		return nil, Learned{}, err
	}
	if v.Document(d.Path).Role == dbt.MacroFile {
		return nil, Learned{}, errors.New("a macro has no rows: open a model that calls it")
	}
	n := p.Render.Node
	informed, learned, err := l.ask(p.View(), []*dbt.Node{n}, func(a *answers.Answer) bool { return a.Failure == "" })
	if err == nil {
		p, err = d.preview(informed)
	}
	if err != nil {
		return nil, learned, err
	}
	title, query, err := queryAt(p, d)
	if err != nil {
		return nil, learned, err
	}
	request := bridge.Request{Question: answers.Question{Kind: answers.Query}, Limit: limit + 1}
	request.SQL, request.AddLimit = limitable(query, sql.DialectFor(p.Render.Dialect))
	replies, err := l.send(informed, n.Project, []bridge.Request{request})
	if err != nil {
		return nil, learned, err
	}
	reply := replies[0]
	if reply.Failure != "" {
		return nil, learned, errors.New(reply.Failure)
	}
	rows := &Rows{Title: title, Columns: reply.Names, Truncated: len(reply.Rows) > limit}
	for _, row := range reply.Rows[:min(limit, len(reply.Rows))] {
		cells := make([]*string, len(row))
		for i, cell := range row {
			cells[i] = cell.Text()
		}
		rows.Rows = append(rows.Rows, cells)
	}
	return rows, learned, nil
}

// queryAt returns the query for the rows at the cursor, unless a part of it is a guess.
func queryAt(p *preview.Preview, d Document) (title, query string, _ error) {
	if err := compileError(p); err != nil {
		return "", "", err
	}
	title, query = p.Title, p.SQL.String
	end := len(query)
	if s := sql.Parse(query, sql.DialectFor(p.Render.Dialect), nil); len(s.Statements) == 1 && s.Statements[0].Query != nil {
		if c := cutAt(s, s.Statements[0].Query, printedAt(p, d)); c.name != "" {
			title, query, end = title+" · "+c.name, query[:c.end]+c.tail, c.end
		}
	}
	for _, part := range p.Inexact {
		if part.Start < end && isGuess(p, part) {
			return "", "", errors.New("the SQL has a part that is not known: " + part.Reason)
		}
	}
	for _, g := range p.Render.Log.Guesses {
		if end == len(p.SQL.String) || !g.Placed || g.Output.Start < end {
			return "", "", errors.New("the SQL rests on a guess: " + g.Reason)
		}
	}
	if problems := p.Render.Problems; len(problems) > 0 && end == len(p.SQL.String) {
		return "", "", errors.New("the template does not compile: " + problems[0].Message)
	}
	return title, query, nil
}

// isGuess tells a placeholder from SQL that can be run in spite of a doubt, such as inferred columns.
func isGuess(p *preview.Preview, part preview.Part) bool {
	return slices.ContainsFunc(p.SQL.Slice(part.Span).Segments, func(s sourcemap.Segment) bool { return s.Kind == sourcemap.Placeholder })
}

// printedAt returns the first place in the SQL that the template at the cursor printed, or NoCursor.
func printedAt(p *preview.Preview, d Document) int {
	if d.Cursor == NoCursor {
		return NoCursor
	}
	for _, s := range p.SQL.Segments {
		if s.Kind == sourcemap.Literal && s.From.File != nil && s.From.File.Path == d.Path && s.From.Start <= d.Cursor && d.Cursor < s.From.End {
			return s.Start + d.Cursor - s.From.Start
		}
	}
	for _, span := range p.Printed(d.Path, d.Cursor) {
		// The ref of an ephemeral model also accounts for that model's CTE.
		if p.SQL.At(span.Start).Kind != sourcemap.Generated {
			return span.Start
		}
	}
	return NoCursor
}

// cut makes a query end with one of its CTEs: the text up to end, and then the tail.
type cut struct {
	name, tail string
	end        int
}

// cutAt returns the cut for the innermost CTE at an offset. Its name is empty if there is none.
func cutAt(s *sql.Script, q *sql.Query, offset int) cut {
	for _, cte := range q.With {
		if cte.Query == nil || offset < cte.Name.Start || offset > cte.Query.End || cte.Query.End >= len(s.Text) {
			continue
		}
		selection := "\nselect * from " + s.Text[cte.Name.Start:cte.Name.End]
		if inner := cutAt(s, cte.Query, offset); inner.name != "" {
			inner.tail += "\n)" + selection
			return inner
		}
		// What follows may be half typed, but under RECURSIVE a CTE can use a later one.
		last := cte
		if final := q.With[len(q.With)-1]; q.Recursive && final.Query != nil {
			last = final
		}
		return cut{cte.Name.Text, "\n)" + selection, last.Query.End}
	}
	return cut{}
}

// endings are the clauses that no LIMIT may follow.
var endings = []string{"limit", "fetch", "offset", "settings", "format", "option", "for"}

// limitable returns a query without its semicolon, and whether a limit can be added to it.
func limitable(query string, d *sql.Dialect) (string, bool) {
	s := sql.Lex(query, d, nil)
	tokens := s.Tokens
	for ; len(tokens) > 0 && tokens[len(tokens)-1].Kind == sql.Semicolon; tokens = tokens[:len(tokens)-1] {
		query = query[:tokens[len(tokens)-1].Start]
	}
	// A clause counts only outside brackets, and after the last FROM: before that, its word may name a column.
	depth, ended := 0, false
	for i, t := range tokens {
		word := strings.ToLower(s.TextOf(t))
		switch {
		case t.Kind == sql.Open:
			depth++
		case t.Kind == sql.Close:
			depth--
		case depth > 0 || t.Kind != sql.Word || i+1 == len(tokens) || i > 0 && tokens[i-1].Kind == sql.Dot:
		case word == "top" && (tokens[i+1].Kind == sql.Number || tokens[i+1].Kind == sql.Open):
			return query, false
		case word == "from":
			ended = false
		case slices.Contains(endings, word):
			ended = ended || tokens[i+1].Kind != sql.Operator && tokens[i+1].Kind != sql.Comma
		}
	}
	return query, !ended
}
