// Package macros finds the macros that ship with dbt and its adapters: in the user's installation,
// else in the manifest that dbt last wrote, else in a built-in set. It only reads files.
package macros

import (
	"path/filepath"

	"dbtls/render/source"
)

// Set is dbt's own macros for one adapter.
type Set struct {
	Origin Origin
	// Where is the site-packages folder or the manifest, and empty for the built-in set.
	Where string
	// DbtVersion is the version of dbt-core that the macros belong to or follow.
	DbtVersion string
	// Parents are the adapter types whose macros the adapter inherits, nearest first.
	Parents []string
	// Packages are the adapter's package, then those of its parents, and `dbt` last.
	Packages []Package
	// NoAdapter tells that the built-in set has nothing for the adapter,
	// which may well replace a default__ macro that dispatch finds.
	NoAdapter bool
}

// Package is a dbt package that holds only macros.
type Package struct {
	// Name is `dbt`, or a name such as dbt_postgres.
	Name string
	// Files hold macros, materializations and generic tests. Only an installation's have absolute paths.
	Files []*source.File
}

// Origin is where a Set came from.
type Origin int

// The origins, from the least to the most trusted.
const (
	BuiltIn Origin = iota
	Manifest
	Installation
)

func (o Origin) String() string {
	return [...]string{BuiltIn: "built-in", Manifest: "manifest", Installation: "installation"}[o]
}

// corePackage is the package of the macros that all adapters share.
const corePackage = "dbt"

// Find returns the macros for an adapter type, and never nil. A relative targetDir is in projectDir.
// The parents serve where the source does not name them itself.
func Find(projectDir, targetDir, adapterType string, parents []string, getenv func(string) string) *Set {
	// The type comes from the user's profile and becomes part of paths.
	if isIdentifier(adapterType) {
		for prefix := range environments(projectDir, getenv) {
			if set := fromEnvironment(prefix, adapterType, getenv); set != nil {
				return set
			}
		}
		if !filepath.IsAbs(targetDir) {
			targetDir = filepath.Join(projectDir, targetDir)
		}
		if set := fromManifest(filepath.Join(targetDir, "manifest.json"), adapterType, parents); set != nil {
			return set
		}
	}
	return Embedded(adapterType, parents)
}

func isIdentifier(name string) bool {
	for _, c := range name {
		if c != '_' && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9') {
			return false
		}
	}
	return name != ""
}
