package dbt

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/value"
)

// The kinds of node, as dbt names them.
const (
	Model    = "model"
	Seed     = "seed"
	Snapshot = "snapshot"
	Analysis = "analysis"
	Test     = "test"
	Function = "function"
)

// Node is something that dbt builds or compiles, enabled or not. It stays the same object
// while its file is edited.
type Node struct {
	identity
	// ID is dbt's unique_id, and Version empty for a model without versions.
	ID, Version string
	FQN         []string
	// Python tells that the code is not SQL.
	Python  bool
	Project *Project
	// Memos is for results that other packages derive from the node.
	Memos snapshot.Store

	parsed snapshot.Cell[*Parsed]
	// generic is set for a test that YAML declares. Only `graph` lists such a node.
	generic *genericTest
}

// identity is all that the index knows of a node.
type identity struct {
	// File is where the node is written: a YAML file, for a snapshot without SQL.
	File
	Name            string
	version, latest value.Value
	// spelledVersion is the version as YAML has it, with any Jinja.
	spelledVersion string
}

// Latest reports whether a ref without a version may mean this node.
func (n *Node) Latest() bool { return n.version == nil || n.Version == value.Str(n.latest) }

// Referable reports whether ref() can name the node.
func (n *Node) Referable() bool { return n.Kind == Model || n.Kind == Seed || n.Kind == Snapshot }

// Compilable reports whether the node has SQL.
func (n *Node) Compilable() bool { return n.Kind != Seed && !n.Python }

// Label is the node's name with its version, as in dbt's selectors.
func (n *Node) Label() string {
	if n.Version != "" {
		return n.Name + ".v" + n.Version
	}
	return n.Name
}

// Place is where the node is defined: the start of its file, or its name in a file of several.
func (n *Node) Place(r *snapshot.Reader) source.Location {
	f := n.text(r)
	switch {
	case n.Role == PropertiesFile:
		if name := n.Entry(r).Node.Get("name"); name != nil {
			return n.Entry(r).File.At(name.Inner)
		}
	case n.Kind == Snapshot:
		if block := snapshotBlock(f, n.Name); block != nil {
			return f.At(block.NameSpan)
		}
	}
	return f.At(source.Span{})
}

// text returns the node's file, which is empty if it has just been deleted.
func (n *Node) text(r *snapshot.Reader) *source.File {
	if f := r.Read(n.Path); f != nil {
		return f
	}
	return source.NewFile(n.Path, "")
}

// relativePath is dbt's `path` of the node.
func (n *Node) relativePath() string {
	switch {
	case n.generic != nil:
		return n.generic.shortName + ".sql"
	case n.Kind == Analysis:
		return "analysis/" + n.Rest
	case n.Role == PropertiesFile:
		return n.Rest + "/" + n.Name + ".sql"
	}
	return n.Rest
}

func newNode(p *Project, id identity) *Node {
	n := &Node{identity: id, Project: p, ID: id.Kind + "." + id.Package.Name + "." + id.Name}
	stem, extension := SplitName(path.Base(id.Rest))
	n.Python = extension == ".py" || extension == ".js"
	n.FQN = append(make([]string, 0, strings.Count(id.Rest, "/")+3), id.Package.Name)
	folders := n.relativePath()
	if n.Role == PropertiesFile {
		folders = id.Rest
	}
	for {
		folder, rest, ok := strings.Cut(folders, "/")
		if !ok {
			break
		}
		n.FQN, folders = append(n.FQN, folder), rest
	}
	if id.Kind == Snapshot && n.Role == NodeFile {
		n.FQN = append(n.FQN, stem)
	}
	n.FQN = append(n.FQN, id.Name)
	if id.version != nil {
		n.Version = value.Str(id.version)
		n.ID, n.FQN = n.ID+".v"+n.Version, append(n.FQN, "v"+n.Version)
	}
	return n
}

// interner hands the nodes of the last index on to the next, and with them all that they have kept.
type interner struct {
	sync.Mutex
	last *index
}

type index struct {
	nodes          []*Node
	byName, byPath map[string][]*Node
}

// Nodes returns every node, disabled ones too. It renders none of them.
func (p *Project) Nodes(r *snapshot.Reader) []*Node { return p.indexed(r).nodes }

// NodesAt returns the nodes that a file defines.
func (p *Project) NodesAt(r *snapshot.Reader, path string) []*Node {
	return selectList(r, func(r *snapshot.Reader) []*Node { return p.indexed(r).byPath[path] })
}

// Named returns the nodes with a name, of any kind, package and version.
func (p *Project) Named(r *snapshot.Reader, name string) []*Node {
	return selectList(r, func(r *snapshot.Reader) []*Node { return p.indexed(r).byName[name] })
}

// selectList is snapshot.Select for a list.
func selectList[T comparable](r *snapshot.Reader, read func(*snapshot.Reader) []T) []T {
	found := snapshot.Peek(r, read)
	r.Require(func(r *snapshot.Reader) bool { return slices.Equal(read(r), found) })
	return found
}

func (p *Project) indexed(r *snapshot.Reader) *index {
	p = p.base
	return p.index.Share(r, func(r *snapshot.Reader) *index {
		files, declared := p.Files(r), p.declarations(r)
		x := &index{byName: make(map[string][]*Node, len(files)), byPath: make(map[string][]*Node, len(files))}
		p.interned.Lock()
		defer p.interned.Unlock()
		last := cmp.Or(p.interned.last, &index{})
		for id := range identities(files, declared) {
			var n *Node
			if i := slices.IndexFunc(last.byPath[id.Path], func(n *Node) bool { return n.identity == id }); i >= 0 {
				n = last.byPath[id.Path][i]
			} else {
				n = newNode(p, id)
			}
			x.nodes = append(x.nodes, n)
			x.byName[n.Name], x.byPath[n.Path] = append(x.byName[n.Name], n), append(x.byPath[n.Path], n)
		}
		p.interned.last = x
		return x
	})
}

// duplicates returns the enabled nodes and the macros of a file whose names their package uses twice.
func (p *Project) duplicates(r *snapshot.Reader, file File) []source.Problem {
	var problems []source.Problem
	report := func(at source.Location, kind, name, other string) {
		problems = append(problems, source.Problem{At: at, Code: "duplicate-name", Name: name,
			Message: fmt.Sprintf("the %s name '%s' is also used in %s: rename one of them", kind, name, other)})
	}
	for _, n := range p.NodesAt(r, file.Path) {
		for _, other := range p.Named(r, n.Name) {
			clash := other != n && other.Package == n.Package && other.Version == n.Version &&
				(other.Kind == n.Kind || other.Referable() && n.Referable())
			if clash && n.Parsed(r).SurelyEnabled() && other.Parsed(r).SurelyEnabled() {
				report(n.Place(r), n.Kind, n.Name, other.Original())
				break
			}
		}
	}
	if file.Role == MacroFile {
		for _, twins := range p.Macros(r).twins {
			for i, m := range twins {
				if other, ok := p.FileAt(r, twins[1-i].Template.File.Path); ok && m.Template.File.Path == file.Path {
					report(m.Place(), "macro", m.Name, other.Original())
				}
			}
		}
	}
	return problems
}
