package assist

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dbtls/analysis/columns"
	"dbtls/analysis/columns/scope"
	"dbtls/analysis/patch"
	"dbtls/analysis/sql"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/pyyaml"
	"dbtls/render/source"
)

// Update is a change to a properties file. It only inserts and removes lines of columns, so comments and layout stay.
type Update struct {
	patch.Fix
	// Create tells that the file does not exist yet. Its text is then empty.
	Create bool
}

// Updates returns the ways to bring YAML into line with the columns of the node at a cursor:
// one that adds those that it lacks, and one that removes those that are gone.
func Updates(v workspace.View, path string, offset int) (updates []Update) {
	t, ok := tableAt(v, path, offset)
	if !ok {
		return nil
	}
	l := t.Columns(v.Reader)
	w := &writer{table: t, columns: l.Columns}
	if t.Source != nil {
		w.file, w.entry = t.Source.Entry.File, t.Source.Entry.Node
	} else {
		e := t.Node.Entry(v.Reader)
		w.file, w.entry = e.File, e.Node
	}
	create := false
	if w.entry == nil {
		if w.file, create = homeOf(v, t.Node); w.file == nil {
			return nil
		}
	}
	// Versions share their columns, and so do entries with an anchor.
	if list := w.entry.Get("columns"); w.entry.Get("versions") != nil || w.isShared(list) || w.isShared(w.entry) {
		return nil
	}
	offer := func(edits []patch.Edit, format string, count int) {
		fix := patch.Fix{File: w.file, Edits: edits, Title: fmt.Sprintf(format, scope.CountColumns(count), t.Name(), filepath.Base(w.file.Path))}
		if _, problem := pyyaml.Parse(source.NewFile(w.file.Path, fix.Apply())); len(edits) > 0 && problem == nil {
			updates = append(updates, Update{fix, create})
		}
	}
	edits, count := w.additions()
	offer(edits, "Write %s of %s to %s", count)
	if l.Complete && l.Origin != columns.FromCatalog {
		edits, count = w.removals()
		offer(edits, "Remove %s that %s does not have from %s", count)
	}
	return updates
}

// tableAt returns the table that a file defines, or that its YAML describes at a cursor, if it is the user's own.
func tableAt(v workspace.View, path string, offset int) (columns.Table, bool) {
	d := v.Document(path)
	if d == nil || d.Project == nil || d.IsInstalled() {
		return columns.Table{}, false
	}
	if d.Role == dbt.PropertiesFile {
		p, ok := propertiesAt(v, d, d.File, offset)
		return p.table, ok
	}
	if nodes := d.Project.NodesAt(v.Reader, path); len(nodes) == 1 && nodes[0].Referable() {
		return columns.Table{Node: nodes[0]}, true
	}
	return columns.Table{}, false
}

// homeOf returns the file for a node's first entry: one in its folder that describes several of its kind,
// or else one of its own. It is nil while a file there has an error, since that may hold the entry.
func homeOf(v workspace.View, n *dbt.Node) (home *source.File, create bool) {
	dir := filepath.Dir(n.Path)
	for _, file := range n.Project.Files(v.Reader) {
		if file.Role != dbt.PropertiesFile || file.Package != n.Package {
			continue
		}
		f := v.File(file.Path)
		if f == nil {
			continue
		}
		root, problem := pyyaml.Parse(f)
		if problem != nil && strings.Contains(f.Text, n.Name) {
			return nil, false
		}
		entries := root.Get(n.Section()).List()
		if home == nil && filepath.Dir(f.Path) == dir && len(entries) > 0 && !strings.Contains(filepath.Base(f.Path), entries[0].Get("name").Text()+".") {
			home = f
		}
	}
	own := filepath.Join(dir, n.Name+".yml")
	switch {
	case home != nil:
		return home, false
	case v.File(own) != nil:
		return v.File(own), false
	}
	return source.NewFile(own, ""), true
}

// writer words the edits to one entry, in the style of its file.
type writer struct {
	table   columns.Table
	columns []columns.Column
	file    *source.File
	// entry is nil if the file has none for the table yet.
	entry *pyyaml.Node
}

func (w *writer) isShared(n *pyyaml.Node) bool {
	return n != nil && n.Span.Len() > 0 && (strings.ContainsAny(w.file.Text[n.Span.Start:n.Span.Start+1], "&*") || !w.entry.Span.Covers(n.Span))
}

func nameOf(item *pyyaml.Node) string {
	return strings.ToLower(sql.Unquote(item.Get("name").Text()))
}

// additions puts each column that YAML lacks after the one that it follows in the table.
func (w *writer) additions() (edits []patch.Edit, count int) {
	list := w.entry.Get("columns")
	declared := map[string]*pyyaml.Node{}
	for _, item := range list.List() {
		declared[nameOf(item)] = item
	}
	typed := len(declared) == 0 || slices.ContainsFunc(list.List(), func(item *pyyaml.Node) bool { return item.Get("data_type") != nil })
	after := map[*pyyaml.Node][]mapping{}
	var previous *pyyaml.Node
	for _, c := range w.columns {
		if item := declared[strings.ToLower(c.Name)]; item != nil {
			previous = item
			continue
		}
		after[previous] = append(after[previous], w.column(c, typed))
		count++
	}
	switch {
	case count == 0:
		return nil, 0
	case len(declared) > 0:
		return w.insertItems(list, after), count
	case w.entry != nil:
		return w.setList(w.entry, "columns", after[nil]), count
	}
	entry := []mapping{{{key: "name", value: scalar(w.table.Node.Name)}, {key: "columns", items: after[nil]}}}
	root, _ := pyyaml.Parse(w.file)
	if list := root.Get(w.table.Node.Section()); len(list.List()) > 0 {
		return w.insertItems(list, map[*pyyaml.Node][]mapping{list.Items[len(list.Items)-1]: entry}), count
	}
	return w.setList(root, w.table.Node.Section(), entry), count
}

func (w *writer) column(c columns.Column, typed bool) mapping {
	name := w.table.Dialect().Spell(c.Name)
	m := mapping{{key: "name", value: scalar(name)}}
	if !strings.EqualFold(name, c.Name) {
		m = mapping{{key: "name", value: scalar(c.Name)}, {key: "quote", value: "true"}}
	}
	if typed && c.Type != "" {
		m = append(m, field{key: "data_type", value: scalar(strings.ToLower(c.Type))})
	}
	return m
}

// removals takes out the lines of the columns that the table lacks, but not those that hold only a comment.
func (w *writer) removals() (edits []patch.Edit, count int) {
	list, has := w.entry.Get("columns"), map[string]bool{}
	for _, c := range w.columns {
		has[strings.ToLower(c.Name)] = true
	}
	for _, item := range list.List() {
		name, _, _ := strings.Cut(nameOf(item), ".")
		if w.isFlow(list) || name == "" || has[name] || has[nameOf(item)] || strings.Contains(name, "{") {
			continue
		}
		count++
		first := w.file.LineAt(w.dashOf(item))
		last := w.file.LineAt(w.endOf(item))
		for line := first; line <= last; line++ {
			span := w.file.Line(line)
			text := w.file.At(span).Text()
			comment := span.Start + len(text) - len(strings.TrimLeft(text, " "))
			// In a block of text, a line that starts with # is a part of the text.
			if inside := item.PathAt(comment); !strings.HasPrefix(w.file.Text[comment:], "#") || len(inside) > 0 && inside[len(inside)-1].Kind == pyyaml.Scalar {
				edits = append(edits, patch.Edit{Span: source.Span{Start: span.Start, End: w.file.Line(line + 1).Start}})
			}
		}
	}
	return edits, count
}
