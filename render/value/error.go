package value

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Error is a Python exception.
type Error struct {
	// Kind is the exception's class, such as "TypeError". It is Unsupported for what Python
	// can do and this package cannot.
	Kind    string
	Message string
	// Name is the name that was not defined, when Kind is "UndefinedError".
	Name string
}

// Unsupported is the Kind of an Error that Python itself would not raise.
const Unsupported = "NotSupported"

// Errorf returns an exception of the given class.
func Errorf(kind, format string, args ...any) error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Message }

// Raised reports whether err is a Python exception of one of the classes.
func Raised(err error, kinds ...string) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && slices.Contains(kinds, e.Kind)
}

func typeErrorf(format string, args ...any) error  { return Errorf("TypeError", format, args...) }
func valueErrorf(format string, args ...any) error { return Errorf("ValueError", format, args...) }

// Err is the error that using the value raises.
func (u *Undefined) Err() error {
	e := &Error{Kind: "UndefinedError", Message: u.Hint, Name: u.Name}
	switch {
	case u.Hint != "":
	case u.Owner == nil:
		e.Message = quote(u.Name) + " is undefined"
	case u.Owner == None:
		e.Message = "'None' has no attribute " + quote(u.Name)
	default:
		e.Message = fmt.Sprintf("'%s object' has no attribute %s", u.Owner.Type(), quote(u.Name))
	}
	return e
}

const (
	// maxSize bounds one string or list in bytes, whatever the render's budget allows.
	maxSize = 1 << 30
	// maxDepth bounds the nesting that is printed, compared or hashed, as Python's recursion limit does.
	maxDepth = 1000
	// itemSize is what one element of a list is charged.
	itemSize = 16
)

var errTooDeep = Errorf("RecursionError", "the value is nested too deeply, or contains itself")

// Reserve charges count pieces of the given size in bytes, before they are allocated. The thread may be nil.
func Reserve(t Thread, count, size int) error {
	if count <= 0 || size <= 0 {
		return nil
	}
	bytes := math.MaxInt32
	if count <= maxSize && size <= maxSize && int64(count)*int64(size) <= maxSize {
		bytes = count * size
	}
	if t != nil {
		if err := t.Spend(0, bytes); err != nil {
			return err
		}
	}
	if bytes > maxSize {
		return Errorf("MemoryError", "the result would be larger than 1 GB")
	}
	return nil
}

// Work charges a pass over n elements. The thread may be nil.
func Work(t Thread, n int) error {
	// An element costs far less than a step of the evaluator, and short passes are the common case.
	const perStep = 8
	if t == nil || n < perStep {
		return nil
	}
	return t.Spend(n/perStep, 0)
}

// scan charges a pass over text.
func scan(t Thread, text string) error { return Work(t, len(text)/64) }
