package check

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"dbtls/analysis/check/repair"
	"dbtls/analysis/patch"
	"dbtls/analysis/sql"
	"dbtls/render/eval"
	"dbtls/render/pymodules"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/value"
)

// The text that Python prints for values that are no SQL.
var (
	functionText = regexp.MustCompile(`\A<(Macro '\w+'|function [\w.]+)>\z`)
	addressText  = regexp.MustCompile(`\A<(function [\w.]+|\w+ object)>\z`)
	objectText   = regexp.MustCompile(`\A(<\w+ object>|<Namespace .*>|dict_(keys|values|items)\(\[.*\]\)|range\(\d+, \d+\))\z`)
)

// functions are those of dbt that print as objects.
var functions = []string{"ref", "source", "var", "config"}

// literalSyntax has the dialects in which a Python list or dict is also an SQL literal.
var literalSyntax = map[byte][]string{
	'[': {"", "duckdb", "bigquery", "snowflake", "clickhouse"},
	'{': {"", "duckdb", "snowflake"},
}

// listAfterIn has the dialects that take a list in square brackets after IN.
var listAfterIn = []string{"", "duckdb", "clickhouse"}

// findValues finds the values that print as Python where SQL was meant, and those that end the string around them.
func (o *output) findValues() {
	for _, s := range o.text.Segments {
		if s.Printer == nil {
			continue
		}
		text := o.text.String[s.Start:s.End]
		if s.Kind != sourcemap.Placeholder && strings.Contains(text, "'") {
			o.findApostrophe(s)
		}
		// What Python prints with a memory address is a placeholder.
		if s.Kind != sourcemap.Computed && (s.Kind != sourcemap.Placeholder || !addressText.MatchString(text)) {
			continue
		}
		if c := text[0]; c != '[' && c != '{' && c != '<' && c != 'd' && c != 'r' && !strings.Contains(text, "None") {
			continue
		}
		token, ok := o.script.TokenAt(s.Start)
		if text == "None" && token.Kind == sql.String && token.Span().Len() == len("'None'") {
			o.findComparedNone(s)
		}
		if !ok || token.Kind == sql.LineComment || token.Kind == sql.BlockComment ||
			int(token.Start) < s.Start && (token.Kind == sql.String || token.Kind == sql.QuotedName) {
			continue
		}
		switch {
		case strings.ReplaceAll(text, "None", "") == "":
			o.addNone(s, token)
		case functionText.MatchString(text), text[0] == '<' && slices.Contains(functions, s.From.Text()):
			o.addValue(UncalledMacro, s, "a function itself, as it lacks the brackets of a call", func(p repair.Piece) []patch.Fix {
				return o.templates.Call(p.From)
			})
		case objectText.MatchString(text):
			o.addValue(PythonValue, s, "a Python object", func(p repair.Piece) []patch.Fix { return o.templates.Join(p.From, false, false) })
		case text[0] == '[' || text[0] == '{':
			o.findContainer(s, text)
		default:
			o.findNoneAmong(s)
		}
	}
}

func (o *output) addValue(code Code, s sourcemap.Segment, what string, propose func(repair.Piece) []patch.Fix) {
	o.garbled = append(o.garbled, s.Span)
	p := o.piece(s.Span)
	o.add(code, Error, []repair.Piece{p}, func(f *Finding) {
		f.Message = fmt.Sprintf("%s%s prints %s: %s", quoted(*s.Printer), o.inMacro(*s.Printer, s.Frame), what, o.around(s.Span))
		f.proposals = propose(p)
	})
}

func (o *output) addNone(s sourcemap.Segment, token sql.Token) {
	// In a longer name it may be meant, unless it comes from a call that has nothing to return.
	fixes := o.templates.Do(s.From)
	if isName := token.Span() != s.Span || o.word(o.script.IndexAt(s.Start)-1) == "as"; isName && (len(fixes) == 0 || !fixes[0].Preferred) {
		return
	}
	o.addValue(PythonValue, s, "Python's None", func(repair.Piece) []patch.Fix {
		if len(fixes) > 0 && fixes[0].Preferred {
			return fixes
		}
		// Any other call may have been meant to give a value, unless it stands alone on its line.
		line := s.Printer.File.LineAt(s.Printer.Start)
		if strings.TrimSpace(s.Printer.File.At(s.Printer.File.Line(line)).Text()) != s.Printer.Text() {
			return nil
		}
		return fixes
	})
}

// findComparedNone finds a column that is compared with 'None' because the value is absent.
func (o *output) findComparedNone(s sourcemap.Segment) {
	if !slices.Contains([]string{"=", "!=", "<>", "<", "<=", ">", ">=", "between"}, o.word(o.script.IndexAt(s.Start)-1)) ||
		!slices.ContainsFunc(o.trace().Prints, func(p eval.Print) bool { return p.At == *s.Printer && p.Value == value.None }) {
		return
	}
	o.add(PythonValue, Warning, []repair.Piece{o.piece(s.Span)}, func(f *Finding) {
		f.Message = fmt.Sprintf("%s%s has no value, so the SQL compares with the text 'None': %s", quoted(*s.Printer), o.inMacro(*s.Printer, s.Frame), o.around(s.Span))
	})
}

// findNoneAmong finds a None that a join or a format put among other SQL.
func (o *output) findNoneAmong(s sourcemap.Segment) {
	for _, token := range o.script.Tokens[o.script.IndexAt(s.Start):] {
		if int(token.End) > s.End {
			return
		}
		if token.Kind == sql.Word && o.script.TextOf(token) == "None" && o.word(o.script.IndexAt(int(token.Start))-1) != "as" {
			s.Span = token.Span()
			o.addValue(PythonValue, s, "Python's None", func(repair.Piece) []patch.Fix { return nil })
			return
		}
	}
}

func (o *output) findContainer(s sourcemap.Segment, text string) {
	v, ok := pymodules.LiteralEval(text)
	if !ok || value.Repr(v) != text {
		return
	}
	index, dialect := o.script.IndexAt(s.Start), o.script.Dialect.Name
	previous, isList := o.word(index-1), text[0] == '['
	bracketed := previous == "(" && o.word(index-2) == "in"
	switch {
	case previous == ".":
	case isList && previous == "in":
		if slices.Contains(listAfterIn, dialect) {
			return
		}
	case isList && bracketed:
		if o.word(o.script.IndexAt(s.End)) != ")" || dialect == "clickhouse" {
			return
		}
	case slices.Contains(literalSyntax[text[0]], dialect):
		return
	case isList && index > 0 && o.takesSubscript(index-1):
		return
	}
	what := "a Python " + v.Type()
	o.addValue(PythonValue, s, what, func(p repair.Piece) []patch.Fix {
		list, ok := v.(*value.List)
		if !ok || len(list.Items) == 0 || previous == "." {
			return nil
		}
		item, isText := list.Items[0].(value.String)
		return o.templates.Join(p.From, isText && !strings.HasPrefix(item.Text, "'") && (bracketed || previous == "in"), previous == "in")
	})
}

// takesSubscript reports whether square brackets may follow the token at an index, as they do ARRAY.
func (o *output) takesSubscript(index int) bool {
	switch token := o.script.Tokens[index]; token.Kind {
	case sql.Word:
		return o.word(index) == "array" || !sql.IsKeyword(o.word(index))
	case sql.Close, sql.QuotedName, sql.Opaque:
		return true
	}
	return o.word(index) == ">" || o.word(index) == "[" || o.word(index) == "," && o.word(index-1) == "]"
}

// findApostrophe finds a value such as O'Brien that is printed between quotes.
func (o *output) findApostrophe(s sourcemap.Segment) {
	text := o.text.String
	if s.Start == 0 || s.End == len(text) || len(o.garbled) > 0 && o.garbled[len(o.garbled)-1].End > s.Start {
		return
	}
	token, _ := o.script.TokenAt(s.Start)
	end := int(token.End)
	if token.Kind != sql.String || int(token.Start) >= s.Start || end >= s.End || !sql.IsWordByte(text[end]) || !sql.IsWordByte(text[end-2]) ||
		strings.Count(text[s.Start:s.End], "'") != 1 || o.text.At(int(token.Start)).Printer == s.Printer {
		return
	}
	closing := strings.IndexAny(text[s.End:], "'\n")
	if closing < 0 || text[s.End+closing] != '\'' {
		return
	}
	whole := source.Span{Start: int(token.Start), End: s.End + closing + 1}
	o.garbled = append(o.garbled, whole)
	o.add(UnclosedQuote, Error, []repair.Piece{o.piece(s.Span)}, func(f *Finding) {
		f.Message = fmt.Sprintf("%s%s prints a quote, which ends the string around it: `%s`",
			quoted(*s.Printer), o.inMacro(*s.Printer, s.Frame), brief(text[whole.Start:whole.End], 48))
		f.proposals = o.templates.Escape(*s.Printer)
	})
}
