package filters_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"dbtls/render/eval"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
)

type outcome struct {
	text             sourcemap.Text
	inexact, guessed bool
	err              error
}

func (o outcome) String() string {
	if o.err != nil {
		return "error: " + o.err.Error()
	}
	return o.text.String
}

func (o outcome) hasPlaceholder() bool {
	return slices.ContainsFunc(o.text.Segments, func(s sourcemap.Segment) bool { return s.Kind == sourcemap.Placeholder })
}

func parse(template string) *syntax.Template {
	return syntax.Parse(source.NewFile("test.sql", template), syntax.Options{})
}

// render renders with provenance, and checks that this changes nothing and that literal output is where the map says.
func render(t *testing.T, template string, scope eval.Scope) outcome {
	t.Helper()
	var outcomes [2]outcome
	parsed := parse(template)
	for i := range outcomes {
		thread, o := eval.NewThread(t.Context(), eval.Config{Map: i == 1}), &outcomes[i]
		o.text, o.err = thread.Render(parsed, scope)
		o.inexact, o.guessed = len(thread.Log().Unknowns) > 0, thread.Guessed()
	}
	plain, mapped := outcomes[0], outcomes[1]
	if plain.String() != mapped.String() {
		t.Errorf("%s\ngives %s\nbut with provenance %s", template, plain, mapped)
	}
	for _, s := range mapped.text.Segments {
		if got := mapped.text.String[s.Start:s.End]; s.Kind == sourcemap.Literal && !strings.EqualFold(got, s.From.Text()) {
			t.Errorf("%s\nmaps the literal output %q to %q", template, got, s.From.Text())
		}
	}
	return mapped
}

// annotated writes each run of the output in brackets that tell its kind: (literal), [computed] or {placeholder}.
func annotated(text sourcemap.Text) string {
	var b strings.Builder
	for _, s := range text.Segments {
		layout := map[sourcemap.Kind]string{sourcemap.Literal: "(%s)", sourcemap.Computed: "[%s]", sourcemap.Placeholder: "{%s}"}[s.Kind]
		fmt.Fprintf(&b, layout, text.String[s.Start:s.End])
	}
	return b.String()
}
