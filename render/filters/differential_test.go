package filters_test

import (
	"errors"
	"flag"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"dbtls/render/eval"
	"dbtls/render/jinjatest"
	"dbtls/render/value"
)

var (
	wild  = flag.Int("wild", 25, "one generated operand in so many has an arbitrary type")
	count = flag.Int("generated", 2000, "how many templates TestAgainstJinja2 generates")
	seed  = flag.Uint64("seed", 1, "the seed of the generated templates")
)

// TestAgainstJinja2 renders generated expressions both ways. Ours must give Jinja2's text, fail where it fails,
// or say that the result is inexact or unsupported.
func TestAgainstJinja2(t *testing.T) {
	g := readGrammar(t, *seed)
	templates := make([]string, *count)
	for i := range templates {
		templates[i] = g.template()
	}
	tally := map[string]int{}
	var differences []string
	for i, want := range jinjatest.Render(t, templates) {
		got := render(t, templates[i], nil)
		verdict := judge(got, want)
		if tally[verdict]++; verdict == "different" {
			differences = append(differences, templates[i]+"\n   ours: "+got.String()+"\n Jinja2: "+want.Text+want.Error+" "+want.Message)
		}
	}
	t.Log(tally)
	reportShortest(t, differences)
	if tally["same text"] < *count/2 || tally["inexact"]+tally["unsupported"] > *count/20 {
		t.Errorf("too few templates were compared: %v", tally)
	}
}

// TestUnknownsAreNeverSilent hides operands of generated expressions that render. Short of a recorded guess,
// that must raise no error, and leave the text as it was or show a placeholder.
func TestUnknownsAreNeverSilent(t *testing.T) {
	g := readGrammar(t, *seed)
	g.hides = true
	shown := eval.Names{"hide": &value.Func{Fn: func(_ value.Thread, args value.Args) (value.Value, error) {
		return args.Positional[0], nil
	}}}
	hidden := eval.Names{"hide": &value.Func{Fn: func(t value.Thread, _ value.Args) (value.Value, error) {
		return t.Unknown("<x>", "hidden"), nil
	}}}
	var faults []string
	for range *count {
		template := g.template()
		if want := render(t, template, shown); want.err == nil {
			got := render(t, template, hidden)
			if !got.guessed && got.String() != want.String() && (got.err != nil || !got.hasPlaceholder()) {
				faults = append(faults, template+"\n hidden: "+got.String()+"\n  shown: "+want.String())
			}
		}
	}
	reportShortest(t, faults)
}

func reportShortest(t *testing.T, faults []string) {
	t.Helper()
	slices.SortFunc(faults, func(a, b string) int { return len(a) - len(b) })
	for _, fault := range faults[:min(len(faults), 40)] {
		t.Error(strings.ReplaceAll(fault, preamble, ""))
	}
}

func judge(got outcome, want jinjatest.Result) string {
	refusal, _ := errors.AsType[*value.Error](got.err)
	switch {
	case got.err != nil && want.Error != "":
		return "both fail"
	case got.err == nil && want.Error == "" && got.text.String == want.Text:
		return "same text"
	case got.inexact:
		return "inexact"
	case refusal != nil && refusal.Kind == value.Unsupported:
		return "unsupported"
	case want.Error == "NameError":
		// Jinja2 folds an infinity or a NaN into Python source that does not run.
		return "fault of Jinja2"
	}
	return "different"
}

const preamble = "{% set yes = true %}"

type grammar struct {
	*rand.Rand
	rules map[string][]string
	// hides puts some operands in a call of hide().
	hides bool
}

func readGrammar(t testing.TB, seed uint64) grammar {
	archive, err := txtar.ParseFile("testdata/grammar.txt")
	if err != nil {
		t.Fatal(err)
	}
	g := grammar{Rand: rand.New(rand.NewPCG(seed, 0)), rules: map[string][]string{"": {""}}}
	for _, section := range archive.Files {
		g.rules[section.Name] = strings.Split(strings.ReplaceAll(strings.TrimSpace(string(section.Data)), "\n", " ;; "), " ;; ")
	}
	return g
}

func (g grammar) template() string { return preamble + g.expand("template", 1+g.IntN(3)) }

var symbol = regexp.MustCompile(`<[A-Za-z]*>`)

func (g grammar) expand(name string, depth int) string {
	if lower := strings.ToLower(name[:min(len(name), 1)]); !strings.HasPrefix(name, lower) {
		if depth--; g.IntN(*wild) == 0 {
			name = "any"
		} else if depth < 0 {
			name = lower + name[1:]
		}
	}
	choices := g.rules[name]
	choice := choices[g.IntN(len(choices))]
	if g.hides && slices.Contains([]string{"str", "int", "float", "bool", "list", "dict", "rows"}, name) && g.IntN(3) == 0 {
		choice = "hide(" + choice + ")"
	}
	return symbol.ReplaceAllStringFunc(choice, func(text string) string {
		if name := strings.Trim(text, "<>"); g.rules[name] != nil {
			return g.expand(name, depth)
		}
		return text
	})
}
