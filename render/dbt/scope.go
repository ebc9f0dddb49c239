package dbt

import (
	"context"
	"regexp"
	"slices"
	"sync"

	"dbtls/render/builtins"
	"dbtls/render/eval"
	"dbtls/render/result"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/value"
)

// pass is why a template is being rendered.
type pass uint8

const (
	// parsing finds a node's config and refs.
	parsing pass = iota
	// naming runs generate_schema_name and its kin.
	naming
	// running gives the SQL.
	running
)

// scope is dbt's Jinja context for one render. As in dbt, every macro that the render calls shares it.
type scope struct {
	r       *snapshot.Reader
	project *Project
	node    *Node
	// pkg is the package whose macros and vars come first.
	pkg     string
	parsed  *Parsed
	pass    pass
	request *Request
	thread  *eval.Thread

	// names holds what each name has meant so far, and members the same for `builtins`.
	names, members map[string]value.Value
	macros         *Macros
	answers        map[macroQuery]*Macro
	bound          map[*Macro]value.Value
	// results are those of `statement` blocks.
	results map[string]value.Value
	// firstPass holds the nodes that the first pass referred to.
	firstPass map[*Node]bool
	// varsRead and inlined hold what is in reads.Vars and in ephemerals.
	varsRead map[string]bool
	inlined  map[*Node]bool
	// anchor is the place that stands for the snippet being rendered.
	anchor source.Location
	// execution is set while a materialization runs.
	execution *execution

	calls       []*value.Dict
	refs        []Ref
	unknownRefs bool
	ephemerals  []Ref
	doubt       string
	disabled    bool
	reads       Reads
	problems    []result.Problem
	notes       []result.Note
}

func (p *Project) newScope(r *snapshot.Reader, n *Node, pkg string, parsed *Parsed, pass pass, request *Request) *scope {
	c := &scope{
		r: r, project: p, node: n, pkg: pkg, parsed: parsed, pass: pass, request: request,
		names: map[string]value.Value{}, members: map[string]value.Value{},
		macros: snapshot.Peek(r, p.Macros), bound: map[*Macro]value.Value{},
	}
	if r.Recording() {
		c.answers = spareAnswers.Get().(map[macroQuery]*Macro)
	}
	config := eval.Config{Filters: builtins.SQLFilters, Map: request.Map, Trace: request.Trace, Lenient: pass == parsing, Missing: c.missing}
	if request.Tune != nil {
		request.Tune(&config)
	}
	c.thread = eval.NewThread(r.Context(), config)
	return c
}

var spareAnswers = sync.Pool{New: func() any { return map[macroQuery]*Macro{} }}

// close makes the running computation depend on the macros that were looked for, and on no others.
func (c *scope) close() {
	if c.r.Recording() {
		type answer struct {
			macroQuery
			macro *Macro
		}
		p, answers := c.project, make([]answer, 0, len(c.answers))
		for query, macro := range c.answers {
			answers = append(answers, answer{query, macro})
		}
		c.r.Require(func(r *snapshot.Reader) bool {
			macros := p.Macros(r)
			return !slices.ContainsFunc(answers, func(a answer) bool { return macros.find(a.macroQuery) != a.macro })
		})
	}
	if c.answers != nil && len(c.answers) < 1024 {
		clear(c.answers)
		spareAnswers.Put(c.answers)
	}
	// A lazy value in the log may be read after the request has ended.
	c.answers, c.r = nil, c.r.Snapshot().Reader(context.Background())
}

// Lookup implements eval.Scope.
func (c *scope) Lookup(_ value.Thread, name string) (value.Value, error) {
	v, ok := c.names[name]
	if !ok {
		v = c.meaning(name)
		c.names[name] = v
	}
	return v, nil
}

func (c *scope) meaning(name string) value.Value {
	// A package's name hides a macro of dbt's, but not one of the user's.
	macro := c.find(macroQuery{from: c.pkg, name: name})
	_, isNamespace := c.macros.byNamespace[name]
	switch {
	case macro != nil && (!isNamespace || c.project.Config.Package(macro.Package) != nil):
		return c.bind(macro)
	case isNamespace:
		return &namespace{c, name}
	}
	return c.member(name)
}

func (c *scope) find(query macroQuery) *Macro {
	macro, ok := c.answers[query]
	if !ok {
		macro = c.macros.find(query)
		if c.answers != nil {
			c.answers[query] = macro
		}
	}
	return macro
}

func (c *scope) bind(macro *Macro) value.Value {
	v, ok := c.bound[macro]
	if !ok {
		v = eval.NewMacro(macro.Template, macro.Def, c)
		c.bound[macro] = v
		c.reads.Macros = append(c.reads.Macros, macro)
	}
	return v
}

// qualifiedCall is what follows a package's name when one of its macros is called.
var qualifiedCall = regexp.MustCompile(`\A\s*\.\s*\w+\s*\(`)

// missing gives a name that nothing defines an unknown value, if dbt itself might know the name.
func (c *scope) missing(t value.Thread, name string) value.Value {
	if config, at := c.project.Config, t.Site(); len(config.Missing) > 0 {
		if slices.Contains(config.Missing, name) || at.File != nil && qualifiedCall.MatchString(at.File.Text[at.End:]) {
			return t.Unknown("<"+name+">", config.MissingMessage())
		}
	}
	if slices.Contains(c.project.Config.MissingIndirect, name) {
		return t.Unknown("<"+name+">", "the package "+name+", which another package needs, is not installed: run `dbt deps`")
	}
	if c.project.Config.Root.Broken {
		return t.Unknown("<"+name+">", "dbt_project.yml has an error, so not every macro is known")
	}
	return c.lackingMacro(t, name)
}

// lackingMacro returns an unknown for a macro of dbt's that the built-in set does not have, and nil for any other name.
func (c *scope) lackingMacro(t value.Thread, name string) value.Value {
	if c.project.Builtin.Lacks(name) {
		return t.Unknown("<"+name+">", "dbt's macro "+name+" is not built in, and no dbt installation or manifest was found")
	}
	return nil
}

// guessed reports whether the render may have gone another way than the real one.
func (c *scope) guessed() bool { return c.thread.Guessed() }

// firstReason is why the render first met an unknown.
func (c *scope) firstReason() string {
	if unknowns := c.thread.Log().Unknowns; len(unknowns) > 0 {
		return unknowns[0].Reason
	}
	return "a value is not known"
}

// report records a fault at the call that is being made, once for each place and message.
func (c *scope) report(problem source.Problem) {
	var frame *sourcemap.Frame
	problem.At, frame = c.site()
	c.reportAt(result.Problem{Problem: problem, Frame: frame, Guessed: c.guessed()})
}

// maxProblems bounds the faults and the notes of one render, which a loop could multiply.
const maxProblems = 200

func (c *scope) reportAt(problem result.Problem) {
	if len(c.problems) < maxProblems && !slices.ContainsFunc(c.problems, func(o result.Problem) bool {
		return o.Problem == problem.Problem && outermost(o.Frame) == outermost(problem.Frame)
	}) {
		c.problems = append(c.problems, problem)
	}
}

// isFirst adds a key to a set, which it makes if need be, and reports whether the key is new.
func isFirst[K comparable](set *map[K]bool, key K) bool {
	if (*set)[key] {
		return false
	}
	if *set == nil {
		*set = map[K]bool{}
	}
	(*set)[key] = true
	return true
}

// outermost is the place in the node's own file through which a frame was reached.
func outermost(f *sourcemap.Frame) (at source.Location) {
	if entry := f.Entry(); entry != nil {
		at = entry.At
	}
	return at
}

// note marks the result as inexact because of the call that is being made.
func (c *scope) note(reason string) {
	if c.pass == running && len(c.notes) < maxProblems && !slices.ContainsFunc(c.notes, func(n result.Note) bool { return n.Reason == reason }) {
		at, frame := c.site()
		c.notes = append(c.notes, result.Note{At: at, Frame: frame, Reason: reason})
	}
}

// usesTarget marks the result as inexact if the target is made up, or its adapter is not known.
func (c *scope) usesTarget() {
	config := c.project.Config
	if c.pass != running || config.Adapter.Known && !config.StandIn {
		return
	}
	note := result.Note{Reason: config.StandInReason + ", so a stand-in target gives the names and the SQL dialect"}
	if !config.StandIn {
		note.Reason = "the " + config.Adapter.Type + " adapter may quote and qualify names otherwise than dbt does by default"
	}
	if !slices.Contains(c.notes, note) {
		c.notes = append(c.notes, note)
	}
}
