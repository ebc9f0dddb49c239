package filters

import (
	"cmp"
	"iter"
	"strings"

	"dbtls/render/value"
)

func toString(t value.Thread, in value.Value, _ value.Args) (value.Value, error) {
	if isString(in) {
		return in, nil
	}
	return value.Stringify(t, in)
}

// onText calls a method of the value's text. An unknown text that the method cannot work on becomes wholly unknown.
func onText(t value.Thread, in value.Value, method string, args ...value.Value) (value.Value, error) {
	text, err := toString(t, in, value.Args{})
	if err != nil {
		return nil, err
	}
	if v, ok, err := value.CallMethod(t, text, method, positional(args...)); ok {
		return v, err
	}
	return text.(*value.Unknown).Opaque(t), nil
}

func textMethod(name string) Filter {
	return func(t value.Thread, in value.Value, _ value.Args) (value.Value, error) { return onText(t, in, name) }
}

func center(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
	width := 80
	if err := value.Unpack("center", args, "width?", &width); err != nil {
		return nil, err
	}
	return onText(t, in, "center", value.Int(width))
}

func trim(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
	var chars value.Value
	if err := value.Unpack("trim", args, "chars??", &chars); err != nil {
		return nil, err
	}
	if chars == nil {
		return onText(t, in, "strip")
	}
	return onText(t, in, "strip", chars)
}

func replace(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
	operands := [...]value.Value{in, nil, nil, value.Int(-1)}
	err := value.Unpack("replace", args, "old", &operands[1], "new", &operands[2], "count??", &operands[3])
	for i := 0; i < 3 && err == nil; i++ {
		operands[i], err = value.Stringify(t, operands[i])
	}
	if err != nil {
		return nil, err
	}
	return onText(t, operands[0], "replace", operands[1:]...)
}

func format(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
	var values value.Value = value.NewTuple(args.Positional...)
	text, err := toString(t, in, args)
	if len(args.Named) > 0 && err == nil {
		if len(args.Positional) > 0 {
			return nil, argumentErrorf("format takes positional arguments or keyword arguments, but not both")
		}
		values, err = newDict(t, args)
	}
	if err != nil {
		return nil, err
	}
	return value.Binary(t, value.OpMod, text, values)
}

// rewrite passes the value's text through a function, around its placeholders.
func rewrite(t value.Thread, in value.Value, change func(string) string) (value.Value, error) {
	text, err := value.Stringify(t, in)
	if err != nil {
		return nil, err
	}
	if u, ok := text.(*value.Unknown); ok {
		shown, err := value.Rewrite(t, u.Shown, change)
		return &value.Unknown{Shown: shown, Reason: u.Reason}, err
	}
	return value.Rewrite(t, text.(value.String), change)
}

func title(t value.Thread, in value.Value, _ value.Args) (value.Value, error) {
	separates := func(r rune) bool { return value.IsSpace(r) || strings.ContainsRune("-({[<", r) }
	made, err := rewrite(t, in, func(text string) string {
		var b strings.Builder
		for word := range runs(text, separates) {
			initial := string([]rune(word)[:1])
			b.WriteString(value.Upper(initial))
			b.WriteString(value.Lower(word[min(len(initial), len(word)):]))
		}
		return b.String()
	})
	if u, ok := made.(*value.Unknown); ok {
		// Where a word starts depends on the unknown parts.
		made = u.Opaque(t)
	}
	return made, err
}

// runs cuts a text wherever it passes into or out of a class of characters.
func runs(text string, in func(rune) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, inside := 0, false
		for i, r := range text {
			if in(r) != inside {
				if i > start && !yield(text[start:i]) {
					return
				}
				start, inside = i, !inside
			}
		}
		if start < len(text) {
			yield(text[start:])
		}
	}
}

func indent(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
	var margin value.Value = value.Int(4)
	var first, blank bool
	err := value.Unpack("indent", args, "width?", &margin, "first?", &first, "blank?", &blank)
	if err == nil && !isString(margin) {
		margin, err = value.Binary(t, value.OpMul, value.S(" "), margin)
	}
	if err != nil {
		return nil, err
	}
	w := value.NewWriter(t)
	u, unknown := in.(*value.Unknown)
	if !unknown && !isString(in) {
		return nil, wrongInput("indent", "a string", in)
	}
	if value.IsMarkup(margin) && !value.IsMarkup(in) && !unknown {
		return nil, value.Errorf(value.Unsupported, "indenting plain text with escaped text is not supported")
	}
	// A line break at the very end starts one more line, except a carriage return.
	ended, err := value.Concat(t, in, value.S("\n"))
	w.Fail(err)
	w.Doubt(u)
	following := false
	for line := range value.ToString(t, ended).Lines(false) {
		if following {
			w.WriteString("\n")
		}
		if following && (blank || line.Text != "") || !following && first {
			w.Print(margin)
		}
		w.Write(line)
		following = true
	}
	made, err := w.Value()
	if err == nil && value.IsMarkup(in) {
		return safe(t, made, value.Args{})
	}
	return made, err
}

func truncate(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
	var end value.Value = value.S("...")
	var killWords bool
	limit, leeway := 255.0, 5.0
	if err := value.Unpack("truncate", args, "length?", &limit, "killwords?", &killWords, "end?", &end, "leeway??", &leeway); err != nil {
		return nil, err
	}
	endLength, endSized := value.Len(end)
	n, sized := value.Len(in)
	switch {
	case !endSized || limit < float64(endLength) || leeway < 0:
		return nil, argumentErrorf("truncate needs a length of at least that of `end`, and a leeway that is not negative")
	case !sized:
		return nil, wrongInput("truncate", "a string", in)
	case float64(n)-leeway <= limit:
		return in, value.Work(t, n/64)
	}
	if _, ok := args.Get(0, "length").(value.Float); ok {
		return nil, value.Errorf("TypeError", "truncate() argument 'length' must be int, not float")
	}
	kept, err := value.Slice(t, in, nil, value.Int(int(limit)-endLength), nil)
	if err == nil && !killWords {
		if kept, err = callMethod(t, kept, "rsplit", value.S(" "), value.Int(1)); err == nil {
			kept, err = value.GetItem(t, kept, value.Int(0))
		}
	}
	if err != nil {
		return nil, err
	}
	return value.Binary(t, value.OpAdd, kept, end)
}

// known calls a function with the value's text, unless that has unknown parts.
func known(t value.Thread, in value.Value, use func(text string) (value.Value, error)) (value.Value, error) {
	text, err := value.Stringify(t, in)
	if u, ok := text.(*value.Unknown); ok {
		return u.Opaque(t), err
	}
	if err = cmp.Or(err, value.Work(t, len(value.Str(text)))); err != nil {
		return nil, err
	}
	return use(value.Str(text))
}

func wordCount(t value.Thread, in value.Value, _ value.Args) (value.Value, error) {
	return known(t, in, func(text string) (value.Value, error) {
		count := 0
		for range strings.FieldsFuncSeq(text, func(r rune) bool { return !value.IsWordChar(r) }) {
			count++
		}
		return value.Int(count), nil
	})
}

func join(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
	var separator, attribute value.Value = value.S(""), nil
	if err := value.Unpack("join", args, "d?", &separator, "attribute??", &attribute); err != nil {
		return nil, err
	}
	items, err := value.Elements(t, in)
	if err == nil && attribute != nil {
		items, err = newGetter(attribute, true).each(t, items)
	}
	if err != nil {
		return nil, err
	}
	return value.Join(t, separator, items)
}
