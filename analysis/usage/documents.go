package usage

import (
	"slices"
	"strings"

	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/project"
	"dbtls/render/source"
)

// Projects returns the projects that are searched, that of the request first.
func (s *Search) Projects() []*dbt.Project {
	own := s.From.Project
	if own == nil {
		return nil
	}
	others := slices.DeleteFunc(slices.Clone(s.View.Projects()), func(p *dbt.Project) bool { return p == own })
	return append([]*dbt.Project{own}, others...)
}

// Documents returns the files that hold a text, those of installed packages last.
// A file comes once for each project that reads it. From a plain template, they are the plain templates.
func (s *Search) Documents(text string) []*workspace.Document {
	found, ok := s.documents.Load(text)
	if !ok {
		found, _ = s.documents.LoadOrStore(text, s.DocumentsThat(func(f *source.File) bool { return strings.Contains(f.Text, text) }))
	}
	return slices.Clone(found.([]*workspace.Document))
}

// DocumentsThat is Documents for any test of a file.
func (s *Search) DocumentsThat(fits func(*source.File) bool) []*workspace.Document {
	if s.From.Project == nil {
		return s.plainDocuments(fits)
	}
	type candidate struct {
		*dbt.File
		project *dbt.Project
	}
	var own, installed []candidate
	for _, p := range s.Projects() {
		files, skipped := p.Files(s.View.Reader), s.linkedProjects(p)
		for i := range files {
			switch f := &files[i]; {
			case f.Role == dbt.SeedFile:
			case f.Package == p.Config.Root:
				own = append(own, candidate{f, p})
			case !skipped[f.Package]:
				installed = append(installed, candidate{f, p})
			}
		}
	}
	candidates := append(own, installed...)
	documents := make([]*workspace.Document, len(candidates))
	workspace.Each(s.View, len(candidates), func(v workspace.View, i int) {
		c := candidates[i]
		if f := v.File(c.Path); f != nil && v.Err() == nil && fits(f) {
			documents[i] = v.DocumentIn(c.project, *c.File)
		}
	})
	return slices.DeleteFunc(documents, func(d *workspace.Document) bool { return d == nil })
}

// linkedProjects returns the packages of another project that are the project of the request, seen through a link.
func (s *Search) linkedProjects(p *dbt.Project) map[*project.Package]bool {
	linked, own := map[*project.Package]bool{}, s.realPath(s.From.Project.Config.Root.File.Path)
	for _, pkg := range p.Config.Packages {
		linked[pkg] = s.realPath(pkg.File.Path) == own
	}
	return linked
}

func (s *Search) plainDocuments(fits func(*source.File) bool) (documents []*workspace.Document) {
	paths := s.View.PlainTemplates()
	if !slices.Contains(paths, s.From.File.Path) {
		paths = append(paths, s.From.File.Path)
	}
	for _, path := range paths {
		if f := s.View.File(path); f != nil && s.View.Err() == nil && fits(f) {
			if d := s.View.Document(path); d.Project == nil && d.Template != nil {
				documents = append(documents, d)
			}
		}
	}
	return documents
}
