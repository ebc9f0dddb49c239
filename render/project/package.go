package project

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"dbtls/render/pyyaml"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/value"
)

// Package is the root project or an installed one.
type Package struct {
	Name, Dir string
	// File is dbt_project.yml, and YAML what it holds as written.
	File *source.File
	YAML *pyyaml.Node
	// Broken tells that File could not be read, so that every setting is a default.
	Broken bool

	// The paths are as dbt_project.yml gives them: relative to Dir, and possibly outside it.
	ModelPaths, SeedPaths, SnapshotPaths, AnalysisPaths, TestPaths, MacroPaths, FunctionPaths, DocsPaths []string

	// values is the YAML with its Jinja rendered.
	values *value.Dict
	// vars is the `vars:` mapping, of dbt_project.yml or of vars.yml.
	vars     *pyyaml.Node
	varsFile *source.File
	ignored  gitignore.Matcher
}

// openPackage reads what needs no rendering.
func (c *Config) openPackage(r *snapshot.Reader, dir string) *Package {
	path := filepath.Join(dir, FileName)
	p := &Package{Dir: dir, File: cmp.Or(r.Read(path), source.NewFile(path, ""))}
	before := len(c.Problems)
	p.YAML = c.readYAML(p.File, "invalid-project")
	p.Broken = len(c.Problems) > before
	p.vars, p.varsFile = p.YAML.Get("vars"), p.File
	if f := r.Read(filepath.Join(dir, ".dbtignore")); f != nil {
		var patterns []gitignore.Pattern
		for line := range strings.Lines(f.Text) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				patterns = append(patterns, gitignore.ParsePattern(line, nil))
			}
		}
		p.ignored = gitignore.NewMatcher(patterns)
	}
	return p
}

func (c *Config) renderPackage(r *snapshot.Reader, p *Package) {
	renderer := c.earlyRenderer(r, p.File)
	renderer.Skip = renderedLater
	p.values, _ = renderer.Value(p.YAML).(*value.Dict)
	c.Problems = append(c.Problems, renderer.Problems...)
	if p.Name = p.text("name"); p.Name == "" {
		if !p.Broken {
			c.report(p.File, nil, "invalid-project", "dbt_project.yml needs a name, such as `name: my_project`")
		}
		p.Name, p.Broken = nameInBrokenFile(p), true
	}
	paths := func(fallback string, keys ...string) []string {
		for _, key := range keys {
			switch v := p.values.GetStr(key).(type) {
			case nil, value.NoneType:
			case *value.List:
				return Texts(v)
			default:
				if !value.IsUnknown(v) {
					c.report(p.File, p.YAML.Get(key), "invalid-project", "%s must be a list, such as [%q]", key, fallback)
				}
			}
		}
		return []string{fallback}
	}
	p.ModelPaths = paths("models", "model-paths", "source-paths")
	p.SeedPaths = paths("seeds", "seed-paths", "data-paths")
	p.SnapshotPaths = paths("snapshots", "snapshot-paths")
	p.AnalysisPaths = paths("analyses", "analysis-paths")
	p.TestPaths = paths("tests", "test-paths")
	p.MacroPaths = paths("macros", "macro-paths")
	p.FunctionPaths = paths("functions", "function-paths")
	if p.DocsPaths = p.SourcePaths(); !p.YAML.Get("docs-paths").IsNull() {
		p.DocsPaths = paths("docs", "docs-paths")
	}
}

// nameInBrokenFile keeps a package's name while its file is half typed.
func nameInBrokenFile(p *Package) string {
	for line := range strings.Lines(p.File.Text) {
		if strings.HasPrefix(line, "name:") {
			if node, _ := pyyaml.Parse(source.NewFile("", line)); node.Get("name").Text() != "" {
				return node.Get("name").Text()
			}
		}
	}
	return filepath.Base(p.Dir)
}

// renderedLater reports whether dbt leaves a value of dbt_project.yml as it is, until a node uses it.
func renderedLater(path []string) bool {
	switch path[0] {
	case "vars", "on-run-start", "on-run-end", "query-comment":
		return true
	}
	return IsHook(strings.Trim(path[len(path)-1], "+ "))
}

// IsHook reports whether a config key holds SQL that runs before or after a node.
func IsHook(key string) bool {
	return key == "pre-hook" || key == "post-hook" || key == "pre_hook" || key == "post_hook"
}

// SourcePaths are the folders in which dbt looks for YAML.
func (p *Package) SourcePaths() []string {
	var all []string
	for _, path := range slices.Concat(p.ModelPaths, p.SeedPaths, p.SnapshotPaths, p.AnalysisPaths, p.MacroPaths, p.TestPaths, p.FunctionPaths) {
		if !slices.Contains(all, path) {
			all = append(all, path)
		}
	}
	return all
}

// Setting returns a top-level value of dbt_project.yml with its Jinja rendered, or nil. It must not be changed.
func (p *Package) Setting(key string) value.Value { return p.values.GetStr(key) }

// Section is Setting for a mapping.
func (p *Package) Section(key string) *value.Dict {
	d, _ := p.Setting(key).(*value.Dict)
	return d
}

// Ignores reports whether .dbtignore names a file, given as one of the package's paths and the way on from there.
func (p *Package) Ignores(folder, rest string) bool {
	return p.ignored != nil && p.ignored.Match(strings.Split(filepath.ToSlash(filepath.Join(folder, rest)), "/"), false)
}

// Path returns the absolute form of a path that dbt_project.yml gives.
func (p *Package) Path(given string) string {
	if filepath.IsAbs(given) {
		return filepath.Clean(given)
	}
	return filepath.Join(p.Dir, given)
}

func (p *Package) text(key string) string { return Text(p.Setting(key)) }

// Text returns a string's text, and the empty string for any other value.
func Text(v value.Value) string {
	s, _ := v.(value.String)
	return s.Text
}

// Texts returns the strings in a list, or a string alone.
func Texts(v value.Value) []string {
	items := []value.Value{v}
	if list, ok := v.(*value.List); ok {
		items = list.Items
	}
	var texts []string
	for _, item := range items {
		if s, ok := item.(value.String); ok {
			texts = append(texts, s.Text)
		}
	}
	return texts
}
