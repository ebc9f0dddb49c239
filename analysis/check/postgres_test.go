//go:build unix

package check_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"dbtls/analysis/check"
	"dbtls/analysis/workspace"
)

// changeMeaning are the codes of faults that can leave SQL which runs, and says something else.
var changeMeaning = []check.Code{check.SwallowedByComment, check.EscapesComment, check.NestedCurlies, check.GluedTokens}

// TestPostgresAgrees holds the cases against a real server: it rejects the SQL of each error, and accepts
// that of each valid template and of each repaired one, under the current setting and under the witness.
func TestPostgresAgrees(t *testing.T) {
	run := startPostgres(t)
	type trial struct {
		name, sql string
		accepted  bool
	}
	var trials []trial
	tables := map[string]bool{"t": true, "customers": true, "customer": true}
	for _, a := range archives(t) {
		f := a.fixture(t)
		for _, file := range a.Files {
			name, at := a.name+"/"+file.Name, f.Path(file.Name)
			add := func(name string, v workspace.View, accepted bool) {
				for _, s := range v.Subjects(at) {
					request := v.Request()
					request.Command = "run"
					if r := v.RenderWith(s, request); r.Dialect == "postgres" && !r.Disabled && r.Failure() == nil && len(r.Log.Unknowns) == 0 {
						trials = append(trials, trial{name, r.SQL.String, accepted})
					}
				}
			}
			tables[strings.TrimSuffix(path.Base(file.Name), ".sql")] = true
			if folderOf(file.Name) == "valid" {
				add(name, f.View(), true)
			}
			fixed, changed := repaired(f.View(), at)
			for _, found := range check.File(f.View(), at) {
				if found.Severity == check.Error && !slices.Contains(changeMeaning, found.Code) && found.Code != check.RefCycle {
					add(name, under(t, f.View(), found.Witness), false)
				}
				if changed {
					add(name+", repaired", fixed, true)
					add(name+", repaired, under its witness", under(t, fixed, found.Witness), true)
				}
			}
		}
	}
	var script strings.Builder
	script.WriteString(`create schema dev; create schema prod;
		create function verdict(query text) returns text language plpgsql as $f$
		begin execute query; return 'accepted'; exception when others then return replace(sqlerrm, E'\n', ' '); end $f$;`)
	for table := range tables {
		fmt.Fprintf(&script, "create view dev.%[1]q as select 1 id, 2 qty, 3 cost; create view prod.%[1]q as table dev.%[1]q;\n", table)
	}
	for _, trial := range trials {
		fmt.Fprintf(&script, "select verdict($trial$%s$trial$);\n", trial.sql)
	}
	verdicts := strings.Split(strings.TrimSpace(run(script.String())), "\n")
	if len(verdicts) != len(trials) || len(trials) < 300 {
		t.Fatalf("%d verdicts on %d trials", len(verdicts), len(trials))
	}
	for i, trial := range trials {
		if (verdicts[i] == "accepted") != trial.accepted {
			t.Errorf("%s: %s\n%s", trial.name, verdicts[i], trial.sql)
		}
	}
	t.Logf("%d trials", len(trials))
}

// under returns the view with a witness's setting, as a user would give it.
func under(t *testing.T, v workspace.View, w *check.Witness) workspace.View {
	s := v.Settings()
	if w == nil {
		return v
	}
	if w.Vars != nil {
		vars, err := json.Marshal(w.Vars)
		if err != nil {
			t.Fatal(err)
		}
		s.Vars = string(vars)
	}
	if w.Target == "prod" {
		s.Target = w.Target
	}
	s.Incremental = w.Run == check.IncrementalRun
	return v.With(s)
}

// startPostgres starts a server that listens only on a socket in a private folder, and returns a way to run a script on it.
func startPostgres(t *testing.T) func(script string) string {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if initdb, err := exec.LookPath("initdb"); err == nil {
		found = append(found, initdb)
	}
	if len(found) == 0 && os.Getenv("CI") == "true" {
		t.Fatal("Postgres is not installed")
	} else if len(found) == 0 {
		t.Skip("Postgres is not installed")
	}
	initdb, err := filepath.EvalSymlinks(found[len(found)-1])
	if err != nil {
		t.Fatal(err)
	}
	bin := filepath.Dir(initdb)
	// The folder of t.TempDir is too long for a socket, and closed to other users.
	dir, err := os.MkdirTemp("", "pg")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	const nobody = 65534
	var as *syscall.SysProcAttr
	if os.Geteuid() == 0 { // Postgres refuses to run as root.
		as = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		if err := os.Chown(dir, nobody, nobody); err != nil {
			t.Fatal(err)
		}
	}
	run := func(input, program string, args ...string) string {
		cmd := exec.Command(filepath.Join(bin, program), args...)
		cmd.Dir, cmd.SysProcAttr, cmd.Stdin = dir, as, strings.NewReader(input)
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "PGDATA=" + filepath.Join(dir, "data"), "PGHOST=" + dir, "PGUSER=dev", "PGCLIENTENCODING=UTF8"}
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", program, err, out)
		}
		return string(out)
	}
	run("", "initdb", "--username=dev", "--auth=trust", "--no-sync", "--encoding=UTF8", "--locale=C")
	run("", "pg_ctl", "start", "--wait", "--log=log", "-o", "-c listen_addresses= -c fsync=off -k "+dir)
	t.Cleanup(func() { run("", "pg_ctl", "stop", "--mode=immediate") })
	run("", "createdb", "analytics")
	return func(script string) string { return run(script, "psql", "-XqAt", "-v", "ON_ERROR_STOP=1", "analytics") }
}
