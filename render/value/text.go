package value

import (
	"strconv"
	"strings"

	"dbtls/render/source"
	"dbtls/render/sourcemap"
)

// Concat is Jinja's ~ operator. If a part is unknown, so is the result, which shows the known parts.
func Concat(t Thread, parts ...Value) (Value, error) {
	w := NewWriter(t)
	size := 0
	for _, part := range parts {
		if s, ok := part.(String); ok {
			size += len(s.Text)
		} else {
			size += 4
		}
	}
	w.Grow(size)
	for _, part := range parts {
		w.Print(part)
	}
	return w.Value()
}

// Writer builds a string. It keeps provenance and unknown parts, and charges the thread as it grows.
// After an error it writes nothing more, and Value returns the error.
type Writer struct {
	t       Thread
	text    sourcemap.Builder
	paid    int
	unknown *Unknown
	err     error
}

// NewWriter returns an empty writer. The thread may be nil.
func NewWriter(t Thread) Writer { return Writer{t: t} }

// Grow makes room for n more bytes.
func (w *Writer) Grow(n int) {
	if w.pay(n) {
		w.text.Grow(n)
	}
}

// pay charges n more bytes, and reports whether to write them. It pays ahead by doubling, as the buffer
// grows: small writes stay cheap, and a limit on the size of one value is met.
func (w *Writer) pay(n int) bool {
	const chunk = 256
	if due := w.text.Len() - w.paid + min(n, maxSize+1); due > chunk && w.err == nil {
		due = max(due, w.paid)
		if w.paid += due; w.paid > maxSize {
			due = w.paid
		}
		w.err = Reserve(w.t, due, 1)
	}
	return w.err == nil
}

// Write appends text with its provenance.
func (w *Writer) Write(s String) {
	switch {
	case s.Map == nil:
		w.WriteString(s.Text)
	case w.pay(len(s.Text)):
		w.text.WriteText(Afford(w.t, s.Mapped()))
	}
}

// Tracker is a Thread that bounds the provenance which it keeps.
type Tracker interface {
	// Track charges n segments, and reports whether they may be made.
	Track(n int) bool
}

// Afford returns text whose provenance is about to be copied. Past the thread's bound it has none,
// unless it holds a placeholder, which then stands for all of it. A render never fails for its provenance.
func Afford(t Thread, text sourcemap.Text) sourcemap.Text {
	if tracker, ok := t.(Tracker); !ok || tracker.Track(len(text.Segments)) {
		return text
	}
	for _, s := range text.Segments {
		if s.Kind == sourcemap.Placeholder {
			s.Span = source.Span{End: len(text.String)}
			return sourcemap.Text{String: text.String, Segments: []sourcemap.Segment{s}}
		}
	}
	_ = Work(t, len(text.Segments)) // a budget that runs out here stops the thread at its next step
	return sourcemap.Text{String: text.String}
}

// WriteString appends text that has no provenance.
func (w *Writer) WriteString(text string) {
	if w.pay(len(text)) {
		w.text.WriteString(text)
	}
}

// Repeat appends text n times.
func (w *Writer) Repeat(text string, n int) {
	if n > 0 && text != "" && w.pay(min(n, maxSize/len(text)+1)*len(text)) {
		w.text.WriteString(strings.Repeat(text, n))
	}
}

// Print appends the str() of a value.
func (w *Writer) Print(v Value) {
	if n, ok := v.(Int); ok {
		var digits [20]byte
		w.WriteString(string(strconv.AppendInt(digits[:0], int64(n), 10)))
	} else if w.err == nil {
		s, u, err := show(w.t, v)
		w.Fail(err)
		w.Doubt(u)
		w.Write(s)
	}
}

// Doubt makes the result unknown, unless u is nil.
func (w *Writer) Doubt(u *Unknown) {
	if w.unknown == nil {
		w.unknown = u
	}
}

// Fail makes err the result, unless it is nil or there already is an error.
func (w *Writer) Fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// Value returns what was written: a String, or an Unknown if a part was one.
func (w *Writer) Value() (Value, error) {
	if w.err != nil {
		return nil, w.err
	}
	return withUnknown(FromMapped(w.text.Text()), w.unknown), nil
}

// FromMapped returns rendered text as a string that keeps its provenance.
func FromMapped(text sourcemap.Text) String {
	if len(text.Segments) == 0 {
		return S(text.String)
	}
	segments := text.Segments
	return String{Text: text.String, Map: &segments}
}

// Mapped returns the text with its provenance.
func (s String) Mapped() sourcemap.Text {
	if s.Map == nil {
		return sourcemap.Text{String: s.Text}
	}
	return sourcemap.Text{String: s.Text, Segments: *s.Map}
}

// Sub returns the bytes from start to end with their provenance.
func (s String) Sub(start, end int) String {
	if s.Map == nil || start == end {
		return S(s.Text[start:end])
	}
	return FromMapped(s.Mapped().Slice(source.Span{Start: start, End: end}))
}

// inPlaceholder reports whether a placeholder overlaps the bytes from start to end.
// An empty span overlaps one that it would split.
func (s String) inPlaceholder(start, end int) bool {
	if s.Map == nil {
		return false
	}
	if start == end {
		at := s.Mapped().At(start)
		return at.Kind == sourcemap.Placeholder && at.Start < start && start < at.End
	}
	for _, part := range s.Mapped().Slice(source.Span{Start: start, End: end}).Segments {
		if part.Kind == sourcemap.Placeholder {
			return true
		}
	}
	return false
}

// knownParts returns the known runs of the text, around its placeholders. The first and the last may be empty.
func (u *Unknown) knownParts() []string {
	var parts []string
	done := 0
	for _, s := range u.Shown.Mapped().Segments {
		if s.Kind == sourcemap.Placeholder {
			parts, done = append(parts, u.Shown.Text[done:s.Start]), s.End
		}
	}
	return append(parts, u.Shown.Text[done:])
}

// IsText reports whether the value is a string of which some parts are known.
func (u *Unknown) IsText() bool {
	segments := u.Shown.Mapped().Segments
	return len(segments) > 1 || len(segments) == 1 && (segments[0].Kind != sourcemap.Placeholder || segments[0].Len() < len(u.Shown.Text))
}

// Rewrite passes a string through a function that treats each part of a text alike, such as a change of case.
// Placeholders stay as they are, and provenance is kept where the length allows.
func Rewrite(t Thread, s String, change func(string) string) (String, error) {
	cost := len(s.Text) / 16
	if !isASCII(s.Text) {
		cost = 4 * len(s.Text)
	}
	if err := Work(t, cost); err != nil {
		return String{}, err
	}
	s = rewrite(s, change)
	return s, Reserve(t, len(s.Text), 1)
}

func rewrite(s String, change func(string) string) String {
	if s.Map == nil {
		return S(change(s.Text))
	}
	var b sourcemap.Builder
	done, exact := 0, true
	for _, part := range *s.Map {
		b.WriteString(change(s.Text[done:part.Start]))
		text := s.Text[part.Start:part.End]
		if part.Kind == sourcemap.Placeholder {
			exact = false
		} else if changed := change(text); changed != text {
			if part.Kind == sourcemap.Literal && (len(changed) != len(text) || !strings.EqualFold(changed, text)) {
				part.Kind = sourcemap.Computed
			}
			text = changed
		}
		b.Write(text, part)
		done = part.End
	}
	b.WriteString(change(s.Text[done:]))
	made := FromMapped(b.Text())
	if !exact {
		return made
	}
	// A change that looks at neighbouring letters may come out differently piece by piece.
	whole := change(s.Text)
	if len(whole) != len(made.Text) || !strings.EqualFold(whole, made.Text) {
		return S(whole)
	}
	return String{Text: whole, Map: made.Map}
}

var escapeHTML = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "'", "&#39;", `"`, "&#34;").Replace

// Escape is MarkupSafe's escape: a Markup, or an Unknown if v holds one.
func Escape(t Thread, v Value) (Value, error) {
	if _, ok := v.(Markup); ok {
		return v, nil
	}
	s, u, err := show(t, v)
	if err == nil {
		s, err = Rewrite(t, s, escapeHTML)
	}
	if u != nil {
		return withUnknown(s, u), err
	}
	return Markup{s}, err
}

// marked returns v as a Markup if it is a String and the model is a Markup.
func marked(model, v Value) Value {
	if s, ok := v.(String); ok {
		if _, ok := model.(Markup); ok {
			return Markup{s}
		}
	}
	return v
}
