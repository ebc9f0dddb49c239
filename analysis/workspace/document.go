package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"dbtls/render/dbt"
	"dbtls/render/project"
	"dbtls/render/pyyaml"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// Document is a file with its part in the workspace.
type Document struct {
	File *source.File
	// Role is NoRole for a plain template, and for a file in a project's folder that dbt does not read.
	Role dbt.Role
	// Project and Package are nil outside a dbt project.
	Project *dbt.Project
	Package *project.Package
	// Template is nil unless the whole file is Jinja.
	Template *syntax.Template
}

// IsInstalled reports whether the file belongs to an installed package, and so is not the user's to edit.
func (d *Document) IsInstalled() bool {
	return d.Project != nil && d.Package != d.Project.Config.Root
}

// Document returns the file at a path, or nil if there is none.
func (v View) Document(path string) *Document {
	f := v.File(path)
	if f == nil {
		return nil
	}
	d := &Document{File: f}
	if filepath.IsAbs(path) {
		v.place(d)
	}
	return v.parsed(d)
}

// DocumentIn is Document for a file as one project reads it, since several may.
func (v View) DocumentIn(p *dbt.Project, file dbt.File) *Document {
	f := v.File(file.Path)
	if f == nil {
		return nil
	}
	return v.parsed(&Document{File: f, Role: file.Role, Project: p, Package: file.Package})
}

func (v View) parsed(d *Document) *Document {
	f, path := d.File, d.File.Path
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case d.Project == nil && IsPlainTemplate(path):
		d.Template = v.Plain(path).Parse(f)
	case d.Role == dbt.MacroFile, d.Role == dbt.DocsFile, d.Role == dbt.NodeFile && extension != ".py" && extension != ".js":
		d.Template = dbt.Template(f)
	}
	return d
}

// place finds the project that reads a document: that of a root, the one around it, or else any whose paths reach it.
func (v View) place(d *Document) {
	path := d.File.Path
	claims := func(p *dbt.Project) bool {
		file, ok := p.FileAt(v.Reader, path)
		if !ok && filepath.Base(path) == "profiles.yml" && p.Config.ProfilesFile == d.File {
			file, ok = dbt.File{Role: dbt.SettingsFile, Package: p.Config.Root}, true
		}
		if ok {
			d.Project, d.Package, d.Role = p, file.Package, file.Role
		}
		return ok
	}
	// A local package is a project too, but has a profile and its own packages only in the one that installs it.
	if slices.ContainsFunc(v.roots, func(root string) bool { p := v.ProjectAt(root); return p != nil && claims(p) }) {
		return
	}
	around := v.ProjectAt(filepath.Dir(path))
	if around != nil && claims(around) || slices.ContainsFunc(v.Projects(), claims) {
		return
	}
	if around != nil {
		d.Project, d.Package = around, around.Config.Root
	}
}

// SharedName is the name of the file of settings that a team shares.
const SharedName = "dbtls.yml"

// Shared is a dbtls.yml. Each feature reads its own keys.
type Shared struct {
	File *source.File
	// Node is nil if the file is empty or has a Problem.
	Node    *pyyaml.Node
	Problem *source.Problem
}

// Shared returns the nearest dbtls.yml above a path. If there is none, its File and Node are nil.
func (v View) Shared(path string) *Shared {
	if !filepath.IsAbs(path) && len(v.roots) > 0 {
		path = filepath.Join(v.roots[0], SharedName)
	}
	for dir := range snapshot.Ancestors(path) {
		if f := v.File(filepath.Join(dir, SharedName)); f != nil && filepath.IsAbs(dir) {
			node, problem := project.ReadMapping(f, "yaml-syntax")
			return &Shared{f, node, problem}
		}
	}
	return &Shared{}
}
