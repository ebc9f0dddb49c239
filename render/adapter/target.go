package adapter

import (
	"cmp"
	"path"
	"strings"

	"dbtls/render/value"
)

// profileRules say what an adapter makes of a target in profiles.yml.
type profileRules struct {
	// fields are the keys that `target` exposes, in dbt's order. Those in optional are left out when empty.
	fields, optional words
	// defaults are by canonical key. A field without one is None.
	defaults named
	// complete works out the fields that follow from others.
	complete func(output *value.Dict)
}

// named holds values by name.
type named map[string]value.Value

const yes, no = value.Bool(true), value.Bool(false)

// commonFields are what `target` is taken to expose on an adapter that is not known.
var commonFields = list("host port user database schema dbname catalog role warehouse")

// Target returns dbt's `target` for a rendered output of profiles.yml. It holds no secret.
func (a *Adapter) Target(output *value.Dict, profileName, targetName string) *value.Dict {
	full, target := a.credentials(output), value.NewDict()
	for _, key := range a.profile.fields {
		v := orNone(full.GetStr(a.ConfigKey(key)))
		if value.Truth(v) || !a.profile.optional.has(key) {
			target.SetStr(key, withoutSecrets(v, 0))
		}
	}
	if !a.Known {
		for key, v := range full.All() {
			name := value.Str(key)
			if !commonFields.has(name) {
				v = value.NewUnknown(nil, "<target."+name+">", "dbtls does not know whether the "+a.Type+" adapter exposes target."+name)
			}
			target.SetStr(name, withoutSecrets(v, 0))
		}
	}
	threads := output.GetStr("threads")
	if threads == nil {
		threads = value.Int(1)
	}
	target.SetStr("type", value.S(a.Type))
	target.SetStr("threads", threads)
	target.SetStr("name", value.S(targetName))
	target.SetStr("target_name", value.S(targetName))
	target.SetStr("profile_name", value.S(profileName))
	return target
}

// Location returns where an output puts a node by default. Each is a string, None or an Unknown.
func (a *Adapter) Location(output *value.Dict) (database, schema value.Value) {
	full := a.credentials(output)
	return orNone(full.GetStr("database")), orNone(full.GetStr("schema"))
}

// StandIn makes up an output for a project that has no usable profile.
func (a *Adapter) StandIn(project string) *value.Dict {
	output := value.NewDict()
	output.SetStr("type", value.S(a.Type))
	output.SetStr("database", value.S(project))
	output.SetStr("schema", value.S("dev"))
	return output
}

// credentials is the output under canonical keys, with the adapter's defaults.
func (a *Adapter) credentials(output *value.Dict) *value.Dict {
	full := value.NewDict()
	for key, v := range output.All() {
		full.SetStr(a.ConfigKey(value.Str(key)), v)
	}
	for key, fallback := range a.profile.defaults {
		given := full.GetStr(key)
		_, wantsFloat := fallback.(value.Float)
		if n, isInt := given.(value.Int); isInt && wantsFloat {
			full.SetStr(key, value.Float(n))
		} else if given == nil {
			full.SetStr(key, fallback)
		}
	}
	if a.profile.complete != nil {
		a.profile.complete(full)
	}
	return full
}

// completeUnknown accepts the other names that adapters commonly have for a database.
func completeUnknown(output *value.Dict) {
	if database := cmp.Or(output.GetStr("database"), output.GetStr("dbname"), output.GetStr("catalog")); database != nil {
		output.SetStr("database", database)
	}
}

func completeDuckDB(output *value.Dict) {
	file := output.GetStr("path")
	if output.GetStr("database") == nil {
		if u, ok := file.(*value.Unknown); ok {
			output.SetStr("database", value.NewUnknown(nil, "<database>", u.Reason))
		} else {
			output.SetStr("database", value.S(duckDatabase(textOf(file))))
		}
	}
	plugins := completeEach(output.GetStr("plugins"), "module alias config")
	if isMotherDuck(textOf(file)) && !strings.Contains(value.Repr(plugins), "'module': 'motherduck'") {
		plugin := value.NewDict()
		plugin.SetStr("module", value.S("motherduck"))
		plugins.Items = append(plugins.Items, completeEach(value.NewList(plugin), "module alias config").Items...)
	}
	attached := completeEach(output.GetStr("attach"), "path type alias secret read_only options is_ducklake")
	for key, entries := range map[string]*value.List{"plugins": plugins, "attach": attached} {
		if len(entries.Items) > 0 {
			output.SetStr(key, entries)
		}
	}
}

// completeEach gives every mapping in a list exactly the named keys.
func completeEach(entries value.Value, keys string) *value.List {
	completed := value.NewList()
	given, _ := entries.(*value.List)
	if given == nil {
		return completed
	}
	for _, item := range given.Items {
		entry, _ := item.(*value.Dict)
		full := value.NewDict()
		for _, key := range list(keys) {
			v := orNone(entry.GetStr(key))
			if key == "read_only" && v == value.None {
				v = no
			}
			full.SetStr(key, v)
		}
		completed.Items = append(completed.Items, full)
	}
	return completed
}

// duckDatabase is the name under which DuckDB opens a path: that of the file, without its extension.
func duckDatabase(file string) string {
	if file == "" || file == ":memory:" {
		return "memory"
	}
	name, _, _ := strings.Cut(file, "?")
	name = name[strings.LastIndexAny(name, `/\:`)+1:]
	if name == "" && isMotherDuck(file) {
		return "my_db"
	}
	if stem := strings.TrimSuffix(name, path.Ext(name)); stem != "" {
		return stem
	}
	return name
}

func isMotherDuck(file string) bool {
	return strings.HasPrefix(file, "md:") || strings.HasPrefix(file, "motherduck:")
}

func completeSnowflake(output *value.Dict) {
	if account, ok := value.AsString(orNone(output.GetStr("account"))); ok {
		output.SetStr("account", value.S(strings.ReplaceAll(account.Text, "_", "-")))
	}
	if output.GetStr("client_session_keep_alive") == no && orNone(output.GetStr("reuse_connections")) == value.None {
		output.SetStr("reuse_connections", yes)
	}
}

func completeBigQuery(output *value.Dict) {
	if output.GetStr("database") == nil {
		output.SetStr("database", value.NewUnknown(nil, "<project>", "the profile names no project, so dbt asks Google Cloud for the default one"))
	}
	if output.GetStr("execution_project") == nil {
		output.SetStr("execution_project", output.GetStr("database"))
	}
}

func completeDatabricks(output *value.Dict) {
	const catalogProperty = "databricks.catalog"
	database := orNone(output.GetStr("database"))
	if properties, ok := output.GetStr("session_properties").(*value.Dict); ok && database == value.None {
		database, properties = orNone(properties.GetStr(catalogProperty)), properties.Copy()
		properties.DeleteStr(catalogProperty)
		output.SetStr("session_properties", properties)
	}
	if name, ok := value.AsString(database); ok {
		database = value.S(strings.TrimSpace(name.Text))
	} else if database == value.None {
		database = value.S("hive_metastore")
	}
	output.SetStr("database", database)
}

func orNone(v value.Value) value.Value {
	if v == nil {
		return value.None
	}
	return v
}

// textOf is the text of a string, and empty for anything else.
func textOf(v value.Value) string {
	s, _ := value.AsString(orNone(v))
	return s.Text
}
