package report

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"dbtls/analysis/check"
	"dbtls/render/project"
	"dbtls/render/source"
)

// The terminal's codes for each style.
const bold, faint = "1", "2"

var severityStyles = []string{check.Error: "1;31", check.Warning: "1;33", check.Information: "1;34", check.Hint: "1;36"}

// writeText writes each finding as a compiler does, with the line that it is on.
func writeText(w io.Writer, r Report) error {
	out := bufio.NewWriter(w)
	paint := func(style, text string) string {
		if !r.Colour {
			return text
		}
		return "\x1b[" + style + "m" + text + "\x1b[0m"
	}
	for _, f := range r.Findings {
		style, p := severityStyles[f.Severity], placeOf(f.At, r.Here)
		fmt.Fprintf(out, "%s: %s: %s %s\n", paint(bold, printable(p.String())), paint(style, f.Severity.String()),
			printable(f.Message), paint(faint, "["+string(f.Code)+"]"))
		if before, marked, after := excerpt(f.At); before+marked+after != "" {
			number := strconv.Itoa(p.Line)
			fmt.Fprintf(out, "  %s %s%s%s\n", paint(faint, number+" |"), before, paint(style, marked), after)
			fmt.Fprintf(out, "  %s %s%s\n", paint(faint, strings.Repeat(" ", len(number))+" |"),
				strings.Repeat(" ", cells(before)), paint(style, strings.Repeat("^", max(cells(marked), 1))))
		}
		for _, rel := range f.Related {
			fmt.Fprintf(out, "  %s: %s\n", paint(bold, printable(placeOf(rel.At, r.Here).String())), printable(rel.Message))
		}
		fmt.Fprintln(out)
	}
	return out.Flush()
}

// excerptSide is the most characters that an excerpt shows of the marked text and of each side of it.
const excerptSide = 70

// excerpt splits the first line of a location around it. A file that may hold credentials gives none.
func excerpt(at source.Location) (before, marked, after string) {
	if project.MayHoldSecrets(at.File.Path) {
		return "", "", ""
	}
	number := at.File.LineAt(at.Start)
	line, text := at.File.Line(number), at.File.Text
	start, end := min(at.Start, line.End), min(at.End, line.End)
	head := func(s string) string {
		if runes := []rune(s); len(runes) > excerptSide {
			return string(runes[:excerptSide]) + "…"
		}
		return s
	}
	before = text[line.Start:start]
	if runes := []rune(before); len(runes) > excerptSide {
		before = "…" + string(runes[len(runes)-excerptSide:])
	}
	return printable(before), printable(head(text[start:end])), printable(head(text[end:line.End]))
}

// printable keeps a file's control characters from reaching the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, s)
}

// cells is the width of a text on a terminal.
func cells(s string) int {
	n := 0
	for _, r := range s {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}
