package dbt

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"dbtls/render/result"
	"dbtls/render/value"
)

// compileFlags are the flags of a plain `dbt compile`.
var compileFlags = mapping(`FULL_REFRESH: false, STORE_FAILURES: false, EMPTY: false, FAIL_FAST: false, DEBUG: false,
	QUIET: false, INTROSPECT: true, WRITE_JSON: true, STATIC_PARSER: true, PARTIAL_PARSE: true, USE_COLORS: true, VERSION_CHECK: true,
	WARN_ERROR: null, NO_PRINT: null, TARGET_PATH: null, PRINTER_WIDTH: 80, LOG_FORMAT: default, INDIRECT_SELECTION: eager,
	USE_EXPERIMENTAL_PARSER: false, LOG_CACHE_EVENTS: false, CACHE_SELECTED_ONLY: false`)

// flags is `flags`.
type flags struct{ c *scope }

func (flags) Type() string { return "Namespace" }

func (f flags) Attr(t value.Thread, name string) (value.Value, error) {
	switch name {
	case "WHICH":
		return f.c.command(), nil
	case "INVOCATION_COMMAND", "PROFILES_DIR", "LOG_PATH", "SEND_ANONYMOUS_USAGE_STATS", "WARN_ERROR_OPTIONS":
		return t.Unknown("<"+name+">", "flags."+name+" depends on how dbt is started"), nil
	}
	return compileFlags.GetStr(name), nil
}

func (c *scope) command() value.Value {
	c.reads.Command = true
	return value.S(cmp.Or(c.request.Command, "compile"))
}

// noteOtherCommands marks SQL that a template keeps for `dbt compile` alone, since it is not what the warehouse gets.
// It compares with a command that templates have no reason to single out.
func (c *scope) noteOtherCommands(res *result.Result) {
	request := Request{Incremental: c.request.Incremental, Vary: c.request.Vary, Command: "parse"}
	if other := c.node.compileOwn(c.r, &request); !other.Exact() || other.Own.String != res.Own.String {
		res.Note(result.Note{Reason: "the template tests flags.WHICH for 'compile', and gives other SQL under other dbt commands"})
	}
}

func (c *scope) invocationArgs() value.Value {
	args, vars := value.NewDict(), value.NewDict()
	for name, v := range compileFlags.All() {
		if key := strings.ToLower(value.Str(name)); v != value.None && key != "full_refresh" && key != "store_failures" {
			args.SetStr(key, v)
		}
	}
	overrides := c.project.Config.Overrides
	for _, name := range slices.Sorted(maps.Keys(overrides)) {
		vars.SetStr(name, value.Clone(overrides[name].Value))
	}
	args.SetStr("vars", vars)
	args.SetStr("defer", value.Bool(false))
	args.SetStr("favor_state", value.Bool(false))
	if config := c.project.Config; config.TargetChosen {
		args.SetStr("target", value.S(config.TargetName))
	}
	args.SetLazy("which", c.command)
	for _, name := range []string{"select", "exclude", "invocation_command", "profiles_dir", "project_dir", "log_path"} {
		args.SetStr(name, value.NewUnknown(c.thread, "<"+name+">", "invocation_args_dict."+name+" depends on how dbt is started"))
	}
	return args
}
