package eval

import (
	"errors"
	"io/fs"
	"strings"

	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// environment is what the code of one template shares, with that of the templates that it extends.
type environment struct {
	scope   Scope
	lenient bool
	// vars holds the top-level variables, if blocks or an importer may ask for them,
	// and public tells those that an importer may.
	vars   Names
	public map[string]bool
	// blocks lists the versions of each named block, from the most derived template up.
	blocks map[string][]*blockCode
	// parent is the template to render once the running one has finished, and parentAt the tag that chose it.
	parent   *program
	parentAt *source.Location
}

func (env *environment) keepVars() {
	if env.vars == nil {
		env.vars, env.public = Names{}, map[string]bool{}
	}
}

// runProgram writes a template's output, and then that of the templates that it extends.
func (t *Thread) runProgram(p *program, env *environment) error {
	if err := t.admit(p); err != nil {
		return err
	}
	if p.extends || len(p.blocks) > 0 {
		env.keepVars()
		env.addBlocks(p)
	}
	outer := t.autoescape
	t.autoescape = false
	err := t.runRoot(p, env)
	t.autoescape = outer
	if err == nil {
		return t.halt
	}
	return err
}

func (t *Thread) runRoot(p *program, env *environment) error {
	if err := t.descend(); err != nil {
		return err
	}
	defer t.ascend()
	if err := t.step(1 + p.root.slots/8 + len(p.blocks)); err != nil {
		return err
	}
	err := p.root.body(t.activate(p.root, nil, env))
	if err != nil || env.parent == nil {
		return err
	}
	p, env.parent = env.parent, nil
	t.site = env.parentAt
	t.pushFrame(sourcemap.Include, env.parentAt, p.name())
	defer t.popFrame()
	return t.runRoot(p, env)
}

func (p *program) name() string {
	path := p.template.File.Path
	return path[strings.LastIndexAny(path, `/\`)+1:]
}

// templateBody compiles the top level of a template, or the named block.
func (c *compiler) templateBody(body []syntax.Stmt, m mode, block *blockCode) stmt {
	special := func(name string) int {
		if len(body) == 0 || !syntax.Reads(body, c.file.At(spanOf(body)).Text(), name) {
			return -1
		}
		return c.declare(name).slot
	}
	c.open(m)
	self, super := special("self"), -1
	if block != nil {
		super = special("super")
	}
	c.scan(body, false)
	// A macro that is called from a block must not see what other templates have assigned since its own started.
	symbols := c.level.symbols
	for _, s := range symbols {
		s.settled = true
	}
	code := c.body(body)
	c.close()
	return func(a *activation) error {
		if len(a.env.vars) > 0 {
			for _, s := range symbols {
				if s.fromHost {
					a.slots[s.slot] = a.env.vars[s.name]
				}
			}
		}
		if self >= 0 {
			a.slots[self] = &templateRef{a.env}
		}
		if super >= 0 {
			a.slots[super] = a.env.super(block)
		}
		return code(a)
	}
}

// load returns the template that an expression names, or the first that exists of a list, if several are allowed.
func (t *Thread) load(v value.Value, several bool, at *source.Location) (*program, error) {
	names := []value.Value{v}
	switch v := v.(type) {
	case *value.Undefined:
		return nil, v.Err()
	case *value.List, *value.Tuple:
		if several {
			names, _ = value.Elements(t, v) // a list always has them
		}
	case value.NoneType:
		if several {
			names = nil
		}
	}
	for _, candidate := range names {
		name, ok := value.AsString(candidate)
		if !ok && !value.IsUndefined(candidate) {
			return nil, value.Errorf("TypeError", "the name of a template must be a string, not %s", candidate.Type())
		}
		if t.config.Loader == nil {
			return nil, errors.New("other templates cannot be included, imported or extended here")
		}
		if !ok {
			continue
		}
		// Finding a file costs far more than a step.
		if err := t.step(100); err != nil {
			return nil, err
		}
		tmpl, err := t.config.Loader(name.Text, at.File)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if tmpl != nil {
			return programOf(tmpl), nil
		}
	}
	return nil, notFound{value.Abbreviate(v, 200)}
}

type notFound struct{ name string }

func (e notFound) Error() string { return "there is no template " + e.name + ": check its path" }

func (notFound) Unwrap() error { return fs.ErrNotExist }

// runIncluded runs a template in a frame of its own.
func (t *Thread) runIncluded(p *program, env *environment, tag *source.Location) error {
	t.site = tag
	t.pushFrame(sourcemap.Include, tag, p.name())
	defer t.popFrame()
	return t.runProgram(p, env)
}

func (c *compiler) include(s *syntax.Include) stmt {
	x, at, tag := c.keyExpr(s.Template), c.at(s.Template.Extent()), c.at(s.Span)
	var locals func(*activation) Scope
	if s.WithContext {
		locals = c.locals()
	}
	return func(a *activation) error {
		t := a.t
		name, err := x(a)
		if err != nil {
			return err
		}
		t.site = at
		if u := value.FindUnknown(name); u != nil {
			return t.print(u.Derive(t, "<include ", ">"), at, tag)
		}
		p, err := t.load(name, true, at)
		switch {
		case s.IgnoreMissing && errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return t.fail(at, err)
		case s.WithContext:
			return t.runIncluded(p, &environment{scope: locals(a), lenient: a.env.lenient}, tag)
		}
		m, err := a.importModule(p, nil, tag)
		if err != nil {
			return err
		}
		return t.print(m.text.value(false), at, tag)
	}
}

// module compiles the import of a template. Its value is a *module or an unknown.
func (c *compiler) module(template syntax.Expr, withContext bool, tagSpan source.Span) expr {
	x, at, tag := c.keyExpr(template), c.at(template.Extent()), c.at(tagSpan)
	locals := func(*activation) Scope { return nil }
	if withContext {
		locals = c.locals()
	}
	return func(a *activation) (value.Value, error) {
		name, err := x(a)
		if err != nil || value.IsUnknown(name) {
			return name, err
		}
		a.t.site = at
		p, err := a.t.load(name, false, at)
		if err != nil {
			return nil, a.t.fail(at, err)
		}
		m, err := a.importModule(p, locals(a), tag)
		if err != nil {
			return nil, err
		}
		return m, nil
	}
}

// importModule runs a template for its definitions. Without a scope it runs once for the thread.
func (a *activation) importModule(p *program, scope Scope, tag *source.Location) (*module, error) {
	t := a.t
	if m := t.modules[p.template]; m != nil && scope == nil {
		return m, nil
	}
	m := &module{name: p.name(), env: &environment{scope: scope, lenient: a.env.lenient}}
	m.env.keepVars()
	outer := t.startCapture()
	err := t.runIncluded(p, m.env, tag)
	if m.text = t.endCapture(outer); err == nil && scope == nil {
		if t.modules == nil {
			t.modules = map[*syntax.Template]*module{}
		}
		t.modules[p.template] = m
	}
	return m, err
}

func (c *compiler) fromImport(s *syntax.FromImport) stmt {
	binders := make([]binder, len(s.Names))
	for i, name := range s.Names {
		binders[i] = c.variable(name.Target.Name, name.Target.Span, false)
	}
	c.cost += len(binders)
	return assignment(c.module(s.Template, s.WithContext, s.Span), func(a *activation, m value.Value) error {
		for i, name := range s.Names {
			v, _ := value.OwnAttr(a.t, m, name.Name) // neither a module nor an unknown fails
			if v == nil {
				hint := "the template '" + m.(*module).name + "' does not define '" + name.Name + "'"
				v = &value.Undefined{Name: name.Name, Hint: hint, Lenient: a.env.lenient}
			}
			if err := binders[i](a, v); err != nil {
				return err
			}
		}
		return nil
	})
}

// module is an imported template.
type module struct {
	name string
	env  *environment
	text captured
}

// Type implements value.Value.
func (*module) Type() string { return "TemplateModule" }

// Attr implements value.HasAttrs.
func (m *module) Attr(_ value.Thread, name string) (value.Value, error) {
	if !m.env.public[name] {
		return nil, nil
	}
	return m.env.vars[name], nil
}

// Str implements value.Printable.
func (m *module) Str() string { return m.text.text.String }

// Repr implements value.Printable.
func (m *module) Repr() string { return "<TemplateModule '" + m.name + "'>" }
