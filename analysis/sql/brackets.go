package sql

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"dbtls/render/source"
)

// closeBracket pairs the bracket at offset i with its opener. One that closes nothing becomes an
// Operator, so that the parser passes over it like any sign that it does not know.
func (l *lexer) closeBracket(i int) int {
	opener := "([{"[strings.IndexByte(")]}", l.src[i])]
	here := int32(len(l.Tokens))
	// Looking only a few brackets out keeps the time linear.
	for n := len(l.open) - 1; n >= max(0, len(l.open)-4); n-- {
		if at := l.open[n]; l.src[l.Tokens[at].Start] == opener {
			for _, inner := range l.open[n+1:] {
				l.unclosedBracket(inner, here)
			}
			l.open = l.open[:n]
			l.Tokens[at].partner = here
			l.emit(Close, 0, i, i+1)
			l.Tokens[here].partner = at
			return i + 1
		}
	}
	l.unmatched(UnbalancedBracket, Unopened, source.Span{Start: i, End: i + 1})
	return l.emit(Operator, 0, i, i+1)
}

func (l *lexer) closeAll() {
	for _, at := range l.open {
		l.unclosedBracket(at, int32(len(l.Tokens)))
	}
}

func (l *lexer) unclosedBracket(at, end int32) {
	l.Tokens[at].partner = end
	l.unmatched(UnbalancedBracket, Unclosed, l.Tokens[at].Span())
}

// unclosedQuote reports a quote that runs to the end of the text. A lost quote turns the strings
// after it inside out, so the one to blame is the first string that spans lines, if there is one.
func (l *lexer) unclosedQuote(start, end int) {
	quote := l.src[start:end]
	for _, t := range l.Tokens {
		if text := l.src[t.Start:t.End]; len(quote) == 1 && text[0] == quote[0] && strings.ContainsAny(text, "\r\n") {
			start, end = int(t.Start), int(t.Start)+1
			break
		}
	}
	l.Faults = nil
	l.unmatched(UnclosedQuote, Unclosed, source.Span{Start: start, End: end})
}

// unmatched keeps only the first fault, since the others mostly follow from it.
func (l *lexer) unmatched(code Code, shape Shape, at source.Span) {
	l.Unmatched = true
	if len(l.Faults) == 0 && strings.IndexByte(l.src, masked) < 0 {
		l.Faults = append(l.Faults, Fault{Code: code, Shape: shape, Span: at, Word: l.src[at.Start:at.End], Place: InQuery})
	}
}

// finishFaults sorts the faults, and finds the neighbours of those that have none yet.
func (l *lexer) finishFaults() {
	slices.SortStableFunc(l.Faults, func(a, b Fault) int { return cmp.Compare(a.Start, b.Start) })
	for n := range l.Faults {
		f := &l.Faults[n]
		if f.Before != (source.Span{}) {
			continue
		}
		f.After = source.Span{Start: len(l.Text), End: len(l.Text)}
		if i := l.IndexAt(f.Start); i > 0 {
			f.Before = l.Tokens[i-1].Span()
		}
		if i := sort.Search(len(l.Tokens), func(i int) bool { return int(l.Tokens[i].Start) >= f.End }); i < len(l.Tokens) {
			f.After = l.Tokens[i].Span()
		}
	}
}
