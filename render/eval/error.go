package eval

import (
	"errors"
	"fmt"

	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// Error is what stopped a render.
type Error struct {
	source.Problem
	// Frame is the way by which rendering reached the place.
	Frame *sourcemap.Frame
	// Cause is the error of the operation or host function that failed, if there was one.
	Cause error
	// Guessed tells that a guess came before the error, so that it may not be real.
	Guessed bool
}

func (e *Error) Unwrap() error { return e.Cause }

// The codes of an Error. A *source.Problem from a host function keeps its own.
const (
	CodeSyntax    = syntax.CodeSyntax
	CodeLimit     = syntax.CodeLimit
	CodeUndefined = "undefined-name"
	CodeMacro     = "unknown-macro"
	CodeFilter    = "unknown-filter"
	CodeArguments = "macro-arguments"
	CodeRender    = "render-error"
)

// Return is the error by which a host function ends the innermost macro of NewMacro with a value.
// It passes through the macros and call blocks that templates define.
type Return struct{ Value value.Value }

func (*Return) Error() string { return "return() was called outside a macro" }

// jump is break or continue on its way to the loop.
type jump struct{ breaks bool }

func (*jump) Error() string { return "break or continue outside a loop" }

var errBreak, errContinue error = &jump{breaks: true}, &jump{}

// fail gives an error its place, unless it has one or is no fault of the template.
func (t *Thread) fail(at *source.Location, err error) error {
	if t.halt != nil {
		return t.halt
	}
	if r, ok := errors.AsType[*Return](err); ok {
		return r
	}
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if cancelled := t.ctx.Err(); cancelled != nil {
		return cancelled
	}
	p := source.Problem{Code: CodeRender, Message: err.Error()}
	if given, ok := errors.AsType[*source.Problem](err); ok {
		p = *given
	} else if e, ok := errors.AsType[*value.Error](err); ok {
		switch e.Kind {
		case "UndefinedError":
			p.Code, p.Name = CodeUndefined, e.Name
		case "MemoryError", "RecursionError":
			p.Code = CodeLimit
		}
	}
	if p.At.File == nil {
		p.At = *at
	}
	return t.problem(p, err)
}

func (t *Thread) failf(at *source.Location, code, name, format string, args ...any) error {
	return t.problem(source.Problem{At: *at, Code: code, Name: name, Message: fmt.Sprintf(format, args...)}, nil)
}

func (t *Thread) problem(p source.Problem, cause error) *Error {
	return &Error{Problem: p, Frame: t.Frame(), Cause: cause, Guessed: t.Guessed()}
}

// placed passes on the result of an operation at the given place.
func (t *Thread) placed(at *source.Location, v value.Value, err error) (value.Value, error) {
	if err != nil {
		return nil, t.fail(at, err)
	}
	return v, nil
}
