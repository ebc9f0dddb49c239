package eval_test

import (
	"math/rand/v2"
	"regexp"
	"strings"

	"dbtls/render/syntax"
)

var generators = map[string]func(*generator) sample{
	"expressions": func(g *generator) sample { return g.single("{{ <expr> }}", 4) },
	"statements":  func(g *generator) sample { return g.single("<prelude><body><body><show>", 3) },
	"tokens": func(g *generator) sample {
		return g.single("<opening><token><tokens><closing>", 4)
	},
	"white space": func(g *generator) sample {
		s := g.single("<blank><spaced><spaced><blank>", 3)
		s.Options = syntax.Options{TrimBlocks: g.IntN(2) == 0, LstripBlocks: g.IntN(2) == 0, KeepTrailingNewline: g.IntN(2) == 0}
		return s
	},
	"templates": func(g *generator) sample {
		return sample{Files: map[string]string{
			"main":   g.expand("<prelude><extends><layout><layout>{% block p %}<filling>{% endblock %}<layout><show>", 2),
			"middle": g.expand("{% extends 'base' %}<layout>{% block q %}<filling>{% endblock %}", 2),
			"base":   g.expand("<layout>{% block p %}<simple>{% block q %}<show>{% endblock %}{% endblock %}<layout>", 2),
			"part":   g.expand("<simple><simple>{% macro m(y=0) %}<show>{% endmacro %}<show>", 2),
		}}
	},
}

// grammar lists the forms of each <symbol>. The first has no symbol that leads back to it.
var grammar = map[string][]string{
	"expr": {"<atom>", "<atom>", "<expr> <operator> <expr>", "<expr> <operator> <expr>", "<number> <operator> <number> <operator> <expr>", "(<expr>)", "not <expr>", "-<expr>",
		"<expr> if <expr>", "<expr> if <expr> else <expr>", "[<expr>, <expr>]", "(<expr>,)", "{'k': <expr>}.k", "xs[<expr>]", "xs[<expr>:]", "(<expr>)[::-1] if a is none else 1",
		"<expr> | <filter>", "<expr> is <test>", "<expr> is not <test>", "<number> ** 2 * <expr>", "d.get(<expr>, <expr>)"},
	"atom":     {"<number>", "<number>", "<number>", "a", "'s'", "''", "none", "true", "false", "xs", "d.k", "d.j.0", "u", "[]", `"t" 'u'`},
	"number":   {"1", "0", "2", "n", "7", "1.5", "1_0", "0x1f", "2e1"},
	"operator": {"+", "-", "*", "/", "//", "%", "~", "and", "or", "==", "!=", "<", ">=", "in", "not in"},
	"filter":   {"string", "default(9)", "default('e', true)", "int", "abs", "upper", "length", "list"},
	"test":     {"defined", "none", "string", "number", "eq 1", "in xs", "divisibleby(2)", "odd"},

	"prelude": {"{% set ns = namespace(v=0) %}{% set acc = [] %}{% macro f(x=5) %}f{{ x }}{{ y }}{% endmacro %}{% macro w() %}({{ caller(8) }}){% endmacro %}"},
	"name":    {"x", "y", "a"},
	"small":   {"1", "<name>", "<name>", "<name> ~ 'i'", "ns.v", "acc | length", "f()", "f(<name>)", "<name> is defined", "0"},
	"show":    {"[{{ x }},{{ y }},{{ a }}]", "{{ <small> }}", "{{ ns.v if ns }}{{ acc }}"},
	"simple":  {"<show>", "{% set <name> = 3 %}", "{% set <name> = <name> ~ 's' %}", "{% if n %}{% set <name> = 4 %}{% endif %}", "{% set _h = 1 %}", "t"},
	"body":    {"<stmt>", "<stmt><stmt>", "<stmt><show><stmt>"},
	"stmt": {"<simple>", "<show>", "{% set <name> = <small> %}", "{% set x, y = <small>, <small> %}", "{% set ns.v = <small> %}", "{% do acc.append(<small>) %}",
		"{% if <small> %}<body>{% endif %}", "{% if <small> %}<body>{% elif <small> %}<body>{% else %}<body>{% endif %}",
		"{% for <name> in <items> %}<looped><looped>{% endfor %}", "{% for <name> in <items> if <keep> %}<looped><looped>{% else %}<body>{% endfor %}",
		"{% for x, y in d.items() %}<looped>{% endfor %}", "{% for <name> in <items> %}<looped>{% else %}<show>{% endfor %}",
		"{% for t in [[1, [2]], 3] recursive %}<looped>{% if t is iterable %}{{ loop(t) }}{% endif %}<show>{% endfor %}",
		"{% set <name> %}<body>{% endset %}", "{% set <name> | upper %}<body>{% endset %}", "{% filter upper | replace('A', <name>) %}<body>{% endfilter %}",
		"{% with <name> = <small> %}<body>{% endwith %}", "{% with x = y, y = x %}<body>{% endwith %}", "{% with %}<body>{% endwith %}",
		"{% macro g(<parameters>) %}<body><special>{% endmacro %}<simple>{{ g(<arguments>) }}", "{% call(<name>) w() %}<body>{% endcall %}",
		"{% autoescape <small> %}<body>{{ '<' }}{% endautoescape %}"},
	"looped": {"<show>", "<body>", "<body>", "{{ loop.<property> }}", "{{ loop.<property> }}{{ loop.<property> }}", "{% if <small> %}{% break %}{% endif %}",
		"{% if loop.first %}{% continue %}{% endif %}", "{% set ns.v = 1 %}"},
	"property":   {"index", "index0", "first", "last", "length", "revindex", "revindex0", "previtem", "nextitem", "depth", "cycle(1, 2)", "changed(x)"},
	"items":      {"xs", "[]", "'ab'", "range(2)", "xs | select('odd')", "d", "u", "acc[:2]"},
	"keep":       {"<name> != 2", "not ns.v", "acc | length < 2", "false"},
	"parameters": {"", "x", "x, y=x", "y=a, a=7", "x=y"},
	"arguments":  {"", "", "", "1", "1, 2", "y=2", "*xs[:1]", "**{'x': 6}"},
	"special":    {"", "{{ varargs }}", "{{ kwargs }}", "{{ varargs }}{{ kwargs }}", "{{ caller is defined }}"},

	"extends": {"", "{% extends 'base' %}", "{% extends 'middle' %}", "{% if n %}{% extends 'middle' %}{% endif %}", "{% if not n %}{% extends 'base' %}{% endif %}"},
	"layout": {"<simple>", "<simple>", "{% include 'part' %}", "{% include 'part' without context %}", "{% include ['no', 'part'] %}", "{% include 'no' ignore missing %}",
		"{% import 'part' as lib <context> %}<simple>{{ lib.m() }}{{ lib.x }}{{ lib._h }}", "{% from 'part' import m, x as y <context> %}{{ m() }}",
		"{% for <name> in xs %}<simple>{% include 'part' %}{% endfor %}", "{% with <name> = 6 %}<layout>{% endwith %}"},
	"context": {"", "with context", "without context"},
	"filling": {"<show>", "<simple>{{ super() }}<show>", "<layout><show>", "{% for x in xs %}{% block r <scoped> %}<show>{{ loop is defined }}{% endblock %}{% endfor %}"},
	"scoped":  {"", "scoped"},

	"blank": {"", " ", "\n", "\t ", " \n  ", "\r\n", "\r", "\n\n", "x", " x ", "\n\u00a0", "\f"},
	"sign":  {"", "", "-", "+"},
	"minus": {"", "-"},
	"spaced": {"<blank>{{<sign> 1 <minus>}}<blank>", "<blank>{#<sign> c <sign>#}<blank>", "<blank>{%<sign> set x = 1 <sign>%}<blank>",
		"<blank>{%<sign> if n <sign>%}<spaced><blank>{%<sign> endif <sign>%}<blank>", "{%<sign> raw <minus>%}<blank>{{ r }}<blank>{%<sign> endraw <sign>%}<blank>", "{{ '<blank>' }}"},

	"opening": {"{{", "{{ ", "{{ a", "{{ xs[", "{{ dict(", "{% set x", "{% set ", "{% do ", "{% print "},
	"closing": {"}}", " }}", " }}", ") }}", "] }}", " %}{{ x }}", "%}"},
	"tokens":  {"", "", "<token>", "<token><tokens>"},
	"token": {" ", " ", " ", "a", "n", "1", "0", "1", "e", "_", "x", ".", ".", ",", ":", "=", "(", ")", "[", "]", "{", "}", "-", "+", "*", "/", "<", "!", "~", "|", "%", "'", `"`, `\`, "'s'",
		" if ", " else ", "in", " not ", " is ", "none", "or", "é", "€", ";", "\n", "#", "}}"},
}

var symbol = regexp.MustCompile(`<[a-z]+>`)

type generator struct{ *rand.Rand }

func (g *generator) single(form string, depth int) sample {
	return sample{Files: map[string]string{"main": g.expand(form, depth)}}
}

// expand replaces each symbol with one of its forms. Below the given depth, forms no longer nest.
func (g *generator) expand(form string, depth int) string {
	return symbol.ReplaceAllStringFunc(form, func(found string) string {
		name := strings.Trim(found, "<>")
		forms := grammar[name]
		switch name {
		case "expr", "stmt", "spaced", "layout", "tokens":
			if depth == 0 {
				return g.expand(forms[0], 0)
			}
			return g.expand(forms[g.IntN(len(forms))], depth-1)
		}
		return g.expand(forms[g.IntN(len(forms))], depth)
	})
}
