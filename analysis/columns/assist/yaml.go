package assist

import (
	"regexp"
	"slices"
	"strings"

	"dbtls/analysis/columns"
	"dbtls/analysis/columns/scope"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/pyyaml"
	"dbtls/render/source"
)

// inProperties is a cursor in the entry of a model, seed, snapshot or source table.
type inProperties struct {
	table columns.Table
	// nodes run from the root to the cursor.
	nodes []*pyyaml.Node
}

func propertiesAt(v workspace.View, d *workspace.Document, f *source.File, offset int) (p inProperties, ok bool) {
	root, _ := pyyaml.Parse(f)
	if p.nodes = root.PathAt(offset); len(p.nodes) < 3 {
		return p, false
	}
	section, name := p.keyAt(1), p.nodes[2].Get("name").Text()
	if section == "sources" && len(p.nodes) > 4 && p.keyAt(3) == "tables" {
		p.table.Source, _ = d.Project.ResolveSource(v.Reader, d.Package.Name, name, p.nodes[4].Get("name").Text())
	} else if slices.Contains([]string{"models", "seeds", "snapshots"}, section) {
		version := ""
		if len(p.nodes) > 4 && p.keyAt(3) == "versions" {
			version = p.nodes[4].Get("v").Text()
		}
		p.table.Node, _ = d.Project.Resolve(v.Reader, d.Package.Name, "", name, version)
	}
	return p, p.table != columns.Table{}
}

// keyAt returns the key under which the node at a depth stands, or nothing.
func (p inProperties) keyAt(depth int) string {
	if depth < 1 {
		return ""
	}
	for _, pair := range p.nodes[depth-1].Entries() {
		if pair.Value == p.nodes[depth] {
			return pair.Key.Text()
		}
	}
	return ""
}

// declaresColumn reports whether the cursor is on the name of an item of `columns:`.
func (p inProperties) declaresColumn() bool {
	last := len(p.nodes) - 1
	return p.keyAt(last) == "name" && p.keyAt(last-2) == "columns"
}

// declaredAt returns the column that YAML names at a cursor, if its table has it.
func declaredAt(v workspace.View, path string, offset int) (*scope.Column, source.Span, bool) {
	d := v.Document(path)
	if d == nil || d.Role != dbt.PropertiesFile {
		return nil, source.Span{}, false
	}
	p, ok := propertiesAt(v, d, d.File, offset)
	if !ok || !p.declaresColumn() {
		return nil, source.Span{}, false
	}
	name := p.nodes[len(p.nodes)-1]
	c := p.table.Scope(v.Reader).Find(name.Text())
	return c, name.Inner, c != nil
}

var refCall = regexp.MustCompile(`^\s*(ref|source)\(\s*['"]([^'"]+)['"](?:\s*,\s*['"]([^'"]+)['"])?`)

func (c *completion) inYAML(d *workspace.Document) {
	// The file itself may parse only with the marker in it.
	if _, problem := pyyaml.Parse(d.File); problem != nil {
		c.view = c.view.WithText(c.path, c.marked)
	}
	p, ok := propertiesAt(c.view, d, source.NewFile(c.path, c.marked), c.at+1)
	if !ok {
		return
	}
	c.bare = true
	last := len(p.nodes) - 1
	key := p.keyAt(last)
	if p.nodes[last-1].Kind == pyyaml.Sequence {
		key = p.keyAt(last - 1)
	}
	switch to := p.nodes[last-1].Get("to"); {
	case p.nodes[last].Text() != marker:
	case p.declaresColumn():
		c.addTable(p.table)
		declared := map[string]bool{}
		for _, item := range p.nodes[last-2].List() {
			declared[strings.ToLower(item.Get("name").Text())] = true
		}
		// An open list also has what YAML declares, and so the half-typed name.
		typing := d.File.Text[c.at : len(d.File.Text)-(len(c.marked)-c.at-len(marker))]
		complete := p.table.Columns(c.view.Reader).Complete
		c.items = slices.DeleteFunc(c.items, func(item Item) bool {
			return declared[strings.ToLower(item.Label)] || !complete && strings.EqualFold(item.Label, typing)
		})
	case key == "field" && to != nil:
		if t := referred(c.view, d, to.Text()); t != (columns.Table{}) {
			c.addTable(t)
		}
	case key == "columns" && last-1 == p.ownColumnsDepth():
	case takesColumns.MatchString(key):
		c.addTable(p.table)
	}
}

// ownColumnsDepth is the depth of the entry's own `columns:`, whose items are mappings.
func (p inProperties) ownColumnsDepth() int {
	if p.table.Source != nil || p.keyAt(3) == "versions" {
		return 5
	}
	return 3
}

// referred returns the table of a call of ref() or source() in YAML.
func referred(v workspace.View, d *workspace.Document, call string) (t columns.Table) {
	switch m := refCall.FindStringSubmatch(call); {
	case m == nil:
	case m[1] == "source":
		t.Source, _ = d.Project.ResolveSource(v.Reader, d.Package.Name, m[2], m[3])
	case m[3] != "":
		t.Node, _ = d.Project.Resolve(v.Reader, d.Package.Name, m[2], m[3], "")
	default:
		t.Node, _ = d.Project.Resolve(v.Reader, d.Package.Name, "", m[2], "")
	}
	return t
}
