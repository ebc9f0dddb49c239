package value

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

// percentFormat is Python's `format % values`.
func percentFormat(t Thread, format, values Value) (Value, error) {
	s, doubt, _ := show(t, format)
	_, escapes := format.(Markup)
	p := percent{fieldWriter: fieldWriter{NewWriter(t), escapes}, source: values, pending: []Value{values}}
	p.Doubt(doubt)
	p.Grow(len(s.Text) + fieldRoom)
	p.Fail(scan(t, s.Text))
	if tuple, ok := plain(values).(*Tuple); ok {
		p.pending = tuple.Items
	}
	done := 0
	for from := 0; p.err == nil; {
		at := strings.IndexByte(s.Text[from:], '%')
		if at < 0 {
			break
		}
		at += from
		if from = at + 1; s.inPlaceholder(at, from) {
			continue
		}
		p.Write(s.Sub(done, at))
		p.rest = s.Text[from:]
		p.Fail(cmp.Or(p.field(), Work(t, 8)))
		from = len(s.Text) - len(p.rest)
		done = from
	}
	p.Write(s.Sub(done, len(s.Text)))
	if len(p.pending) > 0 && !p.subscripted() {
		p.Fail(typeErrorf("not all arguments converted during string formatting"))
	}
	v, err := p.Value()
	return marked(format, v), err
}

type percent struct {
	fieldWriter
	source  Value
	pending []Value
	// unknownSize is the field's width or precision, if that is unknown.
	unknownSize *Unknown
	// rest is the format that is still to be read.
	rest string
}

// subscripted reports whether Python takes the right operand for a mapping, as it does even a list.
func (p *percent) subscripted() bool {
	switch plain(p.source).(type) {
	case *List, *Range, Bytes, *Undefined, *Unknown, HasItems:
		return true
	}
	return false
}

func (p *percent) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *percent) next() (Value, error) {
	if len(p.pending) == 0 {
		// An unknown may be a tuple of any length.
		if IsUnknown(p.source) {
			return p.source, nil
		}
		return nil, typeErrorf("not enough arguments for format string")
	}
	v := p.pending[0]
	p.pending = p.pending[1:]
	return v, nil
}

// key reads a name up to its closing bracket, and makes that item the next value.
func (p *percent) key() error {
	if !p.subscripted() {
		return typeErrorf("format requires a mapping")
	}
	depth := 1
	end := strings.IndexFunc(p.rest, func(r rune) bool {
		switch r {
		case '(':
			depth++
		case ')':
			depth--
		}
		return depth == 0
	})
	if end < 0 {
		return valueErrorf("incomplete format key")
	}
	key := S(p.rest[:end])
	v, err := item(p.t, p.source, key)
	if v == nil {
		return cmp.Or(err, missingKey(key))
	}
	p.pending, p.rest = []Value{v}, p.rest[end+1:]
	return nil
}

// number reads a width or a precision, which * takes from the values.
func (p *percent) number() (n int) {
	if !p.take("*") {
		n, p.rest = cutNumber(p.rest)
		return max(n, 0)
	}
	v, err := p.next()
	n, ok := AsInt(v)
	if u, unknown := v.(*Unknown); unknown {
		p.unknownSize = u
	} else if !ok {
		p.Fail(cmp.Or(err, typeErrorf("* wants int")))
	}
	return max(n, -maxSize-1)
}

func (p *percent) field() error {
	if p.take("%") {
		p.WriteString("%")
		return nil
	}
	if p.take("(") {
		if err := p.key(); err != nil {
			return err
		}
	}
	flags := p.rest[:len(p.rest)-len(strings.TrimLeft(p.rest, "-+ #0"))]
	p.rest = p.rest[len(flags):]
	has := func(flag string) bool { return strings.Contains(flags, flag) }
	f := spec{fill: " ", align: '>', width: p.number(), precision: -1, alternate: has("#")}
	if has("-") || f.width < 0 {
		f.align, f.width = '<', max(f.width, -f.width)
	}
	if has("+") {
		f.sign = "+"
	} else if has(" ") {
		f.sign = " "
	}
	if p.take(".") {
		f.precision = max(p.number(), 0)
	}
	_ = p.take("h") || p.take("l") || p.take("L")
	if p.rest == "" {
		return valueErrorf("incomplete format")
	}
	verb, size := utf8.DecodeRuneInString(p.rest)
	f.verb, p.rest = verb, p.rest[size:]
	v, err := p.next()
	if err != nil {
		return err
	}
	if p.unknownSize != nil {
		v, p.unknownSize = p.unknownSize.Opaque(p.t), nil
	}
	if has("0") && f.align == '>' && !strings.ContainsRune("srac", verb) {
		f.fill, f.align = "0", '='
	}
	return p.convert(v, f)
}

func (p *percent) convert(v Value, f spec) (err error) {
	switch {
	case IsUnknown(v):
		p.Print(v)
	case strings.ContainsRune("sra", f.verb):
		if f.verb != 's' {
			v, err = conversion(p.t, v, f.verb)
		}
		if p.escapes && err == nil {
			v, err = Escape(p.t, v)
		}
		p.padded(v, f)
	case p.escapes && strings.ContainsRune("coxX", f.verb):
		return typeErrorf("%%%c does not apply to escaped text", f.verb)
	case f.verb == 'c':
		if s, ok := AsString(v); !ok || utf8.RuneCountInString(s.Text) != 1 {
			s.Text, err = character(v)
			v = s
		}
		f.precision = -1
		p.padded(v, f)
	case !strings.ContainsRune("diuoxXeEfFgG", f.verb):
		return valueErrorf("unsupported format character %s", quote(string(f.verb)))
	case !p.escapes && (isText(v) || v.Type() == "bytes"), strings.ContainsRune("oxX", f.verb) && v.Type() != "int" && v.Type() != "bool":
		return typeErrorf("%%%c format does not take a %s", f.verb, v.Type())
	case strings.ContainsRune("diuoxX", f.verb):
		if v, err = ToInt(v); err == nil {
			err = p.integer(v, f)
		}
	default:
		var x float64
		if x, err = ToFloat(v); err == nil {
			err = p.float(x, f)
		}
	}
	return err
}
