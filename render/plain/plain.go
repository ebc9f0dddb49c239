// Package plain renders Jinja SQL outside dbt, with the values and options that a Python script would give it.
package plain

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"dbtls/render/adapter"
	"dbtls/render/project"
	"dbtls/render/pyyaml"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// SettingsKey is the key of dbtls.yml that this package reads.
const SettingsKey = "jinja"

// Inputs are what decides how a template is rendered.
type Inputs struct {
	// Path is the template, and Root the folder that nothing is read from outside of.
	Path, Root string
	// Settings is dbtls.yml, or nil.
	Settings *source.File
	// Context is a file of values from the user, and As the name for each item if it is a list. Either may be empty.
	Context, As string
}

// Setup is how one template is rendered.
type Setup struct {
	Options syntax.Options
	// Dialect is empty when it is not known.
	Dialect string
	// Problems are the faults of the settings and the data files. With any, nothing is rendered.
	Problems []source.Problem

	inputs Inputs
	// searchPath is nil when the settings give none.
	searchPath []string
	// filters are those that the user's program adds.
	filters []string
	// hasContext tells that a name without a value is undefined, not unknown.
	hasContext bool
	// values are mappings of names, the weakest first.
	values []datum
	// items is the list that the template is rendered for, each bound to itemName. Its node may be nil.
	items    datum
	itemName string
	label    *pyyaml.Node
	computed []pyyaml.Pair
}

// datum is a YAML node with its file.
type datum struct {
	file *source.File
	node *pyyaml.Node
}

// Load reads the settings for a template.
func Load(r *snapshot.Reader, in Inputs) *Setup {
	s := &Setup{inputs: in}
	root, _ := project.ReadMapping(in.Settings, "")
	section := root.Get(SettingsKey)
	s.apply(r, section, false)
	for _, rule := range section.Get("templates").List() {
		if rule.Get("match") == nil {
			s.report(rule, "this entry needs `match:`, with the templates that it is for")
		} else if s.matches(rule.Get("match")) {
			s.apply(r, rule, true)
		}
	}
	if in.Context != "" {
		s.addContext(r)
	}
	if s.items.node != nil && s.itemName == "" {
		s.itemName = "item"
	}
	return s
}

func (s *Setup) matches(patterns *pyyaml.Node) bool {
	rest, ok := snapshot.Below(filepath.Dir(s.inputs.Settings.Path), s.inputs.Path)
	var all []gitignore.Pattern
	for _, pattern := range project.Texts(patterns.ToValue()) {
		all = append(all, gitignore.ParsePattern(strings.TrimPrefix(pattern, "./"), nil))
	}
	return ok && gitignore.NewMatcher(all).Match(strings.Split(rest, string(filepath.Separator)), false)
}

func (s *Setup) apply(r *snapshot.Reader, settings *pyyaml.Node, isRule bool) {
	switches := map[string]*bool{
		"trim_blocks": &s.Options.TrimBlocks, "lstrip_blocks": &s.Options.LstripBlocks, "keep_trailing_newline": &s.Options.KeepTrailingNewline,
	}
	for _, pair := range settings.Entries() {
		switch key, node := pair.Key.Text(), pair.Value; {
		case key == "match" && isRule, key == "templates" && !isRule:
		case switches[key] != nil:
			on, ok := node.Value.(value.Bool)
			if *switches[key] = bool(on); !ok {
				s.report(node, "%s is true or false", key)
			}
		case key == "dialect":
			if a := adapter.For(strings.ToLower(node.Text())); a.Known {
				s.Dialect = a.Dialect
			} else {
				s.Dialect = strings.ToLower(node.Text())
			}
		case key == "search_path":
			s.searchPath = []string{}
			for _, item := range itemsOf(node) {
				if dir, ok := s.path(item); ok {
					s.searchPath = append(s.searchPath, dir)
				}
			}
		case key == "filters":
			s.filters = append(s.filters, project.Texts(node.ToValue())...)
		case key == "context":
			s.hasContext = true
			for _, item := range itemsOf(node) {
				s.addValues(r, item)
			}
		case key == "each":
			s.hasContext = true
			if s.items = s.data(r, node); s.items.node != nil && s.items.node.Kind != pyyaml.Sequence {
				s.report(node, "`each` needs a list, or a file that holds one")
			}
		case key == "as":
			s.itemName = node.Text()
		case key == "label":
			s.label = node
		case key == "compute" && node.Kind == pyyaml.Mapping:
			s.computed = append(s.computed, node.Pairs...)
		case key == "compute":
			s.report(node, "`compute` needs names with expressions, such as `count: tables | length`")
		default:
			s.report(pair.Key, "'%s' is no setting: use dialect, search_path, context, each, as, label, compute, filters, "+
				"trim_blocks, lstrip_blocks or keep_trailing_newline", key)
		}
	}
}

// itemsOf returns the items of a list, or any other value alone.
func itemsOf(node *pyyaml.Node) []*pyyaml.Node {
	if node.IsNull() || node.Kind == pyyaml.Sequence {
		return node.List()
	}
	return []*pyyaml.Node{node}
}

func (s *Setup) addValues(r *snapshot.Reader, given *pyyaml.Node) {
	if d := s.data(r, given); !d.node.IsNull() && d.node.Kind != pyyaml.Mapping {
		s.report(given, "a context must be a mapping of names to values; for a list, use `each`")
	} else {
		s.values = append(s.values, d)
	}
}

func (s *Setup) addContext(r *snapshot.Reader) {
	f := r.Read(s.inputs.Context)
	if f == nil {
		f = &source.File{Path: s.inputs.Context, Err: errors.New("the context file does not exist")}
	}
	s.hasContext = true
	switch d := s.parse(f); {
	case d.node.IsNull():
	case d.node.Kind == pyyaml.Mapping:
		// Values for the name of the items stand for one item.
		if s.values = append(s.values, d); d.node.Get(s.itemName) != nil {
			s.items = datum{}
		}
	case d.node.Kind == pyyaml.Sequence && cmp.Or(s.inputs.As, s.itemName) != "":
		s.items, s.itemName = d, cmp.Or(s.inputs.As, s.itemName)
	default:
		s.Problems = append(s.Problems, source.Problem{At: f.At(source.Span{}), Code: problemCode,
			Message: "a context must be a mapping of names to values; for a list, name its items with --as"})
	}
}

// data returns what a setting holds, or what the file holds that it names.
func (s *Setup) data(r *snapshot.Reader, given *pyyaml.Node) datum {
	if given.Kind != pyyaml.Scalar {
		return datum{s.inputs.Settings, given}
	}
	path, ok := s.path(given)
	if !ok {
		return datum{}
	}
	f := r.Read(path)
	if f == nil {
		s.report(given, "there is no file %s", given.Text())
		return datum{}
	}
	return s.parse(f)
}

func (s *Setup) parse(f *source.File) datum {
	node, problem := pyyaml.Parse(f)
	if strings.EqualFold(filepath.Ext(f.Path), ".json") {
		node, problem = parseJSON(f)
	}
	if f.Err != nil {
		problem = project.Unreadable(f)
	}
	if problem != nil {
		s.Problems = append(s.Problems, *problem)
	}
	return datum{f, node}
}

// path returns the file or folder that a setting names, unless that is outside the workspace.
func (s *Setup) path(given *pyyaml.Node) (string, bool) {
	path := filepath.Join(filepath.Dir(s.inputs.Settings.Path), given.Text())
	if filepath.IsAbs(given.Text()) || !s.inside(path) {
		s.report(given, "%s must be a relative path that stays inside the workspace", given.Text())
		return "", false
	}
	return path, true
}

// inside reports whether a path, with its links followed, is in the root.
func (s *Setup) inside(path string) bool {
	root := s.inputs.Root
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
		root, _ = filepath.EvalSymlinks(root)
	}
	_, below := snapshot.Below(root, path)
	return root != "" && (below || path == root)
}

const problemCode = "invalid-settings"

func (s *Setup) report(at *pyyaml.Node, format string, args ...any) {
	s.Problems = append(s.Problems, source.Problem{At: s.inputs.Settings.At(at.Span), Code: problemCode, Message: fmt.Sprintf(format, args...)})
}
