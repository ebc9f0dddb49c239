package dbt

import (
	"slices"
	"strings"
	"time"

	"dbtls/render/adapter"
	"dbtls/render/eval"
	"dbtls/render/project"
	"dbtls/render/result"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// Request is how a node is to be compiled. The zero Request gives the SQL of a first build, the fastest way.
type Request struct {
	// Map asks for provenance, and Trace for the detailed log.
	Map, Trace bool
	// Incremental compiles an incremental model as if its table existed.
	Incremental bool
	// Vary parses this node again under another setting. The nodes that it refers to keep their relations.
	Vary Variation
	// Warehouse answers what the template asks of the warehouse. It may be nil.
	Warehouse adapter.Warehouse
	// Tune may change how the node's own template is evaluated.
	Tune func(*eval.Config)
	// OwnOnly leaves the CTEs of ephemeral models out.
	OwnOnly bool
	// Run puts the SQL of a node that is Runnable inside the statement that dbt executes.
	Run bool
	// Command stands for `compile` in flags.WHICH, unless it is empty.
	Command string
}

// Compiled is a node's SQL.
type Compiled struct {
	*result.Result
	Reads Reads
	// Parsed is the first pass under the request's setting.
	Parsed *Parsed
	// Disabled tells that dbt would not compile the node under that setting.
	Disabled bool
	// Run is set if the request asked for it, and the node compiled and is Runnable.
	Run *Run

	// ephemerals are the ephemeral models that the node uses, in the order of its refs.
	ephemerals []Ref
}

// Reads is what a render looked at.
type Reads struct {
	// Vars has each var once. One that is not set has no Origin, and its Value is then the default or nil.
	Vars []project.Var
	// Target tells that `target` was read, and Incremental that an incremental run may differ.
	Target, Incremental bool
	// Command tells that the template asked which dbt command is running.
	Command bool
	Macros  []*Macro
	// Refs has every call, resolved.
	Refs []Ref
	// Answered is when the warehouse gave the oldest answer that the render used, or zero.
	Answered time.Time
}

// Compile runs dbt's second pass, in which `execute` is true. The result is not kept.
func (n *Node) Compile(r *snapshot.Reader, request Request) *Compiled {
	if request.Run && request.Command == "" {
		request.Command = "run"
	}
	compiled := n.compileOwn(r, &request)
	if len(compiled.ephemerals) > 0 && compiled.Err == nil && !request.OwnOnly {
		injectEphemerals(r, n, compiled, request)
	}
	if request.Run && compiled.Err == nil && !compiled.Disabled && n.Runnable(compiled.Parsed) {
		n.materialize(r, compiled, request)
	}
	return compiled
}

func (n *Node) compileOwn(r *snapshot.Reader, request *Request) *Compiled {
	if slices.Contains(n.Project.Config.ForeignTargets, request.Vary.Target) {
		return &Compiled{Result: &result.Result{Log: &eval.Log{}}, Parsed: n.Parsed(r), Disabled: true}
	}
	p := n.Project.vary(r, request.Vary)
	var parsed *Parsed
	if p == n.Project {
		parsed = n.Parsed(r)
	} else {
		parsed = p.parse(r, n)
	}
	c := p.newScope(r, n, n.Package.Name, parsed, running, request)
	defer c.close()
	// dbt disables a test of something that is disabled.
	c.disabled = !parsed.Enabled || n.Kind == Test && slices.ContainsFunc(parsed.Refs, func(ref Ref) bool {
		problem := p.base.resolve(r, n.Package.Name, &ref)
		return problem != nil && problem.Code == "disabled-ref"
	})
	text, err := c.renderNode()
	res := result.New(c.thread, text, err)
	res.Problems = c.problems
	for _, note := range c.notes {
		res.Note(note)
	}
	// The second pass finds most faults of the first again, and knows more about them.
	for _, problem := range parsed.Problems {
		if !slices.ContainsFunc(res.Problems, func(o result.Problem) bool { return o.At == problem.At }) {
			res.Problems = append(res.Problems, problem)
		}
	}
	if e := parsed.Err; e != nil && err == nil {
		problem := result.Problem{Problem: e.Problem, Frame: e.Frame, Guessed: e.Guessed}
		problem.Message += " (in dbt's first pass, where `execute` is false)"
		res.Problems = append(res.Problems, problem)
	}
	if parsed.SurelyEnabled() && !c.disabled && err == nil {
		res.Problems = append(res.Problems, c.problemsOfSkippedRefs()...)
	}
	if len(res.Problems) > 0 && len(res.Notes) == 0 && res.Failure() == nil {
		first := res.Problems[0]
		res.Note(result.Note{At: first.At, Frame: first.Frame, Reason: first.Message})
	}
	if c.reads.Command && request.Command == "" && res.Exact() {
		c.noteOtherCommands(res)
	}
	c.reads.Refs = c.refs
	return &Compiled{Result: res, Reads: c.reads, Parsed: parsed, Disabled: c.disabled, ephemerals: c.ephemerals}
}

// renderNode renders the node's own template.
func (c *scope) renderNode() (sourcemap.Text, error) {
	n, f := c.node, c.node.text(c.r)
	switch {
	case f.Err != nil:
		return sourcemap.Text{}, &eval.Error{Problem: *project.Unreadable(f)}
	case !n.Compilable():
		return sourcemap.Text{}, nil
	case n.Role == PropertiesFile:
		return c.renderYAMLSnapshot()
	case n.Kind == Snapshot:
		return c.renderSnapshot(f)
	}
	return c.thread.Render(Template(f), c)
}

func (c *scope) renderSnapshot(f *source.File) (sourcemap.Text, error) {
	block := snapshotBlock(f, c.node.Name)
	if block == nil {
		return sourcemap.Text{}, nil
	}
	if block.Err != nil {
		return sourcemap.Text{}, &eval.Error{Problem: *block.Err}
	}
	text, err := c.thread.RenderBody(Template(f), block.Body, c)
	// dbt renders the block as a template of its own, and Jinja drops the last line end of a template.
	if len(block.Body) > 0 && strings.HasSuffix(text.String, "\n") {
		if _, isData := block.Body[len(block.Body)-1].(*syntax.Data); isData {
			text = text.Slice(source.Span{End: len(text.String) - 1})
		}
	}
	return text, err
}

func (c *scope) renderYAMLSnapshot() (sourcemap.Text, error) {
	e := c.node.Entry(c.r)
	relation := e.Node.Get("relation")
	if relation == nil {
		return sourcemap.Text{}, nil
	}
	at := e.File.At(relation.Inner)
	v, err := c.renderSnippet("select * from {{ "+relation.Text()+" }}", at)
	if err != nil {
		return sourcemap.Text{}, err
	}
	var b sourcemap.Builder
	shown := value.ToString(c.thread, v)
	b.Print(shown.Mapped(), sourcemap.Segment{From: at, Kind: sourcemap.Computed})
	return b.Text(), nil
}
