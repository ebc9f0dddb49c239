package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"dbtls/render/value"
)

// mask is the copy of a file's tags that gonja reads.
//
// gonja's lexer is slow on long text, stops for good at the first fault, and differs from
// Jinja on some numbers, escapes and letters. So the copy has no data, no comments and little
// white space, each tag in it is a balanced {{ }}, each string is empty, each number is 00,
// and what Jinja would reject is a comma. The text of a token is taken from the file.
type mask struct {
	code []byte
	// origin is the offset in the file of each byte of code, or filler.
	origin   []int32
	brackets []byte
	// rescanned tells that the last tag had a string whose closing quote is missing.
	rescanned bool
}

// filler is the origin of a byte that the file does not have.
const filler = -1

// scan is what reading one tag found.
type scan struct {
	// end is where the contents end, and closer the delimiter there, if any.
	end    int
	closer string
	// broken tells that the contents cannot be valid.
	broken bool
	// runaway is the first string that looks as if it lacked its closing quote, or -1.
	runaway int
	// lineEnd is the first line end after some code and outside brackets, or -1.
	lineEnd int
	// unpaired tells, for " and for ', that a search for a closing quote has already failed.
	unpaired [2]bool
}

// tag copies the contents of the tag from start, up to its closer, the next tag or limit.
// The string that starts at cut is taken to lack its closing quote.
func (m *mask) tag(text string, start int, closer string, cut, limit int) scan {
	s := scan{runaway: -1, lineEnd: -1}
	m.brackets = m.brackets[:0]
	m.fill("{{ ")
	first := len(m.code)
	text = text[:limit]
	i := start
contents:
	for i < len(text) {
		c := text[i]
		switch classes[c] {
		case letter:
			i = m.word(text, i)
			continue
		case space:
			if (c == '\n' || c == '\r') && s.lineEnd < 0 && len(m.brackets) == 0 && len(m.code) > first {
				s.lineEnd = i
			}
		case digit:
			end := numberEnd(text, i)
			m.separate(letter)
			m.code, m.origin = append(m.code, "00 "...), append(m.origin, int32(i), int32(end-1), filler)
			i = end
			continue
		case quote:
			i = m.quoted(text, i, closer, cut, &s)
			continue
		case operator:
			if s.closer = m.closerAt(text, i, closer); s.closer != "" {
				break contents
			}
			if i > start && classes[text[i-1]] != operator {
				m.separate(operator)
			}
			if c == '!' && byteAt(text, i+1) != '=' {
				c, s.broken = ',', true
			}
			m.add(c, i)
			if c == '-' || c == '+' {
				m.fill(" ")
			}
		case punctuation:
			m.add(c, i)
		case opener:
			if closer != "" && opensTag(text, i) && !opensTwoDicts(text[i:]) {
				break contents
			}
			m.brackets = append(m.brackets, closerOf(c))
			m.add(c, i)
		case closing:
			if n := len(m.brackets) - 1; n >= 0 && m.brackets[n] == c {
				m.brackets = m.brackets[:n]
			} else if s.closer = m.closerAt(text, i, closer); s.closer != "" {
				break contents
			} else {
				c, s.broken = ',', true
			}
			m.add(c, i)
		default:
			r, size := utf8.DecodeRuneInString(text[i:])
			if startsName(r) {
				i = m.word(text, i)
				continue
			}
			if !value.IsSpace(r) {
				m.add(',', i)
				s.broken = true
			}
			i += size - 1
		}
		i++
	}
	s.end = i
	for n := len(m.brackets) - 1; n >= 0; n-- {
		s.broken = true
		m.add(m.brackets[n], filler)
	}
	m.fill("}}")
	return s
}

// opensTwoDicts reports whether a {{ within a tag starts a dict whose first key starts with a dict.
func opensTwoDicts(text string) bool {
	end := 2 + strings.IndexAny(text[2:], "{}")
	return text[1] == '{' && text[end] == '}' && byteAt(text, end+1) != '}' && strings.Contains(text[:end], ":")
}

// closerAt returns the closing delimiter that starts at i, with or without a sign, or "".
func (m *mask) closerAt(text string, i int, wanted string) string {
	if wanted == "" {
		return ""
	}
	sign := text[i]
	if sign == '-' || sign == '+' {
		i++
	}
	switch rest := text[i:]; {
	case strings.HasPrefix(rest, "%}"):
		return "%}"
	case strings.HasPrefix(rest, "}}") && sign != '+':
		if n := len(m.brackets); n == 0 || m.brackets[n-1] != '}' {
			return "}}"
		}
	}
	return ""
}

// word copies the name at i, and returns its end.
func (m *mask) word(text string, i int) int {
	m.separate(letter)
	for i < len(text) {
		c := text[i]
		if class := classes[c]; class == letter || class == digit {
			m.add(c, i)
			i++
			continue
		}
		if c < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if !continuesName(r) {
			break
		}
		m.add('_', i)
		m.add('_', i+size-1)
		i += size
	}
	return i
}

// quoted copies the string at i, and returns its end.
func (m *mask) quoted(text string, i int, closer string, cut int, s *scan) int {
	end := -1
	if last := &s.unpaired[text[i]&1]; i != cut && !*last {
		end = stringEnd(text, i)
		*last = end < 0
	}
	if end < 0 {
		end = unclosedStringEnd(text, i)
		s.broken = true
		if s.runaway < 0 {
			s.runaway = i
		}
	} else if s.runaway < 0 && closer != "" || runsIntoWord(text, end) {
		contents := text[i:end]
		leavesTag := false
		if at := strings.Index(contents, closer); at >= 0 {
			leavesTag = nextOpener(contents[:at], 0) < 0
		}
		intoWord := runsIntoWord(text, end)
		s.broken = s.broken || intoWord
		if s.runaway < 0 && (leavesTag || intoWord && strings.ContainsAny(contents, "\r\n")) {
			s.runaway = i
		}
	}
	m.add('"', i)
	m.add('"', end-1)
	return end
}

// stringEnd returns the offset after the quote that closes the string at i, or -1.
func stringEnd(text string, i int) int {
	for from := i + 1; ; {
		n := strings.IndexByte(text[from:], text[i])
		if n < 0 {
			return -1
		}
		at := from + n
		if slashes := at - from - len(strings.TrimRight(text[from:at], `\`)); slashes%2 == 0 {
			return at + 1
		}
		from = at + 1
	}
}

// unclosedStringEnd guesses how much of its line a string without a closing quote has taken so far.
func unclosedStringEnd(text string, i int) int {
	for end := i + 1; end < len(text); end++ {
		switch c := text[end]; {
		case c == '\n' || c == '\r' || c == text[i] || opensTag(text, end):
			return end
		case (c == '}' || c == '%') && byteAt(text, end+1) == '}':
			return i + 1 + len(strings.TrimRight(text[i+1:end], " \t-)]"))
		}
	}
	return len(text)
}

// runsIntoWord reports whether the quote before end is followed at once by a word that cannot follow a string.
func runsIntoWord(text string, end int) bool {
	stop := end
	for classes[byteAt(text, stop)] == letter {
		stop++
	}
	switch text[end:stop] {
	case "", "if", "else", "in", "is", "not", "and", "or", "as", "import", "with", "without", "ignore", "recursive":
		return false
	}
	return true
}

// numberEnd returns the end of the number at i, by Jinja's rules: a float has digits on both
// sides of its point and does not follow a dot, and a decimal integer has no leading zero.
func numberEnd(text string, i int) int {
	const decimal = "0123456789"
	whole := digitsEnd(text, i, decimal)
	if i == 0 || text[i-1] != '.' {
		end := whole
		if byteAt(text, end) == '.' && classes[byteAt(text, end+1)] == digit {
			end = digitsEnd(text, end+1, decimal)
		}
		if byteAt(text, end)|0x20 == 'e' {
			exponent := end + 1
			if c := byteAt(text, exponent); c == '+' || c == '-' {
				exponent++
			}
			if classes[byteAt(text, exponent)] == digit {
				end = digitsEnd(text, exponent, decimal)
			}
		}
		if end > whole {
			return end
		}
	}
	if text[i] != '0' {
		return whole
	}
	if digits := radixDigits[byteAt(text, i+1)|0x20]; digits != "" {
		if end := digitsEnd(text, i+2, digits); end > i+2 {
			return end
		}
	}
	return digitsEnd(text, i, "0")
}

var radixDigits = map[byte]string{'b': "01", 'o': "01234567", 'x': "0123456789abcdefABCDEF"}

// digitsEnd passes over digits, each of which may have one underscore before it.
func digitsEnd(text string, i int, digits string) int {
	for {
		next := i
		if byteAt(text, next) == '_' {
			next++
		}
		if strings.IndexByte(digits, byteAt(text, next)) < 0 {
			return i
		}
		i = next + 1
	}
}

func startsName(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Nl, unicode.Other_ID_Start)
}

func continuesName(r rune) bool {
	return startsName(r) || unicode.In(r, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue)
}

func (m *mask) add(c byte, origin int) {
	m.code, m.origin = append(m.code, c), append(m.origin, int32(origin))
}

func (m *mask) fill(text string) {
	for i := range len(text) {
		m.add(text[i], filler)
	}
}

// separate keeps a token of the class from running into the one before it.
func (m *mask) separate(c class) {
	if last := classes[m.code[len(m.code)-1]]; last == c || c == letter && last == digit {
		m.add(' ', filler)
	}
}

func (m *mask) truncate(n int) { m.code, m.origin = m.code[:n], m.origin[:n] }

func closerOf(opener byte) byte { return ")]}"[strings.IndexByte("([{", opener)] }

type class uint8

const (
	other class = iota
	letter
	digit
	space
	quote
	operator
	punctuation
	opener
	closing
)

var classes = func() (table [256]class) {
	for c, members := range [...]string{
		letter:      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_",
		digit:       "0123456789",
		space:       " \t\n\r\f\v",
		quote:       `'"`,
		operator:    "+-*/%<>=!",
		punctuation: ",.:|~",
		opener:      "([{",
		closing:     ")]}",
	} {
		for _, member := range members {
			table[member] = class(c)
		}
	}
	return table
}()
