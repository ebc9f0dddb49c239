// Package usage finds the places where something is named, in all projects of a workspace.
package usage

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"dbtls/analysis/symbol"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// Use is a name that is spelled out in a file.
type Use struct {
	*symbol.Occurrence
	Document *workspace.Document
	Meaning  symbol.Meaning
}

// At is the place of the name.
func (u Use) At() source.Location { return u.Document.File.At(u.Span) }

// Search looks for uses on behalf of one request. It is safe for goroutines.
type Search struct {
	View workspace.View
	// From is the document that the request is about.
	From *workspace.Document

	realDirs, documents sync.Map
}

// Uses returns the definitions and mentions of something, each place once, those of installed packages last.
// All versions of a model count as one thing.
func (s *Search) Uses(m symbol.Meaning) []Use {
	if m.Local != nil && !s.isShared(m) {
		return s.UsesIn(s.View.Document(m.Local.At.File.Path), m)
	}
	documents := s.Documents(Stem(nameOf(m)))
	found := make([][]Use, len(documents))
	wanted := s.identify(s.From, m)
	workspace.Each(s.View, len(documents), func(v workspace.View, i int) {
		if v.Err() == nil {
			found[i] = s.usesIn(documents[i], nameOf(m), wanted)
		}
	})
	// Several projects may read one file.
	seen := map[identity]bool{}
	return slices.DeleteFunc(slices.Concat(found...), func(u Use) bool {
		place := identity{path: s.realPath(u.Document.File.Path), offset: u.Span.Start}
		defer func() { seen[place] = true }()
		return seen[place]
	})
}

// isShared reports whether other files can name a variable.
func (s *Search) isShared(m symbol.Meaning) bool {
	return m.Kind == symbol.Variable && (m.Local.Def != nil || m.Local.TopLevel && s.From.Project == nil)
}

// UsesIn is Uses for one document.
func (s *Search) UsesIn(d *workspace.Document, m symbol.Meaning) []Use {
	if d == nil {
		return nil
	}
	return s.usesIn(d, nameOf(m), s.identify(s.From, m))
}

func (s *Search) usesIn(d *workspace.Document, name string, wanted identity) (uses []Use) {
	occurrences := symbol.In(d).Occurrences
	for i := range occurrences {
		o := &occurrences[i]
		mayFit := o.Name != "" && strings.HasSuffix(name, o.Name) || o.Kind == symbol.Template
		if !mayFit || len(uses) > 0 && uses[len(uses)-1].Span == o.Span {
			continue
		}
		for _, m := range s.Meanings(d, o) {
			if m.Kind == wanted.kind && s.identify(d, m) == wanted {
				uses = append(uses, Use{o, d, m})
				break
			}
		}
	}
	return uses
}

// Meanings returns all that a name may stand for, the present meaning first. Beyond symbol.Resolve,
// it knows the targets of a dispatch on every warehouse, and the models of the workspace's other projects.
func (s *Search) Meanings(d *workspace.Document, o *symbol.Occurrence) (meanings []symbol.Meaning) {
	if o.Form == symbol.Dispatched && d.Project != nil && !o.Computed {
		for _, macro := range s.DispatchTargets(d, o) {
			if o.Kind == symbol.Macro {
				meanings = append(meanings, symbol.OfMacro(macro))
			} else if local := symbol.InTemplate(macro.Template).Parameter(macro.Def, o.Name); local != nil {
				meanings = append(meanings, symbol.Meaning{Kind: symbol.Variable, Local: local})
			}
		}
		return meanings
	}
	if m := symbol.Resolve(s.View, d, o); m.Kind != symbol.Nothing {
		return []symbol.Meaning{m}
	}
	if o.Kind == symbol.Node && o.Package != "" && !o.Computed {
		for _, p := range s.View.Projects() {
			if n, _ := p.Resolve(s.View.Reader, o.Package, o.Package, o.Name, o.Version); n != nil && n.Package == p.Config.Root {
				return []symbol.Meaning{{Kind: symbol.Node, Node: n}}
			}
		}
	}
	return nil
}

// DispatchTargets returns the macros that a dispatched name or argument may go to, the active one first.
func (s *Search) DispatchTargets(d *workspace.Document, o *symbol.Occurrence) []*dbt.Macro {
	name := o.Name
	if o.Kind == symbol.Argument {
		name = o.Owner
	}
	return d.Project.Macros(s.View.Reader).Dispatch(d.Package.Name, name, o.Package)
}

// nameOf returns a text that every name for something is an ending of.
func nameOf(m symbol.Meaning) string {
	switch {
	case m.Node != nil:
		return m.Node.Name
	case m.Source != nil:
		return m.Source.Name
	case m.Macro != nil && m.Macro.Def.Tag == "materialization":
		return m.Macro.Def.Name
	case m.Macro != nil:
		return m.Macro.Name
	case m.Doc != nil:
		return m.Doc.Name
	case m.Kind == symbol.Variable:
		return m.Local.Name
	case m.Kind == symbol.Template:
		return filepath.Base(m.Name)
	case m.Kind == symbol.Builtin, m.Kind == symbol.Attribute, m.Kind == symbol.Column:
		return m.Name[strings.LastIndexByte(m.Name, '.')+1:]
	}
	return m.Name
}

// Stem returns the shortest way to write a macro's name: without the prefixes of a warehouse and of a generic test.
func Stem(name string) string {
	if _, rest, ok := strings.Cut(name, "__"); ok {
		name = rest
	}
	return strings.TrimPrefix(name, "test_")
}

// identity is a Meaning that stays the same from one project to another. Projects share files
// through their paths, and through the links that `dbt deps` makes for local packages.
type identity struct {
	kind       symbol.Kind
	path, name string
	offset     int
}

func (s *Search) identify(d *workspace.Document, m symbol.Meaning) identity {
	id := identity{kind: m.Kind, name: m.Name}
	switch {
	case m.Node != nil:
		id.path, id.name = s.realPath(s.Namesakes(m.Node)[0].Path), m.Node.Name
	case m.Source != nil:
		id.path, id.name = s.realPath(m.Source.File.Path), m.Source.Label()
	case m.Macro != nil:
		id.path, id.name = s.realPath(m.Macro.Template.File.Path), m.Macro.Name
	case m.Doc != nil:
		id.path, id.name = s.realPath(m.Doc.At.File.Path), m.Doc.Name
	case m.Local != nil && m.Local.Binder == symbol.ByParameter && m.Local.Def != nil && s.From.Project != nil:
		// Seen through a link, the file lacks its unsaved edits, so that offsets may differ.
		id.path, id.name = s.realPath(m.Local.At.File.Path), m.Local.Def.Tag+" "+m.Local.Def.Name+" "+m.Local.Name+" "+m.Name
	case m.Local != nil:
		id.path, id.offset = m.Local.At.File.Path, m.Local.At.Start
	case d.Project != nil:
		id.path = d.Project.Config.Root.Dir
	}
	return id
}

// Same reports whether two nodes or macros, of whichever projects, are one thing.
func (s *Search) Same(a, b symbol.Meaning) bool {
	return s.identify(s.From, a) == s.identify(s.From, b)
}

// Namesakes returns the nodes that share a node's name in its package, itself included:
// its other versions, and those that another setting enables in its place.
func (s *Search) Namesakes(n *dbt.Node) []*dbt.Node {
	nodes := slices.DeleteFunc(slices.Clone(n.Project.Named(s.View.Reader, n.Name)), func(other *dbt.Node) bool {
		return other.Package != n.Package || other.Kind != n.Kind && (!other.Referable() || !n.Referable())
	})
	if len(nodes) == 0 {
		return []*dbt.Node{n}
	}
	return nodes
}

func (s *Search) realPath(path string) string {
	if !filepath.IsAbs(path) {
		return path
	}
	dir, name := filepath.Split(path)
	resolved, ok := s.realDirs.Load(dir)
	if !ok {
		target, err := filepath.EvalSymlinks(dir)
		if err != nil {
			target = dir
		}
		resolved, _ = s.realDirs.LoadOrStore(dir, target)
	}
	return filepath.Join(resolved.(string), name)
}

// NameAt returns the name that a cursor is on, or nil. The rest of a tag such as {{ ref('a') }} stands for its target.
func NameAt(d *workspace.Document, offset int) *symbol.Occurrence {
	x := symbol.In(d)
	name := x.At(offset)
	if name == nil && d.Template != nil {
		for _, n := range syntax.PathAt(d.Template, offset) {
			if tag, ok := n.(*syntax.Output); ok && offset < tag.End && !tag.Value.Extent().Touches(offset) {
				offset = tag.Value.Extent().Start
			}
		}
	}
	call := x.Around(offset)
	if call != nil && (name == nil || name.Kind == symbol.Global && name.Span.Start == call.Whole.Start) {
		return call
	}
	return name
}

// DefinitionAround returns the macro or like block at the top level that holds an offset, or nil.
func DefinitionAround(d *workspace.Document, offset int) *syntax.Macro {
	if d.Template != nil {
		for _, def := range d.Template.Macros {
			if def.Touches(offset) {
				return def
			}
		}
	}
	return nil
}
