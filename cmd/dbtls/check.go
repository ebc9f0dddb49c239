package main

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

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
		checking.Store(true)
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

// checked is a file to check, and the mildest severity that is worth reporting for it.
type checked struct {
	path    string
	mildest check.Severity
}

// filesToCheck returns the files that the arguments name, or those of every project in sight, sorted.
func (j *job) filesToCheck(args []string) ([]checked, error) {
	var all, files []checked
	projects := j.Projects()
	if j.project != nil && (len(args) == 0 || !slices.Contains(projects, j.project)) {
		projects = append(projects[:0:0], j.project)
	}
	for _, p := range projects {
		for _, f := range p.Files(j.Reader) {
			// The user cannot mend an installed package, but should know when it breaks the build.
			mildest := check.Hint
			if check.IsInstalled(p, f) {
				mildest = check.Error
			}
			all = append(all, checked{f.Path, mildest})
		}
		for _, problem := range p.Config.Problems {
			all = append(all, checked{problem.At.File.Path, check.Hint})
		}
	}
	if len(args) == 0 {
		if files = all; len(projects) == 0 {
			args = []string{j.dir}
		}
	}
	for _, arg := range args {
		named, err := j.filesNamed(arg, all)
		if err != nil {
			return nil, err
		}
		files = append(files, named...)
	}
	if shared := j.Shared(filepath.Join(j.dir, workspace.SharedName)); shared.File != nil {
		files = append(files, checked{shared.File.Path, check.Hint})
	}
	slices.SortStableFunc(files, func(a, b checked) int { return strings.Compare(a.path, b.path) })
	return slices.CompactFunc(files, func(a, b checked) bool { return a.path == b.path }), nil
}

func (j *job) filesNamed(arg string, ofProjects []checked) ([]checked, error) {
	var files []checked
	path := j.path(arg)
	if path == "" {
		subjects, err := j.subjects(arg)
		for _, s := range subjects {
			files = append(files, checked{s.File.Path, check.Hint})
		}
		return files, err
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return []checked{{path, check.Hint}}, nil
	}
	for _, f := range ofProjects {
		if _, below := snapshot.Below(path, f.path); below {
			files = append(files, f)
		}
	}
	err := filepath.WalkDir(path, func(found string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (found != path && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules") || j.ProjectAt(found) != nil):
			return filepath.SkipDir
		case !entry.IsDir() && workspace.IsPlainTemplate(found):
			files = append(files, checked{found, check.Hint})
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s holds no dbt project and no template: name a file, or use --project-dir", arg)
	}
	return files, err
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

// showProgress counts files on one line of a terminal, or now and then in a log, until stop is called.
// Quick work shows nothing.
func showProgress(w io.Writer, done *atomic.Int64, total int) (stop func()) {
	every, line, wipe := 5*time.Second, "checked %d of %d files\n", ""
	if isTerminal(w) {
		every, line, wipe = 200*time.Millisecond, "\rchecked %d of %d files", "\r\x1b[K"
	}
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		ticker := time.NewTicker(every)
		defer ticker.Stop()
		for shown := ""; ; shown = wipe {
			select {
			case <-ticker.C:
				_, _ = fmt.Fprintf(w, line, done.Load(), total) // Progress is not worth failing for.
			case <-stopping:
				_, _ = io.WriteString(w, shown)
				return
			}
		}
	}()
	return func() { close(stopping); <-stopped }
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

// repositoryOf returns the top of the Git checkout that a folder is in, or else the fallback.
func repositoryOf(dir, fallback string) string {
	for folder := range snapshot.Ancestors(filepath.Join(dir, ".git")) {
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
