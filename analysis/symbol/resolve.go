package symbol

import (
	"slices"
	"strings"

	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/syntax"
)

// Meaning is what a name stands for. Within one view, two names mean the same if their Meanings are equal.
type Meaning struct {
	// Kind is Nothing if the name is computed, or names what does not exist.
	// It is never Global, Version, Argument or Export.
	Kind Kind
	// Node is for Node and Function, Source for Table, and Macro and Doc for their kinds.
	Node   *dbt.Node
	Source *dbt.Source
	Macro  *dbt.Macro
	Doc    *dbt.Doc
	// Local is for Variable, which a keyword argument and an imported name resolve to, in whichever file it is bound.
	// It is also the variable that an Attribute belongs to.
	Local *Local
	// Name is for the other kinds. It is dotted for a Builtin, Attribute or Column, and the file's path for a Template.
	Name string
}

// Resolve returns what a name in a document means.
func Resolve(v workspace.View, d *workspace.Document, o *Occurrence) Meaning {
	if o.Computed || o.Name == "" {
		return Meaning{}
	}
	r := resolver{v, d}
	switch o.Kind {
	case Variable:
		return r.variable(o.Local, maxImports)
	case Global:
		return r.dotted(nil, o.Name)
	case Attribute:
		if o.Owner == "" {
			return Meaning{}
		}
		return r.dotted(o.Local, o.Owner+"."+o.Name)
	case Argument:
		if template, def := Callee(v, d, o).Definition(); def != nil {
			return r.variable(InTemplate(template).Parameter(def, o.Name), 0)
		}
		return Meaning{}
	case Template:
		if found := FindTemplate(v, d, o.Name); found != nil {
			return Meaning{Kind: Template, Name: found.File.Path}
		}
		return Meaning{}
	case Export:
		return r.export(o.Owner, o.Name, maxImports)
	case Column:
		return Meaning{Kind: Column, Name: o.Owner + "." + o.Name}
	case Filter, Test, Block, EnvVar:
		return Meaning{Kind: o.Kind, Name: o.Name}
	default:
		if d.Project == nil {
			return Meaning{}
		}
		return r.inProject(o)
	}
}

// Callee returns what an Argument is given to.
func Callee(v workspace.View, d *workspace.Document, o *Occurrence) Meaning {
	switch {
	case o.Owner == "":
		return Meaning{}
	case o.Form == Plain:
		return resolver{v, d}.dotted(o.Local, o.Owner)
	case o.Form == OfFilter:
		return Meaning{Kind: Filter, Name: o.Owner}
	}
	return Resolve(v, d, &Occurrence{Kind: Macro, Form: o.Form, Name: o.Owner, Package: o.Package})
}

// Definition returns the macro that is meant, of dbt or of plain Jinja, with its template. Both are nil for anything else.
func (m Meaning) Definition() (*syntax.Template, *syntax.Macro) {
	switch {
	case m.Macro != nil:
		return m.Macro.Template, m.Macro.Def
	case m.Kind == Variable && m.Local.Binder == ByMacro:
		return m.Local.template, m.Local.Def
	}
	return nil, nil
}

// FindTemplate returns the template that a path in an include, import or extends of a document names, or nil.
func FindTemplate(v workspace.View, from *workspace.Document, path string) *workspace.Document {
	if from.Project != nil {
		return nil
	}
	setup := v.Plain(from.File.Path)
	f, _ := setup.Find(v.Reader, path)
	if f == nil {
		return nil
	}
	if d := v.Document(f.Path); d != nil && d.Template != nil {
		return d
	}
	// Whatever is included is a template, however its name ends.
	return &workspace.Document{File: f, Template: setup.Parse(f)}
}

// maxImports bounds a chain of imports, which may be a cycle.
const maxImports = 16

type resolver struct {
	workspace.View
	*workspace.Document
}

func (r resolver) variable(local *Local, imports int) Meaning {
	if local == nil {
		return Meaning{}
	}
	// A name that is imported under another stays a variable of its own.
	if local.Export == local.Name {
		if m := r.export(local.From, local.Export, imports); m.Kind != Nothing {
			return m
		}
	}
	return Meaning{Kind: Variable, Local: local}
}

func (r resolver) export(path, name string, imports int) Meaning {
	d := FindTemplate(r.View, r.Document, path)
	if d == nil || imports == 0 {
		return Meaning{}
	}
	return resolver{r.View, d}.variable(In(d).local(func(l *Local) bool { return l.TopLevel && l.Name == name }), imports-1)
}

// dotted resolves a name, or a chain of attributes on one, that is called or read.
func (r resolver) dotted(root *Local, name string) Meaning {
	first, rest, isDotted := strings.Cut(name, ".")
	switch {
	case root != nil && !isDotted && root.Export != "":
		return r.export(root.From, root.Export, maxImports)
	case root != nil && !isDotted:
		return r.variable(root, maxImports)
	case root != nil && root.Binder == ByImport && root.Export == "":
		return r.export(root.From, rest, maxImports)
	case root != nil:
		return Meaning{Kind: Attribute, Local: root, Name: name}
	case r.Project == nil:
		return Meaning{Kind: Builtin, Name: name}
	}
	macros := r.Project.Macros(r.Reader)
	macro, isPackage := macros.Lookup(r.Package.Name, first), first == "dbt" || r.Project.Config.Package(first) != nil
	switch {
	case isPackage && isDotted:
		return OfMacro(macros.Get(first, rest))
	case macro != nil && !isDotted && (!isPackage || r.Project.Config.Package(macro.Package) != nil):
		return OfMacro(macro)
	case isPackage:
		return Meaning{Kind: Package, Name: name}
	}
	return Meaning{Kind: Builtin, Name: name}
}

// OfMacro returns the meaning of a macro's name. The macro may be nil.
func OfMacro(macro *dbt.Macro) Meaning {
	if macro == nil {
		return Meaning{}
	}
	return Meaning{Kind: Macro, Macro: macro}
}

// OfNode returns the meaning of a node's name. The node may be nil.
func OfNode(n *dbt.Node) Meaning {
	switch {
	case n == nil:
		return Meaning{}
	case n.Kind == dbt.Function:
		return Meaning{Kind: Function, Node: n}
	}
	return Meaning{Kind: Node, Node: n}
}

func (r resolver) inProject(o *Occurrence) Meaning {
	p, from := r.Project, r.Package.Name
	switch o.Kind {
	case Node, Function:
		return OfNode(r.node(o))
	case Version:
		n, _ := p.Resolve(r.Reader, from, o.Package, o.Owner, o.Name)
		return OfNode(n)
	case Package:
		if o.Name == "dbt" || p.Config.Package(o.Name) != nil {
			return Meaning{Kind: Package, Name: o.Name}
		}
	case Source:
		return r.source(o)
	case Table:
		if s, _ := p.ResolveSource(r.Reader, from, o.Owner, o.Name); s != nil {
			return Meaning{Kind: Table, Source: s}
		}
	case Var:
		if o.Package == "" && o.Defines && p.Config.Package(o.Name) != nil {
			return Meaning{Kind: Package, Name: o.Name}
		} else if o.Package == "" || p.Config.Package(o.Package) != nil {
			return Meaning{Kind: Var, Name: o.Name}
		}
	case Doc:
		if doc := p.Doc(r.Reader, from, o.Package, o.Name); doc != nil {
			return Meaning{Kind: Doc, Doc: doc}
		}
	case Macro:
		return OfMacro(r.macro(o))
	default:
	}
	return Meaning{}
}

func (r resolver) node(o *Occurrence) *dbt.Node {
	if o.Kind == Node && o.Form == Plain && !o.Defines {
		n, _ := r.Project.Resolve(r.Reader, r.Package.Name, o.Package, o.Name, o.Version)
		return n
	}
	var found *dbt.Node
	for _, n := range r.Project.Named(r.Reader, o.Name) {
		var fits bool
		switch {
		case o.Form == Entry:
			fits = n.Section() == o.Owner
		case o.Form == Folder:
			section, keys := folderKeys(o)
			fits = (n.Section() == section || section == "tests" && n.Kind == dbt.Test) &&
				slices.Equal(n.FQN[:len(n.FQN)-min(len(n.Version), 1)], keys)
		case o.Defines:
			fits = n.Path == r.Document.File.Path
		default:
			fits = n.Kind == dbt.Function && (o.Package == "" || o.Package == n.Package.Name)
		}
		if fits && n.Latest() && (found == nil || n.Package == r.Package) {
			found = n
		}
	}
	return found
}

// folderKeys returns the top-level key of a Folder, and the keys below that, its own included.
func folderKeys(o *Occurrence) (section string, keys []string) {
	keys = append(strings.Split(o.Owner, "/"), o.Name)
	return keys[0], keys[1:]
}

func (r resolver) source(o *Occurrence) Meaning {
	var keys []string
	if o.Form == Folder {
		_, keys = folderKeys(o)
	}
	for _, s := range r.Project.Sources(r.Reader) {
		switch {
		case keys != nil && slices.Equal(s.FQN, keys):
			return Meaning{Kind: Table, Source: s}
		case s.SourceName == o.Name && (keys == nil || slices.Equal(s.FQN[:len(s.FQN)-1], keys)):
			return Meaning{Kind: Source, Name: o.Name}
		}
	}
	return Meaning{}
}

func (r resolver) macro(o *Occurrence) *dbt.Macro {
	macros, from, name := r.Project.Macros(r.Reader), r.Package.Name, o.Name
	if o.Form == GenericTest {
		name = "test_" + name
	}
	switch {
	case o.Form == Dispatched:
		if targets := macros.Dispatch(from, name, o.Package); len(targets) > 0 {
			return targets[0]
		}
		return nil
	case o.Defines:
		here := func(m *dbt.Macro) bool { return m != nil && m.Place() == r.Document.File.At(o.Span) }
		if macro := macros.Get(from, name); here(macro) {
			return macro
		}
		// A materialization is called by another name.
		all := macros.In(from)
		if i := slices.IndexFunc(all, here); i >= 0 {
			return all[i]
		}
		return nil
	case o.Form == Entry:
		return macros.Get(from, name)
	case o.Package != "":
		return macros.Get(o.Package, name)
	}
	return macros.Lookup(from, name)
}
