package hover

import (
	"slices"
	"strings"

	"dbtls/analysis/prose"
	"dbtls/render/dbt"
	"dbtls/render/eval"
	"dbtls/render/filters"
	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

const maxValueBytes = 300

// describeName describes the variable, macro, var or built-in at the cursor, and reports whether there is one.
func (c *cursor) describeName() bool {
	switch n := c.path[len(c.path)-1].(type) {
	case *syntax.Name:
		if c.describeVariable(n) || c.describeMacro("", n.Name) || c.describeBuiltin(filters.Globals(), n.Name) {
			c.about(n.Span)
		}
	case *syntax.Attr:
		if namespace, ok := n.X.(*syntax.Name); ok && c.describeMacro(namespace.Name, n.Name) {
			c.about(n.Span)
		}
	case *syntax.Filter:
		if n.NameSpan.Touches(c.offset) && c.describeBuiltin(filters.Filters(), n.Name) {
			c.about(n.NameSpan)
		}
	case *syntax.Test:
		if n.NameSpan.Touches(c.offset) && c.describeBuiltin(filters.Tests(), n.Name) {
			c.about(n.NameSpan)
		}
	}
	if call := c.callOf("var"); call != nil && c.Text.IsEmpty() {
		c.describeVar(call)
	}
	return !c.Text.IsEmpty()
}

func (c *cursor) describeBuiltin(docs []filters.Doc, name string) bool {
	i := slices.IndexFunc(docs, func(d filters.Doc) bool { return d.Name == name })
	if i >= 0 {
		c.Text.Block("jinja", docs[i].Signature)
		c.Text.Paragraphs(docs[i].Summary)
	}
	return i >= 0
}

func (c *cursor) describeMacro(namespace, name string) bool {
	project, r := c.document.Project, c.view.Reader
	if project == nil {
		return false
	}
	m := project.Macros(r).Get(namespace, name)
	if namespace == "" {
		m = project.Macros(r).Lookup(c.document.Package.Name, name)
	}
	if m == nil {
		return false
	}
	c.Text.Block("jinja", m.Package+"."+m.Name+m.Template.File.At(m.Def.Parens).Text())
	entries := project.EntriesNamed(r, "macros", m.Name)
	if i := slices.IndexFunc(entries, func(e dbt.Entry) bool { return e.Package.Name == m.Package }); i >= 0 {
		e := entries[i]
		c.Text.Paragraphs(project.Describe(r, e, e.Node.Get("description")))
		for _, arg := range e.Node.Get("arguments").List() {
			c.addMember(arg.Get("name").Text(), arg.Get("type").Text(), project.Describe(r, e, arg.Get("description")))
		}
	}
	return true
}

func (c *cursor) describeVar(call *syntax.Call) {
	if len(call.Args) == 0 {
		return
	}
	name, ok := call.Args[0].Value.(*syntax.String)
	if !ok {
		return
	}
	// A macro reads the vars of the node that calls it.
	pkg := c.document.Package
	if r := c.render(); r != nil && r.Node != nil {
		pkg = r.Node.Package
	}
	c.about(call.Span)
	switch v, isSet := c.document.Project.Vars(pkg.Name)[name.Value]; {
	case isSet:
		c.Text.Linef("var %s is %s, from %s", prose.Strong(name.Value), shown(v.Value), v.Origin)
	case len(call.Args) > 1:
		c.Text.Linef("var %s is not set, so its default applies", prose.Strong(name.Value))
	default:
		c.Text.Linef("var %s is not set", prose.Strong(name.Value))
	}
}

func shown(v value.Value) prose.Code { return prose.Code(value.Abbreviate(v, maxValueBytes)) }

// describeVariable lists the values that each place that can bind a name gave it.
func (c *cursor) describeVariable(name *syntax.Name) bool {
	sites := []source.Span{name.Span}
	if !name.Binds {
		sites = c.bindingSites(name)
	}
	// What {{ name }} printed says it all.
	if output, ok := c.statement.(*syntax.Output); ok && output.Value == syntax.Expr(name) {
		if len(sites) > 0 {
			c.about(c.tag())
		}
		return len(sites) > 0
	}
	for _, site := range sites {
		at := c.document.File.At(site)
		var values []eval.Binding
		for _, b := range c.log().Bindings {
			if b.At == at {
				values = append(values, b)
			}
		}
		c.addValues(name.Name, at, values)
	}
	return len(sites) > 0
}

func (c *cursor) addValues(name string, at source.Location, bindings []eval.Binding) {
	if len(bindings) == 0 {
		return
	}
	c.about(c.path[len(c.path)-1].Extent())
	where := ""
	if c.document.Role == dbt.MacroFile {
		where = ", for " + c.render().Label
	}
	if text, ok := value.AsString(bindings[0].Value); ok && len(bindings) == 1 && strings.Contains(text.Text, "\n") {
		c.Text.Linef("%s, on line %d%s:", prose.Strong(name), lineOf(at), where)
		c.Text.Block("sql", text.Text)
		return
	}
	if len(bindings) == 1 {
		c.Text.Linef("%s, on line %d%s: %s", prose.Strong(name), lineOf(at), where, shown(bindings[0].Value))
	} else {
		c.Text.Linef("%s, on line %d%s:", prose.Strong(name), lineOf(at), where)
		for _, b := range bindings[:min(len(bindings), maxRuns)] {
			c.Text.Itemf("%s", shown(b.Value))
		}
		if len(bindings) > maxRuns {
			c.Text.Itemf("and %d more", len(bindings)-maxRuns)
		}
	}
	if u := value.FindUnknown(bindings[0].Value); u != nil {
		c.addDoubts([]string{u.Reason}, false)
	} else if guesses := c.log().Guesses; len(guesses) > 0 {
		c.addDoubts([]string{mayRestOn + guesses[0].Reason}, false)
	}
}

// bindingSites returns the places before a use that bind its name, in the innermost scope that has any.
func (c *cursor) bindingSites(use *syntax.Name) (sites []source.Span) {
	for _, scope := range slices.Backward(c.path) {
		if loop, ok := scope.(*syntax.For); !opensScope(scope) || ok && loop.Iter.Extent().Covers(use.Span) {
			continue
		}
		syntax.Inspect(scope, func(n syntax.Node) bool {
			if name, ok := n.(*syntax.Name); ok && name.Binds && name.Name == use.Name && name.Start < use.Start {
				sites = append(sites, name.Span)
			}
			// In {% set x = x + 1 %}, the use comes before the binding.
			_, isOwnSet := n.(*syntax.Set)
			return n == scope || !opensScope(n) && (!isOwnSet || !n.Extent().Covers(use.Span))
		})
		if _, isMacro := scope.(*syntax.Macro); len(sites) > 0 || isMacro && c.document.Project != nil {
			break
		}
	}
	return sites[max(len(sites)-maxDetailed, 0):]
}

func opensScope(n syntax.Node) bool {
	switch n.(type) {
	case *syntax.Template, *syntax.Macro, *syntax.For, *syntax.With, *syntax.CallBlock, *syntax.Block:
		return true
	}
	return false
}
