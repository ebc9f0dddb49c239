package dbt

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"dbtls/render/project"
	"dbtls/render/pyyaml"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/value"
)

// invalidConfig is the code of a config or property for which dbt refuses the project.
const invalidConfig = "invalid-config"

// refusalsOf returns what dbt holds against a node's merged config. None of it keeps the SQL from being rendered.
func (p *Project) refusalsOf(r *snapshot.Reader, n *Node) (problems []source.Problem) {
	parsed := n.Parsed(r)
	if parsed.Err != nil || parsed.Doubt != "" || p.Config.Root.Broken || len(selectList(r, p.brokenFiles)) > 0 {
		return nil
	}
	config := parsed.Config
	report := func(code, key, format string, args ...any) {
		problems = append(problems, source.Problem{At: n.placeOfSetting(r, key), Code: code, Name: key, Message: fmt.Sprintf(format, args...)})
	}
	for _, key := range []string{"enabled", "materialized", "database", "schema", "alias", "tags"} {
		if fault := p.faultOfSetting(key, config.GetStr(key)); fault != "" {
			if !slices.ContainsFunc(parsed.calls, func(call *value.Dict) bool { return call.GetStr(key) != nil }) {
				fault += " (it is set in dbt_project.yml or a properties file)"
			}
			report(invalidConfig, key, "the config `%s` %s", key, fault)
		}
	}
	if len(problems) > 0 || !parsed.SurelyEnabled() {
		return problems
	}
	if group := project.Text(config.GetStr("group")); group != "" && len(p.EntriesNamed(r, "groups", group)) == 0 && !p.Config.MayLackNodes() {
		report(invalidConfig, "group", "there is no group named '%s': declare it under `groups:` in a YAML file", group)
	}
	if parsed.Ephemeral() && n.Kind == Model && project.Text(config.GetStr("access")) == "public" {
		report(invalidConfig, "materialized", "an ephemeral model cannot be public: change its access or its materialization")
	}
	if key := lackingForSnapshot(config); n.Kind == Snapshot && key != "" {
		report(invalidConfig, key, "the snapshot '%s' needs the config `%s`", n.Name, key)
	}
	if other := p.sharerOfRelation(r, n); other != nil {
		report("duplicate-name", "alias", "%s would be built as %s too: give one of them another alias or schema",
			other.ID, value.Str(parsed.Relation.Render()))
	}
	return problems
}

// faultOfSetting says how a value is not of the type that its key takes, or is empty.
func (p *Project) faultOfSetting(key string, v value.Value) string {
	items := []value.Value{v}
	if key == "tags" {
		items = listed(v)
	}
	for _, item := range items {
		_, isBool := item.(value.Bool)
		_, isText := value.AsString(item)
		switch {
		// A var that is not set gives None here, and is reported as such.
		case item == nil, item == value.None, value.IsUnknown(item), key == "enabled" && isBool, key != "enabled" && isText:
		case value.IsUndefined(item) && (p.Config.StandIn || !p.Config.Adapter.Known):
		case value.IsUndefined(item):
			return "is a name that nothing defines: put a text in quotes"
		case key == "enabled":
			return "must be true or false, but is " + value.Abbreviate(item, 40) + ": compare the value, as in `... == 'true'`"
		default:
			return "must be a text in quotes, but is " + value.Abbreviate(item, 40)
		}
	}
	return ""
}

// lackingForSnapshot returns a key that a snapshot must set and a config does not, or the empty string.
func lackingForSnapshot(config *value.Dict) string {
	byStrategy := map[string]string{"check": "check_cols", "timestamp": "updated_at"}
	for _, key := range []string{"strategy", "unique_key", byStrategy[project.Text(config.GetStr("strategy"))]} {
		if config.GetStr(key) == value.None {
			return key
		}
	}
	return ""
}

// sharerOfRelation returns another node with the same relation. It looks only at those that are named as
// the relation is, since finding any other would take a parse of the whole project.
func (p *Project) sharerOfRelation(r *snapshot.Reader, n *Node) *Node {
	parsed := n.Parsed(r)
	if !n.Referable() || parsed.Relation.Unknown() != nil || p.Config.StandIn {
		return nil
	}
	for _, other := range p.Named(r, value.Str(parsed.alias)) {
		// Two of one name in one package are reported as that.
		if !other.Referable() || other.Name == n.Name && other.Package == n.Package {
			continue
		}
		if o := other.Parsed(r); o.SurelyEnabled() && o.Err == nil && value.Str(o.Relation.Render()) == value.Str(parsed.Relation.Render()) {
			return other
		}
	}
	return nil
}

// placeOfSetting is where the node's own template sets a key, or else the node's place.
func (n *Node) placeOfSetting(r *snapshot.Reader, key string) source.Location {
	at := n.Place(r)
	if n.Role != NodeFile {
		return at
	}
	if start := strings.Index(at.File.Text[at.Start:], "config("); start >= 0 {
		start += at.Start
		if match := regexp.MustCompile(`\b` + key + `['"]?\s*[=:]`).FindStringIndex(at.File.Text[start:]); match != nil {
			at.Span = source.Span{Start: start + match[0], End: start + match[0] + len(key)}
		}
	}
	return at
}

// listSections are the top-level keys of a properties file that dbt takes only as a list of named entries.
var listSections = strings.Fields("models seeds snapshots sources macros analyses exposures metrics semantic_models saved_queries functions")

// refusalsIn returns the faults in the shape of a properties file.
func refusalsIn(f *source.File, root *pyyaml.Node) (problems []source.Problem) {
	report := func(at *pyyaml.Node, format string, args ...any) {
		problems = append(problems, source.Problem{At: f.At(at.Span), Code: invalidConfig, Message: fmt.Sprintf(format, args...)})
	}
	for _, pair := range root.Entries() {
		section := pair.Key.Text()
		if !slices.Contains(listSections, section) {
			continue
		}
		if pair.Value == nil || pair.Value.Kind != pyyaml.Sequence {
			report(pair.Key, "`%s:` needs a list of entries that begin with `- name:`: add one, or remove the key", section)
		}
		for _, item := range pair.Value.List() {
			if entries := item.Entries(); len(entries) == 0 {
				report(pair.Key, "each entry of `%s:` needs a `name:`", section)
			} else if item.Key("name") == nil {
				report(entries[0].Key, "this entry of `%s:` needs a `name:`", section)
			}
		}
	}
	return problems
}
