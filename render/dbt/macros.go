package dbt

import (
	"maps"
	"slices"
	"strings"

	"dbtls/render/project"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// Template parses a file as dbt reads it.
func Template(f *source.File) *syntax.Template {
	return syntax.Parse(f, syntax.Options{Strip: true, UnboundMacros: true, Definitions: "test data_test materialization snapshot docs"})
}

// Macro is a macro, a generic test or a materialization. It stays the same object while its file does.
type Macro struct {
	// Name is the name that templates call: test_unique for the test unique.
	Name     string
	Package  string
	Def      *syntax.Macro
	Template *syntax.Template
}

// Place is the name in the definition.
func (m *Macro) Place() source.Location { return m.Template.File.At(m.Def.NameSpan) }

// coreNamespace holds the macros of dbt and of the adapter together.
const coreNamespace = "dbt"

// Macros is every macro that a project can call.
type Macros struct {
	project     *Project
	byNamespace map[string]map[string]*Macro
	// twins are two macros of one package with one name.
	twins [][2]*Macro
}

type (
	macrosKey struct{ pkg string }
	coreKey   struct{}
)

// Macros returns the project's macros.
func (p *Project) Macros(r *snapshot.Reader) *Macros {
	p = p.base
	return p.macros.Share(r, func(r *snapshot.Reader) *Macros {
		m := &Macros{project: p, byNamespace: map[string]map[string]*Macro{coreNamespace: p.coreMacros(r)}}
		for _, pkg := range p.Config.Packages {
			if pkg.Name != coreNamespace {
				m.byNamespace[pkg.Name] = map[string]*Macro{}
			}
		}
		files := p.filesOf(r, MacroFile)
		found := make([][]*Macro, len(files))
		snapshot.Each(r, len(files), func(r *snapshot.Reader, i int) {
			if f := r.Read(files[i].Path); f != nil && files[i].Package.Name != coreNamespace {
				found[i] = macrosIn(f, files[i].Package.Name)
			}
		})
		for _, macro := range slices.Concat(found...) {
			namespace := m.byNamespace[macro.Package]
			if twin := namespace[macro.Name]; twin != nil {
				m.twins = append(m.twins, [2]*Macro{twin, macro})
			}
			namespace[macro.Name] = macro
		}
		return m
	})
}

// coreMacros lays the adapter's macros over its parents', and those over dbt's.
func (p *Project) coreMacros(r *snapshot.Reader) map[string]*Macro {
	return snapshot.Memo(r, &p.Memos, coreKey{}, func(r *snapshot.Reader) map[string]*Macro {
		core := map[string]*Macro{}
		for _, pkg := range slices.Backward(p.Builtin.Packages) {
			found := make([][]*Macro, len(pkg.Files))
			snapshot.Each(r, len(found), func(_ *snapshot.Reader, i int) { found[i] = macrosIn(pkg.Files[i], pkg.Name) })
			for _, macro := range slices.Concat(found...) {
				core[macro.Name] = macro
			}
		}
		return core
	})
}

// macrosIn returns the macros that a file of a package defines.
func macrosIn(f *source.File, pkg string) []*Macro {
	return source.Derive(f, macrosKey{pkg}, func() []*Macro {
		var macros []*Macro
		template := Template(f)
		for _, def := range template.Macros {
			if name := callName(f, def); name != "" {
				macros = append(macros, &Macro{name, pkg, def, template})
			}
		}
		return macros
	})
}

func callName(f *source.File, def *syntax.Macro) string {
	switch def.Tag {
	case "macro":
		return def.Name
	case "test", "data_test":
		return "test_" + def.Name
	case "materialization":
		warehouse := "default"
		for _, param := range def.Settings {
			if param.Name.Name == "adapter" && param.Default != nil {
				warehouse = strings.Trim(f.At(param.Default.Extent()).Text(), `'"`)
			}
		}
		return "materialization_" + def.Name + "_" + warehouse
	}
	return ""
}

// Namespaces returns the names that may stand before a macro's name, sorted.
func (m *Macros) Namespaces() []string { return slices.Sorted(maps.Keys(m.byNamespace)) }

// In returns the macros of a namespace, sorted by name.
func (m *Macros) In(namespace string) []*Macro {
	return slices.SortedFunc(maps.Values(m.byNamespace[namespace]), func(a, b *Macro) int { return strings.Compare(a.Name, b.Name) })
}

// Get returns the macro that namespace.name means, or nil.
func (m *Macros) Get(namespace, name string) *Macro { return m.byNamespace[namespace][name] }

// Lookup returns the macro that a bare name means while a node of a package is rendered, or nil.
func (m *Macros) Lookup(fromPackage, name string) *Macro {
	for _, namespace := range [...]string{fromPackage, m.project.Config.Root.Name, coreNamespace} {
		if macro := m.Get(namespace, name); macro != nil {
			return macro
		}
	}
	return nil
}

// Dispatch returns the macros that adapter.dispatch(name, namespace) can choose, its choice first.
// Those for other warehouses come last. The namespace may be empty.
func (m *Macros) Dispatch(fromPackage, name, namespace string) []*Macro {
	var found []*Macro
	add := func(macro *Macro) {
		if macro != nil && !slices.Contains(found, macro) {
			found = append(found, macro)
		}
	}
	order := m.project.dispatchOrder(namespace)
	for _, pkg := range order {
		for _, prefix := range m.project.dispatchPrefixes() {
			add(m.find(macroQuery{fromPackage, pkg, prefix + name}))
		}
	}
	if order[0] == "" {
		order = []string{fromPackage, m.project.Config.Root.Name, coreNamespace}
	}
	for _, pkg := range order {
		for _, macro := range m.In(pkg) {
			if _, rest, _ := strings.Cut(macro.Name, "__"); rest == name {
				add(macro)
			}
		}
	}
	return found
}

// macroQuery asks for namespace.name, or for a bare name if the namespace is empty.
type macroQuery struct{ from, namespace, name string }

func (m *Macros) find(q macroQuery) *Macro {
	if q.namespace == "" {
		return m.Lookup(q.from, q.name)
	}
	return m.Get(q.namespace, q.name)
}

// dispatchOrder returns the namespaces that dispatch searches. An empty one stands for a bare name.
func (p *Project) dispatchOrder(namespace string) []string {
	if namespace == "" {
		return []string{""}
	}
	if rules, ok := p.Config.Root.Setting("dispatch").(*value.List); ok {
		for _, item := range rules.Items {
			rule, _ := item.(*value.Dict)
			if order := project.Texts(rule.GetStr("search_order")); len(order) > 0 && project.Text(rule.GetStr("macro_namespace")) == namespace {
				return order
			}
		}
	}
	if namespace == coreNamespace || p.Config.Package(namespace) != nil {
		return []string{p.Config.Root.Name, namespace}
	}
	return []string{""}
}

func (p *Project) dispatchPrefixes() []string {
	prefixes := append(make([]string, 0, 3), p.Config.Adapter.Type+"__")
	for _, parent := range p.Builtin.Parents {
		prefixes = append(prefixes, parent+"__")
	}
	return append(prefixes, "default__")
}
