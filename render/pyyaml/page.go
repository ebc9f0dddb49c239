package pyyaml

import (
	"fmt"
	"regexp"
	"strings"
)

// width is the column after which text is folded at the next chance.
const width = 80

// page is YAML text under construction. It holds only ASCII, so bytes are columns.
type page struct {
	out    strings.Builder
	column int
	// fresh tells that the line holds only indentation.
	fresh bool
}

func (p *page) write(text string) {
	p.out.WriteString(text)
	p.column += len(text)
	p.fresh = false
}

// word writes text, with a space before it unless it starts a line.
func (p *page) word(text string) {
	if !p.fresh && p.column > 0 {
		p.write(" ")
	}
	p.write(text)
}

func (p *page) newLine(indent int) {
	p.out.WriteString("\n" + strings.Repeat(" ", indent))
	p.column, p.fresh = indent, true
}

var (
	needsEscapes = regexp.MustCompile(`[^\n -~]| \n|\n `)
	needsQuotes  = regexp.MustCompile("^(---|\\.\\.\\.|[ #,\\[\\]{}&*!|>'\"%@`]|[-?]( |$)|<<$|=$)|:( |$)| #|\n| $")
)

// text writes a string in the plainest style that reads back the same, and reports whether that has no quotes.
func (p *page) text(text string, indent int, fold bool) (plain bool) {
	switch {
	case needsEscapes.MatchString(text):
		p.word(`"`)
		p.escaped([]rune(text), indent, fold)
		p.write(`"`)
	case needsQuotes.MatchString(text) || implicitTag(text) != "!!str":
		p.word("'")
		p.folded(strings.ReplaceAll(text, "'", "''"), indent, fold)
		p.write("'")
	default:
		p.word("")
		p.folded(text, indent, fold)
		return true
	}
	return false
}

// folded writes plain or single-quoted text, where one line break reads as a space.
func (p *page) folded(text string, indent int, fold bool) {
	for i := range len(text) {
		last := i == len(text)-1
		switch {
		case text[i] == '\n':
			p.newLine(0)
			if last || text[i+1] != '\n' {
				p.newLine(indent)
			}
		case text[i] == ' ' && fold && p.column > width && i > 0 && !last && text[i-1] != ' ' && text[i+1] != ' ':
			p.newLine(indent)
		default:
			p.write(text[i : i+1])
		}
	}
}

var shortEscapes = map[rune]string{
	0: `\0`, '\a': `\a`, '\b': `\b`, '\t': `\t`, '\n': `\n`, '\v': `\v`, '\f': `\f`, '\r': `\r`, 0x1B: `\e`,
	'"': `\"`, '\\': `\\`, 0x85: `\N`, 0xA0: `\_`, 0x2028: `\L`, 0x2029: `\P`,
}

func escape(r rune) string {
	switch {
	case shortEscapes[r] != "":
		return shortEscapes[r]
	case r >= ' ' && r <= '~':
		return ""
	case r <= 0xFF:
		return fmt.Sprintf(`\x%02X`, r)
	case r <= 0xFFFF:
		return fmt.Sprintf(`\u%04X`, r)
	}
	return fmt.Sprintf(`\U%08X`, r)
}

// escaped writes double-quoted text. A line may end, with a backslash, before a space or after an escape.
func (p *page) escaped(text []rune, indent int, fold bool) {
	breakBefore := func(next, margin int) {
		if p.column > margin {
			p.write(`\`)
			if p.newLine(indent); text[next] == ' ' {
				p.write(`\`)
			}
		}
	}
	afterEscape := false
	for i, r := range text {
		inside := fold && i > 0 && i < len(text)-1
		code := escape(r)
		if code != "" {
			if p.write(code); inside {
				breakBefore(i+1, width+1)
			}
		} else {
			if inside && (r == ' ' || afterEscape) {
				breakBefore(i, width)
			}
			p.write(string(r))
		}
		afterEscape = code != ""
	}
}
