package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"dbtls/render/dbt"
	"dbtls/render/eval"
	"dbtls/render/result"
	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// IsPlainTemplate reports whether a file outside a dbt project is read as Jinja SQL.
func IsPlainTemplate(path string) bool {
	return !filepath.IsAbs(path) || slices.Contains([]string{".sql", ".j2", ".jinja", ".jinja2"}, strings.ToLower(filepath.Ext(path)))
}

func (v View) plainTemplate(f *source.File) *syntax.Template {
	return syntax.Parse(f, syntax.Options{})
}

func (v View) plainSubjects(d *Document) []Subject {
	return []Subject{{File: d.File, Label: filepath.Base(d.File.Path)}}
}

func (v View) renderPlain(s Subject, request dbt.Request) *Render {
	config := eval.Config{Map: request.Map, Trace: request.Trace, Missing: func(t value.Thread, name string) value.Value {
		return t.Unknown("<"+name+">", "no context gives a value for "+name)
	}}
	if request.Tune != nil {
		request.Tune(&config)
	}
	t := eval.NewThread(v.Reader.Context(), config)
	text, err := t.Render(v.plainTemplate(s.File), nil)
	return &Render{Subject: s, Result: result.New(t, text, err)}
}
