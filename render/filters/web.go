package filters

import (
	"cmp"
	"net/url"
	"strings"

	"dbtls/render/pyjson"
	"dbtls/render/value"
)

func escape(t value.Thread, in value.Value, _ value.Args) (value.Value, error) {
	return value.Escape(t, in)
}

func forceEscape(t value.Thread, in value.Value, _ value.Args) (value.Value, error) {
	text, err := value.Stringify(t, in)
	if err != nil {
		return nil, err
	}
	return value.Escape(t, text)
}

func safe(t value.Thread, in value.Value, _ value.Args) (value.Value, error) {
	text, err := value.Stringify(t, in)
	if s, ok := text.(value.String); ok {
		return value.Markup{String: s}, err
	}
	return text, err
}

func stripTags(t value.Thread, in value.Value, _ value.Args) (value.Value, error) {
	return known(t, in, func(text string) (value.Value, error) {
		return callMethod(t, value.Markup{String: value.S(text)}, "striptags")
	})
}

var escapeJSON = strings.NewReplacer("<", `\u003c`, ">", `\u003e`, "&", `\u0026`, "'", `\u0027`).Replace

func toJSON(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
	var margin value.Value
	err := value.Unpack("tojson", args, "indent??", &margin)
	if err == nil && margin != nil && !isString(margin) && !isString(in) {
		margin, err = value.Binary(t, value.OpMul, value.S(" "), margin)
	}
	if err != nil {
		return nil, err
	}
	if u := value.FindUnknown(in); u != nil {
		return value.UnknownCall(t, "tojson", positional(in), u), nil
	}
	options := pyjson.Options{SortKeys: true}
	if margin != nil {
		options.Indent = new(value.Str(margin))
	}
	text, err := pyjson.Dumps(in, options)
	if err != nil {
		return nil, err
	}
	s, err := value.Rewrite(t, value.S(text), escapeJSON)
	return value.Markup{String: s}, cmp.Or(err, value.Work(t, 2*len(text)))
}

// pair splits an item into a key and a value.
func pair(t value.Thread, item value.Value) (key, v value.Value, err error) {
	parts, err := value.Elements(t, item)
	if err != nil {
		return nil, nil, err
	}
	if len(parts) != 2 {
		return nil, nil, value.Errorf("ValueError", "expected a key and a value, but the item has %d parts", len(parts))
	}
	return parts[0], parts[1], nil
}

func urlEncode(t value.Thread, in value.Value, _ value.Args) (value.Value, error) {
	if isString(in) || !value.IsIterable(in) {
		return rewrite(t, in, func(text string) string {
			return strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(text))
		})
	}
	pairs, err := value.Elements(t, in)
	if _, ok := in.(*value.Dict); ok {
		pairs, err = pairsOf(t, in)
	}
	if err != nil {
		return nil, err
	}
	w := value.NewWriter(t)
	write := func(lead string, v value.Value) {
		if data, ok := v.(value.Bytes); ok {
			v = value.S(string(data))
		}
		text, err := rewrite(t, v, url.QueryEscape)
		w.Fail(err)
		w.WriteString(lead)
		w.Print(text)
	}
	lead := ""
	for _, item := range pairs {
		key, v, err := pair(t, item)
		if err != nil {
			return nil, err
		}
		write(lead, key)
		write("=", v)
		lead = "&"
	}
	return w.Value()
}

func xmlAttributes(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
	spaced := true
	if err := value.Unpack("xmlattr", args, "autospace?", &spaced); err != nil {
		return nil, err
	}
	pairs, err := pairsOf(t, in)
	w := value.NewWriter(t)
	w.Fail(err)
	write := func(v value.Value, after string) {
		escaped, err := value.Escape(t, v)
		w.Fail(err)
		w.Print(escaped)
		w.WriteString(after)
	}
	for _, item := range pairs {
		key, v, err := pair(t, item)
		if err != nil {
			return nil, err
		}
		if v == value.None || value.IsUndefined(v) {
			continue
		}
		if name, ok := value.AsString(key); !ok && !value.IsUnknown(key) || strings.ContainsAny(name.Text, " \t\n\r\f\v/>=") {
			return nil, value.Errorf("ValueError", "%s cannot be the name of an HTML attribute", value.Abbreviate(key, 80))
		}
		if spaced {
			w.WriteString(" ")
		}
		spaced = true
		write(key, `="`)
		write(v, `"`)
	}
	return w.Value()
}
