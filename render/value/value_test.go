package value_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dbtls/render/jinjatest"
	"dbtls/render/value"
)

// TestDictAgainstAList checks the ordered dict through its changes of layout: scanned, hashed and compacted.
func TestDictAgainstAList(t *testing.T) {
	type entry struct{ key, item value.Value }
	keys := rapid.Map(rapid.IntRange(0, 40), func(n int) value.Value {
		if n%4 == 0 {
			return value.Int(n)
		}
		return value.S(fmt.Sprint(n))
	})
	_ = flag.Set("rapid.seed", "1")
	rapid.Check(t, func(t *rapid.T) {
		d := value.NewDict()
		var want []entry
		for step := range 300 {
			key := keys.Draw(t, "key")
			i := slices.IndexFunc(want, func(e entry) bool { return e.key == key })
			if got, ok := d.Get(key); ok != (i >= 0) || ok && got != want[i].item {
				t.Fatalf("%s has %v at %v", value.Repr(d), got, key)
			}
			switch removes := step/50%2 == 1; {
			case removes && i >= 0:
				if _, _, err := value.CallMethod(nil, d, "pop", value.Args{Positional: []value.Value{key}}); err != nil {
					t.Fatal(err)
				}
				want = slices.Delete(want, i, i+1)
			case removes:
				d = d.Copy()
			default:
				if err := d.Set(key, value.Int(step)); err != nil {
					t.Fatal(err)
				}
				if i < 0 {
					want, i = append(want, entry{key: key}), len(want)
				}
				want[i].item = value.Int(step)
			}
			if !slices.EqualFunc(d.Keys(), want, func(key value.Value, e entry) bool { return key == e.key }) {
				t.Fatalf("got %s, want %v", value.Repr(d), want)
			}
		}
	})
}

func TestCloneKeepsSharingAndLaziness(t *testing.T) {
	shared, d, computed := value.NewList(), value.NewDict(), 0
	d.SetStr("a", shared)
	d.SetStr("b", shared)
	d.SetStr("self", d)
	d.SetLazy("lazy", func() value.Value { computed++; return value.Int(computed) })
	clone := value.Clone(d).(*value.Dict)
	if value.HoldsUnknown(clone); computed != 0 {
		t.Error("the lazy entry was computed before it was read")
	}
	clone.GetStr("a").(*value.List).Items = []value.Value{value.None}
	got := value.Repr(d) + " " + value.Repr(clone)
	if want := "{'a': [], 'b': [], 'self': {...}, 'lazy': 1} {'a': [None], 'b': [None], 'self': {...}, 'lazy': 1}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// TestEveryCharacterAgainstPython compares changes of case, classes and repr for each character that Python knows.
func TestEveryCharacterAgainstPython(t *testing.T) {
	const script = `
import json, sys, unicodedata
methods = json.load(sys.stdin)
known = [c for c in map(chr, range(0x20000)) if unicodedata.category(c) not in ("Cn", "Cs", "Co")]
rare = lambda c: unicodedata.category(c) in ("Lo", "So") and ord(c) % 16 and not c.isnumeric()
# Versions of Unicode disagree on the case of modifier letters, and on which ideographs are numerals.
unsettled = lambda c: unicodedata.category(c) == "Lm" or c in "两京俩倆拐洞皕秭鈎钩"
print(json.dumps([[c, repr(c)] + [str(getattr(c, m)()) for m in methods] for c in known if not rare(c) and not unsettled(c)]))
`
	methods := strings.Fields("upper lower title swapcase casefold isalnum isalpha isdecimal isdigit isidentifier islower isnumeric isprintable isspace istitle isupper")
	var rows [][]string
	jinjatest.Run(t, script, methods, &rows)
	wrong := map[string][]string{}
	for _, row := range rows {
		s := value.S(row[0])
		if value.Repr(s) != row[1] {
			wrong["repr"] = append(wrong["repr"], s.Text)
		}
		for i, name := range methods {
			if got, _, _ := value.CallMethod(nil, s, name, value.Args{}); value.Str(got) != row[2+i] {
				wrong[name] = append(wrong[name], s.Text)
			}
		}
	}
	for name, characters := range wrong {
		t.Errorf("%s differs for %U", name, []rune(strings.Join(characters, "")))
	}
}
