// Package answers serves renders with what a warehouse has said, and notes what they would still ask it.
// It runs nothing: the answers are part of a snapshot.
package answers

import (
	"strings"
	"time"

	"dbtls/render/adapter"
	"dbtls/render/dbt"
	"dbtls/render/result"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/value"
)

// Kind is what a question asks for.
type Kind string

// The kinds of question.
const (
	Query    Kind = "query"
	Columns  Kind = "columns"
	Relation Kind = "relation"
)

// Question is a query, or a look-up of a relation. Equal questions have the same answer.
type Question struct {
	Kind     Kind
	SQL      string
	Relation adapter.Address
}

// Answer is what the warehouse said to a question. It never changes once it is in a snapshot.
type Answer struct {
	// Failure is why there is no answer. Refused tells that the question was not sent,
	// and Unused that dbt gave an answer which cannot be kept.
	Failure         string
	Refused, Unused bool

	Table   value.Value
	Columns []*adapter.Column
	// Kind is the type of a relation, and empty if there is none.
	Kind string

	At time.Time
	// Definition is the text that the relation's model or seed had when the warehouse was asked.
	Definition string
}

type key struct {
	connection string
	question   Question
}

type connectionKey struct{}

// Key is where a snapshot holds an answer. Another target, or a change of the profile, gives another key.
func Key(r *snapshot.Reader, p *dbt.Project, q Question) any {
	return key{snapshot.Memo(r, &p.Memos, connectionKey{}, func(*snapshot.Reader) string {
		return p.Config.Root.Dir + "\x00" + value.Repr(p.Config.Target)
	}), q}
}

// Lookup is the adapter.Warehouse of one render.
type Lookup struct {
	Reader  *snapshot.Reader
	Project *dbt.Project
	// Definition returns the file of the model or seed that dbt builds as a relation, or nil.
	Definition func(*adapter.Relation) *source.File
	// Record asks for Asked to be filled.
	Record bool

	Asked []Asked
	// Notes are the reasons why the render is inexact in spite of the answers.
	Notes []result.Note
	// Oldest is the time of the oldest answer that was used, or zero.
	Oldest time.Time

	// skipped is the first statement that dbt would have run, and that was not sent.
	skipped *result.Note
}

// Asked is a question at the place that asked it.
type Asked struct {
	Question
	Place result.Note
	// Answer is nil if there is none yet.
	Answer     *Answer
	Definition string
}

// Query implements adapter.Warehouse.
func (l *Lookup) Query(t value.Thread, sql string) (value.Value, bool) {
	a := l.find(t, Question{Kind: Query, SQL: strings.TrimSpace(sql)}, nil)
	switch {
	case a == nil:
		return nil, false
	case a.Failure != "":
		return t.Unknown("<query result>", a.Failure), true
	}
	l.use(a)
	return a.Table, true
}

// Columns implements adapter.Warehouse. It leaves a model to inference if it is not built, or was edited
// since the answer: dbt would build it anew before it builds what depends on it.
func (l *Lookup) Columns(t value.Thread, relation *adapter.Relation) ([]*adapter.Column, bool) {
	a := l.find(t, Question{Kind: Columns, Relation: relation.Address()}, relation)
	if !l.succeeded(t, a) {
		return nil, false
	}
	if f := l.Definition(relation); f != nil && (len(a.Columns) == 0 || f.Text != a.Definition) {
		return nil, false
	}
	l.use(a)
	return a.Columns, true
}

// Relation implements adapter.Warehouse.
func (l *Lookup) Relation(t value.Thread, relation *adapter.Relation) (string, bool) {
	a := l.find(t, Question{Kind: Relation, Relation: relation.Address()}, nil)
	if !l.succeeded(t, a) {
		return "", false
	}
	l.use(a)
	return a.Kind, true
}

func (l *Lookup) find(t value.Thread, q Question, defined *adapter.Relation) *Answer {
	a, _ := l.Reader.Known(Key(l.Reader, l.Project, q)).(*Answer)
	if a != nil && a.Refused && q.Kind == Query && l.skipped == nil {
		l.skipped = new(noteAt(t, "what the warehouse says after this statement may depend on it, and it was not run"))
	}
	if l.Record {
		asked := Asked{Question: q, Place: noteAt(t, ""), Answer: a}
		if defined != nil {
			if f := l.Definition(defined); f != nil {
				asked.Definition = f.Text
			}
		}
		l.Asked = append(l.Asked, asked)
	}
	return a
}

func (l *Lookup) succeeded(t value.Thread, a *Answer) bool {
	if a != nil && a.Failure != "" {
		l.Notes = append(l.Notes, noteAt(t, a.Failure))
	}
	return a != nil && a.Failure == ""
}

func (l *Lookup) use(a *Answer) {
	if l.Oldest.IsZero() || a.At.Before(l.Oldest) {
		l.Oldest = a.At
	}
	if l.skipped != nil {
		l.Notes, l.skipped = append(l.Notes, *l.skipped), nil
	}
}

func noteAt(t value.Thread, reason string) result.Note {
	return result.Note{At: t.Site(), Frame: t.Frame(), Reason: reason}
}
