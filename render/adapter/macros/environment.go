package macros

import (
	"io"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"dbtls/render/snapshot"
)

// environments yields the prefixes of the Python environments that the user may run dbt from,
// the likeliest first. A prefix is the folder that holds bin and lib, or Scripts and Lib.
func environments(projectDir string, getenv func(string) string) iter.Seq[string] {
	sources := []func() []string{
		func() []string { return nearProject(projectDir) },
		func() []string { return []string{getenv("VIRTUAL_ENV"), getenv("CONDA_PREFIX")} },
		func() []string { return behindPath(projectDir, getenv) },
	}
	return func(yield func(string) bool) {
		seen := map[string]bool{"": true}
		for _, list := range sources {
			for _, prefix := range list() {
				if !seen[prefix] && !yield(prefix) {
					return
				}
				seen[prefix] = true
			}
		}
	}
}

// nearProject lists the environments in the project's folder and above it. One with an unusual name
// counts only up to the root of the repository: further up, it likely belongs to another project.
func nearProject(projectDir string) []string {
	dirs := slices.Collect(snapshot.Upward(projectDir))
	root := max(slices.IndexFunc(dirs, func(dir string) bool { return exists(dir, ".git") }), 0)
	var prefixes []string
	for i, dir := range dirs {
		candidates := []string{filepath.Join(dir, ".venv"), filepath.Join(dir, "venv")}
		if i <= root {
			candidates = slices.Concat(candidates, children(dir, ""), children(filepath.Join(dir, ".direnv"), ""),
				[]string{filepath.Join(dir, ".pixi", "envs", "default")})
		} else {
			candidates = append(candidates, filepath.Join(dir, "env"), filepath.Join(dir, "dbt-env"))
		}
		for _, c := range candidates {
			if exists(c, "pyvenv.cfg") || exists(c, "conda-meta") {
				prefixes = append(prefixes, c)
			}
		}
	}
	return prefixes
}

// behindPath lists the environments of each dbt program on PATH. A later one counts too,
// since the first may be a dbt that is not written in Python.
func behindPath(projectDir string, getenv func(string) string) []string {
	var prefixes []string
	for _, dir := range filepath.SplitList(getenv("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		for _, name := range []string{"dbt", "dbt.exe", "dbt.bat"} {
			program, err := filepath.EvalSymlinks(filepath.Join(dir, name))
			if err != nil {
				continue
			}
			if filepath.Base(dir) == "shims" {
				prefixes = append(prefixes, pyenvVersions(filepath.Dir(dir), projectDir, getenv)...)
			}
			if python := interpreterOf(program); python != "" {
				prefixes = append(prefixes, prefixOf(python))
			}
			prefixes = append(prefixes, prefixOf(program))
		}
	}
	return prefixes
}

func prefixOf(program string) string {
	dir := filepath.Dir(program)
	if name := filepath.Base(dir); name == "bin" || strings.EqualFold(name, "Scripts") {
		return filepath.Dir(dir)
	}
	return dir
}

var (
	// scriptInterpreter matches a shebang line, and the line of shell that pip and uv write
	// instead when the path is long or has spaces.
	scriptInterpreter = regexp.MustCompile(`(?m)^(?:#! *|'''exec' )["']?(/[^"'\r\n]*/(?:python|pypy)[\d.]*)(?:["' \r]|$)`)
	// launcherInterpreter matches the path that a Windows launcher carries after its code.
	launcherInterpreter = regexp.MustCompile(`(?i)(?:[a-z]:[\\/]|/)[^\x00-\x1f"*?<>|:]*[\\/]python\.exe`)
)

// interpreterOf returns the Python that a script or launcher names, or "". The path is not resolved:
// a virtual environment's python is a link to one outside it.
func interpreterOf(program string) string {
	text := readSmall(program)
	if m := scriptInterpreter.FindStringSubmatch(text[:min(len(text), 4096)]); m != nil {
		return m[1]
	}
	end := strings.LastIndex(text, "python.exe")
	if end < 0 {
		return ""
	}
	return launcherInterpreter.FindString(text[max(end-1024, 0) : end+len("python.exe")])
}

// pyenvVersions lists the environments that a pyenv shim would choose from in the project's folder.
func pyenvVersions(root, projectDir string, getenv func(string) string) []string {
	chosen := strings.ReplaceAll(getenv("PYENV_VERSION"), ":", " ")
	for dir := range snapshot.Upward(projectDir) {
		if chosen == "" {
			chosen = readSmall(filepath.Join(dir, ".python-version"))
		}
	}
	if chosen == "" {
		chosen = readSmall(filepath.Join(root, "version"))
	}
	var prefixes []string
	versions := filepath.Join(root, "versions")
	for _, version := range strings.Fields(chosen) {
		prefixes = append(prefixes, filepath.Join(versions, version))
		prefixes = append(prefixes, newestFirst(children(versions, version+"."))...)
	}
	return prefixes
}

// children lists the folders and links in dir whose names start with prefix.
func children(dir, prefix string) []string {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read has nothing for us
	var paths []string
	for _, e := range entries {
		if !e.Type().IsRegular() && strings.HasPrefix(e.Name(), prefix) {
			paths = append(paths, filepath.Join(dir, e.Name()))
		}
	}
	return paths
}

// newestFirst sorts paths that differ in a last version number, so that 3.12 comes before 3.9.
func newestFirst(paths []string) []string {
	slices.SortFunc(paths, func(a, b string) int {
		if len(a) != len(b) {
			return len(b) - len(a)
		}
		return strings.Compare(b, a)
	})
	return paths
}

func exists(elem ...string) bool {
	_, err := os.Stat(filepath.Join(elem...))
	return err == nil
}

// openRegular opens a file unless it is a pipe or a device, which could block.
func openRegular(path string) (f *os.File, size int64) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, 0
	}
	f, _ = os.Open(path)
	return f, info.Size()
}

// readSmall returns the text of a file, or "" if it cannot be read or is too large to be a script or a macro file.
func readSmall(path string) string {
	const maxSize = 2 << 20
	f, size := openRegular(path)
	if f == nil {
		return ""
	}
	defer f.Close()
	if size > maxSize {
		return ""
	}
	content := make([]byte, size)
	n, _ := io.ReadFull(f, content)
	return string(content[:n])
}
