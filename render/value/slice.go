package value

import (
	"math"
	"unicode/utf8"
)

// Slice is Python's v[lo:hi:step]. A bound that is left out is nil or None.
func Slice(t Thread, v, lo, hi, step Value) (Value, error) {
	if u := FirstUnknown(v, lo, hi, step); u != nil {
		if u == v {
			return u.slice(t, lo, hi, step), scan(t, u.Shown.Text)
		}
		return u.Derive(t, brief(v)+"[", "]"), nil
	}
	var items []Value
	switch x := plain(v).(type) {
	case String, Bytes, *Range:
	case *List:
		items = x.Items
	case *Tuple:
		items = x.Items
	case *Undefined:
		if x.Lenient {
			return x, nil
		}
		return nil, x.Err()
	case Sliceable:
		return x.Slice(t, lo, hi, step)
	default:
		return nil, typeErrorf("a '%s' object cannot be sliced", v.Type())
	}
	n, _ := Len(v)
	r, err := sliceIndexes(n, lo, hi, step)
	if err != nil {
		return nil, err
	}
	switch x := plain(v).(type) {
	case *Range:
		if math.Abs(float64(x.Step))*math.Abs(float64(r.Step)) > 1<<62 {
			return nil, Errorf(Unsupported, "the step of the range does not fit 64 bits")
		}
		return &Range{x.Start + r.Start*x.Step, x.Start + r.Stop*x.Step, x.Step * r.Step}, nil
	case Bytes:
		return Bytes(pick([]byte(x), r)), Reserve(t, len(x), 1)
	case String:
		if r.Step == 1 {
			return like(v, x.Sub(byteOffset(x.Text, r.Start, n), byteOffset(x.Text, max(r.Start, r.Stop), n))), scan(t, x.Text)
		}
		if err := Reserve(t, n, 4); err != nil {
			return nil, err
		}
		return like(v, S(string(pick([]rune(x.Text), r)))), nil
	case *List:
		return NewList(pick(items, r)...), Reserve(t, r.Len(), itemSize)
	}
	return NewTuple(pick(items, r)...), Reserve(t, r.Len(), itemSize)
}

// slice keeps a text's known parts if only known characters are cut from its ends, as in `sql[:-1]`.
func (u *Unknown) slice(t Thread, lo, hi, step Value) *Unknown {
	parts := u.knownParts()
	head, tail := parts[0], parts[len(parts)-1]
	m, n := utf8.RuneCountInString(head), utf8.RuneCountInString(tail)
	start, loErr := sliceBound(lo, 0)
	end, hiErr := sliceBound(hi, math.MaxInt)
	if end == math.MaxInt {
		end = n
	} else if end < 0 {
		end += n
	} else {
		end = -1
	}
	if !u.IsText() || len(parts) == 1 || step != nil && step != None || loErr != nil || hiErr != nil || start < 0 || start > m || end < 0 {
		return u.Derive(t, "", "[...]")
	}
	shown := u.Shown.Sub(byteOffset(head, start, m), len(u.Shown.Text)-len(tail)+byteOffset(tail, end, n))
	return &Unknown{Shown: shown, Reason: u.Reason}
}

func pick[T any](items []T, r Range) []T {
	picked := make([]T, r.Len())
	for i := range picked {
		picked[i] = items[r.Start+i*r.Step]
	}
	return picked
}

// sliceIndexes returns the indexes that a slice selects among n items.
func sliceIndexes(n int, lo, hi, step Value) (r Range, err error) {
	if r.Step, err = sliceBound(step, 1); err != nil {
		return r, err
	}
	if r.Step == 0 {
		return r, valueErrorf("slice step cannot be zero")
	}
	first, last, start, stop := 0, n, -math.MaxInt, math.MaxInt
	if r.Step < 0 {
		first, last, start, stop = -1, n-1, stop, start
	}
	if start, err = sliceBound(lo, start); err != nil {
		return r, err
	}
	stop, err = sliceBound(hi, stop)
	clamp := func(i int) int {
		if i < 0 {
			i += n
		}
		return min(max(i, first), last)
	}
	r.Start, r.Stop = clamp(start), clamp(stop)
	return r, err
}

func sliceBound(v Value, absent int) (int, error) {
	if v == nil || v == None {
		return absent, nil
	}
	if n, ok := AsInt(v); ok {
		return max(n, -math.MaxInt), nil
	}
	if n, ok := v.(*BigInt); ok {
		return n.Big().Sign() * math.MaxInt, nil
	}
	return 0, typeErrorf("slice indices must be integers or None, not %s", v.Type())
}
