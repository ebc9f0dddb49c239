package preview

import (
	"errors"
	"slices"

	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/pyjson"
	"dbtls/render/pyyaml"
	"dbtls/render/value"
)

// Options override the settings for one preview. The zero Options change nothing.
type Options struct {
	Form        Form
	Incremental *bool
	Target      string
	// Vars is a YAML mapping, which is laid over that of the settings.
	Vars    string
	Subject string
}

// Form is which of a node's texts is shown.
type Form string

// The forms.
const (
	// Compiled is the SELECT, as `dbt compile` writes it.
	Compiled Form = "compiled"
	// Run is the statement that dbt executes. What dbt does not execute is shown as Compiled.
	Run Form = "run"
)

func (p *Preview) form() Form {
	if p.Render != nil && p.Render.Run != nil {
		return Run
	}
	return Compiled
}

// apply returns the view under the options. A finding's witness may name a target that the profile
// lacks, and that the render must make up: that one is returned as renamed.
func (o Options) apply(v workspace.View, path string) (_ workspace.View, renamed string, err error) {
	settings := v.Settings()
	if o.Incremental != nil {
		settings.Incremental = *o.Incremental
	}
	if o.Vars != "" {
		if settings.Vars, err = overlay(settings.Vars, o.Vars); err != nil {
			return v, "", err
		}
	}
	v = v.With(settings)
	if o.Target != "" {
		settings.Target = o.Target
		if other := v.With(settings); refusal(other, path) == nil {
			return other, "", nil
		}
		renamed = o.Target
	}
	return v, renamed, refusal(v, path)
}

func refusal(v workspace.View, path string) error {
	if p := v.Document(path).Project; p != nil {
		return p.Config.Refusal
	}
	return nil
}

func overlay(layers ...string) (string, error) {
	merged := value.NewDict()
	for _, text := range layers {
		loaded, err := pyyaml.Load(text)
		vars, isMapping := loaded.(*value.Dict)
		if err != nil || !isMapping && loaded != value.None {
			return "", errors.New("the vars must be a YAML mapping, such as {name: value}")
		}
		if isMapping {
			for name, v := range vars.All() {
				merged.SetStr(value.Str(name), v)
			}
		}
	}
	return pyyaml.Dump(merged, false)
}

func toJSON(v value.Value) string {
	text, err := pyjson.Dumps(v, pyjson.Options{})
	if err != nil {
		// YAML has dates, and JSON has none.
		return toJSON(value.S(value.Str(v)))
	}
	return text
}

// Switch is a field of Options that has several values for this document.
type Switch struct {
	Option, Title string
	Choices       []Choice
}

// Choice is one value of a Switch: a string or a bool.
type Choice struct {
	Label  string
	Value  any
	Active bool
}

// Switches returns the choices that a reader has.
func (p *Preview) Switches() []Switch {
	run, targets := Switch{Option: "incremental", Title: "Run"}, Switch{Option: "target", Title: "Target"}
	if p.isIncremental() {
		for _, incremental := range []bool{false, true} {
			run.Choices = append(run.Choices, Choice{runLabel(incremental), incremental, incremental == p.view.Settings().Incremental})
		}
	}
	if project := p.document.Project; project != nil {
		for _, name := range project.Config.Targets {
			targets.Choices = append(targets.Choices, Choice{name, name, name == project.Config.TargetName})
		}
	}
	forms := Switch{Option: "form", Title: "Form"}
	if r := p.Render; r != nil && p.document.Role != dbt.MacroFile && r.Node != nil && !r.Disabled && r.Node.Runnable(r.Parsed) {
		for _, form := range []Form{Compiled, Run} {
			forms.Choices = append(forms.Choices, Choice{string(form) + " SQL", string(form), form == p.form()})
		}
	}
	subjects := Switch{Option: "subject", Title: "Show"}
	if p.document.Role == dbt.MacroFile {
		subjects.Choices = p.macroChoices()
	}
	for _, s := range p.view.Subjects(p.document.File.Path) {
		subjects.Choices = append(subjects.Choices, Choice{s.Label, subjectID(s), subjectID(s) == p.Subject})
	}
	return slices.DeleteFunc([]Switch{forms, run, targets, subjects}, func(s Switch) bool { return len(s.Choices) < 2 })
}

func (p *Preview) isIncremental() bool {
	r := p.Render
	return r != nil && (r.Reads.Incremental || r.Parsed != nil && r.Parsed.Materialized == "incremental")
}

func runLabel(incremental bool) string {
	if incremental {
		return "incremental run"
	}
	return "first build"
}
