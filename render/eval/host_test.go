package eval_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"

	"dbtls/render/eval"
	"dbtls/render/filters"
	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// host is a scope with return(), render(), refuse() and the macros of a file.
func host(macros string) eval.Names {
	scope := eval.Names{}
	define := func(name string, fn func(t value.Thread, arg value.Value) (value.Value, error)) {
		scope[name] = &value.Func{Name: name, Fn: func(t value.Thread, args value.Args) (value.Value, error) { return fn(t, args.Positional[0]) }}
	}
	define("return", func(_ value.Thread, v value.Value) (value.Value, error) { return nil, &eval.Return{Value: v} })
	define("render", func(t value.Thread, v value.Value) (value.Value, error) {
		return t.(*eval.Thread).RenderNative(parse(value.Str(v)), scope)
	})
	define("refuse", func(_ value.Thread, v value.Value) (value.Value, error) {
		return nil, &source.Problem{Code: "refused", Name: value.Str(v), Message: "no"}
	})
	tmpl := syntax.Parse(source.NewFile("macros.sql", macros), syntax.Options{UnboundMacros: true})
	for _, def := range tmpl.Macros {
		scope[def.Name] = eval.NewMacro(tmpl, def, scope)
	}
	return scope
}

const macros = `{% set hidden = 1 %}
{% macro sum(n) %}dropped{{ return(n + sum(n - 1) if n else 0) }}{% endmacro %}
{% macro wrap() %}({{ caller() }}){% endmacro %}
{% macro early() %}{% call wrap() %}{{ return('x') }}{% endcall %}!{% endmacro %}
{% macro sees() %}{{ hidden is defined }}{% endmacro %}
{% macro broken() %}{{ 1 + }}{% endmacro %}
{% macro strict(x) %}{{ x.y }}{% endmacro %}
{% macro fails() %}{{ nope.y }}{% endmacro %}`

func TestHostFunctionsAndMacros(t *testing.T) {
	c := eval.Config{Lenient: true, Filters: map[string]filters.Filter{
		"twice": func(t value.Thread, in value.Value, _ value.Args) (value.Value, error) {
			return value.Concat(t, in, in)
		},
	}}
	for text, want := range map[string]string{
		"{{ sum(4) + 1 }}":                                    "11",
		"{{ early() }}":                                       "x!",
		"{{ sees() }}":                                        "False",
		"a{{ render('{{ sum(2) }}') + 1 }}b":                  "a4b",
		"a{{ render('{{ sum(2) }}.') }}b":                     "a3.b",
		"{{ 1 | twice }}{{ [2] | map('twice') | first }}":     "1122",
		"{{ a.b['c'](1).d }}{{ {}.a.b }}{{ strict(nope) }}ok": "ok",
	} {
		if got, err := render(t, parse(text), c, host(macros)); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
	if _, err := render(t, parse("{{ fails() }}"), c, host(macros)); codeOf(err) != eval.CodeUndefined {
		t.Errorf("a host's macro is lenient: %v", err)
	}
}

func TestErrors(t *testing.T) {
	// Each case gives the output so far, and the error's code, name, place and frames.
	for text, want := range map[string]string{
		"a{{ nope.b }}":                               "a undefined-name nope «nope»",
		"a{{ nope + 1 }}":                             "a undefined-name nope «nope + 1»",
		"a{{ nope(1) }}":                              "a unknown-macro nope «nope»",
		"a{{ pkg.m(1) }}":                             "a unknown-macro pkg «pkg»",
		"a{{ 'b'.nope() }}":                           "a unknown-macro nope «'b'.nope»",
		"a{{ 1 | nope }}":                             " unknown-filter nope «nope»",
		"a{{ 1 | nope if 1 }}":                        "a unknown-filter nope «nope»",
		"a{{ sum(m=1) }}":                             "a macro-arguments m «sum(m=1)»",
		"a{{ sum(1, 2) }}":                            "a macro-arguments  «sum(1, 2)»",
		"a{{ 1 + }}":                                  " jinja-syntax  «}}»",
		"a{{ broken() }}":                             "a jinja-syntax  «}}»/broken",
		"a{{ refuse('b') }}":                          "a refused b «refuse('b')»",
		"a{% include 'b' %}":                          "a render-error  «'b'»",
		"a{% set s %}b{{ 1 / 0 }}{% endset %}":        "a render-error  «1 / 0»",
		"{% for i in [1] %}{{ fails() }}{% endfor %}": " undefined-name nope «nope»/1of1/fails",
	} {
		out, err := render(t, parse(text), eval.Config{}, host(macros))
		e, ok := errors.AsType[*eval.Error](err)
		if !ok {
			t.Errorf("%q: got %v", text, err)
		} else if got := fmt.Sprintf("%s %s %s «%s»%s", out, e.Code, e.Name, e.At.Text(), route(e.Frame)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestPartsOfATemplate(t *testing.T) {
	tmpl := parse("{{ 1 + }}{% macro m() %}{% set b = 2 %}{{ a + b }}{% endmacro %}")
	body, scope := tmpl.Macros[0].Body, eval.Names{"a": value.Int(1), "b": value.Int(10)}
	thread := eval.NewThread(t.Context(), eval.Config{})
	if out, err := thread.RenderBody(tmpl, body, scope); out.String != "3" || err != nil {
		t.Errorf("RenderBody gives %q, %v", out.String, err)
	}
	if v, err := thread.Eval(tmpl, body[1].(*syntax.Output).Value, scope); v != value.Int(11) || err != nil {
		t.Errorf("Eval gives %v, %v", v, err)
	}
	tmpl, e := syntax.ParseExpr(source.NewFile("expression", "a b"))
	if _, err := thread.Eval(tmpl, e, scope); codeOf(err) != eval.CodeSyntax {
		t.Errorf("Eval of a broken expression gives %v", err)
	}
}

func TestTemplatesAreSharedByGoroutines(t *testing.T) {
	tmpl, scope := parse("{% set l = [] %}{% for i in range(3) %}{% do l.append(sum(i) ~ '\\n') %}{% endfor %}{{ l | join }}"), host(macros)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if out, err := eval.NewThread(t.Context(), eval.Config{Map: true}).Render(tmpl, scope); out.String != "0\n1\n3\n" {
				t.Errorf("got %q, %v", out.String, err)
			}
		})
	}
	group.Wait()
}
