package filters

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"dbtls/render/value"
)

// pattern compiles an expression at its first use. W stands for the characters of a word in any script.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(strings.ReplaceAll(expression, "W", `\pL\pN_`))
	})
}

const (
	namedHost    = `(https?://|www\.)([W%-]+\.)*([a-z]{2,63}|xn--[W%]{2,59})`
	familiarHost = `([W%-]{2,63}\.)+(com|edu|gov|info|int|mil|net|org)`
	numericHost  = `https?://(\p{Nd}{1,3}(\.\p{Nd}{1,3}){3}|\[([\da-f]{0,4}:){2}([\da-f]{0,4}:?){1,6}\])`
)

var (
	webAddress  = pattern(`(?i)^(` + namedHost + `|` + familiarHost + `|` + numericHost + `)(:\p{Nd}{1,5})?([/?#].*)?$`)
	mailAddress = pattern(`^.+@[W][W.-]*\.[W]+$`)
	scheme      = pattern(`^[W.+-]{2,}:/{0,2}$`)
	// punctuated splits a word into what opens it, its middle and what closes it.
	punctuated = pattern(`^((?:[(<]|&lt;)*)(.*?)((?:[)>.,]|&gt;)*)$`)
)

// linker holds the options of urlize.
type linker struct {
	limit      value.Value
	attributes string
	schemes    []string
}

func urlize(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
	l, err := newLinker(t, args)
	if err != nil {
		return nil, err
	}
	escaped, err := value.Escape(t, in)
	if err != nil {
		return nil, err
	}
	return known(t, escaped, func(text string) (value.Value, error) {
		w := value.NewWriter(t)
		for word := range runs(text, value.IsSpace) {
			if strings.ContainsFunc(word, value.IsSpace) {
				w.WriteString(word)
				continue
			}
			parts := punctuated().FindStringSubmatch(word)
			middle, tail := balance(parts[2], parts[3])
			linked, err := l.link(t, middle)
			w.Fail(err)
			w.WriteString(parts[1] + linked + tail)
		}
		return w.Value()
	})
}

func newLinker(t value.Thread, args value.Args) (l linker, err error) {
	var target, rel, schemes value.Value = nil, nil, value.NewList()
	var noFollow bool
	if err := value.Unpack("urlize", args, "trim_url_limit??", &l.limit, "nofollow?", &noFollow, "target?", &target, "rel?", &rel, "extra_schemes??", &schemes); err != nil {
		return l, err
	}
	given, ok := value.AsString(rel)
	if !ok && value.Truth(rel) {
		return l, value.Errorf("TypeError", "urlize() argument 'rel' must be str, not %s", rel.Type())
	}
	relations := append(strings.FieldsFunc(given.Text, value.IsSpace), "noopener")
	if noFollow {
		relations = append(relations, "nofollow")
	}
	slices.Sort(relations)
	attributes := value.NewDict()
	attributes.SetStr("rel", value.S(strings.Join(slices.Compact(relations), " ")))
	if value.Truth(target) {
		attributes.SetStr("target", target)
	}
	text, err := xmlAttributes(t, attributes, value.Args{})
	if err != nil {
		return l, err
	}
	l.attributes = value.Str(text)
	items, err := value.Elements(t, schemes)
	for _, item := range items {
		s, _ := value.AsString(item)
		if l.schemes = append(l.schemes, s.Text); !scheme().MatchString(s.Text) {
			return l, argumentErrorf("%s is not the start of an address, such as 'tel:' or 'ftp://'", value.Abbreviate(item, 80))
		}
	}
	return l, err
}

// balance moves closing brackets from the tail to a middle that leaves some open.
func balance(middle, tail string) (string, string) {
	for _, brackets := range [...][2]string{{"(", ")"}, {"<", ">"}, {"&lt;", "&gt;"}} {
		open, end, moved := strings.Count(middle, brackets[0]), brackets[1], 0
		if open <= strings.Count(middle, end) {
			continue
		}
		for range min(open, strings.Count(tail, end)) {
			moved += strings.Index(tail[moved:], end) + len(end)
		}
		middle, tail = middle+tail[:moved], tail[moved:]
	}
	return middle, tail
}

func (l linker) link(t value.Thread, word string) (string, error) {
	anchor := func(address, attributes, label string) string {
		return `<a href="` + address + `"` + attributes + ">" + label + "</a>"
	}
	recipient, mailto := strings.CutPrefix(word, "mailto:")
	switch {
	case webAddress().MatchString(word):
		address := word
		if !strings.HasPrefix(word, "http://") && !strings.HasPrefix(word, "https://") {
			address = "https://" + word
		}
		label, err := l.shorten(t, word)
		return anchor(address, l.attributes, label), err
	case mailAddress().MatchString(recipient) && (mailto || !strings.HasPrefix(word, "www.") && word[0] != '@' && !strings.Contains(word, ":")):
		return anchor("mailto:"+recipient, "", recipient), nil
	case slices.ContainsFunc(l.schemes, func(s string) bool { return word != s && strings.HasPrefix(word, s) }):
		return anchor(word, l.attributes, word), nil
	}
	return word, value.Work(t, len(l.schemes))
}

func (l linker) shorten(t value.Thread, label string) (string, error) {
	if l.limit == nil {
		return label, nil
	}
	long, err := value.Compare(t, value.OpGt, value.Int(len([]rune(label))), l.limit)
	if err != nil || !value.Truth(long) {
		return label, err
	}
	start, err := value.Slice(t, value.S(label), nil, l.limit, nil)
	return value.Str(start) + "...", err
}
