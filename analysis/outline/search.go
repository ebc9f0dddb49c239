package outline

import (
	"cmp"
	"slices"
	"strings"

	"dbtls/analysis/spelling"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/source"
)

// maxFound bounds the answer to a search. Editors ask again as the query grows.
const maxFound = 500

// describedOnly are the sections of properties files whose entries have no file of their own.
var describedOnly = []string{"exposures", "metrics", "semantic_models", "saved_queries", "unit_tests", "groups"}

// Search returns what the projects and plain templates define under a name that fits a query.
// The best fit is first, and among equals the user's own. Detail tells the sort and the package.
func Search(v workspace.View, query string) []*Item {
	type candidate struct {
		name      string
		fit       int
		installed bool
		item      func() *Item
	}
	var found []candidate
	query = strings.ToLower(strings.Join(strings.Fields(query), ""))
	for _, p := range v.Projects() {
		offer := func(name, sort, pkg string, item func() *Item) {
			if fit, ok := spelling.Match(name, query); ok {
				found = append(found, candidate{name, fit, pkg != p.Config.Root.Name, func() *Item {
					made := item()
					made.Name, made.Detail = name, sort+" in "+pkg
					return made
				}})
			}
		}
		definedIn(v, p, offer)
	}
	for _, path := range v.PlainTemplates() {
		if f := v.File(path); f == nil || v.Err() != nil || !strings.Contains(f.Text, "macro") {
			continue
		}
		d := v.Document(path)
		if d.Project != nil {
			continue
		}
		for _, item := range jinjaItems(d.Template) {
			if fit, ok := spelling.Match(item.Name, query); ok && item.Kind == Macro {
				found = append(found, candidate{item.Name, fit, false, func() *Item { item.Detail = "macro"; return item }})
			}
		}
	}
	rank := func(c candidate) int {
		if c.installed {
			return 2*c.fit + 1
		}
		return 2 * c.fit
	}
	slices.SortStableFunc(found, func(a, b candidate) int {
		return cmp.Or(rank(a)-rank(b), len(a.name)-len(b.name), strings.Compare(a.name, b.name))
	})
	var items []*Item
	seen := map[source.Location]bool{}
	for _, c := range found {
		if len(items) == maxFound {
			break
		}
		if item := c.item(); item.At.File != nil && !seen[item.At] {
			items, seen[item.At] = append(items, item), true
		}
	}
	return items
}

// definedIn offers each name of a project. An item is made only on demand, since that of a node reads its file.
func definedIn(v workspace.View, p *dbt.Project, offer func(name, sort, pkg string, item func() *Item)) {
	r := v.Reader
	named := func(kind Kind, at source.Location) func() *Item {
		return func() *Item { return &Item{Kind: kind, At: at, Extent: at.Span} }
	}
	for _, n := range p.Nodes(r) {
		offer(n.Label(), n.Kind, n.Package.Name, func() *Item { return NodeItem(v, n) })
	}
	for _, s := range p.Sources(r) {
		offer(s.Label(), "source", s.Package.Name, named(Source, s.Place()))
	}
	for _, pkg := range p.Config.Packages {
		for _, m := range p.Macros(r).In(pkg.Name) {
			offer(m.Def.Name, m.Def.Tag, pkg.Name, named(Macro, m.Place()))
		}
	}
	for _, d := range p.Docs(r) {
		offer(d.Name, "docs", d.Package, named(Docs, d.At))
	}
	for name, variable := range p.Vars(p.Config.Root.Name) {
		offer(name, "var", p.Config.Root.Name, named(Var, variable.At))
	}
	for _, section := range describedOnly {
		for _, e := range p.Entries(r, section) {
			offer(e.Name, section, e.Package.Name, named(Node, e.Place()))
		}
	}
}

// NodeItem returns the item of a node.
func NodeItem(v workspace.View, n *dbt.Node) *Item {
	at := n.Place(v.Reader)
	item := &Item{Name: n.Label(), Detail: n.Kind + " in " + n.Package.Name, Kind: Node, At: at, Extent: at.Span}
	if at.Len() == 0 {
		item.Extent.End = len(at.File.Text)
	}
	return item
}

// TableItem returns the item of a source's table.
func TableItem(s *dbt.Source) *Item {
	return &Item{Name: s.Label(), Detail: "source in " + s.Package.Name, Kind: Source, At: s.Place(), Extent: s.Place().Span}
}
