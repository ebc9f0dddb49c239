package dbt

import (
	"cmp"
	"fmt"
	"slices"

	"dbtls/render/adapter"
	"dbtls/render/project"
	"dbtls/render/pyyaml"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/value"
)

// Source is one table of a source. It stays the same object while its file does.
type Source struct {
	SourceName, Name, ID string
	Package              *project.Package
	// Entry is the table's YAML, and Group that of the source around it.
	Entry, Group Entry
	FQN          []string
	File         File
	Project      *Project

	settled snapshot.Cell[*sourceSettings]
}

type sourceSettings struct {
	config             *value.Dict
	relation           *adapter.Relation
	quoting, groupMeta *value.Dict
	// doubt is why the relation may be quoted otherwise, or empty.
	doubt string
}

type sourceIndex struct {
	all     []*Source
	byTable map[[2]string][]*Source
}

type sourcesKey struct{ path string }

// Sources returns every table of every source, disabled ones too.
func (p *Project) Sources(r *snapshot.Reader) []*Source { return p.sourceIndex(r).all }

func (p *Project) sourceIndex(r *snapshot.Reader) *sourceIndex {
	p = p.base
	return p.sources.Share(r, func(r *snapshot.Reader) *sourceIndex {
		x := &sourceIndex{byTable: map[[2]string][]*Source{}}
		var last *source.File
		for _, group := range p.Entries(r, "sources") {
			if group.File != last {
				last = group.File
				x.all = append(x.all, p.sourcesIn(r, last.Path)...)
			}
		}
		for _, s := range x.all {
			key := [2]string{s.SourceName, s.Name}
			x.byTable[key] = append(x.byTable[key], s)
		}
		return x
	})
}

func (p *Project) sourcesIn(r *snapshot.Reader, filePath string) []*Source {
	return snapshot.Memo(r, &p.Memos, sourcesKey{filePath}, func(r *snapshot.Reader) (sources []*Source) {
		file, ok := p.FileAt(r, filePath)
		if !ok {
			return nil
		}
		f, pkg, prefix := r.Read(filePath), file.Package, file.fqnPrefix()
		for _, group := range p.entriesIn(r, pkg, f, readProperties(f).Get("sources")) {
			if group.Node.Get("overrides") != nil {
				continue
			}
			for _, table := range p.entriesIn(r, pkg, f, group.Node.Get("tables")) {
				sources = append(sources, &Source{
					SourceName: group.Name, Name: table.Name, ID: "source." + pkg.Name + "." + group.Name + "." + table.Name,
					Package: pkg, Entry: table, Group: group, FQN: slices.Concat(prefix, []string{group.Name, table.Name}), File: file, Project: p,
				})
			}
		}
		return sources
	})
}

// ResolveSource returns the table that source() finds from a package.
// With a problem, which has no place yet, the table is the disabled one, or nil.
func (p *Project) ResolveSource(r *snapshot.Reader, fromPackage, name, table string) (*Source, *source.Problem) {
	named := selectList(r, func(r *snapshot.Reader) []*Source { return p.sourceIndex(r).byTable[[2]string{name, table}] })
	for _, pkg := range []string{p.Config.Root.Name, fromPackage, ""} {
		for _, s := range named {
			if (pkg == "" || pkg == s.Package.Name) && s.Enabled(r) {
				return s, nil
			}
		}
	}
	switch {
	case len(named) > 0:
		return named[0], &source.Problem{Code: "disabled-ref", Name: table, Message: fmt.Sprintf("the source table '%s.%s' is disabled", name, table)}
	case len(p.EntriesNamed(r, "sources", name)) > 0:
		return nil, &source.Problem{Code: "unknown-source", Name: table, Message: fmt.Sprintf("the source '%s' has no table named '%s'", name, table)}
	}
	return nil, &source.Problem{Code: "unknown-source", Name: name, Message: fmt.Sprintf("there is no source named '%s'", name)}
}

// unknownSourceName returns why Jinja leaves open the name of a source, or the tables of the source with a name, or the empty string.
func (p *Project) unknownSourceName(r *snapshot.Reader, name string) string {
	for _, group := range p.Entries(r, "sources") {
		names := []*pyyaml.Node{group.Node.Get("name")}
		if tables := group.Node.Get("tables"); group.Name == name {
			names = append(names, tables)
			for _, table := range tables.List() {
				names = append(names, table.Get("name"))
			}
		}
		for _, node := range names {
			if !project.HasJinja(node.Text()) {
				continue
			}
			if reason := unknownIn(p.renderer(r, group.Package, group.File).Value(node)); reason != "" {
				return "not every source is known: " + reason
			}
		}
	}
	return ""
}

// Label is the table's name after that of its source, as in dbt's selectors.
func (s *Source) Label() string { return s.SourceName + "." + s.Name }

// Place is the table's name in YAML.
func (s *Source) Place() source.Location { return s.Entry.Place() }

// Relation returns the table in the warehouse.
func (s *Source) Relation(r *snapshot.Reader) *adapter.Relation { return s.settings(r).relation }

// Enabled reports whether source() can name the table.
func (s *Source) Enabled(r *snapshot.Reader) bool {
	return value.Truth(s.settings(r).config.GetStr("enabled"))
}

// Columns returns the columns that YAML declares for the table.
func (s *Source) Columns(r *snapshot.Reader) []Column {
	return s.Project.columns(r, s.Project.entriesIn(r, s.Package, s.Entry.File, s.Entry.Node.Get("columns")))
}

// Description returns the table's description, with its docs blocks filled in.
func (s *Source) Description(r *snapshot.Reader) string {
	return s.Project.Describe(r, s.Entry, s.Entry.Node.Get("description"))
}

func (s *Source) settings(r *snapshot.Reader) *sourceSettings {
	return s.settled.Get(r, func(r *snapshot.Reader) *sourceSettings {
		p := s.Project
		groups, tables := s.layers(r)
		get := func(layers []Entry, key string) value.Value { return p.sourceProperty(r, layers, key) }
		config, quoting := sourceDefaults.Copy(), value.NewDict()
		p.applyProjectConfig(config, s.Package, "sources", s.FQN)
		// dbt replaces the tags of dbt_project.yml with the source's own, even with none.
		config.SetStr("tags", value.NewList())
		for _, layers := range [][]Entry{groups, tables} {
			for _, key := range []string{"meta", "tags"} {
				if v := get(layers, key); v != nil {
					p.mergeKey(config, key, v)
				}
			}
			own, _ := get(layers, "config").(*value.Dict)
			p.mergeConfig(config, own)
			own, _ = get(layers, "quoting").(*value.Dict)
			quoting = merged(quoting, own)
		}
		if s.Package != p.Config.Root {
			p.applyProjectConfig(config, p.Config.Root, "sources", s.FQN)
		}
		or := func(v, fallback value.Value) value.Value {
			if v == nil || !value.Truth(v) {
				return fallback
			}
			return v
		}
		relation := p.Config.Adapter.NewRelation(adapter.RelationSpec{
			Database:   or(get(groups, "database"), p.Config.Database),
			Schema:     or(get(groups, "schema"), value.S(s.SourceName)),
			Identifier: or(get(tables, "identifier"), value.S(s.Name)),
			Quoting:    p.Config.Adapter.Quoting.With(quoting),
		})
		groupConfig, _ := get(groups, "config").(*value.Dict)
		groupMeta, _ := cmp.Or(groupConfig.GetStr("meta"), get(groups, "meta")).(*value.Dict)
		meta, _ := config.GetStr("meta").(*value.Dict)
		return &sourceSettings{config, relation.ForSource(adapter.SourceFacts{Name: s.Name, Meta: meta, Config: config}), quoting, groupMeta,
			unknownIn(quoting)}
	})
}

// sourceProperty returns what the last of some entries gives for a key, or nil.
func (p *Project) sourceProperty(r *snapshot.Reader, layers []Entry, key string) value.Value {
	for _, e := range slices.Backward(layers) {
		for _, pair := range e.Node.Entries() {
			if p.Config.Adapter.ConfigKey(pair.Key.Text()) != key {
				continue
			}
			if v := p.renderer(r, e.Package, e.File).Value(pair.Value); v != value.None {
				return p.respelled(v)
			}
		}
	}
	return nil
}

// respelled puts dbt's keys for the adapter's, such as `database` for BigQuery's `project`, at any depth.
func (p *Project) respelled(v value.Value) value.Value {
	switch v := v.(type) {
	case *value.List:
		list := value.NewList()
		for _, item := range v.Items {
			list.Items = append(list.Items, p.respelled(item))
		}
		return list
	case *value.Dict:
		dict := value.NewDictSize(v.Len())
		for key, item := range v.All() {
			if name, ok := key.(value.String); ok {
				key = value.S(p.Config.Adapter.ConfigKey(name.Text))
			}
			_ = dict.Set(key, p.respelled(item)) // It is a key already.
		}
		return dict
	}
	return v
}

// layers returns the YAML of the source and of the table, each followed by what overrides it.
func (s *Source) layers(r *snapshot.Reader) (groups, tables []Entry) {
	groups, tables = []Entry{s.Group}, []Entry{s.Entry}
	for _, group := range s.Project.EntriesNamed(r, "sources", s.SourceName) {
		if group.Node.Get("overrides").Text() != s.Package.Name {
			continue
		}
		groups = append(groups, group)
		for _, table := range s.Project.entriesIn(r, group.Package, group.File, group.Node.Get("tables")) {
			if table.Name == s.Name {
				tables = append(tables, table)
			}
		}
	}
	return groups, tables
}
