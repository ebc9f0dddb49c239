package dbt

import (
	"slices"

	"dbtls/render/project"
	"dbtls/render/pyyaml"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/value"
)

// Entry is a named item of a list in a properties file, such as one of `models:`. The zero Entry is none.
type Entry struct {
	File    *source.File
	Node    *pyyaml.Node
	Package *project.Package
	Name    string
}

// Place is the entry's name. It has no file if there is none.
func (e Entry) Place() source.Location {
	if name := e.Node.Get("name"); name != nil {
		return e.File.At(name.Inner)
	}
	return source.Location{}
}

// Column is a column that YAML declares.
type Column struct {
	Name, Type, Description string
	// At is the name, and Node the whole item.
	At   source.Location
	Node *pyyaml.Node
}

// sections are the keys under which properties files describe each kind of node.
var sections = map[string]string{
	Model: "models", Seed: "seeds", Snapshot: "snapshots", Analysis: "analyses", Test: "data_tests", Function: "functions",
}

// Section is the top-level key under which YAML describes the node.
func (n *Node) Section() string { return sections[n.Kind] }

type entryKey struct{ section, name string }

type properties struct {
	bySection map[string][]Entry
	byName    map[entryKey][]Entry
	// broken are the files that cannot be read.
	broken []*source.File
}

// Entries returns the items of a top-level list of all properties files.
func (p *Project) Entries(r *snapshot.Reader, section string) []Entry {
	return p.allProperties(r).bySection[section]
}

// EntriesNamed returns those of Entries that have a name.
func (p *Project) EntriesNamed(r *snapshot.Reader, section, name string) []Entry {
	return selectList(r, func(r *snapshot.Reader) []Entry { return p.allProperties(r).byName[entryKey{section, name}] })
}

func (p *Project) brokenFiles(r *snapshot.Reader) []*source.File { return p.allProperties(r).broken }

func readProperties(f *source.File) *pyyaml.Node {
	root, _ := project.ReadMapping(f, "")
	return root
}

func (p *Project) allProperties(r *snapshot.Reader) *properties {
	p = p.base
	return p.properties.Share(r, func(r *snapshot.Reader) *properties {
		files := p.filesOf(r, PropertiesFile)
		texts := make([]*source.File, len(files))
		snapshot.Each(r, len(files), func(r *snapshot.Reader, i int) {
			texts[i] = r.Read(files[i].Path)
			readProperties(texts[i])
		})
		all := &properties{bySection: map[string][]Entry{}, byName: map[entryKey][]Entry{}}
		for i, f := range texts {
			root, problem := project.ReadMapping(f, "")
			if problem != nil {
				all.broken = append(all.broken, f)
			}
			for _, pair := range root.Entries() {
				section := pair.Key.Text()
				for _, e := range p.entriesIn(r, files[i].Package, f, pair.Value) {
					key := entryKey{section, e.Name}
					all.bySection[section], all.byName[key] = append(all.bySection[section], e), append(all.byName[key], e)
				}
			}
		}
		return all
	})
}

// entriesIn returns the items of a YAML list that have a name.
func (p *Project) entriesIn(r *snapshot.Reader, pkg *project.Package, f *source.File, list *pyyaml.Node) []Entry {
	if project.HasJinja(list.Text()) {
		list = nodeOf(p.renderer(r, pkg, f).Value(list), list)
	}
	entries := make([]Entry, 0, len(list.List()))
	for _, item := range list.List() {
		name := item.Get("name").Text()
		if project.HasJinja(name) {
			name = value.Str(p.renderer(r, pkg, f).Value(item.Get("name")))
		}
		if name != "" {
			entries = append(entries, Entry{f, item, pkg, name})
		}
	}
	return entries
}

// nodeOf returns what the Jinja in a scalar gave as YAML, all of which stands at that scalar.
func nodeOf(v value.Value, at *pyyaml.Node) *pyyaml.Node {
	n := &pyyaml.Node{Span: at.Span, Inner: at.Inner, Children: &pyyaml.Children{}}
	switch v := v.(type) {
	case *value.List:
		n.Kind = pyyaml.Sequence
		for _, item := range v.Items {
			n.Items = append(n.Items, nodeOf(item, at))
		}
	case *value.Dict:
		n.Kind = pyyaml.Mapping
		for key, item := range v.All() {
			n.Pairs = append(n.Pairs, pyyaml.Pair{Key: nodeOf(key, at), Value: nodeOf(item, at)})
		}
	default:
		n.Value = v
	}
	return n
}

// Entry returns the YAML that describes the node. A package may describe a node of another.
func (n *Node) Entry(r *snapshot.Reader) Entry {
	entries := n.Project.EntriesNamed(r, n.Section(), n.Name)
	if i := slices.IndexFunc(entries, func(e Entry) bool { return e.Package.Name == n.Package.Name }); i >= 0 {
		return entries[i]
	}
	for _, e := range entries {
		if !slices.ContainsFunc(n.Project.Named(r, n.Name), func(own *Node) bool { return own.Package == e.Package }) {
			return e
		}
	}
	return Entry{}
}

// VersionEntry returns the item of the entry's `versions:` that is this node, or nil.
func (n *Node) VersionEntry(e Entry) *pyyaml.Node {
	for _, version := range e.Node.Get("versions").List() {
		if n.version != nil && version.Get("v").Text() == n.spelledVersion {
			return version
		}
	}
	return nil
}

// Description returns the node's description, with its docs blocks filled in.
func (n *Node) Description(r *snapshot.Reader) string {
	e := n.Entry(r)
	if own := n.VersionEntry(e).Get("description"); own != nil {
		return n.Project.Describe(r, e, own)
	}
	return n.Project.Describe(r, e, e.Node.Get("description"))
}

// Columns returns the columns that YAML declares for the node.
func (n *Node) Columns(r *snapshot.Reader) []Column {
	return n.Project.columns(r, n.columnEntries(r, n.Entry(r)))
}

// columnEntries returns the columns of the node's entry, less those that its version leaves out, and then the version's own.
func (n *Node) columnEntries(r *snapshot.Reader, e Entry) []Entry {
	columns, version := n.Project.entriesIn(r, e.Package, e.File, e.Node.Get("columns")), n.VersionEntry(e)
	for _, item := range version.Get("columns").List() {
		if include := item.Get("include"); include != nil {
			kept, dropped := project.Texts(include.ToValue()), project.Texts(item.Get("exclude").ToValue())
			columns = slices.DeleteFunc(columns, func(c Entry) bool {
				return include.Kind == pyyaml.Sequence && !slices.Contains(kept, c.Name) || slices.Contains(dropped, c.Name)
			})
		}
	}
	for _, c := range n.Project.entriesIn(r, e.Package, e.File, version.Get("columns")) {
		if i := slices.IndexFunc(columns, func(base Entry) bool { return base.Name == c.Name }); i >= 0 {
			columns[i] = c
		} else {
			columns = append(columns, c)
		}
	}
	return columns
}

func (p *Project) columns(r *snapshot.Reader, entries []Entry) []Column {
	var columns []Column
	for _, c := range entries {
		columns = append(columns, Column{
			Name:        c.Name,
			Type:        project.Text(p.renderer(r, c.Package, c.File).Value(c.Node.Get("data_type"))),
			Description: p.Describe(r, c, c.Node.Get("description")),
			At:          c.File.At(c.Node.Get("name").Inner),
			Node:        c.Node,
		})
	}
	return columns
}

// renderer renders the values of a properties file.
func (p *Project) renderer(r *snapshot.Reader, pkg *project.Package, f *source.File) *project.Renderer {
	renderer := p.Config.Renderer(r, f, p.Vars(pkg.Name))
	renderer.Skip = func(path []string) bool {
		switch key := path[len(path)-1]; key {
		case "loaded_at_query":
			return true
		case "description", "tests", "data_tests":
			return !slices.Contains(path, "meta")
		default:
			return project.IsHook(key)
		}
	}
	return renderer
}

// propertyProblems returns why a properties file cannot be read, or the faults of the Jinja in its configs and sources.
func (p *Project) propertyProblems(r *snapshot.Reader, file File) []source.Problem {
	f := r.Read(file.Path)
	root, problem := project.ReadMapping(f, "yaml-syntax")
	if problem != nil {
		return []source.Problem{*problem}
	}
	renderer := p.renderer(r, file.Package, f)
	for _, pair := range root.Entries() {
		for _, item := range pair.Value.List() {
			switch pair.Key.Text() {
			case "sources":
				renderer.Value(item)
			case "models", "seeds", "snapshots", "analyses":
				renderer.Value(item.Get("config"))
			}
		}
	}
	return append(renderer.Problems, refusalsIn(f, root)...)
}
