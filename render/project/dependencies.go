package project

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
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

// listNames are the files that list a project's packages.
var listNames = []string{"packages.yml", "dependencies.yml"}

// findMissing holds the installed packages against the listed ones.
func (c *Config) findMissing(r *snapshot.Reader) {
	installed := func(name string) bool {
		return slices.ContainsFunc(c.Packages[1:], func(p *Package) bool { return strings.EqualFold(p.Name, name) })
	}
	for _, file := range listNames {
		f := r.Read(filepath.Join(c.Root.Dir, file))
		listed := c.readYAML(f, "invalid-project").Get("packages").List()
		var first *pyyaml.Node
		for _, entry := range listed {
			name, certain := c.Root.listedName(r, entry)
			if name != "" && !packageName.MatchString(name) {
				line := f.LineAt(entry.Span.Start)
				name = fmt.Sprintf("on line %d of %s", line, file)
			}
			// A repository need not be named as its package is. Like dbt, we then go by the count.
			if name != "" && !installed(name) && (certain || len(c.Packages)-1 < len(listed)) {
				c.Missing, first = append(c.Missing, name), cmp.Or(first, entry)
			}
		}
		if first != nil {
			c.Problems = append(c.Problems, source.Problem{At: f.At(first.Pairs[0].Key.Span), Code: "missing-package", Message: c.MissingMessage()})
		}
		for _, p := range c.Packages[1:] {
			list, _ := ReadMapping(r.Read(filepath.Join(p.Dir, file)), "")
			for _, entry := range list.Get("packages").List() {
				if name, _ := p.listedName(r, entry); packageName.MatchString(name) && !installed(name) {
					c.MissingIndirect = append(c.MissingIndirect, name)
				}
			}
		}
	}
}

// packageName is what dbt allows as a name. Anything else that an address ends in may be a token, and is not shown.
var packageName = regexp.MustCompile(`\A[\pL_][\pL\pN_]*\z`)

// MissingMessage says which packages are missing, and what to do.
func (c *Config) MissingMessage() string {
	if len(c.Missing) == 1 {
		return "the package " + c.Missing[0] + " is not installed: run `dbt deps`"
	}
	return "the packages " + strings.Join(c.Missing, ", ") + " are not installed: run `dbt deps`"
}

// listedName returns the name under which a listed package would be installed. It renders no Jinja,
// and takes only the last part of an address, because an address may hold a token.
func (p *Package) listedName(r *snapshot.Reader, entry *pyyaml.Node) (name string, certain bool) {
	if local := entry.Get("local").Text(); local != "" {
		node, _ := ReadMapping(r.Read(filepath.Join(p.Path(local), FileName)), "")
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
	address, _, _ = strings.Cut(address, "?")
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
