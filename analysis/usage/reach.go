package usage

import (
	"slices"

	"dbtls/analysis/symbol"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
)

// Reach is a ref or source call that was made while a node was rendered.
type Reach struct {
	From *dbt.Node
	// To is the node or table.
	To symbol.Meaning
	// Call is the call as the user wrote it, which may be in a macro, and Origin what led there in the node's own file.
	Call, Origin source.Location
	// Computed tells that the call does not spell the name out.
	Computed bool
}

type reachesKey struct{ compiled bool }

// Reaches returns the calls of both of dbt's passes over a node that mean something, each once.
func (s *Search) Reaches(n *dbt.Node) []Reach { return s.reaches(s.View, n, n.Compilable()) }

func (s *Search) reaches(v workspace.View, n *dbt.Node, compiled bool) []Reach {
	return snapshot.Memo(v.Reader, &n.Memos, reachesKey{compiled}, func(r *snapshot.Reader) (reaches []Reach) {
		refs, seen := n.Parents(r), map[Reach]bool{}
		if compiled {
			refs = append(refs, n.Compile(r, dbt.Request{OwnOnly: true}).Reads.Refs...)
		}
		for _, ref := range refs {
			if reach := newReach(r, n, ref); ref.ID() != "" && !seen[reach] {
				reaches, seen[reach] = append(reaches, reach), true
			}
		}
		return reaches
	})
}

func newReach(r *snapshot.Reader, n *dbt.Node, ref dbt.Ref) Reach {
	reach := Reach{From: n, To: symbol.Meaning{Kind: symbol.Table, Source: ref.Source}, Call: ref.At, Origin: ref.At}
	name := ref.Table
	if ref.Node != nil {
		reach.To, name = symbol.OfNode(ref.Node), ref.Name
	}
	if entry := ref.Frame.Entry(); entry != nil {
		reach.Origin = entry.At
	}
	for f := ref.Frame; f != nil; f = f.Parent {
		// A project may put a macro of its own in the place of ref or source.
		if f.Kind == sourcemap.Call && f.Name == ref.Func {
			reach.Call = f.At
		}
	}
	if reach.Origin.File == nil || reach.Origin.File.Path != n.Path {
		reach.Origin = n.Place(r)
	}
	// What a hook, a constraint or Python asks for is put down to a place that is no call in a template.
	file, _ := n.Project.FileAt(r, pathOf(reach.Call))
	if (file.Role == dbt.MacroFile || file.Role == dbt.NodeFile && !n.Python) && reach.Call != n.Place(r) {
		reach.Computed = !slices.ContainsFunc(symbol.InTemplate(dbt.Template(reach.Call.File)).Within(reach.Call.Span),
			func(o symbol.Occurrence) bool { return o.Kind == reach.To.Kind && o.Name == name && !o.Computed })
	}
	return reach
}

func pathOf(at source.Location) string {
	if at.File == nil {
		return ""
	}
	return at.File.Path
}

// ReachesTo returns the calls that mean a node, in any of its versions, or a table. Those of disabled nodes count too.
func (s *Search) ReachesTo(m symbol.Meaning) (all []Reach) {
	for _, p := range s.Projects() {
		wanted := s.meaningsIn(p, m)
		if len(wanted) == 0 {
			continue
		}
		name := nameOf(m)
		all = append(all, s.collect(p, func(v workspace.View, n *dbt.Node) []Reach {
			// dbt refuses a ref that its first pass did not meet, so that no other node need be compiled.
			if !slices.ContainsFunc(n.Parsed(v.Reader).Refs, func(ref dbt.Ref) bool { return ref.Name == name || ref.Table == name }) {
				return nil
			}
			return slices.DeleteFunc(slices.Clone(s.reaches(v, n, n.Compilable())), func(r Reach) bool { return !wanted[r.To] })
		})...)
	}
	return all
}

// meaningsIn returns what a project has for a node or table of any project.
func (s *Search) meaningsIn(p *dbt.Project, m symbol.Meaning) map[symbol.Meaning]bool {
	found := map[symbol.Meaning]bool{}
	add := func(other symbol.Meaning) {
		if s.Same(m, other) {
			found[other] = true
		}
	}
	switch {
	case m.Node != nil:
		for _, n := range p.Named(s.View.Reader, m.Node.Name) {
			add(symbol.OfNode(n))
		}
	case m.Source != nil:
		for _, table := range p.Sources(s.View.Reader) {
			if table.Name == m.Source.Name {
				add(symbol.Meaning{Kind: symbol.Table, Source: table})
			}
		}
	}
	return found
}

// ComputedIn returns the computed calls in a document, for every node whose render comes to them.
func (s *Search) ComputedIn(d *workspace.Document) (all []Reach) {
	switch d.Role {
	case dbt.NodeFile:
		for _, n := range d.Project.NodesAt(s.View.Reader, d.File.Path) {
			all = append(all, s.Reaches(n)...)
		}
	case dbt.MacroFile:
		all = s.collect(d.Project, func(v workspace.View, n *dbt.Node) []Reach {
			if slices.ContainsFunc(n.Parsed(v.Reader).Refs, func(ref dbt.Ref) bool { return passes(ref, d.File) }) {
				return s.reaches(v, n, false)
			}
			return nil
		})
	default:
	}
	return slices.DeleteFunc(all, func(r Reach) bool { return !r.Computed || r.Call.File != d.File })
}

// passes reports whether the way to a ref leads through a file.
func passes(ref dbt.Ref, file *source.File) bool {
	found := ref.At.File == file
	for f := ref.Frame; f != nil && !found; f = f.Parent {
		found = f.At.File == file
	}
	return found
}

func (s *Search) collect(p *dbt.Project, of func(workspace.View, *dbt.Node) []Reach) []Reach {
	nodes := p.Nodes(s.View.Reader)
	found := make([][]Reach, len(nodes))
	workspace.Each(s.View, len(nodes), func(v workspace.View, i int) {
		if v.Err() == nil {
			found[i] = of(v, nodes[i])
		}
	})
	return slices.Concat(found...)
}
