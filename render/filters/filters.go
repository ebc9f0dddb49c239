// Package filters holds the filters, tests and global functions that Jinja has built in.
//
// They behave as those of Jinja2 3.1 do with autoescaping off. One that meets an unknown value gives
// an unknown value, in which the known parts of a text are kept where that is possible.
package filters

import (
	"slices"
	"strings"

	"dbtls/render/value"
)

// Filter is a filter or a test, applied to the value on its left.
type Filter func(t value.Thread, in value.Value, args value.Args) (value.Value, error)

// Host is a thread with filters of its own, which `map` and the test `filter` look at first.
type Host interface {
	// Filter returns nil when there is no such filter.
	Filter(name string) Filter
}

// Doc describes a filter, test or global for completion and hover.
type Doc struct{ Name, Signature, Summary string }

// Lookup returns the built-in filter of that name, or nil.
func Lookup(name string) Filter { return filters.byName[name] }

// LookupTest returns the built-in test of that name, or nil. It gives a Bool or an Unknown.
func LookupTest(name string) Filter { return tests.byName[name] }

// Filters describes the filters, in order of name.
func Filters() []Doc { return slices.Clone(filters.docs) }

// Tests describes the tests that can follow `is`, in order of name.
func Tests() []Doc { return slices.Clone(tests.docs) }

// The tables are filled by init, since `map` and `select` lead back to them.
var filters, tests table

type table struct {
	byName map[string]Filter
	docs   []Doc
}

// builtin is a row of a table.
type builtin struct {
	// names are separated by spaces.
	names, parameters, summary string
	apply                      Filter
	unknowns
}

// unknowns tells which unknown operands a filter is shown. Any other makes its result unknown.
type unknowns uint8

const (
	seesNone unknowns = iota
	// seesText shows an input that is a string with unknown parts.
	seesText
	seesInput
	seesArguments
	seesAll
)

func newTable(joint string, rows []builtin) table {
	made := table{byName: map[string]Filter{}}
	for _, row := range rows {
		for name := range strings.FieldsSeq(row.names) {
			made.byName[name] = row.guarded(name, joint)
			if value.IsWordChar(rune(name[0])) {
				made.docs = append(made.docs, Doc{name, name + "(" + row.parameters + ")", row.summary})
			}
		}
	}
	slices.SortFunc(made.docs, func(a, b Doc) int { return strings.Compare(a.Name, b.Name) })
	return made
}

// guarded does what all filters share: it refuses arguments where none are taken, and passes unknowns on.
func (b builtin) guarded(name, joint string) Filter {
	return func(t value.Thread, in value.Value, args value.Args) (value.Value, error) {
		if b.parameters == "" && len(args.Positional)+len(args.Named) > 0 {
			return nil, value.Errorf("TypeError", "%s takes no arguments", name)
		}
		u, ok := in.(*value.Unknown)
		if ok && b.unknowns != seesAll && b.unknowns != seesInput && (b.unknowns != seesText || !u.IsText()) {
			return u.Derive(t, "", joint+name), nil
		}
		if u := args.Unknown(); u != nil && b.unknowns < seesArguments {
			return value.UnknownCall(t, name, args, u), nil
		}
		v, err := b.apply(t, in, args)
		if err != nil {
			return nil, err
		}
		return v, nil
	}
}

func init() {
	const (
		byKey    = "case_sensitive=false, attribute=none"
		byTest   = "test, *args"
		byMember = "attribute, test, *args"
	)
	filters = newTable("|", []builtin{
		{"abs", "", "The number without its sign.", absolute, seesNone},
		{"attr", "name", "The attribute of that name; items are not looked at.", attr, seesNone},
		{"batch", "linecount, fill_with=none", "Groups the items into lists of a given length.", batch, seesNone},
		{"capitalize", "", "The text with a capital first letter and the rest in lower case.", textMethod("capitalize"), seesNone},
		{"center", "width=80", "Pads the text with spaces on both sides.", center, seesNone},
		{"default d", "default_value='', boolean=false", "Another value when this one is undefined, or with `boolean` when it is false.", orDefault, seesAll},
		{"dictsort", "case_sensitive=false, by='key', reverse=false", "A dict's pairs, sorted by key or by value.", dictSort, seesNone},
		{"escape e", "", "Writes `& < > ' \"` as HTML entities, unless the text is marked safe.", escape, seesInput},
		{"filesizeformat", "binary=false", "A count of bytes with a unit, such as `1.5 MB`.", fileSize, seesNone},
		{"first", "", "The first item, or undefined if there is none.", first, seesNone},
		{"float", "default=0.0", "The value as a float, or the default if it is not a number.", toFloat, seesNone},
		{"forceescape", "", "Like `escape`, but also for text that is marked safe.", forceEscape, seesInput},
		{"format", "*args, **kwargs", "Fills the text's `%s`-style fields with the arguments.", format, seesAll},
		{"groupby", "attribute, default=none, case_sensitive=false", "Sorted pairs of an attribute's value and the items that have it.", groupBy, seesNone},
		{"indent", "width=4, first=false, blank=false", "Indents the lines, except the first and the empty ones.", indent, seesInput},
		{"int", "default=0, base=10", "The value as an integer, or the default if it is not a number.", toInt, seesNone},
		{"items", "", "A dict's pairs of key and value; none for an undefined value.", items, seesNone},
		{"join", "d='', attribute=none", "The items as one text, with a separator between them.", join, seesArguments},
		{"last", "", "The last item, or undefined if there is none.", last, seesNone},
		{"length count", "", "The number of items or characters.", length, seesNone},
		{"list", "", "The items in a new list.", list, seesInput},
		{"lower", "", "The text in lower case.", textMethod("lower"), seesInput},
		{"map", "filter, *args, attribute, default=none", "Each item passed through a filter, or an attribute of each.", mapItems, seesArguments},
		{"max", byKey, "The largest item.", extreme("max", value.OpGt), seesNone},
		{"min", byKey, "The smallest item.", extreme("min", value.OpLt), seesNone},
		{"pprint", "", "The value as Python's pretty printer lays it out.", prettyPrint, seesNone},
		{"random", "", "An item picked by chance.", random, seesNone},
		{"reject", byTest, "The items that fail a test.", selection(false, false), seesNone},
		{"rejectattr", byMember, "The items whose attribute fails a test.", selection(false, true), seesNone},
		{"replace", "old, new, count=none", "The text with one substring replaced by another.", replace, seesAll},
		{"reverse", "", "The items or characters from last to first.", reverse, seesNone},
		{"round", "precision=0, method='common'", "Rounds to so many decimals: to the nearest, or with `'ceil'` or `'floor'`.", round, seesNone},
		{"safe", "", "Marks the text as HTML that needs no escaping.", safe, seesInput},
		{"select", byTest, "The items that pass a test, or without one those that are true.", selection(true, false), seesNone},
		{"selectattr", byMember, "The items whose attribute passes a test, or without one is true.", selection(true, true), seesNone},
		{"slice", "slices, fill_with=none", "Divides the items into a given number of lists.", slice, seesNone},
		{"sort", "reverse=false, " + byKey, "The items in order, in a new list.", sort, seesNone},
		{"string", "", "The value as text.", toString, seesInput},
		{"striptags", "", "The text without HTML tags and with single spaces.", stripTags, seesNone},
		{"sum", "attribute=none, start=0", "Adds up the items.", sum, seesNone},
		{"title", "", "The text with a capital at the start of each word.", title, seesNone},
		{"tojson", "indent=none", "The value as JSON, with sorted keys and with `< > & '` as escapes.", toJSON, seesNone},
		{"trim", "chars=none", "The text without white space, or the given characters, at its ends.", trim, seesInput},
		{"truncate", "length=255, killwords=false, end='...', leeway=none", "Shortens a long text, at a space unless `killwords` is set.", truncate, seesNone},
		{"unique", byKey, "The items without repeats.", unique, seesNone},
		{"upper", "", "The text in upper case.", textMethod("upper"), seesInput},
		{"urlencode", "", "A text with percent escapes, or a dict as a query string.", urlEncode, seesNone},
		{"urlize", "trim_url_limit=none, nofollow=false, target=none, rel=none, extra_schemes=none", "The text as HTML in which addresses are links.", urlize, seesNone},
		{"wordcount", "", "The number of words.", wordCount, seesNone},
		{"wordwrap", "width=79, break_long_words=true, wrapstring=none, break_on_hyphens=true", "Breaks the text into lines of at most a given width.", wordWrap, seesNone},
		{"xmlattr", "autospace=true", "A dict as the attributes of an HTML tag.", xmlAttributes, seesNone},
	})
	tests = newTable(" is ", testRows())
}

// findFilter is Lookup with the thread's own filters.
func findFilter(t value.Thread, name string) Filter {
	if host, ok := t.(Host); ok {
		if f := host.Filter(name); f != nil {
			return f
		}
	}
	return Lookup(name)
}

func positional(values ...value.Value) value.Args { return value.Args{Positional: values} }

// callMethod calls a method of any value, as a template would.
func callMethod(t value.Thread, recv value.Value, name string, args ...value.Value) (value.Value, error) {
	if v, ok, err := value.CallMethod(t, recv, name, positional(args...)); ok {
		return v, err
	}
	method, err := value.OwnAttr(t, recv, name)
	if err != nil {
		return nil, err
	}
	if method == nil {
		return nil, value.Errorf("AttributeError", "'%s' object has no attribute '%s'", recv.Type(), name)
	}
	return t.Call(method, positional(args...))
}

func argumentErrorf(format string, args ...any) error {
	return value.Errorf("FilterArgumentError", format, args...)
}

// wrongInput is the error of a filter that needs another type of value.
func wrongInput(filter, want string, in value.Value) error {
	if u, ok := in.(*value.Undefined); ok {
		return u.Err()
	}
	return value.Errorf("TypeError", "the filter %s needs %s, not '%s'", filter, want, in.Type())
}
