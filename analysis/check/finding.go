// Package check finds the faults of a template: those that stop it rendering, and those in the SQL
// that it prints, under the current settings and under the others that it reads. It places each on
// the template text that caused it, and offers the edits that repair it.
package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"dbtls/analysis/patch"
	"dbtls/render/source"
)

// Finding is one fault, however many iterations and settings repeat it.
type Finding struct {
	Code     Code
	Severity Severity
	// At is in the file that was checked.
	At source.Location
	// Message is one line of plain text. It names the witness, if there is one.
	Message string
	// Related are other places that explain the fault, such as the macro's line that printed it.
	Related []Related
	// Witness is the setting that shows the fault, or nil if the current settings do.
	Witness *Witness

	// origin is the innermost template text at fault. It is At unless a macro printed the text.
	origin source.Location
	// name is what was not found, where one call may ask for several.
	name string
	// silent is the tag or block that caused the fault by printing nothing. It may have no file.
	silent source.Location
	// proposals are the fixes that are still to be tried.
	proposals []patch.Fix
}

// identity tells one fault from another, whatever the setting or the iteration.
type identity struct {
	code       Code
	at, origin source.Location
	name       string
}

func (f *Finding) identity() identity { return identity{f.Code, f.At, f.origin, f.name} }

// Related is a place that helps to explain a finding.
type Related struct {
	At      source.Location
	Message string
}

// Witness is how a setting differs from the current one. Zero fields do not differ.
type Witness struct {
	// Run is the kind of run.
	Run Run
	// Target is the name of another target.
	Target string
	// Vars are laid over the current vars. Each value can be written as JSON.
	Vars map[string]any
	// Item is the index of a plain template's item, and Label its name.
	Item  int
	Label string
}

// Run is a kind of run of an incremental model.
type Run uint8

// The kinds of run.
const (
	CurrentRun Run = iota
	FirstBuild
	IncrementalRun
)

// String words the setting to follow a statement: "when var 'wide' is true".
func (w Witness) String() string {
	if w.Label != "" {
		return "for " + w.Label
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(w.Vars)) {
		switch v := w.Vars[name].(type) {
		case bool:
			parts = append(parts, fmt.Sprintf("var '%s' is %t", name, v))
		case string:
			parts = append(parts, fmt.Sprintf("var '%s' is '%s'", name, v))
		default:
			parts = append(parts, fmt.Sprintf("var '%s' is empty", name))
		}
	}
	if w.Target != "" {
		parts = append(parts, fmt.Sprintf("the target is '%s'", w.Target))
	}
	run := []string{FirstBuild: "on the first build", IncrementalRun: "on an incremental run"}[w.Run]
	if len(parts) == 0 {
		return run
	}
	return strings.TrimSpace(run + " when " + strings.Join(parts, " and "))
}

// Severity ranks findings. The numbers are LSP's, so the lower is the graver.
type Severity uint8

// The severities. No finding is Off: it is what dbtls.yml sets to drop a code.
const (
	Error Severity = iota + 1
	Warning
	Information
	Hint
	Off
)

var severityNames = []string{Error: "error", Warning: "warning", Information: "information", Hint: "hint", Off: "off"}

func (s Severity) String() string { return severityNames[s] }
