package complete

import (
	"regexp"
	"slices"
	"strings"

	"dbtls/analysis/glossary"
	"dbtls/analysis/symbol"
	"dbtls/render/dbt"
	"dbtls/render/syntax"
)

// tagForm is one way to write a tag.
type tagForm struct {
	keyword string
	// label is empty if it is the keyword. head is the snippet of what follows the keyword.
	label, head string
	paired      bool
}

var (
	jinjaTags = []tagForm{
		{"if", "", " ${1:condition}", true},
		{"for", "", " ${1:item} in ${2:items}", true},
		{"set", "", " ${1:name} = ${2:value}", false},
		{"set", "set … endset", " ${1:name}", true},
		{"do", "", " $1", false},
		{"macro", "", " ${1:name}($2)", true},
		{"call", "", " ${1:name}($2)", true},
		{"filter", "", " ${1:name}", true},
		{"with", "", " ${1:name} = ${2:value}", true},
		{"raw", "", "", true},
	}
	// plainTags need other templates, which dbt has no way to load.
	plainTags = []tagForm{
		{"include", "", " '$1'", false},
		{"import", "", " '$1' as ${2:name}", false},
		{"from", "", " '$1' import $2", false},
		{"extends", "", " '$1'", false},
		{"block", "", " ${1:name}", true},
	}
	macroFileTags = []tagForm{
		{"test", "", " ${1:name}(model, column_name)", true},
		{"materialization", "", " ${1:name}, default", true},
	}
)

// tags completes the first word of a {% %} tag.
func (c *completion) tags(tag *syntax.BadTag) {
	if tag.Name != symbol.Mark {
		return
	}
	forms := jinjaTags
	switch {
	case c.project == nil:
		forms = slices.Concat(forms, plainTags)
	case c.Document.Role == dbt.MacroFile && c.enclosingMacro() == nil:
		forms = slices.Concat(forms, macroFileTags)
	case c.Document.Role == dbt.DocsFile:
		forms = append([]tagForm{{"docs", "", " ${1:name}", true}}, forms...)
	default:
		if file, _ := c.project.FileAt(c.view.Reader, c.Document.File.Path); file.Kind == dbt.Snapshot {
			forms = append([]tagForm{{"snapshot", "", " ${1:name}", true}}, forms...)
		}
	}
	c.continuations(tag)
	for _, form := range forms {
		c.tag(tag, form, common)
	}
}

// continuations offers the tags that end or continue the blocks around the cursor.
func (c *completion) continuations(tag *syntax.BadTag) {
	var blocks []string
	unclosed := map[string]bool{}
	for _, n := range c.Path {
		s, ok := n.(syntax.Stmt)
		if !ok || n == syntax.Node(tag) || len(s.Tags()) == 0 {
			continue
		}
		tags, f := s.Tags(), c.Fragment.Template.File
		keyword := f.At(tags[0].Keyword).Text()
		// An inner block that lacks its end takes that of an outer one of its kind.
		blocks, unclosed[keyword] = append(blocks, keyword), unclosed[keyword] || f.At(tags[len(tags)-1].Keyword).Text() != "end"+keyword
	}
	if len(blocks) == 0 {
		return
	}
	innermost, distance := blocks[len(blocks)-1], obscure
	if unclosed[innermost] {
		distance = expected
	}
	c.tag(tag, tagForm{keyword: "end" + innermost}, distance)
	switch innermost {
	case "if":
		c.tag(tag, tagForm{keyword: "else"}, local)
		c.tag(tag, tagForm{keyword: "elif", head: " ${1:condition}"}, local)
	case "for":
		c.tag(tag, tagForm{keyword: "else"}, builtin)
	}
	if slices.Contains(blocks, "for") {
		c.tag(tag, tagForm{keyword: "break"}, builtin)
		c.tag(tag, tagForm{keyword: "continue"}, builtin)
	}
}

// tagEnd is the end of a tag, or the brace that an editor adds by itself.
var tagEnd = regexp.MustCompile(`\A([ \t]*)([-+]?%\}|\}|\z)`)

// tag offers one form. A %} that is already there stays where it is and comes to close the end tag,
// since not every editor can replace text after the cursor.
func (c *completion) tag(tag *syntax.BadTag, form tagForm, distance int) {
	c.offerNext(form.keyword, distance, func() Item {
		item := Item{Label: form.label, Kind: Keyword, Text: form.keyword}
		if terms := glossary.Find(form.keyword, glossary.Tags, glossary.DbtTags); terms != nil {
			item.Topic = Topic{Kind: symbol.Builtin, Name: form.keyword, Owner: terms[0].Group}
		}
		if len(c.before()) == c.span.Start {
			item.Text = " " + item.Text
		}
		end := tagEnd.FindStringSubmatch(c.restOfLine())
		if end == nil {
			if !tag.Closed {
				end = []string{"", " ", ""}
			} else {
				return item
			}
		}
		opener, closer, missing := "{%", "%}", ""
		if tag.TrimLeft {
			opener = "{%-"
		}
		switch gap := " "[:1-min(len(end[1]), 1)]; end[2] {
		case "":
			missing = " %}"
		case "}":
			if gap != "" {
				missing = " %"
			}
		default:
			closer, missing = end[2], gap
		}
		item.Snippet = item.Text + form.head
		if form.paired && !c.hasStrayTag("end"+form.keyword) {
			item.Detail = "… {% end" + form.keyword + " %}"
			item.Snippet += " " + closer + c.bodySnippet(tag) + opener + " end" + form.keyword
			if strings.HasSuffix(end[2], "%}") {
				item.EndTag, item.EndTagAt = opener+" end"+form.keyword+" "+closer, c.span.End+len(end[0])
			}
		}
		if item.Snippet += missing; form.head == "" && !form.paired {
			item.Text, item.Snippet = item.Snippet, ""
		}
		return item
	})
}

// bodySnippet puts the body on a line of its own if the tag starts one.
func (c *completion) bodySnippet(tag *syntax.BadTag) string {
	before := strings.TrimRight(c.text[:tag.Start+c.Fragment.Base], " \t")
	if before == "" || strings.HasSuffix(before, "\n") {
		return "\n\t$0\n"
	}
	return "$0"
}

// hasStrayTag reports whether a tag after the cursor ends no block, and so waits for the one being typed.
func (c *completion) hasStrayTag(name string) (found bool) {
	syntax.Inspect(c.Fragment.Template, func(n syntax.Node) bool {
		if bad, ok := n.(*syntax.BadTag); ok && bad.Name == name && bad.Start+c.Fragment.Base > c.Offset {
			found = true
		}
		_, isExpression := n.(syntax.Expr)
		return !found && !isExpression
	})
	return found
}
