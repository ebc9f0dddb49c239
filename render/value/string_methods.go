package value

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

func init() {
	stringMethods = map[string]method{
		"center":       onText(pad, 0),
		"count":        onText(search, 0),
		"encode":       onText(encode, takesNames),
		"endswith":     onText(hasAffix, 0),
		"expandtabs":   onText(expandTabs, takesNames),
		"find":         onText(search, 0),
		"format":       {formatMethod, seesUnknowns | takesNames | keepsText},
		"format_map":   {call: formatMethod},
		"index":        onText(search, 0),
		"join":         onText(join, seesUnknowns|keepsText),
		"ljust":        onText(pad, 0),
		"lstrip":       onText(strip, keepsText),
		"maketrans":    onText(makeTranslation, 0),
		"partition":    onText(partition, 0),
		"removeprefix": onText(removeAffix, 0),
		"removesuffix": onText(removeAffix, 0),
		"replace":      onText(replace, seesUnknowns|keepsText|takesNames),
		"rfind":        onText(search, 0),
		"rindex":       onText(search, 0),
		"rjust":        onText(pad, 0),
		"rpartition":   onText(partition, 0),
		"rsplit":       onText(split, takesNames),
		"rstrip":       onText(strip, keepsText),
		"split":        onText(split, takesNames),
		"splitlines":   onText(splitLines, takesNames),
		"startswith":   onText(hasAffix, 0),
		"strip":        onText(strip, keepsText),
		"translate":    onText(translate, 0),
		"zfill":        onText(zeroFill, 0),
	}
	for name, change := range map[string]func(string) string{
		"capitalize": capitalize, "casefold": casefold, "lower": Lower, "swapcase": swapcase, "title": title, "upper": Upper,
	} {
		traits := takesNothing
		// Where a word starts depends on the unknown parts.
		if name != "capitalize" && name != "title" {
			traits |= keepsText
		}
		stringMethods[name] = onText(func(t Thread, _ string, s String, _ Args) (Value, error) {
			return Rewrite(t, s, change)
		}, traits)
	}
	for name, is := range textTests {
		stringMethods[name] = onText(func(_ Thread, _ string, s String, _ Args) (Value, error) {
			return Bool(is(s.Text)), nil
		}, takesNothing)
	}
	markupMethods = methodsOfMarkup(stringMethods)
}

// onText makes a method of a function on the receiver's text. What it makes of an Unknown is unknown.
func onText(call func(t Thread, name string, s String, args Args) (Value, error), traits traits) method {
	return method{func(t Thread, name string, recv Value, args Args) (Value, error) {
		s, u, _ := show(t, recv)
		if err := Work(t, len(s.Text)/16); err != nil {
			return nil, err
		}
		v, err := call(t, name, s, args)
		if made, ok := v.(String); ok && u != nil {
			return withUnknown(made, u), err
		}
		return v, err
	}, traits}
}

func strip(t Thread, name string, s String, args Args) (Value, error) {
	drop := IsSpace
	if len(args.Positional) > 1 || len(args.Positional) == 1 && args.Positional[0] != None {
		var chars string
		if err := Unpack(name, args, "chars", &chars); err != nil {
			return nil, err
		}
		if err := Work(t, len(chars)/64*len(s.Text)); err != nil {
			return nil, err
		}
		drop = func(r rune) bool { return strings.ContainsRune(chars, r) }
	}
	start, end := 0, len(s.Text)
	if name != "rstrip" {
		start = end - len(strings.TrimLeftFunc(s.Text, drop))
	}
	if name != "lstrip" {
		end = start + len(strings.TrimRightFunc(s.Text[start:], drop))
	}
	return s.Sub(start, end), nil
}

// window returns the part of a text between optional bounds, and the number of characters before it.
// It returns -1 when the bounds cross.
func window(text string, lo, hi Value) (part string, skipped int, err error) {
	if lo == nil && hi == nil {
		return text, 0, nil
	}
	n := utf8.RuneCountInString(text)
	r, err := sliceIndexes(n, lo, hi, nil)
	if start, _ := sliceBound(lo, 0); err != nil || start > n || r.Start > r.Stop {
		return "", -1, err
	}
	return text[byteOffset(text, r.Start, n):byteOffset(text, r.Stop, n)], r.Start, nil
}

// search is count, find, index, rfind and rindex.
func search(_ Thread, name string, s String, args Args) (Value, error) {
	var sub string
	var lo, hi Value
	if err := Unpack(name, args, "sub", &sub, "start?", &lo, "end?", &hi); err != nil {
		return nil, err
	}
	part, skipped, err := window(s.Text, lo, hi)
	at := -1
	switch {
	case err != nil, skipped < 0 && name == "count":
		return Int(0), err
	case name == "count":
		return Int(strings.Count(part, sub)), nil
	case skipped < 0:
	case name[0] == 'r':
		at = strings.LastIndex(part, sub)
	default:
		at = strings.Index(part, sub)
	}
	if at >= 0 {
		return Int(skipped + utf8.RuneCountInString(part[:at])), nil
	}
	if strings.HasSuffix(name, "index") {
		return nil, valueErrorf("substring not found")
	}
	return Int(-1), nil
}

func hasAffix(t Thread, name string, s String, args Args) (Value, error) {
	var affix, lo, hi Value
	if err := Unpack(name, args, "affix", &affix, "start?", &lo, "end?", &hi); err != nil {
		return nil, err
	}
	part, skipped, err := window(s.Text, lo, hi)
	if err != nil {
		return nil, err
	}
	choices, has := args.Positional[:1], strings.HasSuffix
	if tuple, ok := plain(affix).(*Tuple); ok {
		choices = tuple.Items
	}
	if name == "startswith" {
		has = strings.HasPrefix
	}
	for _, choice := range choices {
		text, ok := AsString(choice)
		if u, unknown := choice.(*Unknown); unknown {
			return UnknownCall(t, name, args, u), nil
		}
		if !ok {
			return nil, typeErrorf("%s() takes a str or a tuple of str, not %s", name, choice.Type())
		}
		if skipped >= 0 && has(part, text.Text) {
			return Bool(true), nil
		}
	}
	return Bool(false), Work(t, len(choices))
}

func removeAffix(_ Thread, name string, s String, args Args) (Value, error) {
	var affix string
	err := Unpack(name, args, "affix", &affix)
	if name == "removesuffix" {
		return s.Sub(0, len(strings.TrimSuffix(s.Text, affix))), err
	}
	return s.Sub(len(s.Text)-len(strings.TrimPrefix(s.Text, affix)), len(s.Text)), err
}

func join(t Thread, name string, separator String, args Args) (Value, error) {
	var iterable Value
	if err := Unpack(name, args, "iterable", &iterable); err != nil {
		return nil, err
	}
	items, err := Elements(t, iterable)
	if err != nil {
		return nil, err
	}
	for i, item := range items {
		if _, ok := AsString(item); !ok && !IsUnknown(item) {
			return nil, typeErrorf("sequence item %d: expected str instance, %s found", i, item.Type())
		}
	}
	return Join(t, separator, items)
}

// Join puts the str() of a separator between the str() of each item.
func Join(t Thread, separator Value, items []Value) (Value, error) {
	between, doubt, err := show(t, separator)
	w := NewWriter(t)
	w.Fail(cmp.Or(err, Work(t, len(items))))
	size := 0
	for _, item := range items {
		if s, ok := item.(String); ok {
			size += len(s.Text) + len(between.Text)
		}
	}
	w.Grow(size)
	for i, item := range items {
		if i > 0 {
			w.Write(between)
			w.Doubt(doubt)
		}
		w.Print(item)
	}
	return w.Value()
}

func replace(t Thread, name string, s String, args Args) (Value, error) {
	var replacement Value
	var old string
	count := -1
	if u := FirstUnknown(args.Get(0, ""), args.Get(2, "count")); u != nil {
		return UnknownCall(t, name, args, u), nil
	}
	if len(args.Positional) < 2 {
		return nil, typeErrorf("replace() takes at least 2 positional arguments, but got %d", len(args.Positional))
	}
	if err := Unpack(name, args, "old", &old, "new", &replacement, "count?", &count); err != nil {
		return nil, err
	}
	if !isText(replacement) && !IsUnknown(replacement) {
		return nil, typeErrorf("replace() argument 'new' must be str, not %s", replacement.Type())
	}
	if !strings.Contains(s.Text, old) {
		return s, nil
	}
	w := NewWriter(t)
	w.Grow(len(s.Text))
	done := 0
	for from := 0; count != 0 && from <= len(s.Text) && w.err == nil; {
		at := strings.Index(s.Text[from:], old)
		if at < 0 {
			break
		}
		at += from
		if from = at + len(old); !s.inPlaceholder(at, from) {
			w.Write(s.Sub(done, at))
			w.Print(replacement)
			done, count = from, max(count-1, -1)
		}
		if w.Fail(Work(t, 8)); old == "" {
			_, size := utf8.DecodeRuneInString(s.Text[from:])
			from += max(size, 1)
		}
	}
	w.Write(s.Sub(done, len(s.Text)))
	return w.Value()
}

func partition(_ Thread, name string, s String, args Args) (Value, error) {
	var separator String
	if err := Unpack(name, args, "sep", &separator); err != nil {
		return nil, err
	}
	if separator.Text == "" {
		return nil, valueErrorf("empty separator")
	}
	at := strings.Index(s.Text, separator.Text)
	switch {
	case at < 0 && name == "partition":
		return NewTuple(s, S(""), S("")), nil
	case at < 0:
		return NewTuple(S(""), S(""), s), nil
	case name == "rpartition":
		at = strings.LastIndex(s.Text, separator.Text)
	}
	return NewTuple(s.Sub(0, at), args.Positional[0], s.Sub(at+len(separator.Text), len(s.Text))), nil
}

// split is split and rsplit. Each cut takes one piece off an end of the span that is left.
func split(t Thread, name string, s String, args Args) (Value, error) {
	var sep Value
	limit := -1
	if err := Unpack(name, args, "sep??", &sep, "maxsplit?", &limit); err != nil {
		return nil, err
	}
	separator, ok := AsString(sep)
	if sep != nil && !ok {
		return nil, typeErrorf("%s() argument 'sep' must be str or None, not %s", name, sep.Type())
	}
	if ok && separator.Text == "" {
		return nil, valueErrorf("empty separator")
	}
	var pieces []Value
	start, end, width, backward := 0, len(s.Text), len(separator.Text), name == "rsplit"
	for {
		rest, at := s.Text[start:end], 0
		switch {
		case sep != nil && backward:
			at = strings.LastIndex(rest, separator.Text)
		case sep != nil:
			at = strings.Index(rest, separator.Text)
		case backward:
			rest = strings.TrimRightFunc(rest, IsSpace)
			end = start + len(rest)
			if at = strings.LastIndexFunc(rest, IsSpace); at >= 0 {
				_, width = utf8.DecodeRuneInString(rest[at:])
			}
		default:
			rest = strings.TrimLeftFunc(rest, IsSpace)
			start = end - len(rest)
			at = strings.IndexFunc(rest, IsSpace)
		}
		if at < 0 || len(pieces) == limit {
			break
		}
		if err := Reserve(t, 3, itemSize); err != nil {
			return nil, err
		}
		if at += start; backward {
			pieces, end = append(pieces, s.Sub(at+width, end)), at
		} else {
			pieces, start = append(pieces, s.Sub(start, at)), at+width
		}
	}
	if sep != nil || start < end {
		pieces = append(pieces, s.Sub(start, end))
	}
	if backward {
		slices.Reverse(pieces)
	}
	return NewList(pieces...), nil
}

func splitLines(t Thread, name string, s String, args Args) (Value, error) {
	var keepEnds bool
	if err := Unpack(name, args, "keepends?", &keepEnds); err != nil {
		return nil, err
	}
	list := &List{}
	for line := range s.Lines(keepEnds) {
		if err := Reserve(t, 3, itemSize); err != nil {
			return nil, err
		}
		list.Items = append(list.Items, line)
	}
	return list, nil
}

// Lines yields what Python's splitlines gives.
func (s String) Lines(keepEnds bool) iter.Seq[String] {
	return func(yield func(String) bool) {
		for start := 0; start < len(s.Text); {
			end, next := len(s.Text), len(s.Text)
			if at := strings.IndexFunc(s.Text[start:], isLineBreak); at >= 0 {
				end = start + at
				_, size := utf8.DecodeRuneInString(s.Text[end:])
				if next = end + size; strings.HasPrefix(s.Text[end:], "\r\n") {
					next++
				}
			}
			if keepEnds {
				end = next
			}
			if !yield(s.Sub(start, end)) {
				return
			}
			start = next
		}
	}
}

func isLineBreak(r rune) bool {
	return '\n' <= r && r <= '\r' || 0x1c <= r && r <= 0x1e || r == 0x85 || r == 0x2028 || r == 0x2029
}

// pad is center, ljust and rjust.
func pad(t Thread, name string, s String, args Args) (Value, error) {
	width, fill := 0, " "
	if err := Unpack(name, args, "width", &width, "fillchar?", &fill); err != nil {
		return nil, err
	}
	if utf8.RuneCountInString(fill) != 1 {
		return nil, typeErrorf("the fill character must be exactly one character long")
	}
	room, left := max(width, 0)-utf8.RuneCountInString(s.Text), 0
	switch name {
	case "rjust":
		left = room
	case "center":
		left = max(room, 0)/2 + max(room, 0)&width&1
	}
	w := NewWriter(t)
	w.Repeat(fill, left)
	w.Write(s)
	w.Repeat(fill, room-left)
	return w.Value()
}

func zeroFill(t Thread, name string, s String, args Args) (Value, error) {
	var width int
	if err := Unpack(name, args, "width", &width); err != nil {
		return nil, err
	}
	digits, _ := cutSign(s.Text)
	sign := len(s.Text) - len(digits)
	w := NewWriter(t)
	w.Write(s.Sub(0, sign))
	w.Repeat("0", max(width, 0)-utf8.RuneCountInString(s.Text))
	w.Write(s.Sub(sign, len(s.Text)))
	return w.Value()
}

func expandTabs(t Thread, name string, s String, args Args) (Value, error) {
	size := 8
	if err := Unpack(name, args, "tabsize?", &size); err != nil {
		return nil, err
	}
	w := NewWriter(t)
	w.Fail(Work(t, len(s.Text)))
	for rest, tab := s.Text, true; tab && w.err == nil; {
		var piece string
		piece, rest, tab = strings.Cut(rest, "\t")
		// Each piece starts at a tab stop, so only its last line counts.
		w.WriteString(piece)
		if size > 0 && tab {
			w.Repeat(" ", size-utf8.RuneCountInString(piece[strings.LastIndexAny(piece, "\r\n")+1:])%size)
		}
	}
	return w.Value()
}
