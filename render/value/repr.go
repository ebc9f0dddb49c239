package value

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"dbtls/render/sourcemap"
)

// maxRepr bounds the text of one container, whose shared parts can make it exponentially long.
const maxRepr = 64 << 20

// Str is Python's str(). The text of a container is cut short at 64 MB.
func Str(v Value) string {
	if text, ok := scalarText(v); ok {
		return text
	}
	return Repr(v)
}

// Repr is Python's repr(). The text of a container is cut short at 64 MB.
func Repr(v Value) string { return Abbreviate(v, maxRepr) }

// Abbreviate is Repr that stops after about limit bytes, and then ends in "...".
func Abbreviate(v Value, limit int) string {
	p := printer{limit: limit}
	if p.repr(v); p.cut {
		return string(p.text) + "..."
	}
	return string(p.text)
}

// ToString is Str with provenance, in which unknown parts are Placeholder segments.
// A value too large to print uses up the thread's budget.
func ToString(t Thread, v Value) String {
	s, _, _ := show(t, v)
	return s
}

// Stringify is Python's str() as a value: a String, or an Unknown if v holds one.
func Stringify(t Thread, v Value) (Value, error) {
	if _, ok := v.(String); ok {
		return v, nil
	}
	s, u, err := show(t, v)
	return withUnknown(s, u), err
}

// withUnknown returns s, as an Unknown if it has parts that follow from u.
func withUnknown(s String, u *Unknown) Value {
	if u != nil {
		return &Unknown{Shown: s, Reason: u.Reason}
	}
	return s
}

// show returns the str() of v, and the first unknown in it.
func show(t Thread, v Value) (String, *Unknown, error) {
	switch v := v.(type) {
	case String:
		return v, nil, nil
	case Markup:
		return v.String, nil, nil
	case *Unknown:
		return v.Shown, v, nil
	case *BigInt:
		return showRepr(t, v)
	case Partial:
		if u := v.Unknown(); u != nil {
			return u.Shown, u, nil
		}
	}
	if text, ok := scalarText(v); ok {
		return S(text), nil, nil
	}
	return showRepr(t, v)
}

func showRepr(t Thread, v Value) (String, *Unknown, error) {
	p := printer{t: t, limit: maxRepr}
	if p.repr(v); p.err == nil {
		p.err = Work(t, len(p.text)-p.charged)
	}
	s := S(string(p.text))
	if segments := p.placeholders; segments != nil {
		s.Map = &segments
	}
	if p.cut && p.err == nil {
		p.err = Reserve(t, math.MaxInt, 1)
	}
	return s, p.unknown, p.err
}

// scalarText returns the str() of a value that is not printed by way of its repr.
func scalarText(v Value) (string, bool) {
	switch v := v.(type) {
	case String:
		return v.Text, true
	case Int:
		return strconv.FormatInt(int64(v), 10), true
	case Bool:
		if v {
			return "True", true
		}
		return "False", true
	case NoneType:
		return "None", true
	case Float:
		return floatRepr(float64(v)), true
	case *Undefined, nil:
		return "", true
	case Markup:
		return v.Text, true
	case *Unknown:
		return v.Shown.Text, true
	case *BigInt:
		return v.Big().String(), true
	case Printable:
		return v.Str(), true
	}
	return "", false
}

type printer struct {
	t       Thread
	text    []byte
	limit   int
	charged int
	cut     bool
	err     error
	depth   int
	// The containers that are being printed: the outermost in an array, which is quicker, and the rest in a map.
	outer        [16]Value
	inner        map[Value]bool
	unknown      *Unknown
	placeholders []sourcemap.Segment
}

func (p *printer) write(text string) {
	if p.cut {
		return
	}
	if room := p.limit - len(p.text); len(text) > room {
		text, p.cut = strings.ToValidUTF8(text[:room], ""), true
	}
	const chunk = 4096
	if due := len(p.text) + len(text) - p.charged; due > chunk {
		p.charged += due
		if p.err = cmp.Or(Reserve(p.t, due, 1), Work(p.t, due)); p.err != nil {
			p.cut = true
			return
		}
	}
	p.text = append(p.text, text...)
}

func (p *printer) repr(v Value) {
	switch v := v.(type) {
	case String:
		p.write(quote(v.Text[:min(len(v.Text), p.limit)]))
	case Markup:
		p.write("Markup(" + quote(v.Text) + ")")
	case Bytes:
		p.write(quoteBytes(v))
	case *BigInt:
		text := v.Big().String()
		if p.write(text); p.err == nil && p.t != nil && len(strings.TrimPrefix(text, "-")) > MaxDigits {
			p.cut, p.err = true, errManyDigits
		}
	case *Undefined:
		p.write("Undefined")
	case *Unknown:
		p.placeholder(v.Shown.Text, v)
	case *List:
		p.items(v, "[", v.Items, "]")
	case *Tuple:
		if len(v.Items) == 1 {
			p.items(v, "(", v.Items, ",)")
		} else {
			p.items(v, "(", v.Items, ")")
		}
	case *NamedTuple:
		p.repr(&v.Tuple)
	case *Dict:
		p.dict(v)
	case *View:
		p.items(v, v.Type()+"([", v.elements(), "])")
	case *Set:
		if v.showOrder(p.t); v.Len() == 0 {
			p.write("set()")
		} else {
			p.items(v, "{", v.Members(), "}")
		}
	case *Range:
		if v.Step == 1 {
			p.write(fmt.Sprintf("range(%d, %d)", v.Start, v.Stop))
		} else {
			p.write(fmt.Sprintf("range(%d, %d, %d)", v.Start, v.Stop, v.Step))
		}
	case *Namespace:
		p.write("<Namespace ")
		p.dict(&v.Attrs)
		p.write(">")
	case Printable:
		if u := FindUnknown(v); u != nil {
			p.placeholder(v.Repr(), u)
		} else {
			p.write(v.Repr())
		}
	default:
		if text, ok := scalarText(v); ok {
			p.write(text)
		} else {
			p.address(v)
		}
	}
}

// address prints an object that Python prints with its place in memory.
func (p *printer) address(v Value) {
	text := "<" + v.Type() + " object>"
	reason := "Python prints this " + v.Type() + " object with its memory address"
	switch v := v.(type) {
	case *Func:
		text, reason = "<function "+v.Name+">", "the function "+v.Name+" is printed, not called; add () to call it"
	case *Generator:
		reason += "; apply `| list` or `| join` to print its items"
	}
	if p.t == nil {
		p.write(text)
		return
	}
	p.placeholder(text, p.t.Unknown(text, reason))
}

func (p *printer) placeholder(text string, u *Unknown) {
	start := len(p.text)
	if p.write(text); len(p.text) > start {
		p.placeholders = append(p.placeholders, placeholderAt(p.t, start, len(p.text)))
	}
	if p.unknown == nil {
		p.unknown = u
	}
}

// enter reports whether to print a container's items: not if it is inside itself.
func (p *printer) enter(v Value) bool {
	if p.depth > maxDepth && !p.cut {
		p.cut, p.err = true, errTooDeep
	}
	switch {
	case p.cut || slices.Contains(p.outer[:min(p.depth, len(p.outer))], v) || p.inner[v]:
		p.write("...")
		return false
	case p.depth < len(p.outer):
		p.outer[p.depth] = v
	case p.inner == nil:
		p.inner = map[Value]bool{v: true}
	default:
		p.inner[v] = true
	}
	p.depth++
	return true
}

func (p *printer) leave(v Value) {
	p.depth--
	delete(p.inner, v)
}

func (p *printer) items(owner Value, open string, items []Value, end string) {
	p.write(open)
	if p.enter(owner) {
		for i := 0; i < len(items) && !p.cut; i++ {
			if i > 0 {
				p.write(", ")
			}
			p.repr(items[i])
		}
		p.leave(owner)
	} else {
		end = strings.TrimPrefix(end, ",")
	}
	p.write(end)
}

func (p *printer) dict(d *Dict) {
	p.write("{")
	if p.enter(d) {
		separator := ""
		for key, item := range d.All() {
			p.write(separator)
			p.repr(key)
			p.write(": ")
			if p.repr(item); p.cut {
				break
			}
			separator = ", "
		}
		p.leave(d)
	}
	p.write("}")
}

// floatRepr is the shortest text that reads back as f, laid out as Python does.
func floatRepr(f float64) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	case f != 0 && (size < 1e-4 || size >= 1e16):
		return strconv.FormatFloat(f, 'e', -1, 64)
	}
	text := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

// quote is the repr of a str.
func quote(text string) string {
	mark := quoteMark(text)
	out := append(make([]byte, 0, len(text)+2), mark)
	for _, r := range text {
		out = appendEscaped(out, r, mark, unicode.IsPrint(r))
	}
	return string(append(out, mark))
}

func quoteBytes(b Bytes) string {
	mark := quoteMark(string(b))
	out := []byte{'b', mark}
	for _, c := range []byte(b) {
		out = appendEscaped(out, rune(c), mark, ' ' <= c && c <= '~')
	}
	return string(append(out, mark))
}

func quoteMark(text string) byte {
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		return '"'
	}
	return '\''
}

func appendEscaped(out []byte, r rune, mark byte, printable bool) []byte {
	switch {
	case r == rune(mark) || r == '\\':
		return append(out, '\\', byte(r))
	case printable:
		return utf8.AppendRune(out, r)
	case r == '\n':
		return append(out, `\n`...)
	case r == '\r':
		return append(out, `\r`...)
	case r == '\t':
		return append(out, `\t`...)
	}
	return appendCodePoint(out, r)
}

func appendCodePoint(out []byte, r rune) []byte {
	switch {
	case r < 0x100:
		return fmt.Appendf(out, `\x%02x`, r)
	case r < 0x10000:
		return fmt.Appendf(out, `\u%04x`, r)
	}
	return fmt.Appendf(out, `\U%08x`, r)
}
