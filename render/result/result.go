// Package result holds what came of rendering a template, in a dbt project or outside one.
package result

import (
	"errors"
	"slices"

	"dbtls/render/eval"
	"dbtls/render/source"
	"dbtls/render/sourcemap"
)

// Result is rendered SQL, with what went wrong and what is not certain.
type Result struct {
	// SQL is what dbt would write, with the CTEs of ephemeral models. If Err is set, it is the text so far.
	SQL sourcemap.Text
	// Own is the SQL before those CTEs were put in.
	Own sourcemap.Text
	// Err is what stopped the render.
	Err *eval.Error
	// Problems are the faults that the render went past.
	Problems []Problem
	// Notes say why the SQL may differ from the real one.
	Notes []Note
	Log   *eval.Log
}

// Problem is a fault, with the way by which the render came to it.
type Problem struct {
	source.Problem
	Frame *sourcemap.Frame
	// Guessed tells that the render had made a guess by then, so the real one may never meet the fault.
	Guessed bool
}

// Certain reports whether the real tool is sure to meet the fault too.
func (p Problem) Certain() bool { return !p.Guessed && p.Code != MissingEnvVar }

// Note is one reason why a result is not exact. At has no file when the note is about the whole text.
type Note struct {
	At     source.Location
	Frame  *sourcemap.Frame
	Reason string
}

// MissingEnvVar is the code of the one problem that says more about our environment than about the project.
const MissingEnvVar = "missing-env-var"

// New returns the result of a thread's render.
func New(t *eval.Thread, text sourcemap.Text, err error) *Result {
	r := &Result{SQL: text, Own: text, Err: AsError(err), Log: t.Log()}
	for _, u := range r.Log.Unknowns {
		r.Note(Note{At: u.At, Frame: u.Frame, Reason: u.Reason})
	}
	return r
}

// AsError gives any error of a render, such as its cancellation, the form of the evaluator's.
func AsError(err error) *eval.Error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*eval.Error](err); ok {
		return e
	}
	return &eval.Error{Problem: source.Problem{Code: "render-error", Message: err.Error()}, Cause: err}
}

// maxNotes bounds the notes of one result: more would tell a reader nothing.
const maxNotes = 100

// Note adds a note, unless the result has one with the same reason.
func (r *Result) Note(n Note) {
	if len(r.Notes) < maxNotes && !slices.ContainsFunc(r.Notes, func(o Note) bool { return o.Reason == n.Reason }) {
		r.Notes = append(r.Notes, n)
	}
}

// Exact reports whether SQL is certain to be what the real tool gives.
func (r *Result) Exact() bool { return r.Err == nil && len(r.Problems) == 0 && len(r.Notes) == 0 }

// Failure returns the first fault that is certain to stop the real tool, or nil.
func (r *Result) Failure() *source.Problem {
	for i, p := range r.Problems {
		if p.Certain() {
			return &r.Problems[i].Problem
		}
	}
	if r.Err != nil && !r.Err.Guessed {
		return &r.Err.Problem
	}
	return nil
}
