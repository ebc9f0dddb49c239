// Package eval renders Jinja templates as Jinja2 3.1 does, within budgets, and records where
// the output came from and what could not be known.
//
// A template or macro is compiled once to closures whose variables are numbered slots. Those
// are shared by all goroutines. What changes during a render lives in its Thread.
package eval

import (
	"cmp"
	"context"

	"dbtls/render/filters"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// Thread is one render, with all that it calls. It is not safe for concurrent use,
// but a host function may render on the thread that called it.
type Thread struct {
	ctx    context.Context
	config Config
	log    Log
	noted  map[noteKey]bool

	budget
	output
	// site is the expression that is being evaluated, and frames the way there.
	site       *source.Location
	frames     []frame
	autoescape bool
	// modules holds the templates that were imported without context, which run only once.
	modules map[*syntax.Template]*module
}

// Config is what a host sets for a render.
type Config struct {
	// Filters come before the built-in ones.
	Filters map[string]filters.Filter
	// Loader finds the template of an include, import or extends. For one that does not
	// exist it returns nil, with no error or one that wraps fs.ErrNotExist.
	Loader func(name string, from *source.File) (*syntax.Template, error)
	// Missing may give a value to a name that nothing defines. If it returns nil, the name is undefined.
	Missing func(t value.Thread, name string) value.Value
	// Lenient makes the undefined values of rendered templates lenient, but not those of NewMacro's macros.
	Lenient bool
	Limits  Limits

	// Map builds the provenance of the output. Without it, only text that holds unknowns has segments.
	Map bool
	// Trace fills the detailed parts of the Log.
	Trace bool

	// Guess tells which way the condition at a place goes when it is unknown. Without it, each is true.
	Guess func(at source.Location) bool
	// EmptyLoop tells the loops that are to run as if they had no items.
	EmptyLoop func(*syntax.For) bool
}

// Scope gives the names that a template does not define itself.
type Scope interface {
	// Lookup returns nil for a name that is not defined. The answer may be kept
	// until the macro or template that asked has finished.
	Lookup(t value.Thread, name string) (value.Value, error)
}

// Names is a Scope of fixed values.
type Names map[string]value.Value

// Lookup implements Scope.
func (n Names) Lookup(_ value.Thread, name string) (value.Value, error) { return n[name], nil }

var nowhere source.Location

// NewThread returns a thread with fresh budgets.
func NewThread(ctx context.Context, c Config) *Thread {
	c.Limits.Steps = cmp.Or(c.Limits.Steps, DefaultSteps)
	c.Limits.Depth = cmp.Or(c.Limits.Depth, DefaultDepth)
	c.Limits.Output = cmp.Or(c.Limits.Output, DefaultOutput)
	c.Limits.Bytes = cmp.Or(c.Limits.Bytes, DefaultBytes)
	return &Thread{ctx: ctx, config: c, site: &nowhere}
}

// Render renders a template. The scope may be nil. With an error it returns the text so far.
// The error is an *Error, the context's error, or a *Return that no macro took.
func (t *Thread) Render(tmpl *syntax.Template, scope Scope) (sourcemap.Text, error) {
	c, err := t.renderTemplate(tmpl, scope)
	return c.text, err
}

// RenderValue is Render for a result that goes back into a template:
// a value.String, or a *value.Unknown if an unknown was printed.
func (t *Thread) RenderValue(tmpl *syntax.Template, scope Scope) (value.Value, error) {
	c, err := t.renderTemplate(tmpl, scope)
	return c.value(false), err
}

// RenderNative is RenderValue, except that a template which prints one value and nothing else gives that value.
func (t *Thread) RenderNative(tmpl *syntax.Template, scope Scope) (value.Value, error) {
	c, err := t.renderTemplate(tmpl, scope)
	if c.writes == 1 && c.last != nil {
		return c.last, err
	}
	return c.value(false), err
}

func (t *Thread) renderTemplate(tmpl *syntax.Template, scope Scope) (captured, error) {
	return t.render(programOf(tmpl), scope)
}

type bodyKey struct {
	first *syntax.Stmt
	count int
}

// RenderBody renders some of a template's statements, such as the body of a definition, as if they were
// all of it. Syntax errors elsewhere in the template do not count.
func (t *Thread) RenderBody(tmpl *syntax.Template, body []syntax.Stmt, scope Scope) (sourcemap.Text, error) {
	if len(body) == 0 {
		return sourcemap.Text{}, nil
	}
	p := source.Derive(tmpl.File, bodyKey{&body[0], len(body)}, func() *program {
		return compileProgram(tmpl, body, errorWithin(tmpl, spanOf(body)))
	})
	c, err := t.render(p, scope)
	return c.text, err
}

func (t *Thread) render(p *program, scope Scope) (captured, error) {
	site := t.site
	defer func() { t.site = site }()
	outer := t.startCapture()
	t.whole, t.final = true, t.depth == 0
	err := t.runProgram(p, &environment{scope: scope, lenient: t.config.Lenient})
	return t.endCapture(outer), err
}

type exprKey struct{ expr syntax.Expr }

// Eval evaluates an expression of the template, all of whose names come from the scope.
func (t *Thread) Eval(tmpl *syntax.Template, e syntax.Expr, scope Scope) (value.Value, error) {
	p := source.Derive(tmpl.File, exprKey{e}, func() *program { return compileExpr(tmpl, e) })
	if err := t.admit(p); err != nil {
		return nil, err
	}
	site := t.site
	defer func() { t.site = site }()
	if err := t.descend(); err != nil {
		return nil, err
	}
	defer t.ascend()
	return p.result(t.activate(p.root, nil, &environment{scope: scope, lenient: t.config.Lenient}))
}

// Call implements value.Thread.
func (t *Thread) Call(fn value.Value, args value.Args) (value.Value, error) {
	switch fn := fn.(type) {
	case value.Callable:
		site := t.site
		v, err := fn.Call(t, args)
		t.site = site
		if v == nil && err == nil {
			v = value.None
		}
		return v, err
	case *value.Undefined:
		if fn.Lenient {
			return fn, nil
		}
		return nil, fn.Err()
	}
	return nil, value.Errorf("TypeError", "'%s' object is not callable", fn.Type())
}

// Site implements value.Thread.
func (t *Thread) Site() source.Location { return *t.site }

// Filter returns the host's filter of that name, else the built-in one, else nil.
func (t *Thread) Filter(name string) filters.Filter {
	if f := t.config.Filters[name]; f != nil {
		return f
	}
	return filters.Lookup(name)
}

// frame is a sourcemap.Frame that is only made if something asks for it.
type frame struct {
	kind          sourcemap.FrameKind
	at            *source.Location
	name          string
	index, length int
	made          *sourcemap.Frame
}

// Frame implements value.Thread.
func (t *Thread) Frame() *sourcemap.Frame {
	if n := len(t.frames); n > 0 && t.frames[n-1].made != nil {
		return t.frames[n-1].made
	}
	return t.frameAt(len(t.frames) - 1)
}

func (t *Thread) frameAt(i int) *sourcemap.Frame {
	if i < 0 {
		return nil
	}
	f := &t.frames[i]
	if f.made == nil {
		t.bytes += frameSize
		f.made = &sourcemap.Frame{Parent: t.frameAt(i - 1), Kind: f.kind, At: *f.at, Name: f.name, Index: f.index, Length: f.length}
	}
	return f.made
}

func (t *Thread) pushFrame(kind sourcemap.FrameKind, at *source.Location, name string) {
	if t.frames == nil {
		t.frames = make([]frame, 0, 8)
	}
	t.frames = append(t.frames, frame{kind: kind, at: at, name: name})
}

func (t *Thread) popFrame() { t.frames = t.frames[:len(t.frames)-1] }

// Descend implements value.Nester.
func (t *Thread) Descend() error { return t.descend() }

// Ascend implements value.Nester.
func (t *Thread) Ascend() { t.ascend() }

// NoteGuess implements value.Guesser.
func (t *Thread) NoteGuess(u *value.Unknown) { t.noteGuess(t.site, u, nil) }
