// Package project reads the files that set a dbt project up: dbt_project.yml, profiles.yml,
// the list of packages, vars and the environment.
package project

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/joho/godotenv"

	"dbtls/render/builtins"
	"dbtls/render/pyyaml"
	"dbtls/render/result"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/value"
)

// FileName is the name of the file that makes a folder a dbt project.
const FileName = "dbt_project.yml"

// Options are dbt's flags. An empty one leaves the choice to the environment and the project.
type Options struct {
	ProfilesDir, Profile, Target string
	// Vars is a YAML mapping.
	Vars string
	// WorkDir is where dbt would be started, if that is not the project's folder.
	WorkDir string
}

// Config is a project's set-up under one choice of options. It never changes.
type Config struct {
	Root *Package
	// Packages are the root, and then the installed packages.
	Packages []*Package
	// InstallDir is where packages are installed, and Missing the listed ones that are not there.
	InstallDir string
	Missing    []string
	// MissingIndirect are those that an installed package lists. dbt does not ask for them until a template does.
	MissingIndirect []string
	// TargetDir is where dbt writes.
	TargetDir string

	Profile
	Env builtins.Env
	// EnvFile is the .env file that was read, or nil.
	EnvFile *source.File
	// Overrides are the vars of the command line.
	Overrides map[string]Var

	// Problems are the faults in these files. Whatever is left of the set-up still works.
	Problems []source.Problem
	// Refusal is why an option could not be followed.
	Refusal error

	options Options
	// rename is a name that the target goes by although the profile has no such target.
	rename string
	// readsVars tells that the set-up itself calls var().
	readsVars bool
}

// Load reads the project in a folder. The environment is not changed.
func Load(r *snapshot.Reader, dir string, options Options, env builtins.Env) *Config {
	c := &Config{Env: env, options: options}
	c.readEnvFile(r, dir)
	c.readOverrides()
	c.read(r, dir)
	return c
}

// Vary returns the set-up with more vars on the command line and, unless its name is empty, another target.
// A name that is not among Targets renames the current target.
func (c *Config) Vary(r *snapshot.Reader, target string, vars map[string]value.Value) *Config {
	overrides := maps.Clone(c.Overrides)
	for name, v := range vars {
		overrides[name] = Var{Name: name, Value: v, Origin: commandLine}
	}
	if target == "" && !c.readsVars {
		varied := *c
		varied.Overrides = overrides
		return &varied
	}
	varied := &Config{Env: c.Env, EnvFile: c.EnvFile, Overrides: overrides, options: c.options}
	if slices.Contains(c.Targets, target) {
		varied.options.Target = target
	} else {
		varied.rename = target
	}
	varied.read(r, c.Root.Dir)
	return varied
}

func (c *Config) read(r *snapshot.Reader, dir string) {
	c.Root = c.openPackage(r, dir)
	c.readVarsFile(r)
	c.readProfile(r)
	c.renderPackage(r, c.Root)
	c.Packages = []*Package{c.Root}
	c.TargetDir = c.Root.Path(cmp.Or(c.setting("TARGET_PATH"), c.Root.text("target-path"), "target"))
	c.readPackages(r)
}

// Package returns the root or the installed package with a name, or nil.
func (c *Config) Package(name string) *Package {
	for _, p := range c.Packages {
		if p.Name == name {
			return p
		}
	}
	return nil
}

// Flag reports whether dbt_project.yml turns a flag on.
func (c *Config) Flag(name string) bool {
	v := c.Root.Section("flags").GetStr(name)
	return v != nil && value.Truth(v)
}

// setting returns the environment variable that stands for one of dbt's flags.
func (c *Config) setting(name string) string {
	return cmp.Or(c.Env.Get("DBT_ENGINE_"+name), c.Env.Get("DBT_"+name))
}

func (c *Config) readEnvFile(r *snapshot.Reader, dir string) {
	for folder := range snapshot.Upward(dir) {
		f := r.Read(filepath.Join(folder, ".env"))
		if f == nil || f.Err != nil {
			continue
		}
		c.EnvFile, c.Env = f, maps.Clone(c.Env)
		pairs, err := godotenv.Unmarshal(f.Text)
		if err != nil {
			// The library's message quotes the file, which holds secrets.
			c.Problems = append(c.Problems, source.Problem{At: f.At(source.Span{}), Code: result.MissingEnvVar,
				Message: "this file has a line that is not NAME=value, so its variables may be missing"})
		}
		for name, text := range pairs {
			c.Env.Default(name, text)
		}
		return
	}
}

// readYAML returns a file's mapping, and notes why if it has none. An empty file is no fault.
func (c *Config) readYAML(f *source.File, code string) *pyyaml.Node {
	node, problem := ReadMapping(f, code)
	if problem != nil {
		c.Problems = append(c.Problems, *problem)
	}
	return node
}

// ReadMapping returns the mapping that a YAML file holds, or nil for a missing or empty file.
// Another kind of value is a problem with the given code.
func ReadMapping(f *source.File, code string) (*pyyaml.Node, *source.Problem) {
	if f == nil {
		return nil, nil
	}
	if f.Err != nil {
		return nil, Unreadable(f)
	}
	node, problem := pyyaml.Parse(f)
	if problem == nil && !node.IsNull() && node.Kind != pyyaml.Mapping {
		return nil, &source.Problem{At: f.At(source.Span{}), Code: code,
			Message: filepath.Base(f.Path) + " must hold keys and values at its top level"}
	}
	return node, problem
}

// Unreadable is the problem of a file that exists but could not be read.
func Unreadable(f *source.File) *source.Problem {
	return &source.Problem{At: f.At(source.Span{}), Code: "unreadable-file", Message: f.Err.Error()}
}

func (c *Config) report(f *source.File, at *pyyaml.Node, code, format string, args ...any) {
	place := f.At(source.Span{})
	if at != nil {
		place.Span = at.Span
	}
	c.Problems = append(c.Problems, source.Problem{At: place, Code: code, Message: fmt.Sprintf(format, args...)})
}
