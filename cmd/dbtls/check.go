package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"dbtls/analysis/check"
	"dbtls/analysis/workspace"
	"dbtls/cmd/dbtls/report"
	"dbtls/render/snapshot"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PATH ...]",
		Short: "Find the SQL that templates break",
		Long: "Check the named files, folders or nodes, or the whole project, under every setting that they read.\n" +
			"The exit code is 0 without errors, 1 with errors, and 2 if the check cannot run.",
	}
	flags, live := addProjectFlags(cmd), addWarehouseFlags(cmd)
	format := cmd.Flags().String("format", "text", "text, json, github or sarif")
	fix := cmd.Flags().Bool("fix", false, "repair the templates where that is safe, and report what is left")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		write, ok := report.Formats[*format]
		if !ok {
			return fmt.Errorf("--format is text, json, github or sarif, not %s", *format)
		}
		growth.Store(checkGrowth)
		oneOffUnless(cmd, "warehouse", "fix")
		j, err := flags.open(cmd, args)
		if err != nil {
			return err
		}
		files, err := j.filesToCheck(args)
		if err != nil {
			return err
		}
		if _, err := j.askWarehouse(cmd, live, func() []workspace.Subject { return j.subjectsIn(files) }); err != nil {
			return err
		}
		messages := cmd.ErrOrStderr()
		findings := j.check(files, messages)
		var unwritten error
		if *fix {
			unwritten = j.fix(findings, messages)
			findings = j.check(files, messages)
		}
		err = write(cmd.OutOrStdout(), report.Report{
			Findings: findings, Project: j.dir, Here: j.workDir, Repository: repositoryOf(j.dir, j.workDir),
			Version: buildVersion(), Colour: isTerminal(cmd.OutOrStdout()) && os.Getenv("NO_COLOR") == "",
		})
		if err == nil && *format == "text" {
			_, err = fmt.Fprintln(messages, summary(findings, len(files)))
		}
		if err = cmp.Or(err, unwritten); err == nil && slices.ContainsFunc(findings, func(f check.Finding) bool { return f.Severity == check.Error }) {
			return errFaults
		}
		return err
	}
	return cmd
}

func (j *job) check(files []checked, messages io.Writer) []check.Finding {
	var done atomic.Int64
	defer showProgress(messages, &done, len(files))()
	found := make([][]check.Finding, len(files))
	workspace.Each(j.View, len(files), func(v workspace.View, i int) {
		for _, f := range check.File(v, files[i].path) {
			if f.Severity <= files[i].mildest {
				found[i] = append(found[i], f)
			}
		}
		done.Add(1)
	})
	return slices.Concat(found...)
}

// repositoryOf returns the top of the Git checkout that a folder is in, or else the fallback.
func repositoryOf(dir, fallback string) string {
	for folder := range snapshot.Upward(dir) {
		if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil {
			return folder
		}
	}
	return fallback
}

func summary(findings []check.Finding, files int) string {
	counts := make([]int, check.Off)
	for _, f := range findings {
		counts[f.Severity]++
	}
	var parts []string
	for severity, noun := range []string{check.Error: "error", check.Warning: "warning", check.Information: "note", check.Hint: "hint"} {
		if counts[severity] > 0 {
			parts = append(parts, counted(counts[severity], noun))
		}
	}
	if len(parts) == 0 {
		parts = []string{"no findings"}
	}
	return strings.Join(parts, ", ") + " in " + counted(files, "file")
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
