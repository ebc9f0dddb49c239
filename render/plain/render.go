package plain

import (
	"fmt"
	"path/filepath"
	"slices"

	"dbtls/render/eval"
	"dbtls/render/filters"
	"dbtls/render/project"
	"dbtls/render/result"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// Render renders a template for one item. Of the config it sets Loader, Missing and Filters.
func (s *Setup) Render(r *snapshot.Reader, f *source.File, item int, config eval.Config) *result.Result {
	var t *eval.Thread
	var notes []result.Note
	config.Missing, config.Filters = s.missing, map[string]filters.Filter{}
	load := func(f *source.File) (*syntax.Template, error) {
		if f.Err != nil {
			return nil, project.Unreadable(f)
		}
		template := s.Parse(f)
		s.addForeignFilters(config.Filters, template)
		return template, nil
	}
	config.Loader = func(name string, _ *source.File) (*syntax.Template, error) {
		found, guessed := s.Find(r, name)
		switch {
		case found == nil && guessed:
			return nil, fmt.Errorf("several files are named %s: set search_path in dbtls.yml", name)
		case found == nil:
			return nil, nil
		case guessed:
			notes = append(notes, result.Note{At: t.Site(), Frame: t.Frame(),
				Reason: name + " was found outside the folders above the template: set search_path in dbtls.yml to be sure of it"})
		}
		return load(found)
	}
	t = eval.NewThread(r.Context(), config)

	names, problem := s.context(r, item)
	if len(s.Problems) > 0 {
		problem = &s.Problems[0]
	}
	if problem != nil {
		line := problem.At.File.LineAt(problem.At.Start)
		return result.New(t, sourcemap.Text{}, &eval.Error{Problem: source.Problem{At: f.At(source.Span{}), Code: problemCode,
			Message: fmt.Sprintf("%s, line %d: %s", filepath.Base(problem.At.File.Path), line, problem.Message)}})
	}
	template, err := load(f)
	if err != nil {
		return result.New(t, sourcemap.Text{}, &eval.Error{Problem: *project.Unreadable(f)})
	}
	text, err := t.Render(template, names)
	res := result.New(t, text, err)
	for _, note := range notes {
		res.Note(note)
	}
	return res
}

// missing makes an unknown of a name that nothing defines, as long as no context says what is defined.
func (s *Setup) missing(t value.Thread, name string) value.Value {
	if s.hasContext {
		return nil
	}
	return t.Unknown("<"+name+">", "no context gives a value for "+name)
}

// addForeignFilters lets the filters that only the user's program has give unknowns.
func (s *Setup) addForeignFilters(to map[string]filters.Filter, template *syntax.Template) {
	for _, name := range source.Derive(template.File, foreignKey{s.Options}, func() []string { return foreignFilters(template) }) {
		if s.hasContext && !slices.Contains(s.filters, name) {
			continue
		}
		to[name] = func(t value.Thread, in value.Value, _ value.Args) (value.Value, error) {
			if u, ok := in.(*value.Unknown); ok {
				return u.Opaque(t), nil
			}
			return t.Unknown("<"+name+">", "the filter "+name+" comes from the program that renders the template"), nil
		}
	}
}

type foreignKey struct{ options syntax.Options }

func foreignFilters(template *syntax.Template) (names []string) {
	syntax.Inspect(template, func(n syntax.Node) bool {
		if filter, ok := n.(*syntax.Filter); ok && filters.Lookup(filter.Name) == nil {
			names = append(names, filter.Name)
		}
		return true
	})
	return names
}
