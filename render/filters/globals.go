package filters

import (
	"slices"

	"dbtls/render/value"
)

// Global returns the built-in function of that name, or nil.
func Global(name string) value.Value { return globals[name] }

// Globals describes the built-in functions, in order of name.
func Globals() []Doc { return slices.Clone(globalDocs) }

var globals = map[string]value.Value{
	"cycler":    &value.Func{Name: "cycler", Fn: newCycler, SeesUnknowns: true},
	"dict":      &dictClass{value.Func{Name: "dict", Fn: newDict, SeesUnknowns: true}},
	"joiner":    &value.Func{Name: "joiner", Fn: newJoiner, SeesUnknowns: true},
	"lipsum":    &value.Func{Name: "lipsum", Fn: lipsum},
	"namespace": &value.Func{Name: "namespace", Fn: newNamespace, SeesUnknowns: true},
	"range":     &value.Func{Name: "range", Fn: newRange},
}

var globalDocs = []Doc{
	{"cycler", "cycler(*items)", "An object whose `next()` gives the items in turn, over and over; it also has `current` and `reset()`."},
	{"dict", "dict(**items)", "A new dict, from keyword arguments, another dict or a list of pairs."},
	{"joiner", "joiner(sep=', ')", "A function that gives an empty string at its first call and the separator after that."},
	{"lipsum", "lipsum(n=5, html=true, min=20, max=100)", "Paragraphs of random filler text."},
	{"namespace", "namespace(**attributes)", "An object whose attributes `set` can change, also from inside a loop."},
	{"range", "range(start, stop, step=1)", "The integers from start, or from 0, up to but not including stop."},
}

// maxRange is the limit of Jinja's sandbox, in which dbt renders.
const maxRange = 100_000

func newRange(_ value.Thread, args value.Args) (value.Value, error) {
	r := value.Range{Step: 1}
	var err error
	switch {
	case len(args.Named) > 0:
		err = value.Errorf("TypeError", "range() takes no keyword arguments")
	case len(args.Positional) <= 1:
		err = value.Unpack("range", args, "stop", &r.Stop)
	default:
		err = value.Unpack("range", args, "start", &r.Start, "stop", &r.Stop, "step?", &r.Step)
	}
	switch {
	case err != nil:
		return nil, err
	case r.Step == 0:
		return nil, value.Errorf("ValueError", "the step of range() must not be zero")
	case r.Len() > maxRange:
		return nil, value.Errorf("OverflowError", "the range is too big: Jinja's sandbox allows at most %d items", maxRange)
	}
	return &r, nil
}

// dictClass is dict, which also has the function dict.fromkeys.
type dictClass struct{ value.Func }

func (*dictClass) Attr(t value.Thread, name string) (value.Value, error) {
	if name != "fromkeys" {
		return nil, nil
	}
	return value.OwnAttr(t, value.NewDict(), name)
}

func newDict(t value.Thread, args value.Args) (value.Value, error) {
	if u := value.FirstUnknown(args.Positional...); u != nil {
		return value.UnknownCall(t, "dict", args, u), nil
	}
	d := value.NewDictSize(len(args.Named))
	return d, d.Update(t, args)
}

func newNamespace(t value.Thread, args value.Args) (value.Value, error) {
	n := &value.Namespace{}
	return n, n.Attrs.Update(t, args)
}

func lipsum(t value.Thread, args value.Args) (value.Value, error) {
	var ignored value.Value
	if err := value.Unpack("lipsum", args, "n?", &ignored, "html?", &ignored, "min?", &ignored, "max?", &ignored); err != nil {
		return nil, err
	}
	return t.Unknown("<lipsum>", "lipsum() makes other text at each run"), nil
}

type joiner struct {
	separator value.Value
	used      bool
}

func newJoiner(_ value.Thread, args value.Args) (value.Value, error) {
	j := &joiner{separator: value.S(", ")}
	return j, value.Unpack("joiner", args, "sep?", &j.separator)
}

func (*joiner) Type() string { return "Joiner" }

func (j *joiner) Attr(_ value.Thread, name string) (value.Value, error) {
	return map[string]value.Value{"sep": j.separator, "used": value.Bool(j.used)}[name], nil
}

func (j *joiner) Call(_ value.Thread, args value.Args) (value.Value, error) {
	if err := value.Unpack("joiner", args); err != nil || j.used {
		return j.separator, err
	}
	j.used = true
	return value.S(""), nil
}

type cycler struct {
	items    *value.Tuple
	position int
}

func newCycler(_ value.Thread, args value.Args) (value.Value, error) {
	if len(args.Positional) == 0 || len(args.Named) > 0 {
		return nil, value.Errorf("TypeError", "cycler() takes one or more items, and no keyword arguments")
	}
	return &cycler{items: value.NewTuple(slices.Clone(args.Positional)...)}, nil
}

func (*cycler) Type() string { return "Cycler" }

func (c *cycler) Attr(_ value.Thread, name string) (value.Value, error) {
	switch name {
	case "current":
		return c.items.Items[c.position], nil
	case "items":
		return c.items, nil
	case "pos":
		return value.Int(c.position), nil
	case "next", "reset":
		return &value.Func{Name: name, Fn: func(_ value.Thread, args value.Args) (value.Value, error) {
			item := c.items.Items[c.position]
			if c.position = (c.position + 1) % len(c.items.Items); name == "reset" {
				item, c.position = value.None, 0
			}
			return item, value.Unpack(name, args)
		}}, nil
	}
	return nil, nil
}
