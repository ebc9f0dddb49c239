package describe

import (
	"cmp"
	"slices"
	"strings"

	"dbtls/analysis/glossary"
	"dbtls/analysis/prose"
	"dbtls/analysis/symbol"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/plain"
	"dbtls/render/pyyaml"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// Shape is what can be told of a value without a render, which half-typed text does not allow.
type Shape struct {
	// Group is the glossary's group of its members, or empty.
	Group string
	// Fields are the keys of a dict or namespace.
	Fields []Field
	// item is an element of a list, or nil.
	item func() Shape
}

// Field is a key with a short text of its value.
type Field struct {
	Name, Value string
	shape       func() Shape
}

// ShapeOf returns the shape of an expression in a cursor's fragment.
func ShapeOf(v workspace.View, c *symbol.Cursor, e syntax.Expr) Shape {
	return (&inference{view: v, Cursor: c}).shape(e)
}

// termsOf returns what the glossary says of a name, attribute, filter or test in a cursor's fragment.
func termsOf(v workspace.View, c *symbol.Cursor, e syntax.Expr) []glossary.Term {
	return (&inference{view: v, Cursor: c}).terms(e)
}

// GlobalGroups returns the groups of the names that a template can use at a cursor, the nearest first.
func GlobalGroups(c *symbol.Cursor) []string {
	switch {
	case c.Document.Project == nil || c.Document.Role == dbt.DocsFile:
		return []string{glossary.Globals}
	case RunsAsSQL(c):
		return []string{glossary.Context, glossary.Base, glossary.Globals}
	case slices.Contains(c.Keys, "description"):
		return []string{glossary.Descriptions, glossary.Base, glossary.Globals}
	}
	return []string{glossary.Base, glossary.Globals}
}

// RunsAsSQL reports whether Jinja at a cursor has dbt's macros and refs: in YAML, only hooks, tests and the like do.
func RunsAsSQL(c *symbol.Cursor) bool {
	if c.Document.Project == nil || c.Document.Role == dbt.DocsFile || slices.Contains(c.Keys, "description") {
		return false
	}
	return c.Document.Template != nil || c.Fragment != nil && c.Fragment.Bare || slices.ContainsFunc(c.Keys, func(key string) bool {
		return strings.HasSuffix(key, "hook") || strings.HasPrefix(key, "on-run-") || strings.HasSuffix(key, "tests") ||
			key == "vars" || key == "query-comment"
	})
}

// FilterGroups returns the groups of a document's filters.
func FilterGroups(d *workspace.Document) []string {
	if d.Project == nil {
		return []string{glossary.Filters}
	}
	return []string{glossary.Filters, glossary.DbtFilters}
}

// ConfigGroups returns the groups of the config keys that apply at a cursor, or nil outside a project.
func ConfigGroups(v workspace.View, c *symbol.Cursor) []string {
	p := c.Document.Project
	if p == nil {
		return nil
	}
	kind := dbt.Model
	if file, _ := p.FileAt(v.Reader, c.Document.File.Path); file.Kind != "" {
		kind = file.Kind
	}
	for _, n := range c.Path {
		if def, ok := n.(*syntax.Macro); ok && strings.HasSuffix(def.Tag, "test") {
			kind = dbt.Test
		}
	}
	for i, key := range c.Keys {
		// Below the first key of dbt_project.yml stand the names of folders.
		if i == 0 || c.Document.Role == dbt.PropertiesFile {
			kind = cmp.Or(kindsBySection[key], kind)
		}
	}
	return glossary.ConfigGroups(kind, p.Config.Adapter.Type)
}

var kindsBySection = map[string]string{
	"seeds": dbt.Seed, "snapshots": dbt.Snapshot, "analyses": dbt.Analysis, "functions": dbt.Function,
	"tests": dbt.Test, "data_tests": dbt.Test, "sources": "source", "exposures": "exposure", "unit_tests": "unit test",
}

// maxSteps bounds one inference, which may follow a long chain of variables.
const maxSteps = 200

type inference struct {
	*symbol.Cursor
	view  workspace.View
	steps int
}

func (x *inference) terms(e syntax.Expr) []glossary.Term {
	switch e := e.(type) {
	case *syntax.Name:
		if m := x.Meaning(x.view, e); m.Kind == symbol.Builtin {
			return glossary.Find(e.Name, append(GlobalGroups(x.Cursor), glossary.Implicit)...)
		}
	case *syntax.Attr:
		return glossary.Find(e.Name, x.shape(e.X).Group)
	case *syntax.Filter:
		return glossary.Find(e.Name, FilterGroups(x.Document)...)
	case *syntax.Test:
		return glossary.Find(e.Name, glossary.Tests)
	}
	return nil
}

func (x *inference) shape(e syntax.Expr) Shape {
	if x.steps++; x.steps > maxSteps {
		return Shape{}
	}
	switch e := syntax.Unparen(e).(type) {
	case *syntax.String, *syntax.Concat:
		return Shape{Group: "str"}
	case *syntax.List:
		s := Shape{Group: "list"}
		if len(e.Items) > 0 {
			s.item = x.later(e.Items[0])
		}
		return s
	case *syntax.Dict:
		s := Shape{Group: "dict"}
		for _, pair := range e.Pairs {
			if key, ok := pair.Key.(*syntax.String); ok {
				s.Fields = append(s.Fields, x.field(key.Value, pair.Value))
			}
		}
		return s
	case *syntax.Cond:
		return x.shape(e.Then)
	case *syntax.Binary:
		return x.shape(e.X)
	case *syntax.Name:
		return x.name(e)
	case *syntax.Attr:
		return x.shape(e.X).member(e.Name)
	case *syntax.Index:
		switch key := e.Key.(type) {
		case *syntax.String:
			return x.shape(e.X).member(key.Value)
		case *syntax.Slice:
			return x.shape(e.X)
		}
		return x.shape(e.X).element()
	case *syntax.Filter:
		return x.filtered(e)
	case *syntax.Call:
		return x.result(e)
	}
	return Shape{}
}

func (x *inference) later(e syntax.Expr) func() Shape { return func() Shape { return x.shape(e) } }

func (x *inference) field(name string, e syntax.Expr) Field {
	return Field{name, Written(x.Fragment.Template.File, e), x.later(e)}
}

func (x *inference) name(e *syntax.Name) Shape {
	switch local := x.LocalOf(e); {
	case local == nil:
	case local.Binder == symbol.ByFor:
		return x.shape(local.Value).element()
	default:
		return x.shape(local.Value)
	}
	if x.Document.Project == nil {
		if s := Context(x.view, x.Document).member(e.Name); s.Group != "" {
			return s
		}
	}
	s := ofTerms(x.terms(e), false)
	if s.Group == "target" {
		s.Fields = ofValue(x.Document.Project.Config.Target).Fields
	}
	return s
}

func (x *inference) filtered(e *syntax.Filter) Shape {
	switch e.Name {
	case "first", "last", "random":
		return x.shape(e.X).element()
	case "list", "sort", "unique", "reverse", "select", "reject", "selectattr", "rejectattr":
		return Shape{Group: ofTerms(x.terms(e), true).Group, item: x.shape(e.X).item}
	case "default", "d":
		return x.shape(e.X)
	}
	return ofTerms(x.terms(e), true)
}

func (x *inference) result(e *syntax.Call) Shape {
	m := x.Meaning(x.view, e.Fn)
	switch {
	case m.Macro != nil && x.Document.Project.Config.Package(m.Macro.Package) == nil:
		return ofTerms(glossary.Find(m.Macro.Name, glossary.DbtMacros), false)
	case m.Name == "namespace", m.Name == "dict":
		s := ofTerms(x.terms(e.Fn), true)
		for _, arg := range e.Args {
			if arg.Name != "" {
				s.Fields = append(s.Fields, x.field(arg.Name, arg.Value))
			}
		}
		return s
	case m.Name == "var" && x.Document.Project != nil && len(e.Args) > 0:
		if name, ok := e.Args[0].Value.(*syntax.String); ok {
			if v, isSet := x.Document.Project.Vars(x.Document.Package.Name)[name.Value]; isSet {
				return ofValue(v.Value)
			}
		}
		if len(e.Args) > 1 {
			return x.shape(e.Args[1].Value)
		}
	}
	return ofTerms(x.terms(e.Fn), true)
}

// Context is the shape of the values that a plain template is given.
func Context(v workspace.View, d *workspace.Document) Shape {
	return Shape{Fields: ofKeys(v.Plain(d.File.Path), nil)}
}

// ofKeys returns the keys below a path of the context. Where there are several items, they are those of any.
func ofKeys(setup *plain.Setup, path []string) (fields []Field) {
	seen := map[string]bool{}
	for _, key := range setup.Keys(path...) {
		if seen[key.Name] {
			continue
		}
		seen[key.Name] = true
		fields = append(fields, Field{key.Name, prose.OneLine(key.Value.Text(), maxDefaultBytes), func() Shape {
			below := Shape{Group: "dict", Fields: ofKeys(setup, append(slices.Clip(path), key.Name))}
			switch {
			case key.Value != nil && key.Value.Kind == pyyaml.Sequence && below.Fields != nil:
				return Shape{Group: "list", item: func() Shape { return below }}
			case below.Fields != nil:
				return below
			}
			return ofValue(key.Value.ToValue())
		}})
	}
	return fields
}

// ofTerms is the shape of a built-in, or of what it returns.
func ofTerms(terms []glossary.Term, called bool) Shape {
	if len(terms) == 0 {
		return Shape{}
	}
	switch term := terms[0]; {
	case term.Name == "config" && term.Group == glossary.Context:
	case term.Signature != "" && !called:
		// A class has members of its own.
		return Shape{Group: term.Name + " class"}
	}
	if item, isList := strings.CutPrefix(terms[0].Result, "[]"); isList {
		return Shape{Group: "list", item: func() Shape { return Shape{Group: item} }}
	}
	return Shape{Group: terms[0].Result}
}

func ofValue(v value.Value) Shape {
	switch v := v.(type) {
	case value.String:
		return Shape{Group: "str"}
	case *value.List:
		s := Shape{Group: "list"}
		if len(v.Items) > 0 {
			s.item = func() Shape { return ofValue(v.Items[0]) }
		}
		return s
	case *value.Dict:
		s := Shape{Group: "dict"}
		for key, item := range v.All() {
			if name, ok := key.(value.String); ok {
				s.Fields = append(s.Fields, Field{name.Text, value.Abbreviate(item, maxDefaultBytes), func() Shape { return ofValue(item) }})
			}
		}
		return s
	}
	return Shape{}
}

func (s Shape) member(name string) Shape {
	for _, f := range s.Fields {
		if f.Name == name {
			return f.shape()
		}
	}
	return ofTerms(glossary.Find(name, s.Group), false)
}

func (s Shape) element() Shape {
	if s.item == nil {
		return Shape{}
	}
	return s.item()
}
