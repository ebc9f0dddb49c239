package macros

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"dbtls/render/pyyaml"
	"dbtls/render/source"
)

// fromEnvironment reads the macros from a Python environment, or returns nil if dbt or the adapter is not in it.
func fromEnvironment(prefix, adapterType string, getenv func(string) string) *Set {
	inherited := inheritedSites(prefix)
	for _, dir := range siteDirs(prefix) {
		var s site
		for _, extra := range filepath.SplitList(getenv("PYTHONPATH")) {
			if filepath.IsAbs(extra) {
				s.add(extra)
			}
		}
		s.add(dir)
		for _, extra := range inherited {
			s.add(extra)
		}
		if set := s.read(adapterType); set != nil {
			set.Where = dir
			return set
		}
	}
	return nil
}

// siteDirs lists an environment's site-packages folders, the newest Python's first.
func siteDirs(prefix string) []string {
	candidates := []string{filepath.Join(prefix, "Lib", "site-packages"), filepath.Join(prefix, "site-packages")}
	for _, python := range newestFirst(children(filepath.Join(prefix, "lib"), "py")) {
		candidates = append(candidates, filepath.Join(python, "site-packages"), filepath.Join(python, "dist-packages"))
	}
	return slices.DeleteFunc(candidates, func(dir string) bool { return !exists(dir) })
}

// inheritedSites lists the base Python's folders, if a virtual environment sees them.
func inheritedSites(prefix string) []string {
	settings := map[string]string{}
	for line := range strings.Lines(readSmall(filepath.Join(prefix, "pyvenv.cfg"))) {
		key, setting, _ := strings.Cut(line, "=")
		settings[strings.TrimSpace(key)] = strings.TrimSpace(setting)
	}
	if !strings.EqualFold(settings["include-system-site-packages"], "true") || settings["home"] == "" {
		return nil
	}
	return siteDirs(prefixOf(filepath.Join(settings["home"], "python")))
}

// site is what Python would import dbt from. `dbt` is a namespace package, so it may lie in several folders.
type site struct {
	// mounts say where the modules under a dotted name are; the empty name is a folder of sys.path.
	mounts  []mount
	version string
}

type mount struct{ module, dir string }

var (
	// editableMapping matches an entry of the table in the import hook that setuptools writes for an editable install.
	editableMapping = regexp.MustCompile(`'(dbt(?:\.\w+)*)': '([^']+)'`)
	coreMetadata    = regexp.MustCompile(`^dbt[_-]core-(\d[^-]*?)(?:-py.*)?\.(?:dist|egg)-info$`)
	versionSetting  = regexp.MustCompile(`(?m)^_*version_* *= *["'](\d[^"']*)`)
	pluginParents   = regexp.MustCompile(`(?m)^[^#\n]*\bdependencies *= *[\[(]([^\])]*)`)
	pluginInclude   = regexp.MustCompile(`(?m)^(?:from|import) dbt\.include(?: import |\.)(\w+)`)
	quotedName      = regexp.MustCompile(`["'](\w+)["']`)
)

// add mounts a folder of packages, and what its editable installs point to.
func (s *site) add(dir string) {
	s.mounts = append(s.mounts, mount{"", dir})
	entries, _ := os.ReadDir(dir) // a folder that cannot be read has nothing for us
	for _, e := range entries {
		switch name := e.Name(); {
		case strings.HasSuffix(name, ".pth"):
			for line := range strings.Lines(readSmall(filepath.Join(dir, name))) {
				if line = strings.TrimSpace(line); line == "" || line[0] == '#' || strings.HasPrefix(line, "import ") {
					continue
				}
				if !filepath.IsAbs(line) {
					line = filepath.Join(dir, line)
				}
				s.mounts = append(s.mounts, mount{"", line})
			}
		case strings.HasPrefix(name, "__editable__") && strings.HasSuffix(name, "_finder.py"):
			for _, m := range editableMapping.FindAllStringSubmatch(readSmall(filepath.Join(dir, name)), -1) {
				s.mounts = append(s.mounts, mount{m[1], strings.ReplaceAll(m[2], `\\`, `\`)})
			}
		case s.version == "" && strings.HasPrefix(name, "dbt"):
			if m := coreMetadata.FindStringSubmatch(name); m != nil {
				s.version = m[1]
			}
		}
	}
}

// find returns the path of a file in a Python package, or "".
func (s *site) find(module, file string) string {
	for _, m := range s.mounts {
		rest, ok := strings.CutPrefix(module, m.module)
		if !ok || m.module != "" && rest != "" && rest[0] != '.' {
			continue
		}
		if path := filepath.Join(m.dir, strings.ReplaceAll(rest, ".", "/"), file); exists(path) {
			return path
		}
	}
	return ""
}

func (s *site) read(adapterType string) *Set {
	const projectFile = "dbt_project.yml"
	core := s.find("dbt.include.global_project", projectFile)
	if core == "" {
		return nil
	}
	set := &Set{Origin: Installation, DbtVersion: s.dbtVersion()}
	types := []string{adapterType}
	for i := 0; i < len(types); i++ {
		plugin := readSmall(s.find("dbt.adapters."+types[i], "__init__.py"))
		project := s.find("dbt.include."+types[i], projectFile)
		if m := pluginInclude.FindStringSubmatch(plugin); project == "" && m != nil {
			project = s.find("dbt.include."+m[1], projectFile)
		}
		if project == "" {
			return nil
		}
		set.Packages = append(set.Packages, readPackage(project, "dbt_"+types[i]))
		if m := pluginParents.FindStringSubmatch(plugin); m != nil {
			for _, parent := range quotedName.FindAllStringSubmatch(m[1], -1) {
				if !slices.Contains(types, parent[1]) {
					types = append(types, parent[1])
				}
			}
		}
	}
	shared := readPackage(core, corePackage)
	if len(shared.Files) == 0 {
		return nil
	}
	set.Parents, set.Packages = types[1:], append(set.Packages, shared)
	return set
}

func (s *site) dbtVersion() string {
	if s.version != "" {
		return s.version
	}
	for _, file := range []string{"__version__.py", "version.py"} {
		if m := versionSetting.FindStringSubmatch(readSmall(s.find("dbt", file))); m != nil {
			return m[1]
		}
	}
	return builtInVersion
}

// readPackage reads the macros and generic tests of the dbt project with the given project file.
func readPackage(projectFile, usualName string) Package {
	project, _ := pyyaml.Parse(source.NewFile(projectFile, readSmall(projectFile))) // without it, the defaults hold
	p := Package{Name: cmp.Or(project.Get("name").Text(), usualName)}
	folders := []string{"macros"}
	if listed := project.Get("macro-paths").List(); listed != nil {
		folders = nil
		for _, folder := range listed {
			folders = append(folders, folder.Text())
		}
	}
	for _, folder := range append(folders, "tests/generic") {
		if !filepath.IsLocal(folder) {
			continue
		}
		// The trailing separator makes the walk enter a folder that is a link.
		root := filepath.Join(filepath.Dir(projectFile), folder) + string(filepath.Separator)
		_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if err == nil && strings.HasSuffix(path, ".sql") {
				p.Files = append(p.Files, source.NewFile(path, readSmall(path)))
			}
			return nil
		})
	}
	return p
}
