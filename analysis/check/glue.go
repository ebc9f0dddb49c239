package check

import (
	"fmt"
	"slices"
	"strings"

	"dbtls/analysis/check/repair"
	"dbtls/analysis/sql"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
)

// findGlued finds the words that are made of a keyword and what was printed next to it.
// Names are built from parts all the time, so the keyword must be one that fits the place.
func (o *output) findGlued() {
	text := o.text.String
	for i := 1; i < len(o.text.Segments); i++ {
		seam := o.text.Segments[i].Start
		if text[seam-1] == '-' && text[seam] == '-' {
			o.findGluedMinus(seam)
		}
		if !sql.IsWordByte(text[seam-1]) || !sql.IsWordByte(text[seam]) || text[seam-1] == '_' || text[seam] == '_' {
			continue
		}
		index := o.script.IndexAt(seam)
		if index == len(o.script.Tokens) {
			return
		}
		token := o.script.Tokens[index]
		if int(token.Start) >= seam || token.Kind != sql.Word && token.Kind != sql.Number || sql.IsKeyword(o.script.TextOf(token)) {
			continue
		}
		leftSpan, rightSpan := source.Span{Start: int(token.Start), End: seam}, source.Span{Start: seam, End: int(token.End)}
		left, right := strings.ToLower(text[leftSpan.Start:seam]), strings.ToLower(text[seam:rightSpan.End])
		middle := source.Span{Start: seam, End: o.text.Segments[i].End}
		switch {
		case middle.End < rightSpan.End && text[middle.End] != '_' && o.isJoiner(middle):
			o.addGlued(token, o.piece(middle), o.tail(leftSpan), o.piece(middle))
		case slices.Contains(o.garbled[max(len(o.garbled)-1, 0):], token.Span()):
		case o.opensHere(right, left, index) && o.isWritten(o.piece(rightSpan)) && !o.isAffix(o.piece(rightSpan), false):
			o.addGlued(token, o.piece(rightSpan), o.tail(leftSpan), o.piece(rightSpan))
		case o.endsHere(left, index) && o.isWritten(o.piece(leftSpan)) && !o.isAffix(o.piece(leftSpan), true):
			o.addGlued(token, o.piece(leftSpan), o.piece(leftSpan), o.piece(rightSpan))
		}
	}
}

// findGluedMinus finds a minus sign before a negative number, which together open a comment.
func (o *output) findGluedMinus(seam int) {
	comment, _ := o.script.TokenAt(seam)
	if text := o.text.String; comment.Kind != sql.LineComment || int(comment.Start) != seam-1 || seam+1 == len(text) || text[seam+1] < '0' || text[seam+1] > '9' {
		return
	}
	left, right := o.piece(source.Span{Start: seam - 1, End: seam}), o.piece(source.Span{Start: seam, End: seam + 1})
	o.garbled = append(o.garbled, comment.Span())
	o.add(GluedTokens, Error, []repair.Piece{right, left}, func(f *Finding) {
		f.Message = fmt.Sprintf("a negative number follows a minus sign%s, and the two open a comment: `%s`", o.inMacro(right.From, right.Frame), brief(o.script.TextOf(comment), 30))
		f.proposals = o.templates.Untrim(left, right, false)
	})
}

// isWritten reports whether a piece stands where it is printed, and is not the value of a variable.
func (o *output) isWritten(p repair.Piece) bool {
	return p.Kind == sourcemap.Literal && p.From.Len() == len(p.Text) && (o.isData(p) || p.Printer != nil && p.Printer.Holds(p.From))
}

// affixes are the keywords that many names begin or end with.
var affixes = []string{"or", "on", "as", "and", "in", "is", "not", "case", "all", "by", "asc", "desc", "like", "with"}

// isAffix reports whether such a keyword is written right against a {{ }} tag, in SQL that has nothing else wrong with it.
func (o *output) isAffix(keyword repair.Piece, leads bool) bool {
	text := keyword.From.File.Text
	touches := leads && strings.HasPrefix(text[keyword.From.End:], "{{") || !leads && strings.HasSuffix(text[:keyword.From.Start], "}}")
	return touches && slices.Contains(affixes, strings.ToLower(keyword.Text)) && len(o.script.Faults) == 0 && misread(o.script) == 0
}

// misread counts the statements that the parser did not follow to their end.
func misread(script *sql.Script) (n int) {
	for _, s := range script.Statements {
		if !s.Understood {
			n++
		}
	}
	return n
}

// isJoiner reports whether a span is an AND or OR that was printed between two items with no space on either side.
func (o *output) isJoiner(span source.Span) bool {
	p := o.piece(span)
	return slices.Contains([]string{"and", "or", "union"}, strings.ToLower(p.Text)) && o.isWritten(p) &&
		!slices.Contains([]string{"as", "."}, o.word(o.script.IndexAt(span.Start)-1))
}

// leadIns are the keywords that something must follow, each with the words that may do so. Nil allows any.
var leadIns = map[string][]string{
	"select": nil, "from": nil, "where": nil, "and": nil, "or": nil, "on": nil, "as": nil, "having": nil, "qualify": nil,
	"join": nil, "limit": nil, "when": nil, "then": nil, "else": nil, "case": nil, "with": nil, "between": nil, "like": nil, "not": nil,
	"union": {"all", "select", "distinct", "("}, "except": {"all", "select", "distinct", "("}, "intersect": {"all", "select", "distinct", "("},
	"group": {"by"}, "order": {"by"}, "partition": {"by"}, "is": {"not", "null", "true", "false", "distinct"},
	"left": {"join", "outer"}, "right": {"join", "outer"}, "full": {"join", "outer"}, "inner": {"join"}, "cross": {"join"},
	"in": {"("}, "using": {"("},
}

// followers are the keywords that come after certain words only.
var followers = map[string][]string{
	"all": {"union", "except", "intersect"}, "by": {"group", "order", "partition"}, "distinct": {"select", "union", "("},
	"null": {"is", "not"},
}

// closers are the tokens that come after a whole name, and never after a keyword that needs an operand.
var closers = []string{"", ",", ")", ".", ";", "from", "as", "where", "union", "on", "join", "group", "order", "and", "or", "=", "::"}

// opensHere reports whether the end of the token at an index would be a keyword if it stood alone.
func (o *output) opensHere(word, before string, index int) bool {
	next := o.word(index + 1)
	if allowed, ok := leadIns[word]; ok {
		return allowed == nil && !slices.Contains(closers, next) || slices.Contains(allowed, next)
	}
	switch word {
	case "end":
		return o.lacksEnd(index)
	case "asc", "desc":
		return o.listOpener(index) == "by" && slices.Contains([]string{"", ",", ")", ";", "limit", "nulls"}, next)
	case "all", "by":
		return slices.Contains(followers[word], before)
	}
	return false
}

// endsHere reports whether the start of the token at an index would be a keyword if it stood alone.
func (o *output) endsHere(word string, index int) bool {
	previous := o.word(index - 1)
	if allowed, ok := followers[word]; ok {
		return slices.Contains(allowed, previous)
	}
	allowed, ok := leadIns[word]
	switch {
	case word == "end":
		return o.lacksEnd(index)
	case !ok || previous == "as" || previous == ".":
		return false
	case word == "select" || word == "with":
		return previous == "" || slices.Contains([]string{"(", ")", ";", "all", "union", "except", "intersect"}, previous)
	case word == "case" || word == "not":
		return true // A name may stand wherever these can, so only isAffix tells.
	case allowed != nil && word != "union":
		return false
	}
	// The others come after an operand, where no name could stand but an alias.
	_, needsOperand := leadIns[previous]
	return index > 0 && (!needsOperand || previous == "case") && !slices.Contains([]string{",", "(", "by", "distinct"}, previous) &&
		(o.script.Tokens[index-1].Kind != sql.Operator || previous == "*")
}

// lacksEnd reports whether the token at an index is in a CASE that no END closes.
func (o *output) lacksEnd(index int) bool {
	const reach = 2000
	open := 0
	for i := index - 1; i >= max(index-reach, 0) && open <= 0; i-- {
		open += caseDepth(o.word(i))
	}
	for i := index + 1; i < min(index+reach, len(o.script.Tokens)) && open > 0; i++ {
		open += caseDepth(o.word(i))
	}
	return open > 0
}

func caseDepth(word string) int {
	switch word {
	case "case":
		return 1
	case "end":
		return -1
	}
	return 0
}

func (o *output) addGlued(token sql.Token, keyword, left, right repair.Piece) {
	o.garbled = append(o.garbled, token.Span())
	severity := Error
	if token.Kind == sql.Number && o.script.Dialect.Name != "postgres" {
		severity = Warning // Some warehouses end a number at the first letter.
	}
	o.add(GluedTokens, severity, []repair.Piece{keyword, left, right}, func(f *Finding) {
		f.proposals = o.templates.Untrim(left, right, false)
		f.Message = fmt.Sprintf("no white space is left between `%s` and `%s`%s, so they make one word: %s",
			brief(o.text.String[token.Start:left.End], 30), brief(right.Text, 30), o.inMacro(keyword.From, keyword.Frame), o.around(token.Span()))
	})
}
