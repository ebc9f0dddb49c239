package dbt

import (
	"strings"

	"dbtls/render/eval"
	"dbtls/render/project"
	"dbtls/render/snapshot"
	"dbtls/render/value"
)

// QueryComment is the comment that dbt adds to each text that it sends.
type QueryComment struct {
	// Lines is the number of its lines, and 0 if the project turns it off.
	Lines int
	// Append is nil if the project leaves its place to the adapter.
	Append *bool
	// Doubt is why Lines may be wrong, or empty.
	Doubt string
}

// QueryComment renders the project's `query-comment` for a node.
func (n *Node) QueryComment(r *snapshot.Reader) QueryComment {
	setting, comment := n.Project.Config.Root.YAML.Get("query-comment").ToValue(), QueryComment{Lines: 1}
	if n.Project.Config.Root.YAML.Get("query-comment") == nil {
		return comment
	}
	if options, ok := setting.(*value.Dict); ok {
		if appended, ok := options.GetStr("append").(value.Bool); ok {
			comment.Append = new(bool(appended))
		}
		if setting = options.GetStr("comment"); setting == nil {
			return comment
		}
	}
	text := project.Text(setting)
	if project.HasJinja(text) {
		text, comment.Doubt = n.renderQueryComment(r, text)
	}
	if comment.Lines = strings.Count(strings.TrimSpace(text), "\n") + 1; text == "" {
		comment.Lines = 0
	}
	return comment
}

// renderQueryComment runs the text as the body of a macro, as dbt does. What fails is taken as one line.
func (n *Node) renderQueryComment(r *snapshot.Reader, body string) (text, doubt string) {
	p := n.Project
	c := p.newScope(r, n, p.Config.Root.Name, n.Parsed(r), running, &Request{Command: "run"})
	defer c.close()
	template := p.base.snippets.parse("{% macro query_comment_macro(connection_name, node) -%}\n" + body + "\n{% endmacro %}")
	if len(template.Macros) == 0 {
		return "?", "it is not valid Jinja"
	}
	v, err := c.thread.Call(eval.NewMacro(template, template.Macros[0], c), value.Args{Positional: []value.Value{value.S(n.ID), (&description{c, n, c.parsed, true}).dict()}})
	if err != nil {
		return "?", "it could not be rendered"
	}
	if !value.Truth(v) {
		return "", ""
	}
	if text = value.Str(v); c.guessed() && strings.Contains(strings.TrimSpace(text), "\n") {
		doubt = c.firstReason()
	}
	return text, doubt
}
