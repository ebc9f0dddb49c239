// Package cited leads from a line that a warehouse cites, or a place in a file that dbt wrote, back to the template.
//
// It counts in dbt's own files where they exist, and compares them with a fresh render, whose source map
// gives the place. An answer that rests on anything less says so.
package cited

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dbtls/analysis/preview"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
)

// In is the text that a line is counted in.
type In string

// The texts.
const (
	// Warehouse is what the warehouse got: a statement of the run form, with the query comment.
	Warehouse In = "warehouse"
	// Run and Compiled are the files in the folders of those names under target.
	Run      In = "run"
	Compiled In = "compiled"
)

// Answer is where some SQL came from.
type Answer struct {
	// Origins are the template text that printed it, and then each call that led there. There is at least one.
	Origins []preview.Origin
	// Notes say why the place is not sure. It is when there are none.
	Notes []string
	// Stale tells that the line was counted in a file that no longer matches the template.
	Stale bool
}

// Sure reports whether nothing was guessed.
func (a *Answer) Sure() bool { return len(a.Notes) == 0 }

// Query is a question for Where.
type Query struct {
	// Project is where a node that the error names is looked for.
	Project *dbt.Project
	// Nodes are those that the user may mean, unless the error names another.
	Nodes []*dbt.Node
	// Text is "24", "24:7" or an error message.
	Text string
	// In is Warehouse if it is empty.
	In In
}

// maxMessage bounds a pasted error, which may quote the whole query.
const maxMessage = 4 << 20

// Where finds the template text behind a line number or an error.
func Where(v workspace.View, q Query) (*Answer, error) {
	switch q.In = cmp.Or(q.In, Warehouse); {
	case q.In != Warehouse && q.In != Run && q.In != Compiled:
		return nil, fmt.Errorf("a line is counted in warehouse, run or compiled, not in %s", q.In)
	case strings.TrimSpace(q.Text) == "":
		return nil, errors.New("give a line number, or an error")
	case len(q.Text) > maxMessage:
		return nil, fmt.Errorf("the text is larger than %d MiB: give only the error", maxMessage>>20)
	}
	n, message, err := q.subject(v)
	if err != nil {
		return nil, err
	}
	last := tidy(LastError(v, n))
	m := renderNode(v, n, last != "" && strings.Contains(message, last))
	if m == nil {
		return nil, fmt.Errorf("%s is not SQL, so it has no template line", n.Label())
	}
	if r := m.renderings[0]; r.Err != nil && !r.Err.Guessed {
		return nil, fmt.Errorf("%s does not compile now, so its lines cannot be counted: %s", n.Label(), r.Err.Message)
	}
	c, compiled := parse(message), m.compiledText()
	if q.In == Compiled {
		if compiled == nil {
			r := m.renderings[0]
			if compiled = wholeText("", r.model.String, r); r.doubt != "" {
				compiled.doubts = []string{"the line was counted in SQL that is not exact: " + r.doubt}
			}
		}
		return m.locate(c, []*text{compiled}, false)
	}
	texts := m.sent(compiled)
	if q.In == Run {
		texts = m.runTexts(compiled)
	}
	if len(texts) == 0 {
		return nil, fmt.Errorf("dbt executes no statement for %s: ask about the model that failed, or count in its compiled SQL", n.Label())
	}
	return m.locate(c, texts, q.In == Warehouse)
}

// runTexts returns the file under target/run, or else what `compile --run` shows.
func (m *node) runTexts(compiled *text) []*text {
	if t := m.runText(compiled); t != nil {
		return []*text{t}
	}
	if r := m.renderings[0]; r.Run != nil {
		return []*text{m.remade(r, dbt.Statement{SQL: r.SQL, Main: true}, nil, false)}
	}
	return nil
}

// subject returns the node that the query is about, and the part of the text that is. A log may hold several errors.
func (q Query) subject(v workspace.View) (n *dbt.Node, message string, err error) {
	log := tidy(q.Text)
	headings := heading.FindAllStringSubmatchIndex(log, 1000)
	for i, h := range headings {
		end := len(log)
		if i+1 < len(headings) {
			end = headings[i+1][0]
		}
		named := q.named(v, log[h[4]:h[5]], log[h[6]:h[7]])
		if named != nil && (n == nil || !slices.Contains(q.Nodes, n) && slices.Contains(q.Nodes, named)) {
			// The start of the line counts, since a caret is aligned with what a log puts there.
			n, message = named, log[strings.LastIndexByte(log[:h[0]], '\n')+1:end]
		}
	}
	switch {
	case n != nil:
		return n, message, nil
	case len(headings) > 0:
		h := headings[0]
		return nil, "", fmt.Errorf("the error is about %s, which is no model, snapshot or singular test of this project", log[h[4]:h[5]])
	case len(q.Nodes) == 0:
		return nil, "", errors.New("the text names no model: say which one it is about")
	case len(q.Nodes) > 1:
		return nil, "", fmt.Errorf("the line may be in %s or %s: paste the whole error, which names one", q.Nodes[0].Label(), q.Nodes[1].Label())
	}
	return q.Nodes[0], log, nil
}

// named returns the node of a heading, or nil. The path tells versions and packages apart, and may have changed.
func (q Query) named(v workspace.View, name, path string) *dbt.Node {
	if q.Project == nil {
		return nil
	}
	name, _, _ = strings.Cut(name, ".v")
	nodes := q.Project.Named(v.Reader, name)
	for _, n := range nodes {
		if filepath.ToSlash(n.Original()) == strings.ReplaceAll(path, `\`, "/") {
			return n
		}
	}
	if len(nodes) == 1 {
		return nodes[0]
	}
	return nil
}
