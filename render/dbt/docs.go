package dbt

import (
	"context"
	"slices"
	"strings"

	"dbtls/render/builtins"
	"dbtls/render/eval"
	"dbtls/render/project"
	"dbtls/render/pyyaml"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/value"
)

// Doc is a docs block.
type Doc struct {
	Name, Package string
	// At is the name.
	At source.Location
	// Text is Markdown.
	Text string
}

type docsKey struct{ pkg string }

// Docs returns the docs blocks of the root and its packages.
func (p *Project) Docs(r *snapshot.Reader) []*Doc {
	p = p.base
	return p.docs.Share(r, func(r *snapshot.Reader) []*Doc {
		var docs []*Doc
		for _, file := range p.filesOf(r, DocsFile) {
			if f := r.Read(file.Path); f != nil {
				docs = append(docs, source.Derive(f, docsKey{file.Package.Name}, func() []*Doc { return docsIn(f, file.Package.Name) })...)
			}
		}
		slices.SortStableFunc(docs, func(a, b *Doc) int { return strings.Compare(a.Name, b.Name) })
		return docs
	})
}

func docsIn(f *source.File, pkg string) []*Doc {
	var docs []*Doc
	template := Template(f)
	for _, block := range template.Macros {
		if block.Tag == "docs" {
			// The result is kept with the file, so no request may cancel it. A block with a fault still shows its start.
			text, _ := eval.NewThread(context.Background(), eval.Config{}).RenderBody(template, block.Body, nil)
			docs = append(docs, &Doc{block.Name, pkg, f.At(block.NameSpan), strings.TrimSpace(text.String)})
		}
	}
	return docs
}

// Doc returns the block that doc() finds from a package, or nil. The wanted package may be empty.
func (p *Project) Doc(r *snapshot.Reader, fromPackage, wantedPackage, name string) *Doc {
	docs := p.Docs(r)
	start, _ := slices.BinarySearchFunc(docs, name, func(d *Doc, name string) int { return strings.Compare(d.Name, name) })
	for _, pkg := range p.searchOrder(fromPackage, wantedPackage) {
		for _, d := range docs[start:] {
			if d.Name != name {
				break
			}
			if pkg == "" || pkg == d.Package {
				return d
			}
		}
	}
	return nil
}

// Describe renders a description that stands in an entry's file. One that cannot be rendered is returned as written.
func (p *Project) Describe(r *snapshot.Reader, in Entry, description *pyyaml.Node) string {
	if !project.HasJinja(description.Text()) {
		return description.Text()
	}
	renderer := p.renderer(r, in.Package, in.File)
	renderer.Doc = builtins.Func("doc", func(_ value.Thread, args value.Args) (value.Value, error) {
		names := project.Texts(value.NewList(args.Positional...))
		if len(names) == 1 {
			names = []string{"", names[0]}
		}
		if len(names) == 2 {
			if d := p.Doc(r, in.Package.Name, names[0], names[1]); d != nil {
				return value.S(d.Text), nil
			}
		}
		return nil, value.Errorf("KeyError", "there is no such docs block")
	})
	if text := value.Str(renderer.Value(description)); len(renderer.Problems) == 0 {
		return text
	}
	return description.Text()
}
