package eval_test

import (
	"errors"
	"strings"
	"testing"

	"dbtls/render/eval"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// withUnknowns makes each name that nothing defines an unknown.
var withUnknowns = eval.Config{Missing: func(t value.Thread, name string) value.Value {
	return t.Unknown("<"+name+">", name+" is not given")
}}

func TestUnknowns(t *testing.T) {
	// Each case gives the output, and then the output that rests on each guess.
	for text, want := range map[string]string{
		"a {{ u }} {{ u.b }} {{ 'x_' ~ u }} {{ u | default(1) }}":        "a <u> <u>.b x_<u> <u>",
		"a{% if u %}b{% else %}c{% endif %}d":                            "abd [b]",
		"{% if u is defined %}b{% endif %}":                              "b [b]",
		"{% if u and false %}b{% else %}c{% endif %}":                    "c [c]",
		"{% if false and u %}b{% endif %}{% if true or u %}c{% endif %}": "c",
		"{{ u or 'b' }}":           "<u>",
		"a{{ 'b' if u else 'c' }}": "ab [b]",
		"{% set v = 1 if u else 2 %}{% if v == 2 %}b{% endif %}":                      "b [?] [b]",
		"a{% for x in u %}{{ x }}{{ ',' if not loop.last }}{% endfor %}":              "a<u>[0],<u>[1] [<u>[0],<u>[1]]",
		"{% for k, v in u %}{{ v }}{% endfor %}":                                      "<u>[0][1]<u>[1][1] [<u>[0][1]<u>[1][1]]",
		"{% for x in 1, 2 if u %}{{ x }}{% endfor %}":                                 "12 [12] [12]",
		"{% for x in [u] recursive %}({% do loop(x) %}){% endfor %}":                  "() [()]",
		"{% macro m() %}<{% if u %}b{% endif %}>{% endmacro %}a{{ m() }}":             "a<b> [<b>]",
		"{% macro m() %} a {{ u }} {% endmacro %}{{ m() | trim | upper }}":            "A <u>",
		"{% set s %}{{ u }}{% endset %}{% if s == '' %}b{% endif %}":                  "b [b]",
		"{% call u() %}a{% endcall %}{% set u.a = 1 %}{% from u import m %}{{ m.n }}": "<u>(caller=<Macro anonymous>)<u>.m.n",
	} {
		thread := eval.NewThread(t.Context(), withUnknowns)
		out, err := thread.Render(parse(text), nil)
		got := out.String
		for _, g := range thread.Log().Guesses {
			if g.Placed {
				got += " [" + out.String[g.Output.Start:g.Output.End] + "]"
			} else {
				got += " [?]"
			}
		}
		if err != nil || got != want {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
		_, _ = render(t, parse(text), withUnknowns, nil)
	}
}

func TestPlaceholdersAreMarked(t *testing.T) {
	c := withUnknowns
	c.Map = true
	out, _ := eval.NewThread(t.Context(), c).Render(parse("{% macro m() %}a{{ 'b' ~ u }}c{% endmacro %}{{ m() }}"), nil)
	for i := range out.String {
		if got := out.At(i).Kind == sourcemap.Placeholder; got != strings.Contains("<u>", out.String[i:i+1]) {
			t.Errorf("byte %d of %q is a placeholder: %v", i, out.String, got)
		}
	}
}

func TestUnknownsFromElsewhereAreLogged(t *testing.T) {
	scope := eval.Names{"u": value.NewUnknown(nil, "<u>", "not given")}
	for text, want := range map[string]int{"{% set v = u %}": 0, "{{ u }}{{ u }}": 1, "{{ [u] }}": 1, "{% if u %}{% endif %}": 1, "{% for x in u %}{% endfor %}": 1} {
		thread := eval.NewThread(t.Context(), eval.Config{})
		if _, err := thread.Render(parse(text), scope); err != nil || len(thread.Log().Unknowns) != want {
			t.Errorf("%q: got %v, %v", text, thread.Log().Unknowns, err)
		}
	}
}

func TestHostSteersGuesses(t *testing.T) {
	c := withUnknowns
	c.Guess = func(at source.Location) bool { return at.Text() != "u" }
	c.EmptyLoop = func(loop *syntax.For) bool { return loop.Target.(*syntax.Name).Name != "z" }
	got, err := render(t, parse("{% if u %}a{% elif v %}b{% endif %}{% for x in u %}c{% else %}d{% endfor %}{% for y in [1] %}e{% endfor %}{% for z in [1] %}f{% endfor %}"), c, nil)
	if got != "bdf" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestErrorAfterAGuessIsMarked(t *testing.T) {
	for text, want := range map[string]bool{"{{ u }}{{ 1 / 0 }}": false, "{% if u %}{% endif %}{{ 1 / 0 }}": true, "{{ u and 1 / 0 }}": true} {
		_, err := render(t, parse(text), withUnknowns, nil)
		if e, ok := errors.AsType[*eval.Error](err); !ok || e.Guessed != want {
			t.Errorf("%q: got %#v", text, err)
		}
	}
}
