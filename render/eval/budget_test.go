package eval_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"dbtls/render/eval"
	"dbtls/render/sourcemap"
	"dbtls/render/value"
)

const manyTimes = "{% set ns = namespace(v='x') %}{% set r = range(100000) | list %}{% for i in r %}{% for j in r %}"

// endless are templates that would take too much, with a word of the message that stops each.
var endless = map[string]struct{ text, says string }{
	"recursion":      {"{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "levels deep"},
	"wide recursion": {"{% macro m(n) %}{{ m(n - 1) ~ m(n - 1) if n }}{% endmacro %}{{ m(99) }}", "rendering"},
	"recursive loop": {"{% for x in [1] recursive %}{{ loop([1]) }}{% endfor %}", "levels deep"},
	"own block":      {"{% block b %}{{ self.b() }}{% endblock %}", "levels deep"},
	"own import":     {"{% import 'main' as m %}", "levels deep"},
	"growing list":   {"{% set l = [1] %}{% for x in l %}{% do l.append(x) %}{% endfor %}", "rendering"},
	"long loop":      {manyTimes + "{% endfor %}{% endfor %}", "steps"},
	"long filter":    {manyTimes + "{% for k in r if false %}{% endfor %}{% endfor %}{% endfor %}", "steps"},
	"much output":    {manyTimes + "select 1 union all {% endfor %}{% endfor %}", "output is larger"},
	"doubling":       {manyTimes + "{% set ns.v = ns.v ~ ns.v %}{% endfor %}{% endfor %}", "value larger"},
	"doubling block": {manyTimes + "{% set ns.v %}{{ ns.v }}{{ ns.v }}{% endset %}{% endfor %}{% endfor %}", "larger"},
	"nested lists":   {manyTimes + "{% set ns.v = [ns.v, ns.v] %}{% do ns.v == ns.v[0] %}{% endfor %}{% endfor %}", ""},
	"deep lists":     {manyTimes + "{% set ns.v = [ns.v] %}{% endfor %}{{ ns.v if i == 20 }}{% endfor %}", ""},
	"generators":     {manyTimes + "{% set ns.v = ns.v | select %}{% endfor %}{{ ns.v | list if i == 20 }}{% endfor %}", ""},
	"own length":     {"{% set ns = namespace() %}{% for x in range(9999) if ns.l is undefined or ns.l.length %}{% set ns.l = loop %}{% endfor %}", "look ahead"},
	"repetition":     {"{{ 'x' * 10 ** 10 }}", "larger"},
	"power":          {"{{ 9 ** (9 ** 12) }}", ""},
	"range":          {"{% for i in range(10 ** 12) %}{% endfor %}", ""},
	"deep frames": {"{% macro m() %}" + strings.Repeat("{% for i in [1] %}", 240) + "{{ " + strings.Repeat("[", 240) + "m()" + strings.Repeat("]", 240) + " }}" +
		strings.Repeat("{% endfor %}", 240) + "{% endmacro %}{{ m() }}", ""},
	"deep sum": {"{{ " + strings.Repeat("(", 100) + "1" + strings.Repeat(strings.Repeat("+1", 100)+")", 100) + " }}", "nested"},
}

func TestEndlessTemplatesStop(t *testing.T) {
	for name, c := range endless {
		config := sample{Files: map[string]string{"main": c.text}}.config()
		config.Limits = eval.Limits{Steps: 500_000, Output: 2 << 20, Bytes: 32 << 20}
		t.Run(name, func(t *testing.T) {
			if _, err := render(t, parse(c.text), config, nil); err == nil || !strings.Contains(err.Error(), c.says) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestCostlyProvenanceIsDropped(t *testing.T) {
	const text = "{% set ns = namespace(v=V) %}{% for i in range(15) %}{% set ns.v = ns.v ~ ns.v %}{% endfor %}{{ ns.v }}"
	for start, want := range map[string]sourcemap.Kind{"'xyz'": sourcemap.Computed, "u": sourcemap.Placeholder} {
		c := withUnknowns
		c.Map, c.Limits.Bytes = true, 1<<20
		out, err := eval.NewThread(t.Context(), c).Render(parse(strings.Replace(text, "V", start, 1)), nil)
		checkMap(t, out)
		if err != nil || len(out.String) != 3<<15 || out.At(0).Kind != want {
			t.Errorf("%s: got %d bytes of kind %d, %v", start, len(out.String), out.At(0).Kind, err)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	calls := 0
	scope := eval.Names{"stop": &value.Func{Fn: func(value.Thread, value.Args) (value.Value, error) {
		calls++
		cancel()
		return value.None, nil
	}}}
	_, err := eval.NewThread(ctx, eval.Config{}).Render(parse(manyTimes+"{% do stop() %}{% endfor %}{% endfor %}"), scope)
	if !errors.Is(err, context.Canceled) || calls > 2000 {
		t.Errorf("got %v after %d calls", err, calls)
	}
}

// BenchmarkEndless shows how long each takes to reach the default limits.
func BenchmarkEndless(b *testing.B) {
	for name, c := range endless {
		b.Run(name, func(b *testing.B) {
			config := sample{Files: map[string]string{"main": c.text}}.config()
			config.Map, config.Trace = true, true
			b.ReportAllocs()
			for b.Loop() {
				if _, err := eval.NewThread(b.Context(), config).Render(parse(c.text), nil); err == nil {
					b.Fatal("it ended")
				}
			}
		})
	}
}

func BenchmarkRender(b *testing.B) {
	scope := host(`{% macro column(name, kind='text') %}cast({{ name | lower }} as {{ kind }}){% endmacro %}`)
	tmpl := parse(`{% set columns = ['Id', 'Name', 'Amount', 'Day'] %}
{% for year in range(2000, 2025) %}select {% for c in columns %}{{ column(c, kind='date' if c == 'Day' else 'text') }}{{ ', ' if not loop.last }}{% endfor %}
from {{ 'sales_' ~ year }} {% if not loop.last %}union all{% endif %}
{% endfor %}`)
	for name, c := range map[string]eval.Config{"plain": {}, "map": {Map: true}, "trace": {Map: true, Trace: true}} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := eval.NewThread(b.Context(), c).Render(tmpl, scope); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func FuzzRender(f *testing.F) {
	for _, c := range idioms(f) {
		f.Add(c.Template, false)
	}
	for _, s := range corners(f) {
		f.Add(s.Files["main"], true)
	}
	f.Fuzz(func(t *testing.T, text string, unknowns bool) {
		if strings.Contains(text, "random") || strings.Contains(text, "lipsum") {
			t.Skip("two renders may differ")
		}
		c := sample{Files: map[string]string{"p": text}}.config()
		c.Limits = eval.Limits{Steps: 20_000, Output: 1 << 20, Bytes: 8 << 20}
		if unknowns {
			c.Missing = withUnknowns.Missing
		}
		_, _ = render(t, parse(text), c, freshContext{})
	})
}
