package sql

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"dbtls/render/source"
)

// masked stands for each byte of a placeholder, so that no quote or bracket in one is read.
const masked = '\x01'

// Lex is Parse without statements, and with only the faults of brackets and quotes.
func Lex(text string, d *Dialect, opaque []source.Span) *Script {
	return lex(text, d, d.traits, opaque).Script
}

type lexer struct {
	*Script
	src    string
	traits trait
	// open has the brackets that are not closed yet.
	open []int32
	// opaque has the index of each Opaque token.
	opaque []int
}

func lex(text string, d *Dialect, traits trait, opaque []source.Span) *lexer {
	l := &lexer{Script: &Script{Text: text, Dialect: d}, src: mask(text, opaque), traits: traits}
	if len(text) > MaxBytes {
		return l
	}
	l.Tokens = make([]Token, 0, len(text)/8+8)
	for i := 0; i < len(text); {
		if classes[l.src[i]] == space {
			i++
			continue
		}
		i = l.token(i)
	}
	l.closeAll()
	l.finishFaults()
	return l
}

func mask(text string, opaque []source.Span) string {
	if len(opaque) == 0 {
		return text
	}
	b := []byte(text)
	i := 0
	for _, s := range slices.SortedFunc(slices.Values(opaque), func(a, b source.Span) int { return a.Start - b.Start }) {
		for i = max(i, s.Start); i < min(s.End, len(b)); i++ {
			b[i] = masked
		}
	}
	return string(b)
}

type class uint8

const (
	other class = iota
	space
	sign
	letter
	digit
)

var classes = func() (t [256]class) {
	for c, chars := range map[class]string{space: " \t\r\n\f\v", sign: "+-*/<>=~!@#%^&|?", letter: "_\x01", digit: "0123456789"} {
		for i := range len(chars) {
			t[chars[i]] = c
		}
	}
	for c := range 26 {
		t['a'+c], t['A'+c] = letter, letter
	}
	for c := utf8.RuneSelf; c < len(t); c++ {
		t[c] = letter
	}
	return t
}()

func (l *lexer) has(t trait) bool { return l.traits&t != 0 }

func (l *lexer) byteAt(i int) byte {
	if i < 0 || i >= len(l.src) {
		return 0
	}
	return l.src[i]
}

func (l *lexer) emit(k Kind, w keyword, start, end int) int {
	if k == Opaque {
		l.opaque = append(l.opaque, len(l.Tokens))
	}
	l.Tokens = append(l.Tokens, Token{Start: int32(start), End: int32(end), Kind: k, word: w})
	return end
}

// token reads what starts at i, and returns where it ends.
func (l *lexer) token(i int) int {
	c, next := l.src[i], l.byteAt(i+1)
	switch {
	case classes[c] == letter:
		return l.word(i)
	case c == ',':
		return l.emit(Comma, 0, i, i+1)
	case classes[c] == digit, c == '.' && classes[next] == digit && !l.touchesName(i):
		return l.number(i)
	case c == '.':
		return l.emit(Dot, 0, i, i+1)
	case c == '\'', c == '"' && l.has(doubleQuotedStrings):
		return l.quoted(String, i, i, l.has(backslashEscapes))
	case c == '"', c == '`', c == '[' && l.has(bracketNames):
		return l.quoted(QuotedName, i, i, false)
	case c == '(', c == '[', c == '{':
		l.open = append(l.open, int32(len(l.Tokens)))
		return l.emit(Open, 0, i, i+1)
	case c == ')', c == ']', c == '}':
		return l.closeBracket(i)
	case c == ';':
		return l.emit(Semicolon, 0, i, i+1)
	case l.opensComment(i):
		return l.comment(i)
	case c == '$':
		return l.dollar(i)
	case c == '@' && (classes[next] >= letter || next == '@' && classes[l.byteAt(i+2)] == letter):
		return l.emit(Parameter, 0, i, l.wordEnd(i+2))
	case c == '?' && classes[next] == digit:
		return l.emit(Parameter, 0, i, l.wordEnd(i+1))
	case c == '#' && l.has(bracketNames):
		return l.emit(Word, 0, i, l.wordEnd(i+1))
	}
	return l.operator(i)
}

func (l *lexer) touchesName(i int) bool {
	if len(l.Tokens) == 0 {
		return false
	}
	t := l.Tokens[len(l.Tokens)-1]
	return int(t.End) == i && (t.Kind == Word || t.Kind == QuotedName || t.Kind == Close || t.Kind == Opaque)
}

// wideSpace returns the length of the space outside ASCII that starts at i, or 0.
func (l *lexer) wideSpace(i int) int {
	if r, n := utf8.DecodeRuneInString(l.src[i:]); unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' {
		return n
	}
	return 0
}

func (l *lexer) wordEnd(i int) int {
	for ; i < len(l.src); i++ {
		c := l.src[i]
		if c >= utf8.RuneSelf && l.wideSpace(i) > 0 {
			break
		}
		if classes[c] < letter && c != '$' && (c != '#' || !l.has(bracketNames)) {
			break
		}
	}
	return i
}

func (l *lexer) word(i int) int {
	j := l.wordEnd(i)
	if j == i {
		return i + l.wideSpace(i)
	}
	text, next := l.src[i:j], l.byteAt(j)
	if len(text) <= 2 && (next == '\'' || next == '"' && l.has(doubleQuotedStrings)) {
		switch prefix := strings.ToLower(text); prefix {
		case "e", "r", "b", "n", "x", "rb", "br":
			escapes := l.has(backslashEscapes) && (prefix != "r" || !l.has(rawStrings)) || prefix == "e" && l.has(escapeStrings)
			return l.quoted(String, i, j, escapes)
		}
	}
	if strings.IndexByte(text, masked) >= 0 {
		return l.emit(Opaque, 0, i, j)
	}
	// A part of a dotted name or of a path is never a keyword.
	if next == '.' || i > 0 && l.src[i-1] == '.' && len(l.Tokens) > 0 && l.Tokens[len(l.Tokens)-1].Kind == Dot {
		return l.emit(Word, 0, i, j)
	}
	return l.emit(Word, lookUp(text), i, j)
}

func (l *lexer) number(i int) int {
	j := i
	for classes[l.byteAt(j)] == digit {
		j++
	}
	if l.byteAt(j) == '.' && (j == i || l.byteAt(i-1) != '.') {
		j++
	}
	j = l.wordEnd(j)
	if c := l.byteAt(j); (c == '+' || c == '-') && l.src[j-1]|0x20 == 'e' && classes[l.byteAt(j+1)] == digit {
		j = l.wordEnd(j + 1)
	}
	if strings.IndexByte(l.src[i:j], masked) >= 0 {
		return l.emit(Opaque, 0, i, j)
	}
	return l.emit(Number, 0, i, j)
}

// quoted reads a string or name that starts at start and has its opening quote at i.
func (l *lexer) quoted(k Kind, start, i int, escapes bool) int {
	quote := closerOf(l.src[i : i+1])
	if k == String && l.has(tripleQuotes) && l.byteAt(i+1) == quote[0] && l.byteAt(i+2) == quote[0] {
		quote = l.src[i : i+3]
	}
	for j := i + len(quote); j < len(l.src); j++ {
		switch c := l.src[j]; {
		case c == '\\' && escapes:
			j++
		case c != quote[0] || !strings.HasPrefix(l.src[j:], quote):
		case len(quote) == 1 && l.byteAt(j+1) == c:
			j++
		default:
			return l.emit(k, 0, start, j+len(quote))
		}
	}
	l.unclosedQuote(i, i+len(quote))
	return l.emit(k, 0, start, len(l.src))
}

func (l *lexer) dollar(i int) int {
	j := i + 1
	for classes[l.byteAt(j)] >= letter {
		j++
	}
	if l.has(dollarQuotes) && l.byteAt(j) == '$' && classes[l.byteAt(i+1)] != digit && (j == i+1 || !l.has(slashComments)) {
		tag := l.src[i : j+1]
		if n := strings.Index(l.src[j+1:], tag); n >= 0 {
			return l.emit(String, 0, i, j+1+n+len(tag))
		}
		l.unclosedQuote(i, j+1)
		return l.emit(String, 0, i, len(l.src))
	}
	if j == i+1 && l.byteAt(j) == '{' {
		if k := l.wordEnd(j + 1); l.byteAt(k) == '}' {
			j = k + 1
		}
	}
	return l.emit(Parameter, 0, i, j)
}

func (l *lexer) opensComment(i int) bool {
	c, next := l.src[i], l.byteAt(i+1)
	return c == '-' && next == '-' || c == '/' && (next == '*' || next == '/' && l.has(slashComments)) || c == '#' && l.has(hashComments)
}

func (l *lexer) comment(i int) int {
	kind, j := LineComment, len(l.src)
	if strings.HasPrefix(l.src[i:], "/*") {
		kind, j = BlockComment, l.blockCommentEnd(i)
	} else if n := strings.IndexAny(l.src[i:], "\r\n"); n >= 0 {
		j = i + n
	}
	l.Comments = append(l.Comments, Token{Start: int32(i), End: int32(j), Kind: kind})
	return j
}

func (l *lexer) blockCommentEnd(i int) int {
	depth := 1
	for j := i + 2; j+1 < len(l.src); j++ {
		switch pair := l.src[j : j+2]; {
		case pair == "*/":
			if j, depth = j+1, depth-1; depth == 0 {
				return j + 1
			}
		case pair == "/*" && l.has(nestedComments):
			j, depth = j+1, depth+1
		}
	}
	l.unclosedQuote(i, i+2)
	return len(l.src)
}

func (l *lexer) operator(i int) int {
	j := i + 1
	switch c := l.src[i]; {
	case c == ':':
		if next := l.byteAt(j); next == ':' || next == '=' {
			j++
		}
	case classes[c] == sign:
		// A plus or minus after a sign belongs to the operand, as in a=-1.
		for ; classes[l.byteAt(j)] == sign && !l.opensComment(j); j++ {
			if c := l.src[j]; c == '+' || c == '-' && l.byteAt(j+1) != '>' || c == '@' && classes[l.byteAt(j+1)] == letter {
				break
			}
		}
	}
	return l.emit(Operator, operators[l.src[i:j]], i, j)
}
