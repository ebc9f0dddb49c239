package value

import (
	"encoding/hex"
	"fmt"
	"strings"
	"unicode/utf8"
)

func init() {
	bytesMethods = map[string]method{
		"decode": {decode, takesNames},
		"hex": {func(t Thread, name string, recv Value, args Args) (Value, error) {
			if len(args.Positional)+len(args.Named) > 0 {
				return nil, Errorf(Unsupported, "arguments of bytes.hex() are not supported")
			}
			return Rewrite(t, S(string(recv.(Bytes))), func(text string) string { return hex.EncodeToString([]byte(text)) })
		}, takesNames},
	}
	for name := range strings.FieldsSeq(`capitalize center count endswith expandtabs find fromhex index isalnum isalpha isascii
		isdigit islower isspace istitle isupper join ljust lower lstrip maketrans partition removeprefix removesuffix replace
		rfind rindex rjust rpartition rsplit rstrip split splitlines startswith strip swapcase title translate upper zfill`) {
		bytesMethods[name] = unsupportedMethod
	}
}

// codec reads the arguments of encode and decode. An encoding is given by the highest character that it holds.
func codec(name string, args Args) (highest rune, onError string, err error) {
	encoding, onError := "utf-8", "strict"
	if err := Unpack(name, args, "encoding?", &encoding, "errors?", &onError); err != nil {
		return 0, "", err
	}
	switch strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(encoding)) {
	case "utf8":
		return utf8.MaxRune, onError, nil
	case "latin1", "iso88591":
		return 0xff, onError, nil
	case "ascii", "usascii":
		return 0x7f, onError, nil
	}
	return 0, "", Errorf(Unsupported, "the encoding %s is not supported; utf-8, latin-1 and ascii are", quote(encoding))
}

func encode(t Thread, name string, s String, args Args) (Value, error) {
	highest, onError, err := codec(name, args)
	if err != nil || highest == utf8.MaxRune {
		return Bytes(s.Text), err
	}
	if err := Reserve(t, len(s.Text), 4); err != nil {
		return nil, err
	}
	var out []byte
	for _, r := range s.Text {
		switch {
		case r <= highest:
			out = append(out, byte(r))
		case onError == "ignore":
		case onError == "replace":
			out = append(out, '?')
		case onError == "backslashreplace":
			out = appendCodePoint(out, r)
		case onError == "xmlcharrefreplace":
			out = fmt.Appendf(out, "&#%d;", r)
		case onError == "strict":
			return nil, Errorf("UnicodeEncodeError", "the encoding has no character %s", quote(string(r)))
		default:
			return nil, Errorf(Unsupported, "the error handler %s is not supported", quote(onError))
		}
	}
	return Bytes(out), nil
}

func decode(t Thread, name string, recv Value, args Args) (Value, error) {
	highest, onError, err := codec(name, args)
	data := string(recv.(Bytes))
	if err != nil || isASCII(data) || highest == utf8.MaxRune && utf8.ValidString(data) {
		return S(data), err
	}
	w := NewWriter(t)
	for _, c := range []byte(data) {
		switch {
		case highest != utf8.MaxRune && rune(c) <= highest:
			w.WriteString(string(rune(c)))
		case onError == "strict":
			return nil, Errorf("UnicodeDecodeError", "the bytes are not valid in that encoding")
		case highest == utf8.MaxRune || onError != "ignore" && onError != "replace":
			return nil, Errorf(Unsupported, "the error handler %s is not supported for this encoding", quote(onError))
		case onError == "replace":
			w.WriteString(string(utf8.RuneError))
		}
	}
	return w.Value()
}
