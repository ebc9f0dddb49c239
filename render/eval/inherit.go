package eval

import (
	"slices"

	"dbtls/render/syntax"
	"dbtls/render/value"
)

// blockCode is one template's version of a named block.
type blockCode struct {
	*function
	name string
}

func (env *environment) addBlocks(p *program) {
	if env.blocks == nil {
		env.blocks = map[string][]*blockCode{}
	}
	for _, b := range p.blocks {
		env.blocks[b.name] = append(env.blocks[b.name], b)
	}
}

func (c *compiler) extendsStatement(s *syntax.Extends) stmt {
	x, at, tag := c.keyExpr(s.Template), c.at(s.Template.Extent()), c.at(s.Span)
	return func(a *activation) error {
		t := a.t
		if a.env.parent != nil {
			return t.failf(tag, CodeRender, "", "a template can extend only one other: remove one {%% extends %%}")
		}
		name, err := x(a)
		if err != nil {
			return err
		}
		t.site = at
		if u, ok := name.(*value.Unknown); ok {
			// The template's own blocks are the best picture of its output.
			t.noteGuess(at, u, nil)
			return nil
		}
		p, err := t.load(name, false, at)
		if err == nil {
			err = t.admit(p)
		}
		if err != nil {
			return t.fail(at, err)
		}
		a.env.parent, a.env.parentAt = p, tag
		a.env.addBlocks(p)
		return nil
	}
}

// unlessExtended drops output that comes after the template has extended another.
func (c *compiler) unlessExtended(code stmt) stmt {
	if !c.yields {
		return code
	}
	return func(a *activation) error {
		if a.env.parent != nil {
			return nil
		}
		return code(a)
	}
}

func (c *compiler) block(s *syntax.Block) stmt {
	// A block sees none of the variables around it, except through its environment.
	own := &blockCode{name: s.Name}
	symbols := c.symbols
	c.symbols = map[string]*symbol{}
	own.function = c.nested(func() stmt { return c.templateBody(s.Body, mode{}, own) })
	c.symbols = symbols
	c.blocks = append(c.blocks, own)

	var locals func(*activation) Scope
	if s.Scoped {
		locals = c.locals()
	}
	at := c.at(s.Open.Span)
	code := func(a *activation) error {
		t, env := a.t, a.env
		versions := env.blocks[s.Name]
		if s.Required && len(versions) < 2 {
			return t.failf(at, CodeRender, s.Name, "the block '%s' is required: define it in a template that extends this one", s.Name)
		}
		if s.Scoped {
			env = &environment{scope: locals(a), lenient: env.lenient, blocks: env.blocks}
		}
		chosen := own
		if len(versions) > 0 {
			chosen = versions[0]
		}
		t.site = at
		if err := t.descend(); err != nil {
			return err
		}
		defer t.ascend()
		return chosen.body(t.activate(chosen.function, nil, env))
	}
	if c.top {
		return c.unlessExtended(code)
	}
	return code
}

// super returns the version of a block that the given one replaces.
func (env *environment) super(b *blockCode) value.Value {
	return env.blockAt(b.name, slices.Index(env.blocks[b.name], b)+1)
}

func (env *environment) blockAt(name string, index int) value.Value {
	if index >= len(env.blocks[name]) {
		return &value.Undefined{Name: "super", Hint: "there is no parent block called '" + name + "'"}
	}
	return &blockRef{env, name, index}
}

// blockRef is super, or an attribute of self.
type blockRef struct {
	env   *environment
	name  string
	index int
}

// Type implements value.Value.
func (*blockRef) Type() string { return "BlockReference" }

// Attr implements value.HasAttrs.
func (b *blockRef) Attr(_ value.Thread, name string) (value.Value, error) {
	switch name {
	case "super":
		return b.env.blockAt(b.name, b.index+1), nil
	case "name":
		return value.S(b.name), nil
	}
	return nil, nil
}

// Call implements value.Callable.
func (b *blockRef) Call(thread value.Thread, args value.Args) (value.Value, error) {
	t, ok := thread.(*Thread)
	if !ok {
		return thread.Call(b, args)
	}
	if err := value.Unpack(b.name, args); err != nil {
		return nil, err
	}
	code := b.env.blocks[b.name][b.index]
	return t.invoke(b.name, code.body, t.activate(code.function, nil, b.env), t.autoescape)
}

// templateRef is self.
type templateRef struct{ env *environment }

// Type implements value.Value.
func (*templateRef) Type() string { return "TemplateReference" }

// Item implements value.HasItems.
func (r *templateRef) Item(_ value.Thread, key value.Value) (value.Value, error) {
	if name, ok := value.AsString(key); ok && len(r.env.blocks[name.Text]) > 0 {
		return r.env.blockAt(name.Text, 0), nil
	}
	return nil, nil
}
