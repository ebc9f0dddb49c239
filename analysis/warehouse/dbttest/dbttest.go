// Package dbttest gives tests the real dbt-core on a real SQLite database, through a minimal adapter named lite.
package dbttest

import (
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"dbtls/render/jinjatest"
)

//go:embed plugin/dbt/adapters/lite/*.py plugin/dbt/include
var plugin embed.FS

// Profile is a txtar file that points the project shop at the database of Dbt.Execute.
const Profile = `-- profiles.yml --
shop:
  target: dev
  outputs:
    dev: {type: lite, path: shop.db, schema: main}
    other: {type: lite, path: other.db, schema: main, password: hunter2-is-mine}
`

// Dbt is a dbt program that counts its starts.
type Dbt struct {
	Program string

	t           testing.TB
	dir, python string
}

// New skips the test without dbt-core, as jinjatest.Python does.
func New(t testing.TB) *Dbt {
	t.Helper()
	python, dir := jinjatest.Python(t), t.TempDir()
	if err := os.CopyFS(dir, plugin); err != nil {
		t.Fatal(err)
	}
	program := Script(t, fmt.Sprintf("echo >>'%[1]s/starts'\nPYTHONPATH='%[1]s/plugin' exec '%[2]s' -c 'from dbt.cli.main import cli; cli()' \"$@\"", dir, python))
	return &Dbt{program, t, dir, python}
}

// Script returns a program named dbt that runs shell commands.
func Script(t testing.TB, commands string) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the test needs a POSIX shell")
	}
	path := filepath.Join(t.TempDir(), "dbt")
	// Another process writes it: a file that this one has open could be inherited by a parallel test's child, and then not be run.
	write := exec.Command("/bin/sh", "-c", `/bin/cat >"$0" && /bin/chmod +x "$0"`, path)
	write.Stdin = strings.NewReader("#!/bin/sh\n" + commands + "\n")
	if out, err := write.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return path
}

// Starts returns how often dbt has been started.
func (d *Dbt) Starts() int {
	lines, _ := os.ReadFile(filepath.Join(d.dir, "starts")) // There is no file before the first.
	return len(lines)
}

// Execute runs statements in the database of a project's folder, and returns the names of its tables.
func (d *Dbt) Execute(projectDir, statements string) []string {
	d.t.Helper()
	const script = `import sqlite3, sys
db = sqlite3.connect(sys.argv[1])
db.executescript(sys.argv[2])
print(*(name for name, in db.execute("select name from sqlite_master order by 1")))`
	out, err := exec.Command(d.python, "-c", script, filepath.Join(projectDir, "shop.db"), statements).CombinedOutput()
	if err != nil {
		d.t.Fatalf("%v: %s", err, out)
	}
	return strings.Fields(string(out))
}

// Compile returns what dbt itself compiles each model of the project shop to, by its name.
func (d *Dbt) Compile(projectDir string, models ...string) map[string]string {
	d.t.Helper()
	target := d.t.TempDir()
	cmd := exec.Command(d.Program, append([]string{"compile", "--no-send-anonymous-usage-stats", "--no-populate-cache",
		"--profiles-dir", projectDir, "--target-path", target, "--log-path", target, "--select"}, models...)...)
	cmd.Dir = projectDir
	if out, err := cmd.CombinedOutput(); err != nil {
		d.t.Fatalf("%v: %s", err, out)
	}
	compiled := map[string]string{}
	for _, name := range models {
		text, err := os.ReadFile(filepath.Join(target, "compiled", "shop", "models", name+".sql"))
		if err != nil {
			d.t.Fatal(err)
		}
		compiled[name] = string(text)
	}
	return compiled
}
