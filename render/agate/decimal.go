package agate

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"dbtls/render/value"
)

const (
	// precision is the number of digits that Python's default context keeps.
	precision = 28
	// maxExponent bounds the powers of ten that arithmetic has to build.
	maxExponent = 10_000
)

// decimal is a finite decimal.Decimal: digits times ten to the exponent. It keeps its trailing zeros.
type decimal struct {
	digits   *big.Int
	exponent int
}

const maxDecimalText = 2000

var decimalForm = regexp.MustCompile(`^([-+]?\d*)(?:\.(\d*))?(?:[eE]([-+]?\d{1,3}))?$`)

// ParseDecimal returns a Python Decimal, for a warehouse's exact numbers.
func ParseDecimal(text string) (value.Value, bool) {
	m := decimalForm.FindStringSubmatch(text)
	if m == nil || len(text) > maxDecimalText {
		return nil, false
	}
	digits, ok := new(big.Int).SetString(m[1]+m[2], 10)
	exponent, _ := strconv.Atoi(m[3]) // absent is zero
	return &decimal{digits, exponent - len(m[2])}, ok
}

func (*decimal) Type() string   { return "Decimal" }
func (d *decimal) Truth() bool  { return d.digits.Sign() != 0 }
func (d *decimal) Repr() string { return "Decimal('" + d.Str() + "')" }
func (d *decimal) Key() string  { return d.rat().String() }

func (d *decimal) Str() string {
	sign, digits := "", d.digits.String()
	if digits[0] == '-' {
		sign, digits = "-", digits[1:]
	}
	point, suffix := len(digits)+d.exponent, ""
	if d.exponent > 0 || point <= -6 {
		point, suffix = 1, fmt.Sprintf("E%+d", point-1)
	}
	if point <= 0 {
		digits, point = strings.Repeat("0", 1-point)+digits, 1
	}
	return sign + strings.TrimSuffix(digits[:point]+"."+digits[point:], ".") + suffix
}

// Format rounds exactly for a fixed number of places, and leaves the layout to float's.
func (d *decimal) Format(spec string) (string, error) {
	m := fixedPlaces.FindStringSubmatch(spec)
	places := max(-d.exponent, 0)
	if m != nil && m[2] != "" {
		places, _ = strconv.Atoi(m[2])
	}
	if m == nil || m[2] != "" && m[3] == "" || length(d.digits)+d.exponent+places > 15 {
		return "", value.Errorf(value.Unsupported, "this format of a Decimal is not supported: apply the `float` filter first")
	}
	text, err := value.Format(nil, value.Float(at(d.rat(), -places).Float()), fmt.Sprintf("%s.%df", m[1], places))
	if err != nil {
		return "", err
	}
	return value.Str(text), nil
}

var fixedPlaces = regexp.MustCompile(`^((?:.?[<>=^])?[-+ ]?\d{0,3},?)(?:\.(\d\d?))?(f?)$`)

func power(exponent int) *big.Rat {
	p := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(exponent, -exponent))), nil))
	if exponent < 0 {
		p.Inv(p)
	}
	return p
}

func length(n *big.Int) int { return len(strings.TrimPrefix(n.String(), "-")) }

func (d *decimal) rat() *big.Rat {
	r := new(big.Rat).SetInt(d.digits)
	return r.Mul(r, power(d.exponent))
}

func truncate(r *big.Rat) *big.Int { return new(big.Int).Quo(r.Num(), r.Denom()) }

func (d *decimal) Int() (value.Value, error) { return value.NewBigInt(truncate(d.rat())), nil }

func (d *decimal) Float() float64 {
	f, _ := d.rat().Float64()
	return f
}

// at rounds a number to the given exponent.
func at(r *big.Rat, exponent int) *decimal {
	return &decimal{value.RoundHalfEven(new(big.Rat).Quo(r, power(exponent))), exponent}
}

// fit rounds a result to the precision, at the exponent nearest to the ideal one that loses no more.
func fit(r *big.Rat, ideal int) (value.Value, error) {
	d := at(r, length(r.Num())-length(r.Denom())-precision-1)
	for length(d.digits) > precision {
		d = at(r, d.exponent+1)
	}
	for d.exponent < ideal && at(r, d.exponent+1).rat().Cmp(r) == 0 {
		d = at(r, d.exponent+1)
	}
	if r.Sign() == 0 {
		d.exponent = ideal
	}
	if max(d.exponent, -d.exponent) > maxExponent {
		return nil, value.Errorf("OverflowError", "the Decimal is out of range")
	}
	return d, nil
}

func (d *decimal) Round(digits int) (value.Value, error) {
	if max(digits, -digits) > maxExponent {
		return nil, value.Errorf("OverflowError", "the Decimal is out of range")
	}
	return at(d.rat(), -digits), nil
}

// asDecimal accepts what Python mixes with a Decimal in arithmetic, which a float is not.
func asDecimal(v value.Value) *decimal {
	if n, ok := value.AsBig(v); ok {
		return &decimal{digits: n}
	}
	d, _ := v.(*decimal)
	return d
}

func (d *decimal) Cmp(other value.Value) (int, bool) {
	if f, ok := other.(value.Float); ok {
		if exact := new(big.Rat).SetFloat64(float64(f)); exact != nil {
			return d.rat().Cmp(exact), true
		} else if f > 0 {
			return -1, true
		}
		return 1, f < 0
	}
	if o := asDecimal(other); o != nil {
		return d.rat().Cmp(o.rat()), true
	}
	return 0, false
}

func (d *decimal) Unary(op value.Op) (value.Value, error) {
	if op == value.OpNeg || op == value.OpAbs && d.digits.Sign() < 0 {
		return &decimal{new(big.Int).Neg(d.digits), d.exponent}, nil
	}
	return d, nil
}

func (d *decimal) Binary(_ value.Thread, op value.Op, other value.Value, reflected bool) (value.Value, error) {
	x, y := d, asDecimal(other)
	if y == nil {
		return nil, nil
	}
	if reflected {
		x, y = y, x
	}
	a, b, finer := x.rat(), y.rat(), min(x.exponent, y.exponent)
	switch {
	case op == value.OpAdd:
		return fit(a.Add(a, b), finer)
	case op == value.OpSub:
		return fit(a.Sub(a, b), finer)
	case op == value.OpMul:
		return fit(a.Mul(a, b), x.exponent+y.exponent)
	case op == value.OpPow:
		if !b.IsInt() || b.Sign() < 0 || b.Cmp(big.NewRat(precision, 1)) > 0 {
			return nil, value.Errorf(value.Unsupported, "this power of a Decimal is not supported: apply the `float` filter first")
		}
		n := b.Num()
		return fit(a.SetFrac(new(big.Int).Exp(a.Num(), n, nil), new(big.Int).Exp(a.Denom(), n, nil)), x.exponent*int(n.Int64()))
	case b.Sign() == 0:
		return nil, value.Errorf("ZeroDivisionError", "division by zero")
	case op == value.OpDiv:
		return fit(a.Quo(a, b), x.exponent-y.exponent)
	}
	// Unlike an int's, a Decimal's // rounds towards zero.
	whole := new(big.Rat).SetInt(truncate(new(big.Rat).Quo(a, b)))
	if op == value.OpFloorDiv {
		return fit(whole, 0)
	}
	return fit(a.Sub(a, b.Mul(b, whole)), finer)
}
