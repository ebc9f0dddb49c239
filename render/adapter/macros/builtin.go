package macros

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"dbtls/render/source"
)

// builtInVersion is the dbt-core whose behaviour the built-in set follows.
const builtInVersion = "1.11.7"

// builtInFiles has a folder for `dbt` and for each adapter type. Beside its macros,
// a folder lists in others.txt the macros that the real package defines and the folder does not.
//
//go:embed builtin
var builtInFiles embed.FS

type builtInPackage struct {
	Package
	others []string // sorted
}

// builtInPackages reads a folder when it is first asked for. Its files then stay the same, and are parsed once.
var builtInPackages = func() map[string]func() builtInPackage {
	packages := map[string]func() builtInPackage{}
	folders, _ := builtInFiles.ReadDir("builtin") // embedded files are always there
	for _, folder := range folders {
		packages[folder.Name()] = sync.OnceValue(func() builtInPackage { return readBuiltIn(folder.Name()) })
	}
	return packages
}()

func readBuiltIn(folder string) builtInPackage {
	p := builtInPackage{Package: Package{Name: corePackage}}
	if folder != corePackage {
		p.Name = "dbt_" + folder
	}
	files, _ := fs.Glob(builtInFiles, "builtin/"+folder+"/*")
	for _, file := range files {
		text, _ := builtInFiles.ReadFile(file)
		if path.Ext(file) == ".sql" {
			p.Files = append(p.Files, source.NewFile(path.Join("<built-in>", p.Name, path.Base(file)), string(text)))
		} else {
			p.others = strings.Fields(string(text))
			slices.Sort(p.others)
		}
	}
	return p
}

// Embedded returns the built-in set for an adapter type and its parents.
func Embedded(adapterType string, parents []string) *Set {
	set := &Set{Origin: BuiltIn, DbtVersion: builtInVersion, Parents: parents}
	set.NoAdapter = adapterType == corePackage || builtInPackages[adapterType] == nil
	for _, name := range append([]string{adapterType}, parents...) {
		if read := builtInPackages[name]; read != nil && name != corePackage {
			set.Packages = append(set.Packages, read().Package)
		}
	}
	set.Packages = append(set.Packages, builtInPackages[corePackage]().Package)
	return set
}

// Lacks reports whether dbt or the adapter defines a macro of this name that the set does not have.
// A call to it is an unknown and no error, and dispatch must not pass it over for a default__ macro.
func (s *Set) Lacks(name string) bool {
	return s.Origin == BuiltIn && slices.ContainsFunc(s.Packages, func(p Package) bool {
		_, found := slices.BinarySearch(builtInPackages[strings.TrimPrefix(p.Name, "dbt_")]().others, name)
		return found
	})
}
