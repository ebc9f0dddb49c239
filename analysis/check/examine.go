package check

import (
	"slices"
	"strings"
	"sync"

	"dbtls/analysis/sql"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/eval"
	"dbtls/render/value"
)

// examiner is the work on one subject.
type examiner struct {
	*checker
	subject workspace.Subject
	// isItem tells that the subject is one of several items of a plain template.
	isItem  bool
	renders int
	// clean has the texts in which nothing was found, since many settings give the same SQL.
	clean map[string]bool
}

// run is one render with its faults.
type run struct {
	*workspace.Render
	setting setting
	faults  []fault
	// reads has those of the render, and of the one with the opposite guesses.
	reads []dbt.Reads
	// refused tells that the template does not mean to work under the setting.
	refused bool
}

func (r run) failed() bool {
	return r.Disabled || slices.ContainsFunc(r.faults, func(f fault) bool { return f.Severity == Error })
}

func (r run) has(f fault) bool {
	return slices.ContainsFunc(r.faults, func(o fault) bool { return o.identity() == f.identity() })
}

// examineRuns reports the faults of a setting, on both kinds of run if they may differ.
func (e *examiner) examineRuns(s setting) []run {
	runs := []run{e.examine(s)}
	if slices.ContainsFunc(runs[0].reads, func(r dbt.Reads) bool { return r.Incremental }) {
		s.incremental = !s.incremental
		runs = append(runs, e.examine(s))
	}
	// A refusal is a fault only if it leaves the user no way to run the model as it is set up.
	stuck := s.current() && !slices.ContainsFunc(runs, func(r run) bool { return !r.refused })
	for i, r := range runs {
		if r.Disabled || r.refused && !stuck {
			continue
		}
		for _, f := range r.faults {
			w := r.setting.witness()
			if len(runs) == 2 && !runs[1-i].has(f) {
				w.Run = map[bool]Run{false: FirstBuild, true: IncrementalRun}[r.setting.incremental]
			}
			e.reportUnder(r, w, f.Finding)
		}
	}
	return runs
}

// reportUnder reports a finding with the words for the setting that showed it.
func (e *examiner) reportUnder(r run, w Witness, f Finding) {
	f.Severity = max(f.Severity, r.setting.ceiling())
	if e.isItem {
		w.Item, w.Label = e.subject.Item, brief(e.subject.Label, 40)
	}
	when := w.String()
	if len(r.setting.emptyLoops) > 0 {
		when = strings.TrimSpace(when + " when a list that is not known here is empty")
	}
	if when != "" {
		f.Message = when + ", " + f.Message
	}
	if r.setting.incremental == e.view.Settings().Incremental {
		w.Run = CurrentRun
	}
	if w.Run != CurrentRun || w.Target != "" || len(w.Vars) > 0 || w.Item > 0 {
		f.Witness = &w
	}
	e.report(f)
}

// examine renders one setting, and keeps the faults that rest on no guess.
func (e *examiner) examine(s setting) run {
	r := e.renderBothWays(s, s.request())
	if len(r.faults) > 0 && r.Reads.Command {
		// What a template prints for `dbt compile` alone never reaches the warehouse.
		request := s.request()
		request.Command = "run"
		real := e.renderBothWays(s, request)
		r.faults = slices.DeleteFunc(r.faults, func(f fault) bool { return !real.has(f) })
	}
	r.refused = slices.ContainsFunc(r.faults, func(f fault) bool {
		// Whoever chooses another setting also gives the vars that it needs.
		return f.Code == Refused || f.Code == MissingVar && !s.current()
	}) || len(s.Vars) > 0 && wantsMoreThanTrue(r)
	return r
}

// wantsMoreThanTrue reports whether a var that is false by default is, when set, used as a list, dict or name.
func wantsMoreThanTrue(r run) bool {
	return r.Err != nil && (strings.Contains(r.Err.Message, "bool") || strings.Contains(r.Err.Message, "True")) ||
		slices.ContainsFunc(r.Log.Undefined, func(u eval.Undefined) bool { return u.Value.Owner == value.Bool(true) })
}

func (e *examiner) render(s setting, request dbt.Request) run {
	e.renders++
	r := run{Render: e.view.RenderWith(e.subject, request), setting: s}
	r.reads = []dbt.Reads{r.Reads}
	if r.Disabled || e.view.Err() != nil {
		return r
	}
	if !s.emptied {
		r.faults = e.problemsOf(r.Render)
	}
	if text := r.Own.String; r.Err == nil && (!e.clean[text] || e.tallies != nil) && !e.isFragment(text) {
		o := e.readOutput(r.Own, r.Dialect, sync.OnceValue(func() *eval.Log {
			request.Trace = true
			return e.view.RenderWith(e.subject, request).Log
		}))
		o.findColumns(r)
		e.clean[text] = len(o.faults) == 0
		r.faults = append(r.faults, blameCauses(r.faults, o.faults)...)
		if key := e.subject.Label + s.key(); e.tallies != nil && e.tallies[key] == (tally{}) {
			e.tallies[key] = tallyOf(o)
		}
	}
	return r
}

// blameCauses drops the faults of the SQL that an undefined name explains, and makes that name as grave.
func blameCauses(causes, effects []fault) []fault {
	return slices.DeleteFunc(effects, func(effect fault) bool {
		i := slices.IndexFunc(causes, func(cause fault) bool {
			return cause.Code == UndefinedName && effect.silent.File != nil && effect.silent.Holds(cause.origin)
		})
		if i >= 0 {
			causes[i].Severity = min(causes[i].Severity, effect.Severity)
		}
		return i >= 0
	})
}

// isFragment reports whether a plain template is only a part of a statement, to be included in another.
func (e *examiner) isFragment(text string) bool {
	if e.subject.Node != nil {
		return false
	}
	script := sql.Lex(text, sql.DialectFor(""), nil)
	if len(script.Tokens) > 0 {
		first := strings.ToLower(script.TextOf(script.Tokens[0]))
		if slices.Contains(fragmentOpeners, first) {
			return true
		}
	}
	return e.isIncluded()
}

// fragmentOpeners are the words that no statement starts with and a part of one often does.
var fragmentOpeners = strings.Fields(", and or where on join left right inner group order having limit case when")
