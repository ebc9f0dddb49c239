package workspace

import (
	"path/filepath"
	"slices"
	"strings"
)

type plainTemplatesKey struct{}

// PlainTemplates returns the sorted paths of the templates outside dbt projects that are open or lie below the roots.
func (v View) PlainTemplates() []string {
	paths := slices.Clone(Memo(v, plainTemplatesKey{}, func(v View) (paths []string) {
		dirs := slices.DeleteFunc(slices.Clone(v.roots), func(root string) bool { return v.ProjectAt(root) != nil })
		for i := 0; i < min(len(dirs), maxSearchFolders); i++ {
			for _, e := range v.Reader.List(dirs[i]) {
				switch path := filepath.Join(dirs[i], e.Name); {
				case !e.Dir && IsPlainTemplate(path):
					paths = append(paths, path)
				case e.Dir && !e.Link && !strings.HasPrefix(e.Name, ".") && !slices.Contains(foreignFolders, e.Name) && !v.isProject(path):
					dirs = append(dirs, path)
				}
			}
		}
		return paths
	}))
	for _, path := range v.OpenPaths() {
		if d := v.Document(path); d != nil && d.Project == nil && d.Template != nil {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
