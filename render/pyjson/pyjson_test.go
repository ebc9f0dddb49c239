package pyjson_test

import (
	"testing"

	"dbtls/render/jinjatest/recorded"
	"dbtls/render/pyjson"
	"dbtls/render/value"
)

func TestAgreesWithPython(t *testing.T) {
	loads := func(_ value.Thread, args value.Args) (value.Value, error) {
		return pyjson.Loads(value.Str(args.Positional[0]))
	}
	dumps := func(_ value.Thread, args value.Args) (value.Value, error) {
		o := pyjson.Options{SortKeys: args.Get(1, "sort_keys") != nil}
		if indent := args.Get(2, "indent"); indent != nil {
			o.Indent = new(value.Str(indent))
		}
		text, err := pyjson.Dumps(args.Positional[0], o)
		return value.S(text), err
	}
	names := recorded.Names{"loads": &value.Func{Name: "loads", Fn: loads}, "dumps": &value.Func{Name: "dumps", Fn: dumps}}
	recorded.Check(t, "testdata/json.txt", names, "from json import loads, dumps")
}

func TestDumpsRefusesACycle(t *testing.T) {
	list := value.NewList()
	list.Items = append(list.Items, list)
	if text, err := pyjson.Dumps(list, pyjson.Options{}); err == nil {
		t.Errorf("got %q, want an error", text)
	}
}

func FuzzRoundTrip(f *testing.F) {
	f.Add(`{"a": [1, 2.5e3, "\u00e9", null, NaN]}`)
	f.Fuzz(func(t *testing.T, text string) {
		v, err := pyjson.Loads(text)
		if err != nil {
			return
		}
		if written, err := pyjson.Dumps(v, pyjson.Options{}); err == nil {
			if _, err := pyjson.Loads(written); err != nil {
				t.Errorf("cannot read %q back: %v", written, err)
			}
		}
	})
}
