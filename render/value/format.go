package value

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

// formatMethod is str.format and str.format_map.
func formatMethod(t Thread, name string, recv Value, args Args) (Value, error) {
	f := formatter{t: t, args: args}
	if name == "format_map" {
		if err := Unpack(name, args, "mapping", &f.mapping); err != nil {
			return nil, err
		}
		f.args = Args{}
	}
	_, f.escapes = recv.(Markup)
	return f.expand(recv, 0)
}

// fieldRoom is how much longer than its format a result is expected to be.
const fieldRoom = 32

type formatter struct {
	t       Thread
	args    Args
	mapping Value
	escapes bool
	// automatic counts the fields without a number, which exclude numbered ones.
	automatic int
	numbered  bool
}

func (f *formatter) expand(format Value, depth int) (Value, error) {
	if depth > 1 {
		return nil, valueErrorf("the format's fields are nested too deeply")
	}
	s, doubt, _ := show(f.t, format)
	w := fieldWriter{NewWriter(f.t), f.escapes}
	w.Doubt(doubt)
	w.Grow(len(s.Text) + fieldRoom)
	w.Fail(scan(f.t, s.Text))
	done := 0
	for from := 0; w.err == nil; {
		at := strings.IndexAny(s.Text[from:], "{}")
		if at < 0 {
			break
		}
		at += from
		switch from = at + 1; {
		case s.inPlaceholder(at, from):
			continue
		case from < len(s.Text) && s.Text[from] == s.Text[at]:
			w.Write(s.Sub(done, from))
			from++
		case s.Text[at] == '}':
			return nil, valueErrorf("single '}' in a format string; write '}}' for the character itself")
		default:
			w.Write(s.Sub(done, at))
			rest, err := f.field(&w, s.Text[from:], depth)
			w.Fail(cmp.Or(err, Work(f.t, 8)))
			from = len(s.Text) - len(rest)
		}
		done = from
	}
	w.Write(s.Sub(done, len(s.Text)))
	return w.Value()
}

var errOpenField = valueErrorf("a '{' in a format string is not closed properly; write '{{' for the character itself")

// field writes the field that starts the text, and returns what follows its closing brace.
func (f *formatter) field(w *fieldWriter, text string, depth int) (rest string, err error) {
	inBrackets := false
	end := strings.IndexFunc(text, func(r rune) bool {
		inBrackets = r == '[' || inBrackets && r != ']'
		return !inBrackets && strings.ContainsRune("{}:!", r)
	})
	if end < 0 {
		return "", errOpenField
	}
	v, err := f.lookUp(text[:end])
	if rest = text[end:]; err == nil && rest[0] == '!' {
		verb, size := utf8.DecodeRuneInString(rest[1:])
		rest = rest[1+size:]
		v, err = conversion(f.t, v, verb)
	}
	if err != nil || rest == "" || rest[0] != ':' && rest[0] != '}' {
		return "", cmp.Or(err, errOpenField)
	}
	rest = strings.TrimPrefix(rest, ":")
	open := 1
	end = strings.IndexFunc(rest, func(r rune) bool {
		switch r {
		case '{':
			open++
		case '}':
			open--
		}
		return open == 0
	})
	if end < 0 {
		return "", errOpenField
	}
	layout := rest[:end]
	if strings.Contains(layout, "{") {
		expanded, err := f.expand(S(layout), depth+1)
		if err != nil {
			return "", err
		}
		if u, ok := expanded.(*Unknown); ok {
			v = u.Opaque(f.t)
		}
		layout = Str(expanded)
	}
	return rest[end+1:], w.format(v, layout)
}

// lookUp finds the value of a field's name, such as `0`, `row.name` or `row[name]`.
func (f *formatter) lookUp(name string) (Value, error) {
	if name == "" {
		if f.automatic++; !f.numbered {
			return f.argument(Int(f.automatic - 1))
		}
	} else if _, ok := fieldKey(name).(Int); ok {
		f.numbered = true
	}
	if f.numbered && f.automatic > 0 {
		return nil, valueErrorf("a format string cannot mix numbered fields with automatic ones")
	}
	cut := func(text string) (string, string) {
		if at := strings.IndexAny(text, ".["); at >= 0 {
			return text[:at], text[at:]
		}
		return text, ""
	}
	first, path := cut(name)
	v, err := f.argument(fieldKey(first))
	for err == nil && path != "" {
		var part string
		switch path[0] {
		case '.':
			part, path = cut(path[1:])
			v, err = GetAttr(f.t, v, part)
		case '[':
			part, path, _ = strings.Cut(path[1:], "]")
			v, err = GetItem(f.t, v, fieldKey(part))
		}
		if part == "" {
			return nil, valueErrorf("the format field %s is not a name followed by attributes and items", quote(name))
		}
	}
	return v, err
}

func fieldKey(text string) Value {
	if n, rest := cutNumber(text); n >= 0 && rest == "" {
		return Int(n)
	}
	return S(text)
}

func (f *formatter) argument(key Value) (v Value, err error) {
	i, positional := key.(Int)
	switch {
	case positional && int(i) >= len(f.args.Positional):
		return nil, Errorf("IndexError", "the format string needs argument %d, counting from 0, but got %d in all", i, len(f.args.Positional))
	case positional:
		return f.args.Positional[i], nil
	case f.mapping != nil:
		v, err = item(f.t, f.mapping, key)
	default:
		v = f.args.Get(-1, Str(key))
	}
	if v == nil {
		return nil, cmp.Or(err, missingKey(key))
	}
	return v, nil
}

// conversion is str(), repr() or ascii(), by its letter.
func conversion(t Thread, v Value, verb rune) (Value, error) {
	if verb == 's' {
		return Stringify(t, v)
	}
	if verb != 'r' && verb != 'a' {
		return nil, valueErrorf("unknown conversion %s in a format string", quote(string(verb)))
	}
	s, u, err := showRepr(t, v)
	if verb == 'a' && err == nil {
		s, err = Rewrite(t, s, func(text string) string {
			var out []byte
			for _, r := range text {
				if r < utf8.RuneSelf {
					out = append(out, byte(r))
				} else {
					out = appendCodePoint(out, r)
				}
			}
			return string(out)
		})
	}
	return withUnknown(s, u), err
}

// Format is Python's format(v, layout).
func Format(t Thread, v Value, layout string) (Value, error) {
	w := fieldWriter{Writer: NewWriter(t)}
	w.Fail(w.format(v, layout))
	return w.Value()
}
