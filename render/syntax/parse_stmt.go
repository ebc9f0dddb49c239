package syntax

import (
	"slices"
	"strings"

	"github.com/nikolalohinski/gonja/v2/tokens"
)

// within tells which statements are allowed where the parser stands.
type within struct {
	// loop allows break and continue.
	loop bool
	// anyLoop forbids assigning to the name loop.
	anyLoop bool
	// inner forbids extends.
	inner bool
}

// statement parses the next piece with all that belongs to it. It returns nil for a comment.
func (p *parser) statement() Stmt {
	if next := &p.pieces[p.next]; next.kind == dataPiece {
		p.next++
		text, _ := decodeText(p.text, next.Span, false) // only an escape can be wrong
		return &Data{Place{next.Span}, text}
	}
	switch tag := p.enter(); tag.kind {
	case commentPiece:
		p.result.Comments = append(p.result.Comments, tag.Span)
		return nil
	case outputPiece:
		value := p.tuple(p.expression)
		return &Output{p.single(), value}
	case rawPiece:
		return p.raw()
	}
	outer := p.within
	s := p.blockStatement(p.textOf(p.tag.Keyword))
	p.within = outer
	return s
}

func (p *parser) single() Single { return Single{p.finish()} }

func (p *parser) blockStatement(keyword string) Stmt {
	switch keyword {
	case "if":
		return p.ifStatement()
	case "extends":
		if p.inner {
			p.fail(p.tag.Keyword, "{%% extends %%} must stand at the top level of the template")
		}
		template := p.expression()
		return &Extends{p.single(), template}
	}
	p.inner = true
	switch keyword {
	case "set":
		return p.set()
	case "for":
		return p.forStatement()
	case "do":
		value := p.tuple(p.expression)
		return &Do{p.single(), value}
	case "macro":
		return p.macro(keyword)
	case "call":
		return p.callBlock()
	case "break", "continue":
		if !p.loop {
			p.fail(p.tag.Keyword, "{%% %s %%} must stand in the body of a for loop", keyword)
		}
		if keyword == "break" {
			return &Break{p.single()}
		}
		return &Continue{p.single()}
	case "filter":
		filter := p.filters(p.filter(nil, p.tok.Start))
		return &FilterBlock{p.paired(""), filter}
	case "with":
		return p.with()
	case "autoescape":
		value := p.expression()
		return &Autoescape{p.paired(""), value}
	case "block":
		return p.block()
	case "include":
		s := &Include{Template: p.expression(), IgnoreMissing: p.acceptWords("ignore", "missing"), WithContext: true}
		p.context(&s.WithContext)
		s.Single = p.single()
		return s
	case "import":
		s := &Import{Template: p.expression()}
		p.expectWord("as")
		s.Target = p.binding("a name for the import")
		p.context(&s.WithContext)
		s.Single = p.single()
		return s
	case "from":
		return p.fromImport()
	case "print":
		s := &Print{}
		for more := p.tok.typ != tokens.EOF; more; more = p.accept(tokens.Comma) {
			s.Values = append(s.Values, p.expression())
		}
		s.Single = p.single()
		return s
	}
	if slices.Contains(strings.Fields(p.options.Definitions), keyword) {
		return p.macro(keyword)
	}
	return p.badTag(keyword)
}

func (p *parser) badTag(keyword string) Stmt {
	switch opener, ends := strings.CutPrefix(keyword, "end"); {
	case keyword == "":
		p.expected("the name of a tag")
	case keyword == "else" || keyword == "elif":
		p.fail(p.tag.Keyword, "this {%% %s %%} belongs to no {%% if %%}: remove it, or look for an {%% endif %%} that comes too early", keyword)
	case keyword == "elseif" || keyword == "elsif":
		p.fail(p.tag.Keyword, "there is no tag '%s': write elif", keyword)
	case ends && opener != "":
		p.fail(p.tag.Keyword, "this {%% %.40s %%} has no {%% %.40s %%} to close: remove it, or add the opening tag", keyword, opener)
	default:
		p.fail(p.tag.Keyword, "there is no tag '%.40s': check its spelling, or use {{ }} to print a value", keyword)
	}
	return &BadTag{Single{p.tag.Tag}, keyword}
}

func (p *parser) raw() Stmt {
	s := &Raw{Paired{Open: p.tag.Tag}}
	if p.next < len(p.pieces) && p.pieces[p.next].kind == dataPiece {
		s.Body = []Stmt{p.statement()}
	}
	if p.next < len(p.pieces) {
		s.Close = p.enter().Tag
		s.Place = place(s.Open.Start, s.Close.End)
	} else {
		s.Close, s.Place = p.endTag(s.Open, "")
	}
	return s
}

func (p *parser) ifStatement() Stmt {
	s := &If{}
	for hasCond, afterElse := true, false; ; {
		if afterElse {
			p.fail(p.tag.Keyword, "this {%% %s %%} follows the {%% else %%} of its {%% if %%}: move it up, or remove it", p.textOf(p.tag.Keyword))
		}
		b := &Branch{}
		if hasCond {
			b.Cond = p.tuple(p.or)
		} else if afterElse = true; p.isWord("if") {
			p.fail(p.tok.Span, "Jinja has no 'else if': write elif")
		}
		b.Tag, b.Body = p.clause("if")
		b.Place = place(b.Tag.Start, p.bodyEnd())
		s.Branches = append(s.Branches, b)
		if hasCond = p.upcoming("elif"); !hasCond && !p.upcoming("else") {
			break
		}
	}
	s.Close, s.Place = p.endTag(s.Branches[0].Tag, "")
	return s
}

func (p *parser) forStatement() Stmt {
	s := &For{}
	p.anyLoop = true
	if p.isWord("in") && (len(p.rest) == 0 || p.textOf(p.rest[0].Span) != "in") {
		p.expected("a name for the loop's item")
		s.Target = &Bad{Place{p.gap()}}
	} else {
		s.Target = p.target(false)
	}
	p.expectWord("in")
	s.Iter = p.tuple(p.or)
	if p.acceptWord("if") {
		s.Cond = p.expression()
	}
	s.Recursive = p.acceptWord("recursive")
	outerLoop := p.loop
	p.loop = true
	s.Open, s.Body = p.clause("for")
	p.loop = outerLoop && !s.Recursive
	for p.upcoming("else") {
		if s.ElseTag.Exists() {
			p.fail(p.tag.Keyword, "this {%% for %%} already has an {%% else %%}: remove one")
		}
		s.ElseTag, s.Else = p.clause("for")
	}
	s.Close, s.Place = p.endTag(s.Open, "")
	return s
}

func (p *parser) set() Stmt {
	target := p.target(true)
	if p.accept(tokens.Assign) {
		value := p.tuple(p.expression)
		return &Set{p.single(), target, value}
	}
	if next := p.tok.typ; next != tokens.EOF && next != tokens.Pipe && next != tokens.Colon {
		p.expected("'='")
	}
	if p.failed && !p.endSetFollows() {
		value := &Bad{Place{p.gap()}}
		return &Set{p.single(), target, value}
	}
	s := &SetBlock{Target: target}
	if p.accept(tokens.Pipe) {
		s.Filter = p.filters(p.filter(nil, p.tok.Start))
	}
	s.Paired = p.paired("")
	return s
}

// endSetFollows tells a broken set block from a broken assignment.
func (p *parser) endSetFollows() bool {
	for i := p.next; i < len(p.pieces); i++ {
		if word := p.keywordOf(&p.pieces[i]); word == "set" || word == "endset" {
			return word == "endset"
		}
	}
	return false
}

// target parses what is assigned to.
func (p *parser) target(namespaces bool) Expr {
	target := p.tuple(func() Expr {
		x := p.primary()
		if _, ok := x.(*Name); ok && namespaces && p.accept(tokens.Dot) {
			name, span := p.word("the name of an attribute")
			return &Attr{p.from(x), x, name, span}
		}
		return x
	})
	p.bind(target, true)
	return target
}

// bind marks the names of a target. An attribute counts only outside parentheses.
func (p *parser) bind(target Expr, bare bool) {
	switch x := target.(type) {
	case *Name:
		x.Binds = true
		if x.Name == "loop" && p.anyLoop && p.textOf(p.tag.Keyword) != "with" {
			p.fail(x.Span, "'loop' is the loop's own variable: choose another name")
		}
		return
	case *Paren:
		p.bind(x.X, false)
		return
	case *Tuple:
		for _, item := range x.Items {
			p.bind(item, bare && x.Start == x.Items[0].Extent().Start)
		}
		return
	case *Attr:
		if bare {
			return
		}
	}
	p.fail(target.Extent(), "this cannot be assigned to: write a name")
}

// binding parses a single name that is being defined.
func (p *parser) binding(what string) *Name {
	name, span := p.word(what)
	if constants[name] != nil {
		p.fail(span, "'%s' is a constant: choose another name", name)
	}
	return &Name{Place{span}, name, true}
}

func (p *parser) with() Stmt {
	s := &With{}
	for more := p.tok.typ != tokens.EOF; more; more = p.accept(tokens.Comma) {
		s.Targets = append(s.Targets, p.target(false))
		if !p.accept(tokens.Assign) {
			p.expected("'='")
		}
		s.Values = append(s.Values, p.expression())
	}
	s.Paired = p.paired("")
	return s
}

func (p *parser) macro(keyword string) Stmt {
	// The header's own fault may have been reported on entering the tag.
	faults, reported := p.faults, len(p.result.Errors)
	if p.failed {
		faults, reported = faults-1, max(reported-1, 0)
	}
	name := p.binding("a name for the " + keyword)
	s := &Macro{Tag: keyword, Name: name.Name, NameSpan: name.Span}
	if keyword == "macro" || p.tok.typ == tokens.LeftParenthesis {
		p.parameters(&s.Signature)
	} else {
		for p.accept(tokens.Comma) {
			s.Settings = append(s.Settings, p.parameter())
		}
	}
	p.loop = false
	s.Paired = p.paired("")
	p.findSpecials(&s.Signature, &s.Paired)
	if errors := p.result.Errors; p.faults > faults {
		first := errors[min(reported, len(errors)-1)]
		s.Err = &first
	}
	return s
}

func (p *parser) callBlock() Stmt {
	s := &CallBlock{}
	if p.tok.typ == tokens.LeftParenthesis {
		p.parameters(&s.Signature)
	}
	s.Call = p.expression()
	if _, ok := Unparen(s.Call).(*Call); !ok {
		p.fail(s.Call.Extent(), "{%% call %%} needs a call of a macro, with parentheses")
	}
	p.loop = false
	s.Paired = p.paired("")
	p.findSpecials(&s.Signature, &s.Paired)
	return s
}

func (p *parser) parameters(s *Signature) {
	if p.tok.typ != tokens.LeftParenthesis {
		p.expected("'(' and the parameters")
		return
	}
	var names nameSet
	s.Parens, _ = p.bracketed(tokens.RightParenthesis, false, func() {
		param := p.parameter()
		if n := len(s.Params); param.Default == nil && n > 0 && s.Params[n-1].Default != nil {
			p.fail(param.Span, "'%s' has no default but follows a parameter that has one: give it a default, or move it forward", param.Name.Name)
		}
		if !names.add(param.Name.Name) {
			p.fail(param.Name.Span, "there are two parameters named '%s': rename one", param.Name.Name)
		}
		s.Params = append(s.Params, param)
	})
}

func (p *parser) parameter() *Param {
	param := &Param{Name: p.binding("the name of a parameter")}
	if p.options.Definitions != "" && p.accept(tokens.Colon) {
		p.typeName()
	}
	if p.accept(tokens.Assign) {
		param.Default = p.expression()
	}
	param.Place = p.from(param.Name)
	return param
}

// typeName passes over a type such as dict[str, int], which has no effect on rendering.
func (p *parser) typeName() {
	p.word("a type")
	if p.tok.typ == tokens.LeftBracket {
		p.bracketed(tokens.RightBracket, false, p.typeName)
	}
}

// findSpecials notes which of varargs, kwargs and caller the body reads.
func (p *parser) findSpecials(s *Signature, b *Paired) {
	text := p.result.File.Text[b.Open.End:b.End]
	s.Varargs, s.Kwargs, s.Caller = Reads(b.Body, text, "varargs"), Reads(b.Body, text, "kwargs"), Reads(b.Body, text, "caller")
	for _, param := range s.Params {
		switch param.Name.Name {
		case "varargs":
			s.Varargs = false
		case "kwargs":
			s.Kwargs = false
		case "caller":
			if s.Caller && param.Default == nil {
				p.report(CodeSyntax, param.Span, "a parameter named 'caller' needs a default: give it one, or leave it out")
			}
		}
	}
}

func (p *parser) block() Stmt {
	s := &Block{}
	s.Name, s.NameSpan = p.word("a name for the block")
	s.Scoped = p.acceptWord("scoped")
	s.Required = p.acceptWord("required")
	if p.blocks[s.Name] {
		p.fail(s.NameSpan, "there are two blocks named '%s': rename one", s.Name)
	}
	if p.blocks == nil {
		p.blocks = map[string]bool{}
	}
	p.blocks[s.Name] = true
	p.loop = false
	s.Paired = p.paired(s.Name)
	if s.Required && !isBlank(s.Body) {
		p.report(CodeSyntax, s.Open.Span, "a required block may hold only comments and white space")
	}
	return s
}

func isBlank(body []Stmt) bool {
	return !slices.ContainsFunc(body, func(s Stmt) bool {
		data, ok := s.(*Data)
		return !ok || skipSpace(data.Text, 0) < len(data.Text)
	})
}

func (p *parser) fromImport() Stmt {
	s := &FromImport{Template: p.expression()}
	p.expectWord("import")
	for !p.context(&s.WithContext) {
		name := p.binding("a name to import")
		if strings.HasPrefix(name.Name, "_") {
			p.fail(name.Span, "'%s' is private to its template, since it starts with an underscore", name.Name)
		}
		item := &Imported{Name: name.Name, NameSpan: name.Span, Target: name}
		if p.acceptWord("as") {
			item.Target = p.binding("a name for the import")
		}
		item.Place = p.from(name)
		s.Names = append(s.Names, item)
		if p.context(&s.WithContext) || !p.accept(tokens.Comma) {
			break
		}
	}
	s.Single = p.single()
	return s
}

// context parses `with context` or `without context`, if that comes next.
func (p *parser) context(with *bool) bool {
	switch {
	case p.acceptWords("with", "context"):
		*with = true
	case p.acceptWords("without", "context"):
		*with = false
	default:
		return false
	}
	return true
}

// nameSet finds a repeated name. The usual short list needs no map.
type nameSet struct {
	few  [16]string
	n    int
	many map[string]bool
}

// add reports whether the name is new.
func (s *nameSet) add(name string) bool {
	if slices.Contains(s.few[:s.n], name) || s.many[name] {
		return false
	}
	if s.n < len(s.few) {
		s.few[s.n] = name
		s.n++
		return true
	}
	if s.many == nil {
		s.many = map[string]bool{}
	}
	s.many[name] = true
	return true
}
