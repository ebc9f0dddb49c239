package complete

import (
	"slices"
	"strings"

	"dbtls/analysis/describe"
	"dbtls/analysis/glossary"
	"dbtls/analysis/symbol"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// inCode completes a word in a tag.
func (c *completion) inCode() {
	o := c.marked()
	if c.typed != "" && c.typed[0] >= '0' && c.typed[0] <= '9' && (o == nil || o.Kind != symbol.Version) {
		return
	}
	if c.typed == "" && (o == nil || o.Kind != symbol.Argument) {
		// What follows the cursor is another word, before which something is being added.
		c.replace(source.Span{Start: c.offset, End: c.offset})
	}
	switch n := c.Up(0).(type) {
	case *syntax.Name:
		if imported, ok := c.Up(1).(*syntax.Imported); ok && imported.Name == symbol.Mark && o != nil {
			c.exports(o.Owner, false)
		} else if !n.Binds && n.Name == symbol.Mark {
			c.operand(n, o)
		}
	case *syntax.Attr:
		if n.Name == symbol.Mark {
			c.members(n.X)
		}
	case *syntax.Arg:
		if n.Name == symbol.Mark {
			c.argumentNames(c.Up(1), n)
		}
	case *syntax.Imported:
		if o != nil {
			c.exports(o.Owner, false)
		}
	default:
		c.word(o)
	}
}

// word completes what has no node of its own: a filter, a test, or a word of the grammar after a whole expression.
func (c *completion) word(o *symbol.Occurrence) {
	switch {
	case o != nil && o.Kind == symbol.Filter:
		c.terms(expected, describe.FilterGroups(c.Document)...)
	case o != nil && o.Kind == symbol.Test:
		c.terms(expected, glossary.Tests)
		if !strings.HasSuffix(c.before(), " not") {
			c.keywords(expected, "not")
		}
	case o == nil && c.typed != "" && c.isInTag():
		c.keywords(expected, "if", "else", "and", "or", "not", "in", "is")
	}
}

func (c *completion) isInTag() bool {
	for _, n := range slices.Backward(c.Path) {
		if s, ok := n.(syntax.Stmt); ok {
			return slices.ContainsFunc(s.Tags(), func(t syntax.Tag) bool { return t.Inner.Touches(c.Offset - c.Fragment.Base) })
		}
	}
	return false
}

func (c *completion) keywords(distance int, words ...string) {
	for _, word := range words {
		c.offerNext(word, distance, func() Item { return Item{Kind: Keyword} })
	}
}

// operand completes the start of an expression. The occurrence is that of ref(|) and its kin, or nil.
func (c *completion) operand(n *syntax.Name, o *symbol.Occurrence) {
	if c.followsOperand(n) {
		c.word(nil)
		return
	}
	c.open, c.close = c.quote(), c.quote()
	if o != nil {
		c.names(o)
	}
	c.values()
	isExpected := len(c.items) > 0
	if arg, ok := c.Up(1).(*syntax.Arg); ok && arg.Name == "" && arg.Stars == 0 {
		if onlyNames := c.argumentNames(c.Up(2), arg); onlyNames {
			return
		}
	}
	c.variables()
	if isExpected && c.typed == "" {
		c.withheld = true
		return
	}
	c.globals()
}

// followsOperand reports whether the parser took a name for the next item of a list that has no comma before it.
func (c *completion) followsOperand(n *syntax.Name) bool {
	switch parent := c.Up(1).(type) {
	case *syntax.Arg:
		if _, isTest := c.Up(2).(*syntax.Test); isTest || parent.Start != n.Start {
			return false
		}
	case *syntax.List, *syntax.Tuple, *syntax.Dict:
	default:
		return false
	}
	before := c.before()
	return before != "" && !strings.Contains("([{,:", before[len(before)-1:])
}

func (c *completion) variables() {
	def := c.enclosingMacro()
	for _, l := range slices.Backward(c.Index.VisibleAt(c.Offset)) {
		if c.project != nil && def != nil && l.At.Start < def.Start+c.Fragment.Base || !c.Fragment.Span.Covers(l.At.Span) {
			continue
		}
		c.offerNext(l.Name, local, func() Item { return c.variable(l) })
	}
	var implicit []string
	for _, n := range c.Path {
		if loop, ok := n.(*syntax.For); ok && c.Offset-c.Fragment.Base > loop.Open.End {
			implicit = append(implicit, "loop")
		}
	}
	if def != nil && def.Tag != "snapshot" && def.Tag != "docs" {
		implicit = append(implicit, "varargs", "kwargs", "caller")
	}
	for _, name := range implicit {
		distance := builtin
		if name == "loop" {
			distance = local
		}
		c.term(glossary.Find(name, glossary.Implicit)[0], distance)
	}
}

func (c *completion) variable(l *symbol.Local) Item {
	m := symbol.Meaning{Kind: symbol.Variable, Local: l}
	if l.Export != "" {
		m = symbol.Resolve(c.view, c.Document, &symbol.Occurrence{Kind: symbol.Export, Name: l.Export, Owner: l.From})
	}
	if template, def := m.Definition(); def != nil {
		item := c.macro(l.Name, template.File, def)
		item.Doc = describe.Meaning(c.view, c.Document, m)
		return item
	}
	item := Item{Kind: Variable}
	switch {
	case l.Binder == symbol.ByImport:
		item.Kind, item.Detail = Namespace, l.From
	case l.Binder == symbol.ByParameter:
		item.Detail = "parameter"
	case l.Value != nil && l.Binder == symbol.ByFor:
		item.Detail = "in " + describe.Written(c.Fragment.Template.File, l.Value)
	case l.Value != nil:
		item.Detail = "= " + describe.Written(c.Fragment.Template.File, l.Value)
	}
	return item
}

func (c *completion) globals() {
	if c.project == nil {
		for _, f := range describe.Context(c.view, c.Document).Fields {
			c.offerNext(f.Name, common, func() Item { return Item{Kind: Variable, Detail: f.Value} })
		}
	}
	if describe.RunsAsSQL(c.Cursor) {
		c.macros("")
		for _, namespace := range c.project.Macros(c.view.Reader).Namespaces() {
			c.offer(namespace, own, func() Item {
				return Item{Kind: Namespace, Detail: "package", Topic: Topic{Kind: symbol.Package, Name: namespace}}
			})
		}
	}
	for _, group := range describe.GlobalGroups(c.Cursor) {
		for _, term := range glossary.Group(group) {
			if slices.Contains(commonNames, term.Name) {
				c.term(term, common)
			} else if term.Name != "return" || c.enclosingMacro() != nil {
				c.term(term, builtin)
			}
		}
	}
	c.keywords(builtin, "true", "false", "none", "not")
}

var commonNames = []string{"ref", "source", "config", "var", "env_var", "this", "target", "doc"}

// stringArguments are the snippets of the functions that take names in quotes.
var stringArguments = map[string]string{
	"ref": "('$1')", "source": "('$1', '$2')", "var": "('$1')", "env_var": "('$1')", "doc": "('$1')", "function": "('$1')",
}

func (c *completion) terms(distance int, groups ...string) {
	for _, group := range groups {
		for _, term := range glossary.Group(group) {
			c.term(term, distance)
		}
	}
}

func (c *completion) term(term glossary.Term, distance int) {
	c.offerNext(term.Name, distance, func() Item {
		item := Item{Kind: Field}
		if s := describe.OfTerm(term); s != nil {
			item = c.callable(s)
			isFilter := term.Group == glossary.Filters || term.Group == glossary.DbtFilters || term.Group == glossary.Tests
			isClass := len(glossary.Group(term.Name+" class")) > 0 && term.Group == "modules.datetime"
			if args, ok := stringArguments[term.Name]; ok && item.Snippet != "" {
				item.Snippet = term.Name + strings.ReplaceAll(args, "'", c.quote())
			} else if isClass || isFilter && !strings.Contains(item.Snippet, "${") {
				item.Text, item.Snippet = "", ""
			}
		}
		item.Topic = Topic{Kind: symbol.Builtin, Name: term.Name, Owner: term.Group}
		return item
	})
}

// members completes what follows a dot.
func (c *completion) members(owner syntax.Expr) {
	switch m := c.Meaning(c.view, owner); {
	case m.Kind == symbol.Package:
		c.macros(m.Name)
		return
	case m.Kind == symbol.Variable && m.Local.Binder == symbol.ByImport:
		c.exports(m.Local.From, true)
		return
	}
	shape := describe.ShapeOf(c.view, c.Cursor, owner)
	for _, f := range shape.Fields {
		if symbol.WordAt(f.Name, 0).End == len(f.Name) {
			c.field(shape, f)
		}
	}
	c.terms(local, shape.Group)
	if shape.Group == "adapter" {
		for _, name := range c.project.Config.Adapter.Members() {
			c.offer(name, obscure, func() Item { return Item{Kind: Function} })
		}
	}
}

// field offers a key. Those of `target` that every warehouse has come first, in the glossary's order.
func (c *completion) field(shape describe.Shape, f describe.Field) {
	distance, topic := local-1, Topic{}
	if i := slices.IndexFunc(glossary.Group(shape.Group), func(t glossary.Term) bool { return t.Name == f.Name && t.Signature == "" }); i >= 0 {
		distance, topic = expected+i, Topic{Kind: symbol.Builtin, Name: f.Name, Owner: shape.Group}
	}
	c.offerNext(f.Name, distance, func() Item { return Item{Kind: Field, Detail: f.Value, Topic: topic} })
}

// exports offers what another template defines at its top level.
func (c *completion) exports(path string, toCall bool) {
	d := symbol.FindTemplate(c.view, c.Document, path)
	if d == nil {
		return
	}
	for _, l := range symbol.In(d).Locals {
		if !l.TopLevel || l.Binder == symbol.ByImport || strings.HasPrefix(l.Name, "_") {
			continue
		}
		c.offer(l.Name, expected, func() Item {
			item := Item{Kind: Variable}
			if l.Binder == symbol.ByMacro {
				item = c.macro(l.Name, d.File, l.Def)
			}
			if item.Topic = (Topic{Kind: symbol.Export, Name: l.Name, Owner: path}); !toCall {
				item.Text, item.Snippet = "", ""
			}
			return item
		})
	}
}
