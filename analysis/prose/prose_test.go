package prose

import (
	"strings"
	"testing"
)

func TestUsersTextStaysText(t *testing.T) {
	for _, c := range []struct {
		build           func(*Text)
		markdown, plain string
	}{
		{func(t *Text) { t.Linef("%s is %s", Strong("stg_orders"), Code("a`b")) }, "**stg_orders** is `` a`b ``", "stg_orders is a`b"},
		{func(t *Text) { t.Linef("%s, %d", "![x](y) <b> _a_ &lt;", 2) }, `!\[x\](y) \<b> \_a\_ \&lt;, 2`, "![x](y) <b> _a_ &lt;, 2"},
		{func(t *Text) { t.Paragraphs("# a\n    1. b\n\n\n> c") }, "\\# a\n1\\. b\n\n\\> c", "# a\n    1. b\n\n> c"},
		{func(t *Text) { t.Block("sql", "\r\n  -- ```\r\nselect 1\n\n") }, "````sql\n  -- ```\nselect 1\n````", "  -- ```\nselect 1"},
		{func(t *Text) { t.Linef("%s", "- a"); t.Itemf("b"); t.Itemf("%s", Code("c\nd")) }, "\\- a\n\n- b\n- `c d`", "- a\n\n- b\n- c\nd"},
	} {
		var text Text
		c.build(&text)
		if text.Markdown() != c.markdown || text.Plain() != c.plain {
			t.Errorf("got %q and %q, want %q and %q", text.Markdown(), text.Plain(), c.markdown, c.plain)
		}
	}
}

func TestLongTextIsCut(t *testing.T) {
	var text Text
	text.Block("sql", strings.Repeat("x\n", 1000))
	if want := strings.Repeat("x\n", maxBlockLines) + "\nCut short: there are 1000 lines in all."; text.Plain() != want {
		t.Errorf("got %q", text.Plain())
	}
	if got := OneLine(" a\n  ééé", 5); got != "a é…" {
		t.Errorf("got %q", got)
	}
}
