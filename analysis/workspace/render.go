package workspace

import (
	"slices"

	"dbtls/analysis/columns"
	"dbtls/render/dbt"
	"dbtls/render/result"
	"dbtls/render/source"
)

// Subject is one thing that a file renders to: a dbt node, or a plain template for one item.
type Subject struct {
	File *source.File
	// Node is nil for a plain template.
	Node *dbt.Node
	Item int
	// Label tells the subjects of a file apart.
	Label string
}

// Render is a subject's SQL.
type Render struct {
	Subject
	*result.Result
	Reads dbt.Reads
	// Parsed is the node's first pass under the same setting, and nil for a plain template.
	Parsed *dbt.Parsed
	// Disabled tells that dbt would not compile the node.
	Disabled bool
	// Dialect is empty when it is not known.
	Dialect string
	// Run is set if SQL is the statement that dbt executes.
	Run *dbt.Run
}

// Subjects returns what a file renders to.
func (v View) Subjects(path string) []Subject {
	d := v.Document(path)
	switch {
	case d == nil:
		return nil
	case d.Project == nil && d.Template != nil:
		return v.plainSubjects(d)
	case d.Project == nil:
		return nil
	}
	var subjects []Subject
	for _, n := range d.Project.NodesAt(v.Reader, path) {
		if n.Compilable() {
			subjects = append(subjects, Subject{File: d.File, Node: n, Label: n.Label()})
		}
	}
	return subjects
}

// NodeSubject returns the subject of a node.
func (v View) NodeSubject(n *dbt.Node) Subject {
	return Subject{File: v.File(n.Path), Node: n, Label: n.Label()}
}

// Request returns the request that the view's settings make, without a source map or a trace.
func (v View) Request() dbt.Request { return dbt.Request{Incremental: v.settings.Incremental} }

type renderKey struct {
	path, label string
	item        int
}

func (k renderKey) FilePath() string { return k.path }

// Render renders a subject under the view's settings, with a source map and a trace.
// The result is kept while the subject's file is open.
func (v View) Render(s Subject) *Render {
	request := v.Request()
	request.Map, request.Trace = true, true
	if s.File != nil && v.Reader.Snapshot().HasBuffer(s.File.Path) {
		key := renderKey{s.File.Path, s.Label, s.Item}
		kept := Memo(v, key, func(v View) *Render {
			subjects := v.Subjects(key.path)
			if i := slices.IndexFunc(subjects, func(s Subject) bool { return s.Label == key.label && s.Item == key.item }); i >= 0 {
				return v.RenderWith(subjects[i], request)
			}
			return nil
		})
		if kept != nil && kept.Subject == s {
			return kept
		}
	}
	return v.RenderWith(s, request)
}

// RenderWith renders a subject as a request says. The result is not kept.
func (v View) RenderWith(s Subject, request dbt.Request) *Render {
	if s.Node == nil {
		return v.renderPlain(s, request)
	}
	c := columns.Compile(v.Reader, s.Node, request)
	return &Render{Subject: s, Result: c.Result, Reads: c.Reads, Parsed: c.Parsed, Disabled: c.Disabled, Run: c.Run, Dialect: s.Node.Project.Config.Dialect()}
}
