package complete

import (
	"path/filepath"
	"slices"
	"strings"

	"dbtls/analysis/describe"
	"dbtls/analysis/prose"
	"dbtls/analysis/symbol"
	"dbtls/analysis/usage"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// names offers what may stand where an occurrence does, if that is a name in the project or a path.
func (c *completion) names(o *symbol.Occurrence) {
	if o.Kind == symbol.Template {
		c.templates()
	}
	if c.project == nil {
		return
	}
	switch o.Kind {
	case symbol.Node, symbol.Function:
		c.refs(o)
	case symbol.Version:
		c.versions(o)
	case symbol.Package:
		for _, pkg := range c.project.Config.Packages {
			c.offer(pkg.Name, expected, func() Item { return c.name(pkg.Name, Namespace, "package", Topic{Kind: symbol.Package}) })
		}
		if slices.Contains(c.Keys, "dispatch") || c.isIn("adapter.dispatch") {
			c.offer("dbt", local, func() Item { return c.name("dbt", Namespace, "package", Topic{Kind: symbol.Package}) })
		}
	case symbol.Source, symbol.Table:
		c.sources(o)
	case symbol.Var:
		for name, v := range c.project.Vars(c.Document.Package.Name) {
			c.offer(name, expected, func() Item {
				return c.name(name, Variable, prose.OneLine(string(describe.Value(v.Value)), maxDetail), Topic{Kind: symbol.Var})
			})
		}
		c.used(symbol.Var)
	case symbol.EnvVar:
		c.environment()
	case symbol.Doc:
		for _, doc := range c.project.Docs(c.view.Reader) {
			if o.Package == "" || o.Package == doc.Package {
				c.offer(doc.Name, c.distanceTo(doc.At.File.Path, doc.Package), func() Item {
					return c.name(doc.Name, Value, prose.OneLine(doc.Text, maxDetail), Topic{Kind: symbol.Doc, Package: doc.Package})
				})
			}
		}
	case symbol.Macro:
		c.macroNames(o)
	default:
	}
}

// isIn reports whether the cursor is on an argument of a function.
func (c *completion) isIn(function string) bool {
	call, ok := c.Up(2).(*syntax.Call)
	return ok && syntax.DottedName(call.Fn) == function
}

const maxDetail = 60

var stringEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`, `"`, `\"`)

// name is the item of a name in a string or in YAML.
func (c *completion) name(name string, kind Kind, detail string, topic Topic) Item {
	if topic.Kind != symbol.Nothing && topic.Name == "" {
		topic.Name = name
	}
	text := name
	if c.Fragment != nil && strings.ContainsAny(name, `'"\`) {
		text = stringEscapes.Replace(name)
	}
	return Item{Label: name, Kind: kind, Detail: detail, Text: c.open + text + c.close, Topic: topic}
}

// distanceTo is the number of folders from the document up to one that holds a file too. Other packages are far.
func (c *completion) distanceTo(path, pkg string) int {
	if pkg != c.Document.Package.Name {
		return local - 1
	}
	here, shared := c.Document.File.Path, 0
	for shared < len(here) && shared < len(path) && here[shared] == path[shared] {
		shared++
	}
	separator := string(filepath.Separator)
	return 2*strings.Count(here[shared:], separator) + min(strings.Count(path[shared:], separator), 1)
}

// eachNode offers each node that fits, apart from the document's own and a model's older versions.
func (c *completion) eachNode(fits func(*dbt.Node) bool, item func(*dbt.Node) Item) {
	folder, distance := "", 0
	for _, n := range c.project.Nodes(c.view.Reader) {
		if !fits(n) || !n.Latest() || n.Path == c.Document.File.Path && n.Kind != dbt.Snapshot {
			continue
		}
		// The nodes of a folder follow each other.
		if dir, _ := filepath.Split(n.Path); dir != folder {
			folder, distance = dir, c.distanceTo(dir, n.Package.Name)
		}
		c.offer(n.Name, distance, func() Item { return item(n) })
	}
}

func (c *completion) node(n *dbt.Node) Item {
	topic, detail := Topic{Kind: symbol.Node, Package: n.Package.Name}, n.Kind+" · "+n.Rest
	if n.Kind == dbt.Function {
		topic.Kind = symbol.Function
	}
	if n.Package != c.Document.Package {
		detail = n.Kind + " · " + n.Package.Name
	}
	return c.name(n.Name, Model, detail, topic)
}

func (c *completion) refs(o *symbol.Occurrence) {
	c.eachNode(func(n *dbt.Node) bool {
		return (o.Kind == symbol.Node && n.Referable() || o.Kind == symbol.Function && n.Kind == dbt.Function) &&
			(o.Package == "" || o.Package == n.Package.Name)
	}, c.node)
	if o.Package != "" || o.Kind != symbol.Node || c.Fragment == nil {
		return
	}
	for _, pkg := range c.project.Config.Packages[1:] {
		if slices.ContainsFunc(c.project.Nodes(c.view.Reader), func(n *dbt.Node) bool { return n.Package == pkg && n.Referable() }) {
			c.offer(pkg.Name, local, func() Item {
				item := c.name(pkg.Name, Namespace, "package", Topic{Kind: symbol.Package})
				// The model's name is still to come.
				item.Text = c.open + pkg.Name + c.close[:min(len(c.close), 1)]
				return item
			})
		}
	}
}

func (c *completion) versions(o *symbol.Occurrence) {
	for _, n := range slices.Backward(c.project.Named(c.view.Reader, o.Owner)) {
		if n.Version == "" || o.Package != "" && o.Package != n.Package.Name {
			continue
		}
		distance, detail := expected+1, n.Rest
		if n.Latest() {
			distance, detail = expected, "latest · "+n.Rest
		}
		c.offerNext(n.Version, distance, func() Item {
			item := c.name(n.Version, Value, detail, Topic{Kind: symbol.Version, Package: n.Package.Name, Owner: n.Name})
			if _, err := value.ParseInt(n.Version, 10); err == nil && c.open != "" {
				item.Text = n.Version
			}
			return item
		})
	}
}

func (c *completion) sources(o *symbol.Occurrence) {
	for _, s := range c.project.Sources(c.view.Reader) {
		distance := c.distanceTo(s.File.Path, s.Package.Name)
		if o.Kind == symbol.Source {
			c.offer(s.SourceName, distance, func() Item { return c.name(s.SourceName, Namespace, "source", Topic{Kind: symbol.Source}) })
		} else if o.Owner == s.SourceName {
			c.offer(s.Name, distance, func() Item {
				return c.name(s.Name, Model, "table of "+s.SourceName, Topic{Kind: symbol.Table, Owner: s.SourceName})
			})
		}
	}
}

// environment offers the names of variables, and never their values.
func (c *completion) environment() {
	c.used(symbol.EnvVar)
	for name := range c.project.Config.Env {
		distance := foreign
		switch {
		case strings.HasPrefix(name, "DBT_ENV_SECRET_") && c.Document.Role != dbt.SettingsFile:
			continue
		case strings.HasPrefix(name, "DBT_"):
			distance = own
		}
		c.offer(name, distance, func() Item { return c.name(name, Variable, "", Topic{Kind: symbol.EnvVar}) })
	}
}

// used offers the vars or environment variables that some file reads, whether or not they are set.
func (c *completion) used(kind symbol.Kind) {
	offer := func(x *symbol.Index, distance int) {
		for _, o := range x.Occurrences {
			if o.Kind == kind && !o.Defines && o.Name != "" && !strings.Contains(o.Name, symbol.Mark) {
				c.offer(o.Name, distance, func() Item { return c.name(o.Name, Variable, "", Topic{Kind: kind}) })
			}
		}
	}
	offer(c.Index, expected+1)
	search := usage.Search{View: c.view, From: c.view.Document(c.Document.File.Path)}
	for _, d := range search.Documents(map[symbol.Kind]string{symbol.Var: "var(", symbol.EnvVar: "env_var("}[kind]) {
		// What only profiles.yml reads is the warehouse's address and credentials.
		if d.Project == c.project && d.File.Path != c.Document.File.Path && d.Role != dbt.SettingsFile {
			offer(symbol.In(d), expected+2+c.distanceTo(d.File.Path, d.Package.Name))
		}
	}
}

// The bounds of the search for templates.
const (
	maxFolders = 500
	maxDepth   = 6
)

// templates offers the paths that an include or import can name.
func (c *completion) templates() {
	if c.project != nil {
		return
	}
	folders := 0
	var walk func(dir, prefix string, distance int)
	walk = func(dir, prefix string, distance int) {
		if folders++; folders > maxFolders || strings.Count(prefix, "/") > maxDepth {
			return
		}
		for _, e := range c.view.Reader.List(dir) {
			switch path := filepath.Join(dir, e.Name); {
			case strings.HasPrefix(e.Name, ".") || e.Name == "node_modules" || path == c.Document.File.Path:
			case e.Dir && !e.Link:
				walk(path, prefix+e.Name+"/", distance)
			case !e.Dir && workspace.IsPlainTemplate(path):
				c.offer(prefix+e.Name, distance, func() Item { return c.name(prefix+e.Name, File, "", Topic{}) })
			}
		}
	}
	for i, dir := range c.view.Plain(c.Document.File.Path).SearchPath() {
		if filepath.IsAbs(dir) {
			walk(dir, "", i)
		}
	}
}
