// Package prose builds the text of hovers and documentation, for clients with and without Markdown.
// Whatever it is given stays text: a name or a description cannot become a link, an image or HTML.
package prose

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Text is a sequence of blocks. The zero value is empty and ready to use.
type Text struct{ markdown, plain []string }

// Code is an argument of Linef that is set as code.
type Code string

// Strong is an argument of Linef that is set in bold.
type Strong string

// Markdown returns the text as CommonMark.
func (t Text) Markdown() string { return strings.Join(t.markdown, "\n\n") }

// Plain returns the text without markup.
func (t Text) Plain() string { return strings.Join(t.plain, "\n\n") }

// IsEmpty reports whether nothing has been added.
func (t Text) IsEmpty() bool { return len(t.plain) == 0 }

func (t *Text) add(markdown, plain string) {
	t.markdown, t.plain = append(t.markdown, markdown), append(t.plain, plain)
}

// Append adds the blocks of another text.
func (t *Text) Append(other Text) {
	t.markdown, t.plain = append(t.markdown, other.markdown...), append(t.plain, other.plain...)
}

// Linef adds a paragraph. The format is ours and is not escaped; the arguments are.
func (t *Text) Linef(format string, args ...any) {
	t.add(fmt.Sprintf(format, marked(args)...), fmt.Sprintf(format, args...))
}

// Itemf is Linef for an item of a list. Items that follow each other make one list.
func (t *Text) Itemf(format string, args ...any) {
	t.Linef("- "+format, args...)
	if n := len(t.markdown); n > 1 && strings.HasPrefix(t.markdown[n-2], "- ") {
		t.markdown = append(t.markdown[:n-2], t.markdown[n-2]+"\n"+t.markdown[n-1])
		t.plain = append(t.plain[:n-2], t.plain[n-2]+"\n"+t.plain[n-1])
	}
}

// Own adds a paragraph of our own, whose only markup is code in backticks.
func (t *Text) Own(markdown string) { t.add(markdown, strings.ReplaceAll(markdown, "`", "")) }

// Paragraphs adds the user's own text, such as a description.
func (t *Text) Paragraphs(text string) {
	for _, paragraph := range blankLine.Split(text, -1) {
		if paragraph = strings.TrimSpace(paragraph); paragraph != "" {
			var lines []string
			for line := range strings.Lines(paragraph) {
				lines = append(lines, escape(strings.TrimSpace(line)))
			}
			t.add(strings.Join(lines, "\n"), paragraph)
		}
	}
}

// Editors choke on a hover of the size that a model can reach.
const (
	maxBlockLines = 400
	maxBlockBytes = 32 << 10
)

// Block adds code, without the blank lines around it, and cut short if it is very long.
func (t *Text) Block(language, code string) {
	code = leadingBlankLines.ReplaceAllString(strings.TrimRight(code, " \t\r\n"), "")
	end, lines := 0, 0
	for line := range strings.Lines(code) {
		if end += len(line); lines == maxBlockLines-1 {
			break
		}
		lines++
	}
	shown := strings.ReplaceAll(strings.TrimRight(cut(code, min(end, maxBlockBytes)), "\r\n"), "\r\n", "\n")
	fence := fenceFor(shown, 3)
	t.add(fence+language+"\n"+shown+"\n"+fence, shown)
	if min(end, maxBlockBytes) < len(code) {
		t.Linef("Cut short: there are %d lines in all.", strings.Count(code, "\n")+1)
	}
}

// OneLine joins the words of a text with single spaces, and ends it with an ellipsis at the limit of bytes.
func OneLine(text string, limit int) string {
	var line strings.Builder
	for word := range strings.FieldsSeq(text) {
		if line.Len() > 0 {
			line.WriteByte(' ')
		}
		if line.WriteString(word); line.Len() > limit {
			return cut(line.String(), limit) + "…"
		}
	}
	return line.String()
}

func cut(text string, n int) string {
	for n < len(text) && n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:n]
}

func marked(args []any) []any {
	out := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case int:
			out[i] = arg
		case Code:
			out[i] = codeSpan(string(arg))
		case Strong:
			out[i] = "**" + escape(strings.TrimSpace(string(arg))) + "**"
		default:
			out[i] = escape(fmt.Sprint(arg))
		}
	}
	return out
}

var (
	blankLine         = regexp.MustCompile(`\n\s*\n`)
	leadingBlankLines = regexp.MustCompile(`^\s*\n`)
	lineEnds          = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ")
	backticks         = regexp.MustCompile("`+")
	// Terminal editors show every backslash, so only what could be markup gets one.
	// An underscore inside a word is none, and neither is a sign that would start a block anywhere but first.
	inlineMarkup = regexp.MustCompile("[\\\\`*\\[\\]<~|]|&#?\\w+;|\\b_+|_+\\b")
	blockMarkup  = regexp.MustCompile(`^(\d*)([-+=#>]|[.)](?:\s|$))`)
)

func escape(text string) string {
	text = inlineMarkup.ReplaceAllStringFunc(lineEnds.Replace(text), func(found string) string {
		if found[0] == '_' {
			return strings.Repeat(`\_`, len(found))
		}
		return `\` + found
	})
	return blockMarkup.ReplaceAllString(text, `$1\$2`)
}

func codeSpan(code string) string {
	code = lineEnds.Replace(code)
	fence := fenceFor(code, 1)
	if len(fence) > 1 || code == "" {
		code = " " + code + " "
	}
	return fence + code + fence
}

// fenceFor returns a run of backticks that the code does not hold.
func fenceFor(code string, least int) string {
	for _, run := range backticks.FindAllString(code, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}
