package value

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// MaxDigits is how many decimal digits Python reads or prints in one integer.
const MaxDigits = 4300

// ToInt is Python's int() of a number or a decimal string.
func ToInt(v Value) (Value, error) {
	switch v := plain(v).(type) {
	case Int, Bool, *BigInt:
		return changeSign(OpPos, v), nil
	case Float:
		switch f := float64(v); {
		case math.IsNaN(f):
			return nil, valueErrorf("cannot convert float NaN to integer")
		case math.IsInf(f, 0):
			return nil, Errorf("OverflowError", "cannot convert float infinity to integer")
		}
		n, _ := exact(v).Int(nil)
		return NewBigInt(n), nil
	case String:
		return ParseInt(v.Text, 10)
	case Bytes:
		return ParseInt(string(v), 10)
	case *Undefined:
		return nil, v.Err()
	case Number:
		return v.Int()
	}
	return nil, typeErrorf("int() takes a string or a number, not '%s'", v.Type())
}

// ToFloat is Python's float().
func ToFloat(v Value) (float64, error) {
	switch v := plain(v).(type) {
	case Int, Bool, *BigInt, Float:
		return toFloat(v)
	case String:
		return parseFloat(v.Text)
	case Bytes:
		return parseFloat(string(v))
	case *Undefined:
		return 0, v.Err()
	case Number:
		return v.Float(), nil
	}
	return 0, typeErrorf("float() takes a string or a number, not '%s'", v.Type())
}

// ParseInt is Python's int(text, base).
func ParseInt(text string, base int) (Value, error) {
	if base < 0 || base == 1 || base > 36 {
		return nil, valueErrorf("int() base must be from 2 to 36, or 0")
	}
	if base == 10 && len(text) < 19 {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return Int(n), nil
		}
	}
	digits, negative := cutSign(numberText(text))
	radix := base
	if len(digits) > 2 && digits[0] == '0' {
		if named := map[byte]int{'b': 2, 'o': 8, 'x': 16}[digits[1]]; named != 0 && (base == 0 || base == named) {
			digits, radix = strings.TrimPrefix(digits[2:], "_"), named
		}
	}
	valid := digits != "" && strings.Trim(digits, "_+-") == digits && !strings.Contains(digits, "__")
	digits = strings.ReplaceAll(digits, "_", "")
	if radix == 0 {
		radix = 10
		valid = valid && (digits[0] != '0' || strings.Trim(digits, "0") == "")
	}
	if valid && (len(digits) <= MaxDigits || radix&(radix-1) == 0 && len(digits) <= maxIntBits) {
		if n, ok := new(big.Int).SetString(digits, radix); ok {
			if negative {
				n.Neg(n)
			}
			return NewBigInt(n), nil
		}
	}
	return nil, valueErrorf("invalid literal for int() with base %d: %s", base, Abbreviate(S(text), 80))
}

var floatSyntax = regexp.MustCompile(strings.ReplaceAll(`^(inf|infinity|nan|(N\.?|(N)?\.N)(e[-+]?N)?)$`, "N", `\d(_?\d)*`))

func parseFloat(text string) (float64, error) {
	digits, negative := cutSign(numberText(text))
	if !floatSyntax.MatchString(digits) {
		return 0, valueErrorf("could not convert string to float: %s", Abbreviate(S(text), 80))
	}
	// The only error left is overflow, which gives the infinity that Python gives.
	f, _ := strconv.ParseFloat(strings.ReplaceAll(digits, "_", ""), 64)
	if negative {
		f = -f
	}
	return f, nil
}

func cutSign(text string) (rest string, negative bool) {
	if rest, negative = strings.CutPrefix(text, "-"); !negative {
		rest = strings.TrimPrefix(text, "+")
	}
	return rest, negative
}

// numberText trims a number, and gives it lower-case letters and ASCII digits.
func numberText(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case 'A' <= r && r <= 'Z':
			return unicode.ToLower(r)
		case r > unicode.MaxASCII && unicode.IsDigit(r):
			// Every script's digits are runs of ten that start at zero.
			zero := r
			for unicode.IsDigit(zero - 1) {
				zero--
			}
			return '0' + (r-zero)%10
		}
		return r
	}, strings.TrimFunc(text, unicode.IsSpace))
}

// Round is Python's round(v, digits) for an int or a float: exact, with ties to even.
func Round(v Value, digits int) (Value, error) {
	if !isNumber(v) {
		if r, ok := v.(Roundable); ok {
			return r.Round(digits)
		}
		return nil, typeErrorf("a '%s' object cannot be rounded", v.Type())
	}
	f, isFloat := v.(Float)
	if !isFloat && digits >= 0 {
		return ToInt(v)
	}
	if isFloat && (digits > 400 || math.IsInf(float64(f), 0) || f != f) {
		return v, nil
	}
	unit := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(digits, -max(digits, -maxIntBits/3)))), nil))
	if digits > 0 {
		unit.Inv(unit)
	}
	x, _ := exact(v).Rat(nil)
	x.Mul(x.SetInt(RoundHalfEven(x.Quo(x, unit))), unit)
	if !isFloat {
		return NewBigInt(x.Num()), nil
	}
	rounded, _ := x.Float64()
	if math.IsInf(rounded, 0) {
		return nil, errFloatRange
	}
	return Float(math.Copysign(rounded, float64(f))), nil
}

// RoundHalfEven returns the nearest integer, and the even one of two that are as near.
func RoundHalfEven(x *big.Rat) *big.Int {
	n, rest := new(big.Int).DivMod(x.Num(), x.Denom(), new(big.Int))
	if order := rest.Lsh(rest, 1).Cmp(x.Denom()); order > 0 || order == 0 && n.Bit(0) == 1 {
		n.Add(n, big.NewInt(1))
	}
	return n
}
