package dbt

import (
	"cmp"
	"slices"
	"strings"

	"dbtls/render/adapter"
	"dbtls/render/builtins"
	"dbtls/render/project"
	"dbtls/render/pyjson"
	"dbtls/render/value"
)

// OwnColumns is a Warehouse that can tell which columns the compiled node's own table has once it is built.
type OwnColumns interface {
	OwnColumns(t value.Thread) ([]*adapter.Column, bool)
}

// buildWarehouse is the warehouse as a materialization finds it: nothing is left over from another run,
// and the node's table exists only on an incremental run.
type buildWarehouse struct {
	adapter.Warehouse
	name   string
	exists bool
}

func newBuildWarehouse(request Request, parsed *Parsed) buildWarehouse {
	rebuilt := slices.Contains([]string{"view", "table", Test}, parsed.Materialized)
	return buildWarehouse{cmp.Or[adapter.Warehouse](request.Warehouse, adapter.Offline{}), value.Str(parsed.alias), request.Incremental && !rebuilt}
}

func (w buildWarehouse) Relation(_ value.Thread, r *adapter.Relation) (kind string, ok bool) {
	if w.exists && value.Str(r.Identifier()) == w.name {
		return "table", true
	}
	return "", true
}

// Query passes nothing on: the statements of a materialization change the warehouse, and must never become questions for it.
func (buildWarehouse) Query(value.Thread, string) (value.Value, bool) { return nil, false }

// Columns gives the temporary tables, which are named after the node, the node's own columns.
func (w buildWarehouse) Columns(t value.Thread, r *adapter.Relation) ([]*adapter.Column, bool) {
	name := value.Str(r.Identifier())
	if name != w.name && !strings.Contains(name, "__dbt_") {
		return w.Warehouse.Columns(t, r)
	}
	// On a first build they are asked for only afterwards, to store their descriptions.
	if own, ok := w.Warehouse.(OwnColumns); ok && w.exists {
		return own.OwnColumns(t)
	}
	return nil, false
}

// adapterMember returns what a materialization gets for a member of `adapter`. The usual one may be nil.
func (x *execution) adapterMember(name string, usual value.Value) value.Value {
	if usual == nil {
		return adapter.Opaque("adapter." + name)
	}
	c := x.c
	var fn builtins.Function
	switch name {
	case "execute", "add_query":
		fn = func(t value.Thread, args value.Args) (value.Value, error) {
			x.send(args.Get(0, "sql"))
			return t.Call(usual, args)
		}
	case "get_column_schema_from_query":
		// With one answer for every query, a contract is kept and a snapshot's types agree.
		fn = func(_ value.Thread, args value.Args) (value.Value, error) {
			x.send(args.Get(0, "sql"))
			return value.NewList(c.project.Config.Adapter.NewColumn("dbt_updated_at", "timestamp")), nil
		}
	case "drop_relation", "rename_relation", "truncate_relation", "expand_target_column_types", "create_schema",
		"assert_valid_snapshot_target_given_strategy", "valid_snapshot_target":
		fn = constant(value.None)
	case "check_schema_exists", "is_replaceable":
		fn = constant(value.Bool(true))
	case "get_incremental_strategy_macro":
		fn = x.strategyMacro
	case "clean_sql":
		fn = cleanSQL
	case "batch_id_for_model":
		if x.text("incremental_strategy") != "microbatch" {
			fn = constant(value.S(""))
		}
	case "is_ducklake":
		if !strings.Contains(strings.ToLower(value.Repr(c.project.Config.Target)), "ducklake") {
			fn = constant(value.Bool(false))
		}
	case "resolve_file_format":
		if x.inDefaultCatalog() {
			fn = constant(value.S(cmp.Or(x.text("file_format"), "delta")))
		}
	case "is_uniform":
		if x.inDefaultCatalog() {
			fn = constant(value.Bool(false))
		}
	case "build_catalog_relation":
		if relation := x.catalogRelation(); relation != nil {
			fn = constant(relation)
		}
	case "get_view_options", "get_table_options":
		fn = func(_ value.Thread, args value.Args) (value.Value, error) {
			return x.options(name == "get_table_options", args.Get(2, "temporary") == value.Bool(true)), nil
		}
		if !x.inDefaultCatalog() {
			fn = nil
		}
	case "render_raw_columns_constraints":
		if constraintWords[c.project.Config.Adapter.Type] != nil && !x.anyColumn(isNested) {
			fn = x.columnDefinitions
		}
	case "nest_column_data_types":
		if !x.anyColumn(isNested) {
			fn = func(_ value.Thread, args value.Args) (value.Value, error) {
				return cmp.Or(args.Get(0, "columns"), value.None), nil
			}
		}
	case "get_column_tags_from_model":
		if !x.anyColumn(func(column Column) bool { return column.Node.Get("databricks_tags") != nil }) {
			fn = constant(&value.Object{TypeName: "ColumnTagsConfig", Attrs: map[string]value.Value{"set_column_tags": value.NewDict()}})
		}
	case "valid_incremental_strategies":
		// dbt itself refuses a strategy that the adapter lacks.
		fn = constant(value.Strings([]string{cmp.Or(x.text("incremental_strategy"), "merge")}))
	case "render_raw_model_constraints":
		if len(c.node.Entry(c.r).Node.Get("constraints").List()) == 0 {
			fn = constant(value.NewList())
		}
	}
	if fn == nil {
		return usual
	}
	return builtins.Seeing(name, fn)
}

func (x *execution) anyColumn(is func(Column) bool) bool {
	return slices.ContainsFunc(x.c.node.Columns(x.c.r), is)
}

func isNested(column Column) bool { return strings.Contains(column.Name, ".") }

func constant(v value.Value) builtins.Function {
	return func(value.Thread, value.Args) (value.Value, error) { return v, nil }
}

// setting returns one of the node's configs, or nil if it is not set.
func (x *execution) setting(key string) value.Value {
	if v := x.c.parsed.Config.GetStr(key); v != value.None {
		return v
	}
	return nil
}

func (x *execution) text(key string) string { return project.Text(x.setting(key)) }

func (x *execution) strategyMacro(t value.Thread, args value.Args) (value.Value, error) {
	strategy := cmp.Or(project.Text(args.Get(1, "strategy")), "default")
	name := "get_incremental_" + strings.ReplaceAll(strategy, "+", "_") + "_sql"
	if macro, _ := x.c.Lookup(t, name); macro != nil {
		return macro, nil
	}
	return nil, badArguments("no macro %s defines the incremental strategy '%s'", name, strategy)
}

// cleanSQL drops the white space around a query, and its semicolon.
func cleanSQL(_ value.Thread, args value.Args) (value.Value, error) {
	var sql value.String
	err := value.Unpack("clean_sql", args, "sql", &sql)
	start := len(sql.Text) - len(strings.TrimLeftFunc(sql.Text, value.IsSpace))
	return sql.Sub(start, start+len(strings.TrimSuffix(strings.TrimFunc(sql.Text, value.IsSpace), ";"))), err
}

// inDefaultCatalog is false for a node whose storage depends on catalogs.yml or on Iceberg.
func (x *execution) inDefaultCatalog() bool {
	return x.setting("catalog_name") == nil && !strings.EqualFold(x.text("table_format"), "iceberg")
}

// catalogRelation is how the adapter's default catalog stores the node, or nil if that is not known.
func (x *execution) catalogRelation() value.Value {
	attrs := map[string]value.Value{}
	for _, name := range []string{"catalog_name", "table_format", "file_format", "external_volume", "storage_uri", "location", "cluster_by"} {
		attrs[name] = value.None
	}
	switch x.c.project.Config.Adapter.Type {
	case "snowflake":
		attrs["catalog_type"], attrs["table_format"] = value.S("INFO_SCHEMA"), value.S("DEFAULT")
		attrs["is_transient"] = cmp.Or(x.c.parsed.Config.GetStr("transient"), value.Value(value.Bool(true)))
		attrs["automatic_clustering"] = cmp.Or(x.setting("automatic_clustering"), value.Value(value.Bool(false)))
		if keys := x.setting("cluster_by"); keys != nil {
			attrs["cluster_by"] = value.S(strings.Join(project.Texts(keys), ", "))
		}
	case "bigquery":
		attrs["table_format"] = value.S("default")
	case "databricks":
		attrs["table_format"], attrs["file_format"] = value.S("default"), value.S(cmp.Or(x.text("file_format"), "delta"))
	case "trino":
	default:
		return nil
	}
	if !x.inDefaultCatalog() || x.setting("location_root") != nil || x.setting("storage_uri") != nil || value.HoldsUnknown(x.setting("cluster_by")) {
		return nil
	}
	return &value.Object{TypeName: "CatalogRelation", Attrs: attrs}
}

// options is the OPTIONS list of a table or view on BigQuery.
func (x *execution) options(table, temporary bool) value.Value {
	options, config := value.NewDict(), x.c.parsed.Config
	set := func(name string, v value.Value, before, after string) {
		if v != nil {
			text, _ := value.Concat(nil, value.S(before), v, value.S(after)) // Only a thread's budget fails it.
			options.SetStr(name, text)
		}
	}
	pairs := func(name string, d *value.Dict) {
		list := value.NewList()
		for k, v := range d.All() {
			list.Items = append(list.Items, value.NewTuple(k, v))
		}
		if len(list.Items) > 0 {
			options.SetStr(name, list)
		}
	}
	const expiry = "TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL "
	if !temporary {
		set("expiration_timestamp", x.setting("hours_to_expiration"), expiry, " hour)")
	}
	if docs, _ := config.GetStr("persist_docs").(*value.Dict); docs.GetStr("relation") == value.Bool(true) {
		quoted, _ := pyjson.Dumps(value.S(x.c.node.Description(x.c.r)), pyjson.Options{}) // Any string has a JSON form.
		set("description", value.S(quoted), `""`, `""`)
	}
	labels, _ := config.GetStr("labels").(*value.Dict)
	if meta, ok := config.GetStr("meta").(*value.Dict); ok && x.setting("labels_from_meta") == value.Bool(true) {
		labels = merged(meta, labels)
	}
	pairs("labels", labels)
	tags, _ := config.GetStr("resource_tags").(*value.Dict)
	pairs("tags", tags)
	if table {
		set("kms_key_name", x.setting("kms_key_name"), "'", "'")
	}
	if temporary {
		set("expiration_timestamp", value.Int(12), expiry, " hour)")
	} else if table {
		if x.setting("partition_by") != nil {
			set("require_partition_filter", x.setting("require_partition_filter"), "", "")
		}
		set("partition_expiration_days", x.setting("partition_expiration_days"), "", "")
		set("enable_change_history", x.setting("enable_change_history"), "", "")
	}
	return options
}

// constraintWords are the column constraints that an adapter writes out, and how.
var constraintWords = func() map[string]map[string]string {
	notNull := map[string]string{"not_null": "not null"}
	keys := map[string]string{"not_null": "not null", "unique": "unique", "primary_key": "primary key"}
	return map[string]map[string]string{"postgres": keys, "duckdb": keys, "redshift": keys, "snowflake": keys, "bigquery": notNull, "trino": notNull}
}()

// columnDefinitions is the column list of a table under a contract. Only plain constraints are worded.
func (x *execution) columnDefinitions(t value.Thread, _ value.Args) (value.Value, error) {
	c, list := x.c, value.NewList()
	a := c.project.Config.Adapter
	translate, err := value.GetAttr(t, a.ColumnClass(), "translate_type")
	if err != nil {
		return nil, err
	}
	for _, column := range c.node.Columns(c.r) {
		name, dataType := column.Name, value.Value(value.S(column.Type))
		if column.Node.Get("quote").ToValue() == value.Bool(true) {
			name = a.Quote(name)
		}
		if contract, _ := x.setting("contract").(*value.Dict); contract.GetStr("alias_types") != value.Bool(false) {
			if dataType, err = t.Call(translate, value.Args{Positional: []value.Value{dataType}}); err != nil {
				return nil, err
			}
		}
		parts := []value.Value{value.S(name), dataType}
		for _, constraint := range column.Node.Get("constraints").List() {
			if words, ok := constraintWords[a.Type][constraint.Get("type").Text()]; ok && constraint.Get("expression").IsNull() {
				parts = append(parts, value.S(words))
			} else {
				parts = append(parts, t.Unknown("<constraint>", "the wording of a constraint is up to the adapter"))
			}
		}
		definition, err := value.Join(t, value.S(" "), parts)
		if err != nil {
			return nil, err
		}
		list.Items = append(list.Items, definition)
	}
	return list, nil
}
