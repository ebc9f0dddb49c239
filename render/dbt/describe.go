package dbt

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"

	"dbtls/render/adapter"
	"dbtls/render/project"
	"dbtls/render/pyyaml"
	"dbtls/render/snapshot"
	"dbtls/render/value"
)

// nodeValue is the node that is being rendered, with or without its keys that are None.
func (c *scope) nodeValue(withNones bool) value.Value {
	return c.describeNode(c.node, c.parsed, withNones)
}

// nodeObject is a node where dbt passes its own object, and not a dict.
type nodeObject struct{ fields value.Value }

func (nodeObject) Type() string { return "Node" }

func (o nodeObject) Attr(_ value.Thread, name string) (value.Value, error) {
	fields := o.fields.(*value.Dict)
	if name == "identifier" {
		name = "alias"
	}
	return fields.GetStr(name), nil
}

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

func (d record) constraints(owner *pyyaml.Node) {
	if d.SetStr("constraints", value.NewList()); len(owner.Get("constraints").List()) > 0 {
		d.unsupported("constraints")
	}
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

func (c *scope) describeNode(n *Node, parsed *Parsed, withNones bool) value.Value {
	d, config := record{value.NewDictSize(40), withNones}, parsed.Config
	resolved := c.pass == running
	d.set("database", parsed.database)
	d.set("schema", parsed.schema)
	d.text("name", n.Name)
	d.text("resource_type", n.Kind)
	d.text("package_name", n.Package.Name)
	d.text("path", filepath.FromSlash(n.relativePath()))
	d.text("original_file_path", n.Original())
	d.text("unique_id", n.ID)
	d.set("fqn", value.Strings(n.FQN))
	d.set("alias", parsed.alias)
	d.SetLazy("checksum", func() value.Value {
		sum, checksum := sha256.Sum256([]byte(strings.TrimSpace(n.text(c.r).Text))), record{Dict: value.NewDict()}
		checksum.text("name", "sha256")
		checksum.text("checksum", hex.EncodeToString(sum[:]))
		return checksum.Dict
	})
	d.SetLazy("config", func() value.Value { return d.copyOf(config) })
	d.SetLazy("tags", func() value.Value {
		return distinct(slices.Concat(n.generic.columnTags(), listed(config.GetStr("tags"))))
	})
	d.SetLazy("description", func() value.Value { return value.S(n.Description(c.r)) })
	d.SetLazy("columns", func() value.Value { return c.describeColumns(n.Entry(c.r), n.Columns(c.r), withNones) })
	d.SetLazy("meta", func() value.Value { return value.Clone(config.GetStr("meta")) })
	d.set("group", config.GetStr("group"))
	d.SetLazy("docs", func() value.Value { return d.copyOf(cmp.Or(config.GetStr("docs"), defaults[Model].GetStr("docs"))) })
	var patchPath, relationName value.Value
	if e := n.Entry(c.r); e.File != nil && resolved {
		file, _ := n.Project.FileAt(c.r, e.File.Path)
		patchPath = value.S(e.Package.Name + "://" + file.Original())
	}
	d.set("patch_path", patchPath)
	d.set("build_path", nil)
	d.SetLazy("unrendered_config", func() value.Value { return c.project.unrenderedConfig(c.r, n, parsed) })
	d.SetLazy("created_at", func() value.Value {
		return value.NewUnknown(nil, "<created_at>", "created_at is the time of a dbt run")
	})
	if parsed.Stored {
		relationName = parsed.Relation.Render()
	}
	d.set("relation_name", relationName)
	d.SetLazy("raw_code", func() value.Value { return value.S(n.RawCode(c.r)) })
	d.text("language", map[bool]string{false: "sql", true: "python"}[n.Python])
	d.SetLazy("refs", func() value.Value { return describeRefs(parsed.Refs, "ref", withNones) })
	d.SetLazy("sources", func() value.Value { return describeRefs(parsed.Refs, "source", withNones) })
	d.set("metrics", value.NewList())
	d.SetLazy("depends_on", func() value.Value {
		dependsOn := record{Dict: value.NewDictSize(2)}
		dependsOn.unsupported("macros")
		if n.Kind != Seed && resolved {
			dependsOn.SetStr("nodes", value.Strings(n.DependsOn(c.r)))
		} else if n.Kind != Seed {
			dependsOn.SetStr("nodes", value.NewList())
		}
		return dependsOn.Dict
	})
	d.SetLazy("contract", func() value.Value {
		return d.copyOf(cmp.Or(config.GetStr("contract"), defaults[Model].GetStr("contract")))
	})
	if n.Kind == Model {
		d.set("access", config.GetStr("access"))
		d.constraints(n.Entry(c.r).Node)
		d.set("version", n.version)
		d.set("latest_version", n.latest)
		if n.Entry(c.r).Node.Get("deprecation_date") != nil || n.VersionEntry(n.Entry(c.r)).Get("deprecation_date") != nil {
			d.unsupported("deprecation_date")
		} else {
			d.set("deprecation_date", nil)
		}
		d.set("defer_relation", nil)
		d.unsupported("primary_key")
		d.set("batch", nil)
	}
	if test := n.generic; test != nil {
		test.describe(d)
	}
	return d.Dict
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
		d.constraints(column.Node)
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
