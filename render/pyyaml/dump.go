package pyyaml

import (
	"fmt"
	"strings"

	"dbtls/render/pyjson"
	"dbtls/render/value"
)

// Dump is yaml.safe_dump: block style, ASCII only, long text folded, and an anchor on a value that appears twice.
// The YAML library folds and quotes differently, so it cannot serve here.
func Dump(v value.Value, sortKeys bool) (string, error) {
	d := dumper{sortKeys: sortKeys, anchors: map[value.Value]int{}, written: map[value.Value]bool{}}
	if err := d.survey(v, 0); err != nil {
		return "", err
	}
	d.node(v, place{indent: -2})
	if !d.lastWasPlain || isCollection(v) {
		return d.out.String() + "\n", nil
	}
	return d.out.String() + "\n...\n", nil
}

type dumper struct {
	page
	sortKeys bool
	// anchors numbers the values that appear twice, and holds 0 for those that appear once.
	anchors      map[value.Value]int
	anchorCount  int
	written      map[value.Value]bool
	lastWasPlain bool
}

// place is where a value stands.
type place struct {
	// indent is that of the collection around the value.
	indent int
	// afterKey is behind `key:`, and isKey before the colon.
	afterKey, isKey bool
}

func isCollection(v value.Value) bool {
	switch v.(type) {
	case *value.List, *value.Tuple, *value.Dict:
		return true
	}
	return false
}

func isDate(v value.Value) bool { return v.Type() == "date" || v.Type() == "datetime" }

// children returns a sequence's items, or a dict's keys and values in turn.
func (d *dumper) children(v value.Value) []value.Value {
	switch v := v.(type) {
	case *value.List:
		return v.Items
	case *value.Tuple:
		return v.Items
	case *value.Dict:
		keys := v.Keys()
		if d.sortKeys {
			if sorted, err := pyjson.SortedKeys(v); err == nil { // PyYAML leaves keys without an order as they are
				keys = sorted
			}
		}
		var flat []value.Value
		for _, key := range keys {
			if member, ok := v.Get(key); ok {
				flat = append(flat, key, member)
			}
		}
		return flat
	}
	return nil
}

// survey refuses what cannot be written, and numbers the anchors.
func (d *dumper) survey(v value.Value, depth int) error {
	switch v.(type) {
	case value.NoneType, value.Bool, value.Int, *value.BigInt, value.Float, value.String:
		return nil
	case *value.Set, value.Bytes:
		return value.Errorf(value.Unsupported, "writing a %s as YAML is not supported: convert it to a list or a string", v.Type())
	}
	if !isCollection(v) && !isDate(v) {
		return value.Errorf("YAMLError", "cannot represent an object of type %s", v.Type())
	}
	if depth > maxDepth {
		return value.Errorf("RecursionError", "the value is nested more than %d levels deep", maxDepth)
	}
	if tuple, ok := v.(*value.Tuple); ok && len(tuple.Items) == 0 {
		return nil
	}
	if number, seen := d.anchors[v]; seen {
		if number == 0 {
			d.anchorCount++
			d.anchors[v] = d.anchorCount
		}
		return nil
	}
	d.anchors[v] = 0
	for _, child := range d.children(v) {
		if err := d.survey(child, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (d *dumper) node(v value.Value, at place) {
	sameLine := !at.afterKey
	if number := d.anchors[v]; number > 0 {
		if d.written[v] {
			d.word(fmt.Sprintf("*id%03d", number))
			return
		}
		d.written[v], sameLine = true, false
		d.word(fmt.Sprintf("&id%03d", number))
	}
	if !isCollection(v) {
		d.scalar(v, at)
		return
	}
	children, indent := d.children(v), at.indent+2
	_, isDict := v.(*value.Dict)
	switch {
	case len(children) == 0 && isDict:
		d.word("{}")
	case len(children) == 0:
		d.word("[]")
	case isDict:
		for i := 0; i < len(children); i += 2 {
			d.startEntry(indent, sameLine && i == 0)
			d.pair(children[i], children[i+1], indent)
		}
	default:
		if at.afterKey {
			indent = at.indent
		}
		for i, item := range children {
			d.startEntry(indent, sameLine && i == 0)
			d.word("-")
			d.node(item, place{indent: indent})
		}
	}
}

func (d *dumper) startEntry(indent int, sameLine bool) {
	if !sameLine {
		d.newLine(indent)
	}
}

func (d *dumper) pair(key, v value.Value, indent int) {
	const longestSimpleKey = 122
	size, _ := value.Len(key)
	s, isText := key.(value.String)
	simple := isText && size > 0 && size <= longestSimpleKey && !strings.ContainsAny(s.Text, "\n\u0085\u2028\u2029") ||
		!isText && size == 0
	if !simple {
		d.word("?")
	}
	d.node(key, place{indent: indent, isKey: simple})
	if !simple {
		d.newLine(indent)
	}
	d.write(":")
	d.node(v, place{indent: indent, afterKey: simple})
}

func (d *dumper) scalar(v value.Value, at place) {
	text := value.Str(v)
	switch v.(type) {
	case value.String:
		d.lastWasPlain = d.text(text, max(at.indent, 0)+2, !at.isKey)
		return
	case value.NoneType:
		text = "null"
	case value.Bool:
		text = strings.ToLower(text)
	case value.Float:
		if !strings.Contains(text, ".") {
			text = strings.NewReplacer("inf", ".inf", "nan", ".nan", "e", ".0e").Replace(text)
		}
	}
	d.word(text)
	d.lastWasPlain = true
}
