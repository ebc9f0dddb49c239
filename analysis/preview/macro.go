package preview

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/eval"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// The bounds of the search for a macro's callers, which runs on each keystroke.
const (
	maxCallers     = 8
	maxTries       = 40
	maxIndirection = 5
	maxNames       = 30
)

// showMacro shows what a macro gives in its first call from a node. Its subject is "macro@node".
func (p *Preview) showMacro(cursor int, wanted string, render func(workspace.Subject) *workspace.Render) {
	name, nodeID, _ := strings.Cut(wanted, "@")
	for _, m := range p.macros() {
		if m.Name == name {
			p.macro = m
			break
		}
		if p.macro == nil || m.Def.Start <= cursor {
			p.macro = m
		}
	}
	if problems := p.document.Template.Errors; p.macro == nil && len(problems) > 0 {
		p.fail(problems[0])
		return
	} else if p.macro == nil {
		p.fail(source.Problem{Message: "this file defines no macro"})
		return
	}
	p.Subject, p.Title = p.macro.Name+"@", p.macro.Name
	if p.macro.Def.Err != nil {
		p.fail(*p.macro.Def.Err)
		return
	}
	for n := range p.callers(nodeID) {
		r := render(p.view.NodeSubject(n))
		if i := slices.IndexFunc(r.Log.Calls, func(c eval.Call) bool { return calls(c, p.macro.Def) }); i >= 0 {
			p.Render, p.Subject, p.Title = r, p.macro.Name+"@"+n.ID, callerLabel(p.macro, n)
			p.showCall(r.Log.Calls[i])
			return
		}
	}
	p.fail(source.Problem{At: p.macro.Place(), Message: "no model was found that calls " + p.macro.Name + ": call it from one to see what it prints"})
}

func calls(c eval.Call, def *syntax.Macro) bool {
	m, ok := c.Callee.(*eval.Macro)
	return ok && m.Def == def
}

func callerLabel(m *dbt.Macro, n *dbt.Node) string { return m.Name + ", called by " + n.Label() }

func (p *Preview) showCall(c eval.Call) {
	if c.Result == nil && p.Render.Err != nil {
		p.failRender()
		return
	}
	text, isText := value.AsString(c.Result)
	if u, ok := c.Result.(*value.Unknown); ok {
		text = u.Shown
	} else if !isText && c.Result != nil {
		text = value.S(value.Abbreviate(c.Result, 1<<20))
		p.Notes = append(p.Notes, "this is the value that the macro returns")
	}
	var b sourcemap.Builder
	b.Print(text.Mapped(), sourcemap.Segment{From: p.macro.Place(), Frame: c.Frame, Kind: sourcemap.Computed})
	p.SQL = b.Text()
	p.markDoubts()
}

// macros returns those of the document, in its order.
func (p *Preview) macros() []*dbt.Macro {
	found := slices.DeleteFunc(p.document.Project.Macros(p.view.Reader).In(p.document.Package.Name), func(m *dbt.Macro) bool {
		return m.Template.File != p.document.File
	})
	slices.SortFunc(found, func(a, b *dbt.Macro) int { return a.Def.Start - b.Def.Start })
	return found
}

func (p *Preview) macroChoices() (choices []Choice) {
	for _, m := range p.macros() {
		if m != p.macro || p.Render == nil {
			choices = append(choices, Choice{m.Name, m.Name + "@", m == p.macro})
			continue
		}
		var callers []Choice
		for n := range p.callers(p.Render.Node.ID) {
			callers = append(callers, Choice{callerLabel(m, n), m.Name + "@" + n.ID, n == p.Render.Node})
			if len(callers) == maxCallers {
				break
			}
		}
		slices.SortFunc(callers, func(a, b Choice) int { return strings.Compare(a.Label, b.Label) })
		choices = append(choices, callers...)
	}
	return choices
}

// callers yields nodes whose render reaches the macro: the preferred one, then open ones, then the rest.
// To spare a render of the project it tries only nodes that mention the macro, and failing those,
// nodes that mention a macro that does.
func (p *Preview) callers(preferred string) iter.Seq[*dbt.Node] {
	return func(yield func(*dbt.Node) bool) {
		v, project := p.view, p.document.Project
		names, known := []string{calledAs(p.macro)}, map[string]bool{calledAs(p.macro): true}
		request, tried, found := v.Request(), map[*dbt.Node]bool{}, false
		request.OwnOnly = true
		nodes := p.nodesByNearness(preferred)
		for range maxIndirection {
			tries := 0
			for _, n := range nodes {
				if tries == maxTries || v.Err() != nil {
					break
				}
				if f := v.File(n.Path); tried[n] || f == nil || !mentions(f.Text, names) {
					continue
				}
				tries, tried[n] = tries+1, true
				if c := n.Compile(v.Reader, request); !c.Disabled && slices.Contains(c.Reads.Macros, p.macro) {
					if found = true; !yield(n) {
						return
					}
				}
			}
			if found {
				return
			}
			if names = mentioning(project.Macros(v.Reader), names, known); len(names) == 0 {
				return
			}
		}
	}
}

func (p *Preview) nodesByNearness(preferred string) []*dbt.Node {
	var chosen, open, rest []*dbt.Node
	for _, n := range p.document.Project.Nodes(p.view.Reader) {
		switch {
		case !n.Compilable():
		case n.ID == preferred:
			chosen = append(chosen, n)
		case p.view.Reader.Snapshot().HasBuffer(n.Path):
			open = append(open, n)
		default:
			rest = append(rest, n)
		}
	}
	return slices.Concat(chosen, open, rest)
}

// mentioning returns the names of the macros that mention one of the given names, and are not known yet.
func mentioning(macros *dbt.Macros, names []string, known map[string]bool) []string {
	found := map[string]bool{}
	for _, namespace := range macros.Namespaces() {
		for _, m := range macros.In(namespace) {
			if name := calledAs(m); !known[name] && len(found) < maxNames && mentions(m.Template.File.At(m.Def.Span).Text(), names) {
				found[name], known[name] = true, true
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// calledAs is the name in a caller's text: dispatch reaches postgres__f for f.
func calledAs(m *dbt.Macro) string {
	if prefix, name, _ := strings.Cut(m.Name, "__"); prefix != "" && name != "" {
		return name
	}
	return m.Name
}

func mentions(text string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text, name) })
}
