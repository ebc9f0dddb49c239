// Package refactor changes code without changing what it does: it renames, and turns table names into refs.
package refactor

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"dbtls/analysis/patch"
	"dbtls/analysis/symbol"
	"dbtls/analysis/usage"
	"dbtls/analysis/workspace"
	"dbtls/render/pyyaml"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/value"
)

// Change is a set of edits, and of files that move after the edits are made.
type Change struct {
	// Files are sorted by path.
	Files []patch.Fix
	Moves []Move
}

// Move gives a file or folder another path.
type Move struct{ From, To string }

// Prepare returns the text that a rename at an offset replaces. That has no file if no name is there.
// An error says why the name cannot be changed, whatever the new one is.
func Prepare(v workspace.View, path string, offset int) (source.Location, error) {
	r, at, err := begin(v, path, offset)
	if r == nil {
		return at, err
	}
	return at, r.refusal()
}

// Rename gives another name to the model, seed, macro, argument or variable at an offset.
// It refuses where that would leave something broken, and the error then says where.
func Rename(v workspace.View, path string, offset int, name string) (*Change, error) {
	r, _, err := begin(v, path, offset)
	if r == nil {
		return nil, cmp.Or(err, errors.New("there is nothing to rename here: "+renameable))
	}
	name = strings.TrimSpace(name)
	// The user may have typed the whole name of a macro whose prefix stays.
	name = strings.TrimPrefix(name, r.prefix)
	if name == r.old {
		return &Change{}, nil
	}
	if err := r.finish(name); err != nil {
		return nil, err
	}
	return r.change(), nil
}

const renameable = "put the cursor on the name of a model, seed, snapshot, macro, argument or variable"

// renaming gathers what a rename would change, and what stands in its way.
type renaming struct {
	*usage.Search
	// old is the end of each edited name, and prefix what stands before it at the cursor.
	old, prefix string
	// valid matches the names that can be given.
	valid *regexp.Regexp
	// places are the texts that become the new name.
	places    map[*source.File]map[source.Span]bool
	documents map[*source.File]*workspace.Document
	moves     []Move
	obstacles []obstacle
	// withName is the rest of the work, which needs the new name.
	withName func(name string)
	name     string
	// byEditor tells that the editor moves the file, and has seen to it that there is room.
	byEditor bool
}

// obstacle is a place that would be left broken.
type obstacle struct {
	at     source.Location
	reason string
}

var (
	identifier = regexp.MustCompile(`\A[\pL_][\pL\p{Nd}_]*\z`)
	nodeName   = regexp.MustCompile(`\A[\pL\p{Nd}_][\pL\pM\p{Nd}_-]*\z`)
)

func newRenaming(v workspace.View, from *workspace.Document) *renaming {
	return &renaming{
		Search: &usage.Search{View: v, From: from}, valid: identifier,
		places: map[*source.File]map[source.Span]bool{}, documents: map[*source.File]*workspace.Document{},
	}
}

// begin does the part of a rename that does not depend on the new name. The result is nil if there is nothing to rename.
func begin(v workspace.View, path string, offset int) (*renaming, source.Location, error) {
	d := v.Document(path)
	if d == nil {
		return nil, source.Location{}, nil
	}
	o := usage.NameAt(d, offset)
	if o == nil {
		return nil, source.Location{}, nil
	}
	r := newRenaming(v, d)
	var m symbol.Meaning
	if all := r.Meanings(d, o); len(all) > 0 {
		m = all[0]
	}
	switch {
	case o.Computed:
		return nil, source.Location{}, errors.New("this name is computed, so it cannot be renamed from here")
	case m.Node != nil && o.Kind != symbol.Version:
		r.node(m.Node)
	case m.Macro != nil:
		r.macro(m.Macro)
	case m.Kind == symbol.Variable:
		r.variable(m.Local)
	case m.Kind == symbol.Nothing:
		return nil, source.Location{}, fmt.Errorf("no definition of '%s' was found, so it cannot be renamed", o.Name)
	default:
		return nil, source.Location{}, fmt.Errorf("'%s' cannot be renamed: %s", o.Name, renameable)
	}
	if prefix, ok := strings.CutSuffix(o.Name, r.old); ok {
		r.prefix = prefix
	}
	return r, d.File.At(source.Span{Start: max(o.Span.Start, o.Span.End-len(r.old)), End: o.Span.End}), nil
}

// finish returns why a name cannot be given, or nil.
func (r *renaming) finish(name string) error {
	// YAML reads some words, such as no and 1_000, as other things than text.
	read, _ := pyyaml.Load(name)
	_, isText := value.AsString(read)
	switch {
	case !r.valid.MatchString(name) && r.valid == identifier:
		return fmt.Errorf("'%s' is not a valid name: use letters, digits and underscores, and no digit first", name)
	case !r.valid.MatchString(name):
		return fmt.Errorf("'%s' is not a valid name: use letters, digits and underscores", name)
	case r.valid == identifier && slices.Contains(reservedWords, name):
		return fmt.Errorf("'%s' has a meaning in Jinja: choose another name", name)
	case !isText && (r.valid == nodeName || r.editsYAML()):
		return fmt.Errorf("YAML does not read '%s' as text: choose another name", name)
	}
	r.name = name
	if len(r.obstacles) == 0 {
		r.withName(name)
	}
	return cmp.Or(r.View.Err(), r.refusal())
}

var reservedWords = strings.Fields(`and or not in is if else true false none True False None loop caller varargs kwargs self super`)

func (r *renaming) editsYAML() bool {
	for _, d := range r.documents {
		if d.Template == nil {
			return true
		}
	}
	return false
}

// editAll marks the uses for the new name.
func (r *renaming) editAll(uses []usage.Use) {
	for _, use := range uses {
		r.edit(use.Document, use.Span)
	}
}

// edit marks the old name at the end of a span for the new one.
func (r *renaming) edit(d *workspace.Document, span source.Span) {
	switch at := d.File.At(span); {
	case d.IsInstalled():
		r.object(at, "the installed package "+d.Package.Name+" has it, and is not edited")
	case !strings.HasSuffix(at.Text(), r.old):
		r.object(at, "it is written in a form that cannot be edited")
	default:
		r.mark(d, source.Span{Start: span.End - len(r.old), End: span.End})
	}
}

func (r *renaming) mark(d *workspace.Document, span source.Span) {
	if r.places[d.File] == nil {
		r.places[d.File], r.documents[d.File] = map[source.Span]bool{}, d
	}
	r.places[d.File][span] = true
}

// object records an obstacle. Its place may have no file.
func (r *renaming) object(at source.Location, reason string) {
	r.obstacles = append(r.obstacles, obstacle{at, reason})
}

// objectToBrokenYAML keeps a rename from missing a name in a file that cannot be read in full.
func (r *renaming) objectToBrokenYAML(documents []*workspace.Document) {
	for _, d := range documents {
		if extension := filepath.Ext(d.File.Path); extension == ".yml" || extension == ".yaml" {
			if _, problem := pyyaml.Parse(d.File); problem != nil && !d.IsInstalled() {
				r.object(problem.At, "a YAML file that mentions it has an error, to be fixed first")
			}
		}
	}
}

// maxPlaces is how many places a refusal lists for one reason.
const maxPlaces = 3

func (r *renaming) refusal() error {
	var reasons []string
	places, seen := map[string][]string{}, map[source.Location]bool{}
	for _, o := range r.obstacles {
		// One reason is enough for a place.
		if o.at.File != nil && seen[o.at] {
			continue
		}
		if _, ok := places[o.reason]; !ok {
			reasons, places[o.reason] = append(reasons, o.reason), nil
		}
		if o.at.File != nil {
			places[o.reason], seen[o.at] = append(places[o.reason], r.describe(o.at)), true
		}
	}
	if reasons == nil {
		return nil
	}
	for i, reason := range reasons {
		at := places[reason]
		if len(at) > maxPlaces {
			at = append(at[:maxPlaces], fmt.Sprintf("and %d more", len(at)-maxPlaces))
		}
		if len(at) > 0 {
			reasons[i] += " (" + strings.Join(at, ", ") + ")"
		}
	}
	return fmt.Errorf("cannot rename '%s': %s", r.prefix+r.old, strings.Join(reasons, "; "))
}

// describe is path:line:column, with the path relative to the workspace.
func (r *renaming) describe(at source.Location) string {
	path := at.File.Path
	for _, root := range r.View.Roots() {
		if rest, ok := snapshot.Below(root, at.File.Path); ok {
			path = filepath.ToSlash(rest)
		}
	}
	line, column := at.File.Position(at.Start)
	return fmt.Sprintf("%s:%d:%d", path, line, column)
}

func (r *renaming) change() *Change {
	change := &Change{Moves: r.moves}
	for f := range r.places {
		change.Files = append(change.Files, r.fix(f))
	}
	slices.SortFunc(change.Files, func(a, b patch.Fix) int { return strings.Compare(a.File.Path, b.File.Path) })
	return change
}

func (r *renaming) fix(f *source.File) patch.Fix {
	fix := patch.Fix{File: f}
	for _, span := range slices.SortedFunc(maps.Keys(r.places[f]), func(a, b source.Span) int { return a.Start - b.Start }) {
		fix.Edits = append(fix.Edits, patch.Edit{Span: span, Text: r.name})
	}
	return fix
}
