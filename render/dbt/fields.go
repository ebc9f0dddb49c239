package dbt

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dbtls/render/value"
)

// description is a node as templates see it, in `model` and `graph`. Each field is computed when it is read.
type description struct {
	c    *scope
	node *Node
	// parsed is nil until a field needs it.
	parsed *Parsed
	// withNones keeps the keys whose value is None.
	withNones bool
}

// The keys of a node's dict, in dbt's order.
var (
	nodeKeys = keysOf(`database schema name resource_type package_name path original_file_path unique_id fqn alias checksum config
		tags description columns meta group docs patch_path build_path unrendered_config created_at config_call_dict
		unrendered_config_call_dict relation_name raw_code doc_blocks language refs sources metrics functions depends_on contract`)
	modelKeys   = slices.Concat(nodeKeys, keysOf(`access constraints version latest_version deprecation_date defer_relation primary_key batch`))
	genericKeys = slices.Concat(nodeKeys, keysOf(`column_name file_key_name attached_node test_metadata`))
)

func keysOf(text string) []value.Value { return value.Strings(strings.Fields(text)).Items }

func (d *description) keys() []value.Value {
	switch {
	case d.node.generic != nil:
		return genericKeys
	case d.node.Kind == Model:
		return modelKeys
	}
	return nodeKeys
}

func (d *description) dict() *value.Dict {
	keys := d.keys()
	if !d.withNones {
		keys = slices.DeleteFunc(slices.Clone(keys), func(key value.Value) bool { return d.nullable(value.Str(key)) == value.None })
	}
	return value.NewLazyDict(keys, func(key value.Value) value.Value { return d.field(value.Str(key)) })
}

// nullable returns a field that may be None, and nil for any other.
func (d *description) nullable(key string) value.Value {
	n, r := d.node, d.c.r
	var v value.Value
	switch key {
	case "database":
		v = d.named().database
	case "schema":
		v = d.named().schema
	case "alias":
		v = d.named().alias
	case "relation_name":
		if d.firstPass().Stored {
			v = d.named().Relation.Render()
		}
	case "group":
		v = d.firstPass().Config.GetStr(key)
	case "patch_path":
		if e := n.Entry(r); e.File != nil && d.c.pass == running {
			file, _ := n.Project.FileAt(r, e.File.Path)
			v = value.S(e.Package.Name + "://" + file.Original())
		}
	case "version":
		v = n.version
	case "latest_version":
		v = n.latest
	case "deprecation_date":
		if e := n.Entry(r); e.Node.Get(key) != nil || n.VersionEntry(e).Get(key) != nil {
			v = unsupportedKeys[key]
		}
	case "build_path", "defer_relation", "batch":
	default:
		return nil
	}
	return cmp.Or(v, value.None)
}

func (d *description) firstPass() *Parsed {
	if d.parsed == nil {
		d.parsed = d.node.Parsed(d.c.r)
		d.c.noteDoubt(d.node, d.parsed)
	}
	return d.parsed
}

// named returns the first pass with the node's names.
func (d *description) named() *Parsed {
	if n := d.node; n.generic != nil && n != d.c.node && d.firstPass() == n.Parsed(d.c.r) {
		d.parsed = new(*d.parsed)
		n.Project.name(d.c.r, n, d.parsed)
	}
	return d.firstPass()
}

func (d *description) field(key string) value.Value {
	n, r, out := d.node, d.c.r, record{withNones: d.withNones}
	if n.generic != nil {
		if v := n.generic.field(key); v != nil {
			return v
		}
	}
	switch key {
	case "name":
		return value.S(n.Name)
	case "resource_type":
		return value.S(n.Kind)
	case "package_name":
		return value.S(n.Package.Name)
	case "path":
		return value.S(filepath.FromSlash(n.relativePath()))
	case "original_file_path":
		return value.S(n.Original())
	case "unique_id":
		return value.S(n.ID)
	case "fqn":
		return value.Strings(n.FQN)
	case "checksum":
		return mapping(fmt.Sprintf("name: sha256, checksum: '%x'", sha256.Sum256([]byte(strings.TrimSpace(n.text(r).Text)))))
	}
	config := d.firstPass().Config
	switch key {
	case "config":
		return out.copyOf(config)
	case "tags":
		return distinct(slices.Concat(n.generic.columnTags(), listed(config.GetStr(key))))
	case "description":
		return value.S(n.Description(r))
	case "columns":
		// Only `model` spells the types as the warehouse does.
		contract, _ := config.GetStr("contract").(*value.Dict)
		translate := !d.withNones && contract.GetStr("alias_types") != value.Bool(false)
		return d.c.describeColumns(n.Entry(r), n.Columns(r), d.withNones, translate)
	case "meta", "access":
		return value.Clone(config.GetStr(key))
	case "docs", "contract":
		return out.copyOf(cmp.Or(config.GetStr(key), defaults[Model].GetStr(key)))
	case "unrendered_config":
		return d.c.project.unrenderedConfig(r, n, d.firstPass())
	case "raw_code":
		return value.S(n.RawCode(r))
	case "language":
		if n.Python {
			return value.S("python")
		}
		return value.S("sql")
	case "refs":
		return describeRefs(d.firstPass().Refs, "ref", d.withNones)
	case "sources":
		return describeRefs(d.firstPass().Refs, "source", d.withNones)
	case "functions":
		return describeRefs(d.firstPass().Refs, Function, d.withNones)
	case "metrics":
		return value.NewList()
	case "depends_on":
		return d.dependsOn()
	case "constraints":
		e := n.Entry(r)
		return d.c.describeConstraints(e, n.constraintOwner(e), modelConstraint, d.withNones)
	}
	return cmp.Or(d.nullable(key), unsupportedKeys[key])
}

func (d *description) dependsOn() value.Value {
	dependsOn := record{Dict: value.NewDictSize(2)}
	dependsOn.unsupported("macros")
	switch {
	case d.node.Kind == Seed:
	case d.c.pass == running:
		dependsOn.SetStr("nodes", value.Strings(d.node.DependsOn(d.c.r)))
	default:
		dependsOn.SetStr("nodes", value.NewList())
	}
	return dependsOn.Dict
}

// nodeObject is a node where dbt passes its own object, and not a dict.
type nodeObject struct{ description }

func (c *scope) nodeObject() value.Value { return &nodeObject{description{c, c.node, c.parsed, true}} }

func (*nodeObject) Type() string { return "Node" }

func (o *nodeObject) Attr(_ value.Thread, name string) (value.Value, error) {
	switch n := o.node; name {
	case "identifier":
		return o.field("alias"), nil
	case "search_name":
		return value.S(n.Label()), nil
	case "config":
		return configView{o.parsed.Config}, nil
	case "is_refable":
		return value.Bool(n.Referable()), nil
	case "is_relational":
		return value.Bool(n.Referable() || n.Kind == Test && storesFailures(o.parsed.Config)), nil
	case "should_store_failures":
		return value.Bool(n.Kind == Test && storesFailures(o.parsed.Config)), nil
	case "is_ephemeral", "is_ephemeral_model":
		return value.Bool(o.parsed.Ephemeral()), nil
	case "is_versioned":
		return value.Bool(n.version != nil), nil
	case "is_latest_version":
		return value.Bool(n.version != nil && n.Latest()), nil
	}
	if slices.ContainsFunc(o.keys(), func(key value.Value) bool { return key.(value.String).Text == name }) {
		return o.field(name), nil
	}
	return nil, nil
}

// configView is the config of a nodeObject. It hands out copies, because nodes share parts of their configs.
type configView struct{ config *value.Dict }

func (configView) Type() string { return "NodeConfig" }

func (v configView) Item(_ value.Thread, key value.Value) (value.Value, error) {
	return value.Clone(v.config.GetStr(hookKey(value.Str(key)))), nil
}

func (v configView) Keys() []value.Value { return v.config.Keys() }

func (v configView) Attr(t value.Thread, name string) (value.Value, error) {
	if field, _ := v.Item(t, value.S(name)); field != nil {
		return field, nil
	}
	return dictMethod(t, v, name)
}
