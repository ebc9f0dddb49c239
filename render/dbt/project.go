// Package dbt does what `dbt parse` and `dbt compile` do, lazily and one node at a time.
//
// Every method that takes a reader answers for that reader's snapshot, and keeps its work
// for as long as the files that it read stay the same.
package dbt

import (
	"maps"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"dbtls/render/adapter/macros"
	"dbtls/render/builtins"
	"dbtls/render/project"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/value"
)

// Project is a dbt project under one set-up. A change to that set-up makes another Project.
type Project struct {
	Config *project.Config
	// Builtin is dbt's own macros.
	Builtin *macros.Set
	// Memos is for results that other packages derive from the project.
	Memos snapshot.Store

	// base is the project itself, or the one that it is a variation of. Only a base has the cells below.
	base *Project
	// vars holds each package's vars.
	vars sync.Map

	files      snapshot.Cell[*listing]
	declared   snapshot.Cell[declarations]
	index      snapshot.Cell[*index]
	interned   interner
	properties snapshot.Cell[*properties]
	sources    snapshot.Cell[*sourceIndex]
	macros     snapshot.Cell[*Macros]
	docs       snapshot.Cell[[]*Doc]
	children   snapshot.Cell[map[string][]*Node]
	tests      snapshot.Cell[[]*Node]
	graphNodes snapshot.Cell[[]*Node]
	snippets   snippets
	variations snapshot.Store
	varied     atomic.Int64
}

// Loader loads projects. It keeps dbt's own macros, which outlast changes to a project's set-up.
type Loader struct {
	Env     builtins.Env
	builtin snapshot.Store
}

type builtinKey struct{ dir, targetDir, adapter, virtualEnv string }

// Load reads the set-up of the project in a folder, and none of its nodes.
func (l *Loader) Load(r *snapshot.Reader, dir string, options project.Options) *Project {
	c := project.Load(r, dir, options, l.Env)
	p := &Project{Config: c}
	p.base = p
	key := builtinKey{dir, c.TargetDir, c.Adapter.Type, c.Env.Get("VIRTUAL_ENV")}
	p.Builtin = snapshot.Shared(r, &l.builtin, key, func(r *snapshot.Reader) *macros.Set {
		set := macros.Find(dir, c.TargetDir, c.Adapter.Type, c.Adapter.Parents, c.Env.Get)
		if set.Origin == macros.BuiltIn {
			// The first run of dbt makes this folder, and leaves better macros in it.
			r.List(c.TargetDir)
		}
		return set
	})
	return p
}

// Variation is a setting that differs from the project's. The zero Variation changes nothing.
type Variation struct {
	// Vars are set as on the command line.
	Vars map[string]value.Value
	// Target is another target of the profile. A name that the profile lacks renames the current one,
	// and a target on another type of warehouse disables every node.
	Target string
}

type variationKey string

// maxVariations bounds the variations that are kept, since typing a var's name makes a new one at each key.
const maxVariations = 1024

// vary returns the project under a variation. It shares the base's files, nodes and macros.
func (p *Project) vary(r *snapshot.Reader, v Variation) *Project {
	if len(v.Vars) == 0 && v.Target == "" {
		return p
	}
	key := strconv.Quote(v.Target)
	for _, name := range slices.Sorted(maps.Keys(v.Vars)) {
		key += strconv.Quote(name) + value.Repr(v.Vars[name])
	}
	v.Vars = maps.Clone(v.Vars)
	return snapshot.Memo(r, &p.variations, variationKey(key), func(r *snapshot.Reader) *Project {
		if p.varied.Add(1)%maxVariations == 0 {
			p.variations.Forget(func(any) bool { return true })
		}
		return &Project{Config: p.Config.Vary(r, v.Target, v.Vars), Builtin: p.Builtin, base: p}
	})
}

// Vars returns the vars that the nodes of a package see. The map must not be changed.
func (p *Project) Vars(packageName string) map[string]project.Var {
	vars, ok := p.vars.Load(packageName)
	if !ok {
		vars, _ = p.vars.LoadOrStore(packageName, p.Config.Vars(packageName))
	}
	return vars.(map[string]project.Var)
}

// ProblemsIn returns the faults of one file that no render of a node shows:
// those of the set-up, of YAML, of configs, and names that are used twice.
func (p *Project) ProblemsIn(r *snapshot.Reader, path string) []source.Problem {
	var problems []source.Problem
	for _, problem := range p.Config.Problems {
		if problem.At.File.Path == path {
			problems = append(problems, problem)
		}
	}
	file, ok := p.FileAt(r, path)
	if !ok {
		return problems
	}
	if file.Role == PropertiesFile {
		problems = append(problems, p.propertyProblems(r, file)...)
	}
	for _, n := range p.NodesAt(r, path) {
		problems = append(problems, p.refusalsOf(r, n)...)
	}
	return append(problems, p.duplicates(r, file)...)
}
