package sql

import (
	"slices"
	"strings"

	"dbtls/render/source"
)

// parser reads the tokens from i up to limit, which is the end of the innermost bracket or statement.
// It never goes back, and looks only a bounded way ahead, so its time is linear.
type parser struct {
	*lexer
	i, limit int
	depth    int
	// lost counts the places where tokens were passed over, and doubts those where the reading of an
	// expression was not sure. A caller compares them before and after. A query keeps its own to itself.
	lost, doubts int
	// refs and queries collect what the expressions being read hold.
	refs    []Ref
	queries []*Query
	// items collects the select lists being read, so that each is allocated once.
	items []Item
	// bound counts the lambda parameters in scope, by name in lower case.
	bound map[string]int
	// names has the words that the text uses as names. It is made at first use.
	names wordSet
	// comparisons counts the comparisons read so far.
	comparisons int
	// spreads counts the expressions read so far that stand for several columns.
	spreads  int
	nameSlab []Name
	refSlab  []Ref
}

func parse(l *lexer) *Script {
	p := &parser{lexer: l}
	unmatched := len(l.Faults)
	for p.i < len(l.Tokens) {
		for p.limit = p.i; p.limit < len(l.Tokens) && l.Tokens[p.limit].Kind != Semicolon; {
			p.limit = min(p.after(p.limit), len(l.Tokens))
		}
		if p.limit > p.i {
			l.Statements = append(l.Statements, p.statement())
		}
		p.i = p.limit + 1
	}
	if l.Unmatched {
		l.Faults = l.Faults[:unmatched]
	}
	l.finishFaults()
	return l.Script
}

// at returns the token at an index, or one of kind end from the limit on.
func (p *parser) at(i int) Token {
	if i < 0 || i >= p.limit {
		return Token{}
	}
	return p.Tokens[i]
}

func (p *parser) kind() Kind        { return p.at(p.i).Kind }
func (p *parser) is(w keyword) bool { return p.at(p.i).word == w }
func (p *parser) done() bool        { return p.i >= p.limit }

func (p *parser) text(i int) string {
	t := p.at(i)
	return p.src[t.Start:t.End]
}

// spells reports whether the token at i is one of the words.
func (p *parser) spells(i int, words ...string) bool {
	text := p.text(i)
	for _, w := range words {
		if len(w) == len(text) && strings.EqualFold(w, text) {
			return true
		}
	}
	return false
}

func (p *parser) accept(w keyword) bool {
	if !p.is(w) {
		return false
	}
	p.i++
	return true
}

func (p *parser) acceptWord(words ...string) bool {
	if !p.spells(p.i, words...) {
		return false
	}
	p.i++
	return true
}

func (p *parser) opens(i int, bracket byte) bool {
	t := p.at(i)
	return t.Kind == Open && p.src[t.Start] == bracket
}

// after returns the index that follows a token, or the whole bracket that it opens.
func (p *parser) after(i int) int {
	if i >= len(p.Tokens) || p.Tokens[i].Kind != Open {
		return i + 1
	}
	closer := int(p.Tokens[i].partner)
	if closer < len(p.Tokens) && int(p.Tokens[closer].partner) == i {
		return closer + 1
	}
	return closer
}

// skip steps over one token or bracket that is known to hold nothing of interest.
func (p *parser) skip() { p.i = min(p.after(p.i), p.limit) }

// inside reads the bracket at the cursor with read, passes over what that leaves, and steps past it.
func (p *parser) inside(read func()) {
	outer, next := p.limit, p.after(p.i)
	if p.depth >= MaxNesting {
		if p.lost++; p.TooDeep.Len() == 0 {
			p.TooDeep = source.Span{Start: int(p.Tokens[p.i].Start), End: int(p.Tokens[p.i].End)}
		}
	} else {
		p.depth++
		p.limit = min(int(p.Tokens[p.i].partner), outer)
		p.i++
		read()
		p.passOver(p.done)
		p.depth--
	}
	p.limit, p.i = outer, min(next, outer)
}

// passOver moves on until stop holds. It still reads the queries in brackets on its way.
func (p *parser) passOver(stop func() bool) {
	for !p.done() && !stop() {
		p.passOne()
	}
}

func (p *parser) passOne() {
	p.lost++
	switch {
	case p.holdsQuery(p.i):
		p.queries = append(p.queries, p.subquery())
	case p.kind() == Open && (p.spells(p.i-1, "pivot", "unpivot") || p.spells(p.i-1, "nulls") && p.spells(p.i-3, "unpivot")):
		p.pivot()
	case p.kind() == Open && p.at(p.i-1).word == kwWith && p.at(p.i-2).Kind == Close:
		p.inside(func() { p.unreadList(InColumns, p.done) })
	case p.kind() == Open:
		p.inside(func() {})
	default:
		p.i++
	}
}

// span covers the tokens from one index up to another. With none it is the empty span after the token before.
func (p *parser) span(from, to int) source.Span {
	if to = min(to, len(p.Tokens)); to <= from {
		at := p.endOf(from - 1)
		return source.Span{Start: at, End: at}
	}
	return source.Span{Start: int(p.Tokens[from].Start), End: int(p.Tokens[to-1].End)}
}

func (p *parser) endOf(i int) int {
	if i = min(i, len(p.Tokens)-1); i < 0 {
		return 0
	}
	return int(p.Tokens[i].End)
}

func (p *parser) startOf(i int) int {
	if i >= len(p.Tokens) {
		return len(p.src)
	}
	return int(p.Tokens[i].Start)
}

func (p *parser) touchesPrevious(i int) bool { return i < p.limit && p.endOf(i-1) == p.startOf(i) }

func (p *parser) startsLine(i int) bool {
	return strings.ContainsAny(p.src[p.endOf(i-1):p.startOf(i)], "\r\n")
}

// opaqueIn reports whether a placeholder stands among the tokens from one index up to another.
func (p *parser) opaqueIn(from, to int) bool {
	n, _ := slices.BinarySearch(p.opaque, from)
	return n < len(p.opaque) && p.opaque[n] < to
}

// hasBareOpaque reports whether a placeholder stands outside brackets between an index and the cursor.
// There it may be further items of a list.
func (p *parser) hasBareOpaque(from int) bool {
	for i := from; len(p.opaque) > 0 && i < p.i; i = p.after(i) {
		if p.at(i).Kind == Opaque {
			return true
		}
	}
	return false
}

// report records a fault in the tokens from one index up to another.
func (p *parser) report(code Code, shape Shape, place Place, from, to int) *Fault {
	f := Fault{Code: code, Shape: shape, Place: place, Span: p.span(from, to), Word: p.words(from, to)}
	p.Faults = append(p.Faults, f)
	return &p.Faults[len(p.Faults)-1]
}

func (p *parser) words(from, to int) string {
	var words []string
	for i := from; i < to; i++ {
		words = append(words, strings.ToLower(p.TextOf(p.Tokens[i])))
	}
	return strings.Join(words, " ")
}

// reportMissing records that a separator belongs before the token at i.
func (p *parser) reportMissing(code Code, place Place, word string, i int) *Fault {
	if p.opaqueIn(i-1, i+1) {
		return nil
	}
	f := p.report(code, Missing, place, i, i)
	f.Word = word
	return f
}

// reportEmpty records that the list which the tokens from one index up to another open has no items at the cursor.
func (p *parser) reportEmpty(place Place, from, to int) {
	f := p.report(EmptyList, Missing, place, from, to)
	f.Verdict = p.Dialect.emptyList[place]
	f.Before = p.span(p.i-1, p.i)
	f.After = source.Span{Start: p.startOf(p.i), End: max(p.startOf(p.i), p.endOf(p.i))}
}

func (p *parser) isName(i int) bool {
	k := p.at(i).Kind
	return k == Word || k == QuotedName || k == Opaque
}

// name reads the token at the cursor as an identifier.
func (p *parser) name() Name {
	t := p.Tokens[p.i]
	p.i++
	n := Name{Span: t.Span(), Text: p.TextOf(t), Opaque: t.Kind == Opaque}
	if t.Kind == QuotedName || t.Kind == String {
		n.Quoted, n.Opaque = true, strings.IndexByte(p.src[t.Start:t.End], masked) >= 0
		closer := closerOf(n.Text[:1])
		n.Text = strings.TrimSuffix(n.Text[1:], closer)
		if strings.Contains(n.Text, closer) {
			n.Text = strings.ReplaceAll(n.Text, closer+closer, closer)
		}
	}
	return n
}

// dotted reads a name with its qualifiers. It leaves a dot that no name follows.
func (p *parser) dotted() []Name {
	var few [4]Name
	parts := append(few[:0], p.name())
	for p.kind() == Dot && p.isName(p.i+1) && (p.touchesPrevious(p.i+1) || p.at(p.i+1).word == plain) {
		p.i++
		parts = append(parts, p.name())
	}
	return keep(&p.nameSlab, parts)
}

// keep copies items into a slab, which saves an allocation for each of a query's many short lists.
func keep[T any](slab *[]T, items []T) []T {
	if len(items) == 0 {
		return nil
	}
	if cap(*slab)-len(*slab) < len(items) {
		*slab = make([]T, 0, max(len(items), min(2*cap(*slab)+16, 512)))
	}
	n := len(*slab)
	*slab = append(*slab, items...)
	return (*slab)[n:len(*slab):len(*slab)]
}
