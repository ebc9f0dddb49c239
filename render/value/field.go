package value

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"
)

// fieldWriter lays out single values for both ways of formatting.
type fieldWriter struct {
	Writer
	// escapes is set when the format is a Markup.
	escapes bool
}

// spec is how to lay out one value.
type spec struct {
	fill  string
	align byte
	// sign is what a number that is not negative starts with.
	sign         string
	alternate    bool
	unsignedZero bool
	width        int
	grouping     string
	// precision is -1 when it is not given.
	precision int
	verb      rune
}

// cutNumber reads leading digits. It returns -1 if there are none.
func cutNumber(text string) (n int, rest string) {
	rest = strings.TrimLeft(text, "0123456789")
	if len(rest) == len(text) {
		return -1, rest
	}
	n, _ = strconv.Atoi(text[:len(text)-len(rest)]) // Too large a number becomes the largest.
	return n, rest
}

// parseSpec reads Python's format specification.
func parseSpec(text string, numeric bool) (f spec, signed, ok bool) {
	take := func(choices string) (taken string) {
		if text != "" && strings.Contains(choices, text[:1]) {
			taken, text = text[:1], text[1:]
		}
		return taken
	}
	if _, size := utf8.DecodeRuneInString(text); size < len(text) && strings.Contains("<>=^", text[size:size+1]) {
		f.fill, text = text[:size], text[size:]
	}
	align, sign := take("<>=^"), take("+- ")
	f.sign, f.unsignedZero, f.alternate = strings.Trim(sign, "-"), take("z") != "", take("#") != ""
	if f.fill == "" {
		if f.fill = take("0"); f.fill != "" && numeric {
			align = cmp.Or(align, "=")
		}
	}
	if numeric {
		align = cmp.Or(align, ">")
	}
	f.fill, f.align, f.precision = cmp.Or(f.fill, " "), cmp.Or(align, "<")[0], -1
	f.width, text = cutNumber(text)
	f.grouping = take(",_")
	if take(".") != "" {
		if f.precision, text = cutNumber(text); f.precision < 0 {
			return f, false, false
		}
	}
	for _, r := range text {
		f.verb = r
	}
	return f, sign != "", utf8.RuneCountInString(text) <= 1
}

// format is Python's format().
func (w *fieldWriter) format(v Value, layout string) error {
	_, safe := v.(Markup)
	switch {
	case w.escapes && safe && layout != "":
		return valueErrorf("escaped text takes no format specification")
	case w.escapes && !safe:
		made, err := Format(w.t, v, layout)
		if err == nil {
			made, err = Escape(w.t, made)
		}
		w.Print(made)
		return err
	case layout == "" || IsUnknown(v):
		w.Print(v)
		return nil
	}
	if host, ok := v.(Formattable); ok {
		text, err := host.Format(layout)
		w.WriteString(text)
		return err
	}
	f, signed, ok := parseSpec(layout, isNumber(v))
	_, isFloat := v.(Float)
	is := func(verbs string) bool { return strings.ContainsRune(verbs, f.verb) }
	switch {
	case !ok, f.grouping != "" && (is("nsc") || f.grouping == "," && is("boxX")):
	case isFloat && is("\x00n"), isNumber(v) && is("eEfFgG%"):
		x, err := toFloat(v)
		return cmp.Or(err, w.float(x, f))
	case f.unsignedZero || isFloat:
	case isText(v):
		if is("\x00s") && !signed && !f.alternate && f.align != '=' && f.grouping == "" {
			w.padded(v, f)
			return nil
		}
	case !isNumber(v) || f.precision >= 0:
	case is("\x00dnboxX"):
		return w.integer(v, f)
	case is("c") && !signed && !f.alternate:
		text, err := character(v)
		w.padded(S(text), f)
		return err
	}
	return valueErrorf("the format %s does not apply to a value of type '%s'", quote(layout), v.Type())
}

// padded writes the str() of a value, cut to the precision and filled to the width.
func (w *fieldWriter) padded(v Value, f spec) {
	s, u, err := show(w.t, v)
	w.Fail(err)
	w.Doubt(u)
	if u != nil || f.width <= 0 && f.precision < 0 {
		w.Write(s)
		return
	}
	w.Fail(scan(w.t, s.Text))
	if n := utf8.RuneCountInString(s.Text); f.precision >= 0 && f.precision < n {
		s = s.Sub(0, byteOffset(s.Text, f.precision, n))
	}
	w.aligned("", s, f)
}

// aligned fills a field to its width. The lead is a number's sign and prefix.
func (w *fieldWriter) aligned(lead string, s String, f spec) {
	room := max(f.width-len(lead)-utf8.RuneCountInString(s.Text), 0)
	var before, inside int
	switch f.align {
	case '>':
		before = room
	case '^':
		before = room / 2
	case '=':
		inside = room
	}
	w.Repeat(f.fill, before)
	w.WriteString(lead)
	w.Repeat(f.fill, inside)
	w.Write(s)
	w.Repeat(f.fill, room-before-inside)
}

// number writes a number from its parts. Only the digits are grouped, and zeros that fill the field with them.
func (w *fieldWriter) number(negative bool, prefix, digits, tail string, f spec) {
	lead := f.sign + prefix
	if negative {
		lead = "-" + prefix
	}
	if f.grouping != "" && digits != "" {
		size, least := 3, 0
		if strings.ContainsRune("boxX", f.verb) {
			size = 4
		}
		if f.fill == "0" && f.align == '=' {
			least = f.width - len(lead) - len(tail)
		}
		if w.Fail(Reserve(w.t, least, 2)); w.err != nil {
			return
		}
		count := max(len(digits), least-(least-1)/(size+1))
		digits = strings.Repeat("0", count-len(digits)) + digits
		var grouped []byte
		for i := range count {
			if i > 0 && (count-i)%size == 0 {
				grouped = append(grouped, f.grouping...)
			}
			grouped = append(grouped, digits[i])
		}
		digits = string(grouped)
	}
	text := digits + tail
	if strings.ContainsRune("XEFG", f.verb) {
		lead, text = strings.ToUpper(lead), strings.ToUpper(text)
	}
	w.aligned(lead, S(text), f)
}

// integer takes the precision for the least number of digits.
func (w *fieldWriter) integer(v Value, f spec) error {
	if _, small := v.(Int); small && f.verb == 'd' && f.width <= 0 && f.precision < 0 && f.sign+f.grouping == "" {
		w.Print(v)
		return nil
	}
	n, _ := AsBig(v)
	base, prefix := 10, ""
	if i := strings.IndexRune("boxX", f.verb); i >= 0 {
		if base = [...]int{2, 8, 16, 16}[i]; f.alternate {
			prefix = "0" + string(f.verb)
		}
	}
	if err := cmp.Or(Reserve(w.t, f.precision, 1), Work(w.t, n.BitLen()/16)); err != nil {
		return err
	}
	digits := new(big.Int).Abs(n).Text(base)
	if base == 10 && len(digits) > MaxDigits {
		return errManyDigits
	}
	w.number(n.Sign() < 0, prefix, strings.Repeat("0", max(f.precision-len(digits), 0))+digits, "", f)
	return nil
}

var errManyDigits = valueErrorf("an integer of more than %d digits cannot be printed", MaxDigits)

func (w *fieldWriter) float(x float64, f spec) error {
	if err := Reserve(w.t, f.precision, 2); err != nil {
		return err
	}
	suffix := ""
	if f.verb == '%' {
		x, suffix = x*100, "%"
	}
	text, negative := floatRepr(math.Abs(x)), math.Signbit(x) && x == x
	if math.IsInf(x, 0) || x != x {
		w.number(negative, "", "", text+suffix, f)
		return nil
	}
	precision := f.precision
	if precision < 0 {
		precision = 6
	}
	switch f.verb {
	case 'e', 'E':
		text = strconv.FormatFloat(math.Abs(x), 'e', precision, 64)
	case 'f', 'F', '%':
		text = strconv.FormatFloat(math.Abs(x), 'f', precision, 64)
	default:
		if f.verb != 0 || f.precision >= 0 {
			text = significant(math.Abs(x), max(precision, 1), f)
		}
	}
	tail := strings.TrimLeft(text, "0123456789")
	digits := text[:len(text)-len(tail)]
	if f.alternate && !strings.HasPrefix(tail, ".") {
		tail = "." + tail
	}
	if f.unsignedZero && strings.Trim(text, "0.e+") == "" {
		negative = false
	}
	w.number(negative, "", digits, tail+suffix, f)
	return nil
}

// significant prints so many digits, with an exponent only where the number is very small or has more.
func significant(x float64, digits int, f spec) string {
	text, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', digits-1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	// Without a verb, a plain number always has a decimal, which counts as a digit.
	pointed := f.verb == 0
	if exponent = "e" + exponent; -4 <= power && power < digits && (!pointed || power < digits-1) {
		text, exponent = strconv.FormatFloat(x, 'f', digits-1-power, 64), ""
	}
	if !f.alternate && strings.Contains(text, ".") {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	if pointed && exponent == "" && !strings.Contains(text, ".") {
		text += ".0"
	}
	return text + exponent
}
