package dbt

import (
	"cmp"
	"strings"

	"dbtls/render/builtins"
	"dbtls/render/project"
	"dbtls/render/source"
	"dbtls/render/value"
)

// configObject is `config`. The first pass collects what it is called with, and the second reads the merged result.
type configObject struct{ c *scope }

func (configObject) Type() string { return "Config" }

func (o configObject) Call(_ value.Thread, args value.Args) (value.Value, error) {
	c := o.c
	if c.pass != parsing {
		return builtins.Nothing, nil
	}
	if c.guessed() {
		c.doubt = c.firstReason()
	}
	settings := value.NewDictSize(len(args.Named))
	for _, named := range args.Named {
		settings.SetStr(named.Name, named.Value)
	}
	if len(args.Positional) == 1 && len(args.Named) == 0 {
		if u, ok := args.Positional[0].(*value.Unknown); ok {
			c.doubt = u.Reason
			return builtins.Nothing, nil
		}
		settings, _ = args.Positional[0].(*value.Dict)
	} else if len(args.Positional) > 0 || len(args.Named) == 0 {
		settings = nil
	}
	if settings == nil {
		return nil, badArguments("config() takes settings by name, as in config(materialized='table'), or one dict")
	}
	c.calls = append(c.calls, value.Clone(settings).(*value.Dict))
	return builtins.Nothing, nil
}

func (o configObject) Attr(_ value.Thread, name string) (value.Value, error) {
	switch name {
	case "get", "require", "meta_get", "meta_require":
		return builtins.Seeing(name, func(t value.Thread, args value.Args) (value.Value, error) { return o.read(t, name, args) }), nil
	case "set":
		return builtins.Seeing(name, func(t value.Thread, args value.Args) (value.Value, error) {
			var key, v value.Value
			if err := value.Unpack(name, args, "name", &key, "value", &v); err != nil {
				return nil, err
			}
			return o.Call(t, value.Args{Named: []value.Named{{Name: value.Str(key), Value: v}}})
		}), nil
	case "persist_relation_docs", "persist_column_docs":
		return builtins.Func(name, func(value.Thread, value.Args) (value.Value, error) {
			key := map[bool]string{true: "relation", false: "columns"}[name == "persist_relation_docs"]
			docs, _ := o.c.parsed.Config.GetStr("persist_docs").(*value.Dict)
			if v := docs.GetStr(key); v != nil && o.c.pass == running {
				return v, nil
			}
			return value.Bool(false), nil
		}), nil
	case "model":
		return o.c.nodeObject(), nil
	}
	return nil, nil
}

func (o configObject) read(t value.Thread, method string, args value.Args) (value.Value, error) {
	c, required := o.c, strings.HasSuffix(method, "require")
	var name, fallback, validator value.Value
	pairs := []any{"name", &name, "default?", &fallback, "validator?", &validator}
	if required {
		pairs = append(pairs[:2], pairs[4:]...)
	}
	if err := value.Unpack(method, args, pairs...); err != nil || c.pass == parsing {
		return builtins.Nothing, err
	}
	if u, ok := name.(*value.Unknown); ok {
		return value.UnknownCall(t, "config."+method, args, u), nil
	}
	key, settings := value.Str(name), c.parsed.Config
	switch {
	case c.pass == naming:
		settings = nil
	case strings.HasPrefix(method, "meta_"):
		settings, _ = settings.GetStr("meta").(*value.Dict)
	case hookKey(key) != key:
		key = hookKey(key)
	case project.IsHook(key):
		settings = nil
	}
	c.noteDoubt(c.node, c.parsed)
	if v := settings.GetStr(key); v != nil {
		return value.Clone(v), nil
	}
	if required {
		return nil, &source.Problem{Code: builtins.Refused, Name: key, Message: "the config '" + key + "' is required, but " + c.node.Label() + " does not set it"}
	}
	return cmp.Or(fallback, value.None), nil
}
