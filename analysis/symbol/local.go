package symbol

import (
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// Local is a name that a template binds. All the assignments that one read may see are the same Local.
type Local struct {
	Name   string
	Binder Binder
	// At is the name where it is first bound.
	At source.Location
	// Visible runs from there to the end of its scope.
	Visible source.Span
	// Value is what it is first set to, what it loops over, or a parameter's default. It may be nil.
	Value syntax.Expr
	// Def is the macro that it is, or whose parameter it is.
	Def *syntax.Macro
	// From is the path of the template that it is imported from, and Export its name there, or empty for all of it.
	From, Export string
	// TopLevel tells that another template can import it.
	TopLevel bool

	template *syntax.Template
}

// Binder is the statement that binds a Local.
type Binder uint8

// The binders.
const (
	// BySet is also `with`.
	BySet Binder = iota
	ByFor
	ByParameter
	// ByMacro is a macro of plain Jinja. Those of dbt are not variables.
	ByMacro
	ByImport
)

// scope is a level of Jinja's variables: a template, macro, loop or other block, but not an if.
type scope struct {
	outer *scope
	names map[string]*Local
	end   int
	// later holds the bodies of macros, which see the variables that are set after their definition too.
	later []func()
}

func (s *scope) lookup(name string) *Local {
	for ; s != nil; s = s.outer {
		if local := s.names[name]; local != nil {
			return local
		}
	}
	return nil
}

// within runs body in a new scope that ends at an offset of the fragment.
func (w *walker) within(outer *scope, end int, body func()) {
	before, branch := w.scope, w.inBranch
	s := &scope{outer: outer, end: end}
	w.scope, w.inBranch = s, false
	body()
	for _, run := range s.later {
		run()
	}
	w.scope, w.inBranch = before, branch
}

// bind gives a name a value from an offset of the fragment on.
func (w *walker) bind(name string, span source.Span, from int, local Local) {
	if name == "" {
		return
	}
	bound := w.scope.names[name]
	if bound == nil && w.inBranch {
		// Where the branch is not taken, a later read sees the outer value.
		bound = w.scope.lookup(name)
	}
	if bound == nil {
		bound = &local
		bound.Name, bound.At, bound.TopLevel = name, w.File.At(w.shift(span)), w.scope == w.top
		bound.template, bound.Visible = w.Template, w.shift(source.Span{Start: from, End: w.scope.end})
		if w.scope.names == nil {
			w.scope.names = map[string]*Local{}
		}
		w.scope.names[name], w.Locals = bound, append(w.Locals, bound)
	}
	w.add(Occurrence{Kind: Variable, Span: w.shift(span), Name: name, Defines: true, Local: bound})
}

// assign binds the names of a target.
func (w *walker) assign(target syntax.Expr, from int, local Local) {
	switch target := target.(type) {
	case nil:
	case *syntax.Name:
		w.bind(target.Name, target.Span, from, local)
	case *syntax.Paren:
		w.assign(target.X, from, local)
	case *syntax.Tuple:
		local.Value = nil
		for _, item := range target.Items {
			w.assign(item, from, local)
		}
	case *syntax.Attr:
		w.attribute(target, true)
	default:
		w.node(target)
	}
}

// VisibleAt returns the variables that may be read at an offset, an inner one in place of an outer of its name.
func (x *Index) VisibleAt(offset int) []*Local {
	var visible []*Local
	places := map[string]int{}
	for _, local := range x.Locals {
		if !local.Visible.Touches(offset) {
			continue
		}
		if i, ok := places[local.Name]; !ok {
			places[local.Name], visible = len(visible), append(visible, local)
		} else if local.Visible.Start > visible[i].Visible.Start {
			visible[i] = local
		}
	}
	return visible
}

// Parameter returns the variable of a macro's parameter, or nil.
func (x *Index) Parameter(def *syntax.Macro, name string) *Local {
	return x.local(func(l *Local) bool { return l.Binder == ByParameter && l.Def == def && l.Name == name })
}

func (x *Index) local(fits func(*Local) bool) *Local {
	for _, local := range x.Locals {
		if fits(local) {
			return local
		}
	}
	return nil
}
