package dbt

import (
	"fmt"
	"slices"
	"strings"

	"dbtls/render/adapter"
	"dbtls/render/adapter/macros"
	"dbtls/render/builtins"
	"dbtls/render/source"
	"dbtls/render/value"
)

// Quoting is the adapter's quoting with the project's laid over it.
func (p *Project) Quoting() adapter.Policy {
	return p.Config.Adapter.Quoting.With(p.respelled(p.Config.Root.Setting("quoting")))
}

func (c *scope) api() value.Value {
	c.usesTarget()
	a := c.project.Config.Adapter
	api := value.NewDictSize(2)
	api.SetStr("Relation", a.RelationClass(c.project.Quoting()))
	api.SetStr("Column", a.ColumnClass())
	return api
}

// adapterObject is `adapter`.
type adapterObject struct{ c *scope }

func (adapterObject) Type() string { return "DatabaseWrapper" }

func (o adapterObject) Attr(t value.Thread, name string) (value.Value, error) {
	c, config := o.c, o.c.project.Config
	if name == "dispatch" {
		return builtins.Func(name, c.dispatch), nil
	}
	if name == "build_catalog_relation" && c.pass == naming && c.parsed.Config.GetStr("catalog_name") == nil {
		// A node that names no catalog of catalogs.yml stays in the target's database.
		return builtins.Seeing(name, func(value.Thread, value.Args) (value.Value, error) {
			return &value.Object{TypeName: "CatalogRelation", Attrs: map[string]value.Value{"catalog_name": config.Database}}, nil
		}), nil
	}
	host := adapter.Host{
		Parsing: c.pass != running, Warehouse: c.request.Warehouse,
		Quoting: c.project.Quoting(), Target: config.Target, Flags: config.Root.Section("flags"),
	}
	if c.inIsIncremental() {
		host.Warehouse = ownTable{c: c}
	} else {
		c.usesTarget()
	}
	member := config.Adapter.Member(name, host)
	if c.execution != nil {
		return c.execution.adapterMember(name, member), nil
	}
	if member == nil && (!config.Adapter.Known || config.StandIn || c.inBuiltinMacro(t)) {
		// The real adapter may be another, or newer.
		return adapter.Opaque("adapter." + name), nil
	}
	return member, nil
}

func (c *scope) inBuiltinMacro(t value.Thread) bool {
	return slices.ContainsFunc(c.project.Builtin.Packages, func(p macros.Package) bool { return slices.Contains(p.Files, t.Site().File) })
}

// inIsIncremental reports whether is_incremental is running: dbt's, or a project's own.
func (c *scope) inIsIncremental() bool {
	for f := c.thread.Frame(); f != nil; f = f.Parent {
		if strings.HasSuffix(f.Name, "is_incremental") {
			return true
		}
	}
	return false
}

// ownTable answers is_incremental's question, whether the node's table exists, as the request has it.
type ownTable struct {
	adapter.Offline
	c *scope
}

func (w ownTable) Relation(value.Thread, *adapter.Relation) (kind string, ok bool) {
	switch w.c.parsed.Materialized {
	case "view", "table", "ephemeral", Test, Snapshot:
	default:
		if w.c.reads.Incremental = true; w.c.request.Incremental {
			return "table", true
		}
	}
	w.c.noteDoubt(w.c.node, w.c.parsed)
	return "", true
}

func (c *scope) dispatch(t value.Thread, args value.Args) (value.Value, error) {
	var name, namespace string
	var packages value.Value
	if err := value.Unpack("adapter.dispatch", args, "macro_name", &name, "macro_namespace??", &namespace, "packages??", &packages); err != nil {
		return nil, err
	}
	if packages != nil || strings.Contains(name, ".") {
		return nil, badArguments("adapter.dispatch() takes a macro's name and its package apart, as in dispatch('star', 'dbt_utils')")
	}
	c.usesTarget()
	p := c.project
	for _, pkg := range p.dispatchOrder(namespace) {
		if slices.Contains(p.Config.Missing, pkg) {
			return t.Unknown("<"+name+">", p.Config.MissingMessage()), nil
		}
		for _, prefix := range p.dispatchPrefixes() {
			macro := c.find(macroQuery{c.pkg, pkg, prefix + name})
			if macro == nil && (pkg == "" || pkg == coreNamespace) {
				if unknown := c.lackingMacro(t, prefix+name); unknown != nil {
					return unknown, nil
				}
			}
			if macro == nil {
				continue
			}
			if prefix == "default__" && p.Builtin.NoAdapter && macro.Package == coreNamespace {
				c.note(fmt.Sprintf("the %s adapter's macros were not found, and it may have its own %s", p.Config.Adapter.Type, name))
			}
			return c.bind(macro), nil
		}
	}
	switch {
	case len(p.Config.Missing) > 0:
		return t.Unknown("<"+name+">", p.Config.MissingMessage()), nil
	case p.Config.StandIn || p.Builtin.NoAdapter:
		return t.Unknown("<"+name+">", "the macro that "+name+" dispatches to depends on a warehouse that is not known"), nil
	}
	return nil, &source.Problem{Code: "unknown-macro", Name: "default__" + name,
		Message: fmt.Sprintf("dispatch finds no macro named %s%s", strings.Join(p.dispatchPrefixes(), name+" or "), name)}
}
