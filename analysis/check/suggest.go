package check

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"dbtls/analysis/check/repair"
	"dbtls/analysis/spelling"
	"dbtls/render/builtins"
	"dbtls/render/dbt"
	"dbtls/render/filters"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// suggest adds to a finding the names that the problem's may have been meant as.
func (c *checker) suggest(f *Finding, p source.Problem) {
	if p.Name == "" {
		return
	}
	name := p.Name
	if f.Code == UnknownMacro || f.Code == UndefinedName {
		name = name[strings.LastIndexByte(name, '.')+1:]
	}
	at := c.nameIn(p.At, name)
	var candidates []string
	switch f.Code {
	case UnknownRef, DisabledRef:
		candidates = c.nodeNames()
	case UnknownSource:
		candidates = c.sourceNames(p)
	case MissingVar:
		if c.project != nil {
			candidates = slices.Collect(maps.Keys(c.project.Vars(c.pkg)))
		}
	case UnknownFilter:
		candidates = filterNames()
		if syntax.Innermost[*syntax.Test](tailOf(c.templates.Path(at))) != nil {
			candidates = docNames(filters.Tests())
		}
	case UnknownMacro, UndefinedName:
		candidates = c.namesAt(at)
	case MacroArguments:
		if def := c.called(syntax.Innermost[*syntax.Call](c.templates.Path(p.At))); def != nil && !slices.Contains(parameters(def), name) {
			candidates = parameters(def)
		}
	}
	if at.File == nil { // The name was computed, so there is no text to correct.
		if closest, sure := spelling.Closest(name, candidates); sure {
			f.Message += spelling.Hint(closest)
		}
		return
	}
	c.offer(f, at, candidates)
	if f.Code == DisabledRef {
		leaveToUser(f.proposals) // The name is right, so another model is seldom what is meant.
	}
}

// offer words and proposes the candidates that are closest to the name at a place.
func (c *checker) offer(f *Finding, at source.Location, candidates []string) {
	closest, sure := spelling.Closest(at.Text(), candidates)
	if len(closest) > 0 {
		f.Message = strings.TrimSuffix(f.Message, ": check its spelling") + spelling.Hint(closest)
	}
	for _, name := range closest {
		f.proposals = append(f.proposals, repair.Rename(at, name, sure))
	}
}

func tailOf(path []syntax.Node) []syntax.Node { return path[max(len(path)-1, 0):] }

// nameIn returns where an expression spells a name out. It has no file if it does not.
func (c *checker) nameIn(at source.Location, name string) (found source.Location) {
	c.inspectAt(at, func(n syntax.Node) {
		var span source.Span
		switch n := n.(type) {
		case *syntax.String:
			span = n.Inner
		case *syntax.Name:
			span = n.Span
		case *syntax.Attr:
			span = n.NameSpan
		case *syntax.Filter:
			span = n.NameSpan
		case *syntax.Test:
			span = n.NameSpan
		case *syntax.Arg:
			span = n.NameSpan
		}
		if found.File == nil && span.Len() > 0 && at.File.At(span).Text() == name {
			found = at.File.At(span)
		}
	})
	return found
}

func (c *checker) nodeNames() []string {
	var names []string
	if c.project != nil {
		for _, n := range c.project.Nodes(c.view.Reader) {
			if n.Referable() && n.Path != c.file.Path {
				names = append(names, n.Name)
			}
		}
	}
	return names
}

// sourceNames returns the names of sources, or of one source's tables if that is what the problem is about.
func (c *checker) sourceNames(p source.Problem) []string {
	var names []string
	for _, s := range c.project.Sources(c.view.Reader) {
		if strings.HasPrefix(p.Message, "the source '"+s.SourceName+"' ") {
			names = append(names, s.Name)
		} else if !strings.HasPrefix(p.Message, "the source '") {
			names = append(names, s.SourceName)
		}
	}
	return names
}

var filterNames = sync.OnceValue(func() []string {
	return slices.AppendSeq(docNames(filters.Filters()), maps.Keys(builtins.SQLFilters))
})

// contextNames are those that dbt and Jinja give every template, sorted.
var contextNames = sync.OnceValue(func() []string {
	return slices.Sorted(slices.Values(slices.Concat(dbt.ContextNames(), docNames(filters.Globals()), []string{"loop", "caller", "varargs", "kwargs", "self"})))
})

func docNames(docs []filters.Doc) []string {
	names := make([]string, len(docs))
	for i, d := range docs {
		names[i] = d.Name
	}
	return names
}

// namesAt returns the names that could stand at the place of a variable or an attribute.
func (c *checker) namesAt(at source.Location) []string {
	path := c.templates.Path(at)
	if len(path) == 0 {
		return nil
	}
	var names []string
	namespaces := []string{c.pkg}
	if attr, ok := path[len(path)-1].(*syntax.Attr); ok {
		namespaces = []string{syntax.DottedName(attr.X)}
	} else {
		names = slices.Collect(maps.Keys(boundIn(c.templates(at.File))))
		if c.project != nil {
			names = slices.Concat(names, contextNames(), c.project.Macros(c.view.Reader).Namespaces())
			namespaces = append(namespaces, c.project.Config.Root.Name, "dbt")
		}
	}
	for _, namespace := range namespaces {
		if c.project != nil {
			for _, m := range c.project.Macros(c.view.Reader).In(namespace) {
				names = append(names, m.Name)
			}
		}
	}
	return names
}

type boundKey struct{ *syntax.Template }

// boundIn returns every name that some statement of a template binds.
func boundIn(t *syntax.Template) map[string]bool {
	return source.Derive(t.File, boundKey{t}, func() map[string]bool {
		bound := map[string]bool{}
		syntax.Inspect(t, func(n syntax.Node) bool {
			if name, ok := n.(*syntax.Name); ok && name.Binds {
				bound[name.Name] = true
			} else if m, ok := n.(*syntax.Macro); ok && !slices.Contains(t.Macros, m) {
				bound[m.Name] = true
			}
			return true
		})
		return bound
	})
}

func parameters(def *syntax.Macro) []string {
	names := make([]string, len(def.Params))
	for i, p := range def.Params {
		names[i] = p.Name.Name
	}
	return names
}

// called returns the definition of the macro that a call names, or nil.
func (c *checker) called(call *syntax.Call) *syntax.Macro {
	if call == nil {
		return nil
	}
	return c.macro(syntax.DottedName(call.Fn))
}

// macro returns the definition that a bare or dotted name means in the checked file, or nil.
func (c *checker) macro(dotted string) *syntax.Macro {
	namespace, name, qualified := strings.Cut(dotted, ".")
	if dotted == "" || c.template == nil || boundIn(c.template)[namespace] {
		return nil
	}
	if i := slices.IndexFunc(c.template.Macros, func(m *syntax.Macro) bool { return m.Name == dotted && m.Tag == "macro" }); i >= 0 {
		return c.template.Macros[i]
	}
	if c.project == nil {
		return nil
	}
	macros := c.project.Macros(c.view.Reader)
	found := macros.Lookup(c.pkg, dotted)
	if qualified {
		found = macros.Get(namespace, name)
	}
	if found == nil {
		return nil
	}
	return found.Def
}
