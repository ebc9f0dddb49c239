package navigate

import (
	"cmp"
	"slices"
	"strings"

	"dbtls/analysis/symbol"
	"dbtls/analysis/usage"
	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/source"
)

// Reference is a place that names something.
type Reference struct {
	At source.Location
	// Assigns tells that it is defined or given a value there, and Declares that this is its first definition.
	Assigns, Declares bool
}

// References returns every place that names the thing at an offset, sorted. A computed ref counts where
// its name is made, and in each model that leads there.
func References(v workspace.View, path string, offset int) []Reference {
	c := newCursor(v, path, offset)
	if c == nil {
		return nil
	}
	var found []Reference
	for _, m := range c.meanings() {
		fits := c.versionFilter(m)
		for _, use := range c.Uses(m) {
			if fits(use.Meaning) {
				found = append(found, reference(use))
			}
		}
		for _, r := range c.ReachesTo(m) {
			if r.Computed && fits(r.To) {
				found = append(found, Reference{At: r.Call}, Reference{At: r.Origin})
			}
		}
		if m.Node != nil {
			found = append(found, Reference{At: m.Node.Place(v.Reader), Assigns: true, Declares: true})
		}
	}
	return sorted(found)
}

// versionFilter keeps to one version of a model where the cursor is on that version, and not on the name of all.
func (c *cursor) versionFilter(m symbol.Meaning) func(symbol.Meaning) bool {
	isVersion := m.Node != nil && (c.isOnOwnNode() || c.name.Kind == symbol.Version)
	return func(other symbol.Meaning) bool { return !isVersion || other.Node.Version == m.Node.Version }
}

// Highlights is References within one file.
func Highlights(v workspace.View, path string, offset int) []Reference {
	c := newCursor(v, path, offset)
	if c == nil || c.name == nil || c.name.Computed && c.From.Role != dbt.NodeFile {
		return nil
	}
	meanings := c.meanings()
	if !c.name.Computed {
		meanings = c.Meanings(c.From, c.name)
	}
	var found []Reference
	for _, m := range meanings {
		for _, use := range c.UsesIn(c.From, m) {
			found = append(found, reference(use))
		}
	}
	if n := c.ownNode(); n != nil && len(meanings) > 0 && (meanings[0].Node != nil || meanings[0].Source != nil) {
		for _, r := range c.Reaches(n) {
			if r.Computed && slices.Contains(meanings, r.To) {
				found = append(found, Reference{At: r.Origin})
			}
		}
	}
	return sorted(found)
}

func reference(use usage.Use) Reference {
	isFirst := use.Meaning.Local == nil || use.Meaning.Local.At == use.At()
	return Reference{At: use.At(), Assigns: use.Defines, Declares: use.Defines && isFirst}
}

func sorted(found []Reference) []Reference {
	slices.SortStableFunc(found, func(a, b Reference) int {
		return cmp.Or(strings.Compare(a.At.File.Path, b.At.File.Path), a.At.Start-b.At.Start, a.At.End-b.At.End)
	})
	return slices.CompactFunc(found, func(a, b Reference) bool { return a.At == b.At })
}
