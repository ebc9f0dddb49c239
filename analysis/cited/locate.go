package cited

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"dbtls/analysis/preview"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/value"
)

// fit is how well a line agrees with what the error says of it.
type fit int

const (
	absent fit = iota
	contradicted
	possible
	confirmed
)

// match is one reading of a citation.
type match struct {
	text   *text
	part   part
	offset int
	fit    fit
}

// locate counts a citation's line in the first text that it fits, as the warehouse does or as an editor does.
func (m *node) locate(c citation, texts []*text, asSent bool) (*Answer, error) {
	config := m.Project.Config
	how, known := sendings[config.Adapter.Type]
	comment := m.QueryComment(m.view.Reader)
	if how.driftsLater && c.message != "" && !strings.Contains(c.message, "Parser Error") && followsStatement(texts[0], config.Dialect()) {
		return m.search(citation{name: c.name}, texts[0], "DuckDB cites a wrong line in a statement that follows another")
	}
	if c.line == 0 && c.message == "" {
		return nil, errors.New("lines count from 1")
	} else if c.line == 0 {
		return m.search(c, texts[0], "the error cites no line")
	}
	var best match
	var rivals []match
	for _, t := range texts {
		parts := []part{{Span: source.Span{End: len(t.Text)}}}
		if asSent {
			parts = how.parts(t, comment, config.Dialect())
		}
		for _, p := range parts {
			if next := c.read(t, p); next.fit > best.fit && (best.fit < possible || c.excerpt != "" || c.name != "") {
				best, rivals = next, nil
			} else if next.fit == best.fit && t == best.text && t.inModel(next.offset) && !how.executes {
				rivals = append(rivals, next)
			}
		}
	}
	if best.fit < possible {
		reason := fmt.Sprintf("line %d does not hold what the error says", c.line)
		a, err := m.search(c, texts[0], reason)
		if err == nil || c.excerpt != "" {
			return a, err
		} else if best.fit == absent {
			return nil, fmt.Errorf("the SQL of %s has no line %d: it may be that of a hook, or of another version", m.Label(), c.line)
		}
		return m.answer(best.text, best.offset, reason), nil
	}
	var doubts []string
	if len(rivals) > 0 {
		doubts = append(doubts, fmt.Sprintf("the adapter sends the statements one by one, and several have a line %d: this is the first", c.line))
	}
	if best.fit != confirmed {
		doubts = append(doubts, best.text.doubts...)
		if asSent && config.StandIn {
			doubts = append(doubts, config.StandInReason+", so it is not known how the warehouse counts")
		} else if asSent && !known {
			doubts = append(doubts, "it is not known how the "+config.Adapter.Type+" adapter sends its statements")
		}
		if asSent && comment.Doubt != "" && best.part.before > 0 {
			doubts = append(doubts, "the length of the query comment is not known: "+comment.Doubt)
		}
		if c.message != "" && best.text.rendering.hasHooks() {
			doubts = append(doubts, "the error may come from a hook")
		}
	}
	return m.answer(best.text, best.offset, doubts...), nil
}

func (r *rendering) hasHooks() bool {
	return slices.ContainsFunc([]string{"pre-hook", "post-hook"}, func(key string) bool {
		hooks := r.Parsed.Config.GetStr(key)
		return hooks != nil && value.Truth(hooks)
	})
}

// read finds the citation's place in one part of a text.
func (c citation) read(t *text, p part) match {
	span, ok := p.line(t.File, c.line)
	if !ok {
		return match{}
	}
	line := t.Text[span.Start:span.End]
	found := match{text: t, part: p, offset: t.firstSign(span), fit: possible}
	if c.column > 0 {
		found.offset = span.Start + source.NewFile("", line).Offset(1, c.column)
	}
	switch {
	case c.excerpt != "":
		if at := c.find(line); at >= 0 {
			found.offset, found.fit = span.Start+at, confirmed
		} else {
			found.fit = contradicted
		}
	case c.name != "":
		places := mentions(line, c.name)
		if len(places) == 0 {
			found.fit = contradicted
			break
		}
		from := found.offset - span.Start
		at := slices.MinFunc(places, func(a, b int) int { return max(a-from, from-a) - max(b-from, from-b) })
		// The column is that of the whole name, which may be qualified or quoted.
		if c.column > 0 && at >= from && !strings.ContainsAny(line[from:at], " \t,()") {
			found.fit = confirmed
		} else {
			found.offset = span.Start + at
		}
	}
	return found
}

// search looks for what the error quotes or names, when counting has led nowhere. The reason says why.
func (m *node) search(c citation, t *text, reason string) (*Answer, error) {
	wanted, places := "the line that it quotes", func(f *source.File) (offsets []int) {
		for i := range f.LineStarts() {
			line := f.At(f.Line(i + 1))
			if at := c.find(line.Text()); at >= 0 {
				offsets = append(offsets, line.Start+at)
			}
		}
		return offsets
	}
	if c.excerpt == "" {
		wanted, places = "'"+c.name+"'", func(f *source.File) []int { return mentions(f.Text, c.name) }
	}
	if c.excerpt == "" && c.name == "" {
		return nil, errors.New(reason + ", and names nothing to look for")
	}
	describe := func(count int) string {
		if count == 1 {
			return reason + "; this is the only place of " + wanted
		}
		return fmt.Sprintf("%s; this is the first of %d places of %s", reason, count, wanted)
	}
	r := t.rendering
	if found := slices.DeleteFunc(places(t.File), func(at int) bool { return !t.inModel(at) }); len(found) > 0 {
		return m.answer(t, found[0], describe(len(found))), nil
	}
	// A hook, a header or the text of a query is in the template, but not in its SQL.
	if found := places(r.File); len(found) > 0 {
		return &Answer{Origins: []preview.Origin{m.origin(r.File.At(source.Span{Start: found[0], End: found[0]}))}, Notes: []string{describe(len(found))}}, nil
	}
	return nil, fmt.Errorf("%s, and %s is not in the SQL of %s: it may be in a hook, or in another version", reason, wanted, m.Label())
}

// answer returns the origins of an offset in a text.
func (m *node) answer(t *text, offset int, doubts ...string) *Answer {
	a, r := &Answer{Stale: t.stale}, t.rendering
	if t.mismatch != "" {
		a.Notes = append(a.Notes, t.mismatch)
	}
	a.Notes = append(a.Notes, doubts...)
	at, ok := t.toModel(offset)
	if !ok {
		// A query that ends too soon is noticed at the wrapper's closing bracket.
		last := len(strings.TrimRightFunc(r.model.String, unicode.IsSpace)) - 1
		if len(t.copies) == 0 || offset < t.copies[0].Start || last < 0 {
			a.Notes = append(a.Notes, "the line is in what the materialization adds, which follows from the config")
			a.Origins = []preview.Origin{m.origin(m.Place(m.view.Reader))}
			return a
		}
		at, a.Notes = last, append(a.Notes, "the line is in what the materialization adds after the model, so this is the end of the model")
	}
	a.Origins = preview.OriginsIn(m.view, r.model, at)
	if len(a.Origins) == 0 || a.Origins[len(a.Origins)-1].At.File != r.File {
		a.Origins = append(a.Origins, m.throughRef(r, at))
	}
	return a
}

// throughRef returns the ref that brought in the ephemeral model at an offset of the SQL.
func (m *node) throughRef(r *rendering, offset int) preview.Origin {
	for _, s := range slices.Backward(r.model.Segments) {
		if s.Start <= offset && s.Kind == sourcemap.Generated {
			if origins := preview.OriginsIn(m.view, r.model, s.Start); len(origins) > 0 {
				return origins[len(origins)-1]
			}
		}
	}
	return m.origin(m.Place(m.view.Reader))
}

func (m *node) origin(at source.Location) preview.Origin {
	line := at.File.LineAt(at.Start)
	return preview.Origin{At: at, Label: fmt.Sprintf("%s:%d", m.relative(at.File.Path), line)}
}
