package check

import (
	"slices"
	"strings"
	"sync/atomic"

	"dbtls/analysis/patch"
	"dbtls/analysis/sql"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/source"
	"dbtls/render/syntax"
)

// Fixes returns the repairs of a finding of File, the best first. Each has been tried under every setting:
// the fault is gone, and there is no new one in the file or, for a change to a macro, in any that may call it.
func Fixes(v workspace.View, f Finding) []patch.Fix {
	var fixes []patch.Fix
	c := newChecker(v, f.At.File.Path)
	for _, fix := range f.proposals {
		if c == nil || !fix.Sound() || v.File(fix.File.Path) != fix.File || !c.isEditable(fix.File) ||
			slices.ContainsFunc(fixes, func(o patch.Fix) bool { return o.Title == fix.Title }) {
			continue
		}
		trial := v.WithText(fix.File.Path, fix.Apply())
		if !improves(v, trial, c.file.Path, fix, &f) {
			continue
		}
		var harmed atomic.Bool
		users := c.users(fix)
		workspace.Each(trial, len(users), func(trial workspace.View, i int) {
			if !harmed.Load() && !improves(v.On(v.Reader.Snapshot().Reader(v.Reader.Context())), trial, users[i], fix, nil) {
				harmed.Store(true)
			}
		})
		if !harmed.Load() && v.Err() == nil {
			fix.Preferred = fix.Preferred && len(fixes) == 0
			fixes = append(fixes, fix)
		}
	}
	return fixes
}

// tally counts the separators of one render, and the faults that a fix may take separators away for.
type tally struct {
	separators, faults int
	counted            bool
}

func tallyOf(o *output) tally {
	t := tally{faults: len(o.script.Faults) + len(o.garbled), counted: true}
	for i, token := range o.script.Tokens {
		if token.Kind == sql.Comma || token.Kind == sql.Word && slices.Contains([]string{"and", "or", "where", "union", "except", "intersect"}, o.word(i)) {
			t.separators++
		}
	}
	return t
}

// verdict is all that checking a file gives, before the user's policy: a silenced fault is still one.
type verdict struct {
	findings []Finding
	tallies  map[string]tally
}

type verdictKey struct{ path string }

func (k verdictKey) FilePath() string { return k.path }

func verdictOf(v workspace.View, path string) verdict {
	return workspace.Memo(v, verdictKey{path}, func(v workspace.View) verdict {
		c := newChecker(v, path)
		if c == nil {
			return verdict{}
		}
		c.tallies = map[string]tally{}
		return verdict{c.run(), c.tallies}
	})
}

// improves reports whether a fix leaves a file without the target, which may be nil, and with no new fault.
func improves(v, trial workspace.View, path string, fix patch.Fix, target *Finding) bool {
	before, after := verdictOf(v, path), verdictOf(trial, path)
	old := slices.Clone(before.findings)
	if target != nil {
		old = slices.DeleteFunc(old, func(f Finding) bool { return f.identity() == target.identity() })
	}
	for _, f := range after.findings {
		i := slices.IndexFunc(old, func(o Finding) bool { return isSame(o, f, fix) })
		switch {
		case i >= 0:
			old = slices.Delete(old, i, i+1)
		case isOfColumns(f) && target != nil && !isOfColumns(*target):
			// Columns are looked at only in sound SQL, so the fix has brought this to light and has not caused it.
		case f.Severity <= Warning, target != nil && f.Severity <= target.Severity && f.Code == target.Code:
			return false
		}
	}
	if target != nil && !strings.HasPrefix(string(target.Code), "dangling-") {
		return true
	}
	// A lost comma may turn a column into an alias, which is valid SQL: only a count shows it.
	for key, was := range before.tallies {
		if now := after.tallies[key]; now.counted && was.separators-now.separators > was.faults {
			return false
		}
	}
	return true
}

// isSame reports whether a finding after a fix is one from before it.
func isSame(old, now Finding, fix patch.Fix) bool {
	span := old.At.Span
	if old.At.File == fix.File {
		span = source.Span{Start: shifted(span.Start, fix, false), End: shifted(span.End, fix, true)}
	}
	// A wrong name behind the one that stopped the render was a warning, and is now reached.
	graver := now.Severity < old.Severity && !slices.Contains(misnamed, now.Code) && now.Code != MacroArguments && now.Code != UndefinedName
	return old.Code == now.Code && !graver && span.Start <= now.At.End && now.At.Start <= span.End
}

// shifted returns where an offset is after a fix. One inside an edit goes to the start or the end of the new text.
func shifted(offset int, fix patch.Fix, toEnd bool) int {
	moved := 0
	for _, e := range fix.Edits {
		switch {
		case offset < e.Start:
		case offset > e.End || offset == e.End && e.Len() > 0:
			moved += len(e.Text) - e.Len()
		case toEnd:
			return e.Start + moved + len(e.Text)
		default:
			return e.Start + moved
		}
	}
	return offset + moved
}

// users returns the other files that a fix may change the SQL of.
func (c *checker) users(fix patch.Fix) []string {
	var paths []string
	if c.project == nil {
		paths = append(c.includers(fix.File.Path), fix.File.Path)
	} else if def := syntax.Innermost[*syntax.Macro](c.templates.Path(fix.File.At(fix.Edits[0].Span))); def != nil {
		paths = c.callers(def.Name)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == c.file.Path })
}

// callers returns the files of the nodes whose text names a macro, or a macro whose text leads to it.
func (c *checker) callers(name string) []string {
	// adapter.dispatch finds a macro by what follows its prefix.
	stem := func(name string) string { return name[strings.LastIndex(name, "__")+1:] }
	names := []string{strings.TrimPrefix(stem(name), "_")}
	mentioned := func(text string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text, name) })
	}
	macros := c.project.Macros(c.view.Reader)
	var rest []*dbt.Macro
	for _, namespace := range macros.Namespaces() {
		rest = append(rest, macros.In(namespace)...)
	}
	for count := 0; count != len(rest); {
		count = len(rest)
		rest = slices.DeleteFunc(rest, func(m *dbt.Macro) bool {
			if !mentioned(m.Template.File.At(m.Def.Span).Text()) {
				return false
			}
			names = append(names, strings.TrimPrefix(stem(m.Name), "_"))
			return true
		})
	}
	var paths []string
	for _, file := range c.project.Files(c.view.Reader) {
		if file.Role != dbt.NodeFile {
			continue
		}
		if f := c.view.File(file.Path); f != nil && mentioned(f.Text) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}
