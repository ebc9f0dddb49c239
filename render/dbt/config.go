package dbt

import (
	"iter"
	"slices"
	"strings"

	"dbtls/render/project"
	"dbtls/render/pyjson"
	"dbtls/render/pyyaml"
	"dbtls/render/value"
)

// The configs that dbt gives a node of each kind before any file has set one.
const (
	sharedDefaults = `enabled: true, alias: null, schema: null, database: null, tags: [], meta: {}, group: null, `
	nodeDefaults   = sharedDefaults + `materialized: view, incremental_strategy: null, batch_size: null, lookback: 1, begin: null,
		persist_docs: {}, post-hook: [], pre-hook: [], quoting: {}, column_types: {}, full_refresh: null, unique_key: null,
		on_schema_change: ignore, on_configuration_change: apply, grants: {}, packages: [], docs: {show: true, node_color: null},
		contract: {enforced: false, alias_types: true}, event_time: null, concurrent_batches: null, `
)

var (
	defaults = map[string]*value.Dict{
		Model:    mapping(nodeDefaults + `access: protected, freshness: null`),
		Analysis: mapping(nodeDefaults),
		Seed:     mapping(nodeDefaults + `materialized: seed, delimiter: ",", quote_columns: null`),
		Function: mapping(nodeDefaults + `materialized: function, type: scalar, volatility: null, runtime_version: null, entry_point: null`),
		Snapshot: mapping(nodeDefaults + `materialized: snapshot, strategy: null, target_schema: null, target_database: null, updated_at: null,
			check_cols: null, snapshot_meta_column_names: {dbt_valid_to: null, dbt_valid_from: null, dbt_scd_id: null,
			dbt_updated_at: null, dbt_is_deleted: null}, dbt_valid_to_current: null`),
		Test: mapping(sharedDefaults + `schema: dbt_test__audit, materialized: test, severity: ERROR, store_failures: null,
			store_failures_as: null, where: null, limit: null, fail_calc: "count(*)", warn_if: "!= 0", error_if: "!= 0"`),
	}
	sourceDefaults = mapping(`enabled: true, event_time: null, freshness: null, loaded_at_field: null, loaded_at_query: null, meta: {}, tags: []`)
)

// mapping reads a constant that is written as the inside of a YAML flow mapping.
func mapping(text string) *value.Dict {
	v, err := pyyaml.Load("{" + strings.ReplaceAll(text, "\t", " ") + "}")
	if err != nil {
		panic(err)
	}
	return v.(*value.Dict)
}

// projectSection is the key of dbt_project.yml that configures a kind of node.
func projectSection(pkg *project.Package, kind string) string {
	switch {
	case kind == Analysis:
		return "models"
	case kind == Test && pkg.Section("data_tests") == nil:
		return "tests"
	}
	return sections[kind]
}

// applyProjectConfig merges what a dbt_project.yml sets along a node's fully qualified name.
func (p *Project) applyProjectConfig(config *value.Dict, pkg *project.Package, section string, fqn []string) {
	for key, v := range settingsAlong(pkg.Section(section), fqn) {
		p.mergeKey(config, key, v)
	}
}

// settingsAlong yields the settings in a tree of folders that apply to a node, the weakest first.
func settingsAlong(tree *value.Dict, fqn []string) iter.Seq2[string, value.Value] {
	return func(yield func(string, value.Value) bool) {
		for i, level := 0, tree; level != nil; i++ {
			for k, v := range level.All() {
				key, hasPlus := strings.CutPrefix(value.Str(k), "+")
				if _, isFolder := v.(*value.Dict); (hasPlus || !isFolder) && !yield(strings.TrimSpace(key), v) {
					return
				}
			}
			if i == len(fqn) {
				return
			}
			level, _ = level.GetStr(fqn[i]).(*value.Dict)
		}
	}
}

// mergeConfig lays more settings over a config. It replaces the config's values and never changes them,
// so that they may be shared with other configs.
func (p *Project) mergeConfig(config, more *value.Dict) {
	for k, v := range more.All() {
		p.mergeKey(config, value.Str(k), v)
	}
}

func (p *Project) mergeKey(config *value.Dict, key string, v value.Value) {
	key = hookKey(p.Config.Adapter.ConfigKey(key))
	old := config.GetStr(key)
	more, isDict := v.(*value.Dict)
	switch key {
	case "tags", "packages":
		v = value.NewList(slices.Concat(listed(old), listed(v))...)
	case "pre-hook", "post-hook":
		hooks := slices.Clone(listed(old))
		for _, h := range listed(v) {
			hooks = append(hooks, hook(h))
		}
		v = value.NewList(hooks...)
	case "quoting", "column_types", "meta", "docs", "contract", "snapshot_meta_column_names":
		if old, ok := old.(*value.Dict); ok && isDict {
			v = merged(old, more)
		}
	case "grants":
		if old, ok := old.(*value.Dict); ok && isDict {
			v = mergedGrants(old, more)
		}
	}
	config.SetStr(key, v)
}

// hookKey returns pre_hook and post_hook as dbt stores them, and any other key as it is.
func hookKey(key string) string {
	if project.IsHook(key) {
		return strings.Replace(key, "_", "-", 1)
	}
	return key
}

// listed returns the items of a value that may be a list, one item, or absent.
func listed(v value.Value) []value.Value {
	switch v := v.(type) {
	case nil, value.NoneType:
		return nil
	case *value.List:
		return v.Items
	case *value.Tuple:
		return v.Items
	}
	return []value.Value{v}
}

func hook(v value.Value) *value.Dict {
	h := value.NewDictSize(3)
	h.SetStr("sql", v)
	h.SetStr("transaction", value.Bool(true))
	h.SetStr("index", value.None)
	if text := strings.TrimSpace(project.Text(v)); strings.HasPrefix(text, `{"`) {
		// before_begin and its kin give JSON.
		v, _ = pyjson.Loads(text)
	}
	given, _ := v.(*value.Dict)
	return merged(h, given)
}

func merged(old, more *value.Dict) *value.Dict {
	if more.Len() == 0 {
		return old
	}
	all := old.Copy()
	for k, v := range more.All() {
		_ = all.Set(k, v) // It is a key already.
	}
	return all
}

// mergedGrants replaces the grantees of a privilege, or adds to them if the privilege begins with a plus.
func mergedGrants(old, more *value.Dict) *value.Dict {
	all := old.Copy()
	for k, v := range more.All() {
		privilege, adds := strings.CutPrefix(value.Str(k), "+")
		grantees := listed(v)
		if adds {
			grantees = slices.Concat(listed(all.GetStr(privilege)), grantees)
		}
		all.SetStr(privilege, value.NewList(grantees...))
	}
	return all
}
