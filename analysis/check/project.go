package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dbtls/render/dbt"
	"dbtls/render/pyyaml"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// checkProjectFile reports the faults of a project's file that no render of a node shows.
func (c *checker) checkProjectFile() {
	for _, p := range c.project.ProblemsIn(c.view.Reader, c.file.Path) {
		c.report(Finding{Code: Code(p.Code), Severity: severityOf(Code(p.Code)), At: p.At, Message: brief(p.Message, 400)})
	}
	switch c.role {
	case dbt.DocsFile:
		c.checkDocNames()
	case dbt.PropertiesFile:
		root, _ := pyyaml.Parse(c.file)
		seen := map[source.Span]bool{}
		for _, section := range root.Entries() {
			for _, entry := range section.Value.List() {
				if c.describesSomething(section.Key.Text(), entry) {
					c.checkProperty("", entry, seen)
					c.checkEntryName(section.Key.Text(), entry)
				}
			}
		}
	}
}

func (c *checker) reportTwin(at, other source.Location, message string) {
	c.report(Finding{Code: DuplicateName, Severity: Error, At: at, Message: message, Related: []Related{{other, "the other one"}}})
}

func (c *checker) checkDocNames() {
	docs := c.project.Docs(c.view.Reader) // They are sorted by name.
	for i, d := range docs {
		for _, other := range docs[max(i-1, 0):min(i+2, len(docs))] {
			if d.At.File == c.file && other != d && other.Name == d.Name && other.Package == d.Package {
				c.reportTwin(d.At, other.At, fmt.Sprintf("two docs blocks are named '%s': rename one of them", d.Name))
			}
		}
	}
}

// checkEntryName reports a node that two entries describe, and a source's table that two declare.
func (c *checker) checkEntryName(section string, entry *pyyaml.Node) {
	name, r := entry.Get("name"), c.view.Reader
	for _, other := range c.project.EntriesNamed(r, section, name.Text()) {
		switch {
		case other.Package.Name != c.pkg || other.Node.Get("overrides") != nil || entry.Get("overrides") != nil:
		case section == "sources":
			c.checkTableNames(entry, other)
		case slices.Contains(nodeSections, section) && other.Node != entry:
			c.reportTwin(c.file.At(name.Inner), other.Place(),
				fmt.Sprintf("two entries describe '%s': merge them into one", name.Text()))
		}
	}
}

func (c *checker) checkTableNames(group *pyyaml.Node, other dbt.Entry) {
	// One of two may be disabled, for another target.
	plain := func(nodes ...*pyyaml.Node) bool {
		return !slices.ContainsFunc(nodes, func(n *pyyaml.Node) bool { return n.Get("config").Get("enabled") != nil })
	}
	declared := map[string]*pyyaml.Node{}
	for _, table := range other.Node.Get("tables").List() {
		if name := table.Get("name").Text(); declared[name] == nil && name != "" && plain(other.Node, table) {
			declared[name] = table
		}
	}
	for _, table := range group.Get("tables").List() {
		name := table.Get("name")
		if twin := declared[name.Text()]; twin != nil && twin != table && plain(group, table) && c.project.Config.Root.YAML.Get("sources") == nil {
			c.reportTwin(c.file.At(name.Inner), other.File.At(twin.Get("name").Inner),
				fmt.Sprintf("the source '%s' has two tables named '%s': remove one of them", other.Name, name.Text()))
		}
	}
}

// checkTestName reports a generic test that no macro defines. It is a warning since dbt_project.yml may disable the test.
func (c *checker) checkTestName(item *pyyaml.Node) {
	name := cmp.Or(item.Get("test_name"), item)
	if name == item && len(item.Entries()) == 1 {
		name = item.Pairs[0].Key
	}
	namespace, test, qualified := strings.Cut(name.Text(), ".")
	if !qualified {
		namespace, test = "", name.Text()
	}
	p := c.project
	macros := p.Macros(c.view.Reader)
	if test == "" || !strings.HasSuffix(c.file.At(name.Inner).Text(), test) || strings.Contains(test, "{") || len(p.Config.Missing) > 0 || p.Config.Root.Broken ||
		p.Builtin.Lacks("test_"+test) || macros.Get(namespace, "test_"+test) != nil || !qualified && macros.Lookup(c.pkg, "test_"+test) != nil {
		return
	}
	var candidates []string
	for _, in := range macros.Namespaces() {
		for _, m := range macros.In(in) {
			if name, ok := strings.CutPrefix(m.Name, "test_"); ok && (in == namespace || !qualified && macros.Lookup(c.pkg, m.Name) == m) {
				candidates = append(candidates, name)
			}
		}
	}
	at := source.Span{Start: name.Inner.End - len(test), End: name.Inner.End}
	c.warn(UnknownMacro, at, at, fmt.Sprintf("there is no generic test named '%s'", brief(name.Text(), 80)), candidates)
}

var nodeSections = []string{"models", "seeds", "snapshots", "analyses"}

// describesSomething reports whether dbt goes on to use an entry: it sets aside that of an absent or disabled node.
func (c *checker) describesSomething(section string, entry *pyyaml.Node) bool {
	if !slices.Contains(nodeSections, section) {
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
		if (key == "tests" || key == "data_tests") && len(c.findings) < maxFaults {
			c.checkTestName(item)
		}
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
				c.checkReference(call, n, key)
			}
		}
	}
}

func (c *checker) checkReference(call *syntax.Call, in *pyyaml.Node, key string) {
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
	if key == "depends_on" {
		severity = Error
	}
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
