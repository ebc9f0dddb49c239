package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"dbtls/render/dbt"
	"dbtls/render/eval"
	"dbtls/render/plain"
	"dbtls/render/snapshot"
)

// IsPlainTemplate reports whether a file outside a dbt project is read as Jinja SQL.
func IsPlainTemplate(path string) bool {
	if !filepath.IsAbs(path) {
		return true
	}
	name := strings.ToLower(filepath.Base(path))
	extension := filepath.Ext(name)
	inner := filepath.Ext(strings.TrimSuffix(name, extension))
	// A template of another language, such as nginx.conf.j2, is none of ours.
	return extension == ".sql" || slices.Contains([]string{".j2", ".jinja", ".jinja2"}, extension) && (inner == ".sql" || inner == "")
}

// Plain returns how a template outside a dbt project is rendered.
func (v View) Plain(path string) *plain.Setup {
	in := plain.Inputs{Path: path, Settings: v.Shared(path).File, Context: v.settings.Context, As: v.settings.As}
	// The root is the outermost folder around the template that the user has opened or set up.
	folders := slices.Clone(v.roots)
	if in.Settings != nil {
		folders = append(folders, filepath.Dir(in.Settings.Path))
	}
	if filepath.IsAbs(path) {
		in.Root = filepath.Dir(path)
	} else if len(v.roots) > 0 {
		in.Root = v.roots[0]
	}
	for _, dir := range folders {
		if _, below := snapshot.Below(dir, in.Root); below {
			in.Root = dir
		}
	}
	return plain.Load(v.Reader, in)
}

func (v View) plainSubjects(d *Document) []Subject {
	var subjects []Subject
	for i, label := range v.Plain(d.File.Path).Items(v.Reader) {
		subjects = append(subjects, Subject{File: d.File, Item: i, Label: label})
	}
	if subjects == nil {
		return []Subject{{File: d.File, Label: filepath.Base(d.File.Path)}}
	}
	return subjects
}

func (v View) renderPlain(s Subject, request dbt.Request) *Render {
	config := eval.Config{Map: request.Map, Trace: request.Trace}
	if request.Tune != nil {
		request.Tune(&config)
	}
	setup := v.Plain(s.File.Path)
	return &Render{Subject: s, Result: setup.Render(v.Reader, s.File, s.Item, config), Dialect: setup.Dialect}
}
