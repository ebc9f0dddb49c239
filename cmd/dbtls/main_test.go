package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"dbtls": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/script", Cmds: map[string]func(*testscript.TestScript, bool, []string){
		// exits runs dbtls and checks its exit code.
		"exits": func(ts *testscript.TestScript, _ bool, args []string) {
			code := "0"
			if err := ts.Exec("dbtls", args[1:]...); err != nil {
				code = strings.TrimPrefix(err.Error(), "exit status ")
			}
			if code != args[0] {
				ts.Fatalf("exit code %s, want %s", code, args[0])
			}
		},
	}})
}

func TestImportsPointDown(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "dbtls/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	layers := []string{"editors", "cmd", "lsp", "analysis", "render"}
	layer := func(path string) int { return slices.Index(layers, strings.Split(path, "/")[1]) }
	jinja := []string{"source", "sourcemap", "syntax", "value", "filters", "eval"}
	knowsDbt := []string{"dbt", "project", "builtins", "adapter"}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		from := paths[0]
		if layer(from) < 0 {
			t.Errorf("%s is in no layer", from)
		}
		for _, to := range paths[1:] {
			switch {
			case strings.HasPrefix(to, "go.lsp.dev/") && layer(from) > slices.Index(layers, "lsp"),
				strings.HasPrefix(to, "dbtls/") && layer(to) < layer(from),
				slices.Contains(jinja, strings.TrimPrefix(from, "dbtls/render/")) && slices.Contains(knowsDbt, strings.TrimPrefix(to, "dbtls/render/")),
				strings.HasPrefix(from, "dbtls/render/") && (to == "os/exec" || to == "net" || to == "net/http") && !strings.HasSuffix(from, "test"):
				t.Errorf("%s must not import %s", from, to)
			}
		}
	}
}
