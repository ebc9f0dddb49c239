package highlight_test

import (
	"strings"
	"testing"

	"dbtls/analysis/fixture"
	"dbtls/analysis/highlight"
)

var classes = strings.Fields("comment delimiter keyword string number operator variable parameter function method property namespace")

// The answer has a line for each class. A name that is defined has = after it, and one that is built in has !.
func TestTokens(t *testing.T) {
	fixture.Typing(t, func(f *fixture.Fixture) (lines []string) {
		v, found := f.View(), make([]string, len(classes))
		for _, token := range highlight.Tokens(v, f.Cursor.Path) {
			found[token.Class] += " " + v.File(f.Cursor.Path).At(token.Span).Text() +
				map[bool]string{true: "="}[token.Defines] + map[bool]string{true: "!"}[token.BuiltIn]
		}
		for i, texts := range found {
			if texts != "" {
				lines = append(lines, classes[i]+":"+texts)
			}
		}
		return lines
	})
}
