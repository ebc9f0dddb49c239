package check_test

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"dbtls/analysis/check"
	"dbtls/analysis/fixture"
	"dbtls/analysis/workspace"
)

// Each archive in testdata is a project. A file in a folder named for a code must have a finding of that
// code, and one in a folder named valid must have no error or warning. The golden file shows the rest.
type archive struct {
	*txtar.Archive
	name string
}

func archives(t testing.TB) []archive {
	paths, _ := filepath.Glob("testdata/*.txtar")
	var all []archive
	for _, p := range paths {
		a, err := txtar.ParseFile(p)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, archive{a, strings.TrimSuffix(filepath.Base(p), ".txtar")})
	}
	return all
}

func (a archive) fixture(t *testing.T) *fixture.Fixture {
	return fixture.New(t, string(txtar.Format(a.Archive)))
}

func folderOf(name string) string { return path.Base(path.Dir(name)) }

func isCode(word string) bool {
	return slices.ContainsFunc(check.Codes, func(c check.Description) bool { return string(c.Code) == word })
}

func TestFindings(t *testing.T) {
	for _, a := range archives(t) {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			f := a.fixture(t)
			for _, file := range a.Files {
				findings, folder := check.File(f.View(), f.Path(file.Name)), folderOf(file.Name)
				if isCode(folder) && !slices.ContainsFunc(findings, func(f check.Finding) bool { return string(f.Code) == folder }) {
					t.Errorf("%s has no finding of its code", file.Name)
				}
				for _, found := range findings {
					if !isCode(folder) && found.Severity <= check.Warning || !isCode(string(found.Code)) || found.At.File.Path != f.Path(file.Name) {
						t.Errorf("%s: unexpected %s: %s", file.Name, found.Code, found.Message)
					}
				}
			}
			got, golden := describe(f, a), filepath.Join("testdata", a.name+".golden")
			if *fixture.Update {
				if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, _ := os.ReadFile(golden)
			if diff := cmp.Diff(string(want), got); diff != "" {
				t.Errorf("run with -update if this is right:\n%s", diff)
			}
		})
	}
}

func TestCRLFAndAByteOrderMarkChangeNothing(t *testing.T) {
	for _, a := range archives(t) {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			f := a.fixture(t)
			want := describe(f, a)
			for _, file := range a.Files {
				if file.Name != "plain" {
					f.Write(file.Name, "\uFEFF"+strings.ReplaceAll(string(file.Data), "\n", "\r\n"))
				}
			}
			got := describe(f, a)
			if diff := cmp.Diff(want, strings.ReplaceAll(got, "\r\n", "\n")); diff != "" {
				t.Error(diff)
			}
			for line := range strings.Lines(got) {
				if strings.HasPrefix(line, "    | ") && !strings.HasSuffix(line, "\r\n") {
					t.Errorf("a fix lost the line end of %q", line)
				}
			}
		})
	}
}

// describe lists each finding with its links, its fixes and the lines that the first fix changes.
func describe(f *fixture.Fixture, a archive) string {
	var b strings.Builder
	v := f.View()
	for _, file := range a.Files {
		for _, found := range check.File(v, f.Path(file.Name)) {
			fmt.Fprintf(&b, "%s %s %s %q\n  %s\n", f.Rel(found.At.String()), found.Severity, found.Code, strings.ReplaceAll(found.At.Text(), "\r", ""), found.Message)
			if found.Witness != nil {
				fmt.Fprintf(&b, "  witness: %s\n", found.Witness)
			}
			for _, r := range found.Related {
				fmt.Fprintf(&b, "  see %s: %s\n", f.Rel(r.At.String()), r.Message)
			}
			for i, fix := range check.Fixes(v, found) {
				fmt.Fprintf(&b, "  %s: %s\n", map[bool]string{true: "fix", false: "offer"}[fix.Preferred], fix.Title)
				for line := range strings.Lines(fix.Apply()) {
					if i == 0 && !slices.Contains(slices.Collect(strings.Lines(fix.File.Text)), line) {
						b.WriteString("    | " + line)
					}
				}
			}
		}
	}
	return b.String()
}

// repaired applies preferred fixes to a file for as long as there are any.
func repaired(v workspace.View, path string) (workspace.View, bool) {
	for _, found := range check.File(v, path) {
		if fixes := check.Fixes(v, found); len(fixes) > 0 && fixes[0].Preferred {
			v, _ = repaired(v.WithText(fixes[0].File.Path, fixes[0].Apply()), path)
			return v, true
		}
	}
	return v, false
}
