package symbol

import (
	"regexp"
	"strings"

	"dbtls/render/project"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// walker collects the names of one fragment.
type walker struct {
	*collector
	Fragment
	scope, top *scope
	inBranch   bool
}

func (c *collector) fragment(f Fragment) {
	c.Fragments = append(c.Fragments, f)
	w := &walker{collector: c, Fragment: f}
	w.within(nil, f.Span.End-f.Base, func() {
		w.top = w.scope
		w.body(f.Template.Body)
	})
}

// embedded reads Jinja that stands in a string, in which a quote may be written as two bytes.
func (c *collector) embedded(span source.Span, escapedQuote string, bare bool) {
	text, base := unescape(c.File.At(span).Text(), escapedQuote), span.Start
	if bare {
		text, base = "{{ "+text, base-len("{{ ")
	}
	template := syntax.Parse(source.NewFile(c.File.Path, " "+text), syntax.Options{KeepTrailingNewline: true})
	// The leading space keeps a byte-order mark from being dropped.
	c.fragment(Fragment{Span: span, Base: base - 1, Template: template, Bare: bare})
}

// unescape turns the two bytes of each escaped quote into that quote and a space outside the string, so that offsets stay.
func unescape(text, escapedQuote string) string {
	if escapedQuote == "" || !strings.Contains(text, escapedQuote) {
		return text
	}
	var b strings.Builder
	for i, part := range strings.Split(text, escapedQuote) {
		switch {
		case i%2 == 1:
			b.WriteString(" " + escapedQuote[1:])
		case i > 0:
			b.WriteString(escapedQuote[1:] + " ")
		}
		b.WriteString(part)
	}
	return b.String()
}

var pythonRef = regexp.MustCompile(`\bdbt\.((?:ref|source)\([^()]*\)?)`)

// python reads the refs of a Python model. dbt allows only literals in them, which Jinja writes the same way.
func (c *collector) python() {
	for _, m := range pythonRef.FindAllStringSubmatchIndex(c.File.Text, -1) {
		c.embedded(source.Span{Start: m[2], End: m[3]}, "", true)
	}
}

func (w *walker) shift(s source.Span) source.Span {
	return source.Span{Start: s.Start + w.Base, End: s.End + w.Base}
}

// named adds an occurrence at a span of the fragment.
func (w *walker) named(name string, span source.Span, o Occurrence) {
	o.Name, o.Span = name, w.shift(span)
	if w.Span.Covers(o.Span) {
		w.add(o)
	}
}

func (w *walker) body(body []syntax.Stmt) {
	for _, s := range body {
		w.node(s)
	}
}

func (w *walker) node(n syntax.Node) {
	switch n := n.(type) {
	case nil:
	case *syntax.Name:
		if local := w.scope.lookup(n.Name); local != nil {
			w.named(n.Name, n.Span, Occurrence{Kind: Variable, Local: local})
		} else if n.Name != "" {
			w.named(n.Name, n.Span, Occurrence{Kind: Global})
		}
	case *syntax.Attr:
		w.attribute(n, false)
	case *syntax.Call:
		w.call(n)
	case *syntax.Filter:
		w.node(n.X)
		w.named(n.Name, n.NameSpan, Occurrence{Kind: Filter})
		w.arguments(n.Args, Occurrence{Form: OfFilter, Owner: n.Name})
	case *syntax.Test:
		w.node(n.X)
		w.named(n.Name, n.NameSpan, Occurrence{Kind: Test})
		w.arguments(n.Args, Occurrence{Form: OfFilter, Owner: n.Name})
	case *syntax.String:
		// Hooks are rendered again. A string in such a string is not looked into.
		if w.dbt && w.Template.File == w.File && project.HasJinja(n.Value) {
			w.embedded(n.Inner, `\`+w.Template.File.Text[n.Start:n.Start+1], false)
		}
	case *syntax.Branch:
		before := w.inBranch
		w.inBranch = true
		syntax.Children(n, w.node)
		w.inBranch = before
	case syntax.Stmt:
		w.statement(n)
	default:
		syntax.Children(n, w.node)
	}
}

func (w *walker) attribute(n *syntax.Attr, defines bool) {
	w.node(n.X)
	o := Occurrence{Kind: Attribute, Owner: syntax.DottedName(n.X), Defines: defines}
	o.Local = w.rootOf(o.Owner)
	w.named(n.Name, n.NameSpan, o)
}

// rootOf returns the variable that a dotted name starts with, or nil.
func (w *walker) rootOf(dotted string) *Local {
	root, _, _ := strings.Cut(dotted, ".")
	return w.scope.lookup(root)
}

func (w *walker) statement(s syntax.Stmt) {
	end := s.Extent().End
	switch s := s.(type) {
	case *syntax.Set:
		w.node(s.Value)
		w.assign(s.Target, end, Local{Value: s.Value})
	case *syntax.SetBlock:
		w.within(w.scope, end, func() {
			w.body(s.Body)
			if s.Filter != nil {
				w.node(s.Filter)
			}
		})
		w.assign(s.Target, end, Local{})
	case *syntax.For:
		w.loop(s)
	case *syntax.With:
		for _, v := range s.Values {
			w.node(v)
		}
		w.within(w.scope, end, func() {
			for i, target := range s.Targets {
				w.assign(target, s.Open.End, Local{Value: s.Values[i]})
			}
			w.body(s.Body)
		})
	case *syntax.FilterBlock, *syntax.Autoescape:
		w.within(w.scope, end, func() { syntax.Children(s, w.node) })
	case *syntax.CallBlock:
		w.node(s.Call)
		w.function(w.scope, s.Paired, s.Params, nil)
	case *syntax.Macro:
		w.definition(s)
	case *syntax.Block:
		w.named(s.Name, s.NameSpan, Occurrence{Kind: Block, Defines: true, Whole: w.shift(s.Span)})
		outer := w.top
		if s.Scoped {
			outer = w.scope
		}
		w.scope.later = append(w.scope.later, func() { w.function(outer, s.Paired, nil, nil) })
	case *syntax.Extends:
		w.path(s.Template)
	case *syntax.Include:
		w.path(s.Template)
	case *syntax.Import:
		if from := w.path(s.Template); s.Target != nil {
			w.assign(s.Target, end, Local{Binder: ByImport, From: from})
		}
	case *syntax.FromImport:
		from := w.path(s.Template)
		for _, name := range s.Names {
			w.assign(name.Target, end, Local{Binder: ByImport, From: from, Export: name.Name})
			w.named(name.Name, name.NameSpan, Occurrence{Kind: Export, Owner: from})
		}
	default:
		syntax.Children(s, w.node)
	}
}

func (w *walker) loop(s *syntax.For) {
	w.node(s.Iter)
	end := s.End
	if s.ElseTag.Exists() {
		end = s.ElseTag.Start
	}
	from := s.Open.End
	if s.Cond != nil {
		from = s.Cond.Extent().Start
	}
	w.within(w.scope, end, func() {
		w.assign(s.Target, from, Local{Binder: ByFor, Value: s.Iter})
		w.node(s.Cond)
		w.body(s.Body)
	})
	w.within(w.scope, s.End, func() { w.body(s.Else) })
}

func (w *walker) definition(s *syntax.Macro) {
	if !w.dbt {
		w.bind(s.Name, s.NameSpan, s.Open.End, Local{Binder: ByMacro, Def: s})
		outer := w.scope
		outer.later = append(outer.later, func() { w.function(outer, s.Paired, s.Params, s) })
		return
	}
	o := Occurrence{Kind: Macro, Defines: true, Whole: w.shift(s.Span)}
	switch s.Tag {
	case "snapshot":
		o.Kind = Node
	case "docs":
		o.Kind = Doc
	case "test", "data_test":
		o.Form = GenericTest
	}
	w.named(s.Name, s.NameSpan, o)
	// dbt cuts each definition out of its file, so that it sees nothing around it.
	w.function(nil, s.Paired, s.Params, s)
}

func (w *walker) function(outer *scope, block syntax.Paired, params []*syntax.Param, def *syntax.Macro) {
	w.within(outer, block.End, func() {
		for _, p := range params {
			w.node(p.Default)
			w.assign(p.Name, p.End, Local{Binder: ByParameter, Value: p.Default, Def: def})
		}
		w.body(block.Body)
	})
}

// path adds the templates that a tag names, and returns the path if there is one alone.
func (w *walker) path(e syntax.Expr) string {
	switch e := e.(type) {
	case *syntax.String:
		w.named(e.Value, e.Inner, Occurrence{Kind: Template})
		return e.Value
	case *syntax.List:
		for _, item := range e.Items {
			w.path(item)
		}
	default:
		w.node(e)
	}
	return ""
}
