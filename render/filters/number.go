package filters

import (
	"math"

	"dbtls/render/value"
)

func absolute(t value.Thread, in value.Value, _ value.Args) (value.Value, error) {
	return value.Unary(t, value.OpAbs, in)
}

func toInt(t value.Thread, in value.Value, args value.Args) (n value.Value, err error) {
	var fallback, base value.Value = value.Int(0), value.Int(10)
	if err := value.Unpack("int", args, "default?", &fallback, "base?", &base); err != nil {
		return nil, err
	}
	if s, ok := value.AsString(in); !ok {
		n, err = value.ToInt(in)
	} else if err = value.Work(t, len(s.Text)); err == nil {
		radix, ok := value.AsInt(base)
		if !ok {
			radix = -1
		}
		n, err = value.ParseInt(s.Text, radix)
	}
	if !value.Raised(err, "TypeError", "ValueError") {
		return n, err
	}
	if f, err := value.ToFloat(in); err == nil && !math.IsNaN(f) && !math.IsInf(f, 0) {
		return value.ToInt(value.Float(f))
	}
	return fallback, nil
}

func toFloat(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
	var fallback value.Value = value.Float(0)
	s, _ := value.AsString(in)
	if err := value.Unpack("float", args, "default?", &fallback); err != nil {
		return nil, err
	}
	f, err := value.ToFloat(in)
	if err != nil && !value.Raised(err, "TypeError", "ValueError") {
		return nil, err
	}
	if err == nil {
		fallback = value.Float(f)
	}
	return fallback, value.Work(t, len(s.Text))
}

func round(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
	var precision value.Value = value.Int(0)
	method := "common"
	if err := value.Unpack("round", args, "precision?", &precision, "method?", &method); err != nil {
		return nil, err
	}
	switch {
	case method != "common" && method != "ceil" && method != "floor":
		return nil, argumentErrorf("the method of round must be 'common', 'ceil' or 'floor'")
	case !isNumber(in):
		return nil, wrongInput("round", "a number", in)
	case method != "common":
		return roundTowards(t, in, precision, method == "ceil")
	}
	digits, ok := value.AsInt(precision)
	if !ok && precision != value.None {
		return nil, value.Errorf("TypeError", "the precision of round must be an integer, not '%s'", precision.Type())
	}
	if err := value.Work(t, 64+min(max(digits, -digits), 1<<16)); err != nil {
		return nil, err
	}
	rounded, err := value.Round(in, digits)
	if err == nil && !ok {
		return value.ToInt(rounded)
	}
	return rounded, err
}

func roundTowards(t value.Thread, in, precision value.Value, up bool) (value.Value, error) {
	scale, err := value.Binary(t, value.OpPow, value.Int(10), precision)
	if err != nil {
		return nil, err
	}
	scaled, err := value.Binary(t, value.OpMul, in, scale)
	if err != nil {
		return nil, err
	}
	whole, err := value.ToInt(scaled)
	if err != nil {
		return nil, err
	}
	beyond, step := value.OpLt, value.OpSub
	if up {
		beyond, step = value.OpGt, value.OpAdd
	}
	if cut, _ := value.Compare(t, beyond, scaled, whole); cut == value.Bool(true) {
		if whole, err = value.Binary(t, step, whole, value.Int(1)); err != nil {
			return nil, err
		}
	}
	return value.Binary(t, value.OpDiv, whole, scale)
}

func fileSize(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
	var binary bool
	if err := value.Unpack("filesizeformat", args, "binary?", &binary); err != nil {
		return nil, err
	}
	size, err := value.ToFloat(in)
	if err != nil {
		return nil, err
	}
	base, letters, unit := 1000.0, "kMGTPEZY", "B"
	if binary {
		base, letters, unit = 1024, "KMGTPEZY", "iB"
	}
	if size == 1 {
		return value.S("1 Byte"), nil
	}
	if size < base {
		whole, err := value.ToInt(value.Float(size))
		return value.S(value.Str(whole) + " Bytes"), err
	}
	// The bounds are integers, since a float does not hold the larger ones exactly.
	var bound value.Value
	i := -1
	for fits := false; !fits && i < len(letters)-1; {
		i++
		if bound, err = value.Binary(t, value.OpPow, value.Int(base), value.Int(i+2)); err != nil {
			return nil, err
		}
		below, _ := value.Compare(t, value.OpLt, value.Float(size), bound)
		fits = value.Truth(below)
	}
	divisor, _ := value.ToFloat(bound)
	text, err := value.Format(t, value.Float(base*size/divisor), ".1f")
	return value.S(value.Str(text) + " " + letters[i:i+1] + unit), err
}
