package check

import (
	"fmt"
	"slices"
	"strings"

	"dbtls/analysis/check/repair"
	"dbtls/analysis/patch"
	"dbtls/analysis/sql"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
)

// findCurlies finds the tags that reach the SQL because they were written inside a Jinja string.
func (o *output) findCurlies(opener, closer string) {
	text := o.text.String
	for at := 0; ; at += 2 {
		i := strings.Index(text[at:], opener)
		if i < 0 {
			return
		}
		at += i
		token, _ := o.script.TokenAt(at)
		if s := o.text.At(at); token.Kind == sql.LineComment || token.Kind == sql.BlockComment || s.Kind != sourcemap.Literal || s.Printer == nil {
			continue
		}
		path := o.templates.Path(o.text.Origin(at))
		literal := syntax.Innermost[*syntax.String](path)
		if literal == nil {
			continue
		}
		inner, tags := repair.Nested(literal)
		length := strings.Index(text[at:min(at+len(literal.Value), len(text))], closer)
		if inner == nil || length < 0 {
			continue
		}
		p := o.piece(source.Span{Start: at, End: at + length + len(closer)})
		if token.Kind != sql.String {
			o.garbled = append(o.garbled, p.Span)
		} else if _, alone := path[len(path)-2].(*syntax.Output); alone || !o.meansSomething(p.From.File, tags) {
			// An SQL string may hold a template for another program, and printing a string is the way to escape one.
			continue
		}
		at, p.Printer = p.End-2, nil // The fault is in the string, wherever it is printed.
		file := p.From.File
		if slices.ContainsFunc(o.faults, func(f fault) bool { return f.Code == NestedCurlies && file.At(literal.Span).Holds(f.origin) }) {
			continue
		}
		o.add(NestedCurlies, Error, []repair.Piece{p}, func(f *Finding) {
			f.Message = fmt.Sprintf("Jinja does not evaluate curlies inside a string%s, so `%s` reaches the SQL as it is", o.inMacro(p.From, p.Frame), brief(p.Text, 40))
			f.proposals = o.templates.Unnest(file, literal)
		})
	}
}

// meansSomething reports whether tags in a string name things that the template has, and so were meant for Jinja.
func (c *checker) meansSomething(f *source.File, tags []*syntax.Output) (known bool) {
	for _, tag := range tags {
		syntax.Inspect(tag, func(n syntax.Node) bool {
			if name, ok := n.(*syntax.Name); ok && (c.isDefined(name.Name) || boundIn(c.templates(f))[name.Name]) {
				known = true
			}
			return !known
		})
	}
	return known
}

// checkCurlies reports a string with curlies in it where nothing renders it a second time.
func (c *checker) checkCurlies(e syntax.Expr, compared bool) {
	literal, ok := e.(*syntax.String)
	if !ok {
		return
	}
	if _, tags := repair.Nested(literal); len(tags) > 0 && (!compared || c.meansSomething(c.file, tags)) {
		var proposals []patch.Fix
		if c.meansSomething(c.file, tags) {
			proposals = c.templates.Unnest(c.file, literal)
		}
		c.reportIfNew(Finding{Code: NestedCurlies, Severity: Warning, At: c.file.At(literal.Span), proposals: proposals,
			Message: fmt.Sprintf("Jinja does not evaluate curlies inside a string, so %s is taken as it is written", quoted(c.file.At(literal.Span)))}, literal.Span)
	}
}

// verbatim has the functions that never render their first argument, and verbatimConfigs the like keys of config().
var (
	verbatim        = []string{"ref", "source", "var", "env_var", "run_query"}
	verbatimConfigs = []string{"alias", "schema", "database", "materialized", "unique_key", "enabled", "incremental_strategy"}
)

type setsKey struct{ *syntax.Template }

// valueOf returns what the file sets a variable to, if it does so just once, and otherwise the expression itself.
func (c *checker) valueOf(e syntax.Expr) syntax.Expr {
	name, ok := e.(*syntax.Name)
	if !ok {
		return e
	}
	values := source.Derive(c.file, setsKey{c.template}, func() map[string][]syntax.Expr {
		sets := map[string][]syntax.Expr{}
		syntax.Inspect(c.template, func(n syntax.Node) bool {
			if set, ok := n.(*syntax.Set); ok {
				target := syntax.DottedName(set.Target)
				sets[target] = append(sets[target], set.Value)
			}
			return true
		})
		return sets
	})[name.Name]
	if len(values) != 1 {
		return e
	}
	return values[0]
}
