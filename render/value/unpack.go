package value

import (
	"fmt"
	"strings"
)

// Unpack assigns a call's arguments to variables, given as pairs of a parameter name and a pointer:
//
//	err := Unpack("indent", args, "text", &text, "width?", &width)
//
// A name that ends in "?" is optional, and its variable is left alone when the argument is absent.
// One that ends in "??" treats None as absent too. The pointer is a *Value, *string, *String, *int,
// *float64, *bool (which takes the truth of any value), **List or **Dict.
func Unpack(fn string, args Args, pairs ...any) error {
	count := len(pairs) / 2
	if len(args.Positional) > count {
		return typeErrorf("%s() takes at most %s, but got %d", fn, plural(count, "argument"), len(args.Positional))
	}
	for _, named := range args.Named {
		i := 0
		for i < count && strings.TrimRight(pairs[2*i].(string), "?") != named.Name {
			i++
		}
		if i == count {
			return typeErrorf("%s() got an unexpected keyword argument '%s'", fn, named.Name)
		}
		if i < len(args.Positional) {
			return typeErrorf("%s() got multiple values for argument '%s'", fn, named.Name)
		}
	}
	for i := range count {
		spec := pairs[2*i].(string)
		name := strings.TrimRight(spec, "?")
		v := args.Get(i, name)
		marks := len(spec) - len(name)
		if v == nil && marks == 0 {
			return typeErrorf("%s() is missing its argument '%s'", fn, strings.Clone(name))
		}
		if v == nil || marks == 2 && v == None {
			continue
		}
		if want := assign(pairs[2*i+1], v); want != "" {
			if u, ok := v.(*Undefined); ok {
				return u.Err()
			}
			// The clone keeps the pairs, and so the caller's variables, off the heap.
			return typeErrorf("%s() argument '%s' must be %s, not %s", fn, strings.Clone(name), want, v.Type())
		}
	}
	return nil
}

// Get returns the argument at a position or else with a name, or nil.
func (a Args) Get(position int, name string) Value {
	if 0 <= position && position < len(a.Positional) {
		return a.Positional[position]
	}
	for _, n := range a.Named {
		if n.Name == name {
			return n.Value
		}
	}
	return nil
}

// assign stores v, or returns the type that the target needs.
func assign(target any, v Value) (want string) {
	var ok bool
	switch p := target.(type) {
	case *Value:
		*p, ok = v, true
	case *bool:
		*p, ok = Truth(v), true
	case *String:
		*p, ok = AsString(v)
		want = "str"
	case *string:
		var s String
		s, ok = AsString(v)
		*p, want = s.Text, "str"
	case *int:
		*p, ok = AsInt(v)
		if want = "int"; !ok && v.Type() == want {
			want = "an int of at most 64 bits"
		}
	case *float64:
		if want = "a number"; isNumber(v) {
			if f, isFloat := v.(Float); isFloat {
				*p = float64(f)
			} else {
				*p, _ = exact(v).Float64()
			}
			ok = true
		}
	case **List:
		*p, ok = v.(*List)
		want = "list"
	case **Dict:
		*p, ok = v.(*Dict)
		want = "dict"
	default:
		panic("value.Unpack: unsupported type of variable")
	}
	if ok {
		return ""
	}
	return want
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
