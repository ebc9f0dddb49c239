package project

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"dbtls/render/pyyaml"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/value"
)

// Var is a variable with the place that sets it.
type Var struct {
	Name string
	// Value must not be changed.
	Value value.Value
	// At is the key. It has no file for a var of the command line.
	At source.Location
	// Origin names that place for a reader.
	Origin string
}

const commandLine = "--vars"

// Vars returns the vars that the nodes of a package see, by name.
func (c *Config) Vars(packageName string) map[string]Var {
	vars := map[string]Var{}
	for _, p := range slices.Compact([]*Package{c.Package(packageName), c.Root}) {
		if p != nil {
			p.addVars(vars, p.vars)
			p.addVars(vars, p.vars.Get(packageName))
		}
	}
	maps.Copy(vars, c.Overrides)
	return vars
}

func (p *Package) addVars(vars map[string]Var, mapping *pyyaml.Node) {
	origin := filepath.Base(p.varsFile.Path) + " of " + p.Name
	for _, pair := range mapping.Entries() {
		vars[pair.Key.Text()] = Var{pair.Key.Text(), pair.Value.ToValue(), p.varsFile.At(pair.Key.Span), origin}
	}
}

func (c *Config) readOverrides() {
	c.Overrides = map[string]Var{}
	node, problem := ReadMapping(source.NewFile(commandLine, c.options.Vars), "")
	if problem != nil {
		c.Refusal = errors.New("--vars must be a YAML mapping, such as '{name: value}': " + problem.Message)
	}
	for _, pair := range node.Entries() {
		c.Overrides[pair.Key.Text()] = Var{Name: pair.Key.Text(), Value: pair.Value.ToValue(), Origin: commandLine}
	}
}

func (c *Config) readVarsFile(r *snapshot.Reader) {
	f := r.Read(filepath.Join(c.Root.Dir, "vars.yml"))
	// Before dbt 1.12 the name meant nothing, so a file without `vars:` is none of ours.
	node, _ := ReadMapping(f, "")
	if len(node.Get("vars").Entries()) == 0 {
		return
	}
	if len(c.Root.vars.Entries()) > 0 {
		c.report(f, node.Key("vars"), "ignored-vars", "dbt_project.yml has vars too, and those are used: dbt 1.12 accepts only one of the two")
		return
	}
	c.Root.vars, c.Root.varsFile = node.Get("vars"), f
}

// earlyVars are the vars that dbt_project.yml and profiles.yml see.
func (c *Config) earlyVars() map[string]Var {
	if c.Root.varsFile == c.Root.File {
		return c.Overrides
	}
	vars := map[string]Var{}
	c.Root.addVars(vars, c.Root.vars)
	maps.Copy(vars, c.Overrides)
	return vars
}

// VarFunc is dbt's `var`.
type VarFunc struct {
	Vars map[string]Var
	// Found gives the value of a var that is set, and Absent that of one that is not. The fallback may be nil.
	Found  func(t value.Thread, v Var) (value.Value, error)
	Absent func(t value.Thread, name string, fallback value.Value) value.Value
}

// Type implements value.Value.
func (*VarFunc) Type() string { return "Var" }

// Call implements value.Callable.
func (f *VarFunc) Call(t value.Thread, args value.Args) (value.Value, error) {
	var name, fallback value.Value
	if err := value.Unpack("var", args, "var_name", &name, "default?", &fallback); err != nil {
		return nil, err
	}
	if u, ok := name.(*value.Unknown); ok {
		return value.UnknownCall(t, "var", args, u), nil
	}
	if v, ok := f.Vars[value.Str(name)]; ok {
		v.Value = value.Clone(v.Value)
		return f.Found(t, v)
	}
	return f.Absent(t, value.Str(name), fallback), nil
}

// Attr implements value.HasAttrs.
func (f *VarFunc) Attr(_ value.Thread, name string) (value.Value, error) {
	if name != "has_var" {
		return nil, nil
	}
	return &value.Func{Name: name, Fn: func(_ value.Thread, args value.Args) (value.Value, error) {
		var wanted value.Value
		if err := value.Unpack(name, args, "var_name", &wanted); err != nil {
			return nil, err
		}
		_, ok := f.Vars[value.Str(wanted)]
		return value.Bool(ok), nil
	}}, nil
}

// MissingVar returns the unknown that stands for a var that is not set, and the problem of reading it.
func MissingVar(t value.Thread, name, advice string) (value.Value, source.Problem) {
	reason := "var '" + name + "' is not set"
	return t.Unknown("<"+name+">", reason), source.Problem{At: t.Site(), Code: "missing-var", Name: name, Message: reason + ": " + advice}
}
