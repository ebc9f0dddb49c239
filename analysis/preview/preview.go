// Package preview shows what a document renders to, and links that text with the template both ways.
package preview

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"dbtls/analysis/prose"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/value"
)

// Preview is the SQL of one subject of a document, with all that a reader needs to judge it.
type Preview struct {
	// SQL is empty when there are Errors.
	SQL   sourcemap.Text
	Exact bool
	// Subject asks for the same again in Options. Title and Setting are for the reader.
	Subject, Title, Setting string
	// Inexact are the parts of SQL that are guesses, and Notes the doubts that have no place in it.
	Inexact []Part
	Notes   []string
	Errors  []source.Problem
	// Render is the render behind it: for a macro that of its caller, or nil if it has none.
	Render *workspace.Render

	view     workspace.View
	document *workspace.Document
	// macro is what is shown of a macro file.
	macro *dbt.Macro
}

// Applies reports whether a file has a preview. It renders nothing.
func Applies(v workspace.View, path string) bool {
	d := v.Document(path)
	return d != nil && (d.Role == dbt.MacroFile || d.Role != dbt.PropertiesFile && len(v.Subjects(path)) > 0)
}

// Of returns the preview of a file, or nil if it has no SQL. In a file of several subjects,
// the cursor picks one unless the options do.
func Of(v workspace.View, path string, cursor int, o Options) *Preview {
	if !Applies(v, path) {
		return nil
	}
	v, renamed, err := o.apply(v, path)
	p := &Preview{view: v, document: v.Document(path), Title: relative(v, path)}
	render := v.Render
	if run := o.Form == Run && p.document.Role != dbt.MacroFile; run || renamed != "" {
		render = func(s workspace.Subject) *workspace.Render {
			request := v.Request()
			request.Map, request.Trace, request.Run, request.Vary.Target = true, true, run, renamed
			return v.RenderWith(s, request)
		}
	}
	switch {
	case err != nil:
		p.fail(source.Problem{Message: err.Error()})
	case p.document.Role == dbt.MacroFile:
		p.showMacro(cursor, o.Subject, render)
	default:
		p.showSubject(cursor, o.Subject, render)
	}
	if renamed != "" {
		p.Exact = false
		p.Notes = append(p.Notes, "the profile has no target '"+renamed+"', so this is the current target under that name")
	}
	p.Setting = p.describeSetting(renamed)
	return p
}

func (p *Preview) showSubject(cursor int, wanted string, render func(workspace.Subject) *workspace.Render) {
	subjects := p.view.Subjects(p.document.File.Path)
	if len(subjects) == 0 {
		p.fail(source.Problem{Message: "this file has no SQL under this setting"})
		return
	}
	chosen := subjects[0]
	for _, s := range subjects {
		if subjectID(s) == wanted {
			chosen = s
			break
		}
		if start := p.start(s); start <= cursor && start > p.start(chosen) {
			chosen = s
		}
	}
	p.Render, p.Subject, p.Title = render(chosen), subjectID(chosen), chosen.Label
	if p.Render.Err != nil {
		p.failRender()
		return
	}
	p.SQL = p.Render.SQL
	p.markDoubts()
}

// start is the start of the line on which a subject is defined.
func (p *Preview) start(s workspace.Subject) int {
	if s.Node == nil {
		return 0
	}
	line := s.File.LineAt(s.Node.Place(p.view.Reader).Start)
	return s.File.Line(line).Start
}

func subjectID(s workspace.Subject) string {
	if s.Node == nil {
		return strconv.Itoa(s.Item)
	}
	return s.Node.ID
}

func (p *Preview) fail(problem source.Problem) { p.Errors = append(p.Errors, problem) }

func (p *Preview) failRender() {
	problem := p.Render.Err.Problem
	if p.Render.Err.Guessed {
		problem.Message += " (this follows a guess, so the real run may not fail)"
		if len(p.Render.Notes) > 0 {
			problem.Message += ": " + p.Render.Notes[0].Reason
		}
	}
	p.fail(problem)
}

// View returns the workspace under the preview's options.
func (p *Preview) View() workspace.View { return p.view }

var seed = maphash.MakeSeed()

// ID changes when the SQL does.
func (p *Preview) ID() string { return strconv.FormatUint(maphash.String(seed, p.SQL.String), 36) }

// Doubts returns each reason why the SQL may not be the real one, once.
func (p *Preview) Doubts() []string {
	var reasons []string
	for _, part := range p.Inexact {
		if !slices.Contains(reasons, part.Reason) {
			reasons = append(reasons, part.Reason)
		}
	}
	return append(reasons, p.Notes...)
}

// Annotated is the SQL for a viewer that can show nothing else. What it must be told follows in comments,
// so that the SQL keeps its line numbers.
func (p *Preview) Annotated() string {
	var remarks []string
	for _, e := range p.Errors {
		remarks = append(remarks, "Does not compile: "+e.Message)
	}
	for _, reason := range p.Doubts() {
		remarks = append(remarks, "Note: "+reason)
	}
	text := p.SQL.String + "\n"
	if len(remarks) > 0 && p.SQL.String == "" {
		text = ""
	} else if len(remarks) > 0 {
		text += "\n"
	}
	for _, remark := range remarks {
		text += "-- " + prose.OneLine(remark, 1000) + "\n"
	}
	return text
}

// Var is a var that the render read, with its value as JSON.
type Var struct{ Name, Value string }

// Vars returns the vars that the render read.
func (p *Preview) Vars() (vars []Var) {
	if p.Render == nil {
		return nil
	}
	for _, read := range p.Render.Reads.Vars {
		vars = append(vars, Var{read.Name, toJSON(cmp.Or(read.Value, value.None))})
	}
	return vars
}

func (p *Preview) describeSetting(renamed string) string {
	if p.document.Project == nil {
		return "plain Jinja"
	}
	config := p.document.Project.Config
	parts := []string{cmp.Or(renamed, config.TargetName), string(p.form())}
	if config.StandIn {
		parts[0] += " (stand-in)"
	}
	if p.isIncremental() {
		parts = append(parts, runLabel(p.view.Settings().Incremental))
	}
	if p.Render != nil && !p.Render.Reads.Answered.IsZero() {
		parts = append(parts, "warehouse as of "+p.Render.Reads.Answered.Format("Mon 15:04"))
	}
	return strings.Join(parts, " · ")
}
