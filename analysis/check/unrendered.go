package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"dbtls/analysis/check/repair"
	"dbtls/analysis/patch"
	"dbtls/analysis/spelling"
	"dbtls/render/dbt"
	"dbtls/render/filters"
	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// checkSyntax reports the file's syntax errors, and whether it is fit to be rendered.
func (c *checker) checkSyntax() bool {
	if c.template == nil || len(c.template.Errors) == 0 {
		return true
	}
	// The parser's words for curlies inside a tag speak of dicts, and do not help.
	var nested []repair.NestedTag
	if c.role != dbt.DocsFile {
		nested = repair.NestedTags(c.template)
	}
	for _, tag := range nested {
		at := c.file.At(tag.Fix.Edits[0].Span)
		c.report(Finding{Code: NestedCurlies, Severity: Error, At: at, proposals: []patch.Fix{tag.Fix},
			Message: fmt.Sprintf("%s is already inside a tag, where an expression takes no curlies", quoted(at))})
	}
	line := 0
	for _, p := range c.template.Errors {
		// One slip often confuses the rest of its line.
		at := c.file.LineAt(p.At.Start)
		severity := severityOf(Code(p.Code))
		// Of these files dbt parses only the blocks, and skims the rest.
		if (c.role == dbt.MacroFile || c.role == dbt.DocsFile) && !slices.ContainsFunc(c.template.Macros, func(m *syntax.Macro) bool { return m.Touches(p.At.Start) }) {
			if severity = Warning; c.role == dbt.DocsFile {
				continue
			}
		}
		if at != line && !slices.ContainsFunc(nested, func(tag repair.NestedTag) bool { return tag.Touches(p.At.Start) }) {
			c.report(Finding{Code: Code(p.Code), Severity: severity, At: p.At, Message: p.Message})
		}
		line = at
	}
	return false
}

// checkUnrendered reports what the template's text shows without a render: slips that Jinja lets pass,
// and wrong calls in macros and branches that no setting reached. As that code may never run, they are warnings.
func (c *checker) checkUnrendered() {
	if c.template == nil || c.role == dbt.DocsFile {
		return
	}
	syntax.Inspect(c.template, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Branch:
			c.checkCondition(n.Cond, n)
		case *syntax.Cond:
			c.checkCondition(n.Cond, n)
		case *syntax.For:
			c.checkCondition(n.Cond, n)
		case *syntax.Compare:
			for _, operand := range n.Operands {
				c.checkCurlies(operand, true)
				c.checkMethod(operand, n)
			}
		case *syntax.Call:
			c.checkCall(n)
		case *syntax.Filter:
			if c.project != nil && filters.Lookup(n.Name) == nil && !slices.Contains(filterNames(), n.Name) {
				c.warn(UnknownFilter, n.NameSpan, n.Span, fmt.Sprintf("there is no filter named '%s'", n.Name), filterNames())
			}
		case *syntax.Attr:
			if syntax.DottedName(n.X) == "loop" && !boundIn(c.template)["loop"] && !slices.Contains(loopFields, n.Name) {
				c.warn(UndefinedName, n.NameSpan, n.Span, fmt.Sprintf("`loop` has no '%s'", n.Name), loopFields)
			}
		}
		return true
	})
}

var loopFields = strings.Fields("index index0 revindex revindex0 first last length cycle depth depth0 previtem nextitem changed")

// warn reports a name, unless a render has already found a fault in the expression around it.
func (c *checker) warn(code Code, name, expression source.Span, message string, candidates []string) {
	f := Finding{Code: code, Severity: Warning, At: c.file.At(name), Message: message}
	c.offer(&f, f.At, candidates)
	c.reportIfNew(f, expression)
}

func (c *checker) reportIfNew(f Finding, expression source.Span) {
	if len(c.findings) < maxFaults && !slices.ContainsFunc(c.findings, func(o Finding) bool {
		return o.Code == f.Code && o.origin.File == c.file && o.origin.Start < expression.End && expression.Start < o.origin.End
	}) {
		c.report(f)
	}
}

// mayGuessName counts the names that are compared with all others, which a file could make slow.
func (c *checker) mayGuessName() bool {
	c.namesGuessed++
	return c.namesGuessed <= maxFaults
}

// checkCondition looks at the names whose truth decides a block.
func (c *checker) checkCondition(e syntax.Expr, block syntax.Node) {
	switch e := e.(type) {
	case *syntax.Paren:
		c.checkCondition(e.X, block)
	case *syntax.Unary:
		c.checkCondition(e.X, block)
	case *syntax.Logical:
		c.checkCondition(e.X, block)
		c.checkCondition(e.Y, block)
	case *syntax.Compare:
		if other, ok := e.Operands[len(e.Operands)-1].(*syntax.Const); ok && other.Value != value.None {
			c.checkCondition(e.Operands[0], block)
		}
	case *syntax.Name, *syntax.Attr:
		name := syntax.DottedName(e)
		if c.macro(name) != nil && !calls(block, name) {
			at := c.file.At(e.Extent())
			c.reportIfNew(Finding{Code: UncalledMacro, Severity: Warning, At: at, proposals: c.templates.Call(at),
				Message: fmt.Sprintf("`%s` is the macro itself, which always counts as true: call it as `%[1]s()`", name)}, at.Span)
		} else if variable, ok := e.(*syntax.Name); ok && c.isUndefined(name) && c.mayGuessName() {
			// Testing a name that may be absent is an idiom, so only a near miss counts.
			bound := append(slices.Collect(maps.Keys(boundIn(c.template))), "execute")
			if _, sure := spelling.Closest(name, bound); sure && len(name) > 4 {
				c.warn(UndefinedName, variable.Span, variable.Span, fmt.Sprintf("nothing defines '%s', so it counts as false", name), bound)
			}
		}
	}
}

// checkMethod finds a string's method that is compared with a text, as in `target.name.lower == 'dev'`.
func (c *checker) checkMethod(e syntax.Expr, in *syntax.Compare) {
	method, ok := e.(*syntax.Attr)
	if !ok || !slices.Contains([]string{"lower", "upper", "strip"}, method.Name) || !slices.ContainsFunc(in.Operands, func(e syntax.Expr) bool { return len(stringsIn(e)) > 0 }) {
		return
	}
	// Any other value may be a dict with such a key.
	if call, _ := method.X.(*syntax.Call); isTargetName(method.X, nil) || call != nil && syntax.DottedName(call.Fn) == "env_var" {
		at := c.file.At(method.Span)
		c.report(Finding{Code: UncalledMacro, Severity: Warning, At: at, proposals: c.templates.Call(at),
			Message: fmt.Sprintf("%s is the method itself, which equals no text: call it as `%s()`", quoted(at), method.Name)})
	}
}

// calls reports whether a block calls the name, so that testing it asks whether it exists.
func calls(block syntax.Node, name string) (found bool) {
	syntax.Inspect(block, func(n syntax.Node) bool {
		if call, ok := n.(*syntax.Call); ok && syntax.DottedName(call.Fn) == name {
			found = true
		}
		return !found
	})
	return found
}

// isUndefined reports whether it is sure that neither the file nor dbt gives a bare name a meaning.
func (c *checker) isUndefined(name string) bool {
	return c.project != nil && !c.project.Config.Root.Broken && !c.isDefined(name) &&
		!c.project.Builtin.Lacks(name) && !slices.Contains(c.project.Config.Missing, name)
}

func (c *checker) isDefined(name string) bool {
	if _, ok := slices.BinarySearch(contextNames(), name); ok && (c.project != nil || name == "loop") || c.template != nil && boundIn(c.template)[name] {
		return true
	}
	return c.macro(name) != nil || c.project != nil && (name == "dbt" || c.project.Config.Package(name) != nil)
}

func (c *checker) checkCall(call *syntax.Call) {
	name := syntax.DottedName(call.Fn)
	for i, arg := range call.Args {
		if c.project != nil && (i == 0 && slices.Contains(verbatim, name) || name == "config" && slices.Contains(verbatimConfigs, arg.Name)) {
			c.checkCurlies(c.valueOf(arg.Value), false)
		}
	}
	if def := c.macro(name); def != nil {
		c.checkArguments(call, name, def)
		return
	}
	// A macro may come with another warehouse's adapter or with the project that uses a package, so only a near miss counts.
	at := c.file.At(call.Fn.Extent())
	namespace, member, qualified := strings.Cut(name, ".")
	switch attr, _ := call.Fn.(*syntax.Attr); {
	case name == "" || c.project == nil:
		return
	case qualified && c.project.Config.Package(namespace) != nil && !boundIn(c.template)[namespace] && member == attr.Name && member != "get":
		at.Span = attr.NameSpan
	case qualified || !c.isUndefined(name):
		return
	}
	if !c.mayGuessName() {
		return
	}
	candidates := c.namesAt(at)
	if _, sure := spelling.Closest(at.Text(), candidates); sure && !strings.Contains(name, "__") {
		c.warn(UnknownMacro, at.Span, call.Fn.Extent(), fmt.Sprintf("there is no macro named '%s'", name), candidates)
	}
}

func (c *checker) checkArguments(call *syntax.Call, name string, def *syntax.Macro) {
	if def.Err != nil || def.Tag != "macro" || c.project != nil && c.isBuiltIn(def, name) {
		return
	}
	positional := 0
	for _, arg := range call.Args {
		switch {
		case arg.Stars > 0:
			return
		case arg.Name == "":
			if positional++; positional == len(def.Params)+1 && !def.Varargs {
				c.warn(MacroArguments, arg.Span, call.Span, fmt.Sprintf("macro %s takes at most %d arguments", name, len(def.Params)), nil)
			}
		case !def.Kwargs && !slices.Contains(parameters(def), arg.Name):
			c.warn(MacroArguments, arg.NameSpan, call.Span, fmt.Sprintf("macro %s has no parameter '%s'", name, arg.Name), parameters(def))
		}
	}
}

// isBuiltIn reports whether a definition is dbt's own, whose parameters depend on the version that runs.
func (c *checker) isBuiltIn(def *syntax.Macro, name string) bool {
	m := c.project.Macros(c.view.Reader).Get("dbt", strings.TrimPrefix(name, "dbt."))
	return m != nil && m.Def == def
}
