package adapter

import "dbtls/render/value"

// commonFlags are the behaviour flags of every adapter. All are off by default.
var commonFlags = list("require_batched_execution_for_custom_microbatch_strategy enable_truthy_nulls_equals_macro")

// flag returns the setting of a behaviour flag, or nil if neither the project nor the adapter has it.
func (s *hosted) flag(name string) value.Value {
	if set := s.Flags.GetStr(name); set != nil {
		return value.Bool(value.Truth(set))
	}
	if on, ok := s.adapter.flags[name]; ok || commonFlags.has(name) {
		return value.Bool(on)
	}
	return nil
}

// behavior is `adapter.behavior`.
type behavior struct{ hosted *hosted }

func (*behavior) Type() string { return "Behavior" }

func (b *behavior) Attr(t value.Thread, name string) (value.Value, error) {
	if on, ok := b.hosted.flag(name).(value.Bool); ok {
		return behaviorFlag(on), nil
	}
	// Adapters gain flags with every release, so an unfamiliar one is no error.
	return t.Unknown("<"+name+">", "dbtls does not know the default of the flag "+name+": set it under `flags` in dbt_project.yml"), nil
}

type behaviorFlag bool

func (behaviorFlag) Type() string  { return "BehaviorFlagRendered" }
func (f behaviorFlag) Truth() bool { return bool(f) }

func (f behaviorFlag) Attr(_ value.Thread, name string) (value.Value, error) {
	if name == "no_warn" || name == "setting" {
		return value.Bool(f), nil
	}
	return nil, nil
}

// settings is `adapter.config`. dbt keeps the whole profile there; this has only what `target` has.
type settings struct{ hosted *hosted }

func (*settings) Type() string { return "RuntimeConfig" }

func (c *settings) Attr(t value.Thread, name string) (value.Value, error) {
	target := c.hosted.Target
	switch name {
	case "quoting":
		return c.hosted.Quoting.Dict(), nil
	case "credentials":
		return &credentials{target}, nil
	case "target_name", "profile_name", "threads":
		return target.GetStr(name), nil
	}
	return t.Unknown("<adapter.config."+name+">", "adapter.config."+name+" is internal to dbt"), nil
}

type credentials struct{ target *value.Dict }

func (*credentials) Type() string { return "Credentials" }

func (c *credentials) Attr(t value.Thread, name string) (value.Value, error) {
	if v := c.target.GetStr(name); v != nil || name == "database" {
		return orNone(v), nil
	}
	return t.Unknown("<"+name+">", "dbtls shows only those fields of a profile that `target` has"), nil
}
