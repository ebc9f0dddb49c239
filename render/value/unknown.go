package value

import (
	"strings"

	"dbtls/render/source"
	"dbtls/render/sourcemap"
)

// IsUnknown reports whether v itself is an *Unknown.
func IsUnknown(v Value) bool {
	_, ok := v.(*Unknown)
	return ok
}

// HoldsUnknown reports whether v is or contains an Unknown, at any depth that can be printed.
func HoldsUnknown(v Value) bool { return FindUnknown(v) != nil }

// FindUnknown returns the first Unknown that v is or contains, or nil.
// It does not compute lazy entries or run generators.
func FindUnknown(v Value) *Unknown {
	var f finder
	return f.find(v)
}

type finder struct {
	visits, depth int
	seen          map[Value]bool
}

func (f *finder) find(v Value) *Unknown {
	switch v := v.(type) {
	case String, Int, Bool, NoneType:
	case *Unknown:
		return v
	case *List:
		return f.among(v, v.Items)
	case *Tuple:
		return f.among(v, v.Items)
	case *NamedTuple:
		return f.among(v, v.Items)
	case *Set:
		return v.members.unknownKey
	case *View:
		if v.kind == keysView {
			return v.dict.unknownKey
		}
		return f.find(v.dict)
	case *Namespace:
		return f.find(&v.Attrs)
	case *Dict:
		if v == nil || !f.enter(v) {
			return nil
		}
		defer f.leave()
		for _, e := range v.entries {
			if u := f.find(e.value); u != nil {
				return u
			}
		}
		return v.unknownKey
	case Partial:
		return v.Unknown()
	}
	return nil
}

func (f *finder) among(owner Value, items []Value) *Unknown {
	if f.enter(owner) {
		defer f.leave()
		for _, item := range items {
			if u := f.find(item); u != nil {
				return u
			}
		}
	}
	return nil
}

// enter reports whether a container is still to be searched. Small values are searched without a record.
func (f *finder) enter(v Value) bool {
	if f.depth > maxDepth || f.seen[v] {
		return false
	}
	if f.visits++; f.visits == 32 {
		f.seen = map[Value]bool{}
	}
	if f.seen != nil {
		f.seen[v] = true
	}
	f.depth++
	return true
}

func (f *finder) leave() { f.depth-- }

// Guesser is a Thread that keeps track of guesses, since no finding may rest on one.
type Guesser interface{ NoteGuess(u *Unknown) }

// Guess tells the thread that a known value, such as a list's length, now rests on u. It does nothing if u is nil.
func Guess(t Thread, u *Unknown) {
	if g, ok := t.(Guesser); ok && u != nil {
		g.NoteGuess(u)
	}
}

// FirstUnknown returns the first of the values that is itself an Unknown, or nil.
func FirstUnknown(values ...Value) *Unknown {
	for _, v := range values {
		if u, ok := v.(*Unknown); ok {
			return u
		}
	}
	return nil
}

// Unknown returns the first argument that is itself an Unknown, or nil.
func (a Args) Unknown() *Unknown {
	if u := FirstUnknown(a.Positional...); u != nil {
		return u
	}
	for _, n := range a.Named {
		if u, ok := n.Value.(*Unknown); ok {
			return u
		}
	}
	return nil
}

// NewUnknown returns an unknown that prints as the placeholder. Unlike Thread.Unknown it records
// nothing: it is for a value that follows from an unknown which the render has already noted.
func NewUnknown(t Thread, placeholder, reason string) *Unknown {
	segments := []sourcemap.Segment{placeholderAt(t, 0, len(placeholder))}
	return &Unknown{Shown: String{Text: placeholder, Map: &segments}, Reason: reason}
}

func placeholderAt(t Thread, start, end int) sourcemap.Segment {
	s := sourcemap.Segment{Span: source.Span{Start: start, End: end}, Kind: sourcemap.Placeholder}
	if t != nil {
		s.From, s.Frame = t.Site(), t.Frame()
	}
	return s
}

// maxPlaceholder keeps a placeholder readable, and keeps one that is derived in a loop from growing.
const maxPlaceholder = 120

// Derive returns an unknown that follows from u, and prints as u does between the two texts.
func (u *Unknown) Derive(t Thread, before, after string) *Unknown {
	text := before + u.Shown.Text + after
	if len(text) > maxPlaceholder || strings.ContainsAny(text, "\r\n") {
		if text = u.Shown.Text; len(text) > maxPlaceholder || strings.ContainsAny(text, "\r\n") {
			text = "<unknown>"
		}
	}
	return NewUnknown(t, text, u.Reason)
}

// Opaque returns an unknown that follows from u and prints as u does, with no part of it known.
func (u *Unknown) Opaque(t Thread) *Unknown { return u.Derive(t, "", "") }

// Attr implements HasAttrs.
func (u *Unknown) Attr(t Thread, name string) (Value, error) { return u.Derive(t, "", "."+name), nil }

// Call implements Callable.
func (u *Unknown) Call(t Thread, args Args) (Value, error) {
	return u.Derive(t, "", "("+args.brief()+")"), nil
}

// UnknownCall is the result of a call that cannot be made because of the unknown argument u.
func UnknownCall(t Thread, name string, args Args, u *Unknown) *Unknown {
	return NewUnknown(t, "<"+name+"("+args.brief()+")>", u.Reason)
}

func (a Args) brief() string {
	var parts []string
	for _, v := range a.Positional {
		parts = append(parts, brief(v))
	}
	for _, n := range a.Named {
		parts = append(parts, n.Name+"="+brief(n.Value))
	}
	if text := strings.Join(parts, ", "); len(text) <= maxPlaceholder/2 {
		return text
	}
	return "..."
}

// brief is a value as a placeholder mentions it.
func brief(v Value) string {
	p := printer{limit: maxPlaceholder / 2}
	if p.repr(v); p.cut || strings.ContainsAny(string(p.text), "\r\n") {
		return "..."
	}
	return string(p.text)
}
