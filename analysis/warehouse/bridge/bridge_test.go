//go:build unix

package bridge_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"dbtls/analysis/fixture"
	"dbtls/analysis/warehouse/answers"
	"dbtls/analysis/warehouse/bridge"
	"dbtls/analysis/warehouse/dbttest"
)

var oneQuery = []bridge.Request{{Question: answers.Question{Kind: answers.Query, SQL: "select 1"}, Limit: 1}}

// setUp returns a bridge to a dbt that runs shell commands in the project's folder.
func setUp(t *testing.T, f *fixture.Fixture, commands string) (*bridge.Bridge, *bridge.Dbt) {
	t.Helper()
	v := f.View()
	d, err := bridge.For(dbttest.Script(t, commands), v.Projects()[0].Config, v.Settings().Options, v.Environ())
	if err != nil {
		t.Fatal(err)
	}
	b := bridge.New()
	t.Cleanup(b.Close)
	return b, d
}

func TestStoppingEndsTheWholeTree(t *testing.T) {
	for _, how := range []string{"cancel", "close"} {
		f := fixture.New(t, "")
		if err := syscall.Mkfifo(f.Path("alive"), 0o600); err != nil {
			t.Fatal(err)
		}
		// The child ignores interrupts, and holds the pipe open for as long as it lives.
		b, d := setUp(t, f, "(trap '' INT; exec /bin/sleep 600 >alive) &\nwait")
		ctx, cancel := context.WithCancel(t.Context())
		asked := make(chan error)
		go func() {
			_, err := b.Ask(ctx, d, oneQuery)
			asked <- err
		}()
		alive, err := os.Open(f.Path("alive"))
		if err != nil {
			t.Fatal(err)
		}
		map[string]func(){"cancel": cancel, "close": b.Close}[how]()
		if err := <-asked; err == nil || how == "cancel" && !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", how, err)
		}
		if _, err := io.ReadAll(alive); err != nil {
			t.Error(err)
		}
		alive.Close()
		cancel()
	}
}

func TestTimeLimit(t *testing.T) {
	b, d := setUp(t, fixture.New(t, ""), "exec /bin/sleep 600")
	d.Timeout = 50 * time.Millisecond
	if _, err := b.Ask(t.Context(), d, oneQuery); err == nil || !strings.Contains(err.Error(), "stopped after 50ms") {
		t.Errorf("got %v", err)
	}
}

func TestPrivateFolderStartsFromTheUsersParse(t *testing.T) {
	f := fixture.New(t, "-- target/partial_parse.msgpack --\nparsed\n")
	b, d := setUp(t, f, `while [ "$1" != --target-path ]; do shift; done; /bin/cat "$2/partial_parse.msgpack"; echo "$2"`)
	_, err := b.Ask(t.Context(), d, oneQuery)
	folder, copied := strings.CutPrefix(err.Error(), "dbt failed: parsed\n")
	if !copied || strings.HasPrefix(folder, f.Dir) {
		t.Fatalf("got %v", err)
	}
	b.Close()
	if _, err := os.Stat(filepath.Dir(folder)); err == nil {
		t.Errorf("%s is still there", folder)
	}
}

func TestMessagesHoldNoSecret(t *testing.T) {
	f := fixture.New(t, `
-- .env --
FROM_FILE=in-the-env-file
LD_PRELOAD=evil.so
-- profiles.yml --
shop:
  target: dev
  outputs:
    dev:
      type: postgres
      user: postgres
      pass: postgres
      password: "p@ss word"
      token: "{{ env_var('FROM_FILE', 'the-fallback') }}"
      private_key_path: key.p8
      keyfile_json: {private_key: "first-line\nsecond-line"}
      passphrase: 4711
      attach: [{path: "postgresql://me:in-a-url@db/x"}]
`, "DBT_ENV_SECRET_A=secret-variable")
	b, d := setUp(t, f, `echo "postgres key.p8 47110 [$LD_PRELOAD] p@ss word, p%40ss+word $FROM_FILE the-fallback second-line 4711 in-a-url $DBT_ENV_SECRET_A ?access_token=new&x" >&2; exit 2`)
	_, err := b.Ask(t.Context(), d, oneQuery)
	if want := "dbt failed: postgres key.p8 47110 [] *****, ***** ***** ***** ***** ***** ***** ***** ?access_token=*****&x"; err == nil || err.Error() != want {
		t.Errorf(" got %v\nwant %s", err, want)
	}
}

func TestWhichDbt(t *testing.T) {
	f := fixture.New(t, "-- .venv/pyvenv.cfg --\n-- .venv/bin/dbt --\n-- dbtls.yml --\ndbtPath: /bin/sh\n")
	onPath := dbttest.Script(t, "")
	check := func(chosen, path, want string) {
		t.Helper()
		if got, err := bridge.Program(chosen, f.Dir, []string{"PATH=" + path}); got != want || (err == nil) != (want != "") {
			t.Errorf("%q with PATH=%s gives %q, %v; want %q", chosen, path, got, err, want)
		}
	}
	check("", ".", "")
	check("", filepath.Dir(onPath), onPath)
	if err := os.Chmod(f.Path(".venv/bin/dbt"), 0o700); err != nil {
		t.Fatal(err)
	}
	check("", filepath.Dir(onPath), f.Path(".venv/bin/dbt"))
	check("dbt", filepath.Dir(onPath), onPath)
	check(onPath, "", onPath)
	check(onPath+"2", filepath.Dir(onPath), "")
}

func TestProfileMustBeTheOneThatDbtReads(t *testing.T) {
	f := fixture.New(t, "")
	for text, want := range map[string]string{
		"shop: {target: dev, outputs: {dev: {type: duckdb, path: other.duckdb}}}": "save it first",
		"": "the warehouse is not known",
	} {
		f.Workspace.Open(f.Path("profiles.yml"), text)
		v := f.View()
		if _, err := bridge.For("", v.Projects()[0].Config, v.Settings().Options, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
