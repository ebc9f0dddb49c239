package pymodules

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"dbtls/render/value"
)

// LiteralEval is ast.literal_eval. It reports false for text that is no Python literal,
// and for complex numbers, `...` and \N escapes, which it does not read.
func LiteralEval(text string) (value.Value, bool) {
	p := literalParser{rest: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimLeft(text, " \t"))}
	p.match(blankLines)
	if strings.HasPrefix(p.rest, " ") || strings.HasPrefix(p.rest, "\t") {
		return nil, false
	}
	v := p.tuple("")
	p.match(blankLines)
	return v, v != nil && (p.rest == "" || lastComment.MatchString(p.rest))
}

// literalParser's methods return nil for a syntax error.
type literalParser struct {
	rest string
	// depth counts open brackets, within which a line end is white space.
	depth int
}

const (
	maxLiteralDepth = 200 // as in Python's tokenizer
	digitRun        = `\d(?:_?\d)*`
	exponent        = `[eE][-+]?` + digitRun
)

var (
	blankLines  = regexp.MustCompile(`^(?:[ \t\f]*(?:#.*)?\n)*`)
	lastComment = regexp.MustCompile(`^[ \t\f]*#.*$`)
	inLineSpace = regexp.MustCompile(`^(?:[ \t\f]|\\\n|#.*)*`)
	anySpace    = regexp.MustCompile(`^(?:[ \t\f\n]|\\\n|#.*)*`)
	floatToken  = regexp.MustCompile(`^(?:(?:` + digitRun + `\.(?:` + digitRun + `)?|\.` + digitRun + `)(?:` + exponent + `)?|` + digitRun + exponent + `)`)
	intToken    = regexp.MustCompile(`^(?i:0x(?:_?[\da-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+|[1-9](?:_?\d)*|0(?:_?0)*)`)
	stringStart = regexp.MustCompile(`^((?i:rb|br|[rbu])?)('''|"""|'|")`)
	stringCode  = regexp.MustCompile(`(?s)\\(?:x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U00(?:0[[:xdigit:]]|10)[[:xdigit:]]{4}|[0-7]{1,3}|.)`)
)

func (p *literalParser) match(form *regexp.Regexp) string {
	text := form.FindString(p.rest)
	p.rest = p.rest[len(text):]
	return text
}

func (p *literalParser) skipSpace() {
	if p.depth > 0 {
		p.match(anySpace)
	} else {
		p.match(inLineSpace)
	}
}

func (p *literalParser) take(token string) (found bool) {
	p.skipSpace()
	p.rest, found = strings.CutPrefix(p.rest, token)
	return found
}

// closes consumes a closing bracket or, without one, tells whether the line ends.
func (p *literalParser) closes(bracket string) bool {
	return p.take(bracket) && (bracket != "" || p.rest == "" || p.rest[0] == '\n')
}

// list reads elements up to the closing bracket, and tells whether there was a comma.
func (p *literalParser) list(closing string, element func() bool) (comma, ok bool) {
	for !p.closes(closing) {
		if !element() {
			return false, false
		}
		if !p.take(",") {
			return comma, p.closes(closing)
		}
		comma = true
	}
	return comma, true
}

func (p *literalParser) items(closing string) (items []value.Value, comma, ok bool) {
	comma, ok = p.list(closing, func() bool {
		items = append(items, p.value())
		return items[len(items)-1] != nil
	})
	return items, comma, ok
}

func (p *literalParser) tuple(closing string) value.Value {
	switch items, comma, ok := p.items(closing); {
	case !ok, len(items) == 0 && closing == "":
		return nil
	case len(items) == 1 && !comma:
		return items[0]
	default:
		return value.NewTuple(items...)
	}
}

func (p *literalParser) value() value.Value {
	p.skipSpace()
	if p.rest != "" && strings.Contains("([{", p.rest[:1]) {
		return p.bracketed()
	}
	switch {
	case stringStart.MatchString(p.rest):
		return p.strings()
	case p.take("True"):
		return value.Bool(true)
	case p.take("False"):
		return value.Bool(false)
	case p.take("None"):
		return value.None
	case p.take("set()"):
		empty, _ := value.NewSet()
		return empty
	case p.take("-"):
		return p.number("-")
	}
	p.take("+")
	return p.number("")
}

func (p *literalParser) bracketed() value.Value {
	opening := p.rest[0]
	p.rest, p.depth = p.rest[1:], p.depth+1
	defer func() { p.depth-- }()
	switch {
	case p.depth > maxLiteralDepth:
		return nil
	case opening == '(':
		return p.tuple(")")
	case opening == '{':
		return p.braces()
	}
	if items, _, ok := p.items("]"); ok {
		return value.NewList(items...)
	}
	return nil
}

func (p *literalParser) braces() value.Value {
	dict := value.NewDict()
	set, _ := value.NewSet()
	_, ok := p.list("}", func() bool {
		key := p.value()
		if key == nil || !p.take(":") {
			return key != nil && set.Add(key) == nil
		}
		v := p.value()
		return v != nil && dict.Set(key, v) == nil
	})
	switch {
	case !ok || set.Len() > 0 && dict.Len() > 0:
		return nil
	case set.Len() > 0:
		return set
	}
	return dict
}

func (p *literalParser) number(sign string) value.Value {
	p.skipSpace()
	if text := p.match(floatToken); text != "" {
		f, _ := strconv.ParseFloat(sign+strings.ReplaceAll(text, "_", ""), 64) // out of range is infinite
		return value.Float(f)
	}
	if text := p.match(intToken); len(text) <= value.MaxDigits {
		if n, ok := new(big.Int).SetString(sign+text, 0); ok {
			return value.NewBigInt(n)
		}
	}
	return nil
}

// strings joins neighbouring string literals.
func (p *literalParser) strings() value.Value {
	var out strings.Builder
	kinds := map[bool]bool{}
	for m := stringStart.FindStringSubmatch(p.rest); m != nil; m = stringStart.FindStringSubmatch(p.rest) {
		rest, quote, isBytes := p.rest[len(m[0]):], m[2], strings.ContainsAny(m[1], "bB")
		end := 0
		for ; end < len(rest) && !strings.HasPrefix(rest[end:], quote); end++ {
			if rest[end] == '\\' {
				end++
			} else if rest[end] == '\n' && len(quote) == 1 {
				return nil
			}
		}
		if end >= len(rest) {
			return nil
		}
		text, ok := rest[:end], true
		if !strings.ContainsAny(m[1], "rR") {
			text, ok = unescape(text, isBytes)
		}
		if kinds[isBytes] = true; !ok || len(kinds) > 1 {
			return nil
		}
		out.WriteString(text)
		p.rest = rest[end+len(quote):]
		p.skipSpace()
	}
	if kinds[true] {
		return value.Bytes(out.String())
	}
	return value.S(out.String())
}

func unescape(text string, isBytes bool) (_ string, ok bool) {
	ok = true
	text = stringCode.ReplaceAllStringFunc(text, func(code string) string {
		var r rune
		switch letter := rune(code[1]); {
		case letter == '\n':
			return ""
		case letter == '\'' || letter == '"':
			return code[1:]
		case controlEscapes[letter] != 0:
			r = controlEscapes[letter]
		case letter >= '0' && letter <= '7':
			r = codePoint(code[1:], 8)
		case !strings.ContainsRune("xuUN", letter), isBytes && letter != 'x':
			return code
		default:
			ok = ok && len(code) > 2
			r = codePoint(code[2:], 16)
		}
		if isBytes {
			return string([]byte{byte(r)})
		}
		return string(r)
	})
	return text, ok
}
