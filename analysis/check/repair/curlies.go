package repair

import (
	"slices"
	"strings"

	"dbtls/analysis/patch"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// Nested returns the {{ }} tags that a string literal holds, if it is a well-formed template.
// Their spans count from the start of the string's value.
func Nested(literal *syntax.String) (*syntax.Template, []*syntax.Output) {
	if !strings.Contains(literal.Value, "{{") && !strings.Contains(literal.Value, "{%") {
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
func (ts Templates) Unnest(f *source.File, literal *syntax.String) []patch.Fix {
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
	return []patch.Fix{fix("Unnest the curlies", f, patch.Replace(literal.Span, text))}
}

func quote(text, mark, lineEnd string) string {
	return mark + strings.NewReplacer(`\`, `\\`, mark, `\`+mark, "\n", lineEnd).Replace(text) + mark
}

// NestedTag is a tag with curlies around expressions inside it, and the fix that takes them away.
type NestedTag struct {
	source.Span
	Fix patch.Fix
}

// maxNested bounds the tags that NestedTags looks for.
const maxNested = 20

// NestedTags returns the tags of a template that would be valid without the {{ }} inside them.
func NestedTags(t *syntax.Template) []NestedTag {
	var found []NestedTag
	f, text := t.File, t.File.Text
	for at := 0; at+2 <= len(text) && len(found) < maxNested; at++ {
		if text[at] != '{' || text[at+1] != '{' && text[at+1] != '%' {
			continue
		}
		end, edits := curliesWithin(f, at)
		if len(edits) > 0 {
			tag := NestedTag{source.Span{Start: at, End: end}, fix("Unnest the curlies", f, edits...)}
			fixed := tag.Fix.Apply()
			fixedEnd := end + len(fixed) - len(text)
			if !slices.ContainsFunc(syntax.Parse(source.NewFile(f.Path, fixed), t.Options).Errors, func(p source.Problem) bool { return at <= p.At.Start && p.At.Start < fixedEnd }) {
				found = append(found, tag)
			}
		}
		at = max(end-1, at+1)
	}
	return found
}

// curliesWithin reads the tag that opens at an offset. It returns where it stopped and, if the tag is closed,
// the edits that unwrap the curlies in it.
func curliesWithin(f *source.File, start int) (end int, edits []patch.Edit) {
	text, inner := f.Text, -1
	for at := start + 2; at+2 <= len(text); at++ {
		switch pair := text[at : at+2]; {
		case pair[0] == '\'' || pair[0] == '"':
			length := strings.IndexByte(text[at+1:], pair[0])
			if length < 0 {
				return len(text), nil
			}
			at += length + 1
		case pair == "{%", pair == "{{" && inner >= 0:
			return at, nil
		case pair == "{{":
			inner, at = at, at+1
		case pair == "}}" && inner >= 0:
			parsed, e := syntax.ParseExpr(source.NewFile("", strings.Trim(text[inner+2:at], "-"+blank)))
			if len(parsed.Errors) > 0 {
				return at, nil
			}
			edits = append(edits, patch.Replace(source.Span{Start: inner, End: at + 2}, operand(parsed.File, e)))
			inner, at = -1, at+1
		case pair == "}}", pair == "%}":
			return at + 2, edits
		}
	}
	return len(text), nil
}
