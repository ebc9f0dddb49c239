package cited_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dbtls/analysis/cited"
	"dbtls/analysis/fixture"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/jinjatest"
)

func read(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// failed returns the project as a real `dbt build` on a warehouse left it.
func failed(t testing.TB, warehouse string, environ ...string) *fixture.Fixture {
	_, recorded, _ := strings.Cut(read(t, warehouse+".txtar"), "\n\n")
	f := fixture.New(t, read(t, "project.txtar")+recorded, environ...)
	var settings workspace.Settings
	settings.Target = warehouse
	f.Workspace.SetSettings(settings)
	age(t, f, "", time.Hour)
	age(t, f, "target", time.Minute)
	return f
}

// age sets the time of all files below a path.
func age(t testing.TB, f *fixture.Fixture, name string, age time.Duration) {
	when := time.Now().Add(-age)
	err := filepath.WalkDir(f.Path(name), func(path string, _ os.DirEntry, _ error) error { return os.Chtimes(path, when, when) })
	if err != nil {
		t.Fatal(err)
	}
}

func named(f *fixture.Fixture, name string) *dbt.Node {
	return f.View().Projects()[0].Named(f.View().Reader, name)[0]
}

// describe gives each origin with its column, and then "?" for each doubt, or "stale".
func describe(a *cited.Answer, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	var parts []string
	for _, o := range a.Origins {
		_, column := o.At.File.Position(o.At.Start)
		place, detail, _ := strings.Cut(o.Label, ",")
		parts = append(parts, fmt.Sprintf("%s:%d%s", filepath.Base(place), column, detail))
	}
	text := strings.Join(parts, " < ")
	if a.Stale && !a.Sure() {
		return text + " stale"
	} else if !a.Sure() {
		return text + " ?"
	}
	return text
}

func where(f *fixture.Fixture, name, text string, in cited.In) string {
	q := cited.Query{Project: f.View().Projects()[0], Text: text, In: in}
	if name != "" {
		q.Nodes = []*dbt.Node{named(f, name)}
	}
	return describe(cited.Where(f.View(), q))
}

func TestRealFailuresLeadToTheirTemplateLines(t *testing.T) {
	for _, warehouse := range []string{"postgres", "duckdb"} {
		for _, macros := range []string{"installed", "built-in"} {
			t.Run(warehouse+"/"+macros, func(t *testing.T) {
				wants := map[string]string{
					"plain":             "plain.sql:5:5",
					"as_view":           "as_view.sql:5:7",
					"in_loop":           "in_loop.sql:4:5 iteration 3 of 3 < in_loop.sql:3:40 where the value comes from",
					"in_macro":          "money.sql:9:11 in macro less_tax < money.sql:3:12 in macro net < in_macro.sql:3:8",
					"syntax":            "syntax.sql:3:7",
					"long_line":         "long_line.sql:2:112",
					"with_header":       "with_header.sql:6:5",
					"through_ephemeral": "inner_step.sql:4:5 < through_ephemeral.sql:2:9",
					"first_build":       "first_build.sql:3:9",
					"later_run":         "later_run.sql:6:7",
					"contracted":        "contracted.sql:4:5",
					"order_history":     "history.sql:4:5",
					"has_orders":        "has_orders.sql:3:7",
					"in_hook":           "in_hook.sql:15:5 ?",
					"no_position":       "error: the error cites no line, and names nothing to look for",
				}
				if warehouse == "duckdb" {
					wants["with_header"] += " ?"
				}
				var environ []string
				if macros == "installed" {
					environ = append(environ, "VIRTUAL_ENV="+jinjatest.Environment(t))
				} else {
					// These fail in statements that dbt writes to no file, and that only its macros can tell.
					wants["contracted"] += " ?"
					wants["order_history"] += " ?"
				}
				f := failed(t, warehouse, environ...)
				if macros == "installed" && f.View().Projects()[0].Builtin.Where == "" {
					t.Skip("the adapter is not installed")
				}
				for name, want := range wants {
					if got := where(f, "", cited.LastError(f.View(), named(f, name)), ""); got != want {
						t.Errorf("%s:\n got %s\nwant %s", name, got, want)
					}
				}
			})
		}
	}
}

func TestLinesCountInTheNamedText(t *testing.T) {
	f := failed(t, "postgres")
	for _, c := range []struct {
		name, text string
		in         cited.In
		want       string
	}{
		{"plain", "15", "", "plain.sql:5:5"},
		{"plain", " line 15:9\n", cited.Warehouse, "plain.sql:5:9"},
		{"plain", "[15:9]", "", "plain.sql:5:9"},
		{"plain", "14", cited.Run, "plain.sql:5:5"},
		{"plain", "4", cited.Compiled, "plain.sql:5:5"},
		{"plain", "6", "", "plain.sql:1:1 ?"},
		{"plain", "17", "", "plain.sql:6:9 ?"},
		{"plain", "99999999999999999999", "", "error: the SQL of plain has no line 1073741824: it may be that of a hook, or of another version"},
		{"plain", "0", "", "error: lines count from 1"},
		{"plain", "", "", "error: give a line number, or an error"},
		{"plain", "3", "file", "error: a line is counted in warehouse, run or compiled, not in file"},
		{"later_run", "18", "", "later_run.sql:6:3 ?"},
		{"growing", "3", cited.Run, "growing.sql:1:1 ?"},
		{"inner_step", "4", cited.Compiled, "inner_step.sql:4:5"},
		{"inner_step", "4", "", "error: dbt executes no statement for inner_step: ask about the model that failed, or count in its compiled SQL"},
		{"", "15", "", "error: the text names no model: say which one it is about"},
		{"plain", "Database Error in model gone (models/gone.sql)\n LINE 3: x", "", "error: the error is about gone, which is no model, snapshot or singular test of this project"},
	} {
		if got := where(f, c.name, c.text, c.in); got != c.want {
			t.Errorf("%s %q in %q:\n got %s\nwant %s", c.name, c.text, c.in, got, c.want)
		}
	}
}

func TestAnErrorMayComeThroughAnyChannel(t *testing.T) {
	f := failed(t, "postgres")
	message, other := cited.LastError(f.View(), named(f, "first_build")), cited.LastError(f.View(), named(f, "plain"))
	for channel, text := range map[string]string{
		"a terminal":       "\x1b[0m11:59:20    \x1b[31m" + strings.Replace(message, "\n", "\x1b[0m\n", 1),
		"Windows":          strings.ReplaceAll(message, "\n", "\r\n"),
		"a job's log":      "[11:59] INFO - " + strings.ReplaceAll(message, "\n", "\n[11:59] INFO - "),
		"a one-line box":   strings.ReplaceAll(message, "\n", " "),
		"JSON":             fmt.Sprintf("%q", message),
		"a log of several": other + "\n\n" + message + "\n\n" + other,
		"psql":             message[strings.Index(message, "column"):],
	} {
		if got := where(f, "first_build", text, ""); got != "first_build.sql:3:9" {
			t.Errorf("through %s: %s", channel, got)
		}
	}
}

func TestALineFromAStaleFileIsNeverSure(t *testing.T) {
	const from = "from {{ ref('orders') }}"
	for change, c := range map[string]struct{ template, want string }{
		"nothing but Jinja": {"{# One. #}{# Two,\n\n\n three. #}\nselect\n    id,\n    bad_column\n" + from, "plain.sql:7:5"},
		"Windows line ends": {"{# a #}\r\nselect\r\n    id,\r\n    bad_column\r\n" + from, "plain.sql:4:5"},
		"a line above":      {"{# a #}\nselect\n    id,\n    state,\n    bad_column\n" + from, "plain.sql:5:5 stale"},
		"the line itself":   {"{# a #}\nselect\n    id,\n    amount\n" + from, "plain.sql:4:5 stale"},
		"a line below":      {"{# a #}\nselect\n    id,\n    bad_column\n" + from + "\nlimit 1", "plain.sql:4:5 stale"},
		"no last line":      {"{# a #}\nselect\n    id,\n    bad_column", "plain.sql:4:5 stale"},
		"no first line":     {"id,\n    bad_column\n" + from, "plain.sql:2:5 stale"},
		"nothing left":      {"", "plain.sql:1:1 stale"},
	} {
		f := failed(t, "postgres")
		f.Workspace.Open(f.Path("models/plain.sql"), c.template)
		for text, in := range map[string]cited.In{"15": "", "14": cited.Run, "4": cited.Compiled, cited.LastError(f.View(), named(f, "plain")): ""} {
			if got := where(f, "plain", text, in); got != c.want {
				t.Errorf("%s, %q in %q: got %s, want %s", change, text, in, got, c.want)
			}
		}
	}
}

func TestSQLThatOnlyTheWarehouseCouldFinishIsMatchedByLines(t *testing.T) {
	f := fixture.New(t, `
-- models/a.sql --
select
{%- for state in run_query('select state from states').columns[0].values() %}
    count(*) filter (where state = '{{ state }}') as {{ state }},
{%- endfor %}
    bad_column
from orders
-- target/run/shop/models/a.sql --
create view a as (
select
    count(*) filter (where state = 'open') as open,
    count(*) filter (where state = 'held') as held,
    count(*) filter (where state = 'solved') as solved,
    bad_column
from orders
);
`)
	age(t, f, "models", time.Hour)
	age(t, f, "dbt_project.yml", time.Hour)
	for line, want := range map[string]string{"7": "a.sql:5:5 ?", "6": "a.sql:3:5 iteration 2 of 2 ?"} {
		if got := where(f, "a", line, ""); got != want {
			t.Errorf("line %s: got %s, want %s", line, got, want)
		}
	}
	age(t, f, "target", 2*time.Hour)
	if got := where(f, "a", "7", ""); got != "a.sql:5:5 stale" {
		t.Errorf("after an edit: %s", got)
	}
}

func FuzzWhere(f *testing.F) {
	project := failed(f, "postgres")
	view, plain := project.View(), named(project, "plain")
	for _, name := range []string{"long_line", "in_hook", "later_run"} {
		f.Add(cited.LastError(project.View(), named(project, name)), "select\n'x'")
	}
	f.Add("error line 14 at position 4\ninvalid identifier 'A.B'", "")
	f.Fuzz(func(t *testing.T, text, written string) {
		v := view.WithText(project.Path("target/run/shop/models/plain.sql"), written)
		a, err := cited.Where(v, cited.Query{Project: v.Projects()[0], Nodes: []*dbt.Node{plain}, Text: text})
		if err == nil && len(a.Origins) == 0 {
			t.Error("an answer has no origin")
		}
		cited.Definition(v, project.Path("target/run/shop/models/plain.sql"), len(written)/2)
	})
}
