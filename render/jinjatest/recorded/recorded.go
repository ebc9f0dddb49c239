// Package recorded checks Jinja expressions against what Python gave for them.
//
// A file holds one expression a line, each followed by " ⇒ " and Python's text, or "error".
// To record new lines, run the test with -update.
package recorded

import (
	"flag"
	"os"
	"strconv"
	"strings"
	"testing"

	"dbtls/render/eval"
	"dbtls/render/jinjatest"
	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

var update = flag.Bool("update", false, "record what Python gives")

const separator = " ⇒ "

// Names are what expressions can use beside Jinja's own names.
type Names map[string]value.Value

// Lookup implements eval.Scope.
func (n Names) Lookup(_ value.Thread, name string) (value.Value, error) { return n[name], nil }

// Eval returns what an expression prints.
func (n Names) Eval(t testing.TB, expression string) (string, error) {
	template := syntax.Parse(source.NewFile("expression", "{{ "+expression+" }}"), syntax.Options{})
	text, err := eval.NewThread(t.Context(), eval.Config{}).Render(template, n)
	return text.String, err
}

// Check holds our results, and Python's if it is there, against a file. The Python code defines the same names.
func Check(t *testing.T, path string, names Names, python string) {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var expressions, want []string
	for line := range strings.Lines(string(content)) {
		expression, result, _ := strings.Cut(strings.TrimRight(line, "\r\n"), separator)
		expressions, want = append(expressions, expression), append(want, result)
	}
	t.Run("python", func(t *testing.T) {
		var results []*string
		jinjatest.Run(t, python+script, expressions, &results)
		var file strings.Builder
		for i, text := range results {
			got := "error"
			if text != nil {
				got = strconv.Quote(*text)
			}
			if *update {
				want[i] = got
			} else if got != want[i] {
				t.Errorf("%s\n  Python gives %s\n  recorded     %s", expressions[i], got, want[i])
			}
			file.WriteString(expressions[i] + separator + got + "\n")
		}
		if *update {
			if err := os.WriteFile(path, []byte(file.String()), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	})
	for i, expression := range expressions {
		text, err := names.Eval(t, expression)
		if err != nil && want[i] != "error" || err == nil && strconv.Quote(text) != want[i] {
			t.Errorf("%s\n  got  %q, %v\n  want %s", expression, text, err, want[i])
		}
	}
}

const script = `
import json, sys, jinja2.sandbox
def result(expression):
    template = jinja2.sandbox.SandboxedEnvironment().from_string("{{ " + expression + " }}")
    try:
        return template.render(globals())
    except Exception:
        return None
print(json.dumps([result(e) for e in json.load(sys.stdin)]))
`
