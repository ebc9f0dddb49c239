package navigate

import (
	"path/filepath"
	"slices"

	"dbtls/analysis/outline"
	"dbtls/analysis/symbol"
	"dbtls/analysis/usage"
	"dbtls/analysis/workspace"
	"dbtls/render/source"
)

// Item is a node, a table, a macro, or a file that calls one. Its place leads back to it.
type Item struct {
	outline.Item
	// Home is a file of the project that it was found in, since several projects may share the item's own file.
	Home string
}

// Call is an item with the places, all in the caller's file, at which the call is made.
type Call struct {
	Item
	Sites []source.Span
}

// Items returns what a call hierarchy starts from: what an offset names, or else the macro or node that it is in.
func Items(v workspace.View, path string, offset int) (items []Item) {
	c := newCursor(v, path, offset)
	if c == nil {
		return nil
	}
	for _, m := range c.callables() {
		items = append(items, c.itemOf(m))
	}
	return items
}

func (c *cursor) callables() []symbol.Meaning {
	all := slices.DeleteFunc(c.meanings(), func(m symbol.Meaning) bool { return !isCallable(m) })
	if m := c.around(c.From, c.offset); len(all) == 0 && isCallable(m) {
		return []symbol.Meaning{m}
	}
	return all
}

func isCallable(m symbol.Meaning) bool {
	_, def := m.Definition()
	return def != nil || m.Node != nil || m.Source != nil
}

// around returns the node or macro whose code holds an offset.
func (c *cursor) around(d *workspace.Document, offset int) symbol.Meaning {
	if n := nodeAround(c.View, d, offset); n != nil {
		return symbol.OfNode(n)
	}
	if def := usage.DefinitionAround(d, offset); def != nil {
		if name := symbol.In(d).At(def.NameSpan.Start); name != nil {
			return symbol.Resolve(c.View, d, name)
		}
	}
	return symbol.Meaning{}
}

func (c *cursor) itemOf(m symbol.Meaning) Item {
	item := Item{Home: c.From.File.Path}
	switch template, def := m.Definition(); {
	case def != nil:
		item.Item = *outline.DefinitionItem(template.File, def)
	case m.Node != nil:
		item.Item, item.Home = *outline.NodeItem(c.View, m.Node), m.Node.Project.Config.Root.File.Path
	default:
		item.Item, item.Home = *outline.TableItem(m.Source), m.Source.Project.Config.Root.File.Path
	}
	return item
}

// resume returns a cursor on an item, and what the item is. The cursor is nil if it is gone.
func resume(v workspace.View, path string, offset int, home string) (*cursor, symbol.Meaning) {
	c := newCursor(v, path, offset)
	if c == nil {
		return nil, symbol.Meaning{}
	}
	if from := v.Document(home); from != nil && from.Project != nil {
		if file, ok := from.Project.FileAt(v.Reader, path); ok {
			c.From = v.DocumentIn(from.Project, file)
		}
	}
	// A model may begin with a ref to another.
	if n := c.ownNode(); n != nil {
		return c, symbol.OfNode(n)
	}
	if all := c.callables(); len(all) > 0 {
		return c, all[0]
	}
	return nil, symbol.Meaning{}
}

// Callers returns the nodes downstream of an item's node or table, or what calls its macro.
// The item is given by the place of its name and by its Home.
func Callers(v workspace.View, path string, offset int, home string) []Call {
	c, m := resume(v, path, offset, home)
	if c == nil {
		return nil
	}
	var calls callList
	if _, def := m.Definition(); def == nil {
		for _, r := range c.ReachesTo(m) {
			if r.From.Parsed(v.Reader).Enabled && (m.Node == nil || r.To.Node.Version == m.Node.Version) {
				calls.add(c.itemOf(symbol.OfNode(r.From)), r.Origin.Span)
			}
		}
		for _, use := range c.Uses(m) {
			// A render does not see the models of another project.
			if n := nodeAround(v, use.Document, use.Span.Start); n != nil && m.Node != nil && use.Meaning.Node.Project != n.Project {
				calls.add(c.itemOf(symbol.OfNode(n)), use.Whole)
			}
		}
		return calls.list
	}
	for _, use := range c.Uses(m) {
		if use.Defines || use.Form == symbol.Entry || use.Kind == symbol.Export {
			continue
		}
		if caller := c.around(use.Document, use.Span.Start); isCallable(caller) {
			calls.add(c.itemOf(caller), use.Span)
		} else {
			f := use.Document.File
			whole := outline.Item{Name: filepath.Base(f.Path), Kind: outline.File, At: f.At(source.Span{}), Extent: source.Span{End: len(f.Text)}}
			calls.add(Item{whole, f.Path}, use.Span)
		}
	}
	return calls.list
}

// Callees returns the nodes and tables upstream of an item's node, or all that its macro calls.
func Callees(v workspace.View, path string, offset int, home string) []Call {
	c, m := resume(v, path, offset, home)
	if c == nil {
		return nil
	}
	var calls callList
	switch template, def := m.Definition(); {
	case m.Node != nil:
		for _, r := range c.Reaches(m.Node) {
			calls.add(c.itemOf(r.To), r.Origin.Span)
		}
	case def != nil && template.File == c.From.File:
		for _, o := range symbol.InTemplate(template).Within(def.Span) {
			for _, callee := range c.Meanings(c.From, &o) {
				if isCallable(callee) && !o.Defines && o.Kind != symbol.Version {
					calls.add(c.itemOf(callee), o.Span)
				}
			}
		}
	}
	return calls.list
}

// callList gathers calls by their item, in the order in which the items first come.
type callList struct {
	list   []Call
	places map[source.Location]int
}

func (l *callList) add(item Item, site source.Span) {
	i, ok := l.places[item.At]
	if !ok {
		if l.places == nil {
			l.places = map[source.Location]int{}
		}
		i, l.places[item.At], l.list = len(l.list), len(l.list), append(l.list, Call{Item: item})
	}
	if sites := l.list[i].Sites; len(sites) == 0 || sites[len(sites)-1] != site {
		l.list[i].Sites = append(sites, site)
	}
}
