// Package lineage cuts the part around one node out of a project's graph.
package lineage

import (
	"cmp"
	"slices"

	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/project"
	"dbtls/render/snapshot"
	"dbtls/render/source"
)

// Graph is a node with its ancestors and descendants.
type Graph struct {
	// Nodes are sorted from upstream to downstream.
	Nodes []Node
	Edges []Edge
	// Truncated tells that the limit left out nodes that are within the depth.
	Truncated bool
}

// Node is a model, seed, snapshot, source or the like. Tests are left out.
type Node struct {
	ID, Name, Kind, Package, Materialized string
	At                                    source.Location
	// Distance counts the steps from the focus, and is negative upstream.
	Distance int
	// MoreParents and MoreChildren count the neighbours that are not in the graph.
	MoreParents, MoreChildren int
}

// Edge leads from a parent to a child, by their ids.
type Edge struct{ From, To string }

// Focus returns the id of the node that a file defines, or the empty string.
func Focus(v workspace.View, path string) string {
	if d := v.Document(path); d != nil && d.Project != nil && d.Role != dbt.PropertiesFile {
		for _, n := range d.Project.NodesAt(v.Reader, path) {
			if n.Kind != dbt.Test {
				return n.ID
			}
		}
	}
	return ""
}

// Around returns at most limit nodes, the nearest to the focus. It is nil if the project of the file has no such node.
func Around(v workspace.View, path, focus string, depth, limit int) *Graph {
	d := v.Document(path)
	if d == nil || d.Project == nil {
		return nil
	}
	start, ok := find(v.Reader, d.Project, focus)
	if !ok {
		return nil
	}
	w := walk{v.Reader, d.Project.Children(v.Reader)}
	g := &Graph{}
	reached, distances := []dbt.Ref{start}, map[string]int{focus: 0}
	for i := 0; i < len(reached); i++ {
		from := distances[reached[i].ID()]
		for _, step := range []int{-1, 1} {
			if from*step < 0 || from*step >= depth {
				continue
			}
			for _, next := range w.neighbours(reached[i], step) {
				if _, seen := distances[next.ID()]; !seen && len(reached) < limit {
					reached, distances[next.ID()] = append(reached, next), from+step
				} else if !seen {
					g.Truncated = true
				}
			}
		}
	}
	for _, ref := range reached {
		n := describe(v.Reader, ref)
		n.Distance = distances[n.ID]
		for _, parent := range w.neighbours(ref, -1) {
			if _, shown := distances[parent.ID()]; shown {
				g.Edges = append(g.Edges, Edge{parent.ID(), n.ID})
			} else {
				n.MoreParents++
			}
		}
		for _, child := range w.neighbours(ref, 1) {
			if _, shown := distances[child.ID()]; !shown {
				n.MoreChildren++
			}
		}
		g.Nodes = append(g.Nodes, n)
	}
	slices.SortFunc(g.Nodes, func(a, b Node) int { return cmp.Or(a.Distance-b.Distance, cmp.Compare(a.ID, b.ID)) })
	return g
}

// find returns a ref, since that can stand for a node or for a source.
func find(r *snapshot.Reader, p *dbt.Project, id string) (dbt.Ref, bool) {
	for _, n := range p.Nodes(r) {
		if n.ID == id {
			return dbt.Ref{Node: n}, true
		}
	}
	for _, s := range p.Sources(r) {
		if s.ID == id {
			return dbt.Ref{Source: s}, true
		}
	}
	return dbt.Ref{}, false
}

type walk struct {
	r        *snapshot.Reader
	children map[string][]*dbt.Node
}

// neighbours returns each parent once for the step -1, and each child for 1.
func (w walk) neighbours(of dbt.Ref, step int) (found []dbt.Ref) {
	if step > 0 {
		for _, child := range w.children[of.ID()] {
			if child.Kind != dbt.Test {
				found = append(found, dbt.Ref{Node: child})
			}
		}
	} else if of.Node != nil {
		found = slices.DeleteFunc(of.Node.Parents(w.r), func(ref dbt.Ref) bool { return ref.ID() == "" })
	}
	slices.SortFunc(found, func(a, b dbt.Ref) int { return cmp.Compare(a.ID(), b.ID()) })
	return slices.CompactFunc(found, func(a, b dbt.Ref) bool { return a.ID() == b.ID() })
}

func describe(r *snapshot.Reader, ref dbt.Ref) Node {
	if s := ref.Source; s != nil {
		return Node{ID: s.ID, Name: s.Label(), Kind: "source", Package: s.Package.Name, At: s.Place()}
	}
	n := ref.Node
	materialized := project.Text(n.Parsed(r).Config.GetStr("materialized"))
	return Node{ID: n.ID, Name: n.Label(), Kind: n.Kind, Package: n.Package.Name, Materialized: materialized, At: n.Place(r)}
}
