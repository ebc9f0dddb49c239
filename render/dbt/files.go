package dbt

import (
	"path/filepath"
	"slices"
	"strings"

	"dbtls/render/project"
	"dbtls/render/snapshot"
)

// Role is what dbt makes of a file.
type Role uint8

// The roles.
const (
	NoRole Role = iota
	// NodeFile is a model, snapshot, analysis, singular test or function.
	NodeFile
	SeedFile
	MacroFile
	PropertiesFile
	DocsFile
	// ProjectFile is dbt_project.yml.
	ProjectFile
	// SettingsFile is profiles.yml, vars.yml or a list of packages.
	SettingsFile
)

// File is a file that dbt reads.
type File struct {
	Path    string
	Role    Role
	Package *project.Package
	// Kind is the kind of node that a NodeFile or SeedFile holds.
	Kind string
	// Folder is the path of dbt_project.yml that the file was found under, and Rest the way on from there,
	// with forward slashes.
	Folder, Rest string
}

// Original is the path as dbt reports it: relative to the package.
func (f File) Original() string {
	if f.Folder == "" {
		return f.Rest
	}
	// Like dbt, this keeps a leading `./`.
	return filepath.FromSlash(strings.TrimSuffix(f.Folder, "/") + "/" + f.Rest)
}

type listing struct {
	files  []File
	byPath map[string]int
}

// Files returns the files of the root and its packages, in the order in which dbt reads their kinds.
func (p *Project) Files(r *snapshot.Reader) []File { return p.listing(r).files }

// FileAt returns the project's file at a path.
func (p *Project) FileAt(r *snapshot.Reader, path string) (File, bool) {
	file := snapshot.Select(r, func(r *snapshot.Reader) File {
		l := p.listing(r)
		if i, ok := l.byPath[path]; ok {
			return l.files[i]
		}
		return File{}
	})
	return file, file.Role != NoRole
}

func (p *Project) filesOf(r *snapshot.Reader, roles ...Role) []File {
	var files []File
	for _, f := range p.Files(r) {
		if slices.Contains(roles, f.Role) {
			files = append(files, f)
		}
	}
	return files
}

func (p *Project) listing(r *snapshot.Reader) *listing {
	p = p.base
	return p.files.Share(r, func(r *snapshot.Reader) *listing {
		w := walker{r: r, suffixes: p.Config.Flag("allow_jinja_file_extensions"), listing: &listing{byPath: map[string]int{}}}
		for _, pkg := range p.Config.Packages {
			w.walkPackage(pkg)
		}
		root := p.Config.Root
		for _, name := range []string{"packages.yml", "dependencies.yml", "vars.yml", "profiles.yml"} {
			if path := root.Path(name); snapshot.Select(r, func(r *snapshot.Reader) bool { return r.Read(path) != nil }) {
				w.add(File{Path: path, Role: SettingsFile, Package: root, Rest: name})
			}
		}
		return w.listing
	})
}

type walker struct {
	r *snapshot.Reader
	*listing
	// suffixes tells that a name may end in .j2 or the like.
	suffixes bool
}

func (w walker) add(f File) {
	if _, ok := w.byPath[f.Path]; !ok {
		w.byPath[f.Path] = len(w.files)
		w.files = append(w.files, f)
	}
}

func (w walker) walkPackage(pkg *project.Package) {
	w.add(File{Path: pkg.File.Path, Role: ProjectFile, Package: pkg, Rest: project.FileName})
	searches := []struct {
		folders    []string
		role       Role
		kind       string
		extensions []string
	}{
		{pkg.MacroPaths, MacroFile, "", []string{".sql"}},
		{pkg.ModelPaths, NodeFile, Model, []string{".sql", ".py"}},
		{pkg.SnapshotPaths, NodeFile, Snapshot, []string{".sql"}},
		{pkg.AnalysisPaths, NodeFile, Analysis, []string{".sql"}},
		{pkg.TestPaths, NodeFile, Test, []string{".sql"}},
		{pkg.SeedPaths, SeedFile, Seed, []string{".csv"}},
		{pkg.FunctionPaths, NodeFile, Function, []string{".sql", ".py", ".js"}},
		{pkg.DocsPaths, DocsFile, "", []string{".md"}},
		{pkg.SourcePaths(), PropertiesFile, "", []string{".yml", ".yaml"}},
	}
	for _, s := range searches {
		for _, folder := range s.folders {
			found := File{Role: s.role, Package: pkg, Kind: s.kind, Folder: folder}
			w.walk(found, pkg.Path(folder), "", s.extensions)
		}
	}
}

// walk adds the files below a folder. Like dbt, it follows no link to a folder.
func (w walker) walk(found File, dir, rest string, extensions []string) {
	entries := w.r.List(dir)
	for _, e := range entries {
		if e.Dir || strings.ContainsRune(".#~", rune(e.Name[0])) {
			continue
		}
		stem, extension := SplitName(e.Name)
		hasSuffix := len(stem)+len(extension) < len(e.Name)
		if !slices.Contains(extensions, extension) || hasSuffix && !w.suffixes {
			continue
		}
		f := found
		f.Path, f.Rest = dir+string(filepath.Separator)+e.Name, rest+e.Name
		if f.Kind == Test && strings.HasPrefix(rest, "generic/") {
			f.Role, f.Kind = MacroFile, ""
		}
		if !f.Package.Ignores(f.Folder, f.Rest) && (f.Kind != Test || !strings.HasPrefix(rest, "fixtures/")) {
			w.add(f)
		}
	}
	for _, e := range entries {
		if e.Dir && !e.Link {
			w.walk(found, filepath.Join(dir, e.Name), rest+e.Name+"/", extensions)
		}
	}
}

// SplitName returns a file name's stem and its extension in lower case, less a suffix that marks Jinja.
func SplitName(name string) (stem, extension string) {
	extension = filepath.Ext(name)
	stem, extension = name[:len(name)-len(extension)], strings.ToLower(extension)
	if extension == ".j2" || extension == ".jinja" || extension == ".jinja2" {
		if inner, e := SplitName(stem); e == ".sql" || e == ".md" {
			return inner, e
		}
	}
	return stem, extension
}
