package value

import (
	"cmp"
	"unicode/utf8"
)

func makeTranslation(t Thread, name string, _ String, args Args) (Value, error) {
	table := NewDict()
	if len(args.Positional) == 1 {
		var given *Dict
		if err := Unpack(name, args, "table", &given); err != nil {
			return nil, err
		}
		for key, v := range given.All() {
			if s, ok := AsString(key); ok && utf8.RuneCountInString(s.Text) == 1 {
				key = Int([]rune(s.Text)[0])
			} else if _, ok := AsBig(key); !ok {
				return nil, valueErrorf("the keys of a translation table must be single characters or integers")
			}
			_ = table.Set(key, v) // Integers are hashable.
		}
		return table, Reserve(t, table.Len(), entrySize)
	}
	var from, to, dropped string
	if err := cmp.Or(Unpack(name, args, "from", &from, "to", &to, "dropped?", &dropped), scan(t, from+dropped)); err != nil {
		return nil, err
	}
	sources, targets := []rune(from), []rune(to)
	if len(sources) != len(targets) {
		return nil, valueErrorf("the first two arguments of maketrans() must have equal length")
	}
	for i, r := range sources {
		_ = table.Set(Int(r), Int(targets[i]))
	}
	for _, r := range dropped {
		_ = table.Set(Int(r), None)
	}
	return table, Reserve(t, len(sources)+len(dropped), entrySize)
}

func translate(t Thread, name string, s String, args Args) (Value, error) {
	var table Value
	if err := cmp.Or(Unpack(name, args, "table", &table), Work(t, len(s.Text))); err != nil {
		return nil, err
	}
	if _, ok := Len(table); !ok && s.Text != "" {
		return nil, typeErrorf("'%s' object is not subscriptable", table.Type())
	}
	w := NewWriter(t)
	for _, r := range s.Text {
		to, err := item(t, table, Int(r))
		w.Fail(err)
		switch {
		case to == nil:
			w.WriteString(string(r))
		case to == None:
		case isText(to) || IsUnknown(to):
			w.Print(to)
		default:
			text, err := character(to)
			w.Fail(err)
			w.WriteString(text)
		}
	}
	return w.Value()
}

// character is Python's chr().
func character(v Value) (string, error) {
	n, ok := AsInt(v)
	switch {
	case !ok || n < 0 || n > utf8.MaxRune:
		return "", valueErrorf("%s is not the code of a character", Abbreviate(v, 80))
	case !utf8.ValidRune(rune(n)):
		return "", Errorf(Unsupported, "the lone surrogate %#x is not supported", n)
	}
	return string(rune(n)), nil
}
