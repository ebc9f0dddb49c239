package macros

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// Program returns the dbt that the user would run in a project, or "": that of the project's environment,
// else of the active one, else the first on PATH.
func Program(projectDir string, getenv func(string) string) string {
	var dirs []string
	for _, prefix := range slices.Concat(nearProject(projectDir), []string{getenv("VIRTUAL_ENV"), getenv("CONDA_PREFIX")}) {
		dirs = append(dirs, filepath.Join(prefix, "bin"), filepath.Join(prefix, "Scripts"))
	}
	return ProgramIn(append(dirs, filepath.SplitList(getenv("PATH"))...), "dbt")
}

// ProgramIn returns the first program of a name in the folders, or "". Relative folders do not count.
func ProgramIn(dirs []string, name string) string {
	windows := runtime.GOOS == "windows"
	if windows && filepath.Ext(name) != ".exe" {
		// Not a batch file, whose arguments a shell would read again.
		name += ".exe"
	}
	for _, dir := range dirs {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil && filepath.IsAbs(dir) && info.Mode().IsRegular() && (windows || info.Mode()&0o111 != 0) {
			return path
		}
	}
	return ""
}
