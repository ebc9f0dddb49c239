// Package builtins holds the part of dbt's Jinja context that is the same in every file of every project.
package builtins

import (
	"cmp"
	"crypto/md5"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
	"time"

	"dbtls/render/eval"
	"dbtls/render/pyjson"
	"dbtls/render/pymodules"
	"dbtls/render/pyyaml"
	"dbtls/render/value"
)

// Lookup returns the member with a name, or nil.
func Lookup(name string) value.Value {
	switch name {
	case "run_started_at":
		return pymodules.NewDateTime(currentInvocation().started)
	case "invocation_id":
		return value.S(currentInvocation().id)
	}
	if dict, ok := members[name].(*value.Dict); ok {
		// A template may change it.
		return dict.Copy()
	}
	return members[name]
}

// Names returns the names that Lookup knows, sorted.
func Names() []string {
	return slices.Sorted(slices.Values(append(slices.Collect(maps.Keys(members)), "run_started_at", "invocation_id")))
}

// Function is the body of a function of the context.
type Function = func(t value.Thread, args value.Args) (value.Value, error)

// Func returns a function whose result is unknown when an argument is.
func Func(name string, fn Function) *value.Func { return &value.Func{Name: name, Fn: fn} }

// Seeing returns a function that deals with unknown arguments itself.
func Seeing(name string, fn Function) *value.Func {
	return &value.Func{Name: name, Fn: fn, SeesUnknowns: true}
}

// Nothing is what a function prints that is called for its effect alone.
var Nothing value.Value = value.S("")

var members = map[string]value.Value{
	"return":            Seeing("return", returnFromMacro),
	"log":               Seeing("log", silent("log", "msg", "info?")),
	"print":             Seeing("print", silent("print", "msg")),
	"fromjson":          Func("fromjson", decoder("fromjson", "string", pyjson.Loads)),
	"fromyaml":          Func("fromyaml", decoder("fromyaml", "value", pyyaml.Load)),
	"tojson":            Func("tojson", encoder("tojson", dumpJSON)),
	"toyaml":            Func("toyaml", encoder("toyaml", pyyaml.Dump)),
	"set":               Func("set", orDefault(1, makeSet)),
	"set_strict":        Func("set_strict", makeSet),
	"zip":               Func("zip", orDefault(-1, zip)),
	"zip_strict":        Func("zip_strict", zip),
	"local_md5":         Func("local_md5", localMD5),
	"diff_of_two_dicts": Func("diff_of_two_dicts", diffOfTwoDicts),
	"thread_id":         value.S("Thread-1 (worker)"),
	"exceptions":        exceptions(),
	"validation":        validation(),
	"modules":           modules(),
}

func modules() *value.Dict {
	all := value.NewDict()
	all.SetStr("pytz", pymodules.Pytz())
	all.SetStr("datetime", pymodules.Datetime(time.Now))
	all.SetStr("re", pymodules.Re())
	all.SetStr("itertools", pymodules.Itertools())
	return all
}

func returnFromMacro(_ value.Thread, args value.Args) (value.Value, error) {
	var data value.Value
	if err := value.Unpack("return", args, "data", &data); err != nil {
		return nil, err
	}
	return nil, &eval.Return{Value: data}
}

// silent returns a function that only checks its arguments.
func silent(name string, parameters ...string) Function {
	return func(_ value.Thread, args value.Args) (value.Value, error) {
		var ignored value.Value
		pairs := make([]any, 0, 4)
		for _, p := range parameters {
			pairs = append(pairs, p, &ignored)
		}
		return Nothing, value.Unpack(name, args, pairs...)
	}
}

func decoder(name, parameter string, decode func(string) (value.Value, error)) Function {
	return func(t value.Thread, args value.Args) (value.Value, error) {
		text, fallback := "", value.None
		if err := value.Unpack(name, args, parameter, &text, "default?", &fallback); err != nil {
			return nil, err
		}
		if err := t.Spend(len(text)/8, len(text)); err != nil {
			return nil, err
		}
		v, err := decode(text)
		if err != nil && !value.Raised(err, value.Unsupported) {
			return fallback, nil
		}
		return v, err
	}
}

func encoder(name string, encode func(v value.Value, sortKeys bool) (string, error)) Function {
	return func(t value.Thread, args value.Args) (value.Value, error) {
		v, fallback, sortKeys := value.None, value.None, false
		if err := value.Unpack(name, args, "value", &v, "default?", &fallback, "sort_keys?", &sortKeys); err != nil {
			return nil, err
		}
		text, err := encode(v, sortKeys)
		// The search follows the encoding, which computes the lazy entries.
		if u := value.FindUnknown(v); u != nil {
			return value.UnknownCall(t, name, args, u), nil
		}
		if value.Raised(err, "ValueError", "RepresenterError") {
			return fallback, nil
		} else if err != nil {
			return nil, err
		}
		return value.S(text), t.Spend(len(text)/8, len(text))
	}
}

func dumpJSON(v value.Value, sortKeys bool) (string, error) {
	return pyjson.Dumps(v, pyjson.Options{SortKeys: sortKeys})
}

// orDefault makes a strict function give its `default` argument in place of a TypeError.
// That argument may also stand at a position, unless the position is negative.
func orDefault(position int, strict Function) Function {
	return func(t value.Thread, args value.Args) (value.Value, error) {
		fallback := cmp.Or(args.Get(position, "default"), value.None)
		args.Named = slices.DeleteFunc(slices.Clone(args.Named), func(n value.Named) bool { return n.Name == "default" })
		if position >= 0 && len(args.Positional) == position+1 {
			args.Positional = args.Positional[:position]
		}
		v, err := strict(t, args)
		if value.Raised(err, "TypeError") {
			return fallback, nil
		}
		return v, err
	}
}

func makeSet(t value.Thread, args value.Args) (value.Value, error) {
	var v value.Value
	if err := value.Unpack("set", args, "value", &v); err != nil {
		return nil, err
	}
	items, err := value.Elements(t, v)
	if err != nil {
		return nil, err
	}
	set, err := value.NewSet(items...)
	if err != nil {
		return nil, err
	}
	return set, nil
}

func zip(t value.Thread, args value.Args) (value.Value, error) {
	inputs := make([]value.Next, len(args.Positional))
	for i, v := range args.Positional {
		var err error
		if inputs[i], err = value.Iterate(t, v); err != nil {
			return nil, err
		}
	}
	return value.NewGenerator("zip", func(t value.Thread) (value.Value, error) {
		if len(inputs) == 0 {
			return nil, nil
		}
		row := make([]value.Value, len(inputs))
		for i, next := range inputs {
			var err error
			if row[i], err = next(t); row[i] == nil {
				return nil, err
			}
		}
		return value.NewTuple(row...), nil
	}), nil
}

func localMD5(t value.Thread, args value.Args) (value.Value, error) {
	var text string
	if err := value.Unpack("local_md5", args, "value", &text); err != nil {
		return nil, err
	}
	sum := md5.Sum([]byte(text))
	return value.S(hex.EncodeToString(sum[:])), t.Spend(len(text)/64, 0)
}

// diffOfTwoDicts gives what the lists of the first dict have beyond those of the second, in any letter case.
func diffOfTwoDicts(t value.Thread, args value.Args) (value.Value, error) {
	var left, right *value.Dict
	if err := value.Unpack("diff_of_two_dicts", args, "dict_a", &left, "dict_b", &right); err != nil {
		return nil, err
	}
	fold := func(v value.Value) string { return strings.ToLower(value.Str(v)) }
	taken := map[string]map[string]bool{}
	for key, list := range right.All() {
		items, err := value.Elements(t, list)
		if err != nil {
			return nil, err
		}
		taken[fold(key)] = map[string]bool{}
		for _, item := range items {
			taken[fold(key)][fold(item)] = true
		}
	}
	diff := value.NewDict()
	for key, list := range left.All() {
		if names := taken[fold(key)]; names != nil {
			items, err := value.Elements(t, list)
			if err != nil {
				return nil, err
			}
			if items = slices.DeleteFunc(slices.Clone(items), func(v value.Value) bool { return names[fold(v)] }); len(items) == 0 {
				continue
			}
			list = value.NewList(items...)
		}
		diff.SetStr(value.Str(key), list)
	}
	return diff, nil
}
