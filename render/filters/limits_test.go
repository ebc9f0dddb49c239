package filters_test

import (
	"errors"
	"testing"

	"dbtls/render/eval"
)

// TestRunawayWorkIsRefused would hang, overflow the stack or exhaust memory if an operation went uncharged.
func TestRunawayWorkIsRefused(t *testing.T) {
	const (
		huge     = "9007199254740993"
		long     = "{% set s = 'a' * 1000000 %}{% set other = 'a' * 1000000 %}"
		cyclic   = "{% set a = [] %}{% set b = [] %}{% do a.extend([a, 1]) %}{% do b.append(b) %}"
		doubling = "{% set n = namespace(a=(), b=()) %}{% for i in range(100) %}{% set n.a = (n.a, n.a) %}{% set n.b = (n.b, n.b) %}{% endfor %}"
	)
	often := func(expression string) string {
		return "{% for i in range(100000) %}{% do " + expression + " %}{% endfor %}"
	}
	nest := func(times, expression string) string {
		return "{% set n = namespace(x=[1]) %}{% for i in range(" + times + ") %}{% set n.x = " + expression + " %}{% endfor %}"
	}
	for _, template := range []string{
		"{{ 9 ** (9 ** 9) }}",
		"{{ 1.5 | round(" + huge + ", 'ceil') }}",
		"{% set n = namespace(x=3) %}{% for i in range(99) %}{% set n.x = n.x * n.x %}{% endfor %}",
		"{{ 'a' * " + huge + " }}",
		"{{ [1] * " + huge + " }}",
		"{{ 'a'.encode() * " + huge + " }}",
		"{{ 'a'.center(" + huge + ") }}",
		"{{ 'a'.zfill(" + huge + ") }}",
		"{{ '\t'.expandtabs(" + huge + ") }}",
		"{{ 'a\nb' | indent(" + huge + ") }}",
		"{{ [1] | tojson(" + huge + ") }}",
		"{{ '%" + huge + "d' % 1 }}",
		"{{ '%." + huge + "f' % 1 }}",
		"{{ '%.*d' % (" + huge + ", 1) }}",
		"{{ '{:0" + huge + ",}'.format(1) }}",
		"{{ '{:." + huge + "}'.format(1.5) }}",
		"{{ [1] | batch(" + huge + ", 0) | list }}",
		"{{ [1] | slice(" + huge + ") | list }}",
		long + "{{ s.replace('', s) }}",
		long + "{{ s | join(s) }}",
		long + "{{ s.translate({97: s}) }}",
		long + "{{ ('\n' * 100000) | indent(s, blank=true) }}",
		long + "{{ ('a ' * 10000) | wordwrap(1, wrapstring=s) }}",
		long + "{{ [s] * 100000 }}",
		long + often("s == other"),
		long + often("'b' in s"),
		long + often("s | length"),
		long + often("s.isalpha()"),
		long + often("s in {1: 2}"),
		long + often("{(s, 1): 2}"),
		long + often("s | float"),
		"{{ ('\u00a0' * 100000 ~ 'x') | wordwrap(1) }}",
		"{% set l = range(10000) | list %}" + often("l | sort"),
		"{% set l = range(10000) | list %}" + often("l | sum"),
		"{% set l = range(10000) | list %}" + often("-1 in l"),
		"{% set l = [0] %}" + often("l.extend(l)"),
		"{% set l = [0] %}{% do l.extend(l | map('string')) %}{{ l.extend(l * 99999999) }}",
		cyclic + "{{ a < b }}",
		cyclic + "{{ [a] == [[b, 1]] }}{{ b == [[b]] }}{% set c = [] %}{% do c.append(c) %}{{ b == c }}",
		doubling + "{{ n.a }}",
		doubling + "{{ n.a == n.b }}",
		doubling + "{{ {n.a: 1} }}",
		doubling + "{{ n.a | pprint }}",
		nest("5000", "[n.x]") + "{{ n.x }}",
		nest("5000", "n.x | map('string')") + "{{ n.x | list }}",
		nest("5000", "[n.x] | map('list')") + "{{ n.x | list }}",
	} {
		thread := eval.NewThread(t.Context(), eval.Config{Limits: eval.Limits{Steps: 300_000, Output: 4 << 20, Bytes: 32 << 20}})
		_, err := thread.Render(parse(template), nil)
		if e, ok := errors.AsType[*eval.Error](err); !ok || e.Code != eval.CodeLimit {
			t.Errorf("%s\ngot %v, want an exceeded limit", template, err)
		}
	}
}
