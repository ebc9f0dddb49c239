package value

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// IsSpace is Python's isspace for one character.
func IsSpace(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f }

// Upper is Python's str.upper, in which one letter may become several.
func Upper(text string) string {
	if isASCII(text) {
		return strings.ToUpper(text)
	}
	return cases.Upper(language.Und).String(text)
}

// Lower is Python's str.lower.
func Lower(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	return recase(text, func(int, rune, rune) letterCase { return lowerCase })
}

func casefold(text string) string {
	// Cherokee alone folds to upper case, which the library does for only one of its two cases.
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cherokee, r) {
			return unicode.ToUpper(r)
		}
		return r
	}, cases.Fold().String(text))
}

func capitalize(text string) string {
	return recase(text, func(offset int, _, _ rune) letterCase {
		if offset == 0 {
			return titleCase
		}
		return lowerCase
	})
}

func title(text string) string {
	return recase(text, func(_ int, previous, _ rune) letterCase {
		if isCased(previous) {
			return lowerCase
		}
		return titleCase
	})
}

func swapcase(text string) string {
	return recase(text, func(_ int, _, r rune) letterCase {
		switch {
		case isUpper(r):
			return lowerCase
		case isLower(r):
			return upperCase
		}
		return sameCase
	})
}

type letterCase uint8

const (
	sameCase letterCase = iota
	lowerCase
	upperCase
	titleCase
)

// recase gives each character the case that choose picks for it.
func recase(text string, choose func(offset int, previous, r rune) letterCase) string {
	var b strings.Builder
	b.Grow(len(text))
	var previous rune
	for i, r := range text {
		switch to := choose(i, previous, r); {
		case to == sameCase, !isCased(r):
			b.WriteRune(r)
		case to == lowerCase && r == 'İ':
			b.WriteString("i\u0307")
		case to == lowerCase && r == 'Σ' && endsWord(text[:i], text[i+len("Σ"):]):
			b.WriteRune('ς')
		case to == lowerCase:
			b.WriteRune(unicode.ToLower(r))
		case r < utf8.RuneSelf:
			b.WriteRune(unicode.ToUpper(r))
		case to == upperCase:
			b.WriteString(Upper(string(r)))
		default:
			b.WriteString(cases.Title(language.Und).String(string(r)))
		}
		previous = r
	}
	return b.String()
}

// endsWord is Unicode's condition for the final form of sigma.
func endsWord(before, after string) bool {
	ignorable := func(r rune) bool {
		return unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Lm, unicode.Sk) || strings.ContainsRune("'.:·‘’", r)
	}
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(before, ignorable))
	next, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(after, ignorable))
	return isCased(last) && !isCased(next)
}

func isLower(r rune) bool { return unicode.IsLower(r) || unicode.Is(unicode.Other_Lowercase, r) }
func isUpper(r rune) bool { return unicode.IsUpper(r) || unicode.Is(unicode.Other_Uppercase, r) }
func isCased(r rune) bool { return isLower(r) || isUpper(r) || unicode.IsTitle(r) }

// isDigit also takes raised, lowered and enclosed digits, which Go's tables do not tell from other numbers.
func isDigit(r rune) bool {
	if !unicode.Is(unicode.No, r) {
		return unicode.IsDigit(r)
	}
	base := strings.Trim(norm.NFKD.String(string(r)), "().,")
	return len(base) == 1 || slices.ContainsFunc(otherDigits, func(run [2]rune) bool { return run[0] <= r && r <= run[1] })
}

// otherDigits are the runs of digits that are neither decimal nor another form of a decimal digit.
var otherDigits = [][2]rune{
	{0x1369, 0x1371}, {0x19da, 0x19da}, {'⓵', '⓽'}, {'⓿', '⓿'}, {'❶', '❾'}, {'➀', '➈'}, {'➊', '➒'},
	{0x10a40, 0x10a43}, {0x10e60, 0x10e68}, {0x11052, 0x1105a},
}

// isNumeric also takes the Chinese numerals, which are letters.
func isNumeric(r rune) bool {
	const numerals = "零一二三四五六七八九十百千万萬亿億兆壹贰貳弐叁參参肆伍陆陸柒捌玖拾佰仟廿卅㐅㒃㠪㭍亖什仨兩卄卌叄壱幺廾弌弍弎漆貮阡陌"
	return unicode.IsNumber(r) || strings.ContainsAny(numerals, norm.NFC.String(string(r)))
}

// IsWordChar is what \w matches in Python's regular expressions.
func IsWordChar(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) }

func all(is func(rune) bool) func(string) bool {
	return func(text string) bool { return text != "" && strings.TrimLeftFunc(text, is) == "" }
}

// onlyCase tests that a text has cased letters, all of one case.
func onlyCase(is func(rune) bool) func(string) bool {
	return func(text string) bool {
		return strings.ContainsFunc(text, is) && !strings.ContainsFunc(text, func(r rune) bool { return isCased(r) && !is(r) })
	}
}

func isTitled(text string) bool {
	inWord := false
	for _, r := range text {
		if isCased(r) && isLower(r) != inWord {
			return false
		}
		inWord = isCased(r)
	}
	return strings.ContainsFunc(text, isCased)
}

func isIdentifier(text string) bool {
	for i, r := range text {
		// A name must stay one when Python normalises it.
		if !fitsName(r, i == 0) {
			return false
		}
		for j, part := range norm.NFKC.String(string(r)) {
			if !fitsName(part, i+j == 0) {
				return false
			}
		}
	}
	return text != ""
}

func fitsName(r rune, first bool) bool {
	return r == '_' || unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start) && !unicode.Is(unicode.Pattern_Syntax, r) ||
		!first && unicode.In(r, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue)
}

var textTests = map[string]func(string) bool{
	"isalnum":      all(func(r rune) bool { return r != '_' && IsWordChar(r) }),
	"isalpha":      all(unicode.IsLetter),
	"isascii":      isASCII,
	"isdecimal":    all(unicode.IsDigit),
	"isdigit":      all(isDigit),
	"isidentifier": isIdentifier,
	"islower":      onlyCase(isLower),
	"isnumeric":    all(isNumeric),
	"isprintable":  func(text string) bool { return strings.TrimLeftFunc(text, unicode.IsPrint) == "" },
	"isspace":      all(IsSpace),
	"istitle":      isTitled,
	"isupper":      onlyCase(isUpper),
}
