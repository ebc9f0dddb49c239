package adapter

import (
	"slices"
	"strings"

	"dbtls/render/agate"
	"dbtls/render/value"
)

// Host is the project and the pass that an `adapter` object serves.
type Host struct {
	// Parsing is set in dbt's first pass, in which nothing reaches the warehouse.
	Parsing bool
	// Warehouse may be nil.
	Warehouse Warehouse
	// Quoting is the adapter's, with the project's laid over it.
	Quoting Policy
	// Target is dbt's `target`, and Flags the `flags` of dbt_project.yml. Either may be nil.
	Target, Flags *value.Dict
}

// hosted is an adapter at work for a host.
type hosted struct {
	adapter *Adapter
	Host
}

// commonMembers are what `adapter` has on every warehouse, apart from dispatch.
var commonMembers = list(`quote type get_relation get_columns_in_relation execute Relation config commit add_query
	already_exists assert_valid_snapshot_target_given_strategy behavior build_catalog_relation cache_added cache_dropped
	cache_renamed check_schema_exists convert_type create_schema drop_relation drop_schema expand_target_column_types
	get_catalog_integration get_column_schema_from_query get_columns_in_table get_hard_deletes_behavior
	get_incremental_strategy_macro get_missing_columns get_partitions_metadata quote_as_configured quote_seed_column
	rename_relation render_raw_columns_constraints render_raw_model_constraints run_sql_for_tests standardize_grants_dict
	truncate_relation valid_snapshot_target`)

// Members lists the attributes of `adapter` apart from dispatch, in alphabetical order.
func (a *Adapter) Members() []string {
	names := slices.Concat(commonMembers, a.members)
	slices.Sort(names)
	return names
}

// Member returns an attribute of dbt's `adapter` object other than dispatch, or nil if it has none of that name.
func (a *Adapter) Member(name string, h Host) value.Value {
	if !commonMembers.has(name) && !a.members.has(name) {
		if a.Known {
			return nil
		}
		return Opaque("adapter." + name)
	}
	if h.Parsing {
		if result := firstPassResult(name); result != nil {
			return returning(name, result)
		}
	}
	if h.Warehouse == nil {
		h.Warehouse = Offline{}
	}
	if v := (&hosted{a, h}).member(name); v != nil {
		return v
	}
	return Opaque("adapter." + name)
}

// Opaque returns a function that only dbt itself can run, whose result is unknown.
func Opaque(name string) *value.Func {
	return &value.Func{Name: name, SeesUnknowns: true, Fn: func(t value.Thread, _ value.Args) (value.Value, error) {
		return t.Unknown("<"+name+"()>", name+"() needs the warehouse or dbt itself"), nil
	}}
}

// firstPassResult is what a member gives instead of running in dbt's first pass, or nil if it runs.
func firstPassResult(name string) value.Value {
	switch name {
	case "get_relation", "commit", "create_schema", "drop_relation", "drop_schema", "rename_relation", "truncate_relation",
		"expand_target_column_types", "assert_valid_snapshot_target_given_strategy", "valid_snapshot_target",
		"get_hard_deletes_behavior", "get_incremental_strategy_macro", "alter_table_add_columns",
		"alter_table_add_remove_columns", "describe_relation", "get_dataset_location", "grant_access_to", "load_dataframe",
		"update_columns", "update_table_description", "upload_file":
		return value.None
	case "get_columns_in_relation", "get_columns_in_table", "get_missing_columns", "get_column_schema_from_query",
		"add_time_ingestion_partition_column", "list_relations_without_caching":
		return value.NewList()
	case "get_common_options", "get_table_options", "get_view_options", "nest_column_data_types", "sync_struct_columns",
		"clean_sql", "get_config_from_model", "get_persist_doc_columns", "get_relation_config":
		return value.NewDict()
	case "already_exists", "check_schema_exists", "get_columns_in_select_sql", "has_dbr_capability":
		return no
	case "get_bq_table", "is_replaceable":
		return yes
	case "compare_dbr_version", "compute_external_path", "is_uniform", "update_tblproperties_for_uniform_iceberg":
		return value.Int(0)
	case "copy_table":
		return value.S("")
	case "add_query":
		return value.NewTuple(value.None, value.None)
	case "execute", "get_partitions_metadata":
		return value.NewTuple(value.S(""), agate.NewTable(nil, nil))
	}
	return nil
}

// member returns an attribute that can be worked out here, or nil.
func (s *hosted) member(name string) value.Value {
	seeing := func(fn func(value.Thread, value.Args) (value.Value, error)) value.Value {
		return &value.Func{Name: name, SeesUnknowns: true, Fn: fn}
	}
	switch name {
	case "type":
		return returning(name, value.S(s.adapter.Type))
	case "Relation":
		return s.adapter.RelationClass(s.Quoting)
	case "config":
		return &settings{s}
	case "behavior":
		return &behavior{s}
	case "quote":
		return seeing(s.quote)
	case "quote_as_configured":
		return function(name, s.quoteAsConfigured)
	case "quote_seed_column":
		return function(name, s.quoteSeedColumn)
	case "get_relation":
		return seeing(s.getRelation)
	case "get_columns_in_relation":
		return seeing(s.getColumns)
	case "get_missing_columns":
		return seeing(s.getMissingColumns)
	case "execute":
		return seeing(s.execute)
	case "cache_added", "cache_dropped", "cache_renamed":
		return returning(name, value.S(""))
	case "commit", "warn_once":
		return returning(name, value.None)
	case "get_hard_deletes_behavior":
		return function(name, hardDeletes)
	case "verify_database":
		return unary(name, "database", s.verifyDatabase)
	case "use_show_apis":
		return returning(name, s.flag("redshift_use_show_apis"))
	case "external_root", "disable_transactions":
		return returning(name, orNone(s.Target.GetStr(name)))
	case "is_motherduck":
		if path, ok := s.Target.GetStr("path").(value.String); ok {
			return returning(name, value.Bool(isMotherDuck(path.Text)))
		}
	case "is_list":
		return unary(name, "value", func(v value.Value) (value.Value, error) { return value.Bool(v.Type() == "list"), nil })
	case "parse_partition_by":
		return unary(name, "raw_partition_by", parsePartition)
	}
	return nil
}

func (s *hosted) quote(t value.Thread, args value.Args) (value.Value, error) {
	var name value.Value
	if err := value.Unpack("quote", args, "identifier", &name); err != nil {
		return nil, err
	}
	if _, ok := value.AsString(name); !ok && s.adapter.quotesOnce && !value.IsIterable(name) {
		return nil, value.Errorf("TypeError", "quote() needs a string on %s, not %s", s.adapter.Type, name.Type())
	}
	name, err := value.Stringify(t, name)
	if err != nil {
		return nil, err
	}
	if text, ok := value.AsString(name); ok {
		return value.S(s.adapter.Quote(text.Text)), nil
	}
	return fill("{quote}{name}{quote}", named{"quote": value.S(s.adapter.QuoteChar), "name": name}), nil
}

func (s *hosted) quoteAsConfigured(_ value.Thread, args value.Args) (value.Value, error) {
	var name value.Value
	var part string
	if err := value.Unpack("quote_as_configured", args, "identifier", &name, "quote_key", &part); err != nil {
		return nil, err
	}
	if i := slices.Index(partNames, part); i >= 0 && s.Quoting.parts()[i] {
		return value.S(s.adapter.Quote(value.Str(name))), nil
	}
	return name, nil
}

func (s *hosted) quoteSeedColumn(_ value.Thread, args value.Args) (value.Value, error) {
	var name, quoted value.Value
	quoter := *s.adapter
	err := value.Unpack("quote_seed_column", args, "column", &name, "quote_config", &quoted, "quote_character??", &quoter.QuoteChar)
	switch {
	case err != nil:
		return nil, err
	case quoted == yes, quoted == value.None && !s.adapter.bareSeedColumns:
		return value.S(quoter.Quote(value.Str(name))), nil
	case quoted == no, quoted == value.None:
		return name, nil
	}
	return nil, refuse("quote_columns must be true or false, not %s", value.Abbreviate(quoted, 40))
}

func (s *hosted) verifyDatabase(database string) (value.Value, error) {
	own, known := s.Target.GetStr("database").(value.String)
	shared := value.Truth(orNone(s.Target.GetStr("ra3_node"))) || s.flag("redshift_use_show_apis") == yes
	if known && !shared && !strings.EqualFold(strings.Trim(database, `"`), own.Text) {
		return nil, refuse("%s cannot reach the database %s from %s: use the target's database", s.adapter.Type, database, own.Text)
	}
	return value.S(""), nil
}

func hardDeletes(t value.Thread, args value.Args) (value.Value, error) {
	var config value.Value
	if err := value.Unpack("get_hard_deletes_behavior", args, "config", &config); err != nil {
		return nil, err
	}
	get, err := value.GetAttr(t, config, "get")
	if err != nil {
		return nil, err
	}
	chosen, err := t.Call(get, value.Args{Positional: []value.Value{value.S("hard_deletes")}})
	if err != nil || value.Truth(chosen) {
		return chosen, err
	}
	invalidates, err := t.Call(get, value.Args{Positional: []value.Value{value.S("invalidate_hard_deletes")}})
	switch {
	case err != nil || value.IsUnknown(invalidates):
		return invalidates, err
	case value.Truth(invalidates):
		return value.S("invalidate"), nil
	}
	return value.S("ignore"), nil
}
