package assist

import (
	"regexp"
	"slices"
	"strings"

	"dbtls/analysis/columns"
	"dbtls/render/dbt"
	"dbtls/render/syntax"
)

// takesColumns matches the names of parameters, configs and YAML keys whose values are columns.
var takesColumns = regexp.MustCompile(`(?i)(^|_)(col|column|field|key)s?($|_names?$|_list$)|^(except|exclude|include|remove|sort|dist|updated_at|event_time)$|^(partition|cluster|order|group)(ed)?_by$|^columns_`)

// inString completes a string literal. One that the template prints as a name is a column there.
// For others, the name of the parameter has to tell.
func (c *completion) inString(nodes []syntax.Node) {
	call, arg := innermostCall(nodes)
	callee := ""
	if call != nil {
		callee = syntax.DottedName(call.Fn)
	}
	if slices.Contains([]string{"ref", "source", "var", "env_var", "doc"}, callee) && !inDefault(call, arg) {
		return
	}
	b, at := c.locate()
	if b == nil {
		return
	}
	if at >= 0 {
		c.inSQL(b, b.names.ScopeAt(at), b.script, at)
	}
	if len(c.items) > 0 || call == nil || b.Node == nil || !takesColumns.MatchString(c.parameter(b.Node, call, arg)) {
		return
	}
	if callee == "config" {
		c.addColumns(b.script.Dialect, b.names.Result.Columns, b.Node.Label(), "")
		return
	}
	if refs := refsIn(b, call); len(refs) > 0 {
		for _, t := range refs {
			c.addTable(t)
		}
	} else if s := b.scopeBefore(c.path, call.Start); s != nil {
		c.addScope(b.script.Dialect, s, 0)
	}
}

// inDefault reports whether the argument is the default of a var, which may be a list of columns.
func inDefault(call *syntax.Call, arg *syntax.Arg) bool {
	return syntax.DottedName(call.Fn) == "var" && slices.Index(call.Args, arg) > 0
}

func innermostCall(nodes []syntax.Node) (*syntax.Call, *syntax.Arg) {
	for i := len(nodes) - 1; i > 0; i-- {
		arg, isArg := nodes[i].(*syntax.Arg)
		if call, isCall := nodes[i-1].(*syntax.Call); isArg && isCall {
			return call, arg
		}
	}
	return nil, nil
}

// parameter returns the name of the parameter that an argument goes to, or nothing.
func (c *completion) parameter(n *dbt.Node, call *syntax.Call, arg *syntax.Arg) string {
	if arg.Name != "" {
		return arg.Name
	}
	macros, name := n.Project.Macros(c.view.Reader), syntax.DottedName(call.Fn)
	macro := macros.Lookup(n.Package.Name, name)
	if namespace, name, ok := strings.Cut(name, "."); ok {
		macro = macros.Get(namespace, name)
	}
	if i := slices.Index(call.Args, arg); macro != nil && i < len(macro.Def.Params) {
		return macro.Def.Params[i].Name.Name
	}
	return ""
}

// refsIn returns the tables that a call refers to, in its arguments or in the macro.
func refsIn(b *bound, call *syntax.Call) (tables []columns.Table) {
	for _, ref := range b.Reads.Refs {
		at := ref.At
		for f := ref.Frame; f != nil && at.File != b.File; f = f.Parent {
			at = f.At
		}
		t := columns.Table{Node: ref.Node, Source: ref.Source}
		if ref.ID() != "" && at.File == b.File && call.Covers(at.Span) && !slices.Contains(tables, t) {
			tables = append(tables, t)
		}
	}
	return tables
}
