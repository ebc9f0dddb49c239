package project

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"dbtls/render/builtins"
	"dbtls/render/eval"
	"dbtls/render/pyyaml"
	"dbtls/render/result"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// Renderer renders the Jinja in the values of one YAML file. A value that cannot be rendered is an unknown.
type Renderer struct {
	// Skip tells which values stay as they are written, by the keys that lead to them. It may be nil.
	Skip func(path []string) bool
	// Doc is dbt's doc(), or nil.
	Doc value.Value
	// Problems are the faults of all values so far.
	Problems []source.Problem

	ctx    context.Context
	config *Config
	file   *source.File
	vars   map[string]Var
	// secret is set for profiles.yml, whose text never enters a message.
	secret bool
	// early is set for the files that are read before the project's own vars are known.
	early bool
	// at is the value being rendered.
	at source.Location
}

// Renderer returns a renderer for a properties file whose var() sees the given vars.
func (c *Config) Renderer(r *snapshot.Reader, f *source.File, vars map[string]Var) *Renderer {
	return &Renderer{ctx: r.Context(), config: c, file: f, vars: vars}
}

func (c *Config) earlyRenderer(r *snapshot.Reader, f *source.File) *Renderer {
	x := c.Renderer(r, f, c.earlyVars())
	x.early = true
	return x
}

// HasJinja reports whether rendering could change a text.
func HasJinja(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "{%") || strings.Contains(text, "{#")
}

// Value returns a node's value in new containers. A nil node is None.
func (x *Renderer) Value(n *pyyaml.Node) value.Value { return x.value(n, make([]string, 0, 8)) }

func (x *Renderer) value(n *pyyaml.Node, path []string) value.Value {
	switch {
	case n == nil || len(path) > 0 && x.Skip != nil && x.Skip(path):
		return n.ToValue()
	case n.Kind == pyyaml.Sequence:
		items := make([]value.Value, len(n.Items))
		for i, item := range n.Items {
			items[i] = x.value(item, path)
		}
		return value.NewList(items...)
	case n.Kind == pyyaml.Mapping:
		dict := value.NewDictSize(len(n.Pairs))
		for _, pair := range n.Pairs {
			_ = dict.Set(pair.Key.Value, x.value(pair.Value, append(path, pair.Key.Text()))) // A scalar is hashable.
		}
		return dict
	}
	text, isText := n.Value.(value.String)
	switch kind := n.Value.Type(); {
	case kind == "date" || kind == "datetime":
		return value.S(strings.Replace(n.Text(), " ", "T", 1))
	case !isText:
		return n.Value
	case !HasJinja(text.Text):
		return value.S(strings.TrimSuffix(text.Text, "\n"))
	}
	x.at = x.file.At(n.Inner)
	v, err := x.render(text.Text)
	if err == nil {
		return v
	}
	problem, key := result.AsError(err).Problem, "value"
	if len(path) > 0 {
		key = strings.Trim(path[len(path)-1], "+ ")
	}
	if x.secret {
		// A password may just look like Jinja, and dbt then takes it as it is.
		if key == "password" || key == "pass" {
			return value.None
		}
		problem.Message, problem.Name = "the Jinja in this "+key+" cannot be rendered", ""
	}
	x.report(problem)
	return value.NewUnknown(nil, "<"+key+">", filepath.Base(x.file.Path)+" has an error: "+problem.Message)
}

func (x *Renderer) report(problem source.Problem) {
	if problem.At = x.at; !slices.Contains(x.Problems, problem) {
		x.Problems = append(x.Problems, problem)
	}
}

// render gives what a template prints. If that is one value and nothing else, the value keeps its type.
func (x *Renderer) render(text string) (value.Value, error) {
	t := eval.NewThread(x.ctx, eval.Config{Filters: builtins.YAMLFilters})
	template := syntax.Parse(source.NewFile(x.file.Path, text), syntax.Options{})
	v, err := t.RenderNative(template, x)
	if u, ok := v.(*value.Unknown); ok && err == nil {
		// Its provenance would point into a text that is no file.
		return value.NewUnknown(nil, u.Shown.Text, u.Reason), nil
	}
	switch guesses := t.Log().Guesses; {
	case err != nil:
		return nil, err
	case len(guesses) > 0:
		return value.NewUnknown(nil, "<"+value.Str(v)+">", guesses[0].Reason), nil
	case value.IsUndefined(v):
		return value.S(""), nil
	}
	// Jinja computes an expression without names while it compiles, and keeps only its text.
	if _, isText := v.(value.String); !isText && !hasNames(template) {
		return value.S(value.Str(v)), nil
	}
	v, err = builtins.Convert(v)
	if s, ok := value.AsString(v); ok {
		return value.S(s.Text), nil
	}
	return v, err
}

func hasNames(template *syntax.Template) (found bool) {
	syntax.Inspect(template, func(n syntax.Node) bool {
		_, isName := n.(*syntax.Name)
		found = found || isName
		return !found
	})
	return found
}

// Lookup implements eval.Scope.
func (x *Renderer) Lookup(_ value.Thread, name string) (value.Value, error) {
	switch name {
	case "env_var":
		return builtins.Seeing(name, func(t value.Thread, args value.Args) (value.Value, error) {
			v, problem, err := x.config.Env.Call(t, args, x.secret)
			if problem != nil {
				x.report(*problem)
			}
			return v, err
		}), nil
	case "var":
		if x.early {
			x.config.readsVars = true
		}
		return &VarFunc{Vars: x.vars, Absent: x.absentVar, Found: func(_ value.Thread, v Var) (value.Value, error) { return v.Value, nil }}, nil
	case "target":
		if x.config.Target != nil {
			return x.config.Target.Copy(), nil
		}
	case "project_name":
		if !x.early {
			return value.S(x.config.Root.Name), nil
		}
	case "dbt_version", "flags":
		return value.NewUnknown(nil, "<"+name+">", name+" is not known in YAML"), nil
	case "doc":
		return x.Doc, nil
	}
	return builtins.Lookup(name), nil
}

func (x *Renderer) absentVar(t value.Thread, name string, fallback value.Value) value.Value {
	if fallback != nil {
		return fallback
	}
	advice := "add it to `vars:` in dbt_project.yml, or give var() a default"
	if x.early {
		advice = "this file sees only the vars of --vars and vars.yml, so give var() a default"
	}
	unknown, problem := MissingVar(t, name, advice)
	x.report(problem)
	return unknown
}
