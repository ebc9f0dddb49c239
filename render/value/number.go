package value

import (
	"math"
	"math/big"
)

// maxIntBits bounds a computed integer, at several times the 4,300 digits that Python agrees to print.
const maxIntBits = 1 << 16

var (
	errHugeInt      = Errorf("MemoryError", "the number would have more than 19,000 digits")
	errZeroDivision = Errorf("ZeroDivisionError", "division by zero")
	errFloatRange   = Errorf("OverflowError", "the number is too large for a float")
)

// smallArithmetic is the fast path. It returns false where big integers or an error may be needed.
func smallArithmetic(op Op, x, y Int) (Value, bool) {
	const limit = 1 << 53
	if x <= -limit || x >= limit || y <= -limit || y >= limit {
		return nil, false
	}
	switch {
	case op == OpAdd:
		return x + y, true
	case op == OpSub:
		return x - y, true
	case op == OpMul && math.Abs(float64(x)*float64(y)) < 1<<62:
		return x * y, true
	case op == OpDiv && y != 0:
		return Float(x) / Float(y), true
	case (op == OpFloorDiv || op == OpMod) && y != 0:
		quotient, rest := x/y, x%y
		if rest != 0 && (rest < 0) != (y < 0) {
			quotient, rest = quotient-1, rest+y
		}
		if op == OpMod {
			return rest, true
		}
		return quotient, true
	}
	return nil, false
}

func arithmetic(t Thread, op Op, a, b Value) (Value, error) {
	if x, ok := AsBig(a); ok {
		if y, ok := AsBig(b); ok && (op != OpPow || y.Sign() >= 0) {
			if err := Work(t, (x.BitLen()+y.BitLen())/16); err != nil {
				return nil, err
			}
			return intArithmetic(t, op, x, y)
		}
	}
	x, err := toFloat(a)
	if err != nil {
		return nil, err
	}
	y, err := toFloat(b)
	if err != nil {
		return nil, err
	}
	return floatArithmetic(t, op, x, y)
}

func intArithmetic(t Thread, op Op, x, y *big.Int) (Value, error) {
	if y.Sign() == 0 && (op == OpDiv || op == OpFloorDiv || op == OpMod) {
		return nil, errZeroDivision
	}
	n := new(big.Int)
	switch op {
	case OpAdd:
		n.Add(x, y)
	case OpSub:
		n.Sub(x, y)
	case OpMul:
		n.Mul(x, y)
	case OpDiv:
		f, _ := new(big.Rat).SetFrac(x, y).Float64()
		if math.IsInf(f, 0) {
			return nil, errFloatRange
		}
		if (x.Sign() < 0) != (y.Sign() < 0) {
			f = math.Copysign(f, -1)
		}
		return Float(f), nil
	case OpFloorDiv, OpMod:
		_, rest := n.QuoRem(x, y, new(big.Int))
		if rest.Sign() == -y.Sign() {
			n.Sub(n, big.NewInt(1))
			rest.Add(rest, y)
		}
		if op == OpMod {
			n = rest
		}
	default:
		if x.BitLen() > 1 && (y.BitLen() > 20 || int64(x.BitLen()-1)*y.Int64() > maxIntBits) {
			return nil, errHugeInt
		}
		if x.BitLen() <= 1 && y.Sign() > 0 {
			y = big.NewInt(int64(2 - y.Bit(0)))
		}
		n.Exp(x, y, nil)
	}
	if n.BitLen() > maxIntBits {
		return nil, errHugeInt
	}
	return NewBigInt(n), Work(t, n.BitLen()/16)
}

func floatArithmetic(t Thread, op Op, x, y float64) (Value, error) {
	switch op {
	case OpAdd:
		return Float(x + y), nil
	case OpSub:
		return Float(x - y), nil
	case OpMul:
		return Float(x * y), nil
	case OpPow:
		return floatPower(t, x, y)
	}
	if y == 0 {
		return nil, errZeroDivision
	}
	if op == OpDiv {
		return Float(x / y), nil
	}
	rest := math.Mod(x, y)
	quotient := math.Round((x - rest) / y)
	if rest == 0 {
		rest = math.Copysign(0, y)
	} else if (rest < 0) != (y < 0) {
		quotient, rest = quotient-1, rest+y
	}
	if op == OpMod {
		return Float(rest), nil
	}
	if quotient == 0 {
		quotient = math.Copysign(0, x/y)
	}
	return Float(quotient), nil
}

func floatPower(t Thread, x, y float64) (Value, error) {
	rough := math.Pow(x, y)
	switch {
	case math.IsInf(x, 0) || math.IsInf(y, 0) || math.IsNaN(x) || math.IsNaN(y):
		return Float(rough), nil
	case x == 0 && y < 0:
		return nil, Errorf("ZeroDivisionError", "zero cannot be raised to a negative power")
	case math.IsNaN(rough):
		return nil, Errorf(Unsupported, "a negative number to a fractional power is a complex number, which is not supported")
	case math.IsInf(rough, 0):
		return nil, errFloatRange
	case rough == 0 || math.Abs(y) >= 1<<63:
		return Float(rough), nil
	}
	// math.Pow is often off in the last digit, which a template prints. So the whole part of the exponent
	// is applied by squaring and its fraction by square roots, with bits to spare.
	const precision = 192
	whole, fraction := math.Modf(math.Abs(y))
	power := new(big.Float).SetPrec(precision).SetInt64(1)
	square := new(big.Float).SetPrec(precision).SetFloat64(math.Abs(x))
	root := new(big.Float).Set(square)
	for n := uint64(whole); n > 0; n >>= 1 {
		if n&1 == 1 {
			power.Mul(power, square)
		}
		square.Mul(square, square)
	}
	roots := 0
	for ; fraction > 0 && roots < precision/2; roots++ {
		root.Sqrt(root)
		if fraction *= 2; fraction >= 1 {
			power.Mul(power, root)
			fraction--
		}
	}
	if y < 0 {
		power.Quo(big.NewFloat(1), power)
	}
	f, _ := power.Float64()
	return Float(math.Copysign(f, rough)), Work(t, 256*roots)
}

func changeSign(op Op, number Value) Value {
	if f, ok := number.(Float); ok {
		if op == OpNeg || op == OpAbs && math.Signbit(float64(f)) {
			return -f
		}
		return f
	}
	if n, ok := AsInt(number); ok && n != math.MinInt {
		if op == OpNeg || op == OpAbs && n < 0 {
			n = -n
		}
		return Int(n)
	}
	if n, _ := AsBig(number); op == OpNeg || op == OpAbs && n.Sign() < 0 {
		return NewBigInt(new(big.Int).Neg(n))
	}
	return number
}

// toFloat converts a value that isNumber accepts.
func toFloat(number Value) (float64, error) {
	if f, ok := number.(Float); ok {
		return float64(f), nil
	}
	if n, ok := AsInt(number); ok {
		return float64(n), nil
	}
	f, _ := exact(number).Float64()
	if math.IsInf(f, 0) {
		return 0, errFloatRange
	}
	return f, nil
}
