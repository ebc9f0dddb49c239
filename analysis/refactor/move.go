package refactor

import (
	"path/filepath"
	"slices"
	"strings"

	"dbtls/analysis/patch"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/pyyaml"
	"dbtls/render/snapshot"
	"dbtls/render/source"
)

// FilesMoved returns the edits that must go with files and folders that the editor is about to move.
func FilesMoved(v workspace.View, moves []Move) (*Change, error) {
	all := &Change{}
	for _, move := range moves {
		r, name := movedNode(v, move)
		if r == nil {
			r, name = movedFolder(v, move)
		}
		// An editor also asks when it carries out our own Rename, whose edits it has made by then.
		if r == nil || len(r.places)+len(r.obstacles) == 0 {
			continue
		}
		r.byEditor = true
		if err := r.finish(name); err != nil {
			return nil, err
		}
		all.merge(r.change())
	}
	return all, nil
}

// movedNode begins the rename that a file's new name amounts to. The result is nil if it is none.
func movedNode(v workspace.View, move Move) (*renaming, string) {
	d := v.Document(move.From)
	if d == nil || d.Role != dbt.NodeFile && d.Role != dbt.SeedFile {
		return nil, ""
	}
	nodes := d.Project.NodesAt(v.Reader, move.From)
	old, extension := dbt.SplitName(filepath.Base(move.From))
	name, newExtension := dbt.SplitName(filepath.Base(move.To))
	if len(nodes) != 1 || nodes[0].Kind == dbt.Snapshot || name == old || !staysNode(nodes[0], move.To) ||
		extension != newExtension && newExtension != ".sql" && newExtension != ".py" {
		return nil, ""
	}
	n, r := nodes[0], newRenaming(v, d)
	if n.Version == "" && len(r.Namesakes(n)) > 1 {
		// The name lives on in another file.
		return nil, ""
	}
	if n.Version == "" {
		r.node(n)
		return r, name
	}
	r.old, r.valid, r.withName = old, nodeName, func(string) {}
	e := n.Entry(v.Reader)
	if file := n.VersionEntry(e).Get("defined_in"); file != nil {
		r.edit(v.Document(e.File.Path), file.Inner)
	} else {
		r.object(e.File.At(n.VersionEntry(e).Get("v").Inner), "it is one version of "+n.Name+": rename that in its YAML entry, or add `defined_in: "+name+"` to the version")
	}
	return r, name
}

// staysNode reports whether dbt would still read a node's file at another path.
func staysNode(n *dbt.Node, path string) bool {
	pkg := n.Package
	return slices.ContainsFunc(slices.Concat([]string{n.Folder}, pkg.ModelPaths, pkg.SeedPaths), func(folder string) bool {
		_, ok := snapshot.Below(pkg.Path(folder), path)
		return ok
	})
}

// movedFolder begins the rename of a folder's keys in dbt_project.yml. The result is nil if the path is no folder of nodes.
func movedFolder(v workspace.View, move Move) (*renaming, string) {
	p, name := v.ProjectAt(move.From), filepath.Base(move.To)
	if p == nil || filepath.Dir(move.From) != filepath.Dir(move.To) {
		return nil, ""
	}
	root := p.Config.Root
	r := newRenaming(v, v.Document(root.File.Path))
	r.old, r.valid, r.withName = filepath.Base(move.From), nodeName, func(string) {}
	for section, folders := range map[string][]string{
		"models": root.ModelPaths, "sources": root.ModelPaths, "seeds": root.SeedPaths, "snapshots": root.SnapshotPaths,
		"data_tests": slices.Concat(root.ModelPaths, root.TestPaths), "tests": slices.Concat(root.ModelPaths, root.TestPaths),
	} {
		for _, folder := range folders {
			rest, ok := snapshot.Below(root.Path(folder), move.From)
			if !ok || rest == "" {
				continue
			}
			var above *pyyaml.Node
			level := root.YAML.Get(section).Get(root.Name)
			for _, key := range strings.Split(filepath.ToSlash(rest), "/") {
				above, level = level, level.Get(key)
			}
			if key := above.Key(r.old); key != nil && above.Key(name) == nil {
				r.edit(r.From, key.Inner)
			}
		}
	}
	return r, name
}

// merge adds the edits of another change, which touches other names.
func (c *Change) merge(other *Change) {
	for _, fix := range other.Files {
		i, ok := slices.BinarySearchFunc(c.Files, fix.File, func(f patch.Fix, file *source.File) int { return strings.Compare(f.File.Path, file.Path) })
		if !ok {
			c.Files = slices.Insert(c.Files, i, fix)
			continue
		}
		edits := append(c.Files[i].Edits, fix.Edits...)
		slices.SortStableFunc(edits, func(a, b patch.Edit) int { return a.Start - b.Start })
		c.Files[i].Edits = slices.CompactFunc(edits, func(a, b patch.Edit) bool { return a.Span == b.Span })
	}
}
