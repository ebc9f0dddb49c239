package check

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"dbtls/analysis/check/repair"
	"dbtls/analysis/sql"
	"dbtls/render/eval"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
)

// fault is a finding of one render.
type fault struct {
	Finding
	// evidence is the output that the finding rests on. The first piece is the one at fault.
	evidence []repair.Piece
	// stops tells that the real tool gives no SQL at all.
	stops bool
	// certain tells that the render met the fault before it made any guess.
	certain bool
}

// output is the SQL of one render, while it is searched for faults.
type output struct {
	*checker
	text    sourcemap.Text
	script  *sql.Script
	unknown []source.Span
	// garbled are the spans whose cause has been found. What the parser makes of them is no news.
	garbled []source.Span
	faults  []fault
	seen    map[identity]bool
	// trace renders again, for the values behind the text.
	trace func() *eval.Log
	// trials counts the texts that were parsed to test a suspicion.
	trials int
}

// maxFaults bounds the findings of one render, and maxTrials its further parses.
const maxFaults, maxTrials = 200, 16

// readOutput finds the faults in a render's SQL.
func (c *checker) readOutput(text sourcemap.Text, dialect string, trace func() *eval.Log) *output {
	o := &output{checker: c, trace: trace, text: text, unknown: sql.Placeholders(text)}
	o.script = sql.Parse(text.String, sql.DialectFor(dialect), o.unknown)
	o.findGlued()
	o.findInComments()
	o.findValues()
	o.findCurlies("{{", "}}")
	o.findCurlies("{%", "%}")
	structure := o.script
	if len(o.garbled) > 0 {
		structure = sql.Parse(text.String, o.script.Dialect, slices.Concat(o.unknown, o.garbled))
	}
	o.findStructural(structure)
	if at := o.script.TooDeep; at.Len() > 0 && !o.script.Unmatched {
		o.add(LimitExceeded, Warning, []repair.Piece{o.piece(at)}, func(f *Finding) {
			f.Message = fmt.Sprintf("the SQL is nested more than %d levels deep here, and what lies deeper is not checked", sql.MaxNesting)
		})
	}
	return o
}

// add records a fault, unless an earlier iteration has. Finish words it and proposes its repairs.
func (o *output) add(code Code, severity Severity, evidence []repair.Piece, finish func(*Finding)) {
	f := o.place(evidence[0].Segment)
	f.Code, f.Severity = code, severity
	if o.seen[f.identity()] || len(o.faults) >= maxFaults {
		return
	}
	if o.seen == nil {
		o.seen = map[identity]bool{}
	}
	o.seen[f.identity()] = true
	finish(&f)
	o.faults = append(o.faults, fault{Finding: f, evidence: evidence})
}

// piece returns a span of the output with its origin. Of several origins it takes the first.
func (o *output) piece(span source.Span) repair.Piece {
	if span.Len() == 0 {
		return repair.Piece{}
	}
	part := o.text.Slice(span)
	p := repair.Piece{Text: strings.Clone(part.String)}
	if len(part.Segments) == 0 {
		return p
	}
	p.Segment = part.Segments[0]
	// A line end within UNION ALL may split its segment.
	if last := part.Segments[len(part.Segments)-1]; p.Kind == sourcemap.Literal && last.Kind == p.Kind && last.From.File == p.From.File &&
		last.From.End > p.From.End && last.From.End-p.From.Start <= 2*span.Len() {
		if whole := p.From.File.Text[p.From.Start:last.From.End]; strings.ReplaceAll(whole, "\r\n", "\n") == p.Text {
			p.From.End = last.From.End
		}
	}
	p.Span = span
	return p
}

// tail is piece for the end of a span: of several origins it takes the last.
func (o *output) tail(span source.Span) repair.Piece {
	if span.Len() > 0 {
		span.Start = max(span.Start, o.text.At(span.End-1).Start)
	}
	return o.piece(span)
}

// segmentsIn returns the segments that overlap a span.
func (o *output) segmentsIn(span source.Span) []sourcemap.Segment {
	all := o.text.Segments
	first := sort.Search(len(all), func(i int) bool { return all[i].End > span.Start })
	last := sort.Search(len(all), func(i int) bool { return all[i].Start >= span.End })
	return all[first:max(first, last)]
}

// word returns a token in lower case, and nothing for an index past either end.
func (o *output) word(i int) string {
	if i < 0 || i >= len(o.script.Tokens) {
		return ""
	}
	return strings.ToLower(o.script.TextOf(o.script.Tokens[i]))
}

// around quotes the few words of SQL on either side of a span, without its comments.
func (o *output) around(span source.Span) string {
	const words, side = 3, 28
	tokens := o.script.Tokens
	spaced := func(i int) bool { return i > 0 && tokens[i-1].End < tokens[i].Start }
	first, last := o.script.IndexAt(span.Start), o.script.IndexAt(max(span.End-1, span.Start))
	if span.Len() > 0 {
		last = min(last+1, len(tokens))
	}
	start, end := first, last
	for n, size := 0, 0; start > 0 && n < words; {
		if size += tokens[start-1].Span().Len(); size > side && start < first {
			break
		}
		if start--; spaced(start) {
			n++
		}
	}
	for n, size := 0, 0; end < len(tokens); end++ {
		if spaced(end) {
			n++
		}
		if size += tokens[end].Span().Len(); (n >= words || size > side) && end > last {
			break
		}
	}
	var b strings.Builder
	for i := start; i < end && b.Len() < 4*side; i++ {
		if i > start && spaced(i) {
			b.WriteByte(' ')
		}
		b.WriteString(brief(o.script.TextOf(tokens[i]), side))
	}
	text := strings.Trim(b.String(), ".")
	if start > 0 {
		text = "… " + text
	}
	if end < len(tokens) {
		text += " …"
	}
	return "`" + text + "`"
}

// brief puts a text on one line of at most so many characters.
func brief(text string, most int) string {
	cut := len(text) > 16*most
	if cut {
		text = strings.ToValidUTF8(text[:16*most], "")
	}
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > most || cut {
		return string(runes[:min(most, len(runes))]) + "…"
	}
	return string(runes)
}

// quoted is template text as a message shows it.
func quoted(at source.Location) string { return "`" + brief(at.Text(), 48) + "`" }
