package adapter

import (
	"strings"

	"dbtls/render/value"
)

// Attr implements value.HasAttrs.
func (r *Relation) Attr(t value.Thread, name string) (value.Value, error) {
	rules := &r.adapter.relation
	if v := r.field(name); v != nil {
		return v, nil
	}
	if method := relationMethod(name); method != nil {
		return &value.Func{Name: name, SeesUnknowns: true, Fn: func(t value.Thread, args value.Args) (value.Value, error) {
			return method(*r, t, args)
		}}, nil
	}
	if rules.members.has(name) {
		if v := r.ownMember(name); v != nil {
			return v, nil
		}
	}
	return (&relationClass{r.adapter, r.adapter.Quoting}).Attr(t, name)
}

// field returns an attribute that is no method, or nil.
func (r *Relation) field(name string) value.Value {
	rules := &r.adapter.relation
	switch name {
	case "database":
		return r.Database()
	case "schema":
		return r.Schema()
	case "identifier", "name", "table":
		return r.Identifier()
	case "path":
		return &record{"Path", partsDict(r.path)}
	case "type":
		if r.kind == "" {
			return value.None
		}
		return value.S(r.kind)
	case "quote_policy":
		return &record{"Policy", r.quoting.Dict()}
	case "include_policy":
		return &record{"Policy", r.include.Dict()}
	case "quote_character":
		return value.S(r.quoteChar)
	case "dbt_created":
		return value.Bool(r.dbtCreated)
	case "limit":
		return r.limit
	case "require_alias":
		return value.Bool(rules.needsAlias)
	case "catalog", "event_time_filter":
		return value.None
	case "information_schema_view":
		return r.infoView
	case "is_table", "is_view", "is_cte", "is_function":
		return value.Bool(r.kind == name[len("is_"):])
	case "is_materialized_view":
		return value.Bool(r.kind == "materialized_view" || r.kind == "dynamic_table")
	case "is_pointer":
		return value.Bool(r.kind == "pointer_table")
	case "can_be_renamed":
		return value.Bool(rules.renameable.has(r.kind) && !r.isIceberg())
	case "can_be_replaced":
		return value.Bool(rules.replaceable.has(r.kind))
	}
	if v, ok := r.fields[name]; ok {
		return v
	}
	return rules.fields[name]
}

func (r *Relation) isIceberg() bool { return textOf(r.fields["table_format"]) == "ICEBERG" }

// ownMember returns an attribute that only some adapters have.
func (r *Relation) ownMember(name string) value.Value {
	changed := *r
	switch name {
	case "project":
		return r.Database()
	case "dataset":
		return r.Schema()
	case "is_dynamic_table", "is_streaming_table":
		return value.Bool(r.kind == name[len("is_"):])
	case "needs_to_drop":
		return function(name, func(t value.Thread, args value.Args) (value.Value, error) {
			if args.Get(0, "old_relation") == value.None {
				return no, nil
			}
			return t.Unknown("<needs_to_drop()>", "needs_to_drop() depends on what is in the warehouse"), nil
		})
	case "is_iceberg_format":
		return value.Bool(r.isIceberg())
	case "relation_max_name_length":
		return returning(name, value.Int(r.adapter.relation.maxName))
	case "is_hive_metastore":
		if u, ok := r.Database().(*value.Unknown); ok {
			return u.Derive(nil, "", ".is_hive_metastore")
		}
		inMetastore := r.Database() == value.None || strings.EqualFold(textOf(r.Database()), "hive_metastore")
		return returning(name, value.Bool(inMetastore && !value.Truth(r.field("temporary"))))
	case "render_hive":
		changed.quoteChar, changed.include = "`", Policy{Schema: true, Identifier: true}
		return returning(name, changed.Render())
	case "render_pure":
		changed.quoteChar = ""
		return returning(name, changed.Render())
	case "as_case_sensitive":
		for i, part := range r.path {
			if text := textOf(part); text != "" && r.include.parts()[i] && !r.quoting.parts()[i] {
				changed.path[i] = value.S(strings.ToUpper(text))
			}
		}
		return returning(name, &changed)
	}
	return nil
}

// Item implements value.Mapping: dbt's relations pass the `mapping` test, and have their attributes as items.
func (r *Relation) Item(t value.Thread, key value.Value) (value.Value, error) {
	return r.Attr(t, textOf(key))
}

// Keys implements value.Mapping. A relation lists none.
func (*Relation) Keys() []value.Value { return nil }

// Len implements value.Sized. A relation has no length, and so is no sequence.
func (*Relation) Len() int { return -1 }

// Truth implements value.Truthy.
func (*Relation) Truth() bool { return true }

// Contains implements value.Container.
func (r *Relation) Contains(t value.Thread, key value.Value) (bool, error) {
	v, err := r.Item(t, key)
	return v != nil, err
}

// Elements implements value.Iterable, in order to refuse as dbt does.
func (r *Relation) Elements(value.Thread) ([]value.Value, error) {
	return nil, refuse("%s is one relation, not a list: put it in brackets to loop over it", r.Str())
}

// relationClass is `api.Relation`.
type relationClass struct {
	adapter *Adapter
	quoting Policy
}

// RelationClass returns `api.Relation`, which creates relations with the project's quoting.
func (a *Adapter) RelationClass(quoting Policy) value.Value { return &relationClass{a, quoting} }

// kindConstants are the names under which a relation's class has its types.
var kindConstants = map[string]string{
	"Table": "table", "View": "view", "CTE": "cte", "External": "external", "MaterializedView": "materialized_view",
	"PointerTable": "pointer_table", "Function": "function", "Ephemeral": "ephemeral", "DynamicTable": "dynamic_table",
	"StreamingTable": "streaming_table", "MetricView": "metric_view", "Foreign": "foreign", "Unknown": "unknown",
}

var commonConstants = list("Table View CTE External MaterializedView PointerTable Function")

func (*relationClass) Type() string { return "RelationProxy" }

func (c *relationClass) Attr(_ value.Thread, name string) (value.Value, error) {
	a := c.adapter
	if kind, ok := kindConstants[name]; ok && (commonConstants.has(name) || a.relation.members.has(name)) {
		return value.S(kind), nil
	}
	switch name {
	case "create":
		return &value.Func{Name: name, SeesUnknowns: true, Fn: c.create}, nil
	case "get_relation_type":
		kinds := named{}
		for constant, kind := range kindConstants {
			if a.relation.kinds.has(kind) {
				kinds[constant] = value.S(kind)
			}
		}
		return &value.Object{TypeName: "RelationType", Attrs: kinds}, nil
	case "get_default_quote_policy":
		return returning(name, &record{"Policy", a.Quoting.Dict()}), nil
	case "get_default_include_policy":
		return returning(name, &record{"Policy", a.Include.Dict()}), nil
	case "add_ephemeral_prefix":
		return unary(name, "name", func(v value.Value) (value.Value, error) { return a.Ephemeral(v).Identifier(), nil }), nil
	case "scd_args":
		return function(name, snapshotKeys), nil
	case "create_from", "create_ephemeral_from", "from_dict":
		return Opaque("api.Relation." + name), nil
	}
	return nil, nil
}

func (c *relationClass) create(t value.Thread, args value.Args) (value.Value, error) {
	if len(args.Positional) > len(partNames)+1 {
		return nil, value.Errorf("TypeError", "create() takes a database, a schema, an identifier and a type")
	}
	spec := RelationSpec{
		Database: args.Get(0, "database"), Schema: args.Get(1, "schema"), Identifier: args.Get(2, "identifier"), Quoting: c.quoting,
	}
	if c.adapter.Type == "databricks" && value.IsUndefined(spec.Database) {
		spec.Database = nil
	}
	if _, ok := args.Get(-1, "quote_policy").(*record); ok {
		return nil, refuse("quote_policy must be a dict: pass the policy's to_dict()")
	}
	changes := append([]value.Named{{Name: "type", Value: orNone(args.Get(3, "type"))}}, args.Named...)
	r := c.adapter.NewRelation(spec)
	if args.Get(-1, "include_policy") != nil {
		// What a given policy leaves out is included, whatever the adapter's default.
		r.include = allParts
	}
	return r.incorporate(t, value.Args{Named: changes})
}

func snapshotKeys(_ value.Thread, args value.Args) (value.Value, error) {
	var key, updatedAt value.Value
	if err := value.Unpack("scd_args", args, "primary_key", &key, "updated_at", &updatedAt); err != nil {
		return nil, err
	}
	keys := []value.Value{key}
	if several, ok := key.(*value.List); ok {
		keys = append(keys[:0], several.Items...)
	}
	return value.NewList(append(keys, updatedAt)...), nil
}
