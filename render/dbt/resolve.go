package dbt

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dbtls/render/project"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/value"
)

// Ref is one call of ref(), source() or function(), with the arguments that it came to have.
type Ref struct {
	// At is the call, and Frame the way there.
	At    source.Location
	Frame *sourcemap.Frame
	Target
	// Node or Source is what it means. Both are nil before it is resolved, and if it means nothing.
	Node   *Node
	Source *Source

	// version is Target's Version as it was given: a number or a string.
	version value.Value
}

// Target is what a Ref asks for.
type Target struct {
	// Func is "ref", "source" or "function".
	Func string
	// Name is that of the node, or of the source that has the Table.
	Package, Name, Version, Table string
}

// String is the call as a user would write it.
func (t Target) String() string {
	var args []string
	for _, arg := range []string{t.Package, t.Name, t.Table} {
		if arg != "" {
			args = append(args, value.Repr(value.S(arg)))
		}
	}
	if t.Version != "" {
		args = append(args, "v="+t.Version)
	}
	return t.Func + "(" + strings.Join(args, ", ") + ")"
}

// ID is the unique_id of what the ref means, or empty.
func (ref Ref) ID() string {
	switch {
	case ref.Node != nil:
		return ref.Node.ID
	case ref.Source != nil:
		return ref.Source.ID
	}
	return ""
}

// searchOrder returns the packages in which a name is looked for. An empty one stands for any.
func (p *Project) searchOrder(fromPackage, wantedPackage string) []string {
	switch {
	case wantedPackage != "":
		return []string{wantedPackage}
	case p.Config.Flag("require_ref_searches_node_package_before_root"):
		return []string{fromPackage, p.Config.Root.Name, ""}
	}
	return []string{p.Config.Root.Name, fromPackage, ""}
}

// Resolve returns the node that ref() finds from a package. The wanted package and the version may be empty.
// With a problem, which has no place yet, the node is the disabled or ambiguous one, or nil.
func (p *Project) Resolve(r *snapshot.Reader, fromPackage, wantedPackage, name, version string) (*Node, *source.Problem) {
	return p.resolveNode(r, fromPackage, Target{Func: "ref", Package: wantedPackage, Name: name, Version: version})
}

func (p *Project) resolveNode(r *snapshot.Reader, fromPackage string, t Target) (*Node, *source.Problem) {
	named := p.Named(r, t.Name)
	var disabled *Node
	for _, pkg := range p.searchOrder(fromPackage, t.Package) {
		var found *Node
		for _, n := range named {
			fits := (t.Func == "ref" && n.Referable() || t.Func == n.Kind) &&
				(pkg == "" || pkg == n.Package.Name) && (t.Version == "" && n.Latest() || t.Version == n.Version && t.Version != "")
			switch {
			case !fits:
			case !n.Parsed(r).Enabled:
				disabled = n
			case found == nil:
				found = n
			case found.Package != n.Package && found.Parsed(r).SurelyEnabled() && n.Parsed(r).SurelyEnabled():
				return found, refProblem("ambiguous-ref", t, "the packages %s and %s both have '%s': name one, as in ref('%[1]s', '%[3]s')",
					found.Package.Name, n.Package.Name, t.Name)
			}
		}
		if found != nil {
			return found, nil
		}
	}
	switch {
	case disabled != nil:
		return disabled, refProblem("disabled-ref", t, "the %s '%s' is disabled", disabled.Kind, disabled.Label())
	case t.Func == Function:
		return nil, refProblem("unknown-ref", t, "there is no function named '%s'", t.Name)
	case t.Version != "" && slices.ContainsFunc(named, (*Node).Referable):
		return nil, refProblem("unknown-ref", t, "'%s' has no version %s", t.Name, t.Version)
	case t.Package != "":
		return nil, refProblem("unknown-ref", t, "the package %s has no model, seed or snapshot named '%s'", t.Package, t.Name)
	}
	return nil, refProblem("unknown-ref", t, "there is no model, seed or snapshot named '%s'", t.Name)
}

func refProblem(code string, t Target, format string, args ...any) *source.Problem {
	return &source.Problem{Code: code, Name: t.Name, Message: fmt.Sprintf(format, args...)}
}

// resolve fills in what a ref means, as Resolve and ResolveSource do.
func (p *Project) resolve(r *snapshot.Reader, fromPackage string, ref *Ref) (problem *source.Problem) {
	if ref.Func == "source" {
		ref.Source, problem = p.ResolveSource(r, fromPackage, ref.Name, ref.Table)
	} else {
		ref.Node, problem = p.resolveNode(r, fromPackage, ref.Target)
	}
	return problem
}

// Unseen returns why a target that was not found may exist all the same, or the empty string.
func (p *Project) Unseen(r *snapshot.Reader, t Target) string {
	switch {
	case t.Package != "" && slices.Contains(p.Config.Missing, t.Package):
		return p.Config.MissingMessage()
	case t.Package != "" && p.Config.Package(t.Package) == nil:
		return t.String() + " is in another project, which cannot be seen from here"
	case t.Package == "" && p.Config.MayLackNodes():
		return p.Config.MissingMessage()
	case slices.ContainsFunc(p.Config.Packages, func(pkg *project.Package) bool { return pkg.Broken }):
		return "dbt_project.yml has an error, so not every node is known"
	}
	// A source, a snapshot or a version may be declared in a file that cannot be read just now.
	name := cmp.Or(t.Table, t.Name)
	for _, f := range selectList(r, p.brokenFiles) {
		if strings.Contains(f.Text, name) || f.Err != nil && t.Table != "" {
			return filepath.Base(f.Path) + " has an error, and may declare " + t.String()
		}
	}
	if t.Table != "" {
		return p.unknownSourceName(r, t.Name)
	}
	return ""
}

// Parents returns the refs of the node's first pass, resolved. A node or source may be there more than once.
func (n *Node) Parents(r *snapshot.Reader) []Ref { return n.Project.parents(r, n, n.Parsed(r)) }

func (p *Project) parents(r *snapshot.Reader, n *Node, parsed *Parsed) []Ref {
	refs := slices.Clone(parsed.Refs)
	for i := range refs {
		if problem := p.resolve(r, n.Package.Name, &refs[i]); problem != nil && problem.Code == "disabled-ref" && n.Kind == Test {
			refs[i].Node, refs[i].Source = nil, nil
		}
	}
	return refs
}

// DependsOn returns the ids of the node's parents, each once, in dbt's order: sources first.
func (n *Node) DependsOn(r *snapshot.Reader) []string { return idsOf(n.Parents(r)) }

func idsOf(refs []Ref) []string {
	ids, seen := []string{}, map[string]bool{"": true}
	for _, sources := range []bool{true, false} {
		for _, ref := range refs {
			if id := ref.ID(); (ref.Source != nil) == sources && !seen[id] {
				ids, seen[id] = append(ids, id), true
			}
		}
	}
	return ids
}

// Children returns the enabled nodes that depend on each node and source, by its id. It parses the whole project.
func (p *Project) Children(r *snapshot.Reader) map[string][]*Node {
	return p.children.Share(r, func(r *snapshot.Reader) map[string][]*Node {
		nodes := p.Nodes(r)
		parents := make([][]string, len(nodes))
		snapshot.Each(r, len(nodes), func(r *snapshot.Reader, i int) {
			if n := nodes[i]; r.Context().Err() == nil {
				parents[i] = snapshot.Memo(r, &n.Memos, parentsKey{}, func(r *snapshot.Reader) parentIDs {
					if !n.Parsed(r).Enabled {
						return nil
					}
					return n.DependsOn(r)
				})
			}
		})
		children := map[string][]*Node{}
		for i, ids := range parents {
			for _, id := range ids {
				children[id] = append(children[id], nodes[i])
			}
		}
		return children
	})
}

type (
	parentsKey struct{}
	parentIDs  []string
)

// Same lets an edit that changes no ref leave the graph alone.
func (ids parentIDs) Same(other parentIDs) bool { return slices.Equal(ids, other) }

// accessProblem tells whether a model's access keeps a node from using it.
func accessProblem(from *Node, fromConfig *value.Dict, to *Node, toConfig *value.Dict, t Target) *source.Problem {
	access, group := project.Text(toConfig.GetStr("access")), project.Text(toConfig.GetStr("group"))
	restricted := from.Package.Name != to.Package.Name && to.Package.Setting("restrict-access") == value.Bool(true)
	own := fromConfig.GetStr("group")
	switch {
	case to.Kind != Model || value.IsUnknown(own):
	case access == "private" && group != "" && project.Text(own) != group:
		return refProblem("ref-access", t, "'%s' is private to the group %s", t.Name, group)
	case restricted && (access == "private" || access == "protected"):
		return refProblem("ref-access", t, "'%s' is %s, and its package %s lets others use only public models", t.Name, access, to.Package.Name)
	}
	return nil
}
