package value

import (
	"html"
	"maps"
	"slices"
	"strings"
)

// methodsOfMarkup derives a Markup's methods from those of str: they escape the text that they bring in,
// and give Markup.
func methodsOfMarkup(ofString map[string]method) map[string]method {
	methods := maps.Clone(ofString)
	for name, m := range ofString {
		methods[name] = method{func(t Thread, name string, recv Value, args Args) (Value, error) {
			args, err := escapeArguments(t, name, args)
			if err != nil {
				return nil, err
			}
			v, err := m.call(t, name, recv, args)
			var pieces []Value
			switch made := v.(type) {
			case *List:
				pieces = made.Items
			case *Tuple:
				pieces = made.Items
			}
			for i, piece := range pieces {
				pieces[i] = marked(recv, piece)
			}
			return marked(recv, v), err
		}, m.traits}
	}
	methods["escape"] = method{call: func(t Thread, name string, _ Value, args Args) (Value, error) {
		var v Value
		if err := Unpack(name, args, "s", &v); err != nil {
			return nil, err
		}
		return Escape(t, v)
	}}
	methods["unescape"] = onText(func(_ Thread, _ string, s String, _ Args) (Value, error) {
		return S(html.UnescapeString(s.Text)), nil
	}, takesNothing)
	methods["striptags"] = onText(func(_ Thread, _ string, s String, _ Args) (Value, error) {
		text := dropBetween(dropBetween(s.Text, "<!--", "-->"), "<", ">")
		return S(html.UnescapeString(strings.Join(strings.FieldsFunc(text, IsSpace), " "))), nil
	}, takesNothing)
	return methods
}

func escapeArguments(t Thread, name string, args Args) (_ Args, err error) {
	given := args.Positional
	switch {
	case len(given) > 1 && slices.Contains([]string{"replace", "center", "ljust", "rjust"}, name):
		args.Positional = slices.Clone(given)
		args.Positional[1], err = Escape(t, given[1])
	case len(given) == 1 && name == "join":
		var items []Value
		items, err = Elements(t, given[0])
		escaped := make([]Value, len(items))
		for i := 0; i < len(items) && err == nil; i++ {
			escaped[i], err = Escape(t, items[i])
		}
		args.Positional = []Value{NewList(escaped...)}
	}
	return args, err
}

// dropBetween removes each run from an opening mark to a closing one, also those that a removal brings about.
func dropBetween(text, open, end string) string {
	kept := make([]byte, 0, len(text))
	start := -1
	endsIn := func(mark string) bool { return len(kept) >= len(mark) && string(kept[len(kept)-len(mark):]) == mark }
	for i := range len(text) {
		kept = append(kept, text[i])
		if start < 0 && endsIn(open) {
			start = len(kept) - len(open)
		} else if start >= 0 && endsIn(end) {
			kept, start = kept[:start], -1
		}
	}
	return string(kept)
}

// IsMarkup reports whether a value is text that is marked as safe HTML.
func IsMarkup(v Value) bool {
	_, ok := v.(Markup)
	return ok
}
