package check

import (
	"slices"

	"dbtls/render/dbt"
	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// mentions is what the text of a template or macro says about settings, reached or not.
type mentions struct {
	// targetNames are what target.name is compared with.
	targetNames []string
	// targetField tells that some field of the target is read that differs between targets of one warehouse.
	targetField bool
	defaults    []varDefault
}

// varDefault is a call such as var('wide', true).
type varDefault struct {
	name  string
	value value.Value
}

type mentionsKey struct{ syntax.Node }

// mentionsIn returns the mentions of the checked file and of macros.
func (c *checker) mentionsIn(macros []*dbt.Macro) []*mentions {
	all := make([]*mentions, 0, len(macros)+1)
	if c.template != nil {
		all = append(all, mentionsOf(c.file, c.template))
	}
	for _, m := range macros {
		all = append(all, mentionsOf(m.Template.File, m.Def))
	}
	return all
}

func mentionsOf(f *source.File, root syntax.Node) *mentions {
	return source.Derive(f, mentionsKey{root}, func() *mentions {
		m := &mentions{}
		// aliases are the variables that hold the target's name, and lists those that hold constants.
		var aliases []string
		lists := map[string][]string{}
		constants := func(e syntax.Expr) []string {
			if name, ok := e.(*syntax.Name); ok {
				return lists[name.Name]
			}
			return stringsIn(e)
		}
		syntax.Inspect(root, func(n syntax.Node) bool {
			switch n := n.(type) {
			case *syntax.Set:
				if name, ok := n.Target.(*syntax.Name); ok && isTargetName(n.Value, aliases) {
					aliases = append(aliases, name.Name)
				} else if ok {
					lists[name.Name] = stringsIn(n.Value)
				}
			case *syntax.Compare:
				if slices.ContainsFunc(n.Operands, func(e syntax.Expr) bool { return isTargetName(e, aliases) }) {
					for _, e := range n.Operands {
						m.targetNames = append(m.targetNames, constants(e)...)
					}
				}
			case *syntax.Test:
				if len(n.Args) == 1 && isTargetName(n.X, aliases) {
					m.targetNames = append(m.targetNames, constants(n.Args[0].Value)...)
				}
			case *syntax.Call:
				if method, ok := n.Fn.(*syntax.Attr); ok && len(n.Args) == 1 && (method.Name == "startswith" || method.Name == "endswith") && isTargetName(method.X, aliases) {
					m.targetNames = append(m.targetNames, constants(n.Args[0].Value)...)
				} else if len(n.Args) == 2 && syntax.DottedName(n.Fn) == "var" {
					name, isText := n.Args[0].Value.(*syntax.String)
					if fallback, ok := n.Args[1].Value.(*syntax.Const); ok && isText {
						m.defaults = append(m.defaults, varDefault{name.Value, fallback.Value})
					}
				}
			case *syntax.Attr:
				return syntax.DottedName(n) != "target.type"
			case *syntax.Name:
				m.targetField = m.targetField || n.Name == "target"
			}
			return true
		})
		return m
	})
}

// isTargetName reports whether an expression is the target's name, in any letter case.
func isTargetName(e syntax.Expr, aliases []string) bool {
	switch e := syntax.Unparen(e).(type) {
	case *syntax.Name:
		return slices.Contains(aliases, e.Name)
	case *syntax.Attr:
		return syntax.DottedName(e.X) == "target" && (e.Name == "name" || e.Name == "target_name")
	case *syntax.Index:
		return syntax.DottedName(e.X) == "target" && slices.Equal(stringsIn(e.Key), []string{"name"})
	case *syntax.Filter:
		return e.X != nil && len(e.Args) == 0 && isTargetName(e.X, aliases)
	case *syntax.Call:
		method, ok := e.Fn.(*syntax.Attr)
		return ok && len(e.Args) == 0 && isTargetName(method.X, aliases)
	}
	return false
}

// stringsIn returns the value of a string literal, or those of a list of them.
func stringsIn(e syntax.Expr) []string {
	var items []syntax.Expr
	switch e := syntax.Unparen(e).(type) {
	case *syntax.String:
		return []string{e.Value}
	case *syntax.List:
		items = e.Items
	case *syntax.Tuple:
		items = e.Items
	}
	var texts []string
	for _, item := range items {
		texts = append(texts, stringsIn(item)...)
	}
	return texts
}
