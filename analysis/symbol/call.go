package symbol

import (
	"cmp"
	"strings"

	"dbtls/render/syntax"
	"dbtls/render/value"
)

func (w *walker) call(n *syntax.Call) {
	w.node(n.Fn)
	callee := Occurrence{Owner: syntax.DottedName(n.Fn)}
	callee.Local = w.rootOf(callee.Owner)
	if w.dbt && callee.Local == nil {
		w.dbtCall(n, strings.TrimPrefix(callee.Owner, "builtins."))
	}
	if inner, ok := n.Fn.(*syntax.Call); ok && w.dbt && syntax.DottedName(inner.Fn) == "adapter.dispatch" {
		name, namespace := dispatchArguments(inner)
		callee = Occurrence{Form: Dispatched, Owner: literal(name), Package: literal(namespace)}
	}
	callee.Whole = w.shift(n.Span)
	w.arguments(n.Args, callee)
}

func (w *walker) arguments(args []*syntax.Arg, o Occurrence) {
	o.Kind = Argument
	for _, arg := range args {
		if arg.Name != "" {
			w.named(arg.Name, arg.NameSpan, o)
		}
		w.node(arg.Value)
	}
}

// dbtCall adds the names that one of dbt's functions takes in strings.
func (w *walker) dbtCall(n *syntax.Call, function string) {
	add := func(e syntax.Expr, o Occurrence, qualifiers ...syntax.Expr) {
		if e == nil {
			return
		}
		for _, part := range append(qualifiers, e) {
			o.Computed = o.Computed || part != nil && literal(part) == "" && !isBlank(part)
		}
		span := e.Extent()
		if s, ok := syntax.Unparen(e).(*syntax.String); ok {
			span = s.Inner
		} else if isBlank(e) {
			return
		}
		o.Whole = w.shift(n.Span)
		w.named(literal(e), span, o)
	}
	first, second := argument(n, 0, ""), argument(n, 1, "")
	switch kind, qualified := qualifiedKinds[function]; {
	case qualified:
		var pkg syntax.Expr
		if second != nil {
			pkg, first = first, second
		}
		version := cmp.Or(argument(n, -1, "v"), argument(n, -1, "version"))
		add(pkg, Occurrence{Kind: Package})
		add(first, Occurrence{Kind: kind, Package: literal(pkg), Version: literal(version)}, pkg, version)
		add(version, Occurrence{Kind: Version, Package: literal(pkg), Owner: literal(first)}, pkg, first)
	case function == "source":
		add(first, Occurrence{Kind: Source})
		add(second, Occurrence{Kind: Table, Owner: literal(first)}, first)
	case function == "var", function == "var.has_var":
		add(argument(n, 0, "var_name"), Occurrence{Kind: Var})
	case function == "env_var":
		add(argument(n, 0, "var"), Occurrence{Kind: EnvVar})
	case function == "adapter.dispatch":
		name, namespace := dispatchArguments(n)
		add(name, Occurrence{Kind: Macro, Form: Dispatched, Package: literal(namespace)})
		add(namespace, Occurrence{Kind: Package})
	}
}

// qualifiedKinds are the functions that take a name, or a package and a name.
var qualifiedKinds = map[string]Kind{"ref": Node, "function": Function, "doc": Doc}

func dispatchArguments(n *syntax.Call) (name, namespace syntax.Expr) {
	return argument(n, 0, "macro_name"), argument(n, 1, "macro_namespace")
}

// argument returns what a call gives at a position or under a name, or nil.
func argument(n *syntax.Call, position int, name string) syntax.Expr {
	for i, arg := range n.Args {
		if arg.Name == "" && i == position || arg.Name != "" && arg.Name == name {
			return arg.Value
		}
	}
	return nil
}

// literal returns the text of a string or a number, and is empty for anything else.
func literal(e syntax.Expr) string {
	switch e := syntax.Unparen(e).(type) {
	case *syntax.String:
		return e.Value
	case *syntax.Const:
		if e.Value != value.None {
			return value.Str(e.Value)
		}
	}
	return ""
}

// isBlank reports whether an expression surely names nothing.
func isBlank(e syntax.Expr) bool {
	switch e := syntax.Unparen(e).(type) {
	case *syntax.String, *syntax.Const:
		return literal(e) == ""
	case *syntax.Bad:
		return true
	}
	return false
}
