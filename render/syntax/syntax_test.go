package syntax_test

import (
	"fmt"
	"strings"
	"testing"

	"dbtls/render/source"
	"dbtls/render/syntax"
)

var options = syntax.Options{Definitions: "test materialization snapshot docs"}

func parse(text string) *syntax.Template {
	return syntax.Parse(source.NewFile("a.sql", text), options)
}

func kindOf(n syntax.Node) string { return strings.TrimPrefix(fmt.Sprintf("%T", n), "*syntax.") }

// checkSpans fails unless each node lies in its parent, after the nodes before it.
func checkSpans(t testing.TB, tmpl *syntax.Template) {
	t.Helper()
	syntax.Inspect(tmpl, func(parent syntax.Node) bool {
		end := parent.Extent().Start
		syntax.Children(parent, func(n syntax.Node) {
			span := n.Extent()
			if span.Start < end || span.Len() < 0 || span.End > parent.Extent().End {
				t.Fatalf("in %q, the %s at %v is out of place in the %s at %v", tmpl.File.Text, kindOf(n), span, kindOf(parent), parent.Extent())
			}
			end = span.End
		})
		return true
	})
	for _, e := range tmpl.Errors {
		if !tmpl.Covers(e.At.Span) || e.At.Len() < 0 {
			t.Fatalf("in %q, the error %q is at %v", tmpl.File.Text, e.Message, e.At.Span)
		}
	}
}

func TestHalfTypedText(t *testing.T) {
	// Each case gives the path to the cursor, and the text of its last node.
	for text, want := range map[string]string{
		"{{ ref('ab$0":                              "Output Call Arg String 'ab",
		"{{ ref('ab$0 }}\nwhere x = 'y'":            "Output Call Arg String 'ab",
		"{{ ref('ab$0) }} join {{ ref('cd') }}":     "Output Call Arg String 'ab",
		"{{ ref('ab$0\nwhere x = 'y'":               "Output Call Arg String 'ab",
		"{{ ref(\"$0 }}":                            "Output Call Arg String \"",
		"{{ config(hook='{{ x }}', b='c$0) }} 'd'":  "Output Call Arg String 'c",
		"{{ x.$0 }}":                                "Output Attr x. ",
		"{{ x.$0\nfrom t":                           "Output Attr x.",
		"{{ f(a, $0":                                "Output Call f(a, ",
		"{{ f(a, $0) }}":                            "Output Call f(a, )",
		"{{ f(a, b=$0) }}":                          "Output Call Arg Bad ",
		"{{ f(a, na$0 c=1) }}":                      "Output Call Arg Name na",
		"{{ f(a=, c=d$0) }}":                        "Output Call Arg Name d",
		"{{ f(a,\n  b=1,\n  c$0\nselect 1":          "Output Call Arg Name c",
		"{{ $0 }}":                                  "Output Bad   ",
		"{{ x | $0 }}":                              "Output Filter x |  ",
		"{{ x is $0 }}":                             "Output Test x is  ",
		"{{ do$0\n{{ y }}":                          "Output Name do",
		"{% for x in $0 %}{% endfor %}":             "For Bad   ",
		"{% for x in xs %}{{ x$0 }}":                "For Output Name x",
		"{% if a %}{% for x in xs %}$0 {% endif %}": "If Branch For Data  ",
		"{% if a == $0\nb{% endif %}":               "If Branch Compare Bad  ",
		"{% en$0 %}":                                "BadTag {% en %}",
		"{% macro m(a, $0 %}{% endmacro %}":         "Macro {% macro m(a,  %}{% endmacro %}",
	} {
		cursor := strings.Index(text, "$0")
		tmpl := parse(strings.Replace(text, "$0", "", 1))
		checkSpans(t, tmpl)
		path := syntax.PathAt(tmpl, cursor)
		got := ""
		for _, n := range path[1:] {
			got += kindOf(n) + " "
		}
		if got += tmpl.File.At(path[len(path)-1].Extent()).Text(); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestOneFaultGivesOneError(t *testing.T) {
	// The error stands at the text between « and ».
	for text, want := range map[string]string{
		"{{ ref(«'ab») }}\n{{ ref('cd') }}":                         "this string is not closed: add '",
		"{{ ref(«'ab» }}":                                           "this string is not closed: add '",
		"{{ ref«(»'ab' }} {{ x }}":                                  "this '(' is not closed: add ')'",
		"«{{» x\nfrom {{ y }}":                                      "this tag is not closed: add }}",
		"«{{» x }\nfrom y":                                          "this tag is not closed: add }}",
		"«{%» if x }}a{% endif %}":                                  "close it with %}",
		"{{ ref(«{{» x }}) }}":                                      "without its braces",
		"{% if «{{» x }} %}a{% endif %}":                            "without its braces",
		"{% set y = «{{» x }} %}":                                   "without its braces",
		"{{ f(a «b») }}":                                            "expected ',' or ')', found 'b'",
		"{{ f(a=1, «a»=2) }}":                                       "given twice",
		"{{ config(\n  a=1, «{#» why #}\n  b=2) }}":                 "a comment cannot stand inside a tag",
		"{{ a + «}}»":                                               "expected an expression",
		"{{ a «€» }}":                                               "found '€'",
		"{{ «'C:\\users'» }}":                                       `write \\ for a backslash`,
		"«{% for x in y %}»a":                                       "add {% endfor %}",
		"{% if a %}«{% for x in y %}»\n{% endif %}":                 "add {% endfor %} before the {% endif %} on line 2",
		"{% if a %}{% endif %}{% «endif» %}":                        "has no {% if %} to close",
		"{% if a %}{% «elseif» b %}{% endif %}":                     "write elif",
		"{% if a %}{% else «if» b %}{% endif %}":                    "write elif",
		"{% if a %}{% else %}{% «else» %}{% endif %}":               "follows the {% else %}",
		"{% set x «1» %}{% set y = 2 %}":                            "expected '='",
		"{% set x «+»= 1 %}":                                        "expected '='",
		"{% «break» %}":                                             "in the body of a for loop",
		"{% «fro» x in y %}":                                        "there is no tag 'fro'",
		"«{#» a {{ b }}":                                            "add #}",
		"«{% raw %}» {{":                                            "add {% endraw %}",
		"{% macro m(a=1, «b») %}{% endmacro %}":                     "has no default",
		"{% for x in y %}{% set «loop» = 1 %}{% endfor %}{{ loop}}": "the loop's own variable",
	} {
		tmpl := parse(strings.NewReplacer("«", "", "»", "").Replace(text))
		checkSpans(t, tmpl)
		if len(tmpl.Errors) != 1 {
			t.Errorf("%q: got errors %v", text, tmpl.Errors)
			continue
		}
		e, plain := tmpl.Errors[0], tmpl.File.Text
		if marked := plain[:e.At.Start] + "«" + e.At.Text() + "»" + plain[e.At.End:]; marked != text || !strings.Contains(e.Message, want) || e.Code != "jinja-syntax" {
			t.Errorf("%q: got %q at %q, want %q", text, e.Message, marked, want)
		}
	}
}

func TestDefinitions(t *testing.T) {
	tmpl := parse(`{% macro a(x: list[str], y: int = 1) %}{{ varargs }}{% endmacro %}
{% macro broken() %}{{ f('x }}{% if %}{% endmacro %}
{% if x %}{% test b(model) %}{{ kwargs }}{% endtest %}{% endif %}
{% materialization c, adapter='x', default %}{% endmaterialization %}
{% macro open() %}
{% snapshot d %}{% endsnapshot %}`)
	var got []string
	for _, m := range tmpl.Macros {
		got = append(got, fmt.Sprint(m.Tag, " ", tmpl.File.At(m.NameSpan).Text(), " ", len(m.Params), len(m.Settings), m.Varargs, m.Kwargs, m.Err != nil))
	}
	want := "macro a 2 0 true false false|macro broken 0 0 false false true|test b 1 0 false true false|" +
		"materialization c 0 2 false false false|macro open 0 0 false false true|snapshot d 0 0 false false false"
	if strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}

func TestPartsOfAFile(t *testing.T) {
	f := source.NewFile("a.yml", "key: \" {{ a }}\r\nb \"")
	tmpl := syntax.ParseSpan(f, source.Span{Start: 6, End: len(f.Text) - 1}, syntax.Options{Strip: true})
	if len(tmpl.Body) != 2 || f.At(tmpl.Body[0].Extent()).Text() != "{{ a }}" || tmpl.Body[1].(*syntax.Data).Text != "\nb" {
		t.Errorf("got %#v", tmpl.Body)
	}
	for text, want := range map[string]string{"{'a': {'b': 1}}": "Dict 0", "a b": "Name 1", "": "Bad 1", "a }} b": "Name 1"} {
		tmpl, e := syntax.ParseExpr(source.NewFile("expression", text))
		if got := fmt.Sprint(kindOf(e), " ", len(tmpl.Errors)); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestTokens(t *testing.T) {
	f := source.NewFile("a.sql", "a {%- if not x.if == 1.5 +%}{# c #}{{ f('s', none) ? }}{% raw %}{{{% endraw %}")
	got := ""
	for _, token := range syntax.Tokens(f, options) {
		got += fmt.Sprintf("%c:%s ", "dcDknsNoi"[token.Kind], f.At(token.Span).Text())
	}
	want := "d:a D:{%- k:if k:not n:x o:. n:if o:== N:1.5 D:+%} c:{# c #} D:{{ n:f o:( s:'s' o:, k:none o:) i:? D:}} D:{% k:raw D:%} d:{{ D:{% k:endraw D:%} "
	if got != want {
		t.Errorf("got %s", got)
	}
}

func TestLimits(t *testing.T) {
	const n = 10_000
	for name, text := range map[string]string{
		"brackets": "{{ " + strings.Repeat("([", n),
		"blocks":   strings.Repeat("{% if a %}", n),
		"sums":     "{{ 1" + strings.Repeat("+1", n) + " }}",
		"signs":    "{{ " + strings.Repeat("not ", n) + strings.Repeat("- ", n) + "1 }}",
		"filters":  "{{ a" + strings.Repeat("|e", n) + " }}",
		"calls":    "{{ a" + strings.Repeat(".b()", n) + " }}",
		"choices":  "{{ " + strings.Repeat("a if b else ", n) + "c }}",
		"tag":      "{{ '" + strings.Repeat("x", syntax.MaxTagSize) + "' }}",
		"file":     strings.Repeat("x", syntax.MaxFileSize+1),
	} {
		errors := parse(text).Errors
		if len(errors) != 1 || errors[0].Code != "limit-exceeded" {
			t.Errorf("%s: got %d errors, the first %v", name, len(errors), errors[:min(len(errors), 1)])
		}
	}
	for name, text := range map[string]string{
		"branches": "{% if a %}" + strings.Repeat("{% elif b %}", n) + "{% endif %}",
		"items":    "{{ [" + strings.Repeat("a.b ~ 1 + 2, ", n) + "] }}",
		"parts":    "{{ a" + strings.Repeat(" ~ b.c", n) + " }}",
		"tags":     strings.Repeat("{{ f(a, 'b') }}", 10*n),
	} {
		if errors := parse(text).Errors; len(errors) > 0 {
			t.Errorf("%s: got %v", name, errors[0])
		}
	}
}

const everything = `{% extends 'a' %}{% from 'b' import c as d with context %}{% import 'e' as f %}
{%- macro m(a: str, b={'k': [1, 2.5e3]}) -%}{% for x, y in a[1:] if x is not eq 0x1 recursive %}{{ loop(y) | f(*a, k=-1) }}{% else %}{% break %}{% endfor %}{% endmacro %}
{% set ns.a | trim %}é{# c #}{% raw %}{{{% endraw %}{% endset %}{% call(z) m("\x41" ~ 'b') %}{{ a if not b.0 else (c,) }}{% endcall %}
{% with a = 1 %}{% filter upper %}{% block b scoped %}{% include 'g' ignore missing %}{% endblock b %}{% endfilter %}{% endwith %}`

func checkAll(t *testing.T, text string) {
	tmpl := parse(text)
	checkSpans(t, tmpl)
	end := 0
	for _, token := range syntax.Tokens(tmpl.File, options) {
		if token.Start < end || token.End > len(text) {
			t.Fatalf("in %q, the token at %v is out of place", text, token.Span)
		}
		end = token.End
	}
	expression, _ := syntax.ParseExpr(tmpl.File)
	checkSpans(t, expression)
}

func TestEveryKeystroke(t *testing.T) {
	for i := range everything {
		checkAll(t, everything[:i])
		checkAll(t, everything[i:])
		checkAll(t, everything[:i]+everything[i+1:])
	}
}

func FuzzParse(f *testing.F) {
	for line := range strings.Lines(everything) {
		f.Add(line)
	}
	f.Fuzz(checkAll)
}
