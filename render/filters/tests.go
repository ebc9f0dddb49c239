package filters

import (
	"math"

	"dbtls/render/value"
)

func testRows() []builtin {
	is := func(want value.Value) Filter { return kind(func(v value.Value) bool { return v == want }) }
	typed := func(name string) Filter { return kind(func(v value.Value) bool { return v.Type() == name }) }
	return []builtin{
		{"boolean", "", "Whether the value is true or false itself.", typed("bool"), seesText},
		{"callable", "", "Whether the value can be called.", kind(isCallable), seesText},
		{"defined", "", "Whether the name, attribute or item exists.", kind(func(v value.Value) bool { return !value.IsUndefined(v) }), seesText},
		{"divisibleby", "num", "Whether the number divides by another without a remainder.", divisibleBy, seesNone},
		{"eq equalto ==", "other", "Whether the two values are equal.", comparison(value.OpEq), seesNone},
		{"escaped", "", "Whether the text is marked as safe HTML.", kind(value.IsMarkup), seesNone},
		{"even", "", "Whether the number is even.", parity(0), seesNone},
		{"false", "", "Whether the value is false itself.", is(value.Bool(false)), seesText},
		{"filter", "", "Whether there is a filter of this name.", names(findFilter), seesNone},
		{"float", "", "Whether the value is a float.", typed("float"), seesText},
		{"ge >=", "other", "Whether the value is at least the other.", comparison(value.OpGe), seesNone},
		{"gt greaterthan >", "other", "Whether the value is above the other.", comparison(value.OpGt), seesNone},
		{"in", "seq", "Whether the value is an item, key or substring of the other.", comparison(value.OpIn), seesNone},
		{"integer", "", "Whether the value is an integer.", typed("int"), seesText},
		{"iterable", "", "Whether a loop can run over the value, as it can over a string.", kind(value.IsIterable), seesText},
		{"le <=", "other", "Whether the value is at most the other.", comparison(value.OpLe), seesNone},
		{"lower", "", "Whether the text has letters, all in lower case.", letterCase("islower"), seesNone},
		{"lt lessthan <", "other", "Whether the value is below the other.", comparison(value.OpLt), seesNone},
		{"mapping", "", "Whether the value is a dict.", kind(isMapping), seesText},
		{"ne !=", "other", "Whether the two values differ.", comparison(value.OpNe), seesNone},
		{"none", "", "Whether the value is none.", is(value.None), seesText},
		{"number", "", "Whether the value is a number, as true and false are.", kind(isNumber), seesText},
		{"odd", "", "Whether the number is odd.", parity(1), seesNone},
		{"sameas", "other", "Whether the two are one object.", sameAs, seesNone},
		{"sequence", "", "Whether the value has a length and items, as a list, a string and a dict do.", kind(isSequence), seesText},
		{"string", "", "Whether the value is text.", kind(isString), seesText},
		{"test", "", "Whether there is a test of this name.", names(findTest), seesNone},
		{"true", "", "Whether the value is true itself.", is(value.Bool(true)), seesText},
		{"undefined", "", "Whether the name, attribute or item is missing.", kind(value.IsUndefined), seesText},
		{"upper", "", "Whether the text has letters, all in upper case.", letterCase("isupper"), seesNone},
	}
}

// kind makes a test of a value's type. A text with unknown parts is still known to be a string.
func kind(is func(value.Value) bool) Filter {
	return func(_ value.Thread, in value.Value, _ value.Args) (value.Value, error) {
		if u, ok := in.(*value.Unknown); ok {
			in = u.Shown
		}
		return value.Bool(is(in)), nil
	}
}

func isCallable(v value.Value) bool {
	_, ok := v.(value.Callable)
	return ok || value.IsUndefined(v)
}

func isMapping(v value.Value) bool {
	_, ok := v.(value.Mapping)
	return ok
}

func isString(v value.Value) bool {
	_, ok := value.AsString(v)
	return ok
}

func isNumber(v value.Value) bool {
	switch v.(type) {
	case value.Int, value.Float, value.Bool, *value.BigInt, value.Number:
		return true
	}
	return false
}

func isSequence(v value.Value) bool {
	switch v.(type) {
	case value.String, value.Markup, value.Bytes, *value.List, *value.Tuple, *value.NamedTuple, *value.Range, *value.Undefined:
		return true
	case value.HasItems:
		_, sized := value.Len(v)
		return sized
	}
	return false
}

func comparison(op value.Op) Filter {
	return func(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
		var other value.Value
		if op != value.OpIn && len(args.Named) > 0 {
			return nil, value.Errorf("TypeError", "the test %s takes no keyword arguments", op)
		}
		if err := value.Unpack(op.String(), args, "seq", &other); err != nil {
			return nil, err
		}
		return value.Compare(t, op, in, other)
	}
}

func parity(rest value.Int) Filter {
	return func(t value.Thread, in value.Value, _ value.Args) (value.Value, error) {
		return leaves(t, in, value.Int(2), rest)
	}
}

func divisibleBy(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
	var divisor value.Value
	if err := value.Unpack("divisibleby", args, "num", &divisor); err != nil {
		return nil, err
	}
	return leaves(t, in, divisor, 0)
}

func leaves(t value.Thread, n, divisor value.Value, want value.Int) (value.Value, error) {
	rest, err := value.Binary(t, value.OpMod, n, divisor)
	if err != nil {
		return nil, err
	}
	return value.Compare(t, value.OpEq, rest, want)
}

func letterCase(method string) Filter {
	return func(t value.Thread, in value.Value, _ value.Args) (value.Value, error) {
		text, err := value.Stringify(t, in)
		if err != nil {
			return nil, err
		}
		return callMethod(t, text, method)
	}
}

func names(find func(value.Thread, string) Filter) Filter {
	return func(t value.Thread, in value.Value, _ value.Args) (value.Value, error) {
		if _, err := value.NewSet(in); err != nil {
			return nil, err
		}
		name, _ := value.AsString(in)
		return value.Bool(find(t, name.Text) != nil), nil
	}
}

// sameAs takes equal strings and numbers of one type for one object. Python mostly does, but does not promise it.
func sameAs(_ value.Thread, in value.Value, args value.Args) (value.Value, error) {
	var other value.Value
	if err := value.Unpack("sameas", args, "other", &other); err != nil {
		return nil, err
	}
	switch x := in.(type) {
	case value.Float:
		y, ok := other.(value.Float)
		return value.Bool(ok && math.Float64bits(float64(x)) == math.Float64bits(float64(y))), nil
	case value.String, *value.BigInt:
		return value.Bool(in.Type() == other.Type() && value.Equal(in, other)), nil
	}
	return value.Bool(in == other), nil
}
