package dbt

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"dbtls/render/adapter/macros"
	"dbtls/render/builtins"
	"dbtls/render/eval"
	"dbtls/render/result"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/value"
)

// Run is what dbt sends to the warehouse to build a node, apart from its hooks.
type Run struct {
	// Model is the compiled SQL that the materialization was given.
	Model sourcemap.Text
	// Statements are those that hold the model, and the main one, in the order in which they are sent.
	Statements []Statement
	// Plain tells that the materialization could not be run, and that a wrapper of ours stands for it.
	Plain bool
	// Notes are the notes of the result that are about the wrapper, not the model.
	Notes []result.Note
}

// Statement is one text that dbt hands to its adapter. It may hold several SQL statements.
type Statement struct {
	SQL sourcemap.Text
	// Model is from the first byte of the model's SQL to its last, and empty if that is not there.
	Model source.Span
	// Main marks the one that dbt writes to target/run.
	Main bool
}

// Runnable reports whether dbt executes the node inside a materialization.
func (n *Node) Runnable(parsed *Parsed) bool {
	return n.Compilable() && (n.Kind == Test || n.Referable() && !parsed.Ephemeral())
}

// Written returns the file that dbt writes the node's SQL to, in the folder "compiled" or "run" of target.
func (n *Node) Written(folder string) string {
	rest := n.Original()
	if own := n.relativePath(); path.Base(own) != filepath.Base(rest) {
		rest = filepath.Join(rest, filepath.FromSlash(own))
	}
	return filepath.Join(n.Project.Config.TargetDir, folder, n.Package.Name, rest)
}

// materialize replaces a node's compiled SQL with the statements that dbt would execute it in.
func (n *Node) materialize(r *snapshot.Reader, compiled *Compiled, request Request) {
	run := &Run{Model: compiled.SQL}
	x := &execution{model: source.NewFile("<model>", compiled.SQL.String), run: run}
	if reason := x.execute(r, n, compiled.Parsed, request); reason != "" {
		run.Plain, run.Statements = true, []Statement{plainStatement(n, compiled.Parsed, run.Model, request.Incremental)}
		run.Notes = []result.Note{{Reason: reason + ", so a plain wrapper stands for the statement that dbt executes"}}
	}
	compiled.Run, compiled.SQL = run, run.joined()
	for _, note := range run.Notes {
		compiled.Note(note)
	}
}

// joined is the main statement. Where that reads a temporary table, the one that fills it comes first.
func (run *Run) joined() sourcemap.Text {
	main := slices.IndexFunc(run.Statements, func(s Statement) bool { return s.Main })
	if run.Statements[main].Model.Len() == 0 {
		for _, s := range slices.Backward(run.Statements[:main]) {
			var b sourcemap.Builder
			b.WriteText(s.SQL)
			if !strings.HasSuffix(strings.TrimSpace(s.SQL.String), ";") {
				b.Write("\n;", sourcemap.Segment{Kind: sourcemap.Generated})
			}
			b.Write("\n", sourcemap.Segment{Kind: sourcemap.Generated})
			b.WriteText(run.Statements[main].SQL)
			return b.Text()
		}
	}
	return run.Statements[main].SQL
}

// execution is one run of a materialization, in which nothing reaches a warehouse.
type execution struct {
	c *scope
	// model holds the compiled SQL. The macros get its text, so that their source map tells where they put it.
	model *source.File
	run   *Run
	// main is the last text that was written to target/run, and guesses the count of those made before it.
	main    value.Value
	guesses int
}

// execute fills the run, or else returns why it cannot.
func (x *execution) execute(r *snapshot.Reader, n *Node, parsed *Parsed, request Request) (reason string) {
	p := n.Project.vary(r, request.Vary)
	if p.Builtin.Origin == macros.BuiltIn {
		return "no dbt installation or manifest was found"
	}
	request.Map, request.Trace, request.Tune = true, false, nil
	request.Warehouse = newBuildWarehouse(request, parsed)
	c := p.newScope(r, n, n.Package.Name, parsed, running, &request)
	defer c.close()
	c.execution, x.c = x, c
	macro := c.materialization(parsed.Materialized)
	if macro == nil {
		return "no macro defines the materialization '" + parsed.Materialized + "'"
	}
	x.define()
	_, err := c.thread.Call(c.bind(macro), value.Args{})
	if x.main == nil && err != nil {
		if e := result.AsError(err); !e.Guessed {
			return "the materialization stops (" + e.Message + ")"
		}
		return c.firstReason()
	} else if x.main == nil {
		return "the materialization writes no main statement"
	}
	main := x.statement(x.main)
	i := slices.IndexFunc(x.run.Statements, func(s Statement) bool { return s.SQL.String == main.SQL.String })
	if i < 0 {
		i, x.run.Statements = len(x.run.Statements), append(x.run.Statements, main)
	}
	x.run.Statements[i].Main = true
	if !x.holdsModel() && strings.TrimSpace(x.model.Text) != "" {
		return "the materialization does not show where it puts the model's SQL"
	}
	x.noteDoubts(main)
	return ""
}

func (x *execution) holdsModel() bool {
	return slices.ContainsFunc(x.run.Statements, func(s Statement) bool { return s.Model.Len() > 0 })
}

// materialization finds the macro as dbt does: for the nearest adapter, and of those the project's own.
func (c *scope) materialization(name string) *Macro {
	config := c.project.Config
	for _, packagesFirst := range []bool{config.Root.Section("flags").GetStr("require_explicit_package_overrides_for_builtin_materializations") == value.Bool(false), true} {
		namespaces := []string{config.Root.Name}
		for _, pkg := range config.Packages[1:] {
			if packagesFirst {
				namespaces = append(namespaces, pkg.Name)
			}
		}
		for _, prefix := range c.project.dispatchPrefixes() {
			for _, namespace := range append(namespaces, coreNamespace) {
				if macro := c.find(macroQuery{c.pkg, namespace, "materialization_" + name + "_" + strings.TrimSuffix(prefix, "__")}); macro != nil {
					return macro
				}
			}
		}
	}
	return nil
}

// define sets the names whose meaning differs while a node is built.
func (x *execution) define() {
	whole := source.Span{End: len(x.model.Text)}
	sql := value.FromMapped(sourcemap.Text{String: x.model.Text, Segments: sourcemap.Append(nil, sourcemap.Segment{Span: whole, From: x.model.At(whole)})})
	model := (&description{x.c, x.c.node, x.c.parsed, false}).dict()
	model.SetStr("compiled_code", sql)
	model.SetStr("compiled_sql", sql)
	members := x.c.members
	members["sql"], members["compiled_code"], members["model"] = sql, sql, model
	// A hook is a statement of its own, and its guesses say nothing about the others.
	members["pre_hooks"], members["post_hooks"] = value.NewList(), value.NewList()
	members["write"] = builtins.Seeing("write", func(_ value.Thread, args value.Args) (value.Value, error) {
		// A later main statement that only a guess has led to may never be sent.
		if guesses := len(x.c.thread.Log().Guesses); x.main == nil || guesses == x.guesses || !x.holdsModel() {
			x.main, x.guesses = args.Get(0, "payload"), guesses
		}
		return builtins.Nothing, nil
	})
}

// send records a text that would go to the warehouse.
func (x *execution) send(sql value.Value) {
	if sql == nil {
		return
	}
	if s := x.statement(sql); s.Model.Len() > 0 || x.main != nil && value.Str(sql) == value.Str(x.main) {
		x.run.Statements = append(x.run.Statements, s)
	}
}

// statement gives the parts of a text that are the model's SQL the origins that they have there.
func (x *execution) statement(sql value.Value) Statement {
	text := value.ToString(x.c.thread, sql).Mapped()
	var s Statement
	var b sourcemap.Builder
	for _, segment := range text.Segments {
		b.Write(text.String[b.Len():segment.Start], sourcemap.Segment{Kind: sourcemap.Generated})
		part := text.String[segment.Start:segment.End]
		switch {
		case segment.From.File != x.model:
			b.Write(part, segment)
		case segment.Kind != sourcemap.Literal || part != segment.From.Text():
			b.Write(part, x.run.Model.At(segment.From.Start))
		default:
			b.WriteText(x.run.Model.Slice(segment.From.Span))
		}
		if segment.From.File == x.model {
			if s.Model.Len() == 0 {
				s.Model.Start = segment.Start
			}
			s.Model.End = segment.End
		}
	}
	b.Write(text.String[b.Len():], sourcemap.Segment{Kind: sourcemap.Generated})
	s.SQL = b.Text()
	return s
}

// timedName is a temporary table that dbt names after the clock.
var timedName = regexp.MustCompile(`__dbt_tmp\d{6}`)

// noteDoubts leaves out the unknowns that shaped no statement, such as the answer to a DROP.
func (x *execution) noteDoubts(main Statement) {
	note := func(reason string) {
		if !slices.ContainsFunc(x.run.Notes, func(n result.Note) bool { return n.Reason == reason }) {
			x.run.Notes = append(x.run.Notes, result.Note{Reason: reason})
		}
	}
	if u, ok := x.main.(*value.Unknown); ok {
		note("in the materialization, " + u.Reason)
	}
	for _, guess := range x.c.thread.Log().Guesses[:x.guesses] {
		if !isAside(guess) {
			note("in the materialization, " + guess.Reason)
			break
		}
	}
	for _, n := range x.c.notes {
		note(n.Reason)
	}
	if timedName.MatchString(main.SQL.String) {
		note("the name of the temporary table holds the time of the run")
	}
}

// asides are macros whose work does not show in the statements that build a node.
var asides = []string{"set_query_tag", "drop_relation_if_exists", "persist_docs", "apply_grants", "create_indexes"}

func isAside(guess eval.Guess) bool {
	for f := guess.Frame; f != nil; f = f.Parent {
		if slices.Contains(asides, f.Name) {
			return true
		}
	}
	return false
}

// plainStatement is the simplest statement that does what a materialization does with the model's SQL.
func plainStatement(n *Node, parsed *Parsed, model sourcemap.Text, incremental bool) Statement {
	relation := value.Str(parsed.Relation.Render())
	head := "create " + cmp.Or(map[string]string{"view": "view", "materialized_view": "materialized view"}[parsed.Materialized], "table") + " " + relation + " as"
	if n.Kind == Test {
		head = "select count(*) from"
	} else if incremental && parsed.Materialized == "incremental" {
		head = "insert into " + relation
	}
	var b sourcemap.Builder
	b.Write(head+" (\n", sourcemap.Segment{Kind: sourcemap.Generated})
	start := b.Len()
	b.WriteText(model)
	end := b.Len()
	b.Write(map[bool]string{false: "\n);", true: "\n) as failures;"}[n.Kind == Test], sourcemap.Segment{Kind: sourcemap.Generated})
	return Statement{SQL: b.Text(), Model: source.Span{Start: start, End: end}, Main: true}
}
