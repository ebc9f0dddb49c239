package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"dbtls/render/dbt"
	"dbtls/render/project"
	"dbtls/render/snapshot"
)

// The search for projects below a root stops at this depth, and after this many folders.
const (
	maxSearchDepth   = 6
	maxSearchFolders = 20000
)

var (
	// foreignFolders hold no project of the user's.
	foreignFolders = []string{"node_modules", "dbt_packages", "dbt_modules", "site-packages", "venv", "__pycache__"}
	// projectFolders hold none when they are directly in a project.
	projectFolders = []string{"models", "macros", "seeds", "snapshots", "analyses", "target", "logs"}
)

type (
	projectKey     struct{ dir string }
	projectDirsKey struct{}
)

// Projects returns the projects at, above and below the roots. Installed packages are not among them.
func (v View) Projects() []*dbt.Project {
	var projects []*dbt.Project
	for _, dir := range Memo(v, projectDirsKey{}, View.projectDirs) {
		if p := v.ProjectAt(dir); p != nil && !slices.Contains(projects, p) {
			projects = append(projects, p)
		}
	}
	return projects
}

// ProjectAt returns the project that a folder lies in, or nil. For an installed package it is the project that installed it.
func (v View) ProjectAt(dir string) *dbt.Project {
	var found *dbt.Project
	inner := ""
	for folder := range snapshot.Upward(dir) {
		if !v.isProject(folder) {
			continue
		}
		if inner == "" {
			inner = folder
		} else if outer := v.load(folder); outer.Config.InstallDir == filepath.Dir(inner) {
			found, inner = outer, folder
		}
	}
	if found == nil && inner != "" {
		return v.load(inner)
	}
	return found
}

func (v View) isProject(dir string) bool {
	path := filepath.Join(dir, project.FileName)
	return snapshot.Select(v.Reader, func(r *snapshot.Reader) bool { return r.Read(path) != nil })
}

func (v View) load(dir string) *dbt.Project {
	loader, options := &v.workspace.loader, v.settings.Options
	return snapshot.Shared(v.Reader, v.projects, projectKey{dir}, func(r *snapshot.Reader) *dbt.Project { return loader.Load(r, dir, options) })
}

// projectDirs returns the roots, and the folders below them that hold a dbt_project.yml, the nearest first.
func (v View) projectDirs() []string {
	dirs, level, budget := slices.Clone(v.roots), v.roots, maxSearchFolders
	for depth := 0; depth <= maxSearchDepth && len(level) > 0; depth++ {
		var next []string
		for _, dir := range level[:min(len(level), max(budget, 0))] {
			entries := v.Reader.List(dir)
			isProject := slices.ContainsFunc(entries, func(e snapshot.Entry) bool { return e.Name == project.FileName })
			if isProject {
				dirs = append(dirs, dir)
			}
			for _, e := range entries {
				if e.Dir && !e.Link && !strings.HasPrefix(e.Name, ".") && !slices.Contains(foreignFolders, e.Name) &&
					(!isProject || !slices.Contains(projectFolders, e.Name)) {
					next = append(next, filepath.Join(dir, e.Name))
				}
			}
		}
		budget, level = budget-len(level), next
	}
	return dirs
}
