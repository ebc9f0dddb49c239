package complete

import (
	"slices"
	"strings"

	"dbtls/analysis/describe"
	"dbtls/analysis/glossary"
	"dbtls/analysis/symbol"
	"dbtls/render/dbt"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// argumentNames offers the parameters of a call that have no argument yet, and reports whether nothing else can stand there.
func (c *completion) argumentNames(callee syntax.Node, arg *syntax.Arg) (onlyNames bool) {
	args, signatures := describe.Callee(c.view, c.Cursor, callee)
	if len(signatures) == 0 || args.Parens.Len() == 0 {
		return false
	}
	s, equals := signatures[0], "="
	if arg.Name != "" {
		equals = ""
	}
	given := map[string]bool{}
	for i, other := range args.Args {
		switch {
		case other == arg:
		case other.Name != "":
			given[other.Name], onlyNames = true, onlyNames || other.Start < arg.Start
		case other.Start < arg.Start && i < len(s.Parameters):
			given[s.Parameters[i].Name] = true
		}
	}
	if s.Name == "config" {
		c.configKeys(given, "", equals)
		return true
	}
	_, takesNames := stringArguments[s.Name]
	for _, p := range s.Parameters {
		// dbt's own functions take their names by position.
		if given[p.Name] || p.Stars > 0 || takesNames && (p.Name != "v" && p.Name != "default" || arg == args.Args[0]) {
			continue
		}
		c.offerNext(p.Name, expected, func() Item { return parameter(p, equals) })
	}
	return onlyNames
}

func parameter(p describe.Parameter, suffix string) Item {
	item := Item{Label: p.Name + strings.TrimSuffix(suffix, ": "), Text: p.Name + suffix, Kind: Argument, Detail: p.Type, Doc: p.Doc()}
	if p.Default != "" {
		item.Detail = strings.TrimSpace(p.Type + " = " + p.Default)
	}
	return item
}

// configKeys offers the keys that are not given yet, between a prefix and a suffix.
func (c *completion) configKeys(given map[string]bool, prefix, suffix string) {
	groups := describe.ConfigGroups(c.view, c.Cursor)
	// The keys of every warehouse come first, but a warehouse's own word on one of them counts.
	for _, group := range slices.Concat(groups[max(len(groups)-3, 0):], groups) {
		for _, key := range glossary.Group(group) {
			if !given[key.Name] {
				c.offerNext(prefix+key.Name, expected, func() Item {
					item := parameter(describe.Parameter{Name: prefix + key.Name}, suffix)
					item.Topic = Topic{Kind: symbol.Builtin, Name: key.Name, Owner: glossary.Find(key.Name, groups...)[0].Group}
					return item
				})
			}
		}
	}
}

// inString completes the text of a string.
func (c *completion) inString(s *syntax.String) {
	start := s.Inner.Start + c.Fragment.Base
	if start > c.span.Start || strings.ContainsAny(c.text[start:c.offset], "\r\n") {
		return
	}
	rest := c.restOfLine()
	end := strings.IndexAny(rest, "'\"\\(){}%, \t")
	if end < 0 {
		end = len(rest)
	}
	c.replace(source.Span{Start: start, End: c.span.End + end})
	quote := c.Fragment.Template.File.Text[s.Start : s.Start+1]
	o := c.marked()
	if tail, _, found := strings.Cut(c.restOfLine(), quote); !found || strings.ContainsAny(tail, "(){}%,=") {
		c.close = quote + c.closers(o)
	} else if !strings.HasSuffix(tail, `\`) {
		c.replace(source.Span{Start: start, End: c.span.End + len(tail)})
	}
	if o != nil {
		c.names(o)
	}
	c.values()
}

// closers returns what a call and its tag lack after their last name, when the string of that name is not closed either.
func (c *completion) closers(o *symbol.Occurrence) string {
	call, inCall := c.Up(2).(*syntax.Call)
	after := c.after()
	if o == nil || !inCall || o.Kind == symbol.Source || o.Kind == symbol.Package || after != "" && strings.Contains("),~+", after[:1]) {
		return ""
	}
	output, isWhole := c.Up(3).(*syntax.Output)
	if isWhole && output.Value == syntax.Expr(call) && !c.Fragment.Bare && !strings.HasPrefix(strings.TrimLeft(after, "-"), "}") {
		return ") }}"
	}
	return ")"
}

// values offers what the string or name at the cursor is known to be one of.
func (c *completion) values() {
	switch parent := c.Up(1).(type) {
	case *syntax.Arg:
		c.argumentValues(c.Up(2), parent)
	case *syntax.Index:
		if parent.Key == c.Up(0) {
			for _, f := range describe.ShapeOf(c.view, c.Cursor, parent.X).Fields {
				c.offerNext(f.Name, expected, func() Item { return c.name(f.Name, Field, f.Value, Topic{}) })
			}
		}
	case *syntax.Compare:
		c.compared(parent)
	case *syntax.List, *syntax.Tuple:
		if comparison, ok := c.Up(2).(*syntax.Compare); ok {
			c.compared(comparison)
		}
	}
}

func (c *completion) compared(comparison *syntax.Compare) {
	if c.project == nil {
		return
	}
	switch config := c.project.Config; syntax.DottedName(comparison.Operands[0]) {
	case "target.name":
		c.choices(slices.Concat([]string{config.TargetName}, config.Targets, config.ForeignTargets)...)
	case "target.type":
		c.choices(append([]string{config.Adapter.Type}, warehouses...)...)
	}
}

func (c *completion) argumentValues(callee syntax.Node, arg *syntax.Arg) {
	args, signatures := describe.Callee(c.view, c.Cursor, callee)
	if len(signatures) == 0 {
		return
	}
	s := signatures[0]
	i := s.Index(slices.Index(args.Args, arg), arg.Name)
	if s.Name == "config" {
		c.configValues(arg.Name)
	}
	if i < 0 {
		return
	}
	_, isFilter := callee.(*syntax.Filter)
	switch p := s.Parameters[i]; {
	case isFilter && p.Name == "filter":
		c.termNames(describe.FilterGroups(c.Document)...)
	case isFilter && p.Name == "test":
		c.termNames(glossary.Tests)
	case i == 0 && (c.isIn("config.get") || c.isIn("config.require")):
		c.termNames(describe.ConfigGroups(c.view, c.Cursor)...)
	case arg.Name != "" && (strings.EqualFold(p.Default, "true") || strings.EqualFold(p.Default, "false")):
		c.choices("true", "false")
	default:
		for _, term := range glossary.Find(p.Name, glossary.Parameters) {
			c.choices(term.Values...)
		}
	}
}

func (c *completion) termNames(groups ...string) {
	for _, group := range groups {
		for _, term := range glossary.Group(group) {
			c.offerNext(term.Name, expected, func() Item {
				return c.name(term.Name, Value, term.Signature, Topic{Kind: symbol.Builtin, Owner: group})
			})
		}
	}
}

func (c *completion) configValues(key string) {
	for _, term := range glossary.Find(key, describe.ConfigGroups(c.view, c.Cursor)...) {
		c.choices(term.Values...)
	}
	switch key {
	case "materialized":
		c.eachMacro("", func(m *dbt.Macro, namespace, _ string, _ int) {
			if m.Def.Tag == "materialization" && namespace != "dbt" {
				c.choices(m.Def.Name)
			}
		})
	case "group":
		for _, e := range c.project.Entries(c.view.Reader, "groups") {
			c.choices(e.Name)
		}
	}
}

// choices offers fixed values. A boolean takes no quotes, and so is not offered within them.
func (c *completion) choices(values ...string) {
	_, inString := c.Up(0).(*syntax.String)
	for _, v := range values {
		if v != "true" && v != "false" {
			c.offerNext(v, expected, func() Item { return c.name(v, Value, "", Topic{}) })
		} else if !inString {
			c.keywords(expected, v)
		}
	}
}
