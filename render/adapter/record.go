package adapter

import (
	"strings"

	"dbtls/render/value"
)

// Policy says yes or no for each part of a relation's name.
type Policy struct{ Database, Schema, Identifier bool }

var allParts = Policy{true, true, true}

// partNames are the parts of a relation's name, outermost first.
var partNames = words{"database", "schema", "identifier"}

const databasePart, schemaPart, identifierPart = 0, 1, 2

// With returns the policy with the entries of a mapping, such as a `quoting` config, laid over it.
// What is nil, None or no mapping changes nothing.
func (p Policy) With(settings value.Value) Policy {
	mapping, ok := settings.(value.Mapping)
	if !ok {
		return p
	}
	for i, part := range [...]*bool{&p.Database, &p.Schema, &p.Identifier} {
		if v, _ := mapping.Item(nil, value.S(partNames[i])); v != nil && v != value.None {
			*part = value.Truth(v)
		}
	}
	return p
}

// Dict returns the policy as a `quoting` config.
func (p Policy) Dict() *value.Dict {
	return partsDict([3]value.Value{value.Bool(p.Database), value.Bool(p.Schema), value.Bool(p.Identifier)})
}

func (p Policy) parts() [3]bool { return [3]bool{p.Database, p.Schema, p.Identifier} }

func partsDict(parts [3]value.Value) *value.Dict {
	d := value.NewDictSize(len(parts))
	for i, v := range parts {
		d.SetStr(partNames[i], v)
	}
	return d
}

// record is one of dbt's small data classes, whose fields are attributes and items alike.
type record struct {
	class  string
	fields *value.Dict
}

func (r *record) Type() string        { return r.class }
func (r *record) Keys() []value.Value { return r.fields.Keys() }
func (r *record) Key() string         { return r.Repr() }
func (r *record) Str() string         { return r.Repr() }

func (r *record) Repr() string {
	var fields []string
	for key, v := range r.fields.All() {
		fields = append(fields, value.Str(key)+"="+value.Repr(v))
	}
	return r.class + "(" + strings.Join(fields, ", ") + ")"
}

func (r *record) Unknown() *value.Unknown {
	if u := value.FindUnknown(r.fields); u != nil {
		return value.NewUnknown(nil, "<"+r.class+">", u.Reason)
	}
	return nil
}

func (r *record) Item(t value.Thread, key value.Value) (value.Value, error) {
	return r.fields.Item(t, key)
}

func (r *record) Attr(t value.Thread, name string) (value.Value, error) {
	switch name {
	case "get", "get_part":
		return value.OwnAttr(t, r.fields, "get")
	case "to_dict":
		return returning(name, r.fields.Copy()), nil
	}
	return r.fields.GetStr(name), nil
}

// function is a method that is only run on known arguments.
func function(name string, fn func(t value.Thread, args value.Args) (value.Value, error)) *value.Func {
	return &value.Func{Name: name, Fn: fn}
}

// returning is a method whose result does not depend on its arguments.
func returning(name string, result value.Value) *value.Func {
	return &value.Func{Name: name, SeesUnknowns: true, Fn: func(value.Thread, value.Args) (value.Value, error) {
		return result, nil
	}}
}

// unary is a method of one argument.
func unary[T any](name, parameter string, fn func(T) (value.Value, error)) *value.Func {
	return function(name, func(_ value.Thread, args value.Args) (value.Value, error) {
		var arg T
		if err := value.Unpack(name, args, parameter, &arg); err != nil {
			return nil, err
		}
		return fn(arg)
	})
}

// refuse is an error that dbt itself raises.
func refuse(format string, args ...any) error {
	return value.Errorf("DbtRuntimeError", format, args...)
}
