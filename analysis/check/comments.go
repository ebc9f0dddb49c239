package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"dbtls/analysis/check/repair"
	"dbtls/analysis/sql"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
)

// findInComments finds the line comments that end later or sooner in the SQL than in the template.
func (o *output) findInComments() {
	for _, comment := range o.script.Comments {
		span := comment.Span()
		first := o.text.At(span.Start)
		if comment.Kind != sql.LineComment || first.End > span.End || first.Kind == sourcemap.Placeholder || first.From.File == nil || first.End == span.Start+1 {
			continue
		}
		// A CRLF is printed as one byte, which starts a segment of its own.
		if next := o.text.At(span.End).From; first.End == span.End && next.File == first.From.File && uint(next.Start-first.From.End) <= 1 {
			continue
		}
		if dashes := o.piece(source.Span{Start: span.Start, End: span.Start + 1}); !o.findSwallowed(span, dashes) && o.isData(dashes) {
			o.findEscaped(span, dashes)
		}
	}
}

// commentLine returns the template text that a comment seems to cover: up to the next line end
// outside tags, or to the end of the macro, block or value that holds it.
func (o *output) commentLine(dashes repair.Piece) (line source.Location, cut bool) {
	if !o.isData(dashes) {
		return dashes.From, true
	}
	text, limit := dashes.From.File.Text, len(dashes.From.File.Text)
	for _, n := range o.templates.Path(dashes.From) {
		switch n := n.(type) {
		case *syntax.Macro:
			limit = max(n.Close.Start, dashes.From.End)
		case *syntax.SetBlock:
			limit = max(n.Close.Start, dashes.From.End)
		case *syntax.Branch:
			limit = n.End
		}
	}
	end := dashes.From.Start
	for ; end < limit && text[end] != '\n' && text[end] != '\r'; end++ {
		if closer := tagClosers[text[end:min(end+2, limit)]]; closer != "" {
			end += max(strings.Index(text[end:limit], closer), 0)
		}
	}
	return dashes.From.File.At(source.Span{Start: dashes.From.Start, End: end}), end == limit
}

var tagClosers = map[string]string{"{{": "}}", "{%": "%}", "{#": "#}"}

func (o *output) findSwallowed(comment source.Span, dashes repair.Piece) bool {
	line, cut := o.commentLine(dashes)
	for _, s := range o.segmentsIn(comment)[1:] {
		rest := strings.TrimLeft(o.text.String[s.Start:comment.End], " \t")
		start := comment.End - len(rest)
		if start >= min(s.End, comment.End) {
			continue
		}
		word := rest[:strings.IndexAny(rest+" ", " \t")]
		p := o.piece(source.Span{Start: start, End: start + len(word)})
		own := strings.Trim(o.text.String[dashes.Start:start], "-/# \t")
		switch {
		case !o.isData(dashes) && p.Printer == dashes.Printer && !strings.HasPrefix(rest, ","):
			continue
		case p.Within(line) && (o.isData(dashes) || p.From == dashes.From) && repair.Between(dashes, p) == nil, o.mayBeFrom(p, dashes, line):
			continue
		case strings.HasPrefix(rest, "--") && o.isData(p):
			dashes = p
			line, cut = o.commentLine(dashes)
			continue
		case cut && (own == "" || strings.HasSuffix(own, ":")): // What prints only the dashes, or a label, is there to comment things out.
			return false
		case !o.isCode(source.Span{Start: start, End: comment.End}, own):
			return false
		}
		o.garbled = append(o.garbled, comment)
		last := o.tail(source.Span{Start: comment.Start, End: comment.Start + len(strings.TrimRight(o.text.String[comment.Start:start], " \t"))})
		o.add(SwallowedByComment, Error, []repair.Piece{p, dashes}, func(f *Finding) {
			f.Message = fmt.Sprintf("no line end is left after the comment `%s`%s, so it swallows `%s`",
				brief(o.text.String[comment.Start:start], 30), o.inMacro(dashes.From, dashes.Frame), brief(rest, 40))
			f.Related = onDisk(append(f.Related, Related{line, "the comment starts here"}))
			f.proposals = o.templates.Untrim(last, p, true)
		})
		return true
	}
	return false
}

// mayBeFrom reports whether a tag of a comment's line may have printed a piece. When text is printed
// again, as a macro's result or a variable, the map keeps only the tag that printed it last.
func (o *output) mayBeFrom(p, dashes repair.Piece, line source.Location) bool {
	if p.Printer == nil || !strings.Contains(line.Text(), "{{") {
		return false
	}
	macro := syntax.Innermost[*syntax.Macro]
	beside := p.Printer.File == line.File && macro(o.templates.Path(*p.Printer)) == macro(o.templates.Path(line))
	return p.Printer == dashes.Printer || !beside
}

// isCode tells SQL that a comment has swallowed from words that a loop adds to a comment on purpose.
func (o *output) isCode(swallowed source.Span, comment string) bool {
	if o.trials++; o.trials > maxTrials {
		return false
	}
	// The comment's own text gives way to a line end, so that every offset stays.
	text := []byte(o.text.String)
	start, _ := o.script.TokenAt(swallowed.Start)
	copy(text[start.Start:], strings.Repeat("\n", swallowed.Start-int(start.Start)))
	freed := sql.Parse(string(text), o.script.Dialect, o.unknown)
	first, ok := freed.TokenAt(swallowed.Start)
	if !ok || first.Kind == sql.LineComment || first.Kind == sql.BlockComment && int(first.End) >= swallowed.End {
		return false
	}
	index := o.script.IndexAt(swallowed.Start)
	opensSQL := first.Kind == sql.Word && sql.IsKeyword(freed.TextOf(first)) || slices.Contains([]sql.Kind{sql.Comma, sql.Close}, first.Kind)
	// A script that the parser follows to its end is better than one that it does not.
	switch worse := cmp.Or(misread(freed)-misread(o.script), len(freed.Faults)-len(o.script.Faults)); {
	case len(o.script.Tokens) == 0:
		return opensSQL
	case o.script.Unmatched != freed.Unmatched:
		return o.script.Unmatched
	case worse != 0:
		return worse < 0
	case misread(freed) == 0:
		return opensSQL || !strings.HasSuffix(comment, ":") && !isProse(freed.Text[swallowed.Start:swallowed.End])
	}
	return opensSQL && index > 0 || slices.Contains([]string{"select", "with"}, strings.ToLower(freed.TextOf(first)))
}

// isProse reports whether a text opens with two plain words, which the parser lets pass as unknown syntax.
func isProse(text string) bool {
	words := strings.Fields(text)
	return len(words) > 1 && !slices.ContainsFunc(words[:2], func(word string) bool {
		return sql.IsKeyword(word) || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
	})
}

func (o *output) findEscaped(comment source.Span, dashes repair.Piece) {
	if comment.End == len(o.text.String) {
		return
	}
	line, _ := o.commentLine(dashes)
	lineEnd := o.piece(source.Span{Start: comment.End, End: comment.End + 1})
	tag := o.printedFrom(lineEnd, line)
	if tag.File == nil {
		return
	}
	tokens := o.script.Tokens
	first := o.script.IndexAt(comment.End)
	last := first
	for ; last < len(tokens); last++ {
		p := repair.Piece{Segment: o.text.At(int(tokens[last].Start))}
		p.From = o.text.Origin(int(tokens[last].Start))
		if !line.Holds(p.From) && o.printedFrom(p, line).File == nil {
			break
		}
	}
	if last == first {
		return
	}
	escaped := source.Span{Start: int(tokens[first].Start), End: int(tokens[last-1].End)}
	o.garbled = append(o.garbled, escaped)
	outside := o.piece(tokens[first].Span())
	culprit := repair.Piece{Segment: sourcemap.Segment{From: tag, Frame: dashes.Frame}}
	o.add(EscapesComment, Error, []repair.Piece{culprit, lineEnd, outside}, func(f *Finding) {
		f.Message = fmt.Sprintf("Jinja runs inside SQL comments, and %s%s prints a line end, so `%s` is outside the comment",
			quoted(tag), o.inMacro(tag, dashes.Frame), brief(o.text.String[escaped.Start:escaped.End], 40))
		f.Related = onDisk(append(f.Related, Related{outside.From, "this is outside the comment"}))
		f.proposals = repair.CommentOut(line)
	})
}

// printedFrom returns the {{ }} tag of a line that printed a piece. It has no file if none did.
func (o *output) printedFrom(p repair.Piece, line source.Location) source.Location {
	if p.Printer != nil && line.Holds(*p.Printer) {
		return *p.Printer
	}
	for f := p.Frame; f != nil; f = f.Parent {
		if f.Kind == sourcemap.Call && line.Holds(f.At) {
			if tag := syntax.Innermost[*syntax.Output](o.templates.Path(f.At)); tag != nil {
				return line.File.At(tag.Span)
			}
		}
	}
	return source.Location{}
}
