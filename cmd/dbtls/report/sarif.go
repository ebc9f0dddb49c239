package report

import (
	"io"
	"net/url"
	"slices"
	"strings"

	"dbtls/analysis/check"
	"dbtls/render/source"
)

type object = map[string]any

// sarifText keeps brackets from being read as a link or a placeholder.
var sarifText = strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// writeSARIF writes SARIF 2.1.0.
func writeSARIF(w io.Writer, r Report) error {
	rules := make([]object, len(check.Codes))
	for i, c := range check.Codes {
		rules[i] = object{"id": c.Code, "shortDescription": object{"text": c.Summary}}
	}
	results := make([]object, len(r.Findings))
	for i, f := range r.Findings {
		results[i] = object{
			"ruleId":    f.Code,
			"ruleIndex": slices.IndexFunc(check.Codes, func(c check.Description) bool { return c.Code == f.Code }),
			"level":     level(f.Severity, "note"),
			"message":   object{"text": sarifText.Replace(f.Message)},
			"locations": []object{sarifLocation(f.At, r.Repository)},
		}
		var related []object
		for id, rel := range f.Related {
			location := sarifLocation(rel.At, r.Repository)
			location["id"], location["message"] = id, object{"text": sarifText.Replace(rel.Message)}
			related = append(related, location)
		}
		if related != nil {
			results[i]["relatedLocations"] = related
		}
	}
	return encode(w, object{
		"version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "dbtls", "version": r.Version, "rules": rules}},
			"columnKind": "unicodeCodePoints",
			"results":    results,
		}},
	})
}

func sarifLocation(at source.Location, base string) object {
	p := placeOf(at, base)
	return object{"physicalLocation": object{
		"artifactLocation": object{"uri": (&url.URL{Path: p.Path}).String()},
		"region":           object{"startLine": p.Line, "startColumn": p.Column, "endLine": p.EndLine, "endColumn": p.EndColumn},
	}}
}
