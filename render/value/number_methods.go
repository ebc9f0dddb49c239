package value

import (
	"math"
	"math/big"
	"math/bits"
)

func init() {
	of := func(f func(number Value) (Value, error)) method {
		return method{func(_ Thread, _ string, recv Value, _ Args) (Value, error) { return f(recv) }, takesNothing}
	}
	conjugate := of(func(number Value) (Value, error) { return changeSign(OpPos, number), nil })
	intMethods = map[string]method{
		"as_integer_ratio": of(integerRatio),
		"bit_count":        of(bitCount),
		"bit_length":       of(func(number Value) (Value, error) { n, _ := AsBig(number); return Int(n.BitLen()), nil }),
		"conjugate":        conjugate,
		"from_bytes":       unsupportedMethod,
		"to_bytes":         unsupportedMethod,
	}
	floatMethods = map[string]method{
		"as_integer_ratio": of(integerRatio),
		"conjugate":        conjugate,
		"fromhex":          unsupportedMethod,
		"hex":              unsupportedMethod,
		"is_integer":       of(func(f Value) (Value, error) { return Bool(math.Mod(float64(f.(Float)), 1) == 0), nil }),
	}
}

func integerRatio(number Value) (Value, error) {
	if _, err := ToInt(number); err != nil {
		return nil, err
	}
	ratio, _ := exact(number).Rat(nil)
	return NewTuple(NewBigInt(ratio.Num()), NewBigInt(new(big.Int).Set(ratio.Denom()))), nil
}

func bitCount(number Value) (Value, error) {
	n, _ := AsBig(number)
	count := 0
	for _, word := range n.Bits() {
		count += bits.OnesCount(uint(word))
	}
	return Int(count), nil
}
