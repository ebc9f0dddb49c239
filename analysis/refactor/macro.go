package refactor

import (
	"slices"
	"strings"

	"dbtls/analysis/symbol"
	"dbtls/analysis/usage"
	"dbtls/render/dbt"
	"dbtls/render/filters"
	"dbtls/render/source"
)

// macro renames a macro or a generic test. One that dispatches is renamed together with its targets,
// and prefixes such as default__ and test_ stay.
func (r *renaming) macro(m *dbt.Macro) {
	r.old = m.Name
	switch {
	case m.Def.Tag == "materialization":
		r.old = m.Def.Name
		r.object(source.Location{}, "a materialization is named in configs, which are not followed")
		return
	case r.objectToForeign(m):
		return
	}
	family := r.family(m)
	var uses []usage.Use
	for _, member := range family {
		if !r.objectToForeign(member) {
			uses = append(uses, r.Uses(symbol.OfMacro(member))...)
		}
	}
	for _, use := range uses {
		if len(use.Name) < len(r.old) {
			r.old = use.Name
		}
	}
	r.editAll(uses)
	mentions := r.Documents(r.old)
	r.objectToBrokenYAML(mentions)
	for _, member := range family {
		r.objectToLookups(member, mentions)
	}
	r.withName = func(name string) {
		for _, member := range family {
			r.objectToTaken(strings.TrimSuffix(member.Name, r.old) + name)
		}
		r.objectToCaptures()
	}
}

// objectToForeign reports whether a macro is not the user's, or stands in for one of dbt's, which dbt calls by name.
func (r *renaming) objectToForeign(m *dbt.Macro) bool {
	switch {
	case r.isDBTs(m):
		r.object(source.Location{}, "it is one of dbt's own macros")
	case r.isInstalled(m):
		r.object(m.Place(), "it belongs to the installed package "+m.Package)
	case r.overridesDBT(m.Name):
		r.object(m.Place(), "it takes the place of dbt's own, which dbt finds by that name")
	default:
		return false
	}
	return true
}

func (r *renaming) isDBTs(m *dbt.Macro) bool {
	return !slices.ContainsFunc(r.Projects(), func(p *dbt.Project) bool { return p.Config.Package(m.Package) != nil })
}

func (r *renaming) isInstalled(m *dbt.Macro) bool {
	d := r.View.Document(m.Template.File.Path)
	return d == nil || d.IsInstalled()
}

// overridesDBT reports whether dbt has a name, or would dispatch to a macro of that name.
func (r *renaming) overridesDBT(name string) bool {
	p := r.From.Project
	has := func(name string) bool {
		return p.Macros(r.View.Reader).Get("dbt", name) != nil || p.Builtin.Lacks(name)
	}
	_, stem, _ := strings.Cut(name, "__")
	return has(name) || slices.Contains(dbt.ContextNames(), name) || stem != "" && has("default__"+stem)
}

// family returns a macro with those that must keep its name: the targets of its dispatch, and the macro that stands for them.
func (r *renaming) family(m *dbt.Macro) []*dbt.Macro {
	macros := r.From.Project.Macros(r.View.Reader)
	var dispatches []usage.Use
	for _, use := range r.Uses(symbol.OfMacro(m)) {
		if use.Form == symbol.Dispatched {
			dispatches = append(dispatches, use)
		}
	}
	isTarget := len(dispatches) > 0
	if d := r.View.Document(m.Template.File.Path); !isTarget {
		for _, o := range symbol.In(d).Within(m.Def.Span) {
			if o.Kind == symbol.Macro && o.Form == symbol.Dispatched && o.Name == m.Name {
				dispatches = append(dispatches, usage.Use{Occurrence: &o, Document: d})
			}
		}
	}
	family := []*dbt.Macro{m}
	add := func(member *dbt.Macro) {
		if !slices.ContainsFunc(family, func(known *dbt.Macro) bool { return r.Same(symbol.OfMacro(known), symbol.OfMacro(member)) }) {
			family = append(family, member)
		}
	}
	for _, use := range dispatches {
		for _, target := range r.DispatchTargets(use.Document, use.Occurrence) {
			add(target)
		}
		// A project that installs the package may bring targets of its own.
		for _, p := range r.Projects()[1:] {
			if use.Package != "" && p.Config.Package(use.Package) != nil && use.Package != p.Config.Root.Name {
				for _, target := range p.Macros(r.View.Reader).Dispatch(use.Package, use.Name, use.Package) {
					add(target)
				}
			}
		}
		if front := macros.Get(use.Document.Package.Name, use.Name); front != nil && front.Template.File == use.Document.File && front.Def.Covers(use.Span) {
			add(front)
		}
	}
	if !isTarget && slices.ContainsFunc(family, r.isInstalled) {
		// It only wraps another's dispatch, which goes on under the old name.
		return family[:1]
	}
	return family
}

// objectToTaken objects to a macro's new name if that means something already.
func (r *renaming) objectToTaken(name string) {
	p := r.From.Project
	switch other := p.Macros(r.View.Reader).Get(p.Config.Root.Name, name); {
	case other != nil:
		r.object(other.Place(), "the macro '"+name+"' exists")
	case r.overridesDBT(name) || filters.Global(name) != nil:
		r.object(source.Location{}, "dbt or Jinja has its own '"+name+"'")
	case name == "dbt" || p.Config.Package(name) != nil:
		r.object(source.Location{}, "'"+name+"' is the name of a package")
	}
	// The project's macro would come before a package's own, or win its dispatch.
	for _, d := range r.Documents(usage.Stem(name)) {
		if d.Project != p || !d.IsInstalled() {
			continue
		}
		for _, o := range symbol.In(d).Occurrences {
			if o.Kind == symbol.Global && o.Name == name || o.Form == symbol.Dispatched && o.Kind == symbol.Macro && strings.HasSuffix(name, "__"+o.Name) {
				r.object(d.File.At(o.Span), "the installed package "+d.Package.Name+" would call it under the new name")
			}
		}
	}
}
