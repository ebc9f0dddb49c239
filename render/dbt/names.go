package dbt

import (
	"cmp"
	"maps"
	"slices"

	"dbtls/render/builtins"
	"dbtls/render/value"
)

// namespace is a package's macros, as `dbt_utils` gives them. In dbt it is a dict.
type namespace struct {
	c    *scope
	name string
}

func (*namespace) Type() string { return "dict" }

func (n *namespace) Item(t value.Thread, key value.Value) (value.Value, error) {
	name := value.Str(key)
	if macro := n.c.find(macroQuery{namespace: n.name, name: name}); macro != nil {
		return n.c.bind(macro), nil
	}
	if n.name == coreNamespace {
		return n.c.lackingMacro(t, name), nil
	}
	return nil, nil
}

func (n *namespace) Keys() []value.Value {
	return value.Strings(slices.Sorted(maps.Keys(n.c.project.Macros(n.c.r).byNamespace[n.name]))).Items
}

func (n *namespace) Attr(t value.Thread, name string) (value.Value, error) {
	return dictMethod(t, n, name)
}

func (n *namespace) Contains(t value.Thread, key value.Value) (bool, error) {
	return contains(t, n, key)
}

// names is `context` or `builtins`: dicts of what a template can name, with macros or without.
type names struct {
	c            *scope
	builtinsOnly bool
}

func (*names) Type() string { return "dict" }

func (n *names) Item(t value.Thread, key value.Value) (value.Value, error) {
	name := value.Str(key)
	if n.builtinsOnly {
		return n.c.member(name), nil
	}
	if slices.Contains(n.c.project.Config.Missing, name) {
		return n.c.missing(t, name), nil
	}
	return n.c.Lookup(t, name)
}

func (n *names) Keys() []value.Value {
	all := ContextNames()
	if !n.builtinsOnly {
		macros := n.c.project.Macros(n.c.r)
		all = append(all, macros.Namespaces()...)
		for _, pkg := range []string{n.c.pkg, n.c.project.Config.Root.Name, coreNamespace} {
			all = slices.AppendSeq(all, maps.Keys(macros.byNamespace[pkg]))
		}
		slices.Sort(all)
	}
	return value.Strings(slices.Compact(all)).Items
}

func (n *names) Attr(t value.Thread, name string) (value.Value, error) {
	if name != "update" {
		return dictMethod(t, n, name)
	}
	// Macros use this to keep a value for the rest of a render.
	return builtins.Seeing(name, func(t value.Thread, args value.Args) (value.Value, error) {
		more, into := value.NewDict(), n.c.names
		if n.builtinsOnly {
			into = n.c.members
		}
		err := more.Update(t, args)
		for key, v := range more.All() {
			into[value.Str(key)] = v
		}
		return value.None, err
	}), nil
}

func (n *names) Contains(t value.Thread, key value.Value) (bool, error) { return contains(t, n, key) }

func contains(t value.Thread, m value.Mapping, key value.Value) (bool, error) {
	v, err := m.Item(t, key)
	return v != nil, err
}

// dictMethod returns a method of a dict whose entries are made on demand.
func dictMethod(t value.Thread, m value.Mapping, name string) (value.Value, error) {
	switch name {
	case "get":
		return builtins.Func(name, func(t value.Thread, args value.Args) (value.Value, error) {
			key, fallback := value.None, value.None
			if err := value.Unpack(name, args, "key", &key, "default?", &fallback); err != nil {
				return nil, err
			}
			v, err := m.Item(t, key)
			return cmp.Or(v, fallback), err
		}), nil
	case "keys", "values", "items":
		whole := value.NewDict()
		for _, key := range m.Keys() {
			whole.SetLazy(value.Str(key), func() value.Value {
				v, _ := m.Item(t, key)
				return cmp.Or(v, value.None)
			})
		}
		return value.GetAttr(t, whole, name)
	}
	return nil, nil
}
