package navigate

import (
	"slices"
	"strings"

	"dbtls/analysis/columns/assist"
	"dbtls/analysis/symbol"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// Link leads from some text at the cursor to a place.
type Link struct {
	From source.Span
	To   source.Location
}

// definers are asked in turn, until one has an answer.
var definers = []func(*cursor) []Link{
	(*cursor).toProperties,
	(*cursor).toMeaning,
	(*cursor).toListedNode,
	(*cursor).toContextKey,
	(*cursor).toColumn,
}

// Definition returns where the thing at an offset is defined. From a definition, it leads on to the YAML that describes it.
func Definition(v workspace.View, path string, offset int) []Link {
	if c := newCursor(v, path, offset); c != nil {
		for _, find := range definers {
			if links := find(c); len(links) > 0 {
				return links
			}
		}
	}
	return nil
}

// linksTo leaves out the places that have no file.
func (c *cursor) linksTo(places ...source.Location) (links []Link) {
	for _, at := range places {
		if at.File != nil {
			links = append(links, Link{c.origin(), at})
		}
	}
	return links
}

func (c *cursor) toColumn() []Link {
	if from, at := assist.Definition(c.View, c.From.File.Path, c.offset); at.File != nil {
		return []Link{{from, at}}
	}
	return nil
}

// toProperties leads from a node or macro to its YAML entry.
func (c *cursor) toProperties() []Link {
	if c.From.Role == dbt.PropertiesFile || !c.isOnOwnNode() && (c.name == nil || !c.name.Defines) {
		return nil
	}
	for _, m := range c.meanings() {
		switch {
		case m.Node != nil:
			e := m.Node.Entry(c.View.Reader)
			if version := m.Node.VersionEntry(e).Get("v"); version != nil {
				return c.linksTo(e.File.At(version.Inner))
			}
			return c.linksTo(e.Place())
		case m.Macro != nil:
			for _, e := range c.From.Project.EntriesNamed(c.View.Reader, "macros", m.Macro.Name) {
				if e.Package.Name == m.Macro.Package {
					return c.linksTo(e.Place())
				}
			}
		}
	}
	return nil
}

func (c *cursor) toMeaning() (links []Link) {
	if c.name == nil || c.isOnOwnNode() {
		return nil
	}
	meanings := c.meanings()
	if !c.name.Computed {
		meanings = meanings[:min(1, len(meanings))]
	}
	for _, m := range meanings {
		links = append(links, c.linksTo(c.placesOf(m)...)...)
	}
	return links
}

func (c *cursor) placesOf(m symbol.Meaning) (places []source.Location) {
	p, r := c.From.Project, c.View.Reader
	switch m.Kind {
	case symbol.Node, symbol.Function:
		places = append(places, m.Node.Place(r))
	case symbol.Table:
		places = append(places, m.Source.Place())
	case symbol.Macro:
		places = append(places, m.Macro.Place())
	case symbol.Doc:
		places = append(places, m.Doc.At)
	case symbol.Variable:
		places = append(places, m.Local.At)
	case symbol.Var:
		places = append(places, p.Vars(c.From.Package.Name)[m.Name].At)
	case symbol.Template:
		places = append(places, c.View.File(m.Name).At(source.Span{}))
	case symbol.Source:
		for _, e := range p.EntriesNamed(r, "sources", m.Name) {
			places = append(places, e.Place())
		}
	case symbol.Package:
		if pkg := p.Config.Package(m.Name); pkg != nil {
			places = append(places, dbt.Entry{File: pkg.File, Node: pkg.YAML}.Place())
		}
	case symbol.Attribute:
		places = append(places, c.member(m))
	case symbol.Block:
		places = append(places, c.inheritedBlock(m.Name))
	default:
	}
	return places
}

// member returns where a variable's attribute first gets a value: in namespace(), dict() or {}, or else by a set.
func (c *cursor) member(m symbol.Meaning) source.Location {
	_, name, _ := strings.Cut(m.Name, ".")
	if f := symbol.In(c.From).FragmentAt(m.Local.At.Start); f != nil && f.Base == 0 && m.Local.Binder == symbol.BySet {
		switch first := m.Local.Value.(type) {
		case *syntax.Call:
			i := slices.IndexFunc(first.Args, func(arg *syntax.Arg) bool { return arg.Name == name })
			if callee := syntax.DottedName(first.Fn); i >= 0 && (callee == "namespace" || callee == "dict") {
				return c.From.File.At(first.Args[i].NameSpan)
			}
		case *syntax.Dict:
			for _, pair := range first.Pairs {
				if key, ok := pair.Key.(*syntax.String); ok && key.Value == name {
					return c.From.File.At(key.Inner)
				}
			}
		}
	}
	for _, use := range c.UsesIn(c.From, m) {
		if use.Defines {
			return use.At()
		}
	}
	return source.Location{}
}

// inheritedBlock returns the block of a name in the nearest template that the cursor's extends.
func (c *cursor) inheritedBlock(name string) source.Location {
	seen := map[*source.File]bool{c.From.File: true}
	for d := c.parentOf(c.From); d != nil && !seen[d.File]; d = c.parentOf(d) {
		seen[d.File] = true
		for _, o := range symbol.In(d).Occurrences {
			if o.Kind == symbol.Block && o.Name == name {
				return d.File.At(o.Span)
			}
		}
	}
	return source.Location{}
}

func (c *cursor) parentOf(d *workspace.Document) *workspace.Document {
	if d.Template == nil {
		return nil
	}
	for _, s := range d.Template.Body {
		if tag, ok := s.(*syntax.Extends); ok {
			if path, ok := tag.Template.(*syntax.String); ok {
				return symbol.FindTemplate(c.View, d, path.Value)
			}
		}
	}
	return nil
}

// toListedNode leads from a string that ends up in a computed ref, such as an item of the list that a loop goes over.
func (c *cursor) toListedNode() (links []Link) {
	n := c.ownNode()
	if n == nil || c.From.Template == nil {
		return nil
	}
	path := syntax.PathAt(c.From.Template, c.offset)
	text, ok := path[len(path)-1].(*syntax.String)
	if !ok {
		return nil
	}
	for _, r := range c.Reaches(n) {
		if r.Computed && (r.To.Node != nil && r.To.Node.Name == text.Value || r.To.Source != nil && r.To.Source.Name == text.Value) {
			if link := (Link{text.Inner, c.placesOf(r.To)[0]}); !slices.Contains(links, link) {
				links = append(links, link)
			}
		}
	}
	return links
}

// toContextKey leads from a name in a plain template to each place where the context gives it.
func (c *cursor) toContextKey() (links []Link) {
	if c.From.Project != nil || c.name == nil || c.name.Kind != symbol.Global && c.name.Owner == "" {
		return nil
	}
	path := strings.Split(strings.TrimPrefix(c.name.Owner+"."+c.name.Name, "."), ".")
	// A variable stands for the part of the context that it is set to, or loops over.
	for local := c.name.Local; local != nil; {
		path = append(strings.Split(syntax.DottedName(local.Value), "."), path[1:]...)
		if path[0] == "" {
			return nil
		}
		root := symbol.In(c.From).At(local.Value.Extent().Start)
		if root == nil || root.Local != nil && root.Local.At.Start >= local.At.Start {
			return nil
		}
		local = root.Local
	}
	last := len(path) - 1
	for _, key := range c.View.Plain(c.From.File.Path).Keys(path[:last]...) {
		if key.Name == path[last] && !slices.Contains(links, Link{c.origin(), key.At}) {
			links = append(links, c.linksTo(key.At)...)
		}
	}
	return links
}

// Implementations returns the macros that the macro at an offset dispatches to, or stands beside as a target:
// the active one first. Those of a model are its versions.
func Implementations(v workspace.View, path string, offset int) (links []Link) {
	c := newCursor(v, path, offset)
	if c == nil {
		return nil
	}
	all := c.meanings()
	switch {
	case len(all) == 0 || c.name != nil && (c.name.Computed || c.name.Form == symbol.Dispatched):
	case all[0].Macro != nil:
		all = c.targetsOf(all[0])
	case all[0].Node != nil:
		for _, n := range c.Namesakes(all[0].Node) {
			if n != all[0].Node {
				all = append(all, symbol.OfNode(n))
			}
		}
	default:
		return nil
	}
	for _, m := range all {
		links = append(links, c.linksTo(c.placesOf(m)...)...)
	}
	return links
}

// targetsOf returns the macro itself if it has no part in a dispatch.
func (c *cursor) targetsOf(m symbol.Meaning) (targets []symbol.Meaning) {
	macros := c.From.Project.Macros(c.View.Reader)
	add := func(found []*dbt.Macro) {
		for _, macro := range found {
			if target := symbol.OfMacro(macro); !slices.Contains(targets, target) {
				targets = append(targets, target)
			}
		}
	}
	_, stem, isTarget := strings.Cut(m.Macro.Name, "__")
	if isTarget {
		for _, use := range c.Uses(m) {
			if use.Form == symbol.Dispatched && use.Document.Project == c.From.Project {
				add(c.DispatchTargets(use.Document, use.Occurrence))
			}
		}
		if found := macros.Dispatch(c.From.Package.Name, stem, "dbt"); len(targets) == 0 && slices.Contains(found, m.Macro) {
			add(found)
		}
	}
	if len(targets) == 0 {
		for _, o := range symbol.InTemplate(m.Macro.Template).Within(m.Macro.Def.Span) {
			if o.Kind == symbol.Macro && o.Form == symbol.Dispatched {
				add(macros.Dispatch(c.From.Package.Name, o.Name, o.Package))
			}
		}
	}
	if len(targets) == 0 {
		return []symbol.Meaning{m}
	}
	return targets
}
