package columns

import (
	"regexp"
	"strings"

	"dbtls/analysis/sql"
	"dbtls/render/dbt"
	"dbtls/render/eval"
	"dbtls/render/result"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
)

const guessed = "the template branches or loops on what is not known until dbt runs"

// Parse parses rendered text, whose placeholders may stand for anything.
func Parse(text sourcemap.Text, d *sql.Dialect) *sql.Script {
	return sql.Parse(text.String, d, sql.Placeholders(text))
}

// ParseCertain is Parse with all that a render printed on a guess taken as a placeholder too.
// If even the rest may be otherwise in the real SQL, it also returns the reason.
func ParseCertain(res *result.Result, d *sql.Dialect) (script *sql.Script, doubt string) {
	if res.Err != nil {
		return Parse(res.Own, d), "the template has an error"
	}
	spans := sql.Placeholders(res.Own)
	local := map[source.Location]bool{}
	for _, g := range res.Log.Guesses {
		if picksType(g) {
			continue
		}
		// A guess that printed nothing here may show anywhere later, by way of a variable.
		local[g.At] = local[g.At] || g.Frame.Innermost(sourcemap.Call) != nil || !setsVariables(g.At)
		if !g.Placed || !local[g.At] || g.Output.End > len(res.Own.String) || strings.TrimSpace(res.Own.String[g.Output.Start:g.Output.End]) == "" {
			return Parse(res.Own, d), guessed
		}
		spans = append(spans, g.Output)
	}
	return sql.Parse(res.Own.String, d, spans), ""
}

// picksType is true of the guess by which dbt_utils picks the wider of two types. No name depends on it.
func picksType(g eval.Guess) bool {
	call := g.Frame.Innermost(sourcemap.Call)
	return call != nil && strings.HasSuffix(call.Name, "union_relations") && strings.Contains(g.At.Text(), "is_string()")
}

var sideEffect = regexp.MustCompile(`\{%[-+]?\s*(set|do|break|continue)\b|\.(append|extend|update|pop|remove)\(`)

// setsVariables reports whether the statement around a place may change what the template prints after it.
func setsVariables(at source.Location) bool {
	s := syntax.Innermost[syntax.Stmt](syntax.PathAt(dbt.Template(at.File), at.Start))
	return s == nil || sideEffect.MatchString(at.File.At(s.Extent()).Text())
}
