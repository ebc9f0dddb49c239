package dbt

import (
	"cmp"
	"slices"
	"strings"

	"dbtls/render/adapter"
	"dbtls/render/eval"
	"dbtls/render/project"
	"dbtls/render/pyyaml"
	"dbtls/render/result"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/value"
)

// Parsed is what dbt's first pass learns about a node. Its values must not be changed.
type Parsed struct {
	Config       *value.Dict
	Enabled      bool
	Materialized string
	// Relation is dbt's `this`, and Stored tells whether the node is ever built there.
	Relation *adapter.Relation
	Stored   bool
	// Refs are in the order of their calls, and not resolved.
	Refs []Ref
	// Err is what stopped the pass, and Problems are the faults that it went past.
	Err      *eval.Error
	Problems []result.Problem
	// Guessed tells that the real pass may find other refs.
	Guessed bool
	// Doubt is why the real config or relation may be another, or empty.
	Doubt string

	database, schema, alias value.Value
	// calls is what the node's own config() calls set.
	calls []*value.Dict
}

// SurelyEnabled reports whether the node is enabled, and not by a guess.
func (p *Parsed) SurelyEnabled() bool {
	return p.Enabled && p.Doubt == "" && !value.IsUnknown(p.Config.GetStr("enabled"))
}

// Ephemeral reports whether the node is compiled into the nodes that use it.
func (p *Parsed) Ephemeral() bool { return p.Materialized == "ephemeral" }

// Parsed returns the result of the node's first pass, in which `execute` is false.
func (n *Node) Parsed(r *snapshot.Reader) *Parsed {
	return n.parsed.Get(r, func(r *snapshot.Reader) *Parsed { return n.Project.parse(r, n) })
}

func (p *Project) parse(r *snapshot.Reader, n *Node) *Parsed {
	entry := n.Entry(r)
	if entry.Node.Get("config").Get("enabled") != nil && p.yieldsToTwin(r, n) {
		entry = Entry{}
	}
	return p.parseWith(r, n, entry)
}

// yieldsToTwin reports whether the YAML for a node's name goes to another node: dbt gives it to the one that is enabled without it.
func (p *Project) yieldsToTwin(r *snapshot.Reader, n *Node) bool {
	return slices.ContainsFunc(p.Named(r, n.Name), func(twin *Node) bool {
		return twin != n && twin.ID == n.ID && p.parseWith(r, twin, Entry{}).Enabled
	}) && !p.parseWith(r, n, Entry{}).Enabled
}

func (p *Project) parseWith(r *snapshot.Reader, n *Node, entry Entry) *Parsed {
	patches := p.patches(r, n, entry)
	parsed := &Parsed{Config: p.configOf(n, nil), database: p.Config.Database, schema: p.Config.Schema, alias: value.S(n.Name)}
	parsed.Relation = p.relationOf(n, parsed)

	c := p.newScope(r, n, n.Package.Name, parsed, parsing, &Request{})
	defer c.close()
	var err error
	switch {
	case n.generic != nil:
		err = c.parseGenericTest()
	case n.Python:
		err = c.readPython()
	case n.Kind != Seed:
		_, err = c.renderNode()
	}
	parsed.calls = c.calls
	if layers := slices.Concat(patches, c.calls, n.generic.configs()); len(layers) > 0 {
		parsed.Config = p.configOf(n, layers)
	}
	if len(c.calls) == 0 && err != nil && n.generic == nil && strings.Contains(n.text(r).Text, "config") {
		c.doubt = "it has an error before its config"
	}
	if err == nil {
		err = c.renderHooks(parsed.Config)
	}
	c.addConstraintRefs(entry)

	parsed.Refs, parsed.Err, parsed.Problems = c.refs, result.AsError(err), c.problems
	parsed.Guessed, parsed.Doubt = err != nil || c.guessed() || c.unknownRefs, c.doubt
	parsed.Enabled = value.Truth(parsed.Config.GetStr("enabled"))
	parsed.Materialized = project.Text(parsed.Config.GetStr("materialized"))
	parsed.Doubt = cmp.Or(unknownIn(parsed.Config.GetStr("materialized")), parsed.Doubt, unknownIn(p.Config.Root.Setting("quoting")))
	// A generic test is named only if a template looks.
	if n.generic == nil {
		p.name(r, n, parsed)
	}
	parsed.Stored = n.Referable() && !parsed.Ephemeral() || n.Kind == Test && storesFailures(parsed.Config)
	return parsed
}

// unknownIn returns why a value, or a part of it, is not known. It is empty for a known value and for nil.
func unknownIn(v value.Value) string {
	if u := value.FindUnknown(v); u != nil {
		return u.Reason
	}
	return ""
}

func storesFailures(config *value.Dict) bool {
	if as := project.Text(config.GetStr("store_failures_as")); as != "" {
		return as != "ephemeral"
	}
	return value.Truth(config.GetStr("store_failures"))
}

// configOf lays a node's own layers over its package's settings, and the root's settings over those.
func (p *Project) configOf(n *Node, layers []*value.Dict) *value.Dict {
	return p.configFrom(defaults[n.Kind].Copy(), n, layers)
}

// configFrom is configOf over other defaults, which it changes.
func (p *Project) configFrom(config *value.Dict, n *Node, layers []*value.Dict) *value.Dict {
	pkg, root := cmp.Or(p.Config.Package(n.Package.Name), n.Package), p.Config.Root
	p.applyProjectConfig(config, pkg, projectSection(pkg, n.Kind), n.FQN)
	if n.Python && n.Kind == Model {
		// dbt lays this default over dbt_project.yml, not under it.
		config.SetStr("materialized", value.S("table"))
	}
	for _, layer := range layers {
		p.mergeConfig(config, layer)
	}
	if pkg != root {
		p.applyProjectConfig(config, root, projectSection(root, n.Kind), n.FQN)
	}
	return config
}

// patches returns the configs that a node's YAML sets, the weakest first.
func (p *Project) patches(r *snapshot.Reader, n *Node, e Entry) (layers []*value.Dict) {
	if e.Node == nil {
		return nil
	}
	renderer := p.renderer(r, e.Package, e.File)
	config, ok := renderer.Value(e.Node.Get("config")).(*value.Dict)
	if !ok {
		config = value.NewDict()
	}
	// These properties are configs that may also stand beside `config:`. Beside a version's, dbt passes them over.
	for _, key := range []string{"meta", "docs", "group", "contract", "access"} {
		if node := e.Node.Get(key); !node.IsNull() {
			config.SetStr(key, renderer.Value(node))
		}
	}
	own, _ := renderer.Value(n.VersionEntry(e).Get("config")).(*value.Dict)
	if config = deepMerged(config, own); config.Len() == 0 {
		return nil
	}
	return []*value.Dict{config}
}

// deepMerged lays a version's config over its model's: mappings merge at any depth, and the version's items come first in a list.
func deepMerged(base, more *value.Dict) *value.Dict {
	if more.Len() == 0 {
		return base
	}
	all := merged(value.NewDict(), base)
	for key, v := range more.All() {
		old, _ := all.Get(key)
		switch own := v.(type) {
		case *value.Dict:
			if old, ok := old.(*value.Dict); ok {
				v = deepMerged(old, own)
			}
		case *value.List:
			v = value.NewList(slices.Concat(own.Items, listed(old))...)
		}
		_ = all.Set(key, v) // It is a key already.
	}
	return all
}

// renderHooks finds the refs in a node's hooks.
func (c *scope) renderHooks(config *value.Dict) error {
	for _, key := range []string{"pre-hook", "post-hook"} {
		for _, h := range listed(config.GetStr(key)) {
			if sql := project.Text(h.(*value.Dict).GetStr("sql")); project.HasJinja(sql) {
				if _, err := c.renderSnippet(sql, c.node.Place(c.r)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// addConstraintRefs finds the refs in the `to:` of foreign keys.
func (c *scope) addConstraintRefs(e Entry) {
	if c.node.Kind != Model {
		return
	}
	owners := []*pyyaml.Node{c.node.constraintOwner(e)}
	for _, column := range c.node.columnEntries(c.r, e) {
		owners = append(owners, column.Node)
	}
	for _, owner := range owners {
		for _, constraint := range owner.Get("constraints").List() {
			if to := constraint.Get("to"); to.Text() != "" && !project.HasJinja(to.Text()) {
				// A `to:` that is no call names no parent.
				_, _ = c.renderSnippet("{{ "+to.Text()+" }}", e.File.At(to.Inner))
			}
		}
	}
}

// constraintOwner returns the YAML that holds a model's own constraints: a version's replace the model's.
func (n *Node) constraintOwner(e Entry) *pyyaml.Node {
	if version := n.VersionEntry(e); len(version.Get("constraints").List()) > 0 {
		return version
	}
	return e.Node
}

// name gives a node its database, schema and alias through the macros that a project may override.
func (p *Project) name(r *snapshot.Reader, n *Node, parsed *Parsed) {
	var c *scope
	for _, part := range [...]struct {
		macro, key, override string
		name                 *value.Value
	}{
		{"generate_database_name", "database", "target_database", &parsed.database},
		{"generate_schema_name", "schema", "target_schema", &parsed.schema},
		{"generate_alias_name", "alias", "", &parsed.alias},
	} {
		if given := parsed.Config.GetStr(part.override); n.Kind == Snapshot && given != nil && value.Truth(given) {
			*part.name = given
			continue
		}
		if c == nil {
			c = p.newScope(r, n, n.Package.Name, parsed, naming, &Request{})
			defer c.close()
		}
		name, err := c.generateName(part.macro, parsed.Config.GetStr(part.key))
		if err == nil {
			*part.name = name
		} else if parsed.Doubt = part.macro + " fails"; parsed.Err == nil {
			parsed.Err = result.AsError(err)
		}
		if c.guessed() && parsed.Doubt == "" {
			parsed.Doubt = c.firstReason()
		}
	}
	if c != nil {
		parsed.Problems = append(parsed.Problems, c.problems...)
	}
	parsed.Relation = p.relationOf(n, parsed)
}

func (c *scope) generateName(name string, custom value.Value) (value.Value, error) {
	macro := c.find(macroQuery{from: c.node.Package.Name, name: name})
	if macro == nil {
		return nil, &source.Problem{Code: "unknown-macro", Name: name, Message: "dbt's own macros have no " + name}
	}
	// The macro runs as a part of its own package, not of the node's.
	if macro.Package != c.pkg {
		c.pkg = macro.Package
		clear(c.names)
	}
	v, err := c.thread.Call(c.bind(macro), value.Args{Positional: []value.Value{value.Clone(custom), c.nodeObject()}})
	switch v := v.(type) {
	case value.String:
		return value.S(strings.TrimSpace(v.Text)), nil
	case *value.Unknown:
		return value.NewUnknown(nil, strings.TrimSpace(v.Shown.Text), v.Reason), nil
	}
	return v, err
}

func (p *Project) relationOf(n *Node, parsed *Parsed) *adapter.Relation {
	spec := adapter.RelationSpec{Database: parsed.database, Schema: parsed.schema, Identifier: parsed.alias, Quoting: p.Quoting()}
	if n.Kind == Function {
		spec.Quoting, spec.Type = p.Config.Adapter.Quoting, Function
	}
	return p.Config.Adapter.NewRelation(spec)
}
