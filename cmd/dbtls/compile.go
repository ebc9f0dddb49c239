package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"dbtls/analysis/workspace"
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
		write, ok := map[string]func(out, messages *bufio.Writer, nodes []compiledNode) error{"text": writeSQL, "json": writeJSON}[*format]
		if !ok {
			return fmt.Errorf("--format is text or json, not %s", *format)
		}
		j, err := flags.open(cmd, args)
		if err != nil {
			return err
		}
		failed, err := j.askWarehouse(cmd, live, func() []workspace.Subject { return j.subjectsNamed(args) })
		if err != nil {
			return err
		}
		nodes, err := j.compile(args, *run)
		if err != nil {
			return err
		}
		out, messages := bufio.NewWriterSize(cmd.OutOrStdout(), 1<<16), bufio.NewWriter(cmd.ErrOrStderr())
		broken := j.reportSetUp(messages)
		if err := cmp.Or(write(out, messages, nodes), out.Flush(), messages.Flush()); err != nil {
			return err
		}
		if broken || failed || slices.ContainsFunc(nodes, func(n compiledNode) bool { return n.Error != "" }) {
			return errFaults
		}
		return nil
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

func (j *job) compile(args []string, run bool) ([]compiledNode, error) {
	var subjects []workspace.Subject
	for _, arg := range args {
		named, err := j.subjects(arg)
		if err != nil {
			return nil, err
		}
		subjects = append(subjects, named...)
	}
	if len(args) == 0 {
		if j.project == nil {
			return nil, j.noProject()
		}
		for _, n := range j.project.Nodes(j.Reader) {
			subjects = append(subjects, workspace.Subject{Node: n})
		}
	}
	nodes := make([]compiledNode, len(subjects))
	workspace.Each(j.View, len(subjects), func(v workspace.View, i int) {
		if s := subjects[i]; len(args) > 0 {
			nodes[i] = j.compileSubject(v, s, run)
		} else if s.Node.Parsed(v.Reader).Enabled {
			nodes[i] = j.compileSubject(v, v.NodeSubject(s.Node), run)
		}
	})
	if len(args) == 0 {
		slices.SortStableFunc(nodes, func(a, b compiledNode) int { return strings.Compare(a.id, b.id) })
	}
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(nodes, func(n compiledNode) bool {
		repeated := seen[n.id]
		seen[n.id] = true
		return repeated
	}), nil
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
		if line := j.describe(p.At, p.Frame, p.Message); !p.Guessed && p.Code != result.MissingEnvVar {
			failures = append(failures, line)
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
func writeSQL(out, messages *bufio.Writer, nodes []compiledNode) error {
	said := map[string]bool{}
	for _, n := range nodes {
		lines := []string{n.Error}
		if n.Error == "" {
			lines = lines[:0]
			for _, note := range n.Notes {
				lines = append(lines, "note: "+note)
			}
		}
		if n.Compiled == nil && n.Error == "" && len(nodes) == 1 {
			return fmt.Errorf("%s is not SQL, so there is nothing to compile", n.Path)
		}
		for _, line := range lines {
			if !said[line] {
				said[line] = true
				_, _ = fmt.Fprintln(messages, line) // Flush reports the error.
			}
		}
		if n.Compiled != nil && len(nodes) == 1 {
			_, _ = fmt.Fprintln(out, *n.Compiled)
		} else if n.Compiled != nil {
			_, _ = fmt.Fprintf(out, "-- %s\n%s\n\n", strings.Join(strings.Fields(n.id), " "), *n.Compiled)
		}
	}
	return nil
}

func writeJSON(out, _ *bufio.Writer, nodes []compiledNode) error {
	encoder := jsontext.NewEncoder(out, jsontext.WithIndent(" "), jsontext.AllowInvalidUTF8(true))
	err := encoder.WriteToken(jsontext.BeginObject)
	for i := range nodes {
		err = cmp.Or(err, encoder.WriteToken(jsontext.String(nodes[i].id)), json.MarshalEncode(encoder, &nodes[i]))
	}
	return cmp.Or(err, encoder.WriteToken(jsontext.EndObject))
}
