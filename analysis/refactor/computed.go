package refactor

import (
	"slices"
	"strings"
	"sync"

	"dbtls/analysis/symbol"
	"dbtls/analysis/usage"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/pyyaml"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// objectToComputedRefs objects to the refs that reach a node without naming it.
func (r *renaming) objectToComputedRefs(n *dbt.Node, uses []usage.Use, mentions []*workspace.Document) {
	inVar := slices.ContainsFunc(uses, func(use usage.Use) bool {
		return use.Form == symbol.Plain && (use.Document.Role == dbt.ProjectFile || use.Document.Role == dbt.SettingsFile)
	})
	for _, reach := range r.ReachesTo(symbol.OfNode(n)) {
		// A var may hold a whole {{ ref() }}, which is edited where the var is set.
		if reach.Computed && (!inVar || !strings.HasPrefix(reach.Call.Text(), "var")) {
			r.object(reach.Origin, "a ref computes its name")
			r.object(reach.Call, "a ref computes its name")
		}
	}
	r.objectToUnreachedRefs(n, mentions)
}

// objectToUnreachedRefs objects to the computed refs that may give a node's name under other settings.
func (r *renaming) objectToUnreachedRefs(n *dbt.Node, mentions []*workspace.Document) {
	object := func(at source.Location) { r.object(at, "a ref may compute its name under other settings") }
	documents := slices.DeleteFunc(r.Documents("ref"), func(d *workspace.Document) bool { return d.Project != n.Project })
	workspace.Each(r.View, len(documents), func(_ workspace.View, i int) { symbol.In(documents[i]) })
	inVars := slices.ContainsFunc(mentions, func(d *workspace.Document) bool { return setsVarTo(d, n.Name) })
	// takers are the macros that make a ref of a name that they are given.
	takers, edited := map[string]bool{}, map[source.Location]bool{}
	for _, d := range documents {
		x := symbol.In(d)
		isData := sync.OnceValue(func() bool { return holdsString(x, n.Name) })
		reached := sync.OnceValue(func() map[source.Span]bool { return r.reachedCalls(d) })
		for _, o := range x.Occurrences {
			if o.Kind != symbol.Node || !o.Computed {
				continue
			}
			if o.Name == n.Name && (o.Package == "" || o.Package == n.Package.Name) {
				// Only the version or the package is computed.
				r.edit(d, o.Span)
				edited[d.File.At(o.Whole)] = true
			}
			if o.Name != "" {
				continue
			}
			shape := shapeAt(x, o.Span)
			if shape.mayGive(n.Name, isData() || inVars && shape.varies) && (shape.varies || !reached()[o.Whole]) {
				object(d.File.At(o.Whole))
			}
			if def := usage.DefinitionAround(d, o.Span.Start); def != nil && def.Name != "ref" && isOpen(shape.pattern) {
				takers[def.Name] = true
			}
		}
	}
	r.obstacles = slices.DeleteFunc(r.obstacles, func(o obstacle) bool { return edited[o.at] })
	for _, d := range mentions {
		if x := symbol.In(d); len(takers) > 0 && d.Project == n.Project && holdsString(x, n.Name) {
			for _, o := range x.Occurrences {
				if takers[o.Name] && !o.Defines && symbol.Resolve(r.View, d, &o).Macro != nil && !r.leadsToRef(d, o.Span) {
					object(d.File.At(o.Span))
				}
			}
		}
	}
}

// leadsToRef reports whether a render of a node goes through the call of a macro at a span of its file, and comes to a ref.
func (r *renaming) leadsToRef(d *workspace.Document, name source.Span) bool {
	return slices.ContainsFunc(d.Project.NodesAt(r.View.Reader, d.File.Path), func(n *dbt.Node) bool {
		return slices.ContainsFunc(r.Reaches(n), func(reach usage.Reach) bool { return reach.Origin.Covers(name) })
	})
}

// reachedCalls returns the computed calls of a document that some render makes.
func (r *renaming) reachedCalls(d *workspace.Document) map[source.Span]bool {
	reached := map[source.Span]bool{}
	for _, reach := range r.ComputedIn(d) {
		reached[reach.Call.Span] = true
	}
	return reached
}

// objectToLookups objects to the places that could find a macro by a name that is no identifier:
// context[name], context.get(name), a_package[name] and adapter.dispatch(name).
func (r *renaming) objectToLookups(macro *dbt.Macro, mentions []*workspace.Document) {
	_, stem, _ := strings.Cut(macro.Name, "__")
	isData := func(name string) bool {
		return slices.ContainsFunc(mentions, func(d *workspace.Document) bool {
			return holdsString(symbol.In(d), name) || setsVarTo(d, name)
		})
	}
	inData := map[string]func() bool{}
	for _, name := range []string{macro.Name, stem} {
		inData[name] = sync.OnceValue(func() bool { return isData(name) })
	}
	mayLookUp := func(f *source.File) bool {
		return source.Derive(f, lookupKey{macro.Package}, func() bool {
			words := []string{"context", "dispatch", macro.Package + "[", macro.Package + ".get"}
			return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(f.Text, word) })
		})
	}
	for _, d := range r.DocumentsThat(mayLookUp) {
		if d.Project != r.From.Project {
			continue
		}
		x := symbol.In(d)
		try := func(key source.Span, name string) {
			if shapeAt(x, key).mayGive(name, inData[name]()) {
				r.object(d.File.At(key), "a macro is looked up by a name that may be this one")
			}
		}
		for _, o := range x.Occurrences {
			if o.Kind == symbol.Macro && o.Computed && stem != "" {
				try(o.Span, stem)
			}
		}
		if d.Template != nil {
			for _, key := range keysOf(d.Template, "context", macro.Package) {
				try(key.Extent(), macro.Name)
			}
		}
	}
}

type lookupKey struct{ pkg string }

// keysOf returns the keys that a template looks up in the named dicts, or in what it takes from them.
func keysOf(t *syntax.Template, names ...string) (keys []syntax.Expr) {
	var isWanted func(e syntax.Expr) bool
	parts := func(n syntax.Node) (dict, key syntax.Expr) {
		if index, ok := n.(*syntax.Index); ok {
			return index.X, index.Key
		}
		if call, ok := n.(*syntax.Call); ok && len(call.Args) > 0 {
			if method, ok := call.Fn.(*syntax.Attr); ok && method.Name == "get" {
				return method.X, call.Args[0].Value
			}
		}
		return nil, nil
	}
	isWanted = func(e syntax.Expr) bool {
		dict, _ := parts(e)
		return e != nil && (slices.Contains(names, syntax.DottedName(e)) || isWanted(dict))
	}
	syntax.Inspect(t, func(n syntax.Node) bool {
		if dict, key := parts(n); isWanted(dict) {
			keys = append(keys, key)
		}
		return true
	})
	return keys
}

// holdsString reports whether a file's Jinja has a string with a text, other than one that dbt reads as a name.
func holdsString(x *symbol.Index, text string) (found bool) {
	if !strings.Contains(x.File.Text, text) {
		return false
	}
	for _, f := range x.Fragments {
		syntax.Inspect(f.Template, func(n syntax.Node) bool {
			if s, ok := n.(*syntax.String); ok && s.Value == text {
				inner := source.Span{Start: s.Inner.Start + f.Base, End: s.Inner.End + f.Base}
				found = found || len(x.Within(inner)) == 0
			}
			return !found
		})
	}
	return found
}

// setsVarTo reports whether a text is the value of a var in a file, or a part of one.
func setsVarTo(d *workspace.Document, text string) bool {
	if d.Role != dbt.ProjectFile && d.Role != dbt.SettingsFile {
		return false
	}
	var holds func(n *pyyaml.Node) bool
	holds = func(n *pyyaml.Node) bool {
		return n.Text() == text || slices.ContainsFunc(n.List(), holds) ||
			slices.ContainsFunc(n.Entries(), func(pair pyyaml.Pair) bool { return holds(pair.Value) })
	}
	root, _ := pyyaml.Parse(d.File)
	return holds(root.Get("vars"))
}
