package refactor

import (
	"regexp"
	"slices"
	"strings"

	"dbtls/analysis/symbol"
	"dbtls/analysis/usage"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// objectToComputedRefs objects to the refs that reach a node without naming it,
// and to those that no render comes to but that look as if they could.
func (r *renaming) objectToComputedRefs(n *dbt.Node, uses []usage.Use) {
	inVar := slices.ContainsFunc(uses, func(use usage.Use) bool {
		return use.Form == symbol.Plain && (use.Document.Role == dbt.ProjectFile || use.Document.Role == dbt.SettingsFile)
	})
	for _, reach := range r.ReachesTo(usage.NodeMeaning(n)) {
		// A var may hold a whole {{ ref() }}, which is edited where the var is set.
		if reach.Computed && (!inVar || !strings.HasPrefix(reach.Call.Text(), "var")) {
			r.object(reach.Origin, "a ref computes its name")
			r.object(reach.Call, "a ref computes its name")
		}
	}
	documents := r.Documents("ref")
	workspace.Each(r.View, len(documents), func(_ workspace.View, i int) { symbol.In(documents[i]) })
	for _, d := range documents {
		if d.Project != n.Project {
			continue
		}
		x := symbol.In(d)
		for _, o := range x.Occurrences {
			if o.Kind != symbol.Node || !o.Computed {
				continue
			}
			switch shape := shapeAt(x, o.Span); {
			case o.Name == n.Name && (o.Package == "" || o.Package == n.Package.Name):
				// Only the version or the package is computed.
				r.edit(d, o.Span)
				r.withdraw(d.File.At(o.Whole))
			case o.Name != "":
			case (shape.fits(n.Name) || shape.isOpen() && holdsString(x, n.Name)) && !r.isReached(d, o.Whole):
				r.object(d.File.At(o.Whole), "a ref may compute its name under other settings")
			}
		}
	}
}

// withdraw takes back the objections to a call.
func (r *renaming) withdraw(call source.Location) {
	r.obstacles = slices.DeleteFunc(r.obstacles, func(o obstacle) bool { return o.at == call })
}

func (r *renaming) isReached(d *workspace.Document, call source.Span) bool {
	return slices.ContainsFunc(r.ComputedIn(d), func(reach usage.Reach) bool { return reach.Call.Span == call })
}

// objectToLookups objects to the places that could find a macro by a name that is no identifier:
// context[name], context.get(name), a_package[name] and adapter.dispatch(name).
func (r *renaming) objectToLookups(macro *dbt.Macro, mentions []*workspace.Document) {
	_, stem, _ := strings.Cut(macro.Name, "__")
	// A key that could be anything is a danger only if some data holds the name.
	isData := func(name string) bool {
		return slices.ContainsFunc(mentions, func(d *workspace.Document) bool {
			return holdsString(symbol.In(d), name) || (d.Role == dbt.ProjectFile || d.Role == dbt.SettingsFile) && holdsValue(d.File.Text, name)
		})
	}
	inData := map[string]bool{macro.Name: isData(macro.Name), stem: stem != "" && isData(stem)}
	lookup := regexp.MustCompile(`\b(context|` + regexp.QuoteMeta(macro.Package) + `)\s*(\[|\.\s*get\s*\()`)
	for _, d := range slices.Concat(r.Documents("context"), r.Documents(macro.Package+"["), r.Documents(macro.Package+".get"), r.Documents("dispatch")) {
		if d.Project != r.From.Project {
			continue
		}
		x := symbol.In(d)
		try := func(key source.Span, name string) {
			if shape := shapeAt(x, key); shape.fits(name) || shape.isOpen() && inData[name] {
				r.object(d.File.At(key), "a macro is looked up by a name that may be this one")
			}
		}
		for _, o := range x.Occurrences {
			if o.Kind == symbol.Macro && o.Computed && stem != "" {
				try(o.Span, stem)
			}
		}
		if d.Template != nil && lookup.MatchString(d.File.Text) {
			for _, key := range keysOf(d.Template, "context", macro.Package) {
				try(key.Extent(), macro.Name)
			}
		}
	}
}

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
				found = found || len(usage.Within(x, inner)) == 0
			}
			return !found
		})
	}
	return found
}

// holdsValue reports whether YAML has a word as a whole value or item.
func holdsValue(yaml, word string) bool {
	return regexp.MustCompile(`(?m)[:\[,-]\s*['"]?` + regexp.QuoteMeta(word) + `['"]?\s*($|[,\]}#])`).MatchString(yaml)
}

// shape is a regular expression for the texts that an expression can give.
type shape string

const anything = ".*"

// isOpen reports whether nothing is known of the text.
func (s shape) isOpen() bool { return strings.Trim(string(s), "_.*") == "" }

func (s shape) fits(name string) bool {
	fits, _ := regexp.MatchString(`\A(?:`+string(s)+`)\z`, name)
	return fits && !s.isOpen()
}

// shapeAt returns the shape of the expression at a span of a file.
func shapeAt(x *symbol.Index, span source.Span) shape {
	if f := x.FragmentAt(span.Start); f != nil {
		for _, n := range syntax.PathAt(f.Template, span.Start-f.Base) {
			if e, ok := n.(syntax.Expr); ok && e.Extent().Start+f.Base == span.Start && e.Extent().End+f.Base == span.End {
				return shape((&shaper{x, f.Base, maxShapeSteps}).of(e))
			}
		}
	}
	return anything
}

const maxShapeSteps = 200

type shaper struct {
	*symbol.Index
	base, steps int
}

// field is a placeholder of % or of str.format, after regexp.QuoteMeta.
var field = regexp.MustCompile(`%\d*[sd]|\\\{[^{}]*\\\}`)

func (s *shaper) of(e syntax.Expr) string {
	if s.steps--; s.steps < 0 {
		return anything
	}
	switch e := syntax.Unparen(e).(type) {
	case *syntax.String:
		return regexp.QuoteMeta(e.Value)
	case *syntax.Concat:
		return strings.Join(s.each(e.Parts), "")
	case *syntax.Binary:
		if e.Op == value.OpAdd {
			return s.of(e.X) + s.of(e.Y)
		} else if e.Op == value.OpMod {
			return s.formatted(e.X)
		}
	case *syntax.Cond:
		return s.either(e.Then, e.Else)
	case *syntax.Filter:
		if e.Name == "format" {
			return s.formatted(e.X)
		}
	case *syntax.Call:
		if method, ok := e.Fn.(*syntax.Attr); ok && method.Name == "format" {
			return s.formatted(method.X)
		}
	case *syntax.Name:
		return s.variable(e)
	}
	return anything
}

func (s *shaper) variable(e *syntax.Name) string {
	o := s.At(e.Start + s.base)
	switch {
	case o == nil || o.Local == nil || o.Local.Value == nil:
	case o.Local.Binder == symbol.BySet:
		return s.of(o.Local.Value)
	case o.Local.Binder == symbol.ByFor:
		if list, ok := o.Local.Value.(*syntax.List); ok {
			return s.either(list.Items...)
		}
	}
	return anything
}

func (s *shaper) formatted(e syntax.Expr) string {
	if text, ok := e.(*syntax.String); ok {
		return field.ReplaceAllLiteralString(regexp.QuoteMeta(text.Value), anything)
	}
	return anything
}

func (s *shaper) either(choices ...syntax.Expr) string {
	shapes := s.each(choices)
	if len(shapes) == 0 || slices.ContainsFunc(shapes, func(one string) bool { return shape(one).isOpen() }) {
		return anything
	}
	return "(?:" + strings.Join(shapes, "|") + ")"
}

func (s *shaper) each(parts []syntax.Expr) (shapes []string) {
	for _, part := range parts {
		shapes = append(shapes, s.of(part))
	}
	return shapes
}
