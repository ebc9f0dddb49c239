package check

import (
	"path/filepath"
	"slices"
	"strings"

	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/snapshot"
	"dbtls/render/source"
)

// isEditable reports whether a file is the user's own: not dbt's, and not in an installed package.
func (c *checker) isEditable(f *source.File) bool {
	if f == c.file && c.project == nil {
		return true
	}
	if c.project == nil {
		return filepath.IsAbs(f.Path)
	}
	file, ok := c.project.FileAt(c.view.Reader, f.Path)
	return ok && !IsInstalled(c.project, file)
}

// IsInstalled reports whether a file is a copy that `dbt deps` would overwrite.
func IsInstalled(p *dbt.Project, f dbt.File) bool {
	_, below := snapshot.Below(p.Config.InstallDir, f.Package.Dir)
	return below
}

// includers returns the plain templates that name a file: those beside it, and those in the folders above.
func (c *checker) includers(path string) []string {
	var found []string
	name := filepath.Base(path)
	for dir := range snapshot.Ancestors(path) {
		if !filepath.IsAbs(dir) {
			break
		}
		for _, entry := range c.view.Reader.List(dir) {
			other := filepath.Join(dir, entry.Name)
			if entry.Dir || other == path || !workspace.IsPlainTemplate(other) {
				continue
			}
			if f := c.view.File(other); f != nil && (strings.Contains(f.Text, name+"'") || strings.Contains(f.Text, name+`"`)) {
				found = append(found, other)
			}
		}
		if !slices.ContainsFunc(c.view.Roots(), func(root string) bool { _, below := snapshot.Below(root, filepath.Dir(dir)); return below }) {
			break
		}
	}
	return found
}
