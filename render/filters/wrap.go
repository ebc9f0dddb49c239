package filters

import (
	"slices"
	"strings"
	"unicode"

	"dbtls/render/value"
)

// wrapper holds the options of wordwrap.
type wrapper struct {
	width                     int
	breaksWords, breaksHyphen bool
	// work counts the characters that were looked at since the last charge.
	work int
}

func wordWrap(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
	w := wrapper{width: 79, breaksWords: true, breaksHyphen: true}
	var separator value.Value = value.S("\n")
	if err := value.Unpack("wordwrap", args, "width?", &w.width, "break_long_words?", &w.breaksWords, "wrapstring??", &separator, "break_on_hyphens?", &w.breaksHyphen); err != nil {
		return nil, err
	}
	s, ok := value.AsString(in)
	if !ok {
		return nil, wrongInput("wordwrap", "a string", in)
	}
	if w.width <= 0 && s.Text != "" {
		return nil, argumentErrorf("the width of wordwrap must be above 0")
	}
	if err := value.Reserve(t, len(s.Text), 2*itemSize); err != nil {
		return nil, err
	}
	var lines []string
	for paragraph := range s.Lines(false) {
		wrapped, err := w.wrap(t, paragraph.Text)
		if err != nil {
			return nil, err
		}
		if lines = append(lines, wrapped...); wrapped == nil {
			lines = append(lines, "")
		}
	}
	return callMethod(t, separator, "join", value.Strings(lines))
}

// wrap fills lines greedily. Blanks at a break are dropped, and those that start the paragraph are kept.
func (w wrapper) wrap(t value.Thread, paragraph string) (lines []string, err error) {
	var chunks [][]rune
	for run := range runs(paragraph, func(r rune) bool { return r == ' ' || r == '\t' }) {
		if w.breaksHyphen {
			chunks = append(chunks, splitAtHyphens([]rune(run))...)
		} else {
			chunks = append(chunks, []rune(run))
		}
	}
	blank := func(chunk []rune) bool {
		return !slices.ContainsFunc(chunk, func(r rune) bool { w.work++; return !value.IsSpace(r) })
	}
	for len(chunks) > 0 && err == nil {
		err, w.work = value.Work(t, w.work+16), 0
		if lines != nil && blank(chunks[0]) {
			chunks = chunks[1:]
		}
		var line [][]rune
		room := w.width
		for len(chunks) > 0 && len(chunks[0]) <= room {
			line, room, chunks = append(line, chunks[0]), room-len(chunks[0]), chunks[1:]
		}
		switch {
		case len(chunks) == 0 || len(chunks[0]) <= w.width:
		case w.breaksWords:
			at := w.breakIn(chunks[0][:room])
			line, chunks[0] = append(line, chunks[0][:at]), chunks[0][at:]
		case line == nil:
			line, chunks = chunks[:1], chunks[1:]
		}
		if len(line) > 0 && blank(line[len(line)-1]) {
			line = line[:len(line)-1]
		}
		if len(line) > 0 {
			lines = append(lines, string(slices.Concat(line...)))
		}
	}
	return lines, err
}

// breakIn tells how much to keep of the part of a long word that fits.
func (w wrapper) breakIn(fitting []rune) int {
	text := string(fitting)
	if at := strings.LastIndex(text, "-"); w.breaksHyphen && at > 0 && strings.Trim(text[:at], "-") != "" {
		return len([]rune(text[:at+1]))
	}
	return len(fitting)
}

// splitAtHyphens cuts a word after each hyphen that joins letters, and on both sides of a dash such as "--".
func splitAtHyphens(word []rune) (parts [][]rune) {
	at := func(i int) rune {
		if i < 0 || i >= len(word) {
			return ' '
		}
		return word[i]
	}
	letter := func(i int) bool { return value.IsWordChar(at(i)) && !unicode.IsDigit(at(i)) }
	start := 0
	cut := func(i int) {
		if i > start {
			parts, start = append(parts, word[start:i]), i
		}
	}
	for i := 0; i < len(word); i++ {
		end := i
		for at(end) == '-' {
			end++
		}
		switch {
		case end > i+1:
			if (value.IsWordChar(at(i-1)) || strings.ContainsRune(`!"'&.,?`, at(i-1))) && value.IsWordChar(at(end)) {
				cut(i)
				cut(end)
			}
			i = end - 1
		case end > i && letter(i-1) && (letter(i-2) || at(i-2) == '-' && letter(i-3)) &&
			letter(i+1) && (letter(i+2) || at(i+2) == '-' && letter(i+3)):
			cut(end)
		}
	}
	cut(len(word))
	return parts
}
