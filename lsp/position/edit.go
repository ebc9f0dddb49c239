package position

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"dbtls/render/source"
)

// Apply returns the text after the changes, each of which counts in the text that the one before it left.
func Apply(text string, e Encoding, changes []protocol.TextDocumentContentChangeEvent) string {
	d := newDraft(text, e)
	for _, change := range changes {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			d = newDraft(change.Text, e)
		case *protocol.TextDocumentContentChangePartial:
			r := change.Range
			if len(d.tail) > 0 && max(r.Start.Line, r.End.Line) >= d.firstChanged {
				d = newDraft(d.String(), e)
			}
			d.replace(d.mapper.Span(r), change.Text)
		}
	}
	return d.String()
}

// A draft takes changes from the bottom up, as editors send those of many cursors, without a copy for each.
type draft struct {
	mapper Mapper
	// head is the start of the text, which no change has touched; tail is the rest, last piece first.
	head         string
	tail         []string
	firstChanged uint32
}

func newDraft(text string, e Encoding) *draft {
	return &draft{mapper: Mapper{File: &source.File{Text: text}, Encoding: e}, head: text}
}

func (d *draft) replace(s source.Span, text string) {
	d.tail = append(d.tail, d.head[s.End:], text)
	d.head = d.head[:s.Start]
	d.firstChanged = uint32(d.mapper.File.LineAt(s.Start) - 1)
}

func (d *draft) String() string {
	pieces := append(d.tail, d.head)
	slices.Reverse(pieces)
	return strings.Join(pieces, "")
}
