package pymodules

import (
	"fmt"
	"regexp"
	"strings"

	"dbtls/render/value"
)

// match is a re.Match.
type match struct {
	search *search
	spans  []span
}

// span counts characters. It is -1 at both ends for a group that took no part.
type span struct{ start, end int }

func (m *match) group(i int, absent value.Value) value.Value {
	if s := m.spans[i]; s.start >= 0 {
		return value.S(string(m.search.text[s.start:s.end]))
	}
	return absent
}

func (m *match) groups(absent value.Value) []value.Value {
	all := make([]value.Value, len(m.spans)-1)
	for i := range all {
		all[i] = m.group(i+1, absent)
	}
	return all
}

// index returns the number of the group that a name or a number stands for.
func (m *match) index(key value.Value) (int, error) {
	n, ok := value.AsInt(key)
	if s, isName := value.AsString(key); isName {
		n = groupIndex(m.search.pattern.names, s.Text)
		ok = n > 0 && m.search.pattern.names[n] == s.Text
	}
	if !ok || n < 0 || n >= len(m.spans) {
		return 0, value.Errorf("IndexError", "no such group")
	}
	return n, nil
}

func (*match) Type() string  { return "Match" }
func (m *match) Str() string { return m.Repr() }

func (m *match) Repr() string {
	return fmt.Sprintf("<re.Match object; span=(%d, %d), match=%.50s>", m.spans[0].start, m.spans[0].end, value.Repr(m.group(0, nil)))
}

func (m *match) Item(_ value.Thread, key value.Value) (value.Value, error) {
	if n, err := m.index(key); err == nil {
		return m.group(n, value.None), nil
	}
	return nil, nil
}

func (m *match) Attr(_ value.Thread, name string) (value.Value, error) {
	switch name {
	case "string":
		return value.S(m.search.subject), nil
	case "re":
		return m.search.pattern, nil
	case "pos":
		return value.Int(m.search.pos), nil
	case "endpos":
		return value.Int(len(m.search.text)), nil
	case "lastindex", "lastgroup":
		return m.last(name == "lastgroup"), nil
	case "group":
		return function(name, m.pick), nil
	case "expand":
		return function(name, m.expandTemplate), nil
	case "groups", "groupdict":
		return function(name, func(_ value.Thread, args value.Args) (value.Value, error) {
			absent := value.None
			if err := value.Unpack(name, args, "default?", &absent); err != nil || name == "groups" {
				return orError(value.NewTuple(m.groups(absent)...), err)
			}
			return m.search.pattern.byName(func(i int) value.Value { return m.group(i, absent) }), nil
		}), nil
	case "start", "end", "span":
		return function(name, func(_ value.Thread, args value.Args) (value.Value, error) {
			var key value.Value = value.Int(0)
			if err := value.Unpack(name, args, "group?", &key); err != nil {
				return nil, err
			}
			n, err := m.index(key)
			start, end := value.Int(m.spans[n].start), value.Int(m.spans[n].end)
			return orError(map[string]value.Value{"start": start, "end": end, "span": value.NewTuple(start, end)}[name], err)
		}), nil
	}
	return nil, nil
}

// last returns the group that closed last, taken to be the outermost of those that end furthest.
func (m *match) last(byName bool) value.Value {
	best := 0
	for i := 1; i < len(m.spans); i++ {
		if m.spans[i].start >= 0 && (best == 0 || m.spans[i].end > m.spans[best].end || m.spans[i].start == m.spans[best].end) {
			best = i
		}
	}
	switch name := m.search.pattern.names[best]; {
	case best == 0 || byName && name == "":
		return value.None
	case byName:
		return value.S(name)
	}
	return value.Int(best)
}

func (m *match) pick(_ value.Thread, args value.Args) (value.Value, error) {
	picked := make([]value.Value, len(args.Positional))
	for i, key := range args.Positional {
		n, err := m.index(key)
		if err != nil {
			return nil, err
		}
		picked[i] = m.group(n, value.None)
	}
	switch len(picked) {
	case 0:
		return m.group(0, nil), nil
	case 1:
		return picked[0], nil
	}
	return value.NewTuple(picked...), nil
}

// templatePart is text of a replacement, and then a group unless that is -1.
type templatePart struct {
	text  string
	group int
}

var templateEscape = regexp.MustCompile(`(?s)\\(?:g<([^>]*)>|(0[0-7]{0,2}|[0-3][0-7]{2})|([1-9]\d?)|(.?))`)

func parseTemplate(template string, names []string) ([]templatePart, error) {
	var parts []templatePart
	end := 0
	for _, at := range templateEscape.FindAllStringIndex(template, -1) {
		g := templateEscape.FindStringSubmatch(template[at[0]:at[1]])
		part := templatePart{template[end:at[0]], -1}
		end = at[1]
		switch letter := g[4]; {
		case g[2] != "":
			part.text += string(codePoint(g[2], 8))
		case g[1]+g[3] != "":
			if part.group = groupIndex(names, g[1]+g[3]); part.group < 0 {
				return nil, patternError("the replacement refers to group %s, which the pattern does not have", g[1]+g[3])
			}
		case letter != "" && controlEscapes[rune(letter[0])] != 0:
			part.text += string(controlEscapes[rune(letter[0])])
		case letter == "" || letter[0]|0x20 >= 'a' && letter[0]|0x20 <= 'z':
			return nil, patternError("bad escape %s in the replacement", g[0])
		default:
			part.text += g[0]
		}
		parts = append(parts, part)
	}
	return append(parts, templatePart{template[end:], -1}), nil
}

func (m *match) expand(t value.Thread, out *strings.Builder, parts []templatePart) error {
	for _, part := range parts {
		text := part.text
		if part.group >= 0 {
			text += value.Str(m.group(part.group, value.S("")))
		}
		if err := value.Reserve(t, len(text)+1, 1); err != nil {
			return err
		}
		out.WriteString(text)
	}
	return nil
}

func (m *match) expandTemplate(t value.Thread, args value.Args) (value.Value, error) {
	var template string
	if err := value.Unpack("expand", args, "template", &template); err != nil {
		return nil, err
	}
	parts, err := parseTemplate(template, m.search.pattern.names)
	var out strings.Builder
	if err == nil {
		err = m.expand(t, &out, parts)
	}
	return orError(value.S(out.String()), err)
}
