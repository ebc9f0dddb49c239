package filters

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"dbtls/render/value"
)

// pageWidth is the width that Python's pprint fills.
const pageWidth = 80

func prettyPrint(t value.Thread, in value.Value, _ value.Args) (value.Value, error) {
	if u := value.FindUnknown(in); u != nil {
		return value.UnknownCall(t, "pprint", positional(in), u), nil
	}
	p := prettyPrinter{Writer: value.NewWriter(t), t: t}
	root, err := p.measure(in, 0)
	if err != nil {
		return nil, err
	}
	if s, ok := in.(value.String); ok && root.width > pageWidth {
		if pieces := wrapLiteral(s, pageWidth-1, 1); len(pieces) > 1 {
			return value.S("(" + strings.Join(pieces, "\n ") + ")"), nil
		}
	}
	p.print(root, 0, 0)
	return p.Value()
}

type prettyPrinter struct {
	value.Writer
	t value.Thread
}

// box is a value with the width that it has on one line.
type box struct {
	// label is the key in a dict, with its colon.
	label string
	// open is the whole text of a value without parts.
	open, end string
	parts     []box
	width     int
	source    value.Value
}

func (p *prettyPrinter) measure(v value.Value, depth int) (box, error) {
	const maxDepth = 300
	if depth > maxDepth {
		return box{}, value.Errorf(value.Unsupported, "pprint does not support a value that contains itself or is nested this deeply")
	}
	b := box{source: v}
	var keys, items []value.Value
	switch v := v.(type) {
	case *value.List:
		b.open, items, b.end = "[", v.Items, "]"
	case *value.Tuple:
		if b.open, items, b.end = "(", v.Items, ")"; len(items) == 1 {
			b.end = ",)"
		}
	case *value.Dict:
		b.open, keys, b.end = "{", v.Keys(), "}"
		if _, err := value.Sort(p.t, keys, keys, false); err != nil {
			return b, value.Errorf(value.Unsupported, "pprint cannot order the keys of this dict: %v", err)
		}
		for _, key := range keys {
			item, _ := v.Get(key)
			items = append(items, item)
		}
	default:
		text, err := value.Binary(p.t, value.OpMod, value.S("%r"), value.NewTuple(v))
		u, _ := text.(*value.Unknown)
		p.Doubt(u)
		if b.open = value.Str(text); err == nil && v.Type() == "bytes" && len(b.open) > pageWidth/4 {
			err = value.Errorf(value.Unsupported, "pprint does not support long bytes")
		}
		p.Fail(err)
	}
	b.width = utf8.RuneCountInString(b.open) + len(b.end) + 2*max(len(items)-1, 0)
	for i, item := range items {
		part, err := p.measure(item, depth+1)
		if keys != nil {
			part.label = value.Repr(keys[i]) + ": "
		}
		if err = cmp.Or(err, value.Reserve(p.t, 1, 8*itemSize+len(part.label)+len(part.open))); err != nil {
			return b, err
		}
		b.parts, b.width = append(b.parts, part), b.width+utf8.RuneCountInString(part.label)+part.width
	}
	return b, nil
}

// print writes a box from a column, where so many closing characters follow on its last line.
func (p *prettyPrinter) print(b box, column, following int) {
	fits := column+b.width+following <= pageWidth
	newLine := func(column int) {
		p.WriteString("\n")
		p.Repeat(" ", column)
	}
	if s, ok := b.source.(value.String); ok && !fits && s.Text != "" {
		for i, piece := range wrapLiteral(s, pageWidth-column, following) {
			if i > 0 {
				newLine(column)
			}
			p.WriteString(piece)
		}
		return
	}
	p.WriteString(b.open)
	for i, part := range b.parts {
		switch {
		case i > 0 && fits:
			p.WriteString(", ")
		case i > 0:
			p.WriteString(",")
			newLine(column + 1)
		}
		p.WriteString(part.label)
		after := 1
		if i == len(b.parts)-1 {
			after = following + len(b.end)
		}
		p.print(part, column+1+utf8.RuneCountInString(part.label), after)
	}
	p.WriteString(b.end)
}

// wrapLiteral cuts a string into literals of at most a width, at line ends and after white space.
func wrapLiteral(s value.String, width, following int) (pieces []string) {
	literal := func(text string) string { return value.Repr(value.S(text)) }
	lines := slices.Collect(s.Lines(true))
	for i, line := range lines {
		text, start, end := line.Text, 0, 0
		for end < len(text) {
			rest := strings.TrimLeftFunc(strings.TrimLeftFunc(text[end:], func(r rune) bool { return !value.IsSpace(r) }), value.IsSpace)
			next, room := len(text)-len(rest), width
			if rest == "" && i == len(lines)-1 {
				room -= following
			}
			if end > start && utf8.RuneCountInString(literal(text[start:next])) > room {
				pieces, start = append(pieces, literal(text[start:end])), end
			}
			end = next
		}
		pieces = append(pieces, literal(text[start:]))
	}
	return pieces
}
