package pymodules

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"dbtls/render/value"
)

// The flags of Python's re.
const (
	flagIgnoreCase = 2 << iota
	flagLocale
	flagMultiline
	flagDotAll
	flagUnicode
	flagVerbose
	_
	flagASCII
)

var flagLetters = map[rune]int{'i': flagIgnoreCase, 'm': flagMultiline, 's': flagDotAll, 'u': flagUnicode, 'x': flagVerbose, 'a': flagASCII}

// translator rewrites a Python pattern in the engine's syntax, which is .NET's. The two read much of the same text
// differently, so it writes every literal as an escape or a letter, and numbers the groups itself.
type translator struct {
	rest  string
	out   []byte
	flags int
	// names has an entry for each group from 0, empty for one without a name.
	names []string
	open  []openGroup
	// atom is where in out the last thing that can be repeated starts, or -1.
	atom int
	err  error
}

type openGroup struct{ start, flags int }

func translate(pattern string, flags int) (*translator, error) {
	tr := &translator{rest: pattern, flags: flags, names: []string{""}, atom: -1}
	for tr.rest != "" && tr.err == nil {
		tr.item()
	}
	if len(tr.open) > 0 {
		tr.fail("missing ), unterminated subpattern")
	}
	return tr, tr.err
}

func (tr *translator) fail(format string, args ...any) {
	if tr.err == nil {
		tr.err = patternError(format, args...)
	}
}

func patternError(format string, args ...any) error {
	return value.Errorf("re.error", "invalid regular expression: "+format, args...)
}

func (tr *translator) write(text string) { tr.out = append(tr.out, text...) }

func (tr *translator) next() rune {
	r, size := utf8.DecodeRuneInString(tr.rest)
	tr.rest = tr.rest[size:]
	return r
}

// take consumes a match of an anchored form, and returns its groups.
func (tr *translator) take(form *regexp.Regexp) []string {
	m := form.FindStringSubmatch(tr.rest)
	if m != nil {
		tr.rest = tr.rest[len(m[0]):]
	}
	return m
}

var (
	repeatForm    = regexp.MustCompile(`^(?:([*+?]|\{\d+\})|\{(\d*),(\d*)\})([?+]?)`)
	blankForm     = regexp.MustCompile(`^(?:[ \t\n\r\f\v]+|#.*)`)
	commentForm   = regexp.MustCompile(`^\(\?#[^)]*\)`)
	namedForm     = regexp.MustCompile(`^\?P<([\pL_][\pL\pN_]*)>`)
	referenceForm = regexp.MustCompile(`^\?(?:P=|(\())([\pL\pN_]+)\)`)
	specialForm   = regexp.MustCompile(`^\?(?:[=!>]|<[=!])`)
	flagsForm     = regexp.MustCompile(`^\?([aimsux]*)(?:-([imsx]+))?([:)])`)
	codeForm      = regexp.MustCompile(`^(?:x([[:xdigit:]]{2})|u([[:xdigit:]]{4})|U(00(?:0[[:xdigit:]]|10)[[:xdigit:]]{4}))`)
	octalForm     = regexp.MustCompile(`^(?:0[0-7]{0,2}|[0-3][0-7]{2})`)
	shortOctal    = regexp.MustCompile(`^[0-7]{1,2}`)
	groupNumber   = regexp.MustCompile(`^[1-9]\d?`)
)

func (tr *translator) item() {
	if tr.flags&flagVerbose != 0 && tr.take(blankForm) != nil || tr.take(commentForm) != nil {
		return
	}
	if m := tr.take(repeatForm); m != nil {
		tr.repeat(m)
		return
	}
	tr.atom = len(tr.out)
	switch r := tr.next(); r {
	case '\\':
		tr.escape()
	case '[':
		tr.class()
	case '(':
		tr.group()
	case ')':
		if len(tr.open) == 0 {
			tr.fail("unbalanced parenthesis")
			return
		}
		last := tr.open[len(tr.open)-1]
		tr.open, tr.atom, tr.flags = tr.open[:len(tr.open)-1], last.start, last.flags
		tr.write(")")
	case '|', '^', '$':
		tr.write(string(r))
		tr.atom = -1
	case '.':
		tr.write(".")
	default:
		tr.write(literal(r))
	}
}

func literal(r rune) string {
	if r < utf8.RuneSelf && !unicode.IsLetter(r) {
		return fmt.Sprintf(`\x%02x`, r)
	}
	return string(r)
}

func (tr *translator) repeat(m []string) {
	if tr.atom < 0 {
		tr.fail("nothing to repeat")
		return
	}
	count := m[1]
	if count == "" {
		count = "{" + strconv.Itoa(number(m[2])) + "," + m[3] + "}"
	}
	if m[4] == "+" { // possessive
		tr.out = fmt.Appendf(tr.out[:tr.atom], "(?>%s%s)", string(tr.out[tr.atom:]), count)
	} else {
		tr.write(count + m[4])
	}
	tr.atom = -1
}

func (tr *translator) group() {
	const maxNesting = 200
	opened := openGroup{len(tr.out), tr.flags}
	if !strings.HasPrefix(tr.rest, "?") {
		tr.names = append(tr.names, "")
		tr.write("(")
	} else if m := tr.take(namedForm); m != nil {
		if groupIndex(tr.names, m[1]) >= 0 {
			tr.fail("two groups are named '%s'", m[1])
		}
		tr.names = append(tr.names, m[1])
		tr.write("(")
	} else if m := tr.take(specialForm); m != nil {
		tr.write("(" + m[0])
	} else if m := tr.take(referenceForm); m != nil && m[1] == "" {
		tr.backReference(m[2])
		return
	} else if m != nil {
		tr.write(fmt.Sprintf("(?(%d)", tr.existingGroup(m[2])))
	} else if m := tr.take(flagsForm); m == nil {
		tr.fail("unknown extension after (?, and a named group is written (?P<name>...)")
	} else if tr.setFlags(m[1], m[2]); m[3] == ")" {
		tr.atom = -1
		return
	} else {
		tr.write("(?" + engineFlags(tr.flags) + ":")
	}
	if tr.open, tr.atom = append(tr.open, opened), -1; len(tr.open) > maxNesting {
		tr.fail("groups are nested more than %d deep", maxNesting)
	}
}

func (tr *translator) setFlags(on, off string) {
	for _, letter := range on {
		tr.flags |= flagLetters[letter]
	}
	for _, letter := range off {
		tr.flags &^= flagLetters[letter]
	}
}

// engineFlags spells out, as in "i-ms", the flags that the engine applies itself.
func engineFlags(flags int) string {
	on, off := "", "-"
	for _, letter := range "ims" {
		if flags&flagLetters[letter] != 0 {
			on += string(letter)
		} else {
			off += string(letter)
		}
	}
	return strings.TrimSuffix(on+off, "-")
}

// groupIndex finds a group by its name or its number in digits, or returns -1.
func groupIndex(names []string, name string) int {
	for i, candidate := range names {
		if name != "" && candidate == name {
			return i
		}
	}
	if n, err := strconv.Atoi(name); err == nil && n >= 0 && n < len(names) {
		return n
	}
	return -1
}

func (tr *translator) existingGroup(name string) int {
	n := groupIndex(tr.names, name)
	if n <= 0 {
		tr.fail("there is no group %s to refer to", name)
	}
	return n
}

func (tr *translator) backReference(name string) {
	tr.write(fmt.Sprintf(`\k<%d>`, tr.existingGroup(name)))
}

// members is the inside of a class for \d, \s or \w, or "" for another letter.
func (tr *translator) members(letter rune) string {
	if tr.flags&flagASCII != 0 {
		return map[rune]string{'d': `0-9`, 's': `\t-\r `, 'w': `0-9A-Za-z_`}[letter]
	}
	return map[rune]string{'d': `\p{Nd}`, 's': `\s\x1c-\x1f`, 'w': `\p{L}\p{N}_`}[letter]
}

// category consumes the letter of \d, \s, \w or their opposites, if one comes next.
func (tr *translator) category() (members string, negated bool) {
	if tr.rest == "" || !strings.Contains("dswDSW", tr.rest[:1]) {
		return "", false
	}
	letter := tr.next()
	return tr.members(unicode.ToLower(letter)), unicode.IsUpper(letter)
}

func (tr *translator) escape() {
	if members, negated := tr.category(); negated {
		tr.write("[^" + members + "]")
	} else if members != "" {
		tr.write("[" + members + "]")
	} else if tr.rest != "" && strings.Contains("AZbB", tr.rest[:1]) {
		anchor := map[rune]string{'A': `\A`, 'Z': `\z`, 'b': `(?:(?<=w)(?!w)|(?<!w)(?=w))`, 'B': `(?:(?<=w)(?=w)|(?<!w)(?!w))`}[tr.next()]
		tr.write(strings.ReplaceAll(anchor, "w", "["+tr.members('w')+"]"))
		tr.atom = -1
	} else if !octalForm.MatchString(tr.rest) && groupNumber.MatchString(tr.rest) {
		tr.backReference(tr.take(groupNumber)[0])
	} else {
		tr.write(literal(tr.character()))
	}
}

var controlEscapes = map[rune]rune{'a': '\a', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', 'v': '\v', '\\': '\\'}

// character reads what follows a backslash and stands for one character.
func (tr *translator) character() rune {
	if m := tr.take(codeForm); m != nil {
		return codePoint(m[1]+m[2]+m[3], 16)
	}
	for _, form := range []*regexp.Regexp{octalForm, shortOctal} {
		if m := tr.take(form); m != nil {
			return codePoint(m[0], 8)
		}
	}
	if tr.rest == "" {
		tr.fail("bad escape (end of pattern)")
	}
	r := tr.next()
	switch {
	case controlEscapes[r] != 0:
		return controlEscapes[r]
	case r == 'N' && tr.err == nil:
		tr.err = value.Errorf(value.Unsupported, `\N{name} is not supported: write the character or its \u code`)
	case r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)):
		tr.fail(`bad escape \%c`, r)
	}
	return r
}

func codePoint(digits string, base int) rune {
	n, _ := strconv.ParseInt(digits, base, 32) // the forms allow only what fits
	return rune(n)
}

// class reads on from a `[`. The opposite of a category cannot stand inside the engine's classes,
// so each becomes an alternative beside the class.
func (tr *translator) class() {
	var inside strings.Builder
	var alternatives []string
	var negated bool
	tr.rest, negated = strings.CutPrefix(tr.rest, "^")
	for first := true; tr.err == nil && (first || !strings.HasPrefix(tr.rest, "]")); first = false {
		low, members, opposite := tr.classItem()
		isRange := strings.HasPrefix(tr.rest, "-") && !strings.HasPrefix(tr.rest, "-]")
		switch {
		case isRange:
			tr.next()
			high, highMembers, _ := tr.classItem()
			if members != "" || highMembers != "" || high < low {
				tr.fail("bad character range")
			}
			inside.WriteString(literal(low) + "-" + literal(high))
		case opposite:
			alternatives = append(alternatives, "[^"+members+"]")
		case members != "":
			inside.WriteString(members)
		default:
			inside.WriteString(literal(low))
		}
	}
	tr.next()
	if alternatives == nil && negated {
		tr.write("[^" + inside.String() + "]")
		return
	}
	if inside.Len() > 0 {
		alternatives = append(alternatives, "["+inside.String()+"]")
	}
	if either := strings.Join(alternatives, "|"); negated {
		tr.write("(?:(?!" + either + ")(?s:.))")
	} else {
		tr.write("(?>" + either + ")")
	}
}

func (tr *translator) classItem() (r rune, members string, opposite bool) {
	if tr.rest == "" {
		tr.fail("unterminated character set")
	}
	if r = tr.next(); r != '\\' {
		return r, "", false
	}
	if members, opposite = tr.category(); members != "" {
		return 0, members, opposite
	}
	return tr.character(), "", false
}
