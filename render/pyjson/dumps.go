// Package pyjson reads and writes JSON as Python's json module does.
package pyjson

import (
	"fmt"
	"math"
	"slices"
	"unicode/utf16"

	"dbtls/render/value"
)

const (
	// maxDepth bounds nesting, as Python's recursion limit does.
	maxDepth = 1000
	// maxOutput bounds the text, since a small value that shares its parts can be huge when written out.
	maxOutput = 64 << 20
)

// Options are the arguments of json.dumps that templates can reach.
type Options struct {
	SortKeys bool
	// Indent, unless nil, puts each element on a line of its own, behind one copy for each level.
	Indent *string
}

// Dumps is json.dumps. The text is ASCII, but for the indent.
func Dumps(v value.Value, o Options) (string, error) {
	w := writer{Options: o}
	if err := w.value(v); err != nil {
		return "", err
	}
	return string(w.out), nil
}

type writer struct {
	Options
	out []byte
	// open holds the containers that are being written.
	open []value.Value
}

func (w *writer) value(v value.Value) error {
	if text, ok := constant(v); ok {
		w.out = append(w.out, text...)
		return nil
	}
	if s, ok := value.AsString(v); ok {
		w.quote(s.Text)
		return nil
	}
	switch c := v.(type) {
	case *value.Dict:
		return w.object(c)
	case *value.List, *value.Tuple, *value.NamedTuple:
		items, err := value.Elements(nil, v)
		if err != nil {
			return err
		}
		return w.container(v, "[]", len(items), func(i int) error { return w.value(items[i]) })
	}
	return value.Errorf("TypeError", "Object of type %s is not JSON serializable", v.Type())
}

// constant returns the text of a null, a boolean or a number.
func constant(v value.Value) (string, bool) {
	switch v := v.(type) {
	case value.NoneType:
		return "null", true
	case value.Bool:
		return fmt.Sprint(bool(v)), true
	case value.Int, *value.BigInt:
		return value.Str(v), true
	case value.Float:
		switch f := float64(v); {
		case math.IsNaN(f):
			return "NaN", true
		case math.IsInf(f, 1):
			return "Infinity", true
		case math.IsInf(f, -1):
			return "-Infinity", true
		}
		return value.Str(v), true
	}
	return "", false
}

func (w *writer) object(d *value.Dict) error {
	keys := d.Keys()
	if w.SortKeys {
		var err error
		if keys, err = SortedKeys(d); err != nil {
			return err
		}
	}
	return w.container(d, "{}", len(keys), func(i int) error {
		name, ok := constant(keys[i])
		if s, isText := value.AsString(keys[i]); isText {
			name = s.Text
		} else if !ok {
			return value.Errorf("TypeError", "keys must be str, int, float, bool or None, not %s", keys[i].Type())
		}
		w.quote(name)
		w.out = append(w.out, ": "...)
		member, found := d.Get(keys[i])
		if !found { // NaN does not find itself
			member = value.None
		}
		return w.value(member)
	})
}

func (w *writer) container(v value.Value, brackets string, n int, element func(i int) error) error {
	if slices.Contains(w.open, v) {
		return value.Errorf("ValueError", "Circular reference detected")
	}
	if len(w.open) == maxDepth {
		return errTooDeep
	}
	w.out = append(w.out, brackets[0])
	w.open = append(w.open, v)
	for i := range n {
		if i > 0 {
			w.out = append(w.out, ',')
		}
		if w.Indent != nil {
			w.newLine()
		} else if i > 0 {
			w.out = append(w.out, ' ')
		}
		if len(w.out) > maxOutput {
			return value.Errorf("MemoryError", "the JSON would be larger than %d MB", maxOutput>>20)
		}
		if err := element(i); err != nil {
			return err
		}
	}
	w.open = w.open[:len(w.open)-1]
	if w.Indent != nil && n > 0 {
		w.newLine()
	}
	w.out = append(w.out, brackets[1])
	return nil
}

var errTooDeep = value.Errorf("RecursionError", "the JSON is nested more than %d levels deep", maxDepth)

func (w *writer) newLine() {
	w.out = append(w.out, '\n')
	for i := 0; i < len(w.open) && len(w.out) <= maxOutput; i++ {
		w.out = append(w.out, *w.Indent...)
	}
}

var shortEscapes = [128]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

func (w *writer) quote(text string) {
	w.out = append(w.out, '"')
	for _, r := range text {
		switch {
		case r < 128 && shortEscapes[r] != 0:
			w.out = append(w.out, '\\', shortEscapes[r])
		case r >= ' ' && r <= '~':
			w.out = append(w.out, byte(r))
		default:
			for _, unit := range utf16.AppendRune(make([]uint16, 0, 2), r) {
				w.out = fmt.Appendf(w.out, `\u%04x`, unit)
			}
		}
	}
	w.out = append(w.out, '"')
}

// SortedKeys returns a dict's keys in the order of Python's sorted(), or its error for keys that have none.
func SortedKeys(d *value.Dict) ([]value.Value, error) {
	keys := slices.Clone(d.Keys())
	_, err := value.Sort(nil, keys, slices.Clone(keys), false)
	return keys, err
}
