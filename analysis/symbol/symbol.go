// Package symbol finds the names in a file, in Jinja and in dbt's YAML, and tells what each one means.
//
// Finding them needs the file's text alone, and is done once for each version of it.
// Only Resolve looks at the rest of the project.
package symbol

import (
	"cmp"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// Occurrence is a name in a file.
type Occurrence struct {
	Kind Kind
	Form Form
	// Span is the name without its quotes, and Whole the call or YAML item that it belongs to, or else the same.
	Span, Whole source.Span
	// Name is empty if it is Computed or still to be typed.
	Name string
	// Package, Owner and Version qualify the name, as each Kind says.
	Package, Owner, Version string
	// Defines tells that the name is introduced or assigned here.
	Defines bool
	// Computed tells that an expression gives the name or one of its qualifiers, so that only a render knows it.
	Computed bool
	// Local is the variable that a Variable is, or that the Owner of an Attribute or Argument starts with.
	Local *Local
}

// Kind is the sort of thing that a name stands for.
type Kind uint8

// The kinds.
const (
	// Nothing is the kind of a Meaning that was not found.
	Nothing Kind = iota
	// Node is a model, seed or snapshot, with the Package and Version that the ref gives.
	Node
	// Function is a warehouse function, as function() names it.
	Function
	// Version is a version of the model Owner.
	Version
	Package
	Source
	// Table is a table of the source Owner.
	Table
	// Column is a column that YAML declares for Owner.
	Column
	// Var has a Package where dbt_project.yml sets it under another key, which may name a package.
	Var
	EnvVar
	Doc
	// Macro is a definition, or a name in YAML or adapter.dispatch. A call is a Global or an Attribute until it is resolved.
	Macro
	// Argument is a keyword argument of Owner, the dotted name that is called.
	Argument
	// Variable is a name that the template binds.
	Variable
	// Global is a bare name that the template does not bind.
	Global
	// Attribute follows a dot. Owner is the dotted name before it, or empty after another expression.
	Attribute
	Filter
	// Test is a test of Jinja, after `is`.
	Test
	// Template is the path in an include, import or extends.
	Template
	// Export is a name that `from` imports out of the template Owner.
	Export
	Block
	// Builtin is only a Meaning: a global name, or a dotted one, that is no macro or package.
	Builtin
)

// Form is a special way of writing a name.
type Form uint8

// The forms.
const (
	Plain Form = iota
	// Entry is the `name:` of a YAML item that describes a Node, under the top-level key Owner, or a macro or its argument.
	Entry
	// Folder is a key under `models:` or its kin in dbt_project.yml: a folder, or a Node or Source. Owner has the
	// keys above it, joined by slashes.
	Folder
	// GenericTest is a Macro, or the Owner of an Argument, written without its prefix test_.
	GenericTest
	// Dispatched is a Macro, or the Owner of an Argument, as adapter.dispatch names it: without a warehouse's prefix.
	Dispatched
	// OfFilter is an Argument of the filter or Jinja test Owner.
	OfFilter
)

// Index holds the names of one version of a file.
type Index struct {
	File *source.File
	// Occurrences are in the order of the text. Only a Computed one, or the same name with two roles, overlaps another.
	Occurrences []Occurrence
	Locals      []*Local
	// Fragments are the file's pieces of Jinja, an outer one before those in its strings.
	Fragments []Fragment
}

// Fragment is Jinja in a file: all of it, a YAML scalar, or a string that holds a hook.
type Fragment struct {
	// Span is its place in the file, and Base what must be added to the offsets of Template to get the file's.
	Span     source.Span
	Base     int
	Template *syntax.Template
	// Bare tells that it is an expression without braces.
	Bare bool
}

type (
	templateKey struct{ template *syntax.Template }
	roleKey     struct{ role dbt.Role }
)

// In returns the names of a document.
func In(d *workspace.Document) *Index {
	if d.Template != nil {
		return InTemplate(d.Template)
	}
	return source.Derive(d.File, roleKey{d.Role}, func() *Index {
		c := &collector{Index: &Index{File: d.File}, dbt: true}
		switch {
		case isYAML(d.Role):
			c.yaml(d.Role)
		case d.Role == dbt.NodeFile && strings.EqualFold(filepath.Ext(d.File.Path), ".py"):
			c.python()
		}
		return c.finish()
	})
}

// InTemplate is In for a file that is all Jinja.
func InTemplate(t *syntax.Template) *Index {
	return source.Derive(t.File, templateKey{t}, func() *Index {
		c := &collector{Index: &Index{File: t.File}, dbt: t.Options.UnboundMacros}
		c.fragment(Fragment{Span: t.Span, Template: t})
		return c.finish()
	})
}

func isYAML(role dbt.Role) bool {
	return role == dbt.PropertiesFile || role == dbt.ProjectFile || role == dbt.SettingsFile
}

// collector builds an Index.
type collector struct {
	*Index
	// dbt tells that ref, var and their kin are dbt's.
	dbt bool
}

func (c *collector) add(o Occurrence) {
	o.Whole = cmp.Or(o.Whole, o.Span)
	c.Occurrences = append(c.Occurrences, o)
}

func (c *collector) finish() *Index {
	slices.SortStableFunc(c.Occurrences, func(a, b Occurrence) int { return a.Span.Start - b.Span.Start })
	return c.Index
}

// At returns the innermost name that a cursor touches, or nil.
func (x *Index) At(offset int) *Occurrence {
	var found *Occurrence
	for i := range x.Occurrences {
		o := &x.Occurrences[i]
		if o.Span.Start > offset {
			break
		}
		if o.Span.Touches(offset) && (found == nil || o.Span.Len() <= found.Span.Len()) {
			found = o
		}
	}
	return found
}

// Around returns the target of the innermost ref(), source() or like call that a cursor is in, or nil.
func (x *Index) Around(offset int) *Occurrence {
	var found *Occurrence
	for i := range x.Occurrences {
		switch o := &x.Occurrences[i]; o.Kind {
		case Node, Function, Table, Var, EnvVar, Doc:
			if o.Form == Plain && !o.Defines && o.Whole.Touches(offset) && (found == nil || o.Whole.Len() < found.Whole.Len()) {
				found = o
			}
		default:
		}
	}
	return found
}

// Within returns the names that start in a span.
func (x *Index) Within(span source.Span) []Occurrence {
	from := func(offset int) int {
		return sort.Search(len(x.Occurrences), func(i int) bool { return x.Occurrences[i].Span.Start >= offset })
	}
	return x.Occurrences[from(span.Start):from(span.End)]
}

// FragmentAt returns the innermost piece of Jinja that a cursor touches, or nil.
func (x *Index) FragmentAt(offset int) *Fragment {
	for i := len(x.Fragments) - 1; i >= 0; i-- {
		if f := &x.Fragments[i]; f.Span.Touches(offset) {
			return f
		}
	}
	return nil
}
