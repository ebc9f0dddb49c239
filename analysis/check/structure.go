package check

import (
	"fmt"
	"slices"
	"strings"

	"dbtls/analysis/check/repair"
	"dbtls/analysis/sql"
	"dbtls/render/eval"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
)

// separatorOf is one separator of one loop, in one call of the loop's macro.
type separatorOf struct {
	loop source.Location
	call *sourcemap.Frame
	word string
}

// findStructural turns the SQL parser's faults into findings about the template.
func (o *output) findStructural(script *sql.Script) {
	// A loop is blamed once for a separator: one whose guard is inverted both lacks it and has one too many.
	blamed := map[separatorOf]bool{}
	for _, f := range script.Faults {
		if f.Shape == sql.Trailing || f.Shape == sql.Leading {
			if loop := loopOf(o.piece(f.Span)); loop != nil && f.Verdict != sql.Accepted {
				blamed[separatorOf{loop.At, macroOf(loop), f.Word}] = true
			}
		}
	}
	for _, f := range script.Faults {
		at, before, after := o.piece(f.Span), o.tail(f.Before), o.piece(f.After)
		switch code := Code(f.Code); {
		case code == EmptyList:
			o.addEmptyList(f, at, before, after)
		case code == DuplicateClause:
			o.addDuplicate(f, at)
		case code == MisplacedClause:
			o.addMisplaced(f, at)
		case code == UnbalancedBracket, code == UnclosedQuote:
			o.addUnbalanced(f, at)
		case f.Shape != sql.Missing:
			o.addDangling(f, at, before, after)
		default:
			if loop := repair.Between(before, after); loop == nil {
				o.addMissing(f, before, after)
			} else if key := (separatorOf{loop.At, macroOf(loop), f.Word}); !blamed[key] {
				blamed[key] = true
				o.addMissing(f, before, after)
			}
		}
	}
	if len(o.garbled) == 0 && !script.Unmatched {
		o.findRunTogether(blamed)
		o.findBareLimit()
		o.findLateConditions()
	}
}

// verdictNote words what the warehouse makes of a construct that not every warehouse rejects.
func (o *output) verdictNote(v sql.Verdict) string {
	switch title := o.script.Dialect.Title; v {
	case sql.Accepted:
		return fmt.Sprintf(", which %s accepts but other warehouses reject", title)
	case sql.NotEstablished:
		return fmt.Sprintf(", which %s may reject", title)
	}
	return ""
}

func (o *output) addDangling(f sql.Fault, at, before, after repair.Piece) {
	severity := []Severity{sql.Rejected: Error, sql.NotEstablished: Warning, sql.Accepted: Information}[f.Verdict]
	first := at
	var twin, twinBefore, twinAfter repair.Piece
	if f.Shape == sql.Doubled {
		span := o.twinOf(f)
		twin, twinBefore, twinAfter = o.piece(span), o.tail(o.tokenBefore(span.Start)), at
		if o.suspicion(twin, true) > o.suspicion(at, false) {
			first, before, after, twin, twinBefore, twinAfter = twin, twinBefore, twinAfter, first, before, after
		}
	}
	loop := loopOf(first)
	if f.Verdict == sql.Accepted && first.Frame.Innermost(sourcemap.Iteration) == nil {
		return
	}
	o.add(Code(f.Code), severity, []repair.Piece{first, before, after}, func(found *Finding) {
		name := repair.Name(f.Word)
		a := name
		if f.Word == "," {
			a = "a comma"
		}
		in := o.inMacro(first.From, first.Frame)
		lacksWhere := Code(f.Code) == DanglingCondition && f.Shape == sql.Leading && f.Place == sql.InFrom
		var cause string
		// A list that ends within the iteration is not the loop's.
		if loop != nil && f.Shape == sql.Trailing && after.Frame.Within(loop) {
			loop = nil
		}
		between := loop != nil && f.Shape == sql.Trailing && f.Word == "," && (f.Place == sql.InCase || f.Place == sql.InFrom) && repair.Between(first, after) != nil
		switch {
		case f.Shape == sql.Leading && before.Text == ";":
			found.Message = fmt.Sprintf("a semicolon ends the query before the %s%s: %s", name, in, o.around(f.Span))
			found.proposals = o.templates.Remove(before)
			return
		case between:
			found.Message = fmt.Sprintf("%s prints %s between items that take none: %s", o.loopName(loop), a, o.around(f.Span))
			found.proposals = o.templates.Remove(first)
			return
		case f.Shape == sql.Trailing && o.isTuple(first):
			found.Message = fmt.Sprintf("%s%s prints a Python tuple of one item, which ends in a comma%s: %s", quoted(*first.Printer), in, o.verdictNote(f.Verdict), o.around(f.Span))
			return
		case lacksWhere:
			cause = fmt.Sprintf("no WHERE comes before the %s%s", name, in)
		case f.Shape == sql.Doubled && loop != nil:
			cause = fmt.Sprintf("%s prints %s that is next to another", o.loopName(loop), a)
		case f.Shape == sql.Doubled:
			cause = fmt.Sprintf("the %s%s is next to another", name, in)
		case f.Shape == sql.Leading && loop != nil:
			cause = fmt.Sprintf("%s prints %s before its first item", o.loopName(loop), a)
		case f.Shape == sql.Leading:
			cause = fmt.Sprintf("nothing comes before the %s%s%s", name, in, inPlace(f.Place))
		case loop != nil:
			cause = fmt.Sprintf("%s prints %s after its last item", o.loopName(loop), a)
		case strings.HasPrefix(string(f.Place), name):
			cause = fmt.Sprintf("nothing follows the %s%s", name, in)
		default:
			cause = fmt.Sprintf("nothing follows the %s%s%s", name, in, inPlace(f.Place))
		}
		if loop != nil && f.Shape == sql.Trailing && loop.Index+1 < loop.Length {
			cause += ", as it skips the items after that one"
		} else if block := o.templates.Silent(first, before, after, f.Shape); block.File != nil {
			cause += found.blame(block)
		}
		found.Message = cause + o.verdictNote(f.Verdict) + ": " + o.around(f.Span)
		if lacksWhere {
			found.proposals = o.templates.MissingWhere(first)
			return
		}
		found.proposals = o.templates.Dangling(first, before, after, f.Shape)
		if twin.From.File != nil && twin.From != first.From {
			found.Related = onDisk(append(found.Related, Related{twin.From, "the other one"}))
			others := o.templates.Dangling(twin, twinBefore, twinAfter, f.Shape)
			// An edit of the checked file cannot harm another model.
			if found.proposals = append(found.proposals, others...); !o.isOwn(first.From) {
				found.proposals = slices.Concat(others, found.proposals[:len(found.proposals)-len(others)])
			}
		}
	})
}

// isTuple reports whether a comma is the one in Python's text for a tuple of one item.
func (o *output) isTuple(comma repair.Piece) bool {
	if comma.Kind != sourcemap.Computed || comma.Printer == nil || !strings.HasPrefix(o.text.String[comma.Start:], ",)") {
		return false
	}
	return slices.ContainsFunc(o.trace().Prints, func(p eval.Print) bool { return p.At == *comma.Printer && p.Value.Type() == "tuple" })
}

// twinOf returns the separator before a doubled one, with the UNION of its ALL.
func (o *output) twinOf(f sql.Fault) source.Span {
	span := f.Before
	if i := o.script.IndexAt(span.Start); i > 0 && (o.word(i) == "all" || o.word(i) == "distinct") {
		span.Start = int(o.script.Tokens[i-1].Start)
	}
	return span
}

// suspicion ranks the two separators of a pair. One at the edge of a loop is likely to lack its guard,
// and else the one in the checked file is the one that its author can see.
func (o *output) suspicion(p repair.Piece, isFirst bool) int {
	rank := 0
	if loop := loopOf(p); loop != nil && (isFirst && loop.Index == loop.Length-1 || !isFirst && loop.Index == 0) {
		rank += 2
	} else if loop != nil {
		rank++
	}
	if rank *= 2; o.isOwn(p.From) {
		rank++
	}
	return rank
}

// blame links a finding to the block that printed nothing, and words that.
func (f *Finding) blame(block source.Location) string {
	f.silent, f.Related = block, onDisk(append(f.Related, Related{block, "this prints nothing"}))
	return fmt.Sprintf(", as %s prints nothing", quoted(block))
}

func (o *output) tokenBefore(offset int) source.Span {
	if i := o.script.IndexAt(offset); i > 0 {
		return o.script.Tokens[i-1].Span()
	}
	return source.Span{}
}

func inPlace(p sql.Place) string {
	if p == "" || p == sql.InQuery {
		return ""
	}
	return " in the " + string(p)
}

func (o *output) addMissing(f sql.Fault, before, after repair.Piece) {
	if f.Verdict == sql.Accepted && o.project == nil {
		return // Two statements, in a script whose dialect needs nothing between them.
	}
	loop := repair.Between(before, after)
	evidence := []repair.Piece{before, after}
	if Code(f.Code) == MissingSetOperator || !o.isOwn(before.From) && o.isOwn(after.From) && loop == nil {
		slices.Reverse(evidence)
	}
	o.add(Code(f.Code), Error, evidence, func(found *Finding) {
		name := repair.Name(f.Word)
		switch {
		case loop != nil:
			found.Message = fmt.Sprintf("%s prints no %s between its items", o.loopName(loop), name)
		case Code(f.Code) == MissingSetOperator:
			found.Message = fmt.Sprintf("no %s joins this query%s to the one before", name, o.inMacro(after.From, after.Frame))
		default:
			found.Message = fmt.Sprintf("no %s separates two items%s%s", name, inPlace(f.Place), o.inMacro(evidence[0].From, evidence[0].Frame))
		}
		found.Message += ": " + o.around(f.Span)
		found.proposals = o.templates.Missing(f.Word, before, after)
		switch {
		case f.Word == "and" && loop != nil:
			// Either word makes valid SQL, and only the author knows which rows are meant.
			found.Message = strings.Replace(found.Message, "prints no AND", "prints no AND or OR", 1)
			found.proposals = append(found.proposals, o.templates.Missing("or", before, after)...)
			leaveToUser(found.proposals)
		case f.Place == sql.InSelect && loop != nil && o.isAliased(o.script.IndexAt(after.Start), loop):
			leaveToUser(found.proposals) // One alias for all the items suggests that an operator is what is missing.
		}
	})
}

func (o *output) addEmptyList(f sql.Fault, at, before, after repair.Piece) {
	severity := Error
	block := o.templates.Silent(before, repair.Piece{}, after, sql.Trailing)
	if f.Verdict != sql.Rejected {
		data := syntax.Innermost[*syntax.Data]
		if severity = Warning; block.File == nil && data(o.templates.Path(before.From)) == data(o.templates.Path(after.From)) {
			return // It is written so, as in `exists (select from t)`.
		}
	}
	if at.Text == "" {
		at = before
	}
	o.add(EmptyList, severity, []repair.Piece{at, before, after}, func(found *Finding) {
		found.Message = fmt.Sprintf("the %s%s is empty", f.Place, o.inMacro(at.From, at.Frame))
		switch f.Place {
		case sql.InBrackets:
			found.Message = "nothing is between the brackets" + o.inMacro(at.From, at.Frame)
		case sql.InCase:
			found.Message = "the CASE expression has no WHEN" + o.inMacro(at.From, at.Frame)
		}
		if block.File != nil {
			found.Message += found.blame(block)
		}
		found.Message += o.verdictNote(f.Verdict) + ": " + o.around(source.Span{Start: f.Before.End, End: f.Before.End})
	})
}

func (o *output) addDuplicate(f sql.Fault, second repair.Piece) {
	first := o.piece(f.Related)
	o.add(DuplicateClause, Error, []repair.Piece{second, first}, func(found *Finding) {
		name := repair.Name(f.Word)
		found.Message = fmt.Sprintf("the %s%s is the second of its query", name, o.inMacro(second.From, second.Frame))
		if loop := repair.Between(first, second); loop != nil {
			found.Message = fmt.Sprintf("%s prints %s for each of its items", o.loopName(loop), name)
		} else if first.From.File != nil {
			found.Related = onDisk(append(found.Related, Related{first.From, "the first " + name}))
		}
		found.Message += ": " + o.around(f.Span)
		if slices.Contains([]string{"where", "having", "qualify"}, f.Word) && !o.hasBareOr(f.Related.Start) {
			found.proposals = o.templates.SecondWhere(second, first)
			if !o.isOwn(second.From) && second.From != first.From {
				leaveToUser(found.proposals) // The macro is right for a query that has no such clause yet.
			}
		}
	})
}

func (o *output) addMisplaced(f sql.Fault, at repair.Piece) {
	later := o.piece(f.Related)
	o.add(MisplacedClause, Error, []repair.Piece{at, later}, func(found *Finding) {
		found.Message = fmt.Sprintf("the %s%s belongs before the %s: %s", repair.Name(f.Word), o.inMacro(at.From, at.Frame), repair.Name(later.Text), o.around(f.Span))
		found.Related = onDisk(append(found.Related, Related{later.From, "it belongs before this"}))
	})
}

// hasBareOr reports whether the conditions from an offset on have an OR outside brackets,
// which would bind more loosely than an AND that joined them.
func (o *output) hasBareOr(offset int) bool {
	depth := 0
	for i := o.script.IndexAt(offset); i < len(o.script.Tokens) && depth >= 0; i++ {
		switch o.script.Tokens[i].Kind {
		case sql.Open:
			depth++
		case sql.Close:
			depth--
		case sql.Word:
			if word := o.word(i); depth == 0 && (word == "or" || word == "select") {
				return word == "or"
			}
		}
	}
	return false
}

func (o *output) addUnbalanced(f sql.Fault, at repair.Piece) {
	o.add(Code(f.Code), Error, []repair.Piece{at}, func(found *Finding) {
		state := "is never closed"
		if f.Shape == sql.Unopened {
			state = "closes nothing"
		}
		name := "the `" + at.Text + "`"
		if at.Text == "`" {
			name = "the backtick"
		}
		found.Message = fmt.Sprintf("%s%s %s: %s", name, o.inMacro(at.From, at.Frame), state, o.around(f.Span))
	})
}

// isData reports whether a piece is text outside tags.
func (c *checker) isData(p repair.Piece) bool {
	return p.Kind == sourcemap.Literal && syntax.Innermost[*syntax.Data](c.templates.Path(p.From)) != nil
}
