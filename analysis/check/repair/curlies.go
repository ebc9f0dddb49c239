package repair

import (
	"strings"

	"dbtls/render/source"
	"dbtls/render/syntax"
)

// Nested returns the {{ }} tags that a string literal holds, if it is a well-formed template.
// Their spans count from the start of the string's value.
func Nested(literal *syntax.String) (*syntax.Template, []*syntax.Output) {
	if !strings.Contains(literal.Value, "{{") {
		return nil, nil
	}
	inner := syntax.Parse(source.NewFile("", literal.Value), syntax.Options{KeepTrailingNewline: true})
	if len(inner.Errors) > 0 {
		return nil, nil
	}
	var tags []*syntax.Output
	for _, stmt := range inner.Body {
		if tag, ok := stmt.(*syntax.Output); ok {
			tags = append(tags, tag)
		}
	}
	return inner, tags
}

// Unnest proposes to turn a string with {{ }} in it into the expression that was meant.
func (ts Templates) Unnest(f *source.File, literal *syntax.String) []Fix {
	inner, _ := Nested(literal)
	if inner == nil {
		return nil
	}
	var parts []string
	for _, stmt := range inner.Body {
		switch stmt := stmt.(type) {
		case *syntax.Data:
			parts = append(parts, quote(stmt.Text, f.Text[literal.Start:literal.Start+1], lineEnd(f)))
		case *syntax.Output:
			parts = append(parts, operand(inner.File, stmt.Value))
		default:
			return nil
		}
	}
	text := strings.Join(parts, " ~ ")
	if path := ts.Path(f.At(literal.Span)); len(parts) > 1 && len(path) > 1 {
		switch path[len(path)-2].(type) {
		case *syntax.Filter, *syntax.Attr, *syntax.Index, *syntax.Binary, *syntax.Test:
			text = "(" + text + ")"
		}
	}
	return []Fix{fix("Unnest the curlies", f, Edit{literal.Span, text})}
}

func quote(text, mark, lineEnd string) string {
	return mark + strings.NewReplacer(`\`, `\\`, mark, `\`+mark, "\n", lineEnd).Replace(text) + mark
}

// UnnestTag proposes to take the curlies from around an expression that stands inside another tag.
// It returns their place too.
func UnnestTag(f *source.File, start int) (source.Span, []Fix) {
	length := strings.Index(f.Text[start:], "}}")
	if length < 0 {
		return source.Span{}, nil
	}
	span := source.Span{Start: start, End: start + length + 2}
	inner, e := syntax.ParseExpr(source.NewFile("", strings.Trim(f.Text[start+2:start+length], "-"+blank)))
	if len(inner.Errors) > 0 {
		return source.Span{}, nil
	}
	return span, []Fix{fix("Unnest the curlies", f, Edit{span, operand(inner.File, e)})}
}
