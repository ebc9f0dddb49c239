package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/eval"
	"dbtls/render/project"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// maxRenders bounds the settings that one subject is rendered under, and maxChanges how many vars
// one of them changes: a var that is read only once another has changed is changed on top of it.
const maxRenders, maxChanges = 96, 3

// setting is one way to render a subject.
type setting struct {
	dbt.Variation
	incremental bool
	// emptied tells that a list from outside is taken to be empty: one of Vars, or else those of emptyLoops.
	emptied    bool
	emptyLoops []*syntax.For
}

func (s setting) current() bool { return len(s.Vars) == 0 && s.Target == "" && !s.emptied }

// ceiling is the gravest that a fault can be when only this setting shows it.
func (s setting) ceiling() Severity {
	switch {
	case s.emptied:
		return Hint
	case s.current():
		return Error
	}
	return Warning
}

func (s setting) withVar(name string, v value.Value) setting {
	vars := map[string]value.Value{name: v}
	maps.Copy(vars, s.Vars)
	s.Vars = vars
	return s
}

// witness is how the setting differs from the current one, the kind of run aside.
func (s setting) witness() Witness {
	w := Witness{Target: s.Target}
	for name, v := range s.Vars {
		if w.Vars == nil {
			w.Vars = map[string]any{}
		}
		switch v := v.(type) {
		case value.Bool:
			w.Vars[name] = bool(v)
		case value.String:
			w.Vars[name] = v.Text
		case *value.Dict:
			w.Vars[name] = map[string]any{}
		default:
			w.Vars[name] = []any{}
		}
	}
	return w
}

func (s setting) key() string { return fmt.Sprint(s.witness(), s.incremental, s.emptied) }

func (s setting) request() dbt.Request {
	request := dbt.Request{Map: true, Incremental: s.incremental, Vary: s.Variation, OwnOnly: true}
	if len(s.emptyLoops) > 0 {
		request.Tune = func(c *eval.Config) {
			c.EmptyLoop = func(loop *syntax.For) bool { return slices.Contains(s.emptyLoops, loop) }
		}
	}
	return request
}

// candidate is a setting that is still to be tried, with what the renders that led to it had read.
type candidate struct {
	setting
	read       map[string]bool
	readTarget bool
}

// checkSubject renders a subject under the current setting, and under the others that those renders read.
func (c *checker) checkSubject(subject workspace.Subject, isItem bool) {
	e := &examiner{checker: c, subject: subject, isItem: isItem, clean: map[string]bool{}}
	queue := []candidate{{setting: setting{incremental: c.view.Settings().Incremental}}}
	var hypothetical []candidate
	for ; len(queue) > 0 && e.renders < maxRenders && c.view.Err() == nil; queue = queue[1:] {
		from := queue[0]
		runs := e.examineRuns(from.setting)
		if from.emptied {
			continue
		}
		others, empties := c.otherSettings(from, runs)
		queue = append(queue, others...)
		if from.current() && !slices.ContainsFunc(runs, run.failed) {
			hypothetical = empties
		}
		if len(queue) == 1 {
			queue, hypothetical = append(queue, hypothetical...), nil
		}
	}
	if subject.Node != nil {
		c.checkCycle(subject.Node)
	}
}

// otherSettings returns the settings that differ from one by something that its renders were the first to read.
func (c *checker) otherSettings(from candidate, runs []run) (others, empties []candidate) {
	next := candidate{read: map[string]bool{}, readTarget: from.readTarget}
	maps.Copy(next.read, from.read)
	var settings, emptySettings []setting
	var macros []*dbt.Macro
	noItems := from.setting
	var all []dbt.Reads
	for _, r := range runs {
		all = append(all, r.reads...)
		for _, g := range r.Log.Guesses {
			// A table has columns, and a package's loops are its authors' care.
			if g.Loop != nil && !strings.Contains(g.Reason, "get_columns_in_relation") && c.isEditable(g.At.File) {
				noItems.emptyLoops = append(noItems.emptyLoops, g.Loop)
			}
		}
	}
	for _, reads := range all {
		for _, read := range reads.Vars {
			if next.read[read.Name] || len(from.Vars) == maxChanges {
				continue
			}
			next.read[read.Name] = true
			if other := opposite(read.Value); other != nil && !c.picksRun(read, reads) {
				settings = append(settings, from.withVar(read.Name, other))
				// Where the var is not set, another call may give it the opposite default.
				if read.Origin == "" && c.hasOppositeDefault(read, reads.Macros) {
					settings = append(settings, from.withVar(read.Name, read.Value))
				}
			} else if empty := emptied(read.Value); empty != nil {
				emptySettings = append(emptySettings, from.withVar(read.Name, empty))
			}
		}
		next.readTarget = next.readTarget || reads.Target
		macros = append(macros, reads.Macros...)
	}
	if next.readTarget && !from.readTarget {
		for _, name := range c.otherTargets(macros) {
			next.setting = from.setting
			next.Target = name
			settings = append(settings, next.setting)
		}
	}
	if len(noItems.emptyLoops) > 0 {
		emptySettings = append(emptySettings, noItems)
	}
	for _, next.setting = range settings {
		others = append(others, next)
	}
	for _, next.setting = range emptySettings {
		next.emptied = true
		empties = append(empties, next)
	}
	return others, empties
}

var oppositeWords = map[string]string{"true": "false", "false": "true", "True": "False", "False": "True"}

// opposite returns the other value of a switch, and nil for a value that is none.
func opposite(v value.Value) value.Value {
	switch v := v.(type) {
	case value.Bool:
		return !v
	case value.String:
		if word, ok := oppositeWords[v.Text]; ok {
			return value.S(word)
		}
	}
	return nil
}

// emptied returns the empty value of a list or dict that has items, and otherwise nil.
func emptied(v value.Value) value.Value {
	switch v := v.(type) {
	case *value.List:
		if len(v.Items) > 0 {
			return value.NewList()
		}
	case *value.Dict:
		if v.Len() > 0 {
			return value.NewDict()
		}
	}
	return nil
}

// otherTargets returns the targets that the file, with the macros that it used, could tell from the current one.
func (c *checker) otherTargets(macros []*dbt.Macro) []string {
	var names []string
	differs := false
	for _, m := range c.mentionsIn(macros) {
		names, differs = append(names, m.targetNames...), differs || m.targetField
	}
	if differs {
		names = append(names, c.project.Config.Targets...)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return name == c.project.Config.TargetName || strings.TrimSpace(name) == ""
	})
}

// picksRun reports whether only a project's own is_incremental reads a var, to force a kind of run that is tried anyway.
func (c *checker) picksRun(read project.Var, reads dbt.Reads) bool {
	if !reads.Incremental || strings.Contains(c.file.Text, read.Name) {
		return false
	}
	readers := slices.DeleteFunc(slices.Clone(reads.Macros), func(m *dbt.Macro) bool {
		return !strings.Contains(m.Template.File.At(m.Def.Span).Text(), read.Name)
	})
	return len(readers) == 1 && readers[0].Name == "is_incremental"
}

func (c *checker) hasOppositeDefault(read project.Var, macros []*dbt.Macro) bool {
	return slices.ContainsFunc(c.mentionsIn(macros), func(m *mentions) bool {
		return slices.Contains(m.defaults, varDefault{read.Name, opposite(read.Value)})
	})
}
