package pyyaml_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"dbtls/render/jinjatest"
	"dbtls/render/jinjatest/recorded"
	"dbtls/render/pyyaml"
	"dbtls/render/source"
	"dbtls/render/value"
)

// dbt reads with the C loader where it has one, and writes with the one in Python.
const python = `
import yaml
def load(text): return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
def dump(data, sort_keys): return yaml.safe_dump(data, sort_keys=sort_keys)
`

func TestAgreesWithPyYAML(t *testing.T) {
	load := func(_ value.Thread, args value.Args) (value.Value, error) {
		return pyyaml.Load(value.Str(args.Positional[0]))
	}
	dump := func(_ value.Thread, args value.Args) (value.Value, error) {
		text, err := pyyaml.Dump(args.Positional[0], value.Truth(args.Positional[1]))
		return value.S(text), err
	}
	names := recorded.Names{"load": &value.Func{Name: "load", Fn: load}, "dump": &value.Func{Name: "dump", Fn: dump}}
	recorded.Check(t, "testdata/yaml.txt", names, python)
}

func TestQuotesAndFoldsRandomTextAsPyYAML(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"word", "longer_word", " ", " ", " ", "'", ":", "#", "-", "\n", "é", `"`, "\t"}
	texts := make([]string, 2000)
	for i := range texts {
		choices := 5 + random.IntN(len(pieces)-4)
		for range random.IntN(90) {
			texts[i] += pieces[random.IntN(choices)]
		}
	}
	var want []string
	jinjatest.Run(t, python+"import json, sys\nprint(json.dumps([dump({t: [t]}, False) for t in json.load(sys.stdin)]))", texts, &want)
	for i, text := range texts {
		dict := value.NewDict()
		dict.SetStr(text, value.NewList(value.S(text)))
		if got, err := pyyaml.Dump(dict, false); got != want[i] {
			t.Fatalf("%q: got (%v)\n%s\nwant\n%s", text, err, got, want[i])
		}
	}
}

// spans lists the text of each node in order, with a scalar's inner text where that differs.
func spans(text string, n *pyyaml.Node) []string {
	shown := text[n.Span.Start:n.Span.End]
	if inner := text[n.Inner.Start:n.Inner.End]; n.Kind == pyyaml.Scalar && inner != shown {
		shown += "→" + inner
	}
	all := []string{shown}
	for _, item := range n.Items {
		all = append(all, spans(text, item)...)
	}
	for _, p := range n.Pairs {
		all = slices.Concat(all, spans(text, p.Key), spans(text, p.Value))
	}
	return all
}

func TestSpans(t *testing.T) {
	for text, want := range map[string]string{
		"é😀: ü # c\n名: '値''x'\n":                 "é😀|ü|名|'値''x'→値''x",
		"😀: [é, \"a\\\"\", {k: v} ] # ]\n":       `😀|[é, "a\"", {k: v} ]|é|"a\""→a\"|{k: v}|k|v`,
		"a: | # é\n  é\n\n  y\nb: one\n  two\n":  "a|| # é\n  é\n\n  y→é\n\n  y|b|one\n  two",
		"a: &x !!str é\nb: *x\n":                 "a|&x !!str é→é|b|*x→é",
		"# é\n\n- k:\n    - 1\n  e:\n- []\n":     "k:\n    - 1\n  e:|k|- 1|1|e||[]",
		"a: \"x\u2028y\"\nb: \"é\n  z\"\nc: d\n": "a|\"x\u2028y\"→x\u2028y|b|\"é\n  z\"→é\n  z|c|d",
	} {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			for _, mark := range []string{"", "\uFEFF"} {
				f := source.NewFile("a.yml", mark+strings.ReplaceAll(text, "\n", lineEnd))
				root, problem := pyyaml.Parse(f)
				if problem != nil {
					t.Fatal(problem)
				}
				if got := strings.Join(spans(f.Text, root)[1:], "|"); got != strings.ReplaceAll(want, "\n", lineEnd) {
					t.Errorf("%q: got %q, want %q", f.Text, got, want)
				}
			}
		}
	}
}

func TestPathAt(t *testing.T) {
	f := source.NewFile("a.yml", "models:\n  - name: é\n    tests: [unique]\n")
	root, _ := pyyaml.Parse(f)
	path := root.PathAt(strings.Index(f.Text, "ique"))
	if len(path) != 5 || path[4].Text() != "unique" || path[2].Get("name").Text() != "é" {
		t.Errorf("got a path of %d nodes", len(path))
	}
}

func TestProblems(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	for text, want := range map[string]string{
		"é: 1\r\n😀: \"secret\r\n":    "2:4: this quote is never closed",
		"a: 1\né: {{ var('x') }}\n":  "2:4: YAML reads `{{`",
		"a:\n\t- 1\n":                "2:1: YAML does not allow a tab",
		"é: secret: c\n":             "1:10: a `: ` cannot stand here",
		"a: 1\n---\nb: 2\n":          "2:1: a second YAML document",
		"a: &x [*x]\n":               "1:8: the alias *x is inside",
		"a: !secret\n":               "1:4: YAML reads a leading `!`",
		"a: *secret\n":               "1:4: no anchor of this name",
		"é: \x00\n":                  "1:4: YAML does not allow the control character",
		bomb:                         "more than 2000000 values",
		strings.Repeat("[", 100_000): "nested more than 500 levels",
	} {
		root, problem := pyyaml.Parse(source.NewFile("a.yml", text))
		if root != nil || problem == nil || !strings.Contains(problem.Error(), want) || strings.Contains(problem.Message, "secret") {
			t.Errorf("%.40q: got %v, want %q", text, problem, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("a: &x [é, 'b', {c: !!str d}]\r\ne: |\r\n  f\r\n<<: {g: *x}\n")
	f.Fuzz(func(t *testing.T, text string) {
		file := source.NewFile("a.yml", text)
		root, problem := pyyaml.Parse(file)
		if problem != nil {
			_ = problem.At.Text() // panics if the span is outside the file, as spans does
		} else if root != nil {
			spans(file.Text, root)
			if _, err := pyyaml.Dump(root.ToValue(), true); err != nil {
				t.Error(err)
			}
		}
	})
}
