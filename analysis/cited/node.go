package cited

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/result"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
)

// node is a dbt node with each SQL that dbt may have made of it.
type node struct {
	*dbt.Node
	view workspace.View
	// renderings are never empty. The likeliest comes first.
	renderings []*rendering
}

// rendering is the node under one setting.
type rendering struct {
	*workspace.Render
	incremental bool
	model       sourcemap.Text
	// statements are those that hold the model.
	statements []dbt.Statement
	// doubt is why dbt's SQL may be another although the template is the same, or empty.
	doubt string
}

// renderNode renders a node under the current settings and those of dbt's last run, for each kind of run.
// The last run's come first if the question is about its error. It returns nil for a node without SQL.
func renderNode(v workspace.View, n *dbt.Node, lastRunFirst bool) *node {
	m, views := &node{Node: n, view: v}, []workspace.View{v}
	if settings := lastRunOf(v, n.Project).settings(v, n.Project); settings != v.Settings() {
		views = append(views, v.With(settings))
	}
	if lastRunFirst {
		slices.Reverse(views)
	}
	for _, view := range views {
		for _, s := range view.Subjects(n.Path) {
			if s.Node.ID != n.ID || s.Node.Project.Config.Refusal != nil {
				continue
			}
			first := render(view, s, view.Settings().Incremental)
			if m.renderings = append(m.renderings, first); first.Reads.Incremental || first.Parsed.Materialized == "incremental" || n.Kind == dbt.Snapshot {
				m.renderings = append(m.renderings, render(view, s, !first.incremental))
			}
		}
	}
	if len(m.renderings) == 0 {
		return nil
	}
	m.Node = m.renderings[0].Node
	return m
}

// clock is what gives each run another SQL.
var clock = regexp.MustCompile(`\b(?:run_started_at|invocation_id)\b|\.(?:now|utcnow|today)\(`)

func render(v workspace.View, s workspace.Subject, incremental bool) *rendering {
	request := v.Request()
	request.Map, request.Run, request.Incremental = true, true, incremental
	r := &rendering{Render: v.RenderWith(s, request), incremental: incremental}
	notes := r.Notes
	if r.model = r.SQL; r.Run != nil {
		r.model = r.Run.Model
		r.statements = slices.DeleteFunc(slices.Clone(r.Run.Statements), func(s dbt.Statement) bool { return s.Model.Len() == 0 })
		notes = slices.DeleteFunc(slices.Clone(notes), func(n result.Note) bool {
			return slices.Contains(r.Run.Notes, n) || inMaterialization(n.Frame)
		})
	}
	switch {
	case len(notes) > 0:
		r.doubt = notes[0].Reason
	case len(r.Problems) > 0:
		r.doubt = r.Problems[0].Message
	case clock.MatchString(s.File.Text) || slices.ContainsFunc(r.Reads.Macros, readsClock):
		r.doubt = "the SQL depends on the time of the run"
	}
	return r
}

// inMaterialization reports whether the way to a frame begins with a call that no template made.
func inMaterialization(f *sourcemap.Frame) bool {
	for ; f != nil; f = f.Parent {
		if f.Kind == sourcemap.Call && f.Parent == nil {
			return f.At.File == nil
		}
	}
	return false
}

func readsClock(m *dbt.Macro) bool {
	return clock.MatchString(m.Template.File.At(m.Def.Extent()).Text())
}

// kind is the rendering's index in sending.usual.
func (r *rendering) kind() int {
	switch as := r.Parsed.Materialized; {
	case as == "view":
		return 0
	case as != "incremental":
		return 1
	case !r.incremental:
		return 2
	}
	return 3
}

// stages reports whether the model may go to the warehouse in a statement that dbt writes to no file.
func (r *rendering) stages() bool {
	return r.Run != nil && (r.Run.Plain && (r.kind() == 3 || r.Node.Kind == dbt.Snapshot) || len(r.statements) > 0 && !r.statements[0].Main)
}

// sameSQL overlooks the line end that an editor may have added to a file.
func sameSQL(a, b string) bool { return strings.TrimRight(a, "\n") == strings.TrimRight(b, "\n") }

// nearest returns the rendering that is most like a text.
func (m *node) nearest(sql string) *rendering {
	rank := func(r *rendering) int {
		if sameSQL(r.model.String, sql) {
			return -1
		}
		return distance(r.model.String, sql)
	}
	return slices.MinFunc(m.renderings, func(a, b *rendering) int { return cmp.Compare(rank(a), rank(b)) })
}

// written returns the node's file in a folder of target, with the line ends that dbt sent.
func (m *node) written(folder In) (path, content string, ok bool) {
	path = m.Written(string(folder))
	f := m.view.File(path)
	if f == nil || f.Err != nil {
		return path, "", false
	}
	return path, strings.ReplaceAll(f.Text, "\r\n", "\n"), true
}

// compiledText returns the file under target/compiled, or nil.
func (m *node) compiledText() *text {
	path, content, ok := m.written(Compiled)
	if !ok {
		return nil
	}
	return m.judge(wholeText(path, content, m.nearest(content)), path)
}

var (
	temporaryName = regexp.MustCompile(`(?i)__dbt_(?:tmp|temp)`)
	afterthought  = regexp.MustCompile(`(?i)\A\s*(?:alter|optimize|comment)\b`)
	creation      = regexp.MustCompile(`(?i)\bcreate\s+(?:\w+\s+){0,3}(?:table|view)\b`)
)

// runText returns the file under target/run, or nil. The compiled text may be nil.
func (m *node) runText(compiled *text) *text {
	path, content, ok := m.written(Run)
	if !ok {
		return nil
	}
	t := &text{File: source.NewFile(path, content)}
	for _, r := range m.renderings {
		if t.copies = copiesOf(content, r.model.String, r); t.copies != nil {
			t.body, t.rendering = r.model.String, r
			return t
		}
	}
	if compiled != nil {
		if t.copies = copiesOf(content, compiled.body, compiled.rendering); t.copies != nil {
			t.body, t.rendering = compiled.body, compiled.rendering
			return m.judge(t, path)
		}
	}
	// The main statement of an incremental run or a snapshot may only read what another has staged,
	// and some adapters write over it with one that sets tags.
	merges := m.Kind == dbt.Snapshot || m.renderings[0].kind() >= 2
	merges = merges && temporaryName.MatchString(content) && !strings.Contains(content, firstLongLine(m.renderings[0].model.String))
	if (merges || afterthought.MatchString(content)) && !creation.MatchString(content) {
		t.rendering = m.renderings[0]
		return t
	}
	return m.judge(wholeText(path, content, m.nearest(content)), path)
}

// firstLongLine returns a line by which a query can be told from a wrapper.
func firstLongLine(sql string) string {
	for line := range strings.Lines(sql) {
		if line = strings.TrimSpace(line); len(line) > len("select distinct") {
			return line
		}
	}
	return sql
}

// judge says why the body of a text, which dbt wrote to a file, is not what the template gives now.
func (m *node) judge(t *text, path string) *text {
	r, last := t.rendering, lastRunOf(m.view, m.Project)
	if sameSQL(t.body, r.model.String) {
		t.body = r.model.String
		return t
	}
	doubt := cmp.Or(r.doubt, last.doubt(m.ID))
	if t.stale = doubt == "" || m.editedSince(path, 0, r.sources()...); t.stale {
		t.mismatch = m.relative(path) + " is stale: it no longer matches " + m.relative(m.Path)
	} else {
		t.mismatch = m.relative(path) + " can be matched to the template only line by line, because " + doubt
	}
	return t
}

// sources are the files that the SQL was made from.
func (r *rendering) sources() []*source.File {
	files := map[*source.File]bool{r.File: true, r.Node.Project.Config.Root.File: true}
	for _, macro := range r.Reads.Macros {
		files[macro.Template.File] = true
	}
	for _, s := range r.model.Segments {
		files[s.From.File] = true
	}
	var list []*source.File
	for f := range files {
		if f != nil && filepath.IsAbs(f.Path) {
			list = append(list, f)
		}
	}
	return list
}

// copying is how far apart in time the files of one copy or checkout may be written.
const copying = 2 * time.Second

// editedSince reports whether one of the files has changed, in the editor or on disk, since dbt wrote to a path.
func (m *node) editedSince(path string, grace time.Duration, files ...*source.File) bool {
	return slices.ContainsFunc(files, func(f *source.File) bool {
		return m.view.Reader.Snapshot().IsUnsaved(f) || isNewer(f.Path, path, grace)
	})
}

func isNewer(path, than string, grace time.Duration) bool {
	a, errA := os.Stat(path)
	b, errB := os.Stat(than)
	return errA == nil && errB == nil && a.ModTime().After(b.ModTime().Add(grace))
}

func (m *node) relative(path string) string {
	return snapshot.Relative(m.Project.Config.Root.Dir, path)
}

// sent returns the texts that the warehouse may have been counting in, the likeliest first.
// The compiled text, which may be nil, is what dbt last made of the node.
func (m *node) sent(compiled *text) (texts []*text) {
	run := m.runText(compiled)
	renderings := slices.Clone(m.renderings)
	rank := func(r *rendering) (n int) {
		if compiled != nil && r.model.String != compiled.rendering.model.String {
			n += 2
		}
		// A file under target/run shows that the table was built before.
		if run != nil && !r.incremental {
			n++
		}
		return n
	}
	slices.SortStableFunc(renderings, func(a, b *rendering) int { return rank(a) - rank(b) })
	for _, r := range renderings {
		for _, s := range r.statements {
			t := m.remade(r, s, compiled, !s.Main || r.stages())
			if run != nil {
				t.doubts = append(t.doubts, m.relative(run.Path)+" does not hold the statement that failed, so the line was counted in the one that dbt sends before it")
			}
			texts = append(texts, t)
		}
	}
	if run == nil {
		return texts
	}
	// dbt writes the compiled file first, and the run file only when it comes to the main statement.
	overtaken := compiled != nil && (compiled.body != run.body && run.body != run.Text || isNewer(m.Written(string(Compiled)), run.Path, copying))
	if len(run.copies) == 0 || overtaken && renderings[0].stages() {
		return append(texts, run)
	}
	return append([]*text{run}, texts...)
}

// remade returns one of our statements. Of a staged one, dbt has left only the model, in the compiled text.
func (m *node) remade(r *rendering, s dbt.Statement, compiled *text, staged bool) *text {
	t := &text{body: r.model.String, rendering: r, plain: r.Run.Plain}
	statement := s.SQL.String
	if staged && compiled != nil && compiled.rendering == r {
		statement, t.body, t.mismatch, t.stale = withBody(statement, t.body, compiled.body), compiled.body, compiled.mismatch, compiled.stale
	} else if r.doubt != "" {
		t.doubts = append(t.doubts, "the line was counted in SQL that is not exact: "+r.doubt)
	}
	for _, note := range r.Run.Notes {
		// What goes wrong after a staged statement does not move its lines.
		if s.Main {
			t.doubts = append(t.doubts, note.Reason)
		}
	}
	if t.File, t.copies = source.NewFile("", statement), copiesOf(statement, t.body, nil); t.copies == nil {
		t.body, t.copies = statement, []bodyCopy{{Span: source.Span{End: len(statement)}}}
		t.mismatch = cmp.Or(t.mismatch, "the materialization rewrites the model's SQL")
	}
	return t
}
