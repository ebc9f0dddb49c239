package main

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
)

var sqlToken = regexp.MustCompile(`--[^\n]*\S|'[^'\n]*'|\w+|\S`)

// The files under testdata/recorded hold what dbt-core 1.11.7 compiled, named project.target[.flag].json.
func TestCompileGivesTheTokensOfDbt(t *testing.T) {
	for _, name := range []string{"PATH", "VIRTUAL_ENV", "CONDA_PREFIX", "DBT_PROFILES_DIR"} {
		t.Setenv(name, "")
	}
	recordings, _ := filepath.Glob("testdata/recorded/*.json")
	if len(recordings) == 0 {
		t.Fatal("no recordings")
	}
	for _, recording := range recordings {
		t.Run(filepath.Base(recording), func(t *testing.T) {
			parts := strings.Split(strings.TrimSuffix(filepath.Base(recording), ".json"), ".")
			args := []string{"compile", "--format", "json", "--project-dir", filepath.Join("testdata", parts[0]), "--target", parts[1]}
			for _, flag := range parts[2:] {
				args = append(args, "--"+flag)
			}
			var out bytes.Buffer
			root := rootCommand()
			root.SetArgs(args)
			root.SetOut(&out)
			_ = root.ExecuteContext(t.Context()) // Each node's error is compared below.
			data, err := os.ReadFile(recording)
			if err != nil {
				t.Fatal(err)
			}
			var got, want map[string]struct {
				compiledNode
				NeedsWarehouse bool `json:"needs_warehouse"`
			}
			if err := json.Unmarshal(data, &want); err != nil {
				t.Fatal(err)
			}
			if err := json.Unmarshal(out.Bytes(), &got); err != nil {
				t.Fatal(err)
			}
			for id, w := range want {
				g, ok := got[id]
				switch {
				case w.Error != "" || w.Kind == "test" && !strings.HasSuffix(w.Path, ".sql"):
				case !ok || g.Error != "":
					t.Errorf("%s is missing or failed: %s", id, g.Error)
				case !cmp.Equal(g.Relation, w.Relation) || !slices.Equal(g.DependsOn, w.DependsOn) || g.Path != w.Path:
					t.Errorf("%s: %s", id, cmp.Diff([]any{w.Relation, w.DependsOn, w.Path}, []any{g.Relation, g.DependsOn, g.Path}))
				case g.Exact == w.NeedsWarehouse:
					t.Errorf("%s: exact is %v, with the notes %q", id, g.Exact, g.Notes)
				case w.Compiled != nil:
					if diff := cmp.Diff(sqlToken.FindAllString(*w.Compiled, -1), sqlToken.FindAllString(*g.Compiled, -1)); diff != "" {
						t.Errorf("%s (-dbt +dbtls):\n%s", id, diff)
					}
				}
			}
			for id, g := range got {
				// The recordings leave functions out.
				if _, ok := want[id]; !ok && g.Kind != "function" {
					t.Errorf("dbt has no %s", id)
				}
			}
		})
	}
}

func TestFilesAsPeopleSaveThemCompileTheSame(t *testing.T) {
	compile := func(save func(string) string) string {
		dir := filepath.Join(t.TempDir(), "flotte é 東京")
		if err := os.CopyFS(dir, os.DirFS("testdata/fleet")); err != nil {
			t.Fatal(err)
		}
		if err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := os.ReadFile(path)
			return errors.Join(err, os.WriteFile(path, []byte(save(string(data))), 0o644))
		}); err != nil {
			t.Fatal(err)
		}
		var out bytes.Buffer
		root := rootCommand()
		root.SetArgs([]string{"compile", "--format", "json", "--project-dir", dir})
		root.SetOut(&out)
		if err := root.ExecuteContext(t.Context()); err != nil {
			t.Error(err)
		}
		return out.String()
	}
	clean := compile(func(text string) string { return text })
	windows := compile(func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") })
	if diff := cmp.Diff(clean, windows); diff != "" || !strings.Contains(clean, "model.fleet.all_refs") {
		t.Errorf("(-clean +BOM and CRLF):\n%s", diff)
	}
}
