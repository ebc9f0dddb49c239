package project

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dbtls/render/pyyaml"
	"dbtls/render/snapshot"
	"dbtls/render/source"
)

func (c *Config) readPackages(r *snapshot.Reader) {
	c.InstallDir = c.Root.Path(cmp.Or(c.Root.text("packages-install-path"), "dbt_packages"))
	for _, entry := range r.List(c.InstallDir) {
		dir := filepath.Join(c.InstallDir, entry.Name)
		if entry.Link {
			// A local package is edited where it really is.
			if real, err := os.Readlink(dir); err == nil && filepath.IsAbs(real) {
				dir = filepath.Clean(real)
			} else if err == nil {
				dir = filepath.Join(c.InstallDir, real)
			}
		}
		if !entry.Dir || strings.HasPrefix(entry.Name, "__") || r.Read(filepath.Join(dir, FileName)) == nil {
			continue
		}
		p := c.openPackage(r, dir)
		if c.renderPackage(r, p); c.Package(p.Name) == nil {
			c.Packages = append(c.Packages, p)
		}
	}
	c.findMissing(r)
}

// findMissing holds the installed packages against the listed ones.
func (c *Config) findMissing(r *snapshot.Reader) {
	for _, name := range []string{"packages.yml", "dependencies.yml"} {
		f := r.Read(filepath.Join(c.Root.Dir, name))
		listed := c.readYAML(f, "invalid-project").Get("packages").List()
		var first *pyyaml.Node
		for _, entry := range listed {
			name, certain := c.listedName(r, entry)
			installed := slices.ContainsFunc(c.Packages[1:], func(p *Package) bool { return strings.EqualFold(p.Name, name) })
			// A repository need not be named as its package is. Like dbt, we then go by the count.
			if name != "" && !installed && (certain || len(c.Packages)-1 < len(listed)) {
				c.Missing, first = append(c.Missing, name), cmp.Or(first, entry)
			}
		}
		if first != nil {
			c.Problems = append(c.Problems, source.Problem{At: f.At(first.Pairs[0].Key.Span), Code: "missing-package", Message: c.MissingMessage()})
		}
	}
}

// MissingMessage says which packages are missing, and what to do.
func (c *Config) MissingMessage() string {
	if len(c.Missing) == 1 {
		return "the package " + c.Missing[0] + " is not installed: run `dbt deps`"
	}
	return "the packages " + strings.Join(c.Missing, ", ") + " are not installed: run `dbt deps`"
}

// listedName returns the name under which a listed package would be installed. It renders no Jinja,
// and takes only the last part of an address, because an address may hold a token.
func (c *Config) listedName(r *snapshot.Reader, entry *pyyaml.Node) (name string, certain bool) {
	if local := entry.Get("local").Text(); local != "" {
		node, _ := ReadMapping(r.Read(filepath.Join(c.Root.Path(local), FileName)), "")
		if name := node.Get("name").Text(); name != "" {
			return name, !HasJinja(name)
		}
	}
	hub := entry.Get("package").Text()
	address := cmp.Or(hub, entry.Get("name").Text(), entry.Get("subdirectory").Text(), entry.Get("git").Text(),
		entry.Get("private").Text(), entry.Get("local").Text())
	if address == "" {
		return "", false
	}
	return strings.ReplaceAll(strings.TrimSuffix(path.Base(address), ".git"), "-", "_"), hub != "" && !HasJinja(hub)
}

// macroPackages are much-used packages that hold no models, seeds or sources.
var macroPackages = []string{
	"audit_helper", "codegen", "dbt_date", "dbt_expectations", "dbt_external_tables", "dbt_utils", "fivetran_utils", "spark_utils",
}

// MayLackNodes reports whether a missing package could hold a model, seed or source.
func (c *Config) MayLackNodes() bool {
	return slices.ContainsFunc(c.Missing, func(name string) bool { return !slices.Contains(macroPackages, name) })
}
