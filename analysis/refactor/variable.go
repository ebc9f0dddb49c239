package refactor

import (
	"slices"
	"strings"

	"dbtls/analysis/symbol"
	"dbtls/analysis/usage"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// variable renames a variable, a macro of plain Jinja, or a parameter with the keyword arguments that give it.
func (r *renaming) variable(local *symbol.Local) {
	r.old = local.Name
	home := r.View.Document(local.At.File.Path)
	switch {
	case home == nil || home.Project != r.From.Project && home.Project == nil || home.Project != nil && home.Role == dbt.NoRole:
		r.object(source.Location{}, "it belongs to one of dbt's own macros")
		return
	case home.IsInstalled():
		r.object(local.At, "it belongs to the installed package "+home.Package.Name)
		return
	case local.Export == local.Name:
		r.object(local.At, "it is imported from a template that does not define it")
		return
	}
	uses := r.Uses(symbol.Meaning{Kind: symbol.Variable, Local: local})
	r.editAll(uses)
	r.objectToFallback(home, local)
	r.objectToSharing(home, local, map[*source.File]bool{home.File: true})
	r.withName = func(string) { r.objectToCaptures() }
	if local.Binder == symbol.ByParameter {
		r.parameter(home, local, uses)
	}
}

func (r *renaming) parameter(home *workspace.Document, local *symbol.Local, uses []usage.Use) {
	if local.Def == nil {
		r.objectToArguments(r.Documents("caller"), r.old, "caller() may give it by name", func(_ *workspace.Document, o *symbol.Occurrence) bool {
			return o.Owner == "caller"
		})
		return
	}
	r.objectToBrokenYAML(r.Documents(local.Name))
	// The targets of one dispatch are called with the same keywords.
	for _, use := range uses {
		if use.Form != symbol.Dispatched {
			continue
		}
		for _, m := range r.Meanings(use.Document, use.Occurrence) {
			if m.Local != local {
				r.editAll(r.Uses(m))
			}
		}
	}
	macro := symbol.Resolve(r.View, home, symbol.In(home).At(local.Def.NameSpan.Start))
	if macro.Kind == symbol.Nothing {
		return
	}
	if macro.Macro != nil {
		r.objectToDBTsCalls(macro.Macro, local)
	}
	var callers, holders []*workspace.Document
	for _, use := range r.Uses(macro) {
		callers = append(callers, use.Document)
		switch call, isCode := callOf(use); {
		case isCode && call == nil:
			holders = append(holders, use.Document)
		case isCode && slices.ContainsFunc(call.Args, func(arg *syntax.Arg) bool { return arg.Stars == 2 }):
			r.object(use.At(), "a call takes its keywords from a dict")
		}
	}
	r.objectToArguments(slices.Compact(holders), r.old, "a call through a variable may give it by name", func(d *workspace.Document, o *symbol.Occurrence) bool {
		return o.Local != nil && symbol.Resolve(r.View, d, o).Kind == symbol.Nothing
	})
	r.withName = func(name string) {
		r.objectToCaptures()
		// Such a keyword now goes to kwargs.
		r.objectToArguments(slices.Compact(callers), name, "a call already gives '"+name+"'", func(d *workspace.Document, o *symbol.Occurrence) bool {
			return symbol.Callee(r.View, d, o) == macro
		})
	}
}

// objectToDBTsCalls objects to a parameter that dbt itself gives by name.
func (r *renaming) objectToDBTsCalls(m *dbt.Macro, local *symbol.Local) {
	if strings.HasPrefix(m.Name, "test_") && (local.Name == "model" || local.Name == "column_name") {
		r.object(local.At, "dbt gives it to every generic test by that name")
	}
	if !r.overridesDBT(m.Name) {
		return
	}
	for _, pkg := range r.From.Project.Builtin.Packages {
		for _, f := range pkg.Files {
			if strings.Contains(f.Text, usage.Stem(m.Name)) && slices.ContainsFunc(symbol.InTemplate(dbt.Template(f)).Occurrences, func(o symbol.Occurrence) bool {
				return o.Kind == symbol.Argument && o.Name == local.Name && o.Owner != "" && strings.HasSuffix(m.Name, strings.TrimPrefix(o.Owner, "dbt."))
			}) {
				r.object(local.At, "dbt's own macros give it by that name")
			}
		}
	}
}

// callOf returns the call that a use of a macro makes, which is nil if the macro is only handed on.
// A definition, an import and a name in YAML are not code.
func callOf(use usage.Use) (call *syntax.Call, isCode bool) {
	f := symbol.In(use.Document).FragmentAt(use.Span.Start)
	if f == nil || use.Defines || use.Kind == symbol.Export || use.Form == symbol.Entry || use.Form == symbol.GenericTest {
		return nil, false
	}
	// The call of a dispatched name is the second around it.
	skipped := use.Form == symbol.Dispatched
	for _, n := range slices.Backward(syntax.PathAt(f.Template, use.Span.Start-f.Base)) {
		switch call, ok := n.(*syntax.Call); {
		case !ok:
		case skipped:
			skipped = false
		case call.Fn.Extent().Touches(use.Span.Start - f.Base):
			return call, true
		}
	}
	return nil, true
}

// objectToArguments objects to the keyword arguments of a name that fit.
func (r *renaming) objectToArguments(documents []*workspace.Document, name, reason string, fits func(*workspace.Document, *symbol.Occurrence) bool) {
	for _, d := range documents {
		for _, o := range symbol.In(d).Occurrences {
			if o.Kind == symbol.Argument && o.Name == name && fits(d, &o) {
				r.object(d.File.At(o.Span), reason)
			}
		}
	}
}

// objectToFallback objects to a variable that is set only in a branch, and that otherwise has the value of a global name.
func (r *renaming) objectToFallback(d *workspace.Document, local *symbol.Local) {
	if d.Template == nil || local.Binder != symbol.BySet {
		return
	}
	var outermost *syntax.If
	for _, n := range syntax.PathAt(d.Template, local.At.Start) {
		if statement, ok := n.(*syntax.If); ok && outermost == nil && statement.End <= local.Visible.End {
			outermost = statement
		}
	}
	if outermost == nil {
		return
	}
	for _, o := range symbol.In(d).Within(outermost.Span) {
		if o.Kind == symbol.Global && o.Name == local.Name {
			r.object(d.File.At(o.Span), "where it is not set, it has a value from outside the template")
		}
	}
}

// objectToSharing objects to a variable that is read by a template that this one includes or extends.
func (r *renaming) objectToSharing(d *workspace.Document, local *symbol.Local, seen map[*source.File]bool) {
	isHome := d.File == local.At.File
	for _, o := range symbol.In(d).Occurrences {
		switch {
		case o.Kind == symbol.Global && o.Name == local.Name && !isHome:
			r.object(d.File.At(o.Span), "a template that sees it reads it by that name")
		case o.Kind == symbol.Template && (!isHome || local.TopLevel || local.Visible.Covers(o.Span)) && seesContext(d, o.Span):
			if next := symbol.FindTemplate(r.View, d, o.Name); next != nil && !seen[next.File] {
				seen[next.File] = true
				r.objectToSharing(next, local, seen)
			}
		}
	}
}

// seesContext reports whether the template whose path is at a span gets the variables of the one that names it.
func seesContext(d *workspace.Document, path source.Span) bool {
	if d.Template == nil {
		return false
	}
	for _, n := range syntax.PathAt(d.Template, path.Start) {
		switch n := n.(type) {
		case *syntax.Include:
			return n.WithContext
		case *syntax.Import:
			return n.WithContext
		case *syntax.FromImport:
			return n.WithContext
		}
	}
	return true
}

// objectToCaptures reads each file as it would be after the edits, and objects where a name would mean another variable than before.
func (r *renaming) objectToCaptures() {
	for _, fix := range r.change().Files {
		before := r.documents[fix.File]
		after := *before
		after.File = &source.File{Path: fix.File.Path, Text: fix.Apply()}
		if before.Template != nil {
			after.Template = syntax.Parse(after.File, before.Template.Options)
		}
		old, renamed := symbol.In(before).Occurrences, symbol.In(&after).Occurrences
		if len(old) != len(renamed) {
			r.object(fix.File.At(fix.Edits[0].Span), "'"+r.name+"' cannot stand there")
			continue
		}
		// Each variable must become one variable, and no two the same.
		forth, back := map[*symbol.Local]*symbol.Local{nil: nil}, map[*symbol.Local]*symbol.Local{nil: nil}
		for i, o := range old {
			now := renamed[i].Local
			_, known := forth[o.Local]
			if _, taken := back[now]; !known && !taken {
				forth[o.Local], back[now] = now, o.Local
			} else if forth[o.Local] != now || back[now] != o.Local || known != taken {
				r.object(fix.File.At(o.Span), "it would be confused with another '"+r.name+"'")
				break
			}
		}
	}
}
