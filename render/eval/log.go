package eval

import (
	"dbtls/render/source"
	"dbtls/render/sourcemap"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

// Log is what a thread has recorded. Its values are the template's own, so a list shows what was later appended to it.
type Log struct {
	// Unknowns are the unknown values that the thread made, or that came from elsewhere and were
	// printed, branched on or looped over. Each reason is listed once for a place.
	Unknowns []Unknown
	Guesses  []Guess
	// Undefined are the undefined values that were printed or looped over, once for a place.
	Undefined []Undefined

	// The rest is filled only with Config.Trace, in the order in which each thing finished.
	Prints   []Print
	Blocks   []Block
	Bindings []Binding
	Calls    []Call
	// Truncated tells that there was too much to record, and that the lists hold only the first part.
	Truncated bool

	entries, bytes int
}

// Unknown is a reason for which a render is not exact.
type Unknown struct {
	At     source.Location
	Frame  *sourcemap.Frame
	Reason string
}

// Guess is a branch on an unknown condition, or a loop over an unknown.
type Guess struct {
	// At is the condition, or what the loop runs over.
	At     source.Location
	Frame  *sourcemap.Frame
	Reason string
	// Loop is nil for a condition.
	Loop *syntax.For
	// Output is what the innermost statement around the guess wrote straight into the result of the
	// render. For a guess in a macro, that is all of the tag that called it. Placed tells that there was one.
	Output source.Span
	Placed bool
}

// Undefined is a use of an undefined value that Jinja lets pass.
type Undefined struct {
	// At is the expression that gave the value.
	At      source.Location
	Frame   *sourcemap.Frame
	Value   *value.Undefined
	Guessed bool
}

// Print is one execution of a {{ }} tag.
type Print struct {
	// At is the whole tag.
	At    source.Location
	Frame *sourcemap.Frame
	Value value.Value
	Text  string
}

// Block is one execution of a for, if, call, filter, with, block or include statement.
type Block struct {
	// At is the whole statement.
	At    source.Location
	Frame *sourcemap.Frame
	Text  string
}

// Binding is a value that set, with, an import, a loop or a macro's parameter gave to a name.
type Binding struct {
	// At is the name where it is bound.
	At    source.Location
	Frame *sourcemap.Frame
	Value value.Value
}

// Call is one call of anything but a method of a built-in type.
type Call struct {
	// At is the whole call expression.
	At     source.Location
	Frame  *sourcemap.Frame
	Callee value.Value
	// Result is nil if the call failed.
	Result value.Value
}

// The bounds of the Log.
const (
	maxNotes        = 10_000
	maxTraceEntries = 200_000
	maxTraceBytes   = 64 << 20
)

// Log returns what has been recorded so far.
func (t *Thread) Log() *Log { return &t.log }

// Guessed reports whether a guess has been made so far.
func (t *Thread) Guessed() bool { return len(t.log.Guesses) > 0 }

// Unknown implements value.Thread.
func (t *Thread) Unknown(placeholder, reason string) *value.Unknown {
	t.noteReason(t.site, reason)
	return value.NewUnknown(t, placeholder, reason)
}

// noteKey is a reason at a place, a reason anywhere, or an undefined value at a place.
type noteKey struct {
	at     *source.Location
	reason string
}

// firstNote reports whether the key is new and there is room for it.
func (t *Thread) firstNote(key noteKey, listed int) bool {
	if t.noted[key] || !t.room(listed) {
		return false
	}
	if t.noted == nil {
		t.noted = map[noteKey]bool{}
	}
	t.noted[key] = true
	return true
}

func (t *Thread) room(listed int) bool {
	t.log.Truncated = t.log.Truncated || listed >= maxNotes
	return listed < maxNotes
}

func (t *Thread) noteReason(at *source.Location, reason string) {
	if t.firstNote(noteKey{at, reason}, len(t.log.Unknowns)) {
		t.noted[noteKey{reason: reason}] = true
		t.log.Unknowns = append(t.log.Unknowns, Unknown{*at, t.Frame(), reason})
	}
}

// noteUse records an unknown that bears on the output, unless its reason was recorded where it arose.
func (t *Thread) noteUse(at *source.Location, u *value.Unknown) {
	if !t.noted[noteKey{reason: u.Reason}] {
		t.noteReason(at, u.Reason)
	}
}

func (t *Thread) noteGuess(at *source.Location, u *value.Unknown, loop *syntax.For) {
	t.noteUse(at, u)
	if t.room(len(t.log.Guesses)) {
		t.log.Guesses = append(t.log.Guesses, Guess{At: *at, Frame: t.Frame(), Reason: u.Reason, Loop: loop})
	}
}

// truth decides a condition, by a guess if it is unknown.
func (t *Thread) truth(at *source.Location, v value.Value) bool {
	switch v := v.(type) {
	case value.Bool:
		return bool(v)
	case *value.Unknown:
		t.noteGuess(at, v, nil)
		return t.config.Guess == nil || t.config.Guess(*at)
	}
	return value.Truth(v)
}

func (t *Thread) noteUndefined(at *source.Location, u *value.Undefined) {
	if u.Name == "" || !t.firstNote(noteKey{at: at}, len(t.log.Undefined)) {
		return
	}
	t.log.Undefined = append(t.log.Undefined, Undefined{*at, t.Frame(), u, t.Guessed()})
}

// mark is the state of the output and the log at the start of a statement.
type mark struct{ text, guesses int }

func (t *Thread) mark() mark { return mark{len(t.text), len(t.log.Guesses)} }

// placeGuesses gives the statement's output to the guesses made in it that have none.
func (t *Thread) placeGuesses(m mark) {
	if !t.final {
		return
	}
	for i := m.guesses; i < len(t.log.Guesses); i++ {
		if g := &t.log.Guesses[i]; !g.Placed {
			g.Output, g.Placed = source.Span{Start: m.text - t.base, End: len(t.text) - t.base}, true
		}
	}
}

// observed reports whether the statement that began at the mark has anything to record.
func (t *Thread) observed(m mark) bool { return t.config.Trace || len(t.log.Guesses) > m.guesses }

// endBlock finishes the record of a block statement.
func (t *Thread) endBlock(m mark, file *source.File, s syntax.Stmt) {
	t.placeGuesses(m)
	if t.tracing(len(t.text) - m.text) {
		t.log.Blocks = append(t.log.Blocks, Block{file.At(s.Extent()), t.Frame(), string(t.text[m.text:])})
	}
}

// tracing reports whether to record an entry that holds so much text.
func (t *Thread) tracing(bytes int) bool { return t.config.Trace && t.log.admit(bytes) }

func (l *Log) admit(bytes int) bool {
	if l.entries >= maxTraceEntries || l.bytes+bytes > maxTraceBytes {
		l.Truncated = true
		return false
	}
	l.entries++
	l.bytes += bytes
	return true
}

func (t *Thread) traceBinding(at *source.Location, v value.Value) {
	if t.tracing(0) {
		t.log.Bindings = append(t.log.Bindings, Binding{*at, t.Frame(), v})
	}
}
