package value

import (
	"cmp"
	"slices"
	"strings"
)

// Binary applies one of the operators from OpAdd to OpPow.
func Binary(t Thread, op Op, a, b Value) (Value, error) {
	if x, ok := a.(Int); ok {
		if y, ok := b.(Int); ok {
			if n, ok := smallArithmetic(op, x, y); ok {
				return n, nil
			}
		}
	}
	if _, ok := a.(String); ok && op == OpAdd {
		if _, ok := b.(String); ok {
			return Concat(t, a, b)
		}
	}
	if isNumber(a) && isNumber(b) {
		return arithmetic(t, op, a, b)
	}
	if op == OpMod && isText(a) {
		return percentFormat(t, a, b)
	}
	if _, ok := a.(Bytes); ok && op == OpMod {
		return nil, Errorf(Unsupported, "formatting bytes with %% is not supported; format a string and encode it")
	}
	if u := FirstUnknown(a, b); u != nil {
		if op == OpAdd && (isText(a) || isText(b)) {
			return Concat(t, a, b)
		}
		return unknownOperation(t, op, a, b, u), nil
	}
	if u, ok := a.(*Undefined); ok {
		return nil, u.Err()
	}
	if v, err := sequenceOperation(t, op, a, b); v != nil || err != nil {
		return v, err
	}
	if h, ok := a.(HasBinary); ok {
		if v, err := h.Binary(t, op, b, false); v != nil || err != nil {
			return v, err
		}
	}
	if h, ok := b.(HasBinary); ok {
		if v, err := h.Binary(t, op, a, true); v != nil || err != nil {
			return v, err
		}
	}
	if u, ok := b.(*Undefined); ok {
		return nil, u.Err()
	}
	switch a.(type) {
	case String, *List, *Tuple:
		if op == OpAdd {
			return nil, typeErrorf(`can only concatenate %s (not "%s") to %[1]s`, a.Type(), b.Type())
		}
	}
	return nil, typeErrorf("unsupported operand type(s) for %s: '%s' and '%s'", op, a.Type(), b.Type())
}

// isText reports whether v is a string, perhaps with unknown parts.
func isText(v Value) bool {
	switch v := v.(type) {
	case String, Markup:
		return true
	case *Unknown:
		return v.IsText()
	}
	return false
}

// unknownOperation is the result of an operator whose outcome rests on u.
func unknownOperation(t Thread, op Op, a, b Value, u *Unknown) *Unknown {
	switch {
	case a == Value(u):
		return u.Derive(t, "", " "+op.String()+" "+brief(b))
	case b == Value(u):
		return u.Derive(t, brief(a)+" "+op.String()+" ", "")
	}
	return u.Opaque(t)
}

// sequenceOperation returns nil when the operator does not apply.
func sequenceOperation(t Thread, op Op, a, b Value) (Value, error) {
	switch op {
	case OpAdd:
		return add(t, a, b)
	case OpMul:
		if n, ok := AsInt(b); ok {
			return repeat(t, a, n)
		}
		if n, ok := AsInt(a); ok {
			return repeat(t, b, n)
		}
	case OpSub:
		// A dict's view takes any iterable on either side; a set takes only its like.
		_, aSet := a.(*Set)
		_, bSet := b.(*Set)
		if aSet && bSet || !aSet && isSetLike(a) || !bSet && isSetLike(b) {
			s, err := SetOf(t, a)
			if err != nil {
				return nil, err
			}
			return s.difference(t, b)
		}
	}
	return nil, nil
}

func add(t Thread, a, b Value) (Value, error) {
	switch x := plain(a).(type) {
	case String:
		if _, ok := AsString(b); !ok {
			break
		}
		// One of the two is a Markup.
		w := NewWriter(t)
		for _, part := range [...]Value{a, b} {
			escaped, err := Escape(t, part)
			w.Fail(err)
			w.Print(escaped)
		}
		sum, err := w.Value()
		return marked(Markup{}, sum), err
	case *List:
		if y, ok := b.(*List); ok {
			items, err := concatItems(t, x.Items, y.Items)
			return NewList(items...), err
		}
	case *Tuple:
		if y, ok := plain(b).(*Tuple); ok {
			items, err := concatItems(t, x.Items, y.Items)
			return NewTuple(items...), err
		}
	case Bytes:
		if y, ok := b.(Bytes); ok {
			if err := Reserve(t, len(x)+len(y), 1); err != nil {
				return nil, err
			}
			return x + y, nil
		}
	}
	return nil, nil
}

func concatItems(t Thread, a, b []Value) ([]Value, error) {
	if err := Reserve(t, len(a)+len(b), itemSize); err != nil {
		return nil, err
	}
	return slices.Concat(a, b), nil
}

func repeat(t Thread, v Value, n int) (Value, error) {
	n = max(n, 0)
	switch x := plain(v).(type) {
	case String:
		w := NewWriter(t)
		w.Repeat(x.Text, n)
		made, err := w.Value()
		return marked(v, made), err
	case Bytes:
		made, err := repeat(t, S(string(x)), n)
		return Bytes(Str(made)), err
	case *List:
		items, err := repeatItems(t, x.Items, n)
		return NewList(items...), err
	case *Tuple:
		items, err := repeatItems(t, x.Items, n)
		return NewTuple(items...), err
	}
	return nil, nil
}

func repeatItems(t Thread, items []Value, n int) ([]Value, error) {
	if err := Reserve(t, n, len(items)*itemSize); err != nil || len(items) == 0 {
		return nil, err
	}
	return slices.Repeat(items, n), nil
}

// Unary applies one of the operators from OpNeg to OpAbs.
func Unary(t Thread, op Op, v Value) (Value, error) {
	if u, ok := v.(*Unknown); ok {
		if op == OpNeg || op == OpPos {
			return u.Derive(t, op.String(), ""), nil
		}
		return u.Derive(t, op.String()+"(", ")"), nil
	}
	if op == OpNot {
		return Bool(!Truth(v)), nil
	}
	if isNumber(v) {
		return changeSign(op, v), nil
	}
	if u, ok := v.(*Undefined); ok {
		return nil, u.Err()
	}
	if h, ok := v.(HasUnary); ok {
		if made, err := h.Unary(op); made != nil || err != nil {
			return made, err
		}
	}
	return nil, typeErrorf("bad operand type for unary %s: '%s'", op, v.Type())
}

// Compare applies one of the operators from OpEq to OpNotIn.
// It gives a Bool, or an Unknown if the answer rests on one.
func Compare(t Thread, op Op, a, b Value) (Value, error) {
	if holds, sure := compareKnownParts(t, op, a, b); sure {
		return Bool(holds), nil
	}
	c := comparer{t: t}
	var holds bool
	switch op {
	case OpEq, OpNe:
		holds = c.equal(a, b) == (op == OpEq)
	case OpIn, OpNotIn:
		holds = c.contains(b, a) == (op == OpIn)
	default:
		holds = c.order(op, a, b)
	}
	if u := cmp.Or(FirstUnknown(a), c.unknown); u != nil {
		return unknownOperation(t, op, a, b, u), nil
	}
	if c.err != nil {
		return nil, c.err
	}
	return Bool(holds), nil
}

// compareKnownParts settles what the known parts of a text can, such as that it is not empty or has a keyword.
func compareKnownParts(t Thread, op Op, a, b Value) (holds, sure bool) {
	equality := op == OpEq || op == OpNe
	if equality && IsUnknown(a) {
		a, b = b, a
	}
	u, ok := b.(*Unknown)
	if !ok || !u.IsText() || Work(t, len(u.Shown.Text)/16) != nil {
		return false, false
	}
	parts := u.knownParts()
	s, isString := AsString(a)
	switch {
	case len(parts) == 1 || !isString && a != None:
	case equality:
		fits := strings.HasPrefix(s.Text, parts[0]) && strings.HasSuffix(s.Text, parts[len(parts)-1]) && len(s.Text) >= len(strings.Join(parts, ""))
		return op == OpNe, !isString || !fits
	case op == OpIn || op == OpNotIn:
		return op == OpIn, isString && slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(part, s.Text) })
	}
	return false, false
}
