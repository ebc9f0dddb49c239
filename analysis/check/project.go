package check

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/pyyaml"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// checkProjectFile reports the faults of a project's file that no render of a node shows.
func (c *checker) checkProjectFile() {
	for _, p := range c.project.ProblemsIn(c.view.Reader, c.file.Path) {
		c.report(Finding{Code: Code(p.Code), Severity: severityOf(Code(p.Code)), At: p.At, Message: brief(p.Message, 400)})
	}
	if c.role == dbt.PropertiesFile && strings.Contains(c.file.Text, "(") {
		root, _ := pyyaml.Parse(c.file)
		for _, section := range root.Entries() {
			for _, entry := range section.Value.List() {
				if c.describesSomething(section.Key.Text(), entry) {
					c.checkProperty("", entry, map[source.Span]bool{})
				}
			}
		}
	}
}

// describesSomething reports whether dbt goes on to use an entry: it sets aside that of an absent or disabled node.
func (c *checker) describesSomething(section string, entry *pyyaml.Node) bool {
	if !slices.Contains([]string{"models", "seeds", "snapshots", "analyses"}, section) {
		return true
	}
	return slices.ContainsFunc(c.project.Named(c.view.Reader, entry.Get("name").Text()), func(n *dbt.Node) bool { return n.Parsed(c.view.Reader).Enabled })
}

// checkProperty looks for doc() in descriptions, and for ref() and source() where YAML takes a call.
func (c *checker) checkProperty(key string, n *pyyaml.Node, seen map[source.Span]bool) {
	if key == "meta" || seen[n.Inner] && n.Kind == pyyaml.Scalar {
		return
	}
	for _, item := range n.List() {
		c.checkProperty(key, item, seen)
	}
	for _, pair := range n.Entries() {
		c.checkProperty(pair.Key.Text(), pair.Value, seen)
	}
	text := n.Text()
	switch {
	case !strings.Contains(text, "("):
		return
	case key == "description" && strings.Contains(text, "doc"):
	case slices.Contains([]string{"to", "depends_on", "compare_model", "input"}, key) && !strings.Contains(text, "{"):
		text = "{{ " + text + " }}"
	default:
		return
	}
	seen[n.Inner] = true
	// The scalar's value is parsed, not its text, which may be folded or have escapes.
	for _, stmt := range syntax.Parse(source.NewFile("", text), syntax.Options{}).Body {
		if tag, ok := stmt.(*syntax.Output); ok {
			if call, ok := tag.Value.(*syntax.Call); ok && call.Closed {
				c.checkReference(call, n)
			}
		}
	}
}

func (c *checker) checkReference(call *syntax.Call, in *pyyaml.Node) {
	var args []string
	for _, arg := range call.Args {
		literal, ok := arg.Value.(*syntax.String)
		if !ok || arg.Name != "" {
			return
		}
		args = append(args, literal.Value)
	}
	if len(args) == 1 {
		args = []string{"", args[0]}
	} else if len(args) != 2 {
		return
	}
	p, r := c.project, c.view.Reader
	var problem *source.Problem
	var candidates []string
	// dbt goes on without a test whose ref it cannot find.
	severity := Warning
	switch syntax.DottedName(call.Fn) {
	case "doc":
		if p.Doc(r, c.pkg, args[0], args[1]) != nil || len(p.Config.Missing) > 0 || args[1] == "__overview__" {
			return
		}
		severity, problem = Error, &source.Problem{Code: string(UnknownDoc), Name: args[1], Message: fmt.Sprintf("there is no docs block named '%s'", args[1])}
		for _, d := range p.Docs(r) {
			candidates = append(candidates, d.Name)
		}
	case "ref":
		if _, problem = p.Resolve(r, c.pkg, args[0], args[1], ""); problem == nil || Code(problem.Code) != UnknownRef ||
			p.Unseen(r, dbt.Target{Func: "ref", Package: args[0], Name: args[1]}) != "" {
			return
		}
		candidates = c.nodeNames()
	case "source":
		if _, problem = p.ResolveSource(r, c.pkg, args[0], args[1]); problem == nil || Code(problem.Code) != UnknownSource ||
			p.Unseen(r, dbt.Target{Func: "source", Name: args[0], Table: args[1]}) != "" {
			return
		}
		candidates = c.sourceNames(*problem)
	default:
		return
	}
	f := Finding{Code: Code(problem.Code), Severity: severity, At: c.file.At(in.Inner), Message: brief(problem.Message, 400)}
	for _, quote := range []string{"'", `"`} {
		if i := strings.Index(f.At.Text(), quote+problem.Name); i >= 0 && problem.Name != "" {
			f.At.Span = source.Span{Start: in.Inner.Start + i + 1, End: in.Inner.Start + i + 1 + len(problem.Name)}
			c.offer(&f, f.At, candidates)
			break
		}
	}
	c.report(f)
}

// checkCycle reports each ref of a node that leads back to it.
func (c *checker) checkCycle(n *dbt.Node) {
	r := c.view.Reader
	if !n.Parsed(r).SurelyEnabled() || isRooted(r, n) {
		return
	}
	for _, ref := range n.Parents(r) {
		way := wayUp(r, ref.Node, n)
		if way == nil || slices.ContainsFunc(c.findings, func(f Finding) bool { return f.Code == RefCycle }) {
			continue
		}
		f := c.locate(ref.At, ref.Frame, "the ref is here")
		names := append([]string{n.Label()}, way...)
		if len(names) > maxCalls {
			names = slices.Concat(names[:maxCalls/2], []string{"…"}, names[len(names)-maxCalls/2:])
		}
		f.Code, f.Severity, f.Message = RefCycle, Error, "the refs go in a circle, so dbt cannot order the models: "+strings.Join(names, " → ")
		if ref.Node == n {
			f.Message = "the model refers to itself: use `this` for its own table"
		}
		c.report(f)
	}
}

type (
	rootedKey struct{}
	rooted    bool
)

// Same keeps an edit that makes no cycle from touching the nodes downstream.
func (a rooted) Same(b rooted) bool { return a == b }

// isRooted reports whether no cycle lies upstream. It parses only the node's ancestors, and each of those once.
// A node that is met again on the way gives the zero value, false.
func isRooted(r *snapshot.Reader, n *dbt.Node) bool {
	return bool(snapshot.Memo(r, &n.Memos, rootedKey{}, func(r *snapshot.Reader) rooted {
		return rooted(!n.Parsed(r).SurelyEnabled() || !slices.ContainsFunc(n.Parents(r), func(ref dbt.Ref) bool { return ref.Node != nil && !isRooted(r, ref.Node) }))
	}))
}

// wayUp returns the names on the shortest way along refs from one node to another, or nil.
func wayUp(r *snapshot.Reader, from, to *dbt.Node) []string {
	child := map[*dbt.Node]*dbt.Node{from: nil, nil: nil}
	for queue := []*dbt.Node{from}; len(queue) > 0 && from != nil; queue = queue[1:] {
		n := queue[0]
		if n == to {
			var way []string
			for ; n != nil; n = child[n] {
				way = append(way, n.Label())
			}
			slices.Reverse(way)
			return way
		}
		for _, ref := range n.Parents(r) {
			if _, met := child[ref.Node]; !met && n.Parsed(r).SurelyEnabled() {
				child[ref.Node], queue = n, append(queue, ref.Node)
			}
		}
	}
	return nil
}

// isEditable reports whether a file is the user's own: not dbt's, and not in an installed package.
func (c *checker) isEditable(f *source.File) bool {
	if f == c.file && c.project == nil {
		return true
	}
	if c.project == nil {
		return filepath.IsAbs(f.Path)
	}
	file, ok := c.project.FileAt(c.view.Reader, f.Path)
	return ok && !IsInstalled(c.project, file)
}

// IsInstalled reports whether a file is a copy that `dbt deps` would overwrite.
func IsInstalled(p *dbt.Project, f dbt.File) bool {
	_, below := snapshot.Below(p.Config.InstallDir, f.Package.Dir)
	return below
}

// includers returns the plain templates that name a file: those beside it, and those in the folders above.
func (c *checker) includers(path string) []string {
	var found []string
	name := filepath.Base(path)
	for dir := range snapshot.Ancestors(path) {
		if !filepath.IsAbs(dir) {
			break
		}
		for _, entry := range c.view.Reader.List(dir) {
			other := filepath.Join(dir, entry.Name)
			if entry.Dir || other == path || !workspace.IsPlainTemplate(other) {
				continue
			}
			if f := c.view.File(other); f != nil && (strings.Contains(f.Text, name+"'") || strings.Contains(f.Text, name+`"`)) {
				found = append(found, other)
			}
		}
		if !slices.ContainsFunc(c.view.Roots(), func(root string) bool { _, below := snapshot.Below(root, filepath.Dir(dir)); return below }) {
			break
		}
	}
	return found
}
