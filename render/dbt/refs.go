package dbt

import (
	"cmp"
	"fmt"
	"slices"

	"dbtls/render/result"
	"dbtls/render/source"
	"dbtls/render/value"
)

// resolver is ref, source or function.
type resolver struct {
	c    *scope
	name string
}

func (*resolver) Type() string { return "Resolver" }

func (f *resolver) Call(t value.Thread, args value.Args) (value.Value, error) {
	return f.c.refer(t, f.name, args)
}

// Attr covers what some packages take from dbt's insides.
func (f *resolver) Attr(t value.Thread, name string) (value.Value, error) {
	if slices.Contains([]string{"config", "model", "manifest", "db_wrapper", "Relation", "current_project", "resolve"}, name) {
		return t.Unknown("<"+f.name+"."+name+">", f.name+"."+name+" is internal to dbt"), nil
	}
	return nil, nil
}

func (c *scope) refer(t value.Thread, name string, args value.Args) (value.Value, error) {
	if u := args.Unknown(); u != nil {
		c.unknownRefs = true
		return value.UnknownCall(t, name, args, u), nil
	}
	target, err := targetOf(name, args)
	if err != nil {
		return nil, err
	}
	ref := Ref{Target: target, version: versionIn(args)}
	ref.At, ref.Frame = c.site()
	switch c.pass {
	case parsing:
		c.refs = append(c.refs, ref)
		return c.parsed.Relation, nil
	case naming:
		// Resolving would parse other nodes, whose names come from this very macro.
		return t.Unknown("<"+target.Name+">", name+"() cannot be used while a node is being named"), nil
	}

	problem := c.project.base.resolve(c.r, c.pkg, &ref)
	c.refs = append(c.refs, ref)
	if ref.ID() == "" {
		reason := c.project.base.Unseen(c.r, target)
		if reason == "" {
			reason = problem.Message
			c.reportRef(*problem)
		}
		return t.Unknown("<"+cmp.Or(target.Table, target.Name)+">", reason), nil
	}
	if problem = c.problemOf(ref, problem); problem != nil {
		c.reportRef(*problem)
	}
	c.usesTarget()
	if ref.Source != nil {
		if doubt := ref.Source.settings(c.r).doubt; doubt != "" {
			c.note("the quoting of " + target.String() + " is not certain: " + doubt)
		}
		return ref.Source.Relation(c.r), nil
	}
	parsed := ref.Node.Parsed(c.r)
	c.noteDoubt(ref.Node, parsed)
	if u, ok := parsed.Config.GetStr("enabled").(*value.Unknown); ok && len(c.project.Named(c.r, target.Name)) > 1 {
		c.note("which of the nodes named " + target.Name + " is enabled is not certain: " + u.Reason)
	}
	switch {
	case !parsed.Ephemeral():
		return parsed.Relation, nil
	case isFirst(&c.inlined, ref.Node):
		c.ephemerals = append(c.ephemerals, ref)
	}
	return c.project.Config.Adapter.Ephemeral(parsed.alias), nil
}

// reportRef reports a fault of a ref, unless the node is disabled: dbt resolves no ref of such a node.
func (c *scope) reportRef(problem source.Problem) {
	if c.parsed.SurelyEnabled() && !c.disabled {
		c.report(problem)
	} else {
		c.note(problem.Message)
	}
}

func targetOf(name string, args value.Args) (Target, error) {
	target, texts := Target{Func: name}, make([]string, 0, 2)
	for _, arg := range args.Positional {
		s, ok := value.AsString(arg)
		if undefined, is := arg.(*value.Undefined); is {
			return target, undefined.Err()
		} else if !ok && (arg != value.None || name == "source" || len(texts) > 0 || len(args.Positional) != 2) {
			return target, badArguments("%s() takes names in quotes, but got %s", name, value.Abbreviate(arg, 40))
		}
		texts = append(texts, s.Text)
	}
	switch {
	case name == "source" && len(texts) != 2:
		return target, badArguments("source() takes a source and a table, as in source('app', 'users')")
	case name == "source":
		target.Name, target.Table = texts[0], texts[1]
	case len(texts) == 1:
		target.Name = texts[0]
	case len(texts) == 2:
		target.Package, target.Name = texts[0], texts[1]
	default:
		return target, badArguments("%s() takes a name, or a package and a name", name)
	}
	if v := versionIn(args); v != nil {
		target.Version = value.Str(v)
	}
	return target, nil
}

func versionIn(args value.Args) value.Value {
	for _, key := range []string{"version", "v"} {
		if v := args.Get(-1, key); v != nil && value.Truth(v) {
			return scalarVersion(v)
		}
	}
	return nil
}

func badArguments(format string, args ...any) error {
	return &source.Problem{Code: "macro-arguments", Message: fmt.Sprintf(format, args...)}
}

// problemOf returns what dbt holds against a ref that means something, given what resolving it found.
func (c *scope) problemOf(ref Ref, problem *source.Problem) *source.Problem {
	varied := c.project != c.project.base
	switch {
	case problem != nil && problem.Code == "disabled-ref" && (varied || ref.Node != nil && ref.Node.Parsed(c.r).Doubt != ""):
		// Only this node was parsed under the setting, which may well enable the other.
		return nil
	case problem != nil || ref.Node == nil:
		return problem
	case !c.parsed.Guessed && !c.seenByFirstPass(ref):
		return refProblem("hidden-ref", ref.Target,
			"dbt's first pass does not reach %s, so dbt refuses it: add `-- depends_on: {{ %[1]s }}` to the file", ref.Target)
	case ref.Node.Parsed(c.r).Doubt != "":
		return nil
	}
	return accessProblem(c.node, c.parsed.Config, ref.Node, ref.Node.Parsed(c.r).Config, ref.Target)
}

func (c *scope) seenByFirstPass(ref Ref) bool {
	if c.firstPass == nil {
		c.firstPass = map[*Node]bool{}
		for _, parent := range c.project.base.parents(c.r, c.node, c.parsed) {
			c.firstPass[parent.Node] = true
		}
	}
	return c.firstPass[ref.Node]
}

// problemsOfSkippedRefs returns the faults of refs that only the first pass met, such as those in hooks.
func (c *scope) problemsOfSkippedRefs() (problems []result.Problem) {
	met := make(map[Target]bool, len(c.refs))
	for _, ref := range c.refs {
		met[ref.Target] = true
	}
	for _, ref := range c.parsed.Refs {
		if met[ref.Target] {
			continue
		}
		met[ref.Target] = true
		problem := c.project.base.resolve(c.r, c.pkg, &ref)
		if ref.ID() != "" {
			problem = c.problemOf(ref, problem)
		} else if c.project.base.Unseen(c.r, ref.Target) != "" {
			continue
		}
		if problem != nil {
			problem.At = ref.At
			problems = append(problems, result.Problem{Problem: *problem, Frame: ref.Frame, Guessed: c.parsed.Guessed})
		}
	}
	return problems
}
