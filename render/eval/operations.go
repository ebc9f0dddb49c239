package eval

import "dbtls/render/value"

// Descend implements value.Nester.
func (t *Thread) Descend() error { return t.descend() }

// Ascend implements value.Nester.
func (t *Thread) Ascend() { t.ascend() }

// NoteGuess implements value.Guesser.
func (t *Thread) NoteGuess(u *value.Unknown) { t.noteGuess(t.site, u, nil) }
