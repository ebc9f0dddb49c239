// Package glossary explains the names that Jinja and dbt have built in.
//
// The terms are in the .txt files beside this one. A line `[name]` starts a group, and each other line is
// `name(parameters) | result | summary`. The result names the group of the members of what the term is or returns,
// with [] in front for a list of such. In its place, `= a b c` lists the values that the term takes.
package glossary

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"dbtls/render/filters"
)

// Term is a built-in name.
type Term struct {
	Group, Name string
	// Signature is the name with its parameters, or empty if it is not called.
	Signature string
	Result    string
	Values    []string
	// Summary is Markdown.
	Summary string
}

// The groups that are not the members of something.
const (
	// Globals are Jinja's functions, and Implicit the names that a loop or macro binds by itself.
	Globals  = "globals"
	Implicit = "implicit"
	Filters  = "filters"
	Tests    = "tests"
	Tags     = "tags"
	// Base is what dbt gives every template, YAML included, and Context what it adds in SQL and hooks.
	Base    = "base"
	Context = "context"
	// Descriptions is what it adds in a description.
	Descriptions = "descriptions"
	DbtFilters   = "dbt filters"
	DbtTags      = "dbt tags"
	// DbtMacros are the macros of dbt's that are meant for users.
	DbtMacros = "dbt macros"
	// Parameters are the parameters of those macros and of built-ins that take one of a few values.
	Parameters = "parameters"
)

// Group returns the terms of a group, which must not be changed. A function with several signatures has a term for each.
func Group(name string) []Term { return groups()[name] }

// Find returns the terms with a name in the first of the groups that has any.
func Find(name string, groups ...string) []Term {
	for _, group := range groups {
		terms := Group(group)
		if first := slices.IndexFunc(terms, func(t Term) bool { return t.Name == name }); first >= 0 {
			last := first + 1
			for last < len(terms) && terms[last].Name == name {
				last++
			}
			return terms[first:last]
		}
	}
	return nil
}

// ConfigGroups returns the groups of the config keys for a kind of node, or "source", on a type of warehouse.
// The first that has a key is right about it.
func ConfigGroups(kind, warehouse string) []string {
	switch kind {
	case "model":
		return []string{"model config on " + warehouse, "model config", "built config", "config"}
	case "snapshot", "seed":
		return []string{kind + " config", "built config", "config"}
	}
	return []string{kind + " config", "config"}
}

//go:embed *.txt
var files embed.FS

var groups = sync.OnceValue(func() map[string][]Term {
	all := map[string][]Term{}
	for group, docs := range map[string][]filters.Doc{Globals: filters.Globals(), Filters: filters.Filters(), Tests: filters.Tests()} {
		for _, doc := range docs {
			all[group] = append(all[group], Term{Group: group, Name: doc.Name, Signature: doc.Signature, Result: results[doc.Name], Summary: doc.Summary})
		}
	}
	names, _ := fs.Glob(files, "*.txt")
	for _, name := range names {
		text, _ := files.ReadFile(name)
		group := ""
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
				group = strings.Trim(line, "[]")
			} else if line != "" {
				all[group] = append(all[group], parseTerm(group, line))
			}
		}
	}
	return all
})

// results are those of Jinja's filters and functions that always give one type.
var results = map[string]string{
	"list": "list", "sort": "list", "dictsort": "list", "dict": "dict", "cycler": "cycler", "string": "str", "join": "str",
	"lower": "str", "upper": "str", "trim": "str", "replace": "str", "title": "str", "capitalize": "str", "indent": "str",
}

func parseTerm(group, line string) Term {
	head, rest, _ := strings.Cut(line, "|")
	result, summary, _ := strings.Cut(rest, "|")
	t := Term{Group: group, Name: strings.TrimSpace(head), Result: strings.TrimSpace(result), Summary: strings.TrimSpace(summary)}
	if name, _, isCalled := strings.Cut(t.Name, "("); isCalled {
		t.Name, t.Signature = name, t.Name
	}
	if values, ok := strings.CutPrefix(t.Result, "="); ok {
		t.Result, t.Values = "", strings.Fields(values)
	}
	return t
}
