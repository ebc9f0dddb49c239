package assist

import (
	"regexp"
	"strconv"
	"strings"

	"dbtls/analysis/patch"
	"dbtls/render/pyyaml"
	"dbtls/render/source"
	"dbtls/render/value"
)

// mapping is YAML that is to be written.
type mapping []field

// field has a scalar as it is written, or else items.
type field struct {
	key, value string
	items      []mapping
}

var plainScalar = regexp.MustCompile(`^[\pL_][\pL\pN_ ()]*$`)

// scalar quotes a text unless YAML would read it back as it is.
func scalar(text string) string {
	if read, err := pyyaml.Load(text); err == nil && plainScalar.MatchString(text) && value.Equal(read, value.S(text)) {
		return text
	}
	return strconv.Quote(text)
}

// block writes the items of a list whose dashes have an indentation. Each line has its line end before it.
func (w *writer) block(items []mapping, indent string) string {
	var b strings.Builder
	for _, item := range items {
		lead := indent + "- "
		for _, f := range item {
			b.WriteString(w.lineEnd() + lead + strings.TrimSpace(f.key+": "+f.value) + w.block(f.items, indent+"    "))
			lead = indent + "  "
		}
	}
	return b.String()
}

func flow(items []mapping) string {
	texts := make([]string, len(items))
	for i, item := range items {
		fields := make([]string, len(item))
		for j, f := range item {
			if fields[j] = f.key + ": " + f.value; f.items != nil {
				fields[j] += "[" + flow(f.items) + "]"
			}
		}
		texts[i] = "{" + strings.Join(fields, ", ") + "}"
	}
	return strings.Join(texts, ", ")
}

func (w *writer) lineEnd() string {
	if first := w.file.Line(1); strings.HasPrefix(w.file.Text[first.End:], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func (w *writer) isFlow(n *pyyaml.Node) bool {
	return n != nil && n.Span.Len() > 0 && strings.ContainsAny(w.file.Text[n.Span.Start:n.Span.Start+1], "[{")
}

// indentAt returns the spaces that reach from the start of a line to an offset.
func (w *writer) indentAt(offset int) string {
	_, column := w.file.Position(offset)
	return strings.Repeat(" ", column-1)
}

func (w *writer) dashOf(item *pyyaml.Node) int {
	return max(0, strings.LastIndexByte(w.file.Text[:item.Span.Start], '-'))
}

// endOf returns the end of a node's last word.
func (w *writer) endOf(n *pyyaml.Node) int {
	return len(strings.TrimRight(w.file.Text[:n.Span.End], " \t\r\n"))
}

// lineAfter returns the end of a node's last line, or of the comments under it that are indented further than given.
func (w *writer) lineAfter(n *pyyaml.Node, indent string) int {
	line := w.file.LineAt(w.endOf(n))
	for {
		next := w.file.At(w.file.Line(line + 1)).Text()
		if !strings.HasPrefix(next, indent+" ") || !strings.HasPrefix(strings.TrimLeft(next, " "), "#") {
			return w.file.Line(line).End
		}
		line++
	}
}

// insertItems adds items after those of a list that is not empty. The items under nil go first.
func (w *writer) insertItems(list *pyyaml.Node, after map[*pyyaml.Node][]mapping) (edits []patch.Edit) {
	first := list.Items[0]
	if w.isFlow(list) {
		if items := after[nil]; items != nil {
			edits = append(edits, patch.Insert(first.Span.Start, flow(items)+", "))
		}
		for _, item := range list.Items {
			if items := after[item]; items != nil {
				edits = append(edits, patch.Insert(item.Span.End, ", "+flow(items)))
			}
		}
		return edits
	}
	indent := w.indentAt(w.dashOf(first))
	if items := after[nil]; items != nil {
		// The comments above the first item stay with it.
		line := w.file.LineAt(w.entry.Key("columns").Span.Start)
		edits = append(edits, patch.Insert(w.file.Line(line).End, w.block(items, indent)))
	}
	for _, item := range list.Items {
		if items := after[item]; items != nil {
			edits = append(edits, patch.Insert(w.lineAfter(item, indent), w.block(items, indent)))
		}
	}
	return edits
}

// setList gives a mapping a list under a key that it lacks, or that has no items. A nil mapping is an empty file.
func (w *writer) setList(owner *pyyaml.Node, key string, items []mapping) []patch.Edit {
	old, name := owner.Get(key), owner.Key(key)
	switch {
	case owner == nil:
		text := "version: 2" + w.lineEnd() + w.lineEnd() + key + ":" + w.block(items, "  ") + w.lineEnd()
		if w.file.Text != "" && !strings.HasSuffix(w.file.Text, "\n") {
			text = w.lineEnd() + text
		}
		return []patch.Edit{patch.Insert(len(w.file.Text), text)}
	case len(owner.Entries()) == 0, name != nil && !old.IsNull() && (old.Kind != pyyaml.Sequence || len(old.Items) > 0):
		return nil
	case w.isFlow(owner) && name == nil:
		return []patch.Edit{patch.Insert(owner.Pairs[len(owner.Pairs)-1].Value.Span.End, ", "+key+": ["+flow(items)+"]")}
	case w.isFlow(owner):
		return []patch.Edit{{Span: old.Span, Text: "[" + flow(items) + "]"}}
	case name == nil:
		indent := w.indentAt(owner.Span.Start)
		return []patch.Edit{patch.Insert(w.lineAfter(owner, indent), w.lineEnd()+indent+key+":"+w.block(items, indent+"  "))}
	}
	// The old value is nothing, null or [].
	emptied := source.Span{Start: name.Span.End + 1, End: name.Span.End + 1}
	if old.Span.Len() > 0 {
		emptied.End = old.Span.End
	}
	line := w.file.LineAt(emptied.End)
	return []patch.Edit{{Span: emptied}, patch.Insert(w.file.Line(line).End, w.block(items, w.indentAt(name.Span.Start)+"  "))}
}
