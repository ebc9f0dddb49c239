// Package jinjatest runs Python and Jinja2 for tests that compare our results with theirs.
package jinjatest

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Python returns the interpreter that DBTLS_PYTHON names, which must have dbt-core installed.
// Without one it skips the test, or fails it when CI is "true".
func Python(t testing.TB) string {
	t.Helper()
	python := os.Getenv("DBTLS_PYTHON")
	if python == "" {
		const advice = "set DBTLS_PYTHON to a Python that has dbt-core"
		if os.Getenv("CI") == "true" {
			t.Fatal(advice)
		}
		t.Skip(advice)
	}
	return python
}

// Environment returns the folder of the environment that Python is in, where dbt's own macros are found.
func Environment(t testing.TB) string {
	t.Helper()
	return filepath.Dir(filepath.Dir(Python(t)))
}

// Run runs a Python script, which reads the input as JSON and prints JSON that is decoded into output.
func Run(t testing.TB, script string, input, output any) {
	t.Helper()
	request, err := json.Marshal(input)
	if err != nil {
		t.Fatal(err)
	}
	var complaints bytes.Buffer
	command := exec.CommandContext(t.Context(), Python(t), "-X", "utf8", "-W", "ignore", "-c", script)
	command.Stdin, command.Stderr = bytes.NewReader(request), &complaints
	answer, err := command.Output()
	if err == nil {
		err = json.Unmarshal(answer, output)
	}
	if err != nil {
		t.Fatalf("running Python: %v\n%s", err, &complaints)
	}
}

// Result is what Jinja2 made of a template: text, or an exception's class and message.
type Result struct{ Text, Error, Message string }

//go:embed render.py
var renderScript string

// Render renders each template as dbt sets Jinja2 up: sandboxed, with `do` and loop controls.
func Render(t testing.TB, templates []string) []Result {
	t.Helper()
	var results []Result
	Run(t, renderScript, templates, &results)
	return results
}
