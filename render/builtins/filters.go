package builtins

import (
	"dbtls/render/filters"
	"dbtls/render/pymodules"
	"dbtls/render/sourcemap"
	"dbtls/render/value"
)

// SQLFilters are dbt's own filters in SQL files, where the conversions do nothing.
var SQLFilters = map[string]filters.Filter{
	"as_text": unchanged, "as_bool": unchanged, "as_number": unchanged, "as_native": unchanged, "is_list": isList,
}

// YAMLFilters are dbt's own filters in YAML values. A conversion only marks its text, and Convert
// acts on the mark if that text turns out to be the whole value.
var YAMLFilters = map[string]filters.Filter{
	"as_text": marker(nil), "as_bool": marker(&boolMark), "as_number": marker(&numberMark), "as_native": marker(&nativeMark),
	"is_list": isList,
}

// A mark is an empty provenance, told from any other by its address.
var boolMark, numberMark, nativeMark []sourcemap.Segment

func unchanged(_ value.Thread, in value.Value, _ value.Args) (value.Value, error) { return in, nil }

func isList(_ value.Thread, in value.Value, _ value.Args) (value.Value, error) {
	if value.IsUnknown(in) {
		return in, nil
	}
	_, ok := in.(*value.List)
	return value.Bool(ok), nil
}

func marker(mark *[]sourcemap.Segment) filters.Filter {
	return func(_ value.Thread, in value.Value, _ value.Args) (value.Value, error) {
		if u := value.FindUnknown(in); u != nil {
			return u, nil
		}
		return value.String{Text: value.Str(in), Map: mark}, nil
	}
}

// Convert returns the YAML value of a template that printed v and nothing else.
func Convert(v value.Value) (value.Value, error) {
	s, ok := v.(value.String)
	if !ok || s.Map != &boolMark && s.Map != &numberMark && s.Map != &nativeMark {
		return v, nil
	}
	if v, ok = pymodules.LiteralEval(s.Text); !ok {
		v = value.S(s.Text)
	}
	// The text stays out of the messages: it may be a password.
	switch kind := v.Type(); {
	case s.Map == &boolMark && kind != "bool":
		return nil, value.Errorf("ValueError", "as_bool takes only the text True or False, with a capital letter")
	case s.Map == &numberMark && kind != "int" && kind != "float":
		return nil, value.Errorf("ValueError", "as_number takes only the text of a number")
	}
	return v, nil
}
