package syntax

import (
	"strings"
	"unicode/utf8"

	"dbtls/render/source"
	"dbtls/render/value"
)

// piece is a stretch of the file at the level of tags.
type piece struct {
	kind pieceKind
	Tag
	// first and last bound the tag's tokens in parser.tokens.
	first, last int
	// fault is what is wrong with the delimiters, if anything, and faultAt the opening delimiter to blame.
	fault   string
	faultAt int
}

type pieceKind uint8

const (
	dataPiece pieceKind = iota
	outputPiece
	blockPiece
	commentPiece
	rawPiece
	endRawPiece
)

// outline splits the text into data and tags, applies white space control, and has the tags lexed.
func (p *parser) outline() {
	if p.tooLarge() {
		return
	}
	text := p.text
	broken := 0
	for pos := p.start; pos < len(text); {
		open := nextOpener(text, pos)
		if open < 0 || broken > maxErrors {
			p.addData(pos, len(text))
			break
		}
		tag := p.opening(open)
		p.addData(pos, p.trimBefore(pos, tag))
		switch {
		case tag.kind == commentPiece:
			p.closeComment(&tag)
		case tag.kind == blockPiece && p.closeWord(&tag, "raw"):
			pos = p.outlineRaw(tag)
			continue
		default:
			p.closeTag(&tag)
		}
		if tag.fault != "" || p.mask.rescanned {
			broken++
		}
		p.pieces = append(p.pieces, tag)
		p.lexIfFull()
		pos = p.trimAfter(tag)
	}
	p.lex()
}

// outlineExpression takes the whole text as the contents of one tag.
func (p *parser) outlineExpression() {
	if p.tooLarge() {
		return
	}
	whole := source.Span{End: len(p.text)}
	p.mask.tag(p.text, 0, "", -1, len(p.text))
	p.pieces = append(p.pieces, piece{kind: outputPiece, Tag: Tag{Span: whole, Inner: whole, Closed: true}})
	p.lex()
}

func (p *parser) tooLarge() bool {
	if len(p.text)-p.start <= MaxFileSize {
		return false
	}
	p.exceed(source.Span{Start: p.start, End: p.start}, "the template is larger than %d MB: split it, or move its data to a seed or table", MaxFileSize>>20)
	return true
}

// nextOpener finds the next {{, {% or {#.
func nextOpener(text string, from int) int {
	for {
		i := strings.IndexByte(text[from:], '{')
		if i < 0 {
			return -1
		}
		if from += i; opensTag(text, from) {
			return from
		}
		from++
	}
}

func opensTag(text string, i int) bool {
	return i+1 < len(text) && text[i] == '{' && (text[i+1] == '{' || text[i+1] == '%' || text[i+1] == '#')
}

// opening reads the opening delimiter at start, with its sign.
func (p *parser) opening(start int) piece {
	tag := piece{kind: outputPiece, faultAt: start}
	switch p.text[start+1] {
	case '%':
		tag.kind = blockPiece
	case '#':
		tag.kind = commentPiece
	}
	tag.Start, tag.Inner.Start = start, start+2
	if sign := byteAt(p.text, start+2); sign == '-' || sign == '+' {
		tag.TrimLeft = sign == '-'
		tag.Inner.Start++
	}
	return tag
}

// closeAt ends a tag whose closing delimiter, sign included, stands at inner.
func (p *parser) closeAt(tag *piece, inner int) {
	tag.Inner.End, tag.End, tag.Closed = inner, inner+2, true
	if sign := p.text[inner]; sign == '-' || sign == '+' {
		tag.TrimRight = sign == '-'
		tag.End++
	}
}

func (p *parser) closeComment(tag *piece) {
	i := strings.Index(p.text[tag.Inner.Start:], "#}")
	if i < 0 {
		tag.Inner.End, tag.End = len(p.text), len(p.text)
		tag.fault = "this comment is not closed: add #}"
		return
	}
	inner := tag.Inner.Start + i
	if i > 0 && (p.text[inner-1] == '-' || p.text[inner-1] == '+') {
		inner--
	}
	p.closeAt(tag, inner)
}

// closeWord ends the tag if it holds that word alone.
func (p *parser) closeWord(tag *piece, word string) bool {
	start := skipSpace(p.text, tag.Inner.Start)
	if !strings.HasPrefix(p.text[start:], word) {
		return false
	}
	inner := skipSpace(p.text, start+len(word))
	rest := p.text[inner:]
	if !strings.HasPrefix(rest, "%}") && !strings.HasPrefix(rest, "-%}") && (word == "raw" || !strings.HasPrefix(rest, "+%}")) {
		return false
	}
	tag.Keyword = source.Span{Start: start, End: start + len(word)}
	p.closeAt(tag, inner)
	return true
}

// outlineRaw adds a raw block, and returns where the text after it starts.
func (p *parser) outlineRaw(open piece) int {
	open.kind = rawPiece
	p.pieces = append(p.pieces, open)
	start := open.End
	if open.TrimRight {
		start = skipSpace(p.text, start)
	}
	for search := start; ; search++ {
		if search = nextOpener(p.text, search); search < 0 {
			p.addData(start, len(p.text))
			return len(p.text)
		}
		if end := p.opening(search); end.kind == blockPiece && p.closeWord(&end, "endraw") {
			p.addData(start, p.trimBefore(start, end))
			end.kind = endRawPiece
			p.pieces = append(p.pieces, end)
			return p.trimAfter(end)
		}
	}
}

// closeTag finds the end of a tag with code in it, and queues that code for the lexer.
// A tag that Jinja accepts is read once. A broken one is read again, to end where its author most likely meant.
func (p *parser) closeTag(tag *piece) {
	closer := "}}"
	if tag.kind == blockPiece {
		closer = "%}"
	}
	m, text, start := &p.mask, p.text, tag.Inner.Start
	mark := len(m.code)
	limit := min(len(text), start+MaxTagSize)
	cut := -1
	scan := m.tag(text, start, closer, cut, limit)
	m.rescanned = scan.runaway >= 0 && (scan.closer != closer || scan.broken)
	if m.rescanned {
		cut = scan.runaway
		m.truncate(mark)
		scan = m.tag(text, start, closer, cut, limit)
	}
	if scan.closer != "" {
		p.closeAt(tag, scan.end)
		if scan.closer != closer {
			tag.fault = "this tag opens with " + text[tag.Start:tag.Start+2] + " and closes with " + scan.closer + ": close it with " + closer
		}
		return
	}
	tag.fault = "this tag is not closed: add " + closer
	switch {
	case scan.end >= limit && limit < len(text):
		p.exceed(source.Span{Start: tag.Start, End: start}, "this tag is larger than %d MB: close it, or split it", MaxTagSize>>20)
		m.truncate(mark)
		scan = m.tag(text, start, closer, cut, start)
		scan.end = len(text)
	case scan.lineEnd >= 0:
		m.truncate(mark)
		scan = m.tag(text, start, closer, cut, scan.lineEnd)
	case cut < 0 && scan.end < len(text):
		p.explainNesting(tag, scan.end, closer)
	}
	tag.Inner.End, tag.End = scan.end, scan.end
}

// explainNesting blames the tag at inner if it was meant to stand within the open one,
// which a spare closer after it gives away.
func (p *parser) explainNesting(tag *piece, inner int, closer string) {
	text, start := p.text[:min(len(p.text), inner+4096)], inner
	for opensTag(text, inner) && text[inner+1] != '%' {
		innerCloser := "}}"
		if text[inner+1] == '#' {
			innerCloser = "#}"
		}
		_, after, _ := strings.Cut(text[inner+2:], innerCloser)
		from := len(text) - len(after)
		if inner = nextOpener(text, from); inner < 0 {
			inner = len(text)
		}
		if strings.Contains(text[from:inner], closer) {
			tag.faultAt = start
			tag.fault = "{{ }} cannot stand inside another tag: write the expression without its braces"
			if text[start+1] == '#' {
				tag.fault = "a comment cannot stand inside a tag: move it out"
			}
			return
		}
	}
}

func (p *parser) addData(start, end int) {
	if start < end {
		p.pieces = append(p.pieces, piece{Tag: Tag{Span: source.Span{Start: start, End: end}}})
	}
}

// trimBefore returns the end of the data that runs from start up to the tag.
func (p *parser) trimBefore(start int, tag piece) int {
	data := p.text[start:tag.Start]
	if tag.TrimLeft {
		return start + len(strings.TrimRightFunc(data, value.IsSpace))
	}
	if !p.options.LstripBlocks || tag.kind == outputPiece || tag.Inner.Start > tag.Start+2 {
		return tag.Start
	}
	line := start + len(strings.TrimRightFunc(data, func(r rune) bool { return r != '\n' && r != '\r' && value.IsSpace(r) }))
	if line == p.start || p.text[line-1] == '\n' || p.text[line-1] == '\r' {
		return line
	}
	return tag.Start
}

// trimAfter returns the start of the data after the tag.
func (p *parser) trimAfter(tag piece) int {
	if tag.TrimRight {
		return skipSpace(p.text, tag.End)
	}
	if p.options.TrimBlocks && tag.kind != outputPiece && tag.End == tag.Inner.End+2 {
		if strings.HasPrefix(p.text[tag.End:], "\r\n") {
			return tag.End + 2
		}
		if c := byteAt(p.text, tag.End); c == '\n' || c == '\r' {
			return tag.End + 1
		}
	}
	return tag.End
}

func skipSpace(text string, i int) int {
	for i < len(text) {
		r, size := utf8.DecodeRuneInString(text[i:])
		if !value.IsSpace(r) {
			break
		}
		i += size
	}
	return i
}

// byteAt is text[i], or zero past the end.
func byteAt(text string, i int) byte {
	if i < len(text) {
		return text[i]
	}
	return 0
}
