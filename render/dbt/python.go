package dbt

import (
	"regexp"
	"strings"

	"dbtls/render/source"
)

// pythonCall finds the start of a call that dbt reads from a Python model without running it.
var pythonCall = regexp.MustCompile(`\bdbt\.((?:config|ref|source)\s*\()`)

// pythonSkipped finds the strings and comments of Python code.
var pythonSkipped = regexp.MustCompile(`(?s)""".*?"""|'''.*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#[^\n]*`)

// readPython makes the calls of a Python model. Their arguments are literals, which Jinja reads as Python does.
func (c *scope) readPython() error {
	f := c.node.text(c.r)
	blank := func(text string) string { return strings.Repeat(" ", len(text)) }
	code := pythonSkipped.ReplaceAllStringFunc(f.Text, blank)
	for _, match := range pythonCall.FindAllStringSubmatchIndex(code, -1) {
		end := match[3]
		for depth := 1; depth > 0 && end < len(code); end++ {
			switch code[end] {
			case '(':
				depth++
			case ')':
				depth--
			}
		}
		call := pythonSkipped.ReplaceAllStringFunc(f.Text[match[2]:end], func(text string) string {
			if text[0] == '#' {
				return ""
			}
			return text
		})
		if _, err := c.renderSnippet("{{ "+call+" }}", f.At(source.Span{Start: match[0], End: end})); err != nil {
			// Python allows more than Jinja does, so this is no fault of the model.
			c.unknownRefs = true
			break
		}
	}
	return c.r.Context().Err()
}
