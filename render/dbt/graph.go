package dbt

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dbtls/render/project"
	"dbtls/render/snapshot"
	"dbtls/render/value"
)

// graph is dbt's `graph`, which is empty until the project has been parsed.
func (c *scope) graph() value.Value {
	graph := value.NewDict()
	if c.pass != running {
		return graph
	}
	for _, key := range []string{"exposures", "functions", "groups", "metrics", "nodes", "sources", "semantic_models", "saved_queries"} {
		graph.SetLazy(key, func() value.Value { return c.graphSection(key) })
	}
	return graph
}

func (c *scope) graphSection(key string) value.Value {
	p, all := c.project.base, value.NewDict()
	if p.Config.MayLackNodes() {
		c.note(p.Config.MissingMessage())
	}
	if len(selectList(c.r, p.brokenFiles)) > 0 {
		c.note("a YAML file has an error, so `graph` may lack what it declares")
	}
	if c.project != p {
		c.note("`graph` shows the other nodes under the project's own settings")
	}
	switch key {
	case "nodes", "functions":
		for _, n := range p.enabledNodes(c.r) {
			if (n.Kind == Function) == (key == "functions") {
				all.SetLazy(n.ID, func() value.Value {
					d := &description{c: c, node: n, withNones: true}
					if n.generic == nil {
						d.firstPass()
					}
					return d.dict()
				})
			}
		}
		if key == "nodes" {
			c.addOperations(all)
		}
	case "sources":
		sources := slices.Clone(p.Sources(c.r))
		sortAsRead(c.r, p, sources, func(s *Source) (File, int) { return s.File, 0 })
		for _, s := range sources {
			if s.Enabled(c.r) {
				all.SetLazy(s.ID, func() value.Value { return c.describeSource(s) })
			}
		}
	case "exposures", "groups":
		c.addOwned(all, key)
	default:
		if len(p.Entries(c.r, key)) > 0 {
			return c.thread.Unknown("<graph."+key+">", "graph."+key+" is not supported")
		}
	}
	return all
}

// addOperations adds the hooks of dbt_project.yml, of which only the names are known.
func (c *scope) addOperations(nodes *value.Dict) {
	for _, pkg := range c.project.Config.Packages {
		for _, key := range []string{"on-run-start", "on-run-end"} {
			for i := range listed(pkg.Setting(key)) {
				name := pkg.Name + "-" + key + "-" + strconv.Itoa(i)
				n := &Node{identity: identity{File: File{Kind: "operation", Package: pkg, Path: pkg.File.Path, Folder: ".", Rest: project.FileName}, Name: name},
					ID: "operation." + pkg.Name + "." + name, FQN: []string{pkg.Name, "hooks", name}, Project: c.project.base}
				nodes.SetLazy(n.ID, func() value.Value {
					config, unknown := defaults[Analysis].Copy(), value.NewUnknown(nil, "<hook>", "hooks in `graph` are not supported")
					config.SetStr("tags", value.Strings([]string{key}))
					c.project.applyProjectConfig(config, pkg, "models", n.FQN)
					d := (&description{c, n, &Parsed{Config: config, database: unknown, schema: unknown, alias: value.S(name)}, true}).dict()
					for _, key := range []string{"path", "checksum", "unrendered_config", "raw_code", "refs", "sources", "depends_on"} {
						d.SetStr(key, unknown)
					}
					return d
				})
			}
		}
	}
}

// enabledNodes returns what `graph` lists, generic tests too.
func (p *Project) enabledNodes(r *snapshot.Reader) []*Node {
	return p.graphNodes.Share(r, func(r *snapshot.Reader) []*Node {
		nodes := slices.Concat(p.Nodes(r), p.genericTests(r))
		kept := make([]*Node, len(nodes))
		snapshot.Each(r, len(nodes), func(r *snapshot.Reader, i int) {
			if n := nodes[i]; p.isEnabled(r, n) {
				kept[i] = n
			}
		})
		kept = slices.DeleteFunc(kept, func(n *Node) bool { return n == nil })
		sortAsRead(r, p, kept, func(n *Node) (File, int) {
			switch {
			case n.Version != "":
				return n.File, 2
			case n.Role == PropertiesFile:
				return n.File, 1
			}
			return n.File, 0
		})
		return kept
	})
}

// isEnabled spares most generic tests their first pass: a project has thousands, and templates seldom look into them.
func (p *Project) isEnabled(r *snapshot.Reader, n *Node) bool {
	if t := n.generic; t != nil {
		macro := p.Macros(r).find(macroQuery{n.Package.Name, t.namespace, "test_" + t.name})
		if macro == nil || !strings.Contains(macro.Template.File.Text, "enabled") {
			config := value.NewDict()
			config.SetStr("enabled", value.Bool(true))
			return value.Truth(p.configFrom(config, n, t.configs()).GetStr("enabled"))
		}
	}
	return n.Parsed(r).Enabled
}

// sortAsRead puts things in the order in which dbt meets their files, which is that of the file system.
// A template that loops over `graph` without sorting shows that order. A later round comes after all of an earlier one.
func sortAsRead[T comparable](r *snapshot.Reader, p *Project, items []T, of func(T) (file File, round int)) {
	kinds, keys := []string{Model, Snapshot, Analysis, Test, Seed, Function}, make(map[T][]int, len(items))
	for _, item := range items {
		file, round := of(item)
		key := []int{round, slices.Index(p.Config.Packages, file.Package)}
		if file.Role != PropertiesFile {
			key = append(key, slices.Index(kinds, file.Kind))
		}
		key = append(key, slices.Index(file.Package.SourcePaths(), file.Folder), slices.Index([]string{".py", ".yaml"}, filepath.Ext(file.Rest)))
		dir := file.Package.Path(file.Folder)
		for name := range strings.SplitSeq(file.Rest, "/") {
			entries := r.List(dir)
			if i, ok := slices.BinarySearchFunc(entries, name, func(e snapshot.Entry, name string) int { return cmp.Compare(e.Name, name) }); ok {
				// The files of a folder come before its folders.
				key = append(key, map[bool]int{true: 1}[entries[i].Dir], int(entries[i].Order))
			}
			dir = filepath.Join(dir, name)
		}
		keys[item] = key
	}
	slices.SortStableFunc(items, func(a, b T) int { return slices.Compare(keys[a], keys[b]) })
}
