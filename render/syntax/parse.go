package syntax

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/nikolalohinski/gonja/v2/tokens"

	"dbtls/render/source"
	"dbtls/render/value"
)

// parser builds the tree of one template. Only the first fault of a tag is reported,
// since the later ones mostly follow from it.
type parser struct {
	result  *Template
	options Options
	// text is the file up to the end of the template, which begins at start.
	text  string
	start int

	buffers
	// lexed counts the pieces that have their tokens, and next those that have been parsed.
	lexed, next int

	// tag is being parsed, tok is its next token, rest those after that, and end the end of the last one taken.
	tag    *piece
	tok    token
	rest   []token
	end    int
	failed bool

	// faults counts the errors, also those past maxErrors.
	faults int
	depth  int
	// open lists the keywords of the blocks around the tag.
	open []string
	within
	blocks map[string]bool
	// keywords, unless nil, collects the offsets of the names that the grammar took as its own.
	keywords []int
}

// buffers are reused from one file to the next.
type buffers struct {
	mask   mask
	pieces []piece
	tokens []token
	// stmts holds the statements of the open blocks, so that each body is allocated once.
	stmts []Stmt
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

func newParser(f *source.File, span source.Span, o Options) *parser {
	p := parsers.Get().(*parser)
	p.result, p.options = &Template{Place: Place{span}, File: f, Options: o}, o
	p.text, p.start = f.Text[:span.End], span.Start
	if o.Strip {
		p.start = skipSpace(p.text, p.start)
		p.text = p.text[:p.start+len(strings.TrimRightFunc(p.text[p.start:], value.IsSpace))]
	}
	if !o.KeepTrailingNewline {
		p.text = p.text[:p.start+len(strings.TrimSuffix(strings.TrimSuffix(p.text[p.start:], "\n"), "\r"))]
	}
	return p
}

func (p *parser) release() {
	if len(p.text) < 1<<20 {
		*p = parser{buffers: buffers{mask: p.mask, pieces: p.pieces[:0], tokens: p.tokens[:0], stmts: p.stmts[:0]}}
		parsers.Put(p)
	}
}

func (p *parser) template() *Template {
	t := p.result
	t.Body = p.body()
	t.Macros = definitions(nil, t.Body)
	return t
}

// definitions lists the macros of a body. A block whose end tag is missing has taken in
// the definitions after it, so those count too.
func definitions(list []*Macro, body []Stmt) []*Macro {
	for _, s := range body {
		switch s := s.(type) {
		case *Macro:
			if list = append(list, s); !s.Close.Exists() {
				list = definitions(list, s.Body)
			}
		case *If:
			for _, b := range s.Branches {
				list = definitions(list, b.Body)
			}
		case *For:
			if !s.Close.Exists() {
				list = definitions(list, s.Body)
			}
		}
	}
	return list
}

// body parses statements up to a tag that continues or ends one of the open blocks.
func (p *parser) body() []Stmt {
	mark := len(p.stmts)
	for p.next < len(p.pieces) && !p.endsBody(&p.pieces[p.next]) {
		if s := p.statement(); s != nil {
			p.stmts = append(p.stmts, s)
		}
	}
	body := slices.Clone(p.stmts[mark:])
	clear(p.stmts[mark:])
	p.stmts = p.stmts[:mark]
	return body
}

func (p *parser) endsBody(tag *piece) bool {
	word := p.keywordOf(tag)
	if name, ok := strings.CutPrefix(word, "end"); ok {
		return slices.Contains(p.open, name)
	}
	if n := len(p.open); n > 0 && (word == "else" || word == "elif") {
		return slices.Contains(p.open, "if") || word == "else" && p.open[n-1] == "for"
	}
	return false
}

// keywordOf returns the first word of a {% %} tag.
func (p *parser) keywordOf(tag *piece) string {
	if tag.kind != blockPiece || tag.first == tag.last || p.tokens[tag.first].typ != tokens.Name {
		return ""
	}
	return p.textOf(p.tokens[tag.first].Span)
}

// enter makes the next piece the current tag, and passes over its keyword.
func (p *parser) enter() *piece {
	tag := &p.pieces[p.next]
	p.next++
	p.tag, p.rest, p.failed = tag, p.tokens[tag.first:tag.last], false
	p.tok.End = tag.Inner.Start
	p.advance()
	if tag.fault != "" {
		p.failTag()
	}
	if tag.kind == blockPiece && p.tok.typ == tokens.Name {
		tag.Keyword = p.tok.Span
		p.takeKeyword()
	}
	return tag
}

// failTag reports a fault of the delimiters, or the open string that is its cause.
func (p *parser) failTag() {
	for _, t := range p.tokens[p.tag.first:p.tag.last] {
		if t.typ == tokens.String && !p.isClosed(t) {
			p.failString(t)
		}
	}
	p.fail(source.Span{Start: p.tag.faultAt, End: p.tag.faultAt + 2}, "%s", p.tag.fault)
}

// finish checks that the current tag has been read to its end.
func (p *parser) finish() Tag {
	if p.tok.typ != tokens.EOF {
		p.expected("the end of the tag")
	}
	return p.tag.Tag
}

// clause ends a tag that a body follows, and parses that body.
func (p *parser) clause(keyword string) (Tag, []Stmt) {
	p.accept(tokens.Colon)
	tag := p.finish()
	if !p.deeper() {
		return tag, nil
	}
	p.open = append(p.open, keyword)
	body := p.body()
	p.open = p.open[:len(p.open)-1]
	p.depth--
	return tag, body
}

// upcoming enters the next tag if it has that keyword.
func (p *parser) upcoming(keyword string) bool {
	if p.next == len(p.pieces) || p.keywordOf(&p.pieces[p.next]) != keyword {
		return false
	}
	p.enter()
	return true
}

// endTag parses the tag that closes a block, and returns it and the block's whole span.
// The tag may repeat the given name.
func (p *parser) endTag(open Tag, name string) (Tag, Place) {
	keyword := p.textOf(open.Keyword)
	if p.next < len(p.pieces) {
		if found, ok := strings.CutPrefix(p.keywordOf(&p.pieces[p.next]), "end"); ok && found == keyword {
			p.enter()
			if p.isWord(name) {
				p.advance()
			}
			return p.finish(), place(open.Start, p.tag.End)
		}
	}
	before := ""
	if p.next < len(p.pieces) && p.faults < maxErrors {
		line := p.result.File.LineAt(p.pieces[p.next].Start)
		before = fmt.Sprintf(" before the {%% %s %%} on line %d", p.keywordOf(&p.pieces[p.next]), line)
	}
	p.report(CodeSyntax, open.Span, fmt.Sprintf("this {%% %s %%} is not closed: add {%% end%[1]s %%}%s", keyword, before))
	return Tag{}, place(open.Start, p.bodyEnd())
}

// bodyEnd is where the body that was just parsed ends.
func (p *parser) bodyEnd() int {
	if p.next < len(p.pieces) {
		return p.pieces[p.next].Start
	}
	return p.result.End
}

// paired parses the rest of a block that has one body.
func (p *parser) paired(name string) Paired {
	var b Paired
	b.Open, b.Body = p.clause(p.textOf(p.tag.Keyword))
	b.Close, b.Place = p.endTag(b.Open, name)
	return b
}

// deeper counts one more level of nesting. Past the limit it gives up on the rest of the file.
func (p *parser) deeper() bool {
	if p.depth >= MaxNesting {
		p.exceed(p.tok.Span, "the template is nested more than %d levels deep: simplify it", MaxNesting)
		p.next, p.rest, p.failed = len(p.pieces), nil, true
		p.advance()
		return false
	}
	p.depth++
	return true
}

func (p *parser) advance() {
	p.end = p.tok.End
	if len(p.rest) == 0 {
		p.tok = token{tokens.EOF, source.Span{Start: p.tag.Inner.End, End: p.tag.Inner.End}}
		return
	}
	p.tok, p.rest = p.rest[0], p.rest[1:]
}

func (p *parser) accept(typ tokens.Type) bool {
	if p.tok.typ != typ {
		return false
	}
	p.advance()
	return true
}

func (p *parser) isWord(word string) bool {
	return p.tok.typ == tokens.Name && p.textOf(p.tok.Span) == word
}

func (p *parser) acceptWord(word string) bool {
	if !p.isWord(word) {
		return false
	}
	p.takeKeyword()
	return true
}

// acceptWords takes two words, or neither.
func (p *parser) acceptWords(first, second string) bool {
	if !p.isWord(first) || len(p.rest) == 0 || p.textOf(p.rest[0].Span) != second {
		return false
	}
	p.takeKeyword()
	p.takeKeyword()
	return true
}

func (p *parser) expectWord(word string) {
	if !p.acceptWord(word) {
		p.expected("'" + word + "'")
	}
}

func (p *parser) takeKeyword() {
	if p.keywords != nil {
		p.keywords = append(p.keywords, p.tok.Start)
	}
	p.advance()
}

// word takes a name. Where there is none, it returns the gap in which one could be typed.
func (p *parser) word(what string) (string, source.Span) {
	span := p.tok.Span
	if !p.accept(tokens.Name) {
		p.expected(what)
		return "", p.gap()
	}
	return p.textOf(span), span
}

// gap is the white space before the next token. The node that is being parsed takes it in.
func (p *parser) gap() source.Span {
	span := source.Span{Start: p.end, End: p.tok.Start}
	p.end = p.tok.Start
	return span
}

func (p *parser) textOf(s source.Span) string { return p.text[s.Start:s.End] }

func place(start, end int) Place { return Place{source.Span{Start: start, End: end}} }

// from is the place from the start of a node to the last token taken.
func (p *parser) from(first Node) Place { return place(first.Extent().Start, p.end) }

// expected reports that the next token is not what the grammar needs.
func (p *parser) expected(what string) {
	if p.failed {
		return
	}
	switch t := p.tok; {
	case t.typ == tokens.EOF:
		p.fail(source.Span{Start: t.Start, End: p.tag.End}, "expected %s before the end of the tag", what)
	case t.typ == tokens.String && !p.isClosed(t):
		p.failString(t)
	case t.typ == tokens.String:
		p.fail(t.Span, "expected %s, found a string", what)
	case p.textOf(t.Span) == "#":
		p.fail(t.Span, "expected %s, found '#': a comment cannot stand inside a tag", what)
	default:
		p.fail(t.Span, "expected %s, found '%.40s'", what, p.textOf(t.Span))
	}
}

// fail reports a fault of the current tag, unless it already has one.
func (p *parser) fail(span source.Span, format string, args ...any) {
	if !p.failed {
		p.failed = true
		p.report(CodeSyntax, span, fmt.Sprintf(format, args...))
	}
}

// exceed reports a limit, in place of all other errors.
func (p *parser) exceed(span source.Span, format string, args ...any) {
	p.result.Errors = nil
	p.report(CodeLimit, span, fmt.Sprintf(format, args...))
}

// report adds an error. After a limit has cut the file short, nothing more can be told of it.
func (p *parser) report(code string, span source.Span, message string) {
	t := p.result
	if n := len(t.Errors); n < maxErrors && (n == 0 || t.Errors[n-1].Code != CodeLimit) {
		t.Errors = append(t.Errors, source.Problem{At: t.File.At(span), Code: code, Message: message})
	}
	p.faults++
}
