package eval_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"dbtls/render/eval"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/value"
)

// route spells a frame with those around it, such as "m/2of3".
func route(f *sourcemap.Frame) string {
	if f == nil {
		return ""
	}
	step := f.Name
	if f.Kind == sourcemap.Iteration {
		step = fmt.Sprintf("%dof%d", f.Index+1, f.Length)
	}
	return route(f.Parent) + "/" + step
}

func TestOriginOfOutput(t *testing.T) {
	// Each case gives, for every X of the output, the text that it came from and the way there.
	for text, want := range map[string]string{
		"a{{ 'b' }}X":            "X",
		"a\r\n{{ 'b\r\n\\nX' }}": "X",
		"{{ 'x'.upper() }}":      "x",
		"{{ '%c' % 88 }}":        "'%c' % 88",
		"{{ '\\x58' }}":          `\x58`,
		"{% for i in 1, 2 %}{{ 'X' if loop.last }}{% endfor %}":                              "X/2of2",
		"{% for i in range(9) if i > 6 %}X{% endfor %}":                                      "X/1of2 X/2of2",
		"{% set s = 'X' %}{% for i in 1, 2 %}{{ s }}{% endfor %}":                            "X/1of2 X/2of2",
		"{% set s %} {% for i in [1] %}X{% endfor %} {% endset %}{{ 'a' ~ s | trim }}":       "X/1of1",
		"{% macro m() %}{{ caller() }}X{% endmacro %}{% call m() %}X{% endcall %}":           "X/m/caller X/m",
		"{% macro m() %}{{ ['a', 'b'] | join('X') }}{% endmacro %}{{ m()[1:] | indent(2) }}": "X/m",
		"{% include 'part' %}": "X/part",
	} {
		c := sample{Files: map[string]string{"part": "X"}}.config()
		c.Map = true
		out, err := eval.NewThread(t.Context(), c).Render(parse(text), nil)
		checkMap(t, out)
		var got []string
		for i, r := range out.String {
			if r == 'X' {
				got = append(got, out.Origin(i).Text()+route(out.At(i).Frame))
			}
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestOutputOfTemplateText(t *testing.T) {
	const text = "{% macro m(x) %}<{{ x }}>{% endmacro %}a{% for i in 1, 2 %}{{ m(i) }},{% endfor %}b"
	tmpl := parse(text)
	out, _ := eval.NewThread(t.Context(), eval.Config{Map: true}).Render(tmpl, nil)
	for place, want := range map[string][]string{"m(i)": {"<1>", "<2>"}, "for i": {"<1>,<2>,"}, "{{ x }}": {"1", "2"}, "<": {"<", "<"}} {
		start := strings.Index(text, place)
		var got []string
		for _, span := range out.Outputs(tmpl.File.At(source.Span{Start: start, End: start + len(place)})) {
			got = append(got, out.String[span.Start:span.End])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", place, got, want)
		}
	}
}

func TestTrace(t *testing.T) {
	thread := eval.NewThread(t.Context(), eval.Config{Trace: true})
	_, err := thread.Render(parse(`{% macro m(p=0) %}{{ p }}{% endmacro %}{% set s = [1, 2] %}
{%- for i in s if i %}{% if i > 1 %}{{ m(i) }}{% endif %}{% endfor %}{% for j in nope %}{% endfor %}.{{ s.nope }}{{ 1 if 0 }}`), nil)
	var got []string
	add := func(parts ...any) { got = append(got, strings.TrimSpace(fmt.Sprintln(parts...))) }
	log := thread.Log()
	for _, b := range log.Bindings {
		add(b.At.Text()+route(b.Frame), "=", value.Repr(b.Value))
	}
	for _, p := range log.Prints {
		add(p.At.Text()+route(p.Frame), p.Text)
	}
	for _, b := range log.Blocks {
		add(b.At.Text()[:8]+route(b.Frame), b.Text)
	}
	for _, c := range log.Calls {
		add(c.At.Text(), value.Repr(c.Callee), value.Repr(c.Result))
	}
	for _, u := range log.Undefined {
		add("undefined", u.At.Text())
	}
	want := []string{
		"m = <Macro 'm'>", "s = [1, 2]", "i/1of2 = 1", "i/2of2 = 2", "p/2of2/m = 2",
		"{{ p }}/2of2/m 2", "{{ m(i) }}/2of2 2", "{{ s.nope }}", "{{ 1 if 0 }}",
		"{% if i /1of2", "{% if i /2of2 2", "{%- for  2", "{% for j",
		"m(i) <Macro 'm'> '2'",
		"undefined nope", "undefined s.nope",
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v\n%s", err, strings.Join(got, "\n"))
	}
}
