package dbt

import (
	"slices"
	"strings"

	"dbtls/render/adapter"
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
		macros description raw_code constraints freshness external unrendered_config loaded_at_field loaded_at_query`) {
		all[key] = value.NewUnknown(nil, "<"+key+">", "`"+key+"` of a node is not supported")
	}
	return all
}()

func (d record) text(key, text string) { d.SetStr(key, value.S(text)) }

func constraintsOf(owner *pyyaml.Node) value.Value {
	if len(owner.Get("constraints").List()) > 0 {
		return unsupportedKeys["constraints"]
	}
	return value.NewList()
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
	return strings.TrimSpace(n.text(r).Text)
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
		default:
			d := record{value.NewDict(), withNones}
			d.text("name", ref.Name)
			d.set("package", optional(ref.Package))
			d.set("version", optional(ref.Version))
			list.Items = append(list.Items, d.Dict)
		}
	}
	return list
}

func (c *scope) describeColumns(e Entry, columns []Column, withNones bool) value.Value {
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
		d.set("data_type", given.GetStr("data_type"))
		d.set("constraints", constraintsOf(column.Node))
		d.set("quote", given.GetStr("quote"))
		d.set("config", config)
		d.set("tags", config.GetStr("tags"))
		all.SetStr(column.Name, d.Dict)
	}
	return all
}

func (c *scope) describeSource(s *Source) value.Value {
	d, settings := record{value.NewDictSize(24), true}, s.settings(c.r)
	d.set("database", settings.relation.Database())
	d.set("schema", settings.relation.Schema())
	d.text("name", s.Name)
	d.text("resource_type", "source")
	d.text("package_name", s.Package.Name)
	d.text("path", s.File.Original())
	d.text("original_file_path", s.File.Original())
	d.text("unique_id", s.ID)
	d.set("fqn", value.Strings(s.FQN))
	d.text("source_name", s.SourceName)
	d.text("source_description", s.Project.Describe(c.r, s.Group, s.Group.Node.Get("description")))
	d.text("loader", s.Group.Node.Get("loader").Text())
	d.set("identifier", settings.relation.Identifier())
	d.set("quoting", merged(mapping("database: null, schema: null, identifier: null, column: null"), settings.quoting))
	d.text("description", s.Description(c.r))
	d.SetLazy("columns", func() value.Value { return c.describeColumns(s.Entry, s.Columns(c.r), true) })
	d.set("meta", value.Clone(settings.config.GetStr("meta")))
	d.set("tags", value.Strings(slices.Compact(slices.Sorted(slices.Values(project.Texts(settings.config.GetStr("tags")))))))
	d.set("source_meta", merged(value.NewDict(), settings.groupMeta))
	d.set("config", value.Clone(settings.config))
	d.unsupported("freshness", "external", "loaded_at_field", "loaded_at_query", "unrendered_config", "created_at", "doc_blocks")
	d.set("relation_name", s.Project.Config.Adapter.NewRelation(adapter.RelationSpec{
		Database: settings.relation.Database(), Schema: settings.relation.Schema(), Identifier: settings.relation.Identifier(),
		// Unlike source(), this follows the project's quoting.
		Quoting: s.Project.Quoting().With(settings.quoting),
	}).Render())
	return d.Dict
}
