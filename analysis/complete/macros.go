package complete

import (
	"fmt"
	"slices"
	"strings"

	"dbtls/analysis/describe"
	"dbtls/analysis/glossary"
	"dbtls/analysis/symbol"
	"dbtls/render/adapter"
	"dbtls/render/dbt"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// eachMacro visits the macros of a namespace, or of all. The prefix is what must stand before a macro's name
// in the document, if the namespace is not given.
func (c *completion) eachMacro(only string, visit func(m *dbt.Macro, namespace, prefix string, distance int)) {
	macros, from := c.project.Macros(c.view.Reader), c.Document.Package.Name
	for _, namespace := range macros.Namespaces() {
		if only != "" && only != namespace {
			continue
		}
		for _, m := range macros.In(namespace) {
			if namespace == "dbt" && strings.HasPrefix(m.Name, "dbtls_") {
				// These serve our stand-ins for dbt's macros, and dbt itself does not have them.
				continue
			}
			prefix, distance := "", own
			if only == "" && macros.Lookup(from, m.Name) != m {
				prefix, distance = namespace+".", foreign
			}
			switch {
			case namespace == "dbt" && glossary.Find(m.Name, glossary.DbtMacros) == nil, strings.HasPrefix(m.Name, "_"):
				distance = obscure
			case namespace == "dbt" && prefix == "":
				distance = builtin
			}
			visit(m, namespace, prefix, distance)
		}
	}
}

// macros offers the macros to call, after a namespace or without one.
func (c *completion) macros(only string) {
	c.eachMacro(only, func(m *dbt.Macro, namespace, prefix string, distance int) {
		// What dbt or a dispatch calls is offered only to someone who spells it out.
		isIndirect := m.Def.Tag != "macro" || c.isImplementation(m.Name) || namespace == "dbt" && strings.HasPrefix(m.Name, "test_")
		if isIndirect && (len(c.typed) < len("test_") || !strings.HasPrefix(m.Name, c.typed)) {
			c.withheld = c.withheld || strings.HasPrefix(m.Name, c.typed)
			return
		}
		// While what is typed could be a package's name, its macros would bury it.
		if only == "" && (c.typed == "" && distance == obscure || prefix != "" && strings.HasPrefix(prefix, c.typed)) {
			c.withheld = true
			return
		}
		if isIndirect {
			distance = obscure
		} else if m.Name == "is_incremental" {
			distance = common
		}
		c.offer(m.Name, distance, func() Item {
			item := c.macro(prefix+m.Name, m.Template.File, m.Def)
			item.Topic = Topic{Kind: symbol.Macro, Name: m.Name, Package: namespace}
			return item
		})
	})
}

var warehouses = adapter.Types()

// isImplementation reports whether a name is a warehouse's form of a dispatched macro.
func (c *completion) isImplementation(name string) bool {
	prefix, _, ok := strings.Cut(name, "__")
	return ok && (prefix == "default" || prefix == c.project.Config.Adapter.Type || slices.Contains(warehouses, prefix))
}

func (c *completion) macro(name string, f *source.File, def *syntax.Macro) Item {
	return c.callable(&describe.Signature{Name: name, Parameters: describe.Parameters(f, def)})
}

// callable is the item of a function. Its snippet has a stop for each argument that must be given.
func (c *completion) callable(s *describe.Signature) Item {
	label, _ := s.Label()
	item := Item{Label: s.Name, Kind: Function, Detail: label}
	if strings.HasPrefix(c.restOfLine(), "(") {
		return item
	}
	if len(s.Parameters) == 0 {
		// Without its parentheses, is_incremental is always true.
		item.Text = s.Name + "()"
		return item
	}
	var stops []string
	for _, p := range s.Parameters {
		if p.Default == "" && p.Stars == 0 {
			stops = append(stops, fmt.Sprintf("${%d:%s}", len(stops)+1, snippetEscapes.Replace(p.Name)))
		}
	}
	if len(stops) == 0 {
		stops = []string{"$1"}
	}
	item.Snippet = snippetEscapes.Replace(s.Name) + "(" + strings.Join(stops, ", ") + ")"
	return item
}

// macroNames offers macros by the names that YAML and adapter.dispatch know them by.
func (c *completion) macroNames(o *symbol.Occurrence) {
	only := o.Package
	if o.Form == symbol.Entry {
		only = c.Document.Package.Name
	}
	c.eachMacro(only, func(m *dbt.Macro, namespace, prefix string, distance int) {
		name, fits := m.Name, m.Def.Tag != "materialization" && !c.isImplementation(m.Name)
		switch o.Form {
		case symbol.GenericTest:
			if name, fits = strings.CutPrefix(name, "test_"); namespace == "dbt" && prefix == "" {
				distance = common
			}
		case symbol.Dispatched:
			_, name, _ = strings.Cut(name, "__")
			fits = c.isImplementation(m.Name) && prefix == ""
			if def := c.enclosingMacro(); def != nil && def.Name == name {
				distance = expected
			}
		default:
		}
		if fits {
			c.offer(prefix+name, distance, func() Item {
				label, _ := (&describe.Signature{Name: name, Parameters: describe.Parameters(m.Template.File, m.Def)}).Label()
				return c.name(prefix+name, Function, label, Topic{Kind: symbol.Macro, Name: m.Name, Package: namespace})
			})
		}
	})
}

func (c *completion) enclosingMacro() (def *syntax.Macro) {
	for _, n := range c.Path {
		if m, ok := n.(*syntax.Macro); ok {
			def = m
		}
	}
	return def
}
