package refactor

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"dbtls/analysis/symbol"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/source"
	"dbtls/render/value"
)

// node renames a model, seed or other node in all its versions.
func (r *renaming) node(n *dbt.Node) {
	r.old, r.valid = n.Name, nodeName
	if n.Package != n.Project.Config.Root {
		r.object(n.Place(r.View.Reader), "it belongs to the installed package "+n.Package.Name)
		return
	}
	mentions, uses := r.Documents(n.Name), r.Uses(symbol.OfNode(n))
	r.editAll(uses)
	r.editIDs(n, mentions)
	r.objectToBrokenYAML(mentions)
	r.objectToComputedRefs(n, uses, mentions)
	var queries []query
	if r.tableFollowsName(n) {
		queries = unaliasedQueries(uses)
		r.editQualifiers(queries)
		r.objectToSources(n)
	}
	for _, use := range uses {
		if use.Form == symbol.Folder && r.hasNodesBelow(use.Meaning.Node, n.Name) {
			r.object(use.At(), "its key in dbt_project.yml also configures the folder of that name")
		}
	}
	r.withName = func(name string) {
		r.objectToNamesakes(n, name)
		r.objectToSameTable(queries, name)
		for _, version := range r.Namesakes(n) {
			r.move(version, name)
		}
	}
}

// objectToSources objects to a source that is the node's table under another name, as is common with seeds.
func (r *renaming) objectToSources(n *dbt.Node) {
	parsed := n.Parsed(r.View.Reader)
	table := []string{value.Str(parsed.Relation.Database()), value.Str(parsed.Relation.Schema()), n.Name}
	for _, s := range n.Project.Sources(r.View.Reader) {
		if parsed.Enabled && partsAgreed(s.Relation(r.View.Reader), table) == len(table) {
			r.object(s.Place(), "a source reads its table, whose name stays only if you first set `alias: "+n.Name+"`")
		}
	}
}

func (r *renaming) objectToNamesakes(n *dbt.Node, name string) {
	for _, other := range n.Project.Named(r.View.Reader, name) {
		if other.Kind == n.Kind || other.Referable() && n.Referable() {
			r.object(other.Place(r.View.Reader), "the "+other.Kind+" '"+name+"' exists")
		}
	}
	for _, e := range n.Project.EntriesNamed(r.View.Reader, n.Section(), name) {
		if own := n.Entry(r.View.Reader); own.Node != nil && e.Package == own.Package {
			r.object(e.Place(), "YAML already has an entry for '"+name+"'")
		}
	}
	root := n.Project.Config.Root
	level := root.YAML.Get(n.Section())
	for _, key := range foldersOf(n) {
		level = level.Get(key)
	}
	// A key that waits for the new name is welcome, but not one that serves a folder.
	if key := level.Key(name); key != nil && (level.Key(n.Name) != nil || r.hasNodesBelow(n, name)) {
		r.object(root.File.At(key.Inner), "dbt_project.yml already has settings for '"+name+"'")
	}
}

// foldersOf returns the keys of dbt_project.yml that lead to a node's own.
func foldersOf(n *dbt.Node) []string { return n.FQN[:len(n.FQN)-1-min(len(n.Version), 1)] }

// hasNodesBelow reports whether a folder of a name stands beside a node.
func (r *renaming) hasNodesBelow(n *dbt.Node, folder string) bool {
	wanted := append(slices.Clone(foldersOf(n)), folder)
	return slices.ContainsFunc(n.Project.Nodes(r.View.Reader), func(other *dbt.Node) bool {
		folders := foldersOf(other)
		return other.Kind == n.Kind && len(folders) >= len(wanted) && slices.Equal(folders[:len(wanted)], wanted)
	})
}

// move renames a node's file, unless something else than the file's name gives the node's.
func (r *renaming) move(n *dbt.Node, name string) {
	dir, base := filepath.Split(n.Path)
	rest, ok := strings.CutPrefix(base, n.Name)
	if !ok || n.Kind == dbt.Snapshot || n.VersionEntry(n.Entry(r.View.Reader)).Get("defined_in") != nil {
		return
	}
	for _, e := range r.View.Reader.List(filepath.Dir(n.Path)) {
		// Many file systems ignore case.
		if e.Name != base && strings.EqualFold(e.Name, name+rest) && !r.byEditor {
			r.object(source.Location{}, "the file "+e.Name+" exists")
		}
	}
	r.moves = append(r.moves, Move{n.Path, dir + name + rest})
}

// editIDs changes the node's unique_id where it stands in quotes, as in graph.nodes['model.shop.orders'].
func (r *renaming) editIDs(n *dbt.Node, mentions []*workspace.Document) {
	id := regexp.MustCompile(`['"](` + regexp.QuoteMeta(n.Kind+"."+n.Package.Name+"."+n.Name) + `)(\.v\w+)?['"]`)
	for _, d := range mentions {
		for _, match := range id.FindAllStringSubmatchIndex(d.File.Text, -1) {
			if d.Project == n.Project {
				r.edit(d, source.Span{Start: match[2], End: match[3]})
			}
		}
	}
}
