package dbt

import (
	"cmp"
	"slices"
	"strings"

	"dbtls/render/project"
	"dbtls/render/pyyaml"
	"dbtls/render/snapshot"
	"dbtls/render/value"
)

// record is a dict in the making, as dbt writes one of its objects out.
type record struct {
	*value.Dict
	withNones bool
}

func (d record) set(key string, v value.Value) {
	if v != nil && v != value.None {
		d.SetStr(key, v)
	} else if d.withNones {
		d.SetStr(key, value.None)
	}
}

// unsupported sets keys that dbt has, and whose values we cannot tell.
func (d record) unsupported(keys ...string) {
	for _, key := range keys {
		d.SetStr(key, unsupportedKeys[key])
	}
}

var unsupportedKeys = func() map[string]value.Value {
	all := map[string]value.Value{}
	for key := range strings.FieldsSeq(`created_at config_call_dict unrendered_config_call_dict doc_blocks deprecation_date primary_key
		macros description raw_code external unrendered_config`) {
		all[key] = value.NewUnknown(nil, "<"+key+">", "`"+key+"` of a node is not supported")
	}
	return all
}()

func (d record) text(key, text string) { d.SetStr(key, value.S(text)) }

// The fields of dbt's objects that YAML fills in, with their defaults.
const constraintFields = `type: null, name: null, expression: null, warn_unenforced: true, warn_unsupported: true, to: null, to_columns: []`

var (
	columnConstraint = mapping(constraintFields)
	modelConstraint  = mapping(constraintFields + `, columns: []`)
	// columnFields are the keys of a column's YAML that dbt knows. It hands on any other as it is.
	columnFields = strings.Fields("name description meta data_type constraints quote config tags granularity docs tests data_tests")
)

func (c *scope) describeConstraints(e Entry, owner *pyyaml.Node, fields *value.Dict, withNones bool) value.Value {
	list := value.NewList()
	for _, item := range owner.Get("constraints").List() {
		d := record{value.NewDict(), withNones}
		given, _ := c.project.renderer(c.r, e.Package, e.File).Value(item).(*value.Dict)
		for key, fallback := range fields.All() {
			d.set(value.Str(key), cmp.Or(given.GetStr(value.Str(key)), value.Clone(fallback)))
		}
		list.Items = append(list.Items, d.Dict)
	}
	return list
}

// copyOf returns a deep copy of a config, or of a part of one.
func (d record) copyOf(v value.Value) value.Value {
	if d.withNones {
		return value.Clone(v)
	}
	switch v := v.(type) {
	case *value.List:
		list := value.NewList()
		for _, item := range v.Items {
			list.Items = append(list.Items, d.copyOf(item))
		}
		return list
	case *value.Dict:
		out := record{value.NewDictSize(v.Len()), false}
		for k, item := range v.All() {
			// Only dbt's own objects lose their Nones, not a user's dicts.
			if key := value.Str(k); key == "docs" || key == "contract" || project.IsHook(key) {
				out.set(key, d.copyOf(item))
			} else {
				out.set(key, value.Clone(item))
			}
		}
		return out.Dict
	}
	return v
}

// RawCode is the node's template, as dbt keeps it.
func (n *Node) RawCode(r *snapshot.Reader) string {
	switch {
	case n.Kind == Seed:
		return ""
	case n.Role == PropertiesFile:
		return "select * from {{ " + n.Entry(r).Node.Get("relation").Text() + " }}"
	}
	f := n.text(r)
	if block := snapshotBlock(f, n.Name); n.Kind == Snapshot && block != nil && len(block.Body) > 0 {
		return f.Text[block.Body[0].Extent().Start:block.Body[len(block.Body)-1].Extent().End]
	}
	return strings.TrimSpace(f.Text)
}

// unrenderedConfig is what the files set for a node, with the Jinja of YAML left as written.
func (p *Project) unrenderedConfig(r *snapshot.Reader, n *Node, parsed *Parsed) *value.Dict {
	config := value.NewDict()
	add := func(layer *value.Dict) {
		for k, v := range layer.All() {
			config.SetStr(hookKey(value.Str(k)), value.Clone(v))
		}
	}
	addProject := func(pkg *project.Package) {
		section, _ := pkg.YAML.Get(projectSection(pkg, n.Kind)).ToValue().(*value.Dict)
		for key, v := range settingsAlong(section, n.FQN) {
			config.SetStr(key, v)
		}
	}
	addProject(n.Package)
	patch, _ := n.Entry(r).Node.Get("config").ToValue().(*value.Dict)
	add(patch)
	for _, call := range parsed.calls {
		add(call)
	}
	if root := p.Config.Root; root.Name != n.Package.Name {
		addProject(root)
	}
	return config
}

func distinct(items []value.Value) *value.List {
	list := value.NewList()
	for _, item := range items {
		if !slices.ContainsFunc(list.Items, func(v value.Value) bool { return value.Equal(v, item) }) {
			list.Items = append(list.Items, item)
		}
	}
	return list
}

// optional is nil for an empty text.
func optional(text string) value.Value {
	if text == "" {
		return nil
	}
	return value.S(text)
}

func describeRefs(refs []Ref, fn string, withNones bool) value.Value {
	list := value.NewList()
	for _, ref := range refs {
		switch {
		case ref.Func != fn:
		case fn == "source":
			list.Items = append(list.Items, value.Strings([]string{ref.Name, ref.Table}))
		case fn == Function:
			list.Items = append(list.Items, value.Strings(slices.DeleteFunc([]string{ref.Package, ref.Name}, func(s string) bool { return s == "" })))
		default:
			d := record{value.NewDict(), withNones}
			d.text("name", ref.Name)
			d.set("package", optional(ref.Package))
			d.set("version", ref.version)
			list.Items = append(list.Items, d.Dict)
		}
	}
	return list
}

func (c *scope) describeColumns(e Entry, columns []Column, withNones, translateTypes bool) value.Value {
	all := value.NewDict()
	for _, column := range columns {
		d, config := record{value.NewDict(), withNones}, mapping("meta: {}, tags: []")
		given, _ := c.project.renderer(c.r, e.Package, e.File).Value(column.Node).(*value.Dict)
		own, _ := given.GetStr("config").(*value.Dict)
		for _, key := range []string{"meta", "tags"} {
			for _, layer := range []*value.Dict{given, own} {
				if v := layer.GetStr(key); v != nil && v != value.None {
					c.project.mergeKey(config, key, v)
				}
			}
		}
		d.text("name", column.Name)
		d.text("description", column.Description)
		d.set("meta", config.GetStr("meta"))
		if d.set("data_type", given.GetStr("data_type")); translateTypes && column.Type != "" {
			d.text("data_type", c.project.Config.Adapter.TranslateType(column.Type))
		}
		d.set("constraints", c.describeConstraints(e, column.Node, columnConstraint, withNones))
		d.set("quote", given.GetStr("quote"))
		d.set("config", config)
		d.set("tags", config.GetStr("tags"))
		d.set("granularity", given.GetStr("granularity"))
		if d.set("doc_blocks", value.NewList()); project.HasJinja(column.Node.Get("description").Text()) {
			d.unsupported("doc_blocks")
		}
		for key, v := range given.All() {
			if !slices.Contains(columnFields, value.Str(key)) {
				d.SetStr(value.Str(key), v)
			}
		}
		all.SetStr(column.Name, d.Dict)
	}
	return all
}
