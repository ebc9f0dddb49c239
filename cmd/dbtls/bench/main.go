// Command bench times dbtls as its users meet it, through the command line and the server, beside its peers.
// docs/performance.md has the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// bench is one run of the benchmark.
type bench struct {
	// dbtls and peer are language servers. dbtAll and dbtOne are commands for the shell.
	dbtls, peer, dbtAll, dbtOne string
	project, only               string
	runs                        int
	scratch                     string
}

func main() {
	b := &bench{}
	flag.StringVar(&b.dbtls, "dbtls", "", "the `program` to time (default: build it)")
	flag.StringVar(&b.project, "project", "", "time this project's `folder`, which is not changed, in place of generated ones")
	flag.StringVar(&b.peer, "peer", "", "another language server's `program`, to time beside dbtls")
	flag.StringVar(&b.dbtAll, "dbt-all", "", "a `command` with which dbt compiles all of -project from cold")
	flag.StringVar(&b.dbtOne, "dbt-one", "", "a `command` with which dbt compiles one model of -project")
	flag.StringVar(&b.only, "only", "", "run only these `parts`, with commas between: commands, completion, requests, hard, edits")
	flag.IntVar(&b.runs, "runs", 5, "how often each command and each start is repeated")
	flag.Parse()
	if err := b.run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(ctx context.Context) (err error) {
	if b.scratch, err = os.MkdirTemp("", "dbtls-bench"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	if b.dbtls == "" {
		b.dbtls = filepath.Join(b.scratch, "dbtls.exe")
		if out, err := exec.CommandContext(ctx, "go", "build", "-o", b.dbtls, "dbtls/cmd/dbtls").CombinedOutput(); err != nil {
			return fmt.Errorf("go build: %w\n%s", err, out)
		}
	}
	type part struct {
		name string
		run  func(context.Context) error
	}
	parts := []part{{"commands", b.scaling}, {"completion", b.completion}, {"requests", b.requests}, {"hard", b.hardCases}}
	if b.project != "" {
		if b.project, err = filepath.Abs(b.project); err != nil {
			return err
		}
		parts = []part{{"commands", b.projectCommands}, {"edits", b.projectEdits}}
	}
	for _, p := range parts {
		if b.only == "" || slices.Contains(strings.Split(b.only, ","), p.name) {
			if err := p.run(ctx); err != nil {
				return fmt.Errorf("%s: %w", p.name, err)
			}
		}
	}
	return nil
}

// samples are the times of one piece of work.
type samples []time.Duration

func (s samples) percentile(p int) time.Duration {
	return slices.Sorted(slices.Values(s))[(len(s)-1)*p/100]
}

func (s samples) median() time.Duration { return s.percentile(50) }

func ms(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

func times[N time.Duration | int64](a, b N) string {
	return fmt.Sprintf("%.1f×", float64(a)/float64(b))
}

// header starts a Markdown table, and row adds to it.
func header(cells ...string) {
	fmt.Println()
	row(cells...)
	fmt.Println(strings.Repeat("|---", len(cells)) + "|")
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }
