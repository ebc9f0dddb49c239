package main

import (
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"dbtls/analysis/warehouse"
	"dbtls/analysis/warehouse/bridge"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
)

// warehouseFlags let a command ask the warehouse before it renders.
type warehouseFlags struct {
	ask     bool
	program *string
	timeout time.Duration
}

func addWarehouseFlags(cmd *cobra.Command) *warehouseFlags {
	f := &warehouseFlags{program: addProgramFlag(cmd)}
	cmd.Flags().BoolVar(&f.ask, "warehouse", false, "run dbt to answer the queries and column look-ups of the templates")
	cmd.Flags().DurationVar(&f.timeout, "warehouse-timeout", bridge.DefaultTimeout, "the time limit of each run of dbt")
	return f
}

func addProgramFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("dbt-path", "", "the dbt `program` for --warehouse (default: that of the project's environment, else of PATH)")
}

// program makes the path of --dbt-path absolute, and leaves a bare name to be found on PATH.
func (j *job) program(given string) string {
	if given == "" || filepath.Base(given) == given {
		return given
	}
	return j.absolute(given)
}

// askWarehouse puts the answers to the subjects' questions in the job's view, if the flag says so.
// It reports whether dbt failed on one.
func (j *job) askWarehouse(cmd *cobra.Command, f *warehouseFlags, subjects func() []workspace.Subject) (failed bool, _ error) {
	if !f.ask {
		return false, nil
	}
	if f.timeout <= 0 {
		return false, errors.New("--warehouse-timeout must be longer than zero, such as 10m")
	}
	// dbt has its own process group, which the terminal's signals do not reach.
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	link := warehouse.Link{Bridge: bridge.New(), Program: j.program(*f.program), Timeout: f.timeout}
	defer link.Bridge.Close()

	var projects []*dbt.Project
	nodes := map[*dbt.Project][]*dbt.Node{}
	for _, s := range subjects() {
		if n := s.Node; n != nil && n.Parsed(j.Reader).Enabled {
			if nodes[n.Project] = append(nodes[n.Project], n); len(nodes[n.Project]) == 1 {
				projects = append(projects, n.Project)
			}
		}
	}
	for _, p := range projects {
		learned, err := link.Refresh(j.workspace.View(ctx), nodes[p])
		if ctx.Err() != nil {
			return false, errors.New("interrupted")
		} else if err != nil {
			return false, err
		}
		j.workspace.Learn(learned.Facts)
		for _, note := range learned.Failed {
			failed = true
			cmd.PrintErrln(j.describe(note.At, note.Frame, "dbt failed on this question to the warehouse") + ":\n" + note.Reason)
		}
		for _, note := range learned.Skipped {
			cmd.PrintErrln("not answered:", j.describe(note.At, note.Frame, note.Reason))
		}
	}
	j.View = j.workspace.View(cmd.Context())
	return failed, nil
}

func (j *job) subjectsIn(files []checked) (all []workspace.Subject) {
	for _, f := range files {
		all = append(all, j.Subjects(f.path)...)
	}
	return all
}
