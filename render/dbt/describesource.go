package dbt

import (
	"cmp"
	"slices"

	"dbtls/render/adapter"
	"dbtls/render/project"
	"dbtls/render/pyyaml"
	"dbtls/render/value"
)

// describeSource returns a source's table as `graph` has it.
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
	field, query := c.loadedAt(s)
	d.set("loaded_at_field", field)
	d.set("loaded_at_query", query)
	d.set("freshness", c.freshness(s))
	if d.set("external", nil); s.Entry.Node.Get("external") != nil {
		d.unsupported("external")
	}
	d.text("description", s.Description(c.r))
	d.SetLazy("columns", func() value.Value { return c.describeColumns(s.Entry, s.Columns(c.r), true, false) })
	d.set("meta", value.Clone(settings.config.GetStr("meta")))
	d.set("source_meta", merged(value.NewDict(), settings.groupMeta))
	d.set("tags", value.Strings(slices.Compact(slices.Sorted(slices.Values(project.Texts(settings.config.GetStr("tags")))))))
	config := value.Clone(settings.config).(*value.Dict)
	for _, key := range []string{"freshness", "loaded_at_field", "loaded_at_query", "tags"} {
		config.SetStr(key, value.Clone(d.GetStr(key)))
	}
	d.set("config", config)
	d.unsupported("unrendered_config", "created_at", "doc_blocks")
	d.set("relation_name", s.Project.Config.Adapter.NewRelation(adapter.RelationSpec{
		Database: settings.relation.Database(), Schema: settings.relation.Schema(), Identifier: settings.relation.Identifier(),
		// Unlike source(), this follows the project's quoting.
		Quoting: s.Project.Quoting().With(settings.quoting),
	}).Render())
	return d.Dict
}

// property returns what an entry gives for a key, beside its `config:` or in it, or nil if it has no such key.
func property(e Entry, key string) *pyyaml.Node {
	return cmp.Or(e.Node.Get(key), e.Node.Get("config").Get(key))
}

// loadedAt returns the column and the query that tell when a table was loaded. A table that names a column has no use for its source's query.
func (c *scope) loadedAt(s *Source) (field, query value.Value) {
	groups, tables := s.layers(c.r)
	find := func(key string, layers ...[]Entry) value.Value {
		for _, e := range slices.Backward(slices.Concat(layers...)) {
			if node := property(e, key); node != nil && key == "loaded_at_query" {
				return node.ToValue()
			} else if node != nil {
				return c.project.renderer(c.r, e.Package, e.File).Value(node)
			}
		}
		return nil
	}
	if field = find("loaded_at_field", tables); field != nil {
		return field, find("loaded_at_query", tables)
	}
	return find("loaded_at_field", groups), find("loaded_at_query", groups, tables)
}

var noFreshness = mapping(`warn_after: {count: null, period: null}, error_after: {count: null, period: null}, filter: null`)

// freshness merges a table's thresholds with its source's. A null takes away what stands before it.
func (c *scope) freshness(s *Source) value.Value {
	groups, tables := s.layers(c.r)
	base := value.NewDict()
	c.project.applyProjectConfig(base, s.Package, "sources", s.FQN)
	c.project.applyProjectConfig(base, c.project.Config.Root, "sources", s.FQN)
	if base.GetStr("freshness") != nil || len(groups) > 1 {
		return value.NewUnknown(nil, "<freshness>", "`freshness` from dbt_project.yml or an override is not supported")
	}
	isSet := func(v value.Value) bool {
		threshold, _ := v.(*value.Dict)
		return cmp.Or(threshold.GetStr("count"), value.None) != value.None && cmp.Or(threshold.GetStr("period"), value.None) != value.None
	}
	all, off := value.Clone(noFreshness).(*value.Dict), false
	for _, e := range slices.Concat(groups, tables) {
		for _, node := range []*pyyaml.Node{e.Node.Get("freshness"), e.Node.Get("config").Get("freshness")} {
			given := c.project.renderer(c.r, e.Package, e.File).Value(node)
			more, isDict := given.(*value.Dict)
			switch {
			case value.IsUnknown(given):
				return given
			case node != nil && !isDict:
				all, off = value.Clone(noFreshness).(*value.Dict), true
			case !off || isSet(more.GetStr("warn_after")) || isSet(more.GetStr("error_after")):
				off = false
				for _, key := range []string{"warn_after", "error_after"} {
					if v := more.GetStr(key); isSet(v) {
						all.SetStr(key, merged(noFreshness.GetStr(key).(*value.Dict), v.(*value.Dict)))
					} else if v == value.None {
						all.SetStr(key, v)
					}
				}
				if filter := more.GetStr("filter"); filter != nil && filter != value.None {
					all.SetStr("filter", filter)
				}
			}
		}
	}
	if off {
		return value.None
	}
	return all
}
