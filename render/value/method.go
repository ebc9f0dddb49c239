package value

// method is a method of a built-in type.
type method struct {
	call func(t Thread, name string, recv Value, args Args) (Value, error)
	traits
}

type traits uint8

const (
	// seesUnknowns lets a method run with unknown arguments. Otherwise such a call is itself unknown.
	seesUnknowns traits = 1 << iota
	// takesNames lets it have keyword arguments, and takesNothing refuses all arguments.
	takesNames
	takesNothing
	// keepsText marks a method of str that can work on the known parts of an Unknown.
	keepsText
	// mutates marks a method that changes its receiver in a way that is a guess if an argument is unknown.
	mutates
)

// The tables are filled by init functions, since their methods lead back to them.
var stringMethods, markupMethods, bytesMethods, listMethods, tupleMethods, dictMethods, setMethods, viewMethods, intMethods, floatMethods map[string]method

// CallMethod calls a method of a built-in type. It returns false when recv has no such method,
// and the caller then calls what GetAttr finds.
func CallMethod(t Thread, recv Value, name string, args Args) (Value, bool, error) {
	m, ok := findMethod(recv, name)
	if !ok {
		return nil, false, nil
	}
	v, err := m.invoke(t, name, recv, args)
	return v, true, err
}

func findMethod(recv Value, name string) (m method, ok bool) {
	switch v := recv.(type) {
	case String:
		m, ok = stringMethods[name]
	case *List:
		m, ok = listMethods[name]
	case *Dict:
		m, ok = dictMethods[name]
	case Markup:
		m, ok = markupMethods[name]
	case Bytes:
		m, ok = bytesMethods[name]
	case *Tuple, *NamedTuple, *Range:
		m, ok = tupleMethods[name]
	case *Set:
		m, ok = setMethods[name]
	case *View:
		m, ok = viewMethods[name]
		ok = ok && isSetLike(v)
	case Int, Bool, *BigInt:
		m, ok = intMethods[name]
	case Float:
		m, ok = floatMethods[name]
	case *Unknown:
		m = stringMethods[name]
		ok = m.traits&keepsText != 0 && v.IsText()
	}
	return m, ok
}

func (m method) invoke(t Thread, name string, recv Value, args Args) (Value, error) {
	if m.traits&seesUnknowns == 0 {
		if u := args.Unknown(); u != nil {
			if m.traits&mutates != 0 {
				Guess(t, u)
			}
			return UnknownCall(t, name, args, u), nil
		}
	} else if m.traits&mutates != 0 {
		Guess(t, FirstUnknown(args.Get(0, "")))
	}
	if len(args.Named) > 0 && m.traits&takesNames == 0 {
		return nil, typeErrorf("%s.%s() takes no keyword arguments", recv.Type(), name)
	}
	if len(args.Positional) > 0 && m.traits&takesNothing != 0 {
		return nil, typeErrorf("%s.%s() takes no arguments", recv.Type(), name)
	}
	v, err := m.call(t, name, recv, args)
	if err != nil {
		return nil, err
	}
	return v, nil
}

// builtinAttr returns an attribute of a built-in type, or nil.
func builtinAttr(v Value, name string) Value {
	if m, ok := findMethod(v, name); ok {
		return &Func{Name: name, SeesUnknowns: true, Fn: func(t Thread, args Args) (Value, error) {
			return m.invoke(t, name, v, args)
		}}
	}
	switch v := v.(type) {
	case *Range:
		return map[string]Value{"start": Int(v.Start), "stop": Int(v.Stop), "step": Int(v.Step)}[name]
	case Float:
		return map[string]Value{"real": v, "imag": Float(0)}[name]
	case Int, Bool, *BigInt:
		n := changeSign(OpPos, v)
		return map[string]Value{"real": n, "imag": Int(0), "numerator": n, "denominator": Int(1)}[name]
	}
	return nil
}

// unsupportedMethod stands for a method that Python has and this package has not.
var unsupportedMethod = method{func(_ Thread, name string, recv Value, _ Args) (Value, error) {
	return nil, Errorf(Unsupported, "%s.%s() is not supported", recv.Type(), name)
}, takesNames}
