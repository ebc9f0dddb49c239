package adapter

import (
	"regexp"
	"strings"

	"dbtls/render/value"
)

// SourceFacts is what an adapter may read of a source table beyond its relation.
type SourceFacts struct {
	Name string
	// Meta is the source's `meta` with the table's laid over it, and Config its config. Either may be nil.
	Meta, Config *value.Dict
}

// locationFields find the fields in an external location, for each of dbt-duckdb's formatters.
// A match is an escaped character, or has the field's name in one of its groups.
var locationFields = map[string]*regexp.Regexp{
	"newstyle": regexp.MustCompile(`\{\{|\}\}|\{([^{}]*)\}`),
	"oldstyle": regexp.MustCompile(`%%|%(?:\((\w+)\)s)?`),
	"template": regexp.MustCompile(`\$\$|\$\{(\w+)\}|\$(\w*)`),
}

// ForSource returns the relation as source() gives it. On DuckDB, a source with an
// `external_location` prints as that file or function call.
func (r *Relation) ForSource(facts SourceFacts) *Relation {
	if r.adapter.relation.fields["external"] == nil {
		return r
	}
	settings := partsDict(r.path)
	settings.SetStr("name", value.S(facts.Name))
	for _, layer := range []*value.Dict{facts.Meta, facts.Config} {
		for key, v := range layer.All() {
			settings.SetStr(value.Str(key), v)
		}
	}
	if settings.GetStr("external_location") == nil || settings.GetStr("plugin") != nil {
		return r
	}
	external := *r
	external.fields = named{"external": externalLocation(settings)}
	return &external
}

func externalLocation(settings *value.Dict) value.Value {
	pattern, formatter := settings.GetStr("external_location"), textOf(settings.GetStr("formatter"))
	if formatter == "" {
		formatter = "newstyle"
	}
	unreadable := func(reason string) value.Value { return value.NewUnknown(nil, "<external_location>", reason) }
	if u, ok := pattern.(*value.Unknown); ok {
		return unreadable(u.Reason)
	}
	fields := locationFields[formatter]
	if fields == nil {
		return unreadable("the source's formatter must be newstyle, oldstyle or template")
	}
	var out sqlText
	text, done := value.Str(pattern), 0
	for _, at := range fields.FindAllStringSubmatchIndex(text, -1) {
		out.write(text[done:at[0]])
		done = at[1]
		if match := text[at[0]:done]; len(match) == 2 && match[0] == match[1] {
			out.write(match[:1])
		} else if v := settings.GetStr(string(fields.ExpandString(nil, "${1}${2}", text, at))); v != nil {
			out.add(v)
		} else {
			return unreadable("dbtls cannot fill in " + match + " in the source's external_location")
		}
	}
	out.write(text[done:])
	if location := out.text.String(); strings.Contains(location, "(") || strings.HasPrefix(location, "'") {
		return out.value()
	}
	return fill("'{file}'", named{"file": out.value()})
}
