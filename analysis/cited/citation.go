package cited

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"dbtls/analysis/sql"
)

// citation is what a number or an error message tells about a place.
type citation struct {
	// line and column count from 1, and are 0 when they are not given.
	line, column int
	// excerpt is the text that the warehouse quoted from the line, and caret the offset in it that it marked, or -1.
	excerpt string
	caret   int
	// name is the word or sign that the message complains of.
	name string
	// message is empty for a bare number.
	message string
}

// positions are the ways in which warehouses cite a place. Each gives a line, and perhaps a column.
var positions = []struct {
	pattern     *regexp.Regexp
	firstColumn int
}{
	{regexp.MustCompile(`\bLINE (\d+):`), 1},                                         // Postgres, DuckDB
	{regexp.MustCompile(`(?i)\bline (\d+) at position (\d+)`), 0},                    // Snowflake
	{regexp.MustCompile(`\bat \[(\d+):(\d+)\]`), 1},                                  // BigQuery
	{regexp.MustCompile(`(?i)\bline (\d+),? pos (\d+)`), 0},                          // Databricks, Spark
	{regexp.MustCompile(`(?i)== SQL ?\(line (\d+), position (\d+)\)`), 1},            // the same, while the query runs
	{regexp.MustCompile(`(?i)\bline (\d+):(\d+)`), 1},                                // Trino, Athena
	{regexp.MustCompile(`(?i)\bline:? (\d+), col(?:umn)?:? (\d+)`), 1},               // Fabric's parser
	{regexp.MustCompile(`\bState \d+,(?: \w+ [^,\n]+,)* Line (\d+)`), 1},             // Fabric, SQL Server
	{regexp.MustCompile(`(?i)\A(?:line:?\s*|\[)?(\d+)(?:\s*[:,]\s*(\d+))?\]?\z`), 1}, // a person
}

var (
	// complaint finds the name in the messages that cite the place of that name.
	complaint = regexp.MustCompile(`(?i)(?:invalid identifier|unexpected|mismatched input|extraneous input|(?:at or )?near(?: the keyword)?|` +
		`(?:invalid )?column(?: name)?|with name|but got(?: keyword| identifier)?)\s+\\?(?:'([^'\n]+?)\\?'|"([^"\n]+?)\\?"|((?:` + "`[^`\n]+`" + `\.?)+))` +
		`|Unrecognized name: ` + "`?" + `([\pL\pN_]+)|\bcolumn ([\pL\pN_."]+) does not exist`)
	colour = regexp.MustCompile(`\x1b?\[\d+(?:;\d+)*m`)
	// joinedCaret is the caret of a message whose lines were joined, as by a one-line input box.
	joinedCaret = regexp.MustCompile(`\s\s+\^(?:\s|$)|\s\^(?:\s+compiled code|\s*$)`)
	// heading is how dbt introduces an error.
	heading = regexp.MustCompile(`(\w+) Error in (?:model|snapshot|test) (\S+) \(([^()\n]+)\)`)
)

// tidy undoes what a terminal, a log or JSON did to a message.
func tidy(text string) string {
	if !strings.Contains(strings.TrimSpace(text), "\n") && strings.Contains(text, `\n `) {
		text = strings.NewReplacer(`\n`, "\n", `\"`, `"`, `\t`, "\t", `\\`, `\`).Replace(text)
	}
	return strings.Trim(colour.ReplaceAllString(strings.ReplaceAll(text, "\r\n", "\n"), ""), "\n")
}

// parse reads the first position in a tidy text.
func parse(text string) citation {
	c, first, trimmed := citation{caret: -1, message: text}, len(text), strings.TrimSpace(text)
	// What follows is the query, or one that ran inside a function.
	own, _, _ := strings.Cut(trimmed, "== SQL ==")
	for i, p := range positions {
		m := p.pattern.FindStringSubmatchIndex(own)
		if m == nil || m[0] >= first {
			continue
		}
		first, c.line, c.column = m[0], number(own[m[2]:m[3]]), 0
		if len(m) > 4 && m[4] >= 0 {
			c.column = number(own[m[4]:m[5]]) + 1 - p.firstColumn
		}
		if c.excerpt, c.caret = "", -1; i == 0 {
			c.quote(text, strings.Index(text, trimmed)+m[1])
		} else if i == len(positions)-1 {
			c.message = ""
		}
	}
	if c.excerpt != "" {
		own = own[:first]
	}
	if m := complaint.FindStringSubmatch(own); m != nil {
		c.name = lastPart(strings.Join(m[1:], ""))
	}
	return c
}

// number is too large for any text, rather than an error, if it is too large for an int.
func number(digits string) int {
	n, err := strconv.ParseInt(digits, 10, 31)
	if err != nil {
		return 1 << 30
	}
	return int(n)
}

func lastPart(name string) string {
	if name == "<EOF>" {
		return ""
	}
	if i := strings.LastIndexByte(name, '.'); i > 0 && i < len(name)-1 {
		name = name[i+1:]
	}
	return strings.Trim(name, "\"`")
}

// quote reads the excerpt that starts at an offset, and the caret on the line below.
func (c *citation) quote(text string, start int) {
	line, rest, _ := strings.Cut(text[start:], "\n")
	below, _, _ := strings.Cut(rest, "\n")
	marked, hasCaret := strings.CutSuffix(strings.TrimRight(below, " "), "^")
	if m := joinedCaret.FindStringIndex(line); m != nil && !hasCaret {
		line = line[:m[0]]
	}
	c.excerpt = strings.TrimPrefix(strings.TrimSpace(line), "...")
	c.excerpt = strings.TrimSpace(strings.TrimSuffix(c.excerpt, "..."))
	if !hasCaret || c.excerpt == "" {
		return
	}
	before := text[strings.LastIndexByte(text[:start], '\n')+1 : start+strings.Index(line, c.excerpt)]
	left := cells(marked) - cells(before)
	for i, r := range c.excerpt {
		if left == 0 && !unicode.IsSpace(r) {
			c.caret = i
			return
		}
		left -= cells(string(r))
	}
}

// cells is the width of a text as Postgres and DuckDB count it when they place the caret.
func cells(text string) (n int) {
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		case r != '\t' && !unicode.Is(unicode.Mn, r):
			n++
		}
	}
	return n
}

// find returns the offset that the excerpt marks in a line, or -1 if the line does not hold the excerpt.
func (c citation) find(line string) int {
	// Postgres shows a tab as a space.
	line, excerpt := strings.ReplaceAll(line, "\t", " "), strings.ReplaceAll(c.excerpt, "\t", " ")
	if i := strings.Index(line, excerpt); i >= 0 {
		if at := mentions(excerpt, c.name); c.caret < 0 && len(at) > 0 {
			return i + at[0]
		}
		return i + max(c.caret, 0)
	}
	return -1
}

// mentions returns where a name stands in a text as a whole word, in any letter case.
func mentions(text, name string) (offsets []int) {
	if name == "" || len(name) > 256 {
		return nil
	}
	pattern, err := regexp.Compile("(?i)" + regexp.QuoteMeta(name))
	if err != nil {
		return nil
	}
	joins := func(a, b byte) bool { return sql.IsWordByte(a) && sql.IsWordByte(b) }
	for _, m := range pattern.FindAllStringIndex(text, -1) {
		if (m[0] == 0 || !joins(text[m[0]-1], text[m[0]])) && (m[1] == len(text) || !joins(text[m[1]-1], text[m[1]])) {
			offsets = append(offsets, m[0])
		}
	}
	return offsets
}
