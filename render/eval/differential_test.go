package eval_test

import (
	_ "embed"
	"flag"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"dbtls/render/eval"
	"dbtls/render/jinjatest"
	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

var (
	samples = flag.Int("samples", 250, "how many templates of each kind to compare with Jinja2")
	seed    = flag.Uint64("seed", 1, "the seed of the generated templates")
)

//go:embed testdata/render.py
var renderScript string

// sample is a template named main, with those that it may load.
type sample struct {
	Files   map[string]string
	Options syntax.Options
}

func (s sample) config() eval.Config {
	files := map[string]*source.File{}
	for name, text := range s.Files {
		files[name] = source.NewFile(name, text)
	}
	return eval.Config{Loader: func(name string, _ *source.File) (*syntax.Template, error) {
		if files[name] == nil {
			return nil, nil
		}
		return syntax.Parse(files[name], s.Options), nil
	}}
}

// freshContext gives the variables of render.py anew to each thread, since templates change them.
type freshContext map[value.Thread]eval.Names

func (c freshContext) Lookup(t value.Thread, name string) (value.Value, error) {
	if c[t] == nil {
		d := value.NewDict()
		d.SetStr("k", value.S("v"))
		d.SetStr("j", value.NewList(value.Int(4)))
		c[t] = eval.Names{"a": value.S("A"), "n": value.Int(2), "xs": value.NewList(value.Int(1), value.Int(2), value.Int(3)), "d": d}
	}
	return c[t][name], nil
}

func (s sample) render(t testing.TB) (*syntax.Template, string, error) {
	c := s.config()
	tmpl, _ := c.Loader("main", nil)
	text, err := render(t, tmpl, c, freshContext{})
	return tmpl, text, err
}

// compare fails unless each sample gives Jinja2's text, or fails where Jinja2 does.
func compare(t *testing.T, list []sample) {
	var results []struct {
		Text, Error string
		Refused     bool
	}
	jinjatest.Run(t, renderScript, list, &results)
	rendered, differences := 0, 0
	for i, want := range results {
		tmpl, got, err := list[i].render(t)
		switch {
		case strings.Contains(want.Text, " at 0x"):
			// Python printed an object's address.
		case len(tmpl.Errors) > 0 && want.Error == "",
			want.Refused && len(tmpl.Errors) == 0 && codeOf(err) != eval.CodeFilter && codeOf(err) != eval.CodeSyntax,
			(err != nil) != (want.Error != ""),
			err == nil && got != want.Text:
			t.Errorf("%q %v\n   got %q, %v\n  want %q, %s", list[i].Files, list[i].Options, got, err, want.Text, want.Error)
			if differences++; differences == 10 {
				t.FailNow()
			}
		case err == nil:
			rendered++
		}
	}
	t.Logf("%d of %d rendered, and the rest failed on both sides", rendered, len(list))
}

// corners returns the samples of a file that has one to a line. In a line, ⏎ is LF, ␍ is CR,
// and " §name " starts another template.
func corners(t testing.TB) (list []sample) {
	data, err := os.ReadFile("testdata/corners.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		s := sample{Files: map[string]string{}}
		for part := range strings.SplitSeq("main "+strings.NewReplacer("⏎", "\n", "␍", "\r").Replace(line), " §") {
			name, text, _ := strings.Cut(part, " ")
			s.Files[name] = text
		}
		list = append(list, s)
	}
	return list
}

func TestCornersAgreeWithJinja(t *testing.T) { compare(t, corners(t)) }

func TestGeneratedAgreeWithJinja(t *testing.T) {
	for name, generate := range generators {
		t.Run(name, func(t *testing.T) { compare(t, generated(generate)) })
	}
}

func TestEveryByteMapsIntoAFile(t *testing.T) {
	list := corners(t)
	for _, generate := range generators {
		list = append(list, generated(generate)...)
	}
	printed := 0
	for _, s := range list {
		_, text, _ := s.render(t)
		printed += len(text)
	}
	if printed < len(list) {
		t.Errorf("%d samples printed only %d bytes", len(list), printed)
	}
}

func generated(generate func(*generator) sample) []sample {
	g := &generator{Rand: rand.New(rand.NewPCG(*seed, 0))}
	list := make([]sample, *samples)
	for i := range list {
		list[i] = generate(g)
	}
	return list
}
