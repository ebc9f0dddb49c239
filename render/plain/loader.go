package plain

import (
	"path/filepath"
	"slices"
	"strings"

	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// maxSearchFolders bounds the search of the workspace for a template that is not on the search path.
const maxSearchFolders = 5000

// Parse reads a file with the setup's options.
func (s *Setup) Parse(f *source.File) *syntax.Template { return syntax.Parse(f, s.Options) }

// Find returns the file that an include, import or extends names, or nil.
//
// Without a search path in the settings it looks beside the template, and then in each folder above it.
// Failing that it guesses: it takes the only file in the workspace whose path ends in the name.
func (s *Setup) Find(r *snapshot.Reader, name string) (f *source.File, guessed bool) {
	parts := slices.DeleteFunc(strings.Split(name, "/"), func(part string) bool { return part == "" || part == "." })
	relative := filepath.Join(parts...)
	if !filepath.IsLocal(relative) || slices.Contains(parts, "..") {
		return nil, false
	}
	read := func(dir string) *source.File {
		if path := filepath.Join(dir, relative); s.inside(path) && !isFolder(r, path) {
			return r.Read(path)
		}
		return nil
	}
	for _, dir := range s.SearchPath() {
		if f := read(dir); f != nil {
			return f, false
		}
	}
	if s.searchPath != nil || s.inputs.Root == "" {
		return nil, false
	}
	for dirs, i := []string{s.inputs.Root}, 0; i < min(len(dirs), maxSearchFolders); i++ {
		for _, e := range r.List(dirs[i]) {
			if e.Name == parts[0] {
				if found := read(dirs[i]); found != nil && f != nil {
					return nil, true
				} else if found != nil {
					f = found
				}
			}
			if e.Dir && !e.Link && !strings.HasPrefix(e.Name, ".") && e.Name != "node_modules" {
				dirs = append(dirs, filepath.Join(dirs[i], e.Name))
			}
		}
	}
	return f, f != nil
}

func isFolder(r *snapshot.Reader, path string) bool {
	return slices.ContainsFunc(r.List(filepath.Dir(path)), func(e snapshot.Entry) bool { return e.Dir && e.Name == filepath.Base(path) })
}

// SearchPath returns the folders in which a template's name is looked for, in order.
func (s *Setup) SearchPath() []string {
	if s.searchPath != nil {
		return s.searchPath
	}
	var dirs []string
	for dir := range snapshot.Ancestors(s.inputs.Path) {
		if _, below := snapshot.Below(s.inputs.Root, dir); below {
			dirs = append(dirs, dir)
		}
	}
	return append(dirs, s.inputs.Root)
}
