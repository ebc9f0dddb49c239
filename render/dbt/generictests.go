package dbt

import (
	"cmp"
	"crypto/md5"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"dbtls/render/project"
	"dbtls/render/pyyaml"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/value"
)

// genericTest is one use of a test, such as `unique`, in YAML.
type genericTest struct {
	subject
	namespace, name, shortName string
	column, description        value.Value
	tags                       []value.Value
	args, config               *value.Dict
	at                         source.Location
}

// subject is what a generic test is declared on.
type subject struct {
	entry Entry
	// label enters the names of the tests, call is the ref() or source() that gives the table, and key is dbt's file_key_name.
	label, call, key string
	// node is nil for a source.
	node *Node
}

// testSettings are the configs that may stand among a test's arguments.
var testSettings = strings.Fields("severity tags enabled where limit warn_if error_if fail_calc store_failures store_failures_as meta database schema alias")

func (p *Project) genericTests(r *snapshot.Reader) []*Node {
	return p.tests.Share(r, func(r *snapshot.Reader) (tests []*Node) {
		for _, n := range p.Nodes(r) {
			e := n.Entry(r)
			if e.Node == nil || !n.Referable() {
				continue
			}
			s, owner := subject{e, n.Name, "ref('" + n.Name + "')", n.Section() + "." + n.Name, n}, e.Node
			if n.Version != "" {
				s.label, s.call = n.Name+"_v"+n.Version, "ref('"+n.Name+"', version='"+n.Version+"')"
				if version := n.VersionEntry(e); testsOf(version) != nil {
					owner = version
				}
			}
			tests = append(tests, p.testsOn(r, s, owner, n.columnEntries(r, e))...)
		}
		for _, t := range p.Sources(r) {
			s := subject{t.Entry, t.SourceName + "_" + t.Name, "source('" + t.SourceName + "', '" + t.Name + "')", "sources." + t.SourceName, nil}
			tests = append(tests, p.testsOn(r, s, t.Entry.Node, p.entriesIn(r, t.Package, t.Entry.File, t.Entry.Node.Get("columns")))...)
		}
		return tests
	})
}

func testsOf(owner *pyyaml.Node) *pyyaml.Node {
	return cmp.Or(owner.Get("data_tests"), owner.Get("tests"))
}

func (p *Project) testsOn(r *snapshot.Reader, s subject, owner *pyyaml.Node, columns []Entry) (tests []*Node) {
	add := func(declared *pyyaml.Node, column value.Value, tags []value.Value) {
		for _, item := range testsOf(declared).List() {
			if n := p.newGenericTest(r, &genericTest{subject: s, column: column, tags: tags, at: s.entry.File.At(item.Span)}, item); n != nil {
				tests = append(tests, n)
			}
		}
	}
	for _, c := range columns {
		name := c.Name
		if value.Truth(c.Node.Get("quote").ToValue()) {
			name = p.Config.Adapter.Quote(name)
		}
		add(c.Node, value.S(name), slices.Concat(listed(c.Node.Get("tags").ToValue()), listed(c.Node.Get("config").Get("tags").ToValue())))
	}
	add(owner, nil, nil)
	return tests
}

func (p *Project) newGenericTest(r *snapshot.Reader, t *genericTest, item *pyyaml.Node) *Node {
	name, given := item.Text(), item
	if item.Get("test_name") != nil {
		name = item.Get("test_name").Text()
	} else if len(item.Entries()) == 1 {
		name, given = item.Pairs[0].Key.Text(), item.Pairs[0].Value
	}
	file, ok := p.FileAt(r, t.entry.File.Path)
	if name == "" || !ok {
		return nil
	}
	if t.namespace, t.name, ok = strings.Cut(name, "."); !ok {
		t.namespace, t.name = "", name
	}
	t.readArguments(p.renderer(r, file.Package, t.entry.File), given)

	fullName := project.Text(t.args.GetStr("name"))
	if t.args.DeleteStr("name"); fullName != "" {
		t.shortName = fullName
	} else if fullName, t.shortName = t.names(); t.shortName != fullName && t.config.GetStr("alias") == nil {
		t.config.SetStr("alias", value.S(t.shortName))
	}
	file.Kind = Test
	folders := strings.Split(filepath.ToSlash(filepath.Clean(file.Original())), "/")
	hash := fmt.Sprintf("%x", md5.Sum([]byte(fullName+value.Repr(sortedAsText(t.metadata())))))
	return &Node{
		identity: identity{File: file, Name: fullName}, Project: p, generic: t,
		ID:  "test." + file.Package.Name + "." + fullName + "." + hash[len(hash)-10:],
		FQN: slices.Concat([]string{file.Package.Name}, folders[min(1, len(folders)-1):len(folders)-1], []string{fullName}),
	}
}

// readArguments parts what a test is given into its arguments and its config.
func (t *genericTest) readArguments(renderer *project.Renderer, given *pyyaml.Node) {
	t.args, t.config = value.NewDict(), value.NewDict()
	add := func(pairs []pyyaml.Pair) {
		for _, pair := range pairs {
			switch key := pair.Key.Text(); {
			case key == "test_name" || key == "arguments" || key == "config":
			case key == "description":
				t.description = pair.Value.ToValue()
			case slices.Contains(testSettings, key):
				t.config.SetStr(key, renderer.Value(pair.Value))
			default:
				t.args.SetStr(key, pair.Value.ToValue())
			}
		}
	}
	if add(given.Entries()); t.column != nil {
		t.args.SetStr("column_name", t.column)
	}
	add(given.Get("arguments").Entries())
	t.args.SetStr("model", value.S("{{ get_where_subquery("+t.call+") }}"))
	config, _ := renderer.Value(given.Get("config")).(*value.Dict)
	t.config = merged(t.config, config)
}

var notInName = regexp.MustCompile(`[^0-9a-zA-Z_]+`)

// names returns the name that dbt makes up for a test, and the form of it that fits a table's name.
func (t *genericTest) names() (full, short string) {
	var parts []string
	for _, key := range sortedKeys(t.args) {
		values := listed(t.args.GetStr(key))
		switch v := t.args.GetStr(key).(type) {
		case value.NoneType:
			values = []value.Value{v}
		case *value.Dict:
			values = slices.Collect(func(yield func(value.Value) bool) { v.All()(func(_, item value.Value) bool { return yield(item) }) })
		}
		for _, v := range values {
			if key != "model" {
				parts = append(parts, notInName.ReplaceAllString(value.Str(v), "_"))
			}
		}
	}
	start := t.name + "_" + t.label
	if t.node == nil {
		start = "source_" + start
	}
	if t.namespace != "" {
		start = t.namespace + "_" + start
	}
	if full = start + "_" + strings.Join(parts, "__"); len(full) < 64 {
		return full, full
	}
	return full, fmt.Sprintf("%.30s_%x", start, md5.Sum([]byte(full)))
}

func sortedKeys(d *value.Dict) []string {
	keys := map[string]bool{}
	for k := range d.All() {
		keys[value.Str(k)] = true
	}
	return slices.Sorted(maps.Keys(keys))
}

// sortedAsText returns a value with its keys sorted and its scalars as strings, as it enters a test's id.
func sortedAsText(v value.Value) value.Value {
	switch v := v.(type) {
	case nil:
		return value.None
	case *value.Dict:
		sorted := value.NewDictSize(v.Len())
		for _, key := range sortedKeys(v) {
			sorted.SetStr(key, sortedAsText(v.GetStr(key)))
		}
		return sorted
	case *value.List:
		list := value.NewList()
		for _, item := range v.Items {
			list.Items = append(list.Items, sortedAsText(item))
		}
		return list
	}
	return value.S(value.Str(v))
}

func (t *genericTest) metadata() *value.Dict {
	d := record{value.NewDictSize(3), true}
	d.text("name", t.name)
	d.set("kwargs", value.Clone(t.args))
	d.set("namespace", optional(t.namespace))
	return d.Dict
}

// field returns what a generic test has beyond other nodes, or in place of them, and nil for any other key.
func (t *genericTest) field(key string) value.Value {
	switch key {
	case "description":
		if project.HasJinja(project.Text(t.description)) {
			return unsupportedKeys[key]
		}
		return cmp.Or[value.Value](t.description, value.S(""))
	case "raw_code":
		return unsupportedKeys[key]
	case "checksum":
		return mapping("name: 'none', checksum: ''")
	case "column_name":
		return cmp.Or(t.column, value.None)
	case "file_key_name":
		return value.S(t.key)
	case "attached_node":
		if t.node == nil {
			return value.None
		}
		return value.S(t.node.ID)
	case "test_metadata":
		return t.metadata()
	}
	return nil
}

// configs and columnTags accept nil, for a node that is no generic test.
func (t *genericTest) configs() []*value.Dict {
	if t == nil {
		return nil
	}
	return []*value.Dict{t.config}
}

func (t *genericTest) columnTags() []value.Value {
	if t == nil {
		return nil
	}
	return t.tags
}

// bareCall is an argument that dbt evaluates although it has no braces.
var bareCall = regexp.MustCompile(`\A\s*(env_var|ref|var|source|doc)\s*\(.+\)\s*\z`)

// parseGenericTest finds the refs of a test's arguments, and the refs and config of its macro.
func (c *scope) parseGenericTest() error {
	t := c.node.generic
	var args value.Args
	for k, v := range t.args.All() {
		var err error
		if key := value.Str(k); key == "model" {
			v, err = c.evaluateArgument(value.S(t.call))
		} else if key != "column_name" {
			v, err = c.evaluateArgument(v)
		}
		if err != nil {
			return err
		}
		args.Named = append(args.Named, value.Named{Name: value.Str(k), Value: v})
	}
	// dbt's own tests have no refs and set no config.
	macro := c.find(macroQuery{c.pkg, t.namespace, "test_" + t.name})
	if macro == nil || c.project.Config.Package(macro.Package) == nil {
		return nil
	}
	_, err := c.thread.Call(c.bind(macro), args)
	return err
}

func (c *scope) evaluateArgument(v value.Value) (value.Value, error) {
	var err error
	switch v := value.Clone(v).(type) {
	case value.String:
		if bareCall.MatchString(v.Text) {
			v.Text = "{{ " + v.Text + " }}"
		}
		if project.HasJinja(v.Text) {
			return c.evaluateSnippet(v.Text, c.node.generic.at)
		}
	case *value.List:
		for i := 0; i < len(v.Items) && err == nil; i++ {
			v.Items[i], err = c.evaluateArgument(v.Items[i])
		}
		return v, err
	case *value.Dict:
		for _, key := range v.Keys() {
			item, _ := v.Get(key)
			if item, err = c.evaluateArgument(item); err != nil {
				break
			}
			_ = v.Set(key, item) // It is a key already.
		}
		return v, err
	}
	return v, nil
}
