package eval_test

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"dbtls/render/eval"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
)

func parse(text string) *syntax.Template {
	return syntax.Parse(source.NewFile("main.sql", text), syntax.Options{})
}

// checkMap fails unless every byte of the text maps into a file, and literal bytes to their like.
func checkMap(t testing.TB, text sourcemap.Text) {
	t.Helper()
	covered := 0
	for _, s := range text.Segments {
		if s.Start != covered || s.Len() <= 0 || s.End > len(text.String) {
			t.Fatalf("segment %v does not continue at %d in %q", s.Span, covered, text.String)
		}
		covered = s.End
		if s.From.File == nil || s.From.Start < 0 || s.From.Len() <= 0 || s.From.End > len(s.From.File.Text) {
			t.Fatalf("segment %v of %q comes from %v, which is in no file", s.Span, text.String, s.From.Span)
		}
		if got := text.String[s.Start:s.End]; s.Kind == sourcemap.Literal && (len(got) != s.From.Len() || !strings.EqualFold(got, s.From.Text())) {
			t.Fatalf("literal output %q maps to %q", got, s.From.Text())
		}
	}
	if covered != len(text.String) {
		t.Fatalf("segments cover %d bytes of %q", covered, text.String)
	}
}

// render renders plainly and again with provenance and trace, which must not change the result.
func render(t testing.TB, tmpl *syntax.Template, c eval.Config, scope eval.Scope) (string, error) {
	t.Helper()
	plain, err := eval.NewThread(t.Context(), c).Render(tmpl, scope)
	c.Map, c.Trace = true, true
	mapped, mappedErr := eval.NewThread(t.Context(), c).Render(tmpl, scope)
	checkMap(t, mapped)
	if codeOf(mappedErr) != eval.CodeLimit && (plain.String != mapped.String || codeOf(err) != codeOf(mappedErr)) {
		t.Fatalf("%q gives %q, %v, but with provenance %q, %v", tmpl.File.Text, plain.String, err, mapped.String, mappedErr)
	}
	return plain.String, err
}

func codeOf(err error) string {
	if e, ok := errors.AsType[*eval.Error](err); ok {
		return e.Code
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

type idiom struct{ Name, Template, Expected string }

// idioms were recorded with Jinja2 3.1.6.
func idioms(t testing.TB) (list []idiom) {
	data, err := os.ReadFile("testdata/idioms.json")
	if err == nil {
		err = json.Unmarshal(data, &list)
	}
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func TestIdioms(t *testing.T) {
	for _, c := range idioms(t) {
		if got, err := render(t, parse(c.Template), eval.Config{}, nil); err != nil || got != c.Expected {
			t.Errorf("%s: got %q, %v; want %q", c.Name, got, err, c.Expected)
		}
	}
}
