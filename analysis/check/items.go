package check

import (
	"fmt"
	"slices"
	"strings"

	"dbtls/analysis/check/repair"
	"dbtls/analysis/patch"
	"dbtls/analysis/sql"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
)

// The parser must allow for aliases and for syntax that it does not know. The source map tells more:
// where one iteration ends and the next begins, and where a tag printed nothing.

// findRunTogether finds the loops whose items follow each other in a list with no comma.
func (o *output) findRunTogether(blamed map[separatorOf]bool) {
	tokens, segments := o.script.Tokens, o.text.Segments
	last := 0
	for n := 1; n < len(segments) && len(blamed) < maxFaults; n++ {
		if segments[n].Frame == segments[n-1].Frame || segments[n].Frame == nil {
			continue
		}
		i := o.script.IndexAt(segments[n].Start)
		if i == last || i == len(tokens) || int(tokens[i].Start) < segments[n].Start {
			continue
		}
		if last = i; !o.isOperand(i) || !o.endsItem(i-1) || slices.Contains(typePairs, o.word(i-1)+" "+o.word(i)) {
			continue
		}
		before, after := o.tail(tokens[i-1].Span()), o.piece(tokens[i].Span())
		loop := repair.Between(before, after)
		if loop == nil {
			continue
		}
		key := separatorOf{loop.At, macroOf(loop), ","}
		if blamed[key] {
			continue
		}
		blamed[key] = true
		opener := o.listOpener(i)
		// Items that one alias follows, or that a function of unknown arguments holds, may be the parts of one value.
		isOneValue := opener == "select" && o.isAliased(i, loop)
		if opener == "" && o.repeatsCall(i) {
			isOneValue = true
		} else if opener == "" {
			continue
		}
		severity, effect := Error, ""
		if tokens[i].Kind == sql.String && tokens[i-1].Kind == sql.String {
			if isOneValue {
				continue
			}
			severity, effect = Warning, ", so they may be read as one string"
		} else if opener == "select" && (loop.Length == 2 || o.script.Dialect.Name == "") && slices.Contains(closers, o.word(i+1)) {
			severity, effect = Warning, ", so one becomes the name of the other"
		}
		o.add(MissingComma, severity, []repair.Piece{before, after}, func(f *Finding) {
			f.Message = fmt.Sprintf("%s prints no comma between its items%s: %s", o.loopName(loop), effect, o.around(source.Span{Start: before.End, End: before.End}))
			f.proposals = o.templates.Missing(",", before, after)
			if isOneValue {
				leaveToUser(f.proposals)
			}
		})
	}
}

// isAliased reports whether the first thing after a loop, which printed the token at an index, is AS.
func (o *output) isAliased(index int, loop *sourcemap.Frame) bool {
	for i := index; i < len(o.script.Tokens); i++ {
		if !o.piece(o.script.Tokens[i].Span()).Within(loop.At) {
			return o.word(i) == "as"
		}
	}
	return false
}

// repeatsCall reports whether the token at an index calls the function whose call, the first thing in another's brackets, ends just before.
func (o *output) repeatsCall(index int) bool {
	if o.word(index-1) != ")" || o.word(index+1) != "(" || !slices.Contains([]string{"select", "with"}, o.word(0)) {
		return false
	}
	i := index - 2
	for depth := 1; i >= 0 && depth > 0; i-- {
		switch o.script.Tokens[i].Kind {
		case sql.Close:
			depth++
		case sql.Open:
			depth--
		}
	}
	return i >= 2 && o.word(i) == o.word(index) && o.word(i-1) == "(" && o.isOperand(i-2) && !slices.Contains([]string{"pattern", "option", "match_recognize"}, o.word(i-2))
}

// leaveToUser keeps proposals that rest on a guess about the meaning from being applied unasked.
func leaveToUser(proposals []patch.Fix) {
	for i := range proposals {
		proposals[i].Preferred = false
	}
}

// typePairs are the types whose two words look like a column and its alias.
var typePairs = []string{"double precision", "character varying", "char varying", "bit varying"}

// operatorWords stand between or after operands, in some dialect, and are no keywords of structure.
var operatorWords = []string{"collate", "at", "escape", "div", "mod", "xor", "rlike", "regexp", "similar", "filter", "within", "nulls", "replace", "exclude", "rename", "apply", "interval"}

func (o *output) isOperand(i int) bool {
	switch o.script.Tokens[i].Kind {
	case sql.Word:
		return !sql.IsKeyword(o.word(i)) && (!slices.Contains(operatorWords, o.word(i)) || o.word(i) == "replace" && o.word(i-1) != "*") || o.word(i) == "case"
	case sql.QuotedName, sql.String, sql.Number:
		return true
	}
	return false
}

func (o *output) endsItem(i int) bool {
	return o.isOperand(i) && o.word(i) != "case" || o.script.Tokens[i].Kind == sql.Close || slices.Contains([]string{"asc", "desc", "end", "null"}, o.word(i))
}

// listOpener returns what opens the list of a query that the token at an index is in: "select", "by" or "(".
// It is empty in any other place.
func (o *output) listOpener(index int) string {
	if !slices.Contains([]string{"select", "with", "("}, o.word(0)) {
		return ""
	}
	depth, cases, aliased := 0, 0, false
	for i := index - 1; i >= 0; i-- {
		switch kind := o.script.Tokens[i].Kind; {
		case kind == sql.Close:
			depth++
		case kind == sql.Open && depth > 0:
			depth--
		case depth > 0:
		case kind == sql.Open:
			// Other brackets hold types, options or patterns, whose words take no commas.
			if name := o.word(i - 1); !aliased && slices.Contains(listCalls, name) || name == "struct" || name == "in" {
				return "("
			}
			return ""
		case kind == sql.Semicolon, kind == sql.Opaque && i >= index-2:
			return ""
		case kind == sql.Word:
			switch word := o.word(i); word {
			case "select", "by":
				return word
			case "as":
				aliased = true
			case "end":
				cases++
			case "case":
				if cases--; cases < 0 {
					return ""
				}
			case "from", "join", "where", "having", "qualify", "limit", "window", "settings", "set", "values", "define", "measures":
				return ""
			}
		}
	}
	return ""
}

// listCalls are the words whose brackets are known to hold a list of plain expressions.
var listCalls = strings.Fields(`coalesce greatest least concat concat_ws using except exclude row hash rollup cube array_construct array_construct_compact
	object_construct object_construct_keep_null named_struct json_build_object jsonb_build_object json_build_array jsonb_build_array list_value stack decode`)

// findBareLimit finds a LIMIT whose tag printed nothing, which the parser takes for a name.
func (o *output) findBareLimit() {
	last := len(o.script.Tokens) - 1
	if o.word(last) != "limit" || slices.Contains([]string{"as", ".", ",", "by"}, o.word(last-1)) {
		return
	}
	limit := o.piece(o.script.Tokens[last].Span())
	if block := o.templates.Silent(limit, repair.Piece{}, repair.Piece{}, sql.Trailing); block.File != nil {
		o.add(EmptyList, Error, []repair.Piece{limit}, func(f *Finding) {
			cause := f.blame(block)
			f.Message = "the LIMIT has no count" + cause + ": " + o.around(limit.Span)
		})
	}
}

// findLateConditions finds an `if` that adds a condition after GROUP BY, ORDER BY or LIMIT, where the parser
// reads it as a part of the last key.
func (o *output) findLateConditions() {
	for _, s := range o.text.Segments {
		text := strings.TrimLeft(o.text.String[s.Start:s.End], " \t\n")
		if s.Kind != sourcemap.Literal || len(text) < len("and ") || !strings.EqualFold(text[:3], "and") || sql.IsWordByte(text[3]) {
			continue
		}
		span := source.Span{Start: s.End - len(text), End: s.End - len(text) + len("and")}
		i := o.script.IndexAt(span.Start)
		if i < 2 || i == len(o.script.Tokens) || o.script.Tokens[i].Span() != span || !o.endsKeys(i) {
			continue
		}
		and := o.piece(span)
		if branch := syntax.Innermost[*syntax.Branch](o.templates.Path(and.From)); branch != nil && strings.TrimSpace(and.From.File.Text[branch.Tag.End:max(and.From.Start, branch.Tag.End)]) == "" {
			o.add(DanglingCondition, Error, []repair.Piece{and}, func(f *Finding) {
				f.Message = fmt.Sprintf("the AND%s comes after the WHERE clause has ended: %s", o.inMacro(and.From, and.Frame), o.around(span))
			})
		}
	}
}

// endsKeys reports whether only plain keys lie between a BY or LIMIT and the token at an index.
func (o *output) endsKeys(index int) bool {
	for i := index - 1; i > 0; i-- {
		switch token := o.script.Tokens[i]; {
		case token.Kind == sql.Word && sql.IsKeyword(o.script.TextOf(token)):
			if word := o.word(i); word != "asc" && word != "desc" && word != "all" {
				return i < index-1 && (word == "limit" && o.script.Tokens[i+1].Kind == sql.Number || word == "by" && slices.Contains([]string{"group", "order"}, o.word(i-1)))
			}
		case !slices.Contains([]sql.Kind{sql.Word, sql.QuotedName, sql.Number, sql.Comma, sql.Dot}, token.Kind):
			return false
		}
	}
	return false
}
