package check

import (
	"fmt"
	"slices"
	"strings"

	"dbtls/analysis/check/repair"
	"dbtls/analysis/patch"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/eval"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// mild has the problems that do not show the user's files to be broken.
var mild = map[Code]Severity{MissingEnvVar: Information, LimitExceeded: Warning, "missing-package": Warning, "ignored-vars": Warning}

func severityOf(code Code) Severity { return max(mild[code], Error) }

// problemsOf returns the faults that a render met on its way.
func (c *checker) problemsOf(r *workspace.Render) []fault {
	var faults []fault
	add := func(p source.Problem, frame *sourcemap.Frame, guessed bool) {
		faults = append(faults, fault{Finding: c.explain(p, frame), evidence: pieceAt(p.At, frame), stops: true, certain: !guessed})
	}
	for _, p := range r.Problems {
		// The first pass is not rendered again, so a fault that follows one of its guesses cannot be tested.
		if !p.Guessed || len(r.Log.Guesses) > 0 && (r.Parsed == nil || !slices.Contains(r.Parsed.Problems, p)) {
			add(p.Problem, p.Frame, p.Guessed)
		}
	}
	if r.Err != nil {
		add(r.Err.Problem, r.Err.Frame, r.Err.Guessed)
	}
	for _, use := range r.Log.Undefined[:min(len(r.Log.Undefined), maxFaults)] {
		if f, ok := c.explainUndefined(use); ok {
			faults = append(faults, fault{Finding: f, evidence: pieceAt(use.At, use.Frame), certain: !use.Guessed})
		}
	}
	return faults
}

// explain turns a problem into a finding, with the calls that led to it and what may have been meant.
func (c *checker) explain(p source.Problem, frame *sourcemap.Frame) Finding {
	code := Code(p.Code)
	if literal := c.curliesIn(p); literal != nil {
		f := c.locate(p.At.File.At(literal.Span), frame, "the string is here")
		f.Code, f.Severity, f.proposals = NestedCurlies, Error, c.templates.Unnest(p.At.File, literal)
		f.Message = "Jinja does not evaluate curlies inside a string, so " + brief(p.Message, 200)
		return f
	}
	f := c.locate(p.At, frame, "the error is here")
	f.Code, f.Severity, f.Message = code, severityOf(code), brief(p.Message, 400)
	switch code {
	case UnknownRef, UnknownSource, DisabledRef, MissingVar:
		f.name = p.Name
	case HiddenRef:
		f.name, f.proposals = p.Name, c.declare(p)
	case UnknownMacro:
		// Python's words for it speak of dicts and attributes.
		if name := syntax.DottedName(c.exprAt(p.At)); c.isPackageName(p.At, name) {
			f.Message = fmt.Sprintf("there is no package named '%s'", name)
			if c.offer(&f, c.nameIn(p.At, name), c.namesAt(p.At)); len(f.proposals) == 0 || !f.proposals[0].Preferred {
				f.Message, f.proposals = fmt.Sprintf("there is no package named '%s': add it to packages.yml and run `dbt deps`", name), nil
			}
			p.Name = ""
		} else if name != "" && c.isMacroName(p.At.File, name) {
			f.Message = fmt.Sprintf("there is no macro named '%s'", name)
		} else if name != "" {
			f.Code = UndefinedName // It is a variable without a value, or a method that a value lacks.
		}
	}
	c.suggest(&f, p)
	if !c.isOwn(p.At) {
		f.Message += callChain(frame)
	}
	return f
}

// exprAt returns the innermost expression that covers a location, or nil.
func (c *checker) exprAt(at source.Location) syntax.Expr {
	return syntax.Innermost[syntax.Expr](c.templates.Path(at))
}

// isMacroName reports whether a dotted name is a bare one or one in a package, and no variable of the file.
func (c *checker) isMacroName(f *source.File, dotted string) bool {
	namespace, _, qualified := strings.Cut(dotted, ".")
	if boundIn(c.templates(f))[namespace] {
		return false
	}
	return !qualified || c.project != nil && (namespace == "dbt" || c.project.Config.Package(namespace) != nil)
}

// isPackageName reports whether an unknown name is used as a package is, in a call such as `name.macro()`.
func (c *checker) isPackageName(at source.Location, name string) bool {
	call := syntax.Innermost[*syntax.Call](c.templates.Path(at))
	if call == nil || name == "" || c.project == nil || !c.isMacroName(at.File, name) {
		return false
	}
	attr, ok := call.Fn.(*syntax.Attr)
	return ok && attr.X.Extent() == at.Span && !strings.Contains(name, ".")
}

// curliesIn returns the string that a name with curlies in it was written as, or nil.
func (c *checker) curliesIn(p source.Problem) (literal *syntax.String) {
	if strings.Contains(p.Name, "{{") {
		c.inspectAt(p.At, func(n syntax.Node) {
			if s, ok := n.(*syntax.String); ok && literal == nil && strings.Contains(s.Value, "{{") {
				literal = s
			}
		})
	}
	return literal
}

// inspectAt visits the innermost node that covers a location, and all that is in it.
func (c *checker) inspectAt(at source.Location, visit func(syntax.Node)) {
	if path := c.templates.Path(at); len(path) > 1 {
		syntax.Inspect(path[len(path)-1], func(n syntax.Node) bool { visit(n); return true })
	}
}

// declare proposes the comment that shows a hidden ref to dbt's first pass.
func (c *checker) declare(p source.Problem) []patch.Fix {
	_, rest, _ := strings.Cut(p.Message, "depends_on: {{ ")
	call, _, ok := strings.Cut(rest, " }}")
	if !ok || c.template == nil {
		return nil
	}
	offset := 0
	if block := syntax.Innermost[*syntax.Macro](c.templates.Path(p.At)); p.At.File == c.file && block != nil && block.Tag == dbt.Snapshot {
		offset = block.Open.End
	}
	return repair.DependsOn(c.file, offset, call)
}

// explainUndefined tells a slip from a template that relies on an absent value being empty.
func (c *checker) explainUndefined(use eval.Undefined) (Finding, bool) {
	u := use.Value
	if u.Hint != "" || use.At.File == nil || use.At.File != c.file && !c.isEditable(use.At.File) {
		return Finding{}, false
	}
	name := c.nameIn(use.At, u.Name)
	if name.File == nil {
		return Finding{}, false
	}
	f := c.locate(name, use.Frame, "the name is here")
	f.Code, f.Severity = UndefinedName, Warning
	if u.Owner != nil {
		// An absent key is a slip only if it is close to one that is there, and no other dict is given it.
		f.Message = fmt.Sprintf("there is no key '%s', so %s counts as empty", u.Name, quoted(use.At))
		if c.offer(&f, name, keysOf(u.Owner)); len(f.proposals) == 0 || !f.proposals[0].Preferred || strings.Count(name.File.Text, u.Name) > 1 {
			return Finding{}, false
		}
	} else {
		// A variable that only some branch sets, or a parameter that a call leaves out, is empty on purpose.
		if c.isOptional(name) {
			return Finding{}, false
		}
		f.Message = fmt.Sprintf("nothing defines '%s', so it counts as empty", u.Name)
		c.offer(&f, name, c.namesAt(name))
	}
	if !c.isOwn(name) {
		f.Message += callChain(use.Frame)
	}
	return f, true
}

func keysOf(owner value.Value) []string {
	var keys []string
	if d, ok := owner.(*value.Dict); ok {
		for key := range d.All() {
			keys = append(keys, value.Str(key))
		}
	}
	return keys
}

// isOptional reports whether some statement that the name can see would bind it, were it reached.
// A `set` inside a loop is not such a one for a use after the loop, which is a common surprise.
func (c *checker) isOptional(use source.Location) (optional bool) {
	path := c.templates.Path(use)
	scope := path[0]
	if m := syntax.Innermost[*syntax.Macro](path); m != nil {
		scope = m
	}
	syntax.Inspect(scope, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.For, *syntax.With, *syntax.CallBlock, *syntax.Macro:
			return n.Extent().Covers(use.Span)
		case *syntax.Name:
			optional = optional || n.Binds && n.Name == use.Text() && n.Start < use.Start
		}
		return !optional
	})
	return optional
}
