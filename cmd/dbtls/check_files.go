package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dbtls/analysis/check"
	"dbtls/analysis/workspace"
	"dbtls/render/snapshot"
)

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
