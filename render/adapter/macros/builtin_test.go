package macros_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"dbtls/analysis/fixture"
	"dbtls/analysis/workspace"
	"dbtls/render/adapter"
	"dbtls/render/adapter/macros"
	"dbtls/render/agate"
	"dbtls/render/dbt"
	"dbtls/render/jinjatest"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

var adapterTypes = strings.Fields("duckdb postgres redshift snowflake bigquery spark databricks trino athena fabric sqlserver")

// callsFile has each call on a line. Under it stand, for the adapters that agree, the tokens that dbt's own macros give.
const callsFile = "testdata/calls.txt"

func readCalls(t *testing.T) (calls []string, want map[string][]string) {
	content, err := os.ReadFile(callsFile)
	if err != nil {
		t.Fatal(err)
	}
	want = map[string][]string{}
	for line := range strings.Lines(string(content)) {
		if line = strings.TrimRight(line, "\r\n"); line[0] != '\t' {
			calls = append(calls, line)
			continue
		}
		types, tokens, _ := strings.Cut(line, ": ")
		for _, adapterType := range strings.Fields(strings.Replace(types, "all", strings.Join(adapterTypes, " "), 1)) {
			want[adapterType] = append(want[adapterType], tokens)
		}
	}
	return calls, want
}

func writeCalls(t *testing.T, calls []string, results map[string][]string) {
	var out strings.Builder
	for i, call := range calls {
		out.WriteString(call + "\n")
		for rest := slices.Clone(adapterTypes); len(rest) > 0; {
			tokens := results[rest[0]][i]
			differs := func(adapterType string) bool { return results[adapterType][i] != tokens }
			types := strings.Join(slices.DeleteFunc(slices.Clone(rest), differs), " ")
			fmt.Fprintf(&out, "\t%s: %s\n", strings.Replace(types, strings.Join(adapterTypes, " "), "all", 1), tokens)
			rest = slices.DeleteFunc(rest, func(adapterType string) bool { return !differs(adapterType) })
		}
	}
	if err := os.WriteFile(callsFile, []byte(out.String()), 0o644); err != nil {
		t.Fatal(err)
	}
}

// warehouse has no relations, and answers every query with the number 3.
type warehouse struct{ adapter.Offline }

func (warehouse) Relation(value.Thread, *adapter.Relation) (string, bool) { return "", true }

func (warehouse) Query(value.Thread, string) (value.Value, bool) {
	return agate.NewTable([]string{"n"}, [][]value.Value{{value.Int(3)}}), true
}

var (
	token = regexp.MustCompile(`--.*\S|'[^'\n]*'|\w+|\S`)
	// longComment is the one run of comment lines in dbt's output, which the built-in set leaves out.
	longComment = regexp.MustCompile(`(\s*--.*\n){3}`)
)

// compile returns the tokens of each call, or "error", and the macros that it used.
// A mark at either end tells that white space stands there, which keeps the user's words apart from the macro's.
func compile(t *testing.T, adapterType string, calls []string, environ ...string) ([]string, *macros.Set) {
	archive := "-- profiles.yml --\nshop:\n  target: dev\n  outputs:\n    dev: {type: " + adapterType + ", schema: s"
	if adapterType != "spark" {
		archive += ", database: d"
	}
	archive += "}\n"
	for i, call := range calls {
		archive += fmt.Sprintf("-- models/m%d.sql --\n({{ %s }})\n", i, call)
	}
	f := fixture.New(t, archive, environ...)
	v := f.View()
	results := make([]string, len(calls))
	workspace.Each(v, len(calls), func(v workspace.View, i int) {
		render := v.RenderWith(v.Subjects(f.Path(fmt.Sprintf("models/m%d.sql", i)))[0], dbt.Request{Warehouse: warehouse{}})
		if results[i] = "error"; render.Failure() != nil {
			return
		}
		text := strings.ReplaceAll(render.SQL.String[1:len(render.SQL.String)-1], fmt.Sprintf("m%d", i), "m")
		results[i] = strings.Join(token.FindAllString(longComment.ReplaceAllString(text, " "), -1), " ")
		if strings.TrimLeft(text, " \n") != text {
			results[i] = "·" + results[i]
		}
		if strings.TrimRight(text, " \n") != text {
			results[i] += "·"
		}
	})
	return results, v.Projects()[0].Builtin
}

// compare allows more white space around a phrase, but none around one token, which users may put in quotes.
func compare(t *testing.T, calls, got, want []string) {
	for i, call := range calls {
		padded := strings.Contains(want[i], " ") && strings.Contains(got[i], want[i]) && strings.Trim(got[i], "·") == strings.Trim(want[i], "·")
		if got[i] != want[i] && !padded {
			t.Errorf("%s\n  got  %s\n  want %s", call, got[i], want[i])
		}
	}
}

func TestBuiltInMacrosGiveTheRecordedTokens(t *testing.T) {
	calls, want := readCalls(t)
	for _, adapterType := range adapterTypes {
		t.Run(adapterType, func(t *testing.T) {
			got, _ := compile(t, adapterType, calls)
			compare(t, calls, got, want[adapterType])
		})
	}
}

func TestInstalledMacrosGiveTheRecordedTokens(t *testing.T) {
	prefix := jinjatest.Environment(t)
	calls, want := readCalls(t)
	for _, adapterType := range adapterTypes {
		t.Run(adapterType, func(t *testing.T) {
			got, set := compile(t, adapterType, calls, "VIRTUAL_ENV="+prefix)
			switch {
			case set.Origin != macros.Installation && *fixture.Update:
				t.Fatal("the adapter is not installed")
			case set.Origin != macros.Installation:
				t.Skip("the adapter is not installed")
			case *fixture.Update:
				want[adapterType] = got
			}
			compare(t, calls, got, want[adapterType])
			builtIn := macros.Embedded(adapterType, set.Parents)
			defined := definedIn(t, builtIn)
			for name := range definedIn(t, set) {
				if !defined[name] && !builtIn.Lacks(name) {
					t.Errorf("%s is neither built in nor listed in others.txt", name)
				}
			}
		})
	}
	if *fixture.Update && !t.Failed() {
		writeCalls(t, calls, want)
	}
}

func definedIn(t *testing.T, set *macros.Set) map[string]bool {
	names := map[string]bool{}
	for _, p := range set.Packages {
		for _, file := range p.Files {
			template := syntax.Parse(file, syntax.Options{Definitions: "test materialization"})
			for _, problem := range template.Errors {
				t.Error(problem.Error())
			}
			for _, m := range template.Macros {
				if m.Tag == "macro" {
					names[m.Name] = true
				}
			}
		}
	}
	return names
}

func TestAMacroThatIsNotBuiltInIsUnknown(t *testing.T) {
	for _, call := range []string{"get_merge_sql(1)", "dbt.drop_relation(this)", "adapter.dispatch('create_table_as', 'dbt')(1)"} {
		f := fixture.New(t, "-- models/a.sql --\nselect {{ "+call+" }}\n")
		render := f.View().Render(f.View().Subjects(f.Path("models/a.sql"))[0])
		if render.Failure() != nil || render.Exact() {
			t.Errorf("%s: got %q, %v; want an inexact result", call, render.SQL.String, render.Failure())
		}
	}
}

// An `if` on an unknown takes its first branch, which must neither fail nor recurse without end.
func TestUnknownArgumentsRenderToTheEnd(t *testing.T) {
	const unknown = "(adapter.get_columns_in_relation(this)[0].name if execute else 'day')"
	var calls []string
	for _, call := range []string{
		"datediff(?, 'B', 'month')", "datediff('A', 'B', ?)", "dateadd(?, ?, ?)", "last_day('D', ?)", "date_spine('day', ?, 'E')",
		"generate_series(? | length)", "split_part('S', 'D', ? | length)", "listagg(?, ?, ?, ? | length)", "safe_cast(?, ?)", "concat([?, ?])",
	} {
		calls = append(calls, strings.ReplaceAll(call, "?", unknown)+" ~ ' the_end'")
	}
	for _, adapterType := range adapterTypes {
		got, _ := compile(t, adapterType, slices.DeleteFunc(slices.Clone(calls), func(call string) bool {
			// Fabric's last_day has no days, which is what the first pass asks for.
			return strings.HasPrefix(call, "last_day") && (adapterType == "fabric" || adapterType == "sqlserver")
		}))
		for i, tokens := range got {
			if !strings.HasSuffix(tokens, "the_end") {
				t.Errorf("%s, call %d: got %.200s", adapterType, i, tokens)
			}
		}
	}
}
