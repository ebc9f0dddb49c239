package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"dbtls/analysis/workspace"
	"dbtls/render/dbt"
	"dbtls/render/result"
	"dbtls/render/snapshot"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/value"
)

func compileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compile [NAME|FILE ...]",
		Short: "Print compiled SQL",
		Long: "Print the compiled SQL of the named nodes, files or folders, or of every node.\n" +
			"Errors, and the reasons why SQL is not exact, go to standard error.",
	}
	flags, live := addProjectFlags(cmd), addWarehouseFlags(cmd)
	format := cmd.Flags().String("format", "text", "text or json")
	run := cmd.Flags().Bool("run", false, "print the statement that dbt executes, not the SELECT alone")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *format != "text" && *format != "json" {
			return fmt.Errorf("--format is text or json, not %s", *format)
		}
		growth.Store(compileGrowth)
		oneOffUnless(cmd, "warehouse")
		j, err := flags.open(cmd, args)
		if err != nil {
			return err
		}
		failed, err := j.askWarehouse(cmd, live, func() []workspace.Subject {
			subjects, _ := j.toCompile(args) // A wrong argument is reported below.
			return subjects
		})
		if err != nil {
			return err
		}
		subjects, err := j.toCompile(args)
		if err != nil {
			return err
		}
		out, messages := bufio.NewWriterSize(cmd.OutOrStdout(), 1<<16), bufio.NewWriter(cmd.ErrOrStderr())
		failed = j.reportSetUp(messages) || failed
		nodes := func(yield func(*compiledNode) bool) {
			for n := range j.compile(subjects, len(args) > 0, *run) {
				if failed = failed || n.Error != ""; !yield(n) {
					return
				}
			}
		}
		if *format == "json" {
			err = writeJSON(out, nodes)
		} else {
			err = writeSQL(out, messages, nodes, len(subjects) == 1 && len(args) > 0)
		}
		if err = cmp.Or(err, out.Flush(), messages.Flush()); err == nil && failed {
			return errFaults
		}
		return err
	}
	return cmd
}

// compiledNode is one value of the JSON output.
type compiledNode struct {
	Kind      string   `json:"kind"`
	Package   string   `json:"package"`
	Path      string   `json:"path"`
	Relation  *string  `json:"relation"`
	DependsOn []string `json:"depends_on"`
	Compiled  *string  `json:"compiled"`
	Exact     bool     `json:"exact"`
	Notes     []string `json:"notes"`
	Error     string   `json:"error,omitempty"`

	id string
}

// toCompile returns what the arguments name, each once, or else every node in the order of its id.
func (j *job) toCompile(args []string) ([]workspace.Subject, error) {
	var subjects []workspace.Subject
	seen := map[workspace.Subject]bool{}
	for _, arg := range args {
		named, err := j.subjects(arg)
		if err != nil {
			return nil, err
		}
		for _, s := range named {
			if !seen[s] {
				subjects, seen[s] = append(subjects, s), true
			}
		}
	}
	if len(args) > 0 {
		return subjects, nil
	}
	if j.project == nil {
		return nil, j.noProject()
	}
	for _, n := range j.project.Nodes(j.Reader) {
		subjects = append(subjects, workspace.Subject{Node: n})
	}
	slices.SortStableFunc(subjects, func(a, b workspace.Subject) int { return strings.Compare(a.Node.ID, b.Node.ID) })
	return subjects, nil
}

// batchSize is how many nodes are compiled before they are written, which bounds the SQL in memory.
const batchSize = 512

// compile yields each id once. It leaves a disabled node out, unless it was named.
func (j *job) compile(subjects []workspace.Subject, named, run bool) iter.Seq[*compiledNode] {
	return func(yield func(*compiledNode) bool) {
		seen := map[string]bool{"": true}
		for batch := range slices.Chunk(subjects, batchSize) {
			nodes := make([]compiledNode, len(batch))
			workspace.Each(j.View, len(batch), func(v workspace.View, i int) {
				if s := batch[i]; named {
					nodes[i] = j.compileSubject(v, s, run)
				} else if s.Node.Parsed(v.Reader).Enabled {
					s = v.NodeSubject(s.Node)
					nodes[i] = j.compileSubject(v, s, run)
					release(v, s)
				}
			})
			for i := range nodes {
				if n := &nodes[i]; !seen[n.id] {
					if seen[n.id] = true; !yield(n) {
						return
					}
				}
			}
		}
	}
}

// release lets go of the parsed template of a node that no other will render.
func release(v workspace.View, s workspace.Subject) {
	if n := s.Node; s.File != nil && n.Role == dbt.NodeFile && !n.Parsed(v.Reader).Ephemeral() {
		s.File.Release()
	}
}

func (j *job) compileSubject(v workspace.View, s workspace.Subject, run bool) compiledNode {
	request := v.Request()
	request.Run = run
	r := v.RenderWith(s, request)
	out := compiledNode{Exact: r.Exact()}
	if n := s.Node; n == nil {
		out.Kind, out.Path = "template", j.relative(s.File.Path)
		if out.id = out.Path; s.Label != filepath.Base(s.File.Path) {
			out.id += ":" + s.Label
		}
	} else {
		out.id, out.Kind, out.Package, out.Path = n.ID, n.Kind, n.Package.Name, filepath.ToSlash(n.Original())
		out.DependsOn = slices.Sorted(slices.Values(n.DependsOn(v.Reader)))
		if r.Parsed.Stored {
			out.Relation = new(value.Str(r.Parsed.Relation.Render()))
		}
		if r.Disabled {
			out.Notes = append(out.Notes, "it is disabled, so dbt does not compile it")
		}
	}
	var failures []string
	for _, p := range r.Problems {
		if p.Certain() {
			failures = append(failures, j.describe(p.At, p.Frame, p.Message))
		}
	}
	for _, note := range r.Notes {
		out.Notes = append(out.Notes, j.describe(note.At, note.Frame, note.Reason))
	}
	if e := r.Err; e != nil && e.Guessed {
		out.Notes = append(out.Notes, j.describe(e.At, e.Frame, "the SQL ends here, because after a guess "+e.Message))
	} else if e != nil {
		failures = append(failures, j.describe(e.At, e.Frame, e.Message))
	}
	if out.Error = strings.Join(failures, "\n"); out.Error == "" && (s.Node == nil || s.Node.Compilable()) {
		out.Compiled = &r.SQL.String
	}
	return out
}

// describe puts a message after the place in the rendered file that led to it, and names the place in a macro.
func (j *job) describe(at source.Location, frame *sourcemap.Frame, message string) string {
	if at.File == nil {
		return message
	}
	outer, macro := at, ""
	for ; frame != nil; frame = frame.Parent {
		if frame.Kind != sourcemap.Iteration && frame.At.File != nil {
			outer, macro = frame.At, frame.Name
		}
	}
	if _, own := snapshot.Below(j.dir, at.File.Path); macro != "" && own {
		message += " (through " + macro + ", at " + j.place(at) + ")"
	} else if macro != "" {
		message += " (through " + macro + ")"
	}
	return j.place(outer) + ": " + message
}

// reportSetUp writes the problems of the project's set-up, and reports whether dbt would stop at one.
func (j *job) reportSetUp(messages io.Writer) (broken bool) {
	if j.project == nil {
		return false
	}
	for _, p := range j.project.Config.Problems {
		if p.Code != result.MissingEnvVar {
			_, _ = fmt.Fprintf(messages, "%s: %s\n", j.place(p.At), p.Message) // Flush reports the error.
			broken = broken || p.Code != "missing-package" && p.Code != "ignored-vars"
		}
	}
	return broken
}

// writeSQL prints the SQL of one node alone, and that of several each under a comment.
func writeSQL(out, messages *bufio.Writer, nodes iter.Seq[*compiledNode], alone bool) error {
	said := map[string]bool{}
	for n := range nodes {
		lines := []string{n.Error}
		if n.Error == "" {
			lines = lines[:0]
			for _, note := range n.Notes {
				lines = append(lines, "note: "+note)
			}
		}
		if n.Compiled == nil && n.Error == "" && alone {
			return fmt.Errorf("%s is not SQL, so there is nothing to compile", n.Path)
		}
		for _, line := range lines {
			if !said[line] {
				said[line] = true
				_, _ = fmt.Fprintln(messages, line) // Flush reports the error.
			}
		}
		if n.Compiled != nil && alone {
			_, _ = fmt.Fprintln(out, *n.Compiled)
		} else if n.Compiled != nil {
			_, _ = fmt.Fprintf(out, "-- %s\n%s\n\n", strings.Join(strings.Fields(n.id), " "), *n.Compiled)
		}
	}
	return nil
}

func writeJSON(out *bufio.Writer, nodes iter.Seq[*compiledNode]) error {
	encoder := jsontext.NewEncoder(out, jsontext.WithIndent(" "), jsontext.AllowInvalidUTF8(true))
	err := encoder.WriteToken(jsontext.BeginObject)
	for n := range nodes {
		err = cmp.Or(err, encoder.WriteToken(jsontext.String(n.id)), json.MarshalEncode(encoder, n))
	}
	return cmp.Or(err, encoder.WriteToken(jsontext.EndObject))
}
