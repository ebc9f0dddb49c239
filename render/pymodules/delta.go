package pymodules

import (
	"fmt"
	"math/big"
	"strings"
	"time"

	"dbtls/render/value"
)

const (
	day           = 24 * time.Hour
	secondsPerDay = 86400
	maxDays       = 999_999_999
)

// delta is a timedelta. Its range is too wide for a Duration.
type delta struct {
	days int
	// rest is whole microseconds, at least none and less than a day.
	rest time.Duration
}

func microseconds(n int64) *delta {
	d, _ := roundDelta(big.NewRat(n, 1)) // any int64 is in range
	return d
}

// roundDelta rounds a number of microseconds to the nearest, and a half to the even one.
func roundDelta(total *big.Rat) (*delta, error) {
	days, rest := new(big.Int).DivMod(value.RoundHalfEven(total), big.NewInt(day.Microseconds()), new(big.Int))
	if days.CmpAbs(big.NewInt(maxDays)) > 0 {
		return nil, value.Errorf("OverflowError", "a timedelta cannot be longer than %d days", maxDays)
	}
	return &delta{int(days.Int64()), time.Duration(rest.Int64()) * time.Microsecond}, nil
}

func (d *delta) total() *big.Rat {
	n := big.NewRat(int64(d.days), 1)
	return n.Add(n.Mul(n, big.NewRat(day.Microseconds(), 1)), big.NewRat(d.rest.Microseconds(), 1))
}

// exact returns an int or a finite float as a fraction, or nil.
func exact(v value.Value) *big.Rat {
	if f, ok := v.(value.Float); ok {
		return new(big.Rat).SetFloat64(float64(f))
	}
	if n, ok := value.AsBig(v); ok {
		return new(big.Rat).SetInt(n)
	}
	return nil
}

var deltaUnits = []struct {
	name   string
	length time.Duration
}{
	{"days", day}, {"seconds", time.Second}, {"microseconds", time.Microsecond}, {"milliseconds", time.Millisecond},
	{"minutes", time.Minute}, {"hours", time.Hour}, {"weeks", 7 * day},
}

func newDelta(_ value.Thread, args value.Args) (value.Value, error) {
	amounts := make([]value.Value, len(deltaUnits))
	var params []any
	for i, unit := range deltaUnits {
		params = append(params, unit.name+"?", &amounts[i])
	}
	if err := value.Unpack("timedelta", args, params...); err != nil {
		return nil, err
	}
	total := new(big.Rat)
	for i, amount := range amounts {
		if amount == nil {
			continue
		}
		n := exact(amount)
		if n == nil {
			return nil, wrongType("timedelta() argument '"+deltaUnits[i].name+"'", "a number", amount)
		}
		total.Add(total, n.Mul(n, big.NewRat(deltaUnits[i].length.Microseconds(), 1)))
	}
	return orError(roundDelta(total))
}

func (*delta) Type() string  { return "timedelta" }
func (d *delta) Key() string { return d.Repr() }
func (d *delta) Truth() bool { return *d != delta{} }

// parts are the first three of deltaUnits.
func (d *delta) parts() [3]int {
	return [3]int{d.days, int(d.rest / time.Second), int(d.rest % time.Second / time.Microsecond)}
}

func (d *delta) Str() string {
	p := d.parts()
	text := fmt.Sprintf("%d:%02d:%02d", p[1]/3600, p[1]/60%60, p[1]%60)
	if p[2] != 0 {
		text += fmt.Sprintf(".%06d", p[2])
	}
	switch d.days {
	case 0:
		return text
	case 1, -1:
		return fmt.Sprintf("%d day, %s", d.days, text)
	}
	return fmt.Sprintf("%d days, %s", d.days, text)
}

func (d *delta) Repr() string {
	var args []string
	for i, n := range d.parts() {
		if n != 0 {
			args = append(args, fmt.Sprintf("%s=%d", deltaUnits[i].name, n))
		}
	}
	if args == nil {
		return "datetime.timedelta(0)"
	}
	return "datetime.timedelta(" + strings.Join(args, ", ") + ")"
}

func (d *delta) Attr(_ value.Thread, name string) (value.Value, error) {
	for i, n := range d.parts() {
		if name == deltaUnits[i].name {
			return value.Int(n), nil
		}
	}
	if name == "total_seconds" {
		return getter(name, func() value.Value { return ratio(d.total(), big.NewRat(1e6, 1)) }), nil
	}
	return nil, nil
}

func ratio(a, b *big.Rat) value.Value {
	f, _ := new(big.Rat).Quo(a, b).Float64()
	return value.Float(f)
}

func floorRatio(a, b *big.Rat) *big.Rat {
	q := new(big.Rat).Quo(a, b)
	return q.SetInt(new(big.Int).Div(q.Num(), q.Denom()))
}

func (d *delta) Cmp(other value.Value) (int, bool) {
	o, ok := other.(*delta)
	if !ok {
		return 0, false
	}
	return d.total().Cmp(o.total()), true
}

func (d *delta) Unary(op value.Op) (value.Value, error) {
	if n := d.total(); op == value.OpNeg || op == value.OpAbs && d.days < 0 {
		return orError(roundDelta(n.Neg(n)))
	}
	return d, nil
}

func (d *delta) Binary(_ value.Thread, op value.Op, other value.Value, reflected bool) (value.Value, error) {
	a, b := d.total(), exact(other)
	o, isDelta := other.(*delta)
	if isDelta {
		b = o.total()
	}
	_, isFloat := other.(value.Float)
	switch {
	case b == nil, reflected && op != value.OpMul:
		return nil, nil
	case b.Sign() == 0 && (op == value.OpDiv || op == value.OpFloorDiv || op == value.OpMod):
		return nil, value.Errorf("ZeroDivisionError", "division by zero")
	case isDelta && op == value.OpAdd:
		a.Add(a, b)
	case isDelta && op == value.OpSub:
		a.Sub(a, b)
	case isDelta && op == value.OpDiv:
		return ratio(a, b), nil
	case isDelta && op == value.OpFloorDiv:
		return value.NewBigInt(floorRatio(a, b).Num()), nil
	case isDelta && op == value.OpMod:
		a.Sub(a, b.Mul(b, floorRatio(a, b)))
	case !isDelta && op == value.OpMul:
		a.Mul(a, b)
	case op == value.OpDiv:
		a.Quo(a, b)
	case op == value.OpFloorDiv && !isFloat:
		a = floorRatio(a, b)
	default:
		return nil, nil
	}
	return orError(roundDelta(a))
}
