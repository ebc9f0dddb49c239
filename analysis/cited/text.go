package cited

import (
	"slices"
	"strings"
	"unicode"

	"dbtls/render/source"
)

// text is something that lines are counted in: a file that dbt wrote, or a statement that we made as dbt would.
type text struct {
	*source.File
	// body is the model's SQL as the text has it, and copies are the places where it does.
	body   string
	copies []bodyCopy
	// rendering is the one that the body came from, or is nearest to.
	rendering *rendering
	// plain tells that the wrapper is ours.
	plain bool
	// mismatch is why the body is not the rendering's SQL, and stale whether that is because the template changed.
	mismatch string
	stale    bool
	// doubts are reasons why the warehouse may have counted otherwise. An error that quotes its line settles them.
	doubts []string
}

// bodyCopy is the body inside a text, less its first skipped bytes. In a string, its quotes are doubled.
type bodyCopy struct {
	source.Span
	skipped int
	doubled bool
}

func wholeText(path, content string, r *rendering) *text {
	return &text{File: source.NewFile(path, content), body: content, copies: []bodyCopy{{Span: source.Span{End: len(content)}}}, rendering: r}
}

func (t *text) inModel(offset int) bool {
	return t.holdsModel(source.Span{Start: offset, End: offset + 1})
}

func (t *text) holdsModel(span source.Span) bool {
	return slices.ContainsFunc(t.copies, func(c bodyCopy) bool { return c.Start < span.End && span.Start < c.End })
}

// toModel returns the offset in the rendering's SQL, unless the given one is in the wrapper.
func (t *text) toModel(offset int) (_ int, ok bool) {
	i := slices.IndexFunc(t.copies, func(c bodyCopy) bool { return c.Start <= offset && offset < c.End })
	if i < 0 {
		return 0, false
	}
	c := t.copies[i]
	at := c.skipped + offset - c.Start
	if c.doubled {
		at -= (strings.Count(t.Text[c.Start:offset], "'") + 1) / 2
	}
	if ours := t.rendering.model.String; t.body != ours {
		at = align(t.body, ours, at)
	}
	return at, true
}

// firstSign returns the first byte of a line that is not white space, and of those the model's first.
func (t *text) firstSign(line source.Span) int {
	for _, c := range t.copies {
		if c.Start < line.End && line.Start < c.Start && strings.TrimSpace(t.Text[c.Start:line.End]) != "" {
			line.Start = c.Start
		}
	}
	return line.End - len(strings.TrimLeftFunc(t.Text[line.Start:line.End], unicode.IsSpace))
}

// maxCopies bounds the search for a body so short that it is everywhere.
const maxCopies = 16

// copiesOf finds a model's SQL in a statement. A match must have a wrapper's text on both sides, or else a model
// that has lost its first or last lines would still be found in the old statement. The rendering tells what else
// a wrapper may have there, and is nil when the statement is its own.
func copiesOf(statement, body string, r *rendering) (copies []bodyCopy) {
	trimmed := strings.TrimSuffix(strings.TrimSpace(body), ";")
	for _, wanted := range []string{body, trimmed} {
		for _, doubled := range []bool{false, true} {
			c, needle := bodyCopy{skipped: strings.Index(body, wanted), doubled: doubled}, wanted
			if doubled {
				needle = strings.ReplaceAll(wanted, "'", "''")
			}
			for tries := 0; trimmed != "" && tries < maxCopies; tries++ {
				i := strings.Index(statement[c.End:], needle)
				if i < 0 {
					break
				}
				c.Span = source.Span{Start: c.End + i, End: c.End + i + len(needle)}
				if r == nil || r.wraps(neighbours(statement, c.Span)) {
					copies = append(copies, c)
				}
			}
			if len(copies) > 0 {
				return copies
			}
		}
	}
	return nil
}

// neighbours returns the word or sign before a span, and the one after it.
func neighbours(statement string, span source.Span) (before, after string) {
	left, right := strings.TrimRightFunc(statement[:span.Start], unicode.IsSpace), strings.TrimLeftFunc(statement[span.End:], unicode.IsSpace)
	start := min(len(strings.TrimRightFunc(left, unicode.IsLetter)), max(len(left)-1, 0))
	end := max(len(right)-len(strings.TrimLeftFunc(right, unicode.IsLetter)), min(len(right), 1))
	return strings.ToLower(left[start:]), strings.ToLower(right[:end])
}

// wraps reports whether a wrapper may have those neighbours around the model.
func (r *rendering) wraps(before, after string) bool {
	befores, afters := []string{"(", "as"}, []string{")", ";", "'", ""}
	for _, s := range r.statements {
		b, a := neighbours(s.SQL.String, s.Model)
		befores, afters = append(befores, b), append(afters, a)
	}
	return slices.Contains(befores, before) && slices.Contains(afters, after)
}

// withBody returns one of our statements with another text in the place of the model's.
func withBody(statement, old, body string) string {
	copies := copiesOf(statement, old, nil)
	for _, c := range slices.Backward(copies) {
		insert := body
		if c.skipped > 0 {
			insert = strings.TrimSpace(insert)
		}
		if c.doubled {
			insert = strings.ReplaceAll(insert, "'", "''")
		}
		statement = statement[:c.Start] + insert + statement[c.End:]
	}
	return statement
}
