package syntax

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/value"
)

// Mapped returns what the data prints, with its provenance in the file.
func (d *Data) Mapped(f *source.File) sourcemap.Text {
	w := decoder{text: f.Text, file: f}
	_ = w.decode(d.Span, false) // only an escape can be wrong
	return w.out.Text()
}

// Mapped returns the string's value, with its provenance in the file.
func (s *String) Mapped(f *source.File) sourcemap.Text {
	w := decoder{text: f.Text, file: f}
	for start := s.Start; start < s.End; {
		end := stringEnd(f.Text[:s.End], start)
		if end < 0 || w.decode(source.Span{Start: start + 1, End: end - 1}, true) != nil {
			return sourcemap.Text{String: s.Value}
		}
		start = skipSpace(f.Text, end)
	}
	return w.out.Text()
}

// decodeText returns the span's text with LF for every line end and, if asked, its escapes resolved.
func decodeText(text string, span source.Span, escapes bool) (string, error) {
	plain := text[span.Start:span.End]
	if strings.IndexByte(plain, '\r') < 0 && (!escapes || strings.IndexByte(plain, '\\') < 0) {
		return plain, nil
	}
	w := decoder{text: text}
	w.out.Grow(len(plain))
	err := w.decode(span, escapes)
	return w.out.Text().String, err
}

// decoder turns template text into what it stands for. With a file, it keeps the provenance.
type decoder struct {
	text string
	file *source.File
	out  sourcemap.Builder
}

func (w *decoder) write(text string, kind sourcemap.Kind, start, end int) {
	if w.file == nil {
		w.out.WriteString(text)
		return
	}
	w.out.Write(text, sourcemap.Segment{Kind: kind, From: w.file.At(source.Span{Start: start, End: end})})
}

func (w *decoder) decode(span source.Span, escapes bool) error {
	special := "\r"
	if escapes {
		special = "\r\\"
	}
	text := w.text[:span.End]
	for i := span.Start; i < len(text); {
		n := strings.IndexAny(text[i:], special)
		if n < 0 {
			n = len(text) - i
		}
		w.write(text[i:i+n], sourcemap.Literal, i, i+n)
		switch i += n; byteAt(text, i) {
		case '\r':
			if byteAt(text, i+1) != '\n' {
				w.write("\n", sourcemap.Computed, i, i+1)
			}
			i++
		case '\\':
			meant, size, err := unescape(text[i:])
			if err != nil {
				return err
			}
			w.write(meant, sourcemap.Computed, i, i+size)
			i += size
		}
	}
	return nil
}

// unescape reads the escape at the start of text as Python does, and returns its meaning and length.
func unescape(text string) (meant string, size int, err error) {
	c := byteAt(text, 1)
	if i := strings.IndexByte(`\'"abfnrtv`, c); i >= 0 {
		return "\\'\"\a\b\f\n\r\t\v"[i : i+1], 2, nil
	}
	switch {
	case strings.HasPrefix(text[1:], "\r\n"):
		return "", 3, nil
	case c == '\n' || c == '\r':
		return "", 2, nil
	case '0' <= c && c <= '7':
		var r rune
		for size = 1; size < 4 && '0' <= byteAt(text, size) && text[size] <= '7'; size++ {
			r = r*8 + rune(text[size]-'0')
		}
		return string(r), size, nil
	case c == 'x' || c == 'u' || c == 'U':
		digits := 2 << strings.IndexByte("xuU", c)
		size = min(2+digits, len(text))
		n, err := strconv.ParseUint(text[2:size], 16, 32)
		if err != nil || size < 2+digits || n > unicode.MaxRune {
			return "", 0, fmt.Errorf(`\%c must be followed by the %d hexadecimal digits of a character: write \\ for a backslash`, c, digits)
		}
		return string(rune(n)), size, nil
	case c == 'N':
		return "", 0, errors.New(`\N{name} is not supported: write the character itself, or \\ for a backslash`)
	case c >= utf8.RuneSelf:
		// Jinja spells such a character as an escape first, whose backslash pairs with this one.
		r, n := utf8.DecodeRuneInString(text[1:])
		format := `\U%08x`
		if r <= 0xff {
			format = `\x%02x`
		} else if r <= 0xffff {
			format = `\u%04x`
		}
		return fmt.Sprintf(format, r), 1 + n, nil
	}
	return `\`, 1, nil
}

// number returns the value of a token that numberEnd has found, or nil if it is too long.
func number(text string) value.Value {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return value.Int(n)
	}
	text = strings.ReplaceAll(text, "_", "")
	if strings.ContainsAny(text, ".eE") && !strings.ContainsAny(text, "xX") {
		f, _ := strconv.ParseFloat(text, 64) // out of range is infinite, as in Python
		return value.Float(f)
	}
	if len(text) > value.MaxDigits {
		return nil
	}
	n, _ := new(big.Int).SetString(text, 0)
	return value.NewBigInt(n)
}
