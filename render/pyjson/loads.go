package pyjson

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"dbtls/render/value"
)

// Loads is json.loads. Unlike strict JSON, it accepts NaN and Infinity, so no library's decoder serves.
func Loads(text string) (value.Value, error) {
	r := reader{text: text}
	v, err := r.value(0)
	if r.skipSpace(); err == nil && r.at < len(text) {
		return nil, r.expected("the end of the text")
	}
	return v, err
}

type reader struct {
	text string
	at   int
}

var (
	words = []struct {
		text  string
		value value.Value
	}{
		{"null", value.None}, {"true", value.Bool(true)}, {"false", value.Bool(false)},
		{"NaN", value.Float(math.NaN())}, {"Infinity", value.Float(math.Inf(1))}, {"-Infinity", value.Float(math.Inf(-1))},
	}
	numberForm = regexp.MustCompile(`^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?`)
)

func (r *reader) value(depth int) (value.Value, error) {
	switch {
	case depth > maxDepth:
		return nil, errTooDeep
	case r.take(`"`):
		return r.string()
	case r.take("["):
		list := value.NewList()
		return list, r.elements("]", func() error {
			item, err := r.value(depth + 1)
			list.Items = append(list.Items, item)
			return err
		})
	case r.take("{"):
		dict := value.NewDict()
		return dict, r.elements("}", func() error { return r.member(dict, depth) })
	}
	for _, w := range words {
		if r.take(w.text) {
			return w.value, nil
		}
	}
	return r.number()
}

func (r *reader) elements(closing string, element func() error) error {
	for first := true; !r.take(closing); first = false {
		if !first && !r.take(",") {
			return r.expected("',' or '" + closing + "'")
		}
		if err := element(); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) member(dict *value.Dict, depth int) error {
	if !r.take(`"`) {
		return r.expected("a name in double quotes")
	}
	key, err := r.string()
	if err != nil {
		return err
	}
	if !r.take(":") {
		return r.expected("':'")
	}
	v, err := r.value(depth + 1)
	if err != nil {
		return err
	}
	return dict.Set(key, v)
}

// string reads on from an opening quote.
func (r *reader) string() (value.Value, error) {
	start, escaped := r.at, false
	for ; r.at < len(r.text) && r.text[r.at] >= ' '; r.at++ {
		switch r.text[r.at] {
		case '\\':
			r.at, escaped = r.at+1, true
		case '"':
			r.at++
			if !escaped {
				return value.S(r.text[start : r.at-1]), nil
			}
			// Python accepts half of a surrogate pair, which becomes U+FFFD here.
			d := jsontext.NewDecoder(strings.NewReader(r.text[start-1:r.at]), jsontext.AllowInvalidUTF8(true))
			token, err := d.ReadToken()
			if err != nil {
				return nil, r.expected("a valid escape in the string that ends")
			}
			return value.S(token.String()), nil
		}
	}
	return nil, r.expected("a closing quote")
}

func (r *reader) number() (value.Value, error) {
	rest := r.text[r.at:]
	text := numberForm.FindString(rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789+-.eE"))])
	if strings.ContainsAny(text, ".eE") {
		r.at += len(text)
		f, _ := strconv.ParseFloat(text, 64) // out of range is infinite, as in Python
		return value.Float(f), nil
	}
	if text == "" || len(text) > value.MaxDigits {
		return nil, r.expected("a value")
	}
	r.at += len(text)
	n, _ := new(big.Int).SetString(text, 10)
	return value.NewBigInt(n), nil
}

func (r *reader) skipSpace() {
	for r.at < len(r.text) && strings.IndexByte(" \t\r\n", r.text[r.at]) >= 0 {
		r.at++
	}
}

func (r *reader) take(token string) bool {
	r.skipSpace()
	found := strings.HasPrefix(r.text[min(r.at, len(r.text)):], token)
	if found {
		r.at += len(token)
	}
	return found
}

func (r *reader) expected(what string) error {
	return value.Errorf("JSONDecodeError", "this is not JSON: expected %s at byte %d", what, min(r.at, len(r.text)))
}
