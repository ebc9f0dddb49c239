package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/snapshot"
	"dbtls/render/source"
)

// job is what a command works on.
type job struct {
	workspace.View
	workspace *workspace.Workspace
	// dir is the project's folder, or else the one that the command was pointed at.
	dir     string
	workDir string
	// project is nil outside a dbt project.
	project *dbt.Project
}

// open finds the project: at or above the given or the working folder, else around the first argument,
// else the only one below.
func (f *projectFlags) open(cmd *cobra.Command, args []string) (*job, error) {
	workDir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	j := &job{workDir: workDir}
	given := cmp.Or(f.dir, os.Getenv("DBT_ENGINE_PROJECT_DIR"), os.Getenv("DBT_PROJECT_DIR"))
	j.dir = j.absolute(given)
	if info, err := os.Stat(j.dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder: check --project-dir", given)
	}
	settings := f.settings
	settings.WorkDir = workDir
	if settings.Context != "" {
		if settings.Context = j.path(settings.Context); settings.Context == "" {
			return nil, fmt.Errorf("there is no file %s: check --context", f.settings.Context)
		}
	}
	j.workspace = workspace.New(workspace.Config{Roots: []string{j.dir}, Settings: settings})
	j.View = j.workspace.View(cmd.Context())
	j.project = j.ProjectAt(j.dir)
	if j.project == nil && len(args) > 0 && j.path(args[0]) != "" {
		j.project = j.ProjectAt(j.path(args[0]))
	} else if j.project == nil {
		if projects := j.Projects(); len(projects) == 1 {
			j.project = projects[0]
		}
	}
	if j.project == nil {
		return j, nil
	}
	j.dir = j.project.Config.Root.Dir
	return j, j.project.Config.Refusal
}

// noProject is the error of a command that needs a project and has none.
func (j *job) noProject() error {
	var dirs []string
	for _, p := range j.Projects() {
		dirs = append(dirs, j.relative(p.Config.Root.Dir))
	}
	if len(dirs) > 0 {
		return errors.New("there are several projects here: choose one of " + strings.Join(dirs, ", ") + " with --project-dir")
	}
	return errors.New("no dbt_project.yml was found: use --project-dir, or name a template file")
}

func (j *job) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(j.workDir, path)
}

// path returns the file or folder that an argument names, seen from the working folder or else from the project.
// It is empty if there is none.
func (j *job) path(arg string) string {
	for _, path := range []string{j.absolute(arg), filepath.Join(j.dir, arg)} {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// relative returns a path as seen from the project, with forward slashes.
func (j *job) relative(path string) string { return snapshot.Relative(j.dir, path) }

// place returns path:line:column, with the path as seen from the project.
func (j *job) place(at source.Location) string {
	line, column := at.File.Position(at.Start)
	return fmt.Sprintf("%s:%d:%d", j.relative(at.File.Path), line, column)
}

// subjects returns what an argument names: a node, or what a file or the nodes of a folder render to.
func (j *job) subjects(arg string) ([]workspace.Subject, error) {
	var subjects []workspace.Subject
	if j.project != nil {
		for _, n := range j.nodesNamed(arg) {
			subjects = append(subjects, j.NodeSubject(n))
		}
	}
	path := j.path(arg)
	switch {
	case len(subjects) > 0:
		return subjects, nil
	case path == "" && j.project == nil:
		return nil, fmt.Errorf("there is no file %s, and %w", arg, j.noProject())
	case path == "":
		return nil, fmt.Errorf("the project %s has no node or file named %s", j.project.Config.Root.Name, arg)
	}
	if subjects = j.Subjects(path); len(subjects) == 0 && j.project != nil {
		for _, n := range j.project.Nodes(j.Reader) {
			if _, below := snapshot.Below(path, n.Path); below && n.Compilable() && n.Parsed(j.Reader).Enabled {
				subjects = append(subjects, j.NodeSubject(n))
			}
		}
	}
	if len(subjects) == 0 {
		return nil, fmt.Errorf("%s holds no model, snapshot, analysis, test or plain template", arg)
	}
	return subjects, nil
}

// nodesNamed returns the node that a name means: as ref() would find it, or as name.v2, package.name or a unique id.
func (j *job) nodesNamed(name string) []*dbt.Node {
	p := j.project
	if n, _ := p.Resolve(j.Reader, p.Config.Root.Name, "", name, ""); n != nil {
		return []*dbt.Node{n}
	}
	var nodes []*dbt.Node
	for _, n := range p.Nodes(j.Reader) {
		if n.ID == name || strings.Contains(name, n.Name) && (n.Label() == name || n.Package.Name+"."+n.Label() == name) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// oneOffUnless saves a command the bookkeeping that later changes would need, unless one of some flags is given.
func oneOffUnless(cmd *cobra.Command, flags ...string) {
	if !slices.ContainsFunc(flags, cmd.Flags().Changed) {
		cmd.SetContext(snapshot.OneOff(cmd.Context()))
	}
}
