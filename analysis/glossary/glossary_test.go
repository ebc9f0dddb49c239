package glossary

import (
	"slices"
	"strings"
	"testing"

	"dbtls/render/adapter"
	"dbtls/render/builtins"
	"dbtls/render/dbt"
	"dbtls/render/value"
)

func TestTermsAreWhole(t *testing.T) {
	for group, terms := range groups() {
		for _, term := range terms {
			if result := strings.TrimPrefix(term.Result, "[]"); result != "" && Group(result) == nil {
				t.Errorf("%s of %s has the result %s, which is no group", term.Name, group, result)
			}
			if !strings.HasSuffix(term.Summary, ".") || strings.Count(term.Summary, "`")%2 != 0 {
				t.Errorf("%s of %s has the summary %q", term.Name, group, term.Summary)
			}
		}
	}
}

func TestTermsAreWhatARenderHas(t *testing.T) {
	for _, term := range slices.Concat(Group(Base), Group(Context)) {
		if !slices.Contains(dbt.ContextNames(), term.Name) {
			t.Errorf("dbt's context has no %s", term.Name)
		}
	}
	postgres := adapter.For("postgres")
	for _, term := range Group("adapter") {
		if term.Name != "dispatch" && !slices.Contains(postgres.Members(), term.Name) {
			t.Errorf("adapter has no %s", term.Name)
		}
	}
	member := func(v value.Value, name string) value.Value {
		found, _ := value.GetAttr(nil, v, name)
		return found
	}
	modules := builtins.Lookup("modules")
	samples := map[string]value.Value{
		"str": value.S(""), "list": value.NewList(), "dict": value.NewDict(), "modules": modules,
		"exceptions": builtins.Lookup("exceptions"), "datetime": builtins.Lookup("run_started_at"),
		"datetime class": member(member(modules, "datetime"), "datetime"), "date class": member(member(modules, "datetime"), "date"),
		"relation": postgres.Ephemeral(value.S("a")), "column": postgres.NewColumn("a", "text"), "Column": postgres.ColumnClass(),
	}
	for _, term := range Group("modules") {
		samples[term.Result] = member(modules, term.Name)
	}
	for group, sample := range samples {
		for _, term := range Group(group) {
			if found := member(sample, term.Name); found == nil || value.IsUndefined(found) {
				t.Errorf("%s has no %s", group, term.Name)
			}
		}
	}
}
