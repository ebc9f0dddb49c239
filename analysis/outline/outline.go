// Package outline finds the shape of files as they are written, without rendering them:
// what they define, and what can be folded.
package outline

import (
	"cmp"
	"slices"
	"strings"

	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/pyyaml"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// Item is something that a file defines.
type Item struct {
	// Name is never blank.
	Name, Detail string
	Kind         Kind
	// At is the name, and Extent the whole definition around it.
	At       source.Location
	Extent   source.Span
	Children []*Item
}

// Kind is what an Item defines.
type Kind string

// The kinds of item.
const (
	CTE      Kind = "cte"
	Macro    Kind = "macro"
	Block    Kind = "block"
	Variable Kind = "variable"
	Docs     Kind = "docs"
	// Node is a model, a seed or the like, and Source a source or one of its tables.
	Node   Kind = "node"
	Source Kind = "source"
	Column Kind = "column"
	Var    Kind = "var"
	// Section is a top-level key of a YAML file.
	Section Kind = "section"
	// File is a whole file.
	File Kind = "file"
)

// Items returns what a file defines, as a tree in the order of the text.
func Items(v workspace.View, path string) []*Item {
	switch d := v.Document(path); {
	case d == nil:
		return nil
	case d.Template != nil:
		return nest(append(jinjaItems(d.Template), CTEs(d)...))
	default:
		return yamlItems(d)
	}
}

// DefinitionItem returns the item of a macro, test, materialization, snapshot or docs block.
func DefinitionItem(f *source.File, def *syntax.Macro) *Item {
	item := &Item{Name: def.Name, Detail: def.Tag, Kind: Macro, At: f.At(def.NameSpan), Extent: def.Span}
	switch def.Tag {
	case "macro":
		item.Detail = oneLine(f.At(def.Parens).Text())
	case "docs":
		item.Kind = Docs
	case "snapshot":
		item.Kind = Node
	}
	return item
}

func jinjaItems(t *syntax.Template) (items []*Item) {
	add := func(kind Kind, name source.Span, whole syntax.Node) {
		at := t.File.At(name)
		items = append(items, &Item{Name: oneLine(at.Text()), Kind: kind, At: at, Extent: whole.Extent()})
	}
	var addTarget func(target syntax.Expr, whole syntax.Node)
	addTarget = func(target syntax.Expr, whole syntax.Node) {
		switch target := target.(type) {
		case *syntax.Name:
			add(Variable, target.Span, whole)
		case *syntax.Tuple:
			for _, part := range target.Items {
				addTarget(part, part)
			}
		}
	}
	syntax.Inspect(t, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Macro:
			items = append(items, DefinitionItem(t.File, n))
		case *syntax.Block:
			add(Block, n.NameSpan, n)
		case *syntax.CallBlock:
			if call, ok := n.Call.(*syntax.Call); ok {
				add(Block, call.Fn.Extent(), n)
			}
		case *syntax.Set:
			addTarget(n.Target, n)
		case *syntax.SetBlock:
			addTarget(n.Target, n)
		case syntax.Expr:
			return false
		}
		return true
	})
	return slices.DeleteFunc(items, func(item *Item) bool { return item.Name == "" })
}

// nest makes each item a child of the innermost one around it.
func nest(items []*Item) []*Item {
	slices.SortStableFunc(items, func(a, b *Item) int { return outerFirst(a.Extent, b.Extent) })
	root := &Item{}
	open := []*Item{root}
	for _, item := range items {
		// CTEs in the branches of an if can leave brackets open without end.
		for len(open) > 1 && (len(open) > maxDepth || !open[len(open)-1].Extent.Covers(item.Extent)) {
			open = open[:len(open)-1]
		}
		parent := open[len(open)-1]
		parent.Children, open = append(parent.Children, item), append(open, item)
	}
	return root.Children
}

const maxDepth = 32

func outerFirst(a, b source.Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// yamlOf returns what one of dbt's YAML files holds, or nil. Those that may hold passwords are left alone.
func yamlOf(d *workspace.Document) *pyyaml.Node {
	if d.Role != dbt.PropertiesFile && d.Role != dbt.ProjectFile {
		return nil
	}
	root, _ := pyyaml.Parse(d.File)
	return root
}

// listKinds tells what the items of a YAML list are, by its key. Any other list at the top holds nodes.
var listKinds = map[string]Kind{
	"sources": Source, "tables": Source, "macros": Macro, "arguments": Variable, "versions": Node,
	"columns": Column, "entities": Column, "dimensions": Column, "measures": Column,
}

func yamlItems(d *workspace.Document) (items []*Item) {
	for _, pair := range yamlOf(d).Entries() {
		section := yamlItem(d.File, Section, pair.Key, pairSpan(pair))
		switch {
		case section == nil:
			continue
		case d.Role == dbt.PropertiesFile:
			section.Children = listItems(d.File, cmp.Or(listKinds[section.Name], Node), pair.Value)
		case section.Name == "vars":
			for _, v := range pair.Value.Entries() {
				if item := yamlItem(d.File, Var, v.Key, pairSpan(v)); item != nil && section.Extent.Covers(item.Extent) {
					section.Children = append(section.Children, item)
				}
			}
		}
		if pair.Value.Kind != pyyaml.Scalar {
			items = append(items, section)
		}
	}
	return items
}

// listItems leaves out what an alias brings in, since that is written elsewhere.
func listItems(f *source.File, kind Kind, list *pyyaml.Node) (items []*Item) {
	for _, entry := range list.List() {
		item := yamlItem(f, kind, cmp.Or(entry.Get("name"), entry.Get("v")), entry.Span)
		if item == nil || !list.Span.Covers(entry.Span) {
			continue
		}
		for _, pair := range entry.Entries() {
			if inner, ok := listKinds[pair.Key.Text()]; ok && entry.Span.Covers(pair.Value.Span) {
				item.Children = append(item.Children, listItems(f, inner, pair.Value)...)
			}
		}
		item.Detail = entry.Get("data_type").Text()
		items = append(items, item)
	}
	return items
}

func yamlItem(f *source.File, kind Kind, name *pyyaml.Node, extent source.Span) *Item {
	if text := oneLine(name.Text()); text != "" && extent.Covers(name.Inner) {
		return &Item{Name: text, Kind: kind, At: f.At(name.Inner), Extent: extent}
	}
	return nil
}

func pairSpan(pair pyyaml.Pair) source.Span {
	return source.Span{Start: pair.Key.Span.Start, End: max(pair.Key.Span.End, pair.Value.Span.End)}
}
