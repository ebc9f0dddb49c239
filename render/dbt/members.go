package dbt

import (
	"maps"
	"slices"
	"strings"

	"dbtls/render/builtins"
	"dbtls/render/project"
	"dbtls/render/source"
	"dbtls/render/value"
)

// members makes each name of the context that depends on the project or the node.
// It is filled by init because its functions look names up in it.
var members map[string]func(c *scope) value.Value

// ofNode are the members that the naming macros do not have.
var ofNode = []string{"this", "pre_hooks", "post_hooks", "sql", "compiled_code", "defer_relation"}

func init() {
	none := func(*scope) value.Value { return value.None }
	method := func(name string, fn func(*scope, value.Thread, value.Args) (value.Value, error)) func(*scope) value.Value {
		return func(c *scope) value.Value {
			return builtins.Seeing(name, func(t value.Thread, args value.Args) (value.Value, error) { return fn(c, t, args) })
		}
	}
	unknown := func(name, reason string) func(*scope) value.Value {
		return func(c *scope) value.Value { return value.NewUnknown(c.thread, "<"+name+">", reason) }
	}
	resolverOf := func(name string) func(*scope) value.Value {
		return func(c *scope) value.Value { return &resolver{c, name} }
	}
	members = map[string]func(*scope) value.Value{
		"ref":                   resolverOf("ref"),
		"source":                resolverOf("source"),
		"function":              resolverOf(Function),
		"env_var":               method("env_var", (*scope).envVar),
		"render":                method("render", (*scope).render),
		"store_result":          method("store_result", (*scope).storeResult),
		"store_raw_result":      method("store_raw_result", (*scope).storeRawResult),
		"load_result":           method("load_result", (*scope).loadResult),
		"try_or_compiler_error": method("try_or_compiler_error", (*scope).tryOrCompilerError),
		"write":                 method("write", func(*scope, value.Thread, value.Args) (value.Value, error) { return builtins.Nothing, nil }),
		"var":                   (*scope).varFunc,
		"config":                func(c *scope) value.Value { return configObject{c} },
		"adapter":               func(c *scope) value.Value { return adapterObject{c} },
		"context":               func(c *scope) value.Value { return &names{c: c} },
		"builtins":              func(c *scope) value.Value { return &names{c: c, builtinsOnly: true} },
		"execute":               func(c *scope) value.Value { return value.Bool(c.pass == running) },
		"project_name":          func(c *scope) value.Value { return value.S(c.project.Config.Root.Name) },
		"dbt_version":           func(c *scope) value.Value { return value.S(c.project.Builtin.DbtVersion) },
		"model":                 func(c *scope) value.Value { return (&description{c, c.node, c.parsed, false}).dict() },
		"graph":                 (*scope).graph,
		"target":                (*scope).target,
		"env":                   (*scope).target,
		"flags":                 func(c *scope) value.Value { return flags{c} },
		"invocation_args_dict":  (*scope).invocationArgs,
		"dbt_metadata_envs":     (*scope).metadataEnvs,
		"this":                  func(c *scope) value.Value { return c.own(c.parsed.Relation) },
		"database":              func(c *scope) value.Value { return c.location(c.project.Config.Database, c.parsed.database) },
		"schema":                func(c *scope) value.Value { return c.location(c.project.Config.Schema, c.parsed.schema) },
		"pre_hooks":             func(c *scope) value.Value { return c.hooks("pre-hook") },
		"post_hooks":            func(c *scope) value.Value { return c.hooks("post-hook") },
		"column":                func(c *scope) value.Value { return c.project.Config.Adapter.ColumnClass() },
		"api":                   (*scope).api,
		"sql_now":               unknown("sql_now", "sql_now comes from the adapter's Python code"),
		"metric":                unknown("metric", "metric() needs dbt's semantic layer"),
		"load_agate_table":      unknown("load_agate_table", "load_agate_table() works only while dbt loads a seed"),
		"submit_python_job":     unknown("submit_python_job", "submit_python_job() needs the warehouse"),
		"context_macro_stack":   unknown("context_macro_stack", "context_macro_stack is internal to dbt"),
		"selected_resources":    unknown("selected_resources", "selected_resources depends on the dbt command"),
		"sql":                   none,
		"compiled_code":         none,
		"defer_relation":        none,
	}
}

// ContextNames returns the names that dbt itself gives a template, sorted.
func ContextNames() []string {
	return slices.Sorted(slices.Values(append(builtins.Names(), slices.Collect(maps.Keys(members))...)))
}

// member returns what a name means unless a macro hides it, or nil.
func (c *scope) member(name string) value.Value {
	if v := c.members[name]; v != nil {
		return v
	}
	build, ok := members[name]
	if !ok {
		return builtins.Lookup(name)
	}
	if c.pass == naming && slices.Contains(ofNode, name) {
		return nil
	}
	c.members[name] = build(c)
	return c.members[name]
}

// own returns a value that follows from the node's config.
func (c *scope) own(v value.Value) value.Value {
	c.usesTarget()
	c.noteDoubt(c.node, c.parsed)
	return v
}

// location returns the node's database or schema, and to the naming macros the target's.
func (c *scope) location(ofTarget, ofNode value.Value) value.Value {
	if c.pass == naming {
		return ofTarget
	}
	return c.own(ofNode)
}

func (c *scope) noteDoubt(n *Node, parsed *Parsed) {
	if parsed.Doubt != "" {
		c.note("the config of " + n.Label() + " is not certain: " + parsed.Doubt)
	}
}

func (c *scope) target() value.Value {
	c.reads.Target = true
	c.usesTarget()
	return c.project.Config.Target.Copy()
}

func (c *scope) hooks(key string) value.Value {
	return record{}.copyOf(value.NewList(listed(c.parsed.Config.GetStr(key))...))
}

func (c *scope) envVar(t value.Thread, args value.Args) (value.Value, error) {
	v, problem, err := c.project.Config.Env.Call(t, args, false)
	if problem != nil {
		c.report(*problem)
	}
	return v, err
}

func (c *scope) varFunc() value.Value {
	record := func(v project.Var) {
		if c.pass == running && isFirst(&c.varsRead, v.Name) {
			c.reads.Vars = append(c.reads.Vars, v)
		}
	}
	return &project.VarFunc{
		Vars: c.project.Vars(c.pkg),
		Found: func(t value.Thread, v project.Var) (value.Value, error) {
			record(v)
			if text := project.Text(v.Value); isRendered(text) {
				return c.renderSnippet(text, t.Site())
			}
			return v.Value, nil
		},
		Absent: func(t value.Thread, name string, fallback value.Value) value.Value {
			record(project.Var{Name: name, Value: fallback})
			switch {
			case c.project.Config.Root.Broken:
				return t.Unknown("<"+name+">", "dbt_project.yml has an error, so its vars are not known")
			case fallback != nil:
				return fallback
			case c.pass == parsing:
				return value.None
			}
			unknown, problem := project.MissingVar(t, name, "add it to `vars:` in dbt_project.yml, or give var() a default")
			c.report(problem)
			return unknown
		},
	}
}

// isRendered reports whether dbt hands a string to Jinja, which drops its last line end. The `}}` of nested JSON is enough.
func isRendered(text string) bool {
	return project.HasJinja(text) || strings.Contains(text, "}}") || strings.Contains(text, "%}") || strings.Contains(text, "#}")
}

func (c *scope) render(t value.Thread, args value.Args) (value.Value, error) {
	var text value.Value
	if err := value.Unpack("render", args, "string", &text); err != nil {
		return nil, err
	}
	if value.IsUnknown(text) {
		return text, nil
	}
	if !isRendered(value.Str(text)) {
		return value.ToString(t, text), nil
	}
	return c.renderSnippet(value.Str(text), t.Site())
}

func (c *scope) tryOrCompilerError(t value.Thread, args value.Args) (value.Value, error) {
	if len(args.Positional) < 2 {
		return nil, value.Errorf("TypeError", "try_or_compiler_error() takes a message and a function")
	}
	v, err := t.Call(args.Positional[1], value.Args{Positional: args.Positional[2:], Named: args.Named})
	if err != nil && t.Spend(0, 0) == nil {
		return nil, &source.Problem{Code: builtins.Refused, Message: value.Str(args.Positional[0])}
	}
	return v, err
}

func (c *scope) metadataEnvs() value.Value {
	envs, env := value.NewDict(), c.project.Config.Env
	for _, name := range slices.Sorted(maps.Keys(env)) {
		if key, ok := strings.CutPrefix(name, "DBT_ENV_CUSTOM_ENV_"); ok {
			envs.SetStr(key, value.S(env[name]))
		}
	}
	return envs
}
