package symbol

import (
	"regexp"
	"strings"

	"dbtls/render/dbt"
	"dbtls/render/project"
	"dbtls/render/pyyaml"
	"dbtls/render/source"
)

// maxRepairs bounds the broken lines that a YAML file is read past.
const maxRepairs = 4

// yaml reads a file of dbt's YAML.
func (c *collector) yaml(role dbt.Role) {
	root, blanked := readPastFaults(c.File)
	for _, span := range blanked {
		if project.HasJinja(c.File.At(span).Text()) {
			c.embedded(span, "", false)
		}
	}
	y := &yamlWalker{c, map[source.Span]bool{}, map[source.Span]bool{}}
	y.scalars(root, true)
	for _, pair := range root.Entries() {
		if role == dbt.PropertiesFile {
			for _, item := range pair.Value.List() {
				y.entry(pair.Key.Text(), item)
			}
		} else {
			y.setting(pair.Key.Text(), pair.Value)
		}
	}
}

// readPastFaults parses YAML, with spaces in place of the lines that keep it from being read.
func readPastFaults(f *source.File) (root *pyyaml.Node, blanked []source.Span) {
	for range maxRepairs {
		root, problem := pyyaml.Parse(f)
		if problem == nil {
			return root, blanked
		}
		line := f.LineAt(problem.At.Start)
		span := f.Line(line)
		if _, rest, ok := strings.Cut(f.At(span).Text(), ": "); ok && strings.TrimSpace(rest) != "" {
			span.Start = span.End - len(rest)
		}
		if strings.TrimSpace(f.At(span).Text()) == "" {
			break
		}
		if n := len(blanked); n > 0 && span.Covers(blanked[n-1]) {
			blanked = blanked[:n-1]
		}
		blanked = append(blanked, span)
		f = &source.File{Path: f.Path, Text: f.Text[:span.Start] + strings.Repeat(" ", span.Len()) + f.Text[span.End:]}
	}
	return nil, blanked
}

// yamlWalker meets each scalar once, however many aliases lead to it.
type yamlWalker struct {
	*collector
	visited, added map[source.Span]bool
}

// bareCall is a value that dbt reads as an expression without braces.
var bareCall = regexp.MustCompile(`\A\s*(ref|source|function|var|env_var|doc)\s*\(`)

// scalars reads the Jinja in the values below a node.
func (y *yamlWalker) scalars(n *pyyaml.Node, mayBeBare bool) {
	for _, item := range n.List() {
		y.scalars(item, mayBeBare)
	}
	for _, pair := range n.Entries() {
		key := pair.Key.Text()
		y.scalars(pair.Value, mayBeBare && key != "description" && key != "meta")
	}
	if n == nil || n.Kind != pyyaml.Scalar {
		return
	}
	text := y.File.At(n.Inner).Text()
	hasJinja := project.HasJinja(text)
	if !hasJinja && (!mayBeBare || !strings.Contains(text, "(") || !bareCall.MatchString(text)) || y.visited[n.Inner] {
		return
	}
	y.visited[n.Inner] = true
	y.embedded(n.Inner, escapedQuotes[y.File.Text[max(n.Inner.Start-1, 0)]], !hasJinja)
}

var escapedQuotes = map[byte]string{'"': `\"`, '\'': `''`}

// name adds a scalar as a name, unless Jinja gives it.
func (y *yamlWalker) name(n *pyyaml.Node, o Occurrence) {
	if o.Name = n.Text(); o.Name != "" && !project.HasJinja(o.Name) && !y.added[n.Inner] {
		y.added[n.Inner], o.Span = true, n.Inner
		y.add(o)
	}
}

// macro adds a scalar that names a macro, with or without its package, and returns the occurrence of an argument of it.
func (y *yamlWalker) macro(n *pyyaml.Node, form Form) Occurrence {
	pkg, name, qualified := strings.Cut(n.Text(), ".")
	if !qualified || n.Inner.Len() != len(n.Text()) {
		y.name(n, Occurrence{Kind: Macro, Form: form})
		return Occurrence{Kind: Argument, Form: form, Owner: n.Text()}
	}
	if !y.added[n.Inner] {
		y.added[n.Inner] = true
		dot := n.Inner.Start + len(pkg)
		y.add(Occurrence{Kind: Package, Name: pkg, Span: source.Span{Start: n.Inner.Start, End: dot}})
		y.add(Occurrence{Kind: Macro, Form: form, Name: name, Package: pkg, Span: source.Span{Start: dot + 1, End: n.Inner.End}})
	}
	return Occurrence{Kind: Argument, Form: form, Owner: name, Package: pkg}
}

func (y *yamlWalker) keys(n *pyyaml.Node, o Occurrence) {
	for _, pair := range n.Entries() {
		y.name(pair.Key, o)
	}
}

// entry reads an item of a top-level list of a properties file.
func (y *yamlWalker) entry(section string, item *pyyaml.Node) {
	name := item.Get("name")
	switch section {
	case "models", "seeds", "snapshots", "analyses", "functions", "data_tests":
		y.name(name, Occurrence{Kind: Node, Form: Entry, Owner: section, Whole: item.Span, Defines: item.Get("relation") != nil})
		y.described(name.Text(), item)
		y.name(item.Get("latest_version"), Occurrence{Kind: Version, Owner: name.Text()})
		for _, version := range item.Get("versions").List() {
			y.name(version.Get("v"), Occurrence{Kind: Version, Owner: name.Text(), Whole: version.Span, Defines: true})
			y.described(name.Text(), version)
		}
	case "sources":
		y.name(name, Occurrence{Kind: Source, Whole: item.Span, Defines: true})
		for _, table := range item.Get("tables").List() {
			y.name(table.Get("name"), Occurrence{Kind: Table, Owner: name.Text(), Whole: table.Span, Defines: true})
			y.described(name.Text()+"."+table.Get("name").Text(), table)
		}
	case "macros":
		y.name(name, Occurrence{Kind: Macro, Form: Entry, Whole: item.Span})
		for _, arg := range item.Get("arguments").List() {
			y.name(arg.Get("name"), Occurrence{Kind: Argument, Form: Entry, Owner: name.Text(), Whole: arg.Span})
		}
	case "unit_tests":
		y.name(item.Get("model"), Occurrence{Kind: Node})
		overrides := item.Get("overrides")
		y.keys(overrides.Get("vars"), Occurrence{Kind: Var})
		y.keys(overrides.Get("env_vars"), Occurrence{Kind: EnvVar})
		for _, pair := range overrides.Get("macros").Entries() {
			y.macro(pair.Key, Plain)
		}
	}
}

// described reads the columns and tests of a model or table.
func (y *yamlWalker) described(owner string, item *pyyaml.Node) {
	y.tests(item)
	for _, column := range item.Get("columns").List() {
		y.name(column.Get("name"), Occurrence{Kind: Column, Owner: owner, Whole: column.Span, Defines: true})
		y.tests(column)
	}
}

func (y *yamlWalker) tests(owner *pyyaml.Node) {
	for _, key := range []string{"tests", "data_tests"} {
		for _, test := range owner.Get(key).List() {
			name, settings := test, test
			if test.Get("test_name") != nil {
				name = test.Get("test_name")
			} else if pairs := test.Entries(); len(pairs) > 0 {
				name, settings = pairs[0].Key, pairs[0].Value
			}
			arg := y.macro(name, GenericTest)
			arg.Whole = test.Span
			y.keys(settings.Get("arguments"), arg)
			for _, pair := range settings.Entries() {
				if !testSettings[pair.Key.Text()] {
					y.name(pair.Key, arg)
				}
			}
		}
	}
}

// testSettings are the keys of a test that are not its arguments.
var testSettings = map[string]bool{"arguments": true, "config": true, "name": true, "description": true, "test_name": true}

// setting reads a top-level key of dbt_project.yml or vars.yml.
func (y *yamlWalker) setting(key string, n *pyyaml.Node) {
	switch key {
	case "vars":
		y.keys(n, Occurrence{Kind: Var, Defines: true})
		for _, pair := range n.Entries() {
			y.keys(pair.Value, Occurrence{Kind: Var, Package: pair.Key.Text(), Defines: true})
		}
	case "models", "seeds", "snapshots", "analyses", "functions", "data_tests", "tests":
		y.folders(Node, key, n)
	case "sources":
		y.folders(Source, key, n)
	case "dispatch":
		for _, rule := range n.List() {
			y.name(rule.Get("macro_namespace"), Occurrence{Kind: Package})
			for _, pkg := range rule.Get("search_order").List() {
				y.name(pkg, Occurrence{Kind: Package})
			}
		}
	}
}

func (y *yamlWalker) folders(kind Kind, above string, n *pyyaml.Node) {
	for _, pair := range n.Entries() {
		key := pair.Key.Text()
		if strings.HasPrefix(key, "+") || pair.Value.Kind != pyyaml.Mapping && !pair.Value.IsNull() {
			continue
		}
		if strings.Contains(above, "/") {
			y.name(pair.Key, Occurrence{Kind: kind, Form: Folder, Owner: above})
		} else {
			y.name(pair.Key, Occurrence{Kind: Package, Form: Folder, Owner: above})
		}
		y.folders(kind, above+"/"+key, pair.Value)
	}
}
