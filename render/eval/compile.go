package eval

import (
	"fmt"
	"sync"

	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// An expr or a stmt is compiled code. Each error that it returns has its place.
type (
	expr func(a *activation) (value.Value, error)
	stmt func(a *activation) error
)

// program is a compiled template, macro or expression.
type program struct {
	template *syntax.Template
	root     *function
	// result is the code of an expression, and macro that of a macro.
	result expr
	macro  *macroCode
	blocks []*blockCode
	// extends tells that the template has such a tag.
	extends bool
	// err keeps the program from running at all.
	err *source.Problem
	// hostFilters are filters that are not built in, where Jinja wants them to exist before it runs anything.
	hostFilters []*source.Problem
}

// function is code that runs with its own slots: a template, macro, call block, named block or recursive loop.
type function struct {
	outer *function
	slots int
	body  stmt
}

// activation is one run of a function.
type activation struct {
	t     *Thread
	slots []value.Value
	// outer is the run of the function around this one's definition.
	outer *activation
	env   *environment
}

func (t *Thread) activate(f *function, outer *activation, env *environment) *activation {
	return &activation{t: t, slots: make([]value.Value, f.slots), outer: outer, env: env}
}

// admit returns the error that keeps the program from running on this thread.
func (t *Thread) admit(p *program) error {
	if p.err != nil {
		return t.problem(*p.err, nil)
	}
	for _, wanted := range p.hostFilters {
		if t.config.Filters[wanted.Name] == nil {
			return t.problem(*wanted, nil)
		}
	}
	return nil
}

// compiler turns one tree into a program.
type compiler struct {
	*program
	file *source.File
	fn   *function
	// level is the innermost scope, and symbols the innermost symbol of each name.
	level   *level
	symbols map[string]*symbol
	mode
	// cost counts the nodes of the current body, which pays for them all when it starts.
	cost  int
	depth int
	// shared counts the variables of all snapshots for other templates.
	shared int
	places []source.Location
}

// mode is what the statements around some code mean for it.
type mode struct {
	// conditional defers the fault of an unknown filter until it is reached.
	conditional bool
	// top makes assignments visible to blocks and importers.
	top bool
	// yields tells that output is dropped once the template has extended another.
	yields bool
	escape escaping
}

var symbolTables = sync.Pool{New: func() any { return map[string]*symbol{} }}

// compile runs build with a fresh compiler, unless there is a syntax error.
func compile(tmpl *syntax.Template, err *source.Problem, build func(c *compiler)) *program {
	p := &program{template: tmpl, err: err, root: &function{}}
	if err == nil {
		symbols := symbolTables.Get().(map[string]*symbol)
		build(&compiler{program: p, file: tmpl.File, fn: p.root, symbols: symbols})
		clear(symbols)
		symbolTables.Put(symbols)
	}
	return p
}

func programOf(tmpl *syntax.Template) *program {
	return tmpl.Compiled.Get(func() any {
		return compileProgram(tmpl, tmpl.Body, errorWithin(tmpl, tmpl.Span))
	}).(*program)
}

func compileProgram(tmpl *syntax.Template, body []syntax.Stmt, err *source.Problem) *program {
	return compile(tmpl, err, func(c *compiler) {
		c.extends = hasExtends(body)
		c.root.body = c.templateBody(body, mode{top: true, yields: c.extends}, nil)
	})
}

func compileExpr(tmpl *syntax.Template, e syntax.Expr) *program {
	span := e.Extent()
	if len(tmpl.Body) == 1 {
		if whole, ok := tmpl.Body[0].(*syntax.Output); ok && whole.Value == e {
			span = tmpl.Span
		}
	}
	return compile(tmpl, errorWithin(tmpl, span), func(c *compiler) {
		c.open(mode{})
		c.scanExpr(e)
		c.result = c.expr(e)
	})
}

// errorWithin returns the first error that spoils the span. A limit spoils all of a template.
func errorWithin(tmpl *syntax.Template, span source.Span) *source.Problem {
	for i, e := range tmpl.Errors {
		if e.Code == CodeLimit || span == tmpl.Span || span.Start <= e.At.Start && e.At.Start < span.End {
			return &tmpl.Errors[i]
		}
	}
	return nil
}

func spanOf(body []syntax.Stmt) source.Span {
	return source.Span{Start: body[0].Extent().Start, End: body[len(body)-1].Extent().End}
}

func hasExtends(body []syntax.Stmt) bool {
	for _, s := range body {
		switch s := s.(type) {
		case *syntax.Extends:
			return true
		case *syntax.If:
			for _, b := range s.Branches {
				if hasExtends(b.Body) {
					return true
				}
			}
		}
	}
	return false
}

// nested compiles a function within the current one.
func (c *compiler) nested(build func() stmt) *function {
	f := &function{outer: c.fn}
	c.fn = f
	f.body = build()
	c.fn = f.outer
	return f
}

// at returns a place that compiled code can point to without allocating.
func (c *compiler) at(span source.Span) *source.Location {
	if len(c.places) == cap(c.places) {
		c.places = make([]source.Location, 0, min(2*cap(c.places)+8, 128))
	}
	c.places = append(c.places, c.file.At(span))
	return &c.places[len(c.places)-1]
}

// refuse keeps the program from running.
func (c *compiler) refuse(span source.Span, code, name, format string, args ...any) {
	if c.err == nil {
		c.err = &source.Problem{At: c.file.At(span), Code: code, Name: name, Message: fmt.Sprintf(format, args...)}
	}
}

// body compiles statements that run one after another.
func (c *compiler) body(list []syntax.Stmt) stmt {
	if len(list) == 0 {
		return nothing
	}
	outerCost := c.cost
	c.cost = len(list)
	code := make([]stmt, 0, len(list))
	for _, s := range list {
		if compiled := c.stmt(s); compiled != nil {
			code = append(code, compiled)
		}
	}
	cost, at := c.cost, c.at(list[0].Extent())
	c.cost = outerCost
	return func(a *activation) error {
		a.t.site = at
		if err := a.t.step(cost); err != nil {
			return err
		}
		return runAll(a, code)
	}
}

func nothing(*activation) error { return nil }
