// Package adapter describes dbt's warehouse adapters as data, and provides the objects that
// templates get from one: `target`, `adapter`, relations and columns. It never connects.
package adapter

import (
	"maps"
	"slices"
	"strings"
)

// Adapter is what dbt does differently on one type of warehouse. It never changes.
type Adapter struct {
	// Type is the `type` of a profile's target.
	Type string
	// Known is false for a type that has no entry here, and so gets dbt's base behaviour.
	Known bool
	// Parents are the adapters whose macros dispatch tries after this one's, nearest first.
	Parents []string
	// Dialect names the warehouse's SQL.
	Dialect string
	// QuoteChar surrounds a quoted name.
	QuoteChar string
	// Quoting is the parts of a relation that are quoted unless the project says otherwise,
	// and Include the parts that are printed.
	Quoting, Include Policy
	// Aliases maps other spellings of profile and config keys to dbt's own.
	Aliases map[string]string

	profile  profileRules
	relation relationRules
	column   columnRules
	// members are the names that the `adapter` object has beyond the common ones.
	members words
	// flags are the adapter's own behaviour flags, with their defaults.
	flags map[string]bool
	// bareSeedColumns leaves a seed's columns unquoted by default.
	bareSeedColumns bool
	// quotesOnce makes adapter.quote leave a name that already holds a quote.
	quotesOnce bool
}

// For returns the adapter of a profile's `type`. It is never nil.
func For(typeName string) *Adapter {
	if a, ok := known[typeName]; ok {
		return a
	}
	a := base(typeName)
	a.profile.complete = completeUnknown
	return a
}

// Types lists the known adapters.
func Types() []string { return slices.Sorted(maps.Keys(known)) }

// ConfigKey returns dbt's own spelling of a profile or config key, such as `database` for
// BigQuery's `project`.
func (a *Adapter) ConfigKey(key string) string {
	if name, ok := a.Aliases[key]; ok {
		return name
	}
	return key
}

// TranslateType returns a column's type as the warehouse spells it, such as TEXT for `string`.
func (a *Adapter) TranslateType(dataType string) string { return a.column.translate(dataType) }

// Quote is `adapter.quote`.
func (a *Adapter) Quote(name string) string {
	if a.quotesOnce && strings.Contains(name, a.QuoteChar) {
		return name
	}
	return a.QuoteChar + name + a.QuoteChar
}

// words is a short list of names.
type words []string

// list splits text at white space. A "+" stands for a space within a name.
func list(text string) words {
	names := strings.Fields(text)
	for i, name := range names {
		names[i] = strings.ReplaceAll(name, "+", " ")
	}
	return names
}

func (w words) has(name string) bool { return slices.Contains(w, name) }
