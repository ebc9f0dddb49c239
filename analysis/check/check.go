package check

import (
	"cmp"
	"slices"
	"sync"

	"dbtls/analysis/check/repair"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// File returns the findings of a file of any kind, in the order of their places, as dbtls.yml and
// the file's own comments leave them. The result is shared, and must not be changed.
func File(v workspace.View, path string) []Finding {
	return workspace.Memo(v, fileKey{path}, func(v workspace.View) []Finding {
		found := settingsFindings(v, path)
		if c := newChecker(v, path); c != nil {
			found = append(found, c.run()...)
		}
		return ApplyPolicy(v, path, found)
	})
}

type fileKey struct{ path string }

// checker is the work on one file.
type checker struct {
	view workspace.View
	file *source.File
	role dbt.Role
	// template is nil unless the whole file is Jinja.
	template  *syntax.Template
	templates repair.Templates
	// project is nil for a plain template, and pkg is then empty.
	project *dbt.Project
	pkg     string

	findings     []Finding
	index        map[identity]int
	namesGuessed int
	isIncluded   func() bool
	// tallies is filled, if it is not nil, for each setting that is rendered.
	tallies map[string]tally
}

// newChecker returns nil if there is no file at the path.
func newChecker(v workspace.View, path string) *checker {
	d := v.Document(path)
	if d == nil {
		return nil
	}
	c := &checker{view: v, file: d.File, role: d.Role, template: d.Template, project: d.Project}
	if d.Package != nil {
		c.pkg = d.Package.Name
	}
	c.isIncluded = sync.OnceValue(func() bool { return len(c.includers(path)) > 0 })
	c.templates = func(f *source.File) *syntax.Template {
		switch {
		case f == c.file:
			return c.template
		case c.project != nil:
			return dbt.Template(f)
		}
		if d := v.Document(f.Path); d != nil && d.File == f {
			return d.Template
		}
		return nil
	}
	return c
}

func (c *checker) run() []Finding {
	if c.project != nil {
		c.checkProjectFile()
	}
	if c.checkSyntax() {
		subjects := c.subjects()
		for _, subject := range subjects {
			c.checkSubject(subject, subject.Node == nil && len(subjects) > 1)
		}
		c.checkUnrendered()
	}
	slices.SortStableFunc(c.findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.At.Start, b.At.Start), cmp.Compare(a.Severity, b.Severity))
	})
	return c.findings
}

// subjects returns what the file renders to. A Python model has no SQL, but its refs can be wrong.
func (c *checker) subjects() []workspace.Subject {
	subjects := c.view.Subjects(c.file.Path)
	if c.role == dbt.NodeFile && len(subjects) == 0 {
		for _, n := range c.project.NodesAt(c.view.Reader, c.file.Path) {
			subjects = append(subjects, c.view.NodeSubject(n))
		}
	}
	return subjects
}

// report adds a finding. Of two reports of one fault the graver stands, and else the earlier.
func (c *checker) report(f Finding) {
	if f.origin.File == nil {
		f.origin = f.At
	}
	if i, ok := c.index[f.identity()]; ok {
		if f.Severity < c.findings[i].Severity {
			c.findings[i] = f
		}
		return
	}
	if c.index == nil {
		c.index = map[identity]int{}
	}
	c.index[f.identity()] = len(c.findings)
	c.findings = append(c.findings, f)
}
