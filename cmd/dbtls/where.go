package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"dbtls/analysis/cited"
	"dbtls/render/dbt"
)

func whereCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "where [NAME|FILE] [LINE[:COL] | ERROR | -]",
		Short: "Find the template line of a warehouse error",
		Long: "Print the place in the template that made a line of a model's SQL, and then each call that led there.\n" +
			"Give the line, the error itself, or - to read the error from standard input. With only a name, the error is\n" +
			"that of dbt's last run. Doubts go to standard error. The exit code is 1 if the line was counted in a stale file.",
		Args: cobra.RangeArgs(1, 2),
	}
	flags := addProjectFlags(cmd)
	in := cmd.Flags().String("in", string(cited.Warehouse), "what the line counts in: warehouse, run or compiled")
	format := cmd.Flags().String("format", "text", "text or json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *format != "text" && *format != "json" {
			return fmt.Errorf("--format is text or json, not %s", *format)
		}
		j, err := flags.open(cmd, args)
		if err != nil {
			return err
		}
		query, err := j.whereQuery(args, cmd.InOrStdin())
		if err != nil {
			return err
		}
		query.In = cited.In(*in)
		answer, err := cited.Where(j.View, query)
		if err != nil {
			return err
		}
		if *format == "json" {
			err = j.writeAnswerJSON(cmd.OutOrStdout(), answer)
		} else {
			err = j.writeAnswer(cmd.OutOrStdout(), cmd.ErrOrStderr(), answer)
		}
		if err == nil && answer.Stale {
			return errFaults
		}
		return err
	}
	return cmd
}

// maxInput is more than any error that is accepted.
const maxInput = 8 << 20

func (j *job) whereQuery(args []string, stdin io.Reader) (q cited.Query, err error) {
	if q.Project, q.Text = j.project, args[len(args)-1]; j.project == nil {
		return q, j.noProject()
	}
	onlyName := len(args) == 1 && q.Text != "-" && (j.path(q.Text) != "" || !strings.ContainsAny(q.Text, " \n"))
	if len(args) == 2 || onlyName {
		if q.Nodes, err = j.whereNodes(args[0]); err != nil {
			return q, err
		}
	}
	if q.Text == "-" {
		input, err := io.ReadAll(io.LimitReader(stdin, maxInput))
		q.Text = string(input)
		return q, err
	}
	if !onlyName {
		return q, nil
	}
	for _, n := range q.Nodes {
		if q.Text = cited.LastError(j.View, n); q.Text != "" {
			return q, nil
		}
	}
	return q, errors.New("dbt's last run has no error in " + args[0] + ": give a line, or the error")
}

// whereNodes also takes the file under target that an error names.
func (j *job) whereNodes(arg string) (nodes []*dbt.Node, err error) {
	if n, _ := cited.NodeOf(j.View, j.path(arg)); n != nil {
		return []*dbt.Node{n}, nil
	}
	subjects, err := j.subjects(arg)
	for _, s := range subjects {
		if s.Node != nil {
			nodes = append(nodes, s.Node)
		}
	}
	return nodes, err
}

// writeAnswer prints the place alone on the first line, for an editor to open.
func (j *job) writeAnswer(stdout, stderr io.Writer, a *cited.Answer) error {
	out, messages := bufio.NewWriter(stdout), bufio.NewWriter(stderr)
	for i, o := range a.Origins {
		_, detail, _ := strings.Cut(o.Label, ", ")
		switch {
		case i == 0 && detail != "":
			_, _ = fmt.Fprintf(out, "%s\n  %s\n", j.place(o.At), detail) // Flush reports the error.
		case i == 0:
			_, _ = fmt.Fprintln(out, j.place(o.At))
		default:
			_, _ = fmt.Fprintln(out, strings.TrimSuffix("  from "+j.place(o.At)+", "+detail, ", "))
		}
	}
	for _, note := range a.Notes {
		_, _ = fmt.Fprintln(messages, "not sure:", note)
	}
	return cmp.Or(out.Flush(), messages.Flush())
}

func (j *job) writeAnswerJSON(out io.Writer, a *cited.Answer) error {
	type origin struct {
		Path   string `json:"path"`
		Line   int    `json:"line"`
		Column int    `json:"column"`
		Label  string `json:"label"`
	}
	answer := struct {
		Origins []origin `json:"origins"`
		Sure    bool     `json:"sure"`
		Stale   bool     `json:"stale"`
		Notes   []string `json:"notes"`
	}{Sure: a.Sure(), Stale: a.Stale, Notes: a.Notes}
	for _, o := range a.Origins {
		line, column := o.At.File.Position(o.At.Start)
		answer.Origins = append(answer.Origins, origin{j.relative(o.At.File.Path), line, column, o.Label})
	}
	return json.MarshalEncode(jsontext.NewEncoder(out, jsontext.WithIndent(" "), jsontext.AllowInvalidUTF8(true)), answer)
}
