package cited

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"dbtls/analysis/sql"
	"dbtls/render/dbt"
	"dbtls/render/source"
)

// sending is what an adapter does to a text on its way to the warehouse.
type sending struct {
	// splits sends each statement alone, and strips drops the white space before a text.
	splits, strips bool
	// commentsLast adds the query comment after splitting and stripping, not before.
	commentsLast bool
	// appends puts the comment after the SQL unless the project says otherwise, and oneLine joins its lines.
	appends, oneLine bool
	// executes wraps a statement in EXEC('...'), whose lines count from the start of the string.
	executes bool
	// driftsLater tells that the warehouse marks a wrong place in any statement but a text's first, unless it cannot parse it.
	driftsLater bool
	// usual is the number of lines before the model in what is sent for a view, a table, the first build of
	// an incremental model, and a later run. It serves where dbt's macros are not found.
	usual []int
}

var sendings = map[string]sending{
	"postgres":   {usual: []int{5, 10, 11, 11}},
	"duckdb":     {driftsLater: true, usual: []int{3, 8, 8, 9}},
	"redshift":   {splits: true, strips: true, usual: []int{3, 10, 11, 11}},
	"snowflake":  {splits: true, strips: true, commentsLast: true, appends: true, usual: []int{6, 4, 4, 6}},
	"bigquery":   {usual: []int{4, 12, 12, 9}},
	"databricks": {strips: true, usual: []int{6, 16, 16, 3}},
	"spark":      {usual: []int{4, 14, 14, 3}},
	"trino":      {splits: true, strips: true, usual: []int{5, 8, 8, 5}},
	"athena":     {strips: true, commentsLast: true, oneLine: true},
	"fabric":     {executes: true, usual: []int{0, 0, 0, 0}},
	"sqlserver":  {executes: true},
}

// part is a span of a text whose lines the warehouse counts from 1, after some that the text does not have.
type part struct {
	source.Span
	before int
}

// statementTail is what stays with a statement after its semicolon.
var statementTail = regexp.MustCompile(`\A[ \t]*--[^\n]*`)

// parts returns the pieces that the warehouse counts lines in, first those that hold the model.
func (s sending) parts(t *text, comment dbt.QueryComment, dialect string) []part {
	lines := comment.Lines
	if comment.Append != nil && *comment.Append || comment.Append == nil && s.appends {
		lines = 0
	} else if s.oneLine {
		lines = min(lines, 1)
	}
	var parts []part
	add := func(start, end int) {
		p := part{Span: source.Span{Start: start, End: end}}
		if start == 0 || s.commentsLast {
			p.before = lines
		}
		if s.strips && (p.before == 0 || s.commentsLast) {
			p.Start = end - len(strings.TrimLeftFunc(t.Text[start:end], unicode.IsSpace))
		}
		parts = append(parts, p)
	}
	start := 0
	if s.splits || s.executes {
		script := sql.Lex(t.Text, sql.DialectFor(dialect), nil)
		for _, token := range script.Tokens {
			word, end := script.TextOf(token), int(token.End)
			if quote := strings.IndexByte(word, '\''); s.executes && quote >= 0 && t.holdsModel(token.Span()) && !t.inModel(int(token.Start)) {
				parts = append(parts, part{Span: source.Span{Start: int(token.Start) + quote + 1, End: end}})
			} else if s.splits && word == ";" {
				end += len(statementTail.FindString(t.Text[end:]))
				add(start, end)
				start = end
			}
		}
	}
	add(start, len(t.Text))
	if t.plain && s.executes {
		parts[0].before = 0
	}
	if t.plain && s.usual != nil {
		// A plain wrapper has one line before the model.
		parts[0].before += s.usual[t.rendering.kind()] - 1
	}
	rank := func(p part) int { return map[bool]int{false: 1}[t.holdsModel(p.Span)] }
	slices.SortStableFunc(parts, func(a, b part) int { return rank(a) - rank(b) })
	return parts
}

// line returns the span of a line as the warehouse numbers it.
func (p part) line(f *source.File, number int) (span source.Span, ok bool) {
	first, last := f.LineAt(p.Start), f.LineAt(p.End)
	number += first - 1 - p.before
	span = f.Line(number)
	return source.Span{Start: max(span.Start, p.Start), End: min(span.End, p.End)}, first <= number && number <= last
}

// followsStatement reports whether a whole statement comes before the model in a text.
func followsStatement(t *text, dialect string) bool {
	if len(t.copies) == 0 {
		return false
	}
	script := sql.Lex(t.Text[:t.copies[0].Start], sql.DialectFor(dialect), nil)
	return slices.ContainsFunc(script.Tokens, func(token sql.Token) bool { return script.TextOf(token) == ";" })
}
