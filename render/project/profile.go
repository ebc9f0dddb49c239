package project

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dbtls/render/adapter"
	"dbtls/render/pyyaml"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/value"
)

// Profile is the warehouse that a project is compiled for.
type Profile struct {
	ProfileName, TargetName string
	// TargetChosen tells that a flag or the environment names the target, and not the profile.
	TargetChosen bool
	// ProfilesFile is where the profile was found, or nil.
	ProfilesFile *source.File
	// Targets are the profile's targets on the same type of warehouse.
	Targets []string
	// ForeignTargets are its other targets.
	ForeignTargets []string
	Adapter        *adapter.Adapter
	// Target is dbt's `target`, which holds no secrets. It must not be changed.
	Target *value.Dict
	// Database and Schema are where a node goes by default.
	Database, Schema value.Value
	// StandIn tells that the target is made up, and StandInReason why.
	StandIn       bool
	StandInReason string
}

// standInType is the warehouse whose quoting and macros serve when the real one is not known.
const standInType = "postgres"

// Dialect names the warehouse's SQL, and is empty when that is not known.
func (p *Profile) Dialect() string {
	if p.StandIn {
		return ""
	}
	return p.Adapter.Dialect
}

func (c *Config) readProfile(r *snapshot.Reader) {
	// The project's own rendering reports what is wrong with this value.
	named := Text(c.earlyRenderer(r, c.Root.File).Value(c.Root.YAML.Get("profile")))
	c.ProfileName = cmp.Or(c.options.Profile, c.setting("PROFILE"), named)
	c.TargetName = cmp.Or(c.options.Target, c.setting("TARGET"))
	c.TargetChosen = c.TargetName != ""
	output, err := c.findOutput(r)
	if err != nil {
		c.StandIn, c.StandInReason = true, err.Error()
		c.Adapter, c.TargetName = adapter.For(standInType), cmp.Or(c.TargetName, "dev")
		output = c.Adapter.StandIn(cmp.Or(c.Root.YAML.Get("name").Text(), "project"))
	}
	c.TargetName = cmp.Or(c.rename, c.TargetName)
	c.Target = c.Adapter.Target(output, c.ProfileName, c.TargetName)
	c.Database, c.Schema = c.Adapter.Location(output)
}

func (c *Config) findOutput(r *snapshot.Reader) (*value.Dict, error) {
	profile, err := c.findProfile(r)
	if err != nil {
		return nil, err
	}
	f := c.ProfilesFile
	renderer := c.earlyRenderer(r, f)
	renderer.secret = true
	defer func() { c.Problems = append(c.Problems, renderer.Problems...) }()
	invalid := func(at *pyyaml.Node, format string, args ...any) error {
		c.report(f, at, "invalid-profile", format, args...)
		return fmt.Errorf(format, args...)
	}

	outputs, chosen := profile.Value.Get("outputs"), c.TargetChosen
	if len(outputs.Entries()) == 0 {
		return nil, invalid(profile.Key, "the profile '%s' has no outputs", c.ProfileName)
	}
	if target := profile.Value.Get("target"); !chosen && target.IsNull() {
		c.TargetName = "default"
	} else if !chosen {
		name := renderer.Value(target)
		if u, ok := name.(*value.Unknown); ok {
			return nil, errors.New("the profile's target is not known: " + u.Reason)
		}
		c.TargetName = value.Str(name)
	}
	var names []string
	var wanted pyyaml.Pair
	for _, pair := range outputs.Entries() {
		if names = append(names, pair.Key.Text()); pair.Key.Text() == c.TargetName {
			wanted = pair
		}
	}
	if wanted.Key == nil {
		err := invalid(cmp.Or(profile.Value.Key("target"), profile.Key), "the profile '%s' has no target '%s': choose one of %s",
			c.ProfileName, c.TargetName, strings.Join(names, ", "))
		if chosen {
			c.Refusal = err
		}
		return nil, err
	}
	output, _ := renderer.Value(wanted.Value).(*value.Dict)
	if u, ok := output.GetStr("type").(*value.Unknown); ok {
		return nil, errors.New("the type of the warehouse is not known: " + u.Reason)
	}
	kind := Text(output.GetStr("type"))
	if kind == "" {
		return nil, invalid(wanted.Key, "the target '%s' needs a type, such as `type: postgres`", c.TargetName)
	}
	c.Adapter = adapter.For(kind)
	for _, pair := range outputs.Entries() {
		if pair.Value.Get("type").Text() == wanted.Value.Get("type").Text() {
			c.Targets = append(c.Targets, pair.Key.Text())
		} else {
			c.ForeignTargets = append(c.ForeignTargets, pair.Key.Text())
		}
	}
	return output, nil
}

// findProfile looks where dbt looks, and also beside the project when dbt would be started elsewhere.
func (c *Config) findProfile(r *snapshot.Reader) (pyyaml.Pair, error) {
	dirs := []string{c.options.WorkDir, c.Root.Dir}
	if home := cmp.Or(c.Env.Get("USERPROFILE"), c.Env.Get("HOME")); home != "" {
		dirs = append(dirs, filepath.Join(home, ".dbt"))
	}
	if given := cmp.Or(c.options.ProfilesDir, c.setting("PROFILES_DIR")); filepath.IsAbs(given) {
		dirs = []string{given}
	} else if given != "" {
		dirs = []string{filepath.Join(cmp.Or(c.options.WorkDir, c.Root.Dir), given), c.Root.Path(given)}
	}
	err := errors.New("no profiles.yml was found")
	for _, dir := range slices.Compact(dirs) {
		if dir == "" {
			continue
		}
		f := r.Read(filepath.Join(dir, "profiles.yml"))
		if f == nil {
			continue
		}
		node, problem := ReadMapping(f, "invalid-profile")
		if problem != nil {
			c.Problems = append(c.Problems, *problem)
			return pyyaml.Pair{}, errors.New("profiles.yml cannot be read")
		}
		if key := node.Key(c.ProfileName); key != nil {
			c.ProfilesFile = f
			return pyyaml.Pair{Key: key, Value: node.Get(c.ProfileName)}, nil
		}
		if err = fmt.Errorf("profiles.yml has no profile '%s'", c.ProfileName); c.ProfileName == "" {
			err = errors.New("dbt_project.yml names no profile")
		}
	}
	if c.options.ProfilesDir != "" || c.options.Profile != "" {
		c.Refusal = fmt.Errorf("%w; check --profile and --profiles-dir", err)
	}
	return pyyaml.Pair{}, err
}
