package pymodules

import (
	"math"
	"strings"

	"dbtls/render/value"
)

// Re returns modules.re. Its flags are plain integers.
func Re() value.Value {
	functions := map[string]body{
		"escape": escapePattern,
		"purge":  func(value.Thread, value.Args) (value.Value, error) { return value.None, nil },
		"compile": func(_ value.Thread, args value.Args) (value.Value, error) {
			var source value.Value
			var flags int
			if err := value.Unpack("compile", args, "pattern", &source, "flags?", &flags); err != nil {
				return nil, err
			}
			return orError(compile(source, flags))
		},
	}
	for name := range operations {
		functions[name] = operation(name, nil)
	}
	constants := map[string]value.Value{"NOFLAG": value.Int(0)}
	for _, f := range flagNames {
		constants[f.short], constants[f.long] = value.Int(f.bit), value.Int(f.bit)
	}
	return module(functions, constants)
}

var flagNames = []struct {
	short, long string
	bit         int
}{
	{"I", "IGNORECASE", flagIgnoreCase}, {"L", "LOCALE", flagLocale}, {"M", "MULTILINE", flagMultiline}, {"S", "DOTALL", flagDotAll},
	{"U", "UNICODE", flagUnicode}, {"X", "VERBOSE", flagVerbose}, {"A", "ASCII", flagASCII},
}

// search is one call of a function that applies a pattern to a text.
type search struct {
	t       value.Thread
	pattern *pattern
	subject string
	// text is the subject up to endpos, and pos is where the search starts. Both count characters.
	text []rune
	pos  int
	// limit is count or maxsplit.
	limit       int
	replacement value.Value
}

var operations = map[string]func(s *search) (value.Value, error){
	"search":    func(s *search) (value.Value, error) { return s.first(anywhere) },
	"match":     func(s *search) (value.Value, error) { return s.first(atStart) },
	"fullmatch": func(s *search) (value.Value, error) { return s.first(whole) },
	"findall":   (*search).findAll,
	"split":     (*search).split,
	"finditer": func(s *search) (value.Value, error) {
		var last *match
		return value.NewGenerator("callable_iterator", func(t value.Thread) (v value.Value, err error) {
			s.t = t
			if last, err = s.after(last); last == nil {
				return nil, err
			}
			return last, nil
		}), nil
	},
	"sub": func(s *search) (value.Value, error) {
		text, _, err := s.substitute()
		return text, err
	},
	"subn": func(s *search) (value.Value, error) {
		text, count, err := s.substitute()
		return orError(value.NewTuple(text, value.Int(count)), err)
	},
}

// operation is a method of a compiled pattern or, without one, the function of the module.
func operation(name string, compiled *pattern) body {
	run := operations[name]
	return func(t value.Thread, args value.Args) (value.Value, error) {
		s, end, flags := &search{t: t, pattern: compiled}, math.MaxInt, 0
		var source value.Value
		params := []any{"string", &s.subject}
		switch {
		case name == "sub" || name == "subn":
			params = []any{"repl", &s.replacement, "string", &s.subject, "count?", &s.limit}
		case name == "split":
			params = append(params, "maxsplit?", &s.limit)
		case compiled != nil:
			params = append(params, "pos?", &s.pos, "endpos?", &end)
		}
		if compiled == nil {
			params = append(append([]any{"pattern", &source}, params...), "flags?", &flags)
		}
		err := value.Unpack(name, args, params...)
		if err == nil && compiled == nil {
			s.pattern, err = compile(source, flags)
		}
		if err == nil {
			err = value.Work(t, len(s.subject))
		}
		if err != nil {
			return nil, err
		}
		s.text = []rune(s.subject)
		s.pos = min(max(s.pos, 0), len(s.text))
		s.text = s.text[:min(max(end, 0), len(s.text))]
		return run(s)
	}
}

func (s *search) first(m mode) (value.Value, error) {
	found, err := s.find(m, s.pos)
	if found == nil {
		return orError(value.None, err)
	}
	return found, nil
}

// after returns the match that follows another, or the first after nil.
func (s *search) after(last *match) (*match, error) {
	switch {
	case last == nil:
		return s.find(anywhere, s.pos)
	case last.spans[0].start == last.spans[0].end:
		return s.find(advancing, last.spans[0].end)
	}
	return s.find(anywhere, last.spans[0].end)
}

// each visits the matches up to the limit with the text before each, and returns the text after the last.
func (s *search) each(visit func(before string, m *match) error) (rest string, err error) {
	var last *match
	end := 0
	for n := 0; s.limit == 0 || n < s.limit; n++ {
		if last, err = s.after(last); last == nil {
			break
		}
		if err = visit(string(s.text[end:last.spans[0].start]), last); err != nil {
			break
		}
		end = last.spans[0].end
	}
	return string(s.text[end:]), err
}

func (s *search) findAll() (value.Value, error) {
	list := value.NewList()
	_, err := s.each(func(_ string, m *match) error {
		if n := len(m.spans); n <= 2 {
			list.Items = append(list.Items, m.group(n-1, value.S("")))
		} else {
			list.Items = append(list.Items, value.NewTuple(m.groups(value.S(""))...))
		}
		return nil
	})
	return orError(list, err)
}

func (s *search) split() (value.Value, error) {
	list := value.NewList()
	rest, err := s.each(func(before string, m *match) error {
		list.Items = append(append(list.Items, value.S(before)), m.groups(value.None)...)
		return nil
	})
	list.Items = append(list.Items, value.S(rest))
	return orError(list, err)
}

func (s *search) substitute() (text value.Value, count int, err error) {
	var parts []templatePart
	template, isText := value.AsString(s.replacement)
	if isText {
		if parts, err = parseTemplate(template.Text, s.pattern.names); err != nil {
			return nil, 0, err
		}
	}
	var out strings.Builder
	var unknown *value.Unknown
	rest, err := s.each(func(before string, m *match) error {
		count++
		out.WriteString(before)
		if isText {
			return m.expand(s.t, &out, parts)
		}
		v, err := s.t.Call(s.replacement, value.Args{Positional: []value.Value{m}})
		if err != nil || v == value.None {
			return err
		}
		if u, ok := v.(*value.Unknown); ok {
			unknown, v = u, u.Shown
		}
		piece, ok := value.AsString(v)
		if !ok {
			return wrongType("the replacement", "a string", v)
		}
		out.WriteString(piece.Text)
		return value.Reserve(s.t, len(piece.Text), 1)
	})
	if err != nil {
		return nil, 0, err
	}
	if unknown != nil {
		return unknown.Opaque(s.t), count, nil
	}
	return value.S(out.String() + rest), count, nil
}

func escapePattern(_ value.Thread, args value.Args) (value.Value, error) {
	var text string
	if err := value.Unpack("escape", args, "pattern", &text); err != nil {
		return nil, err
	}
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune("#$&()*+-.?[\\]^{|}~ \t\n\v\f\r", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return value.S(out.String()), nil
}
