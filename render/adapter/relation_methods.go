package adapter

import (
	"maps"
	"slices"
	"strings"

	"dbtls/render/value"
)

// relationMethod returns a method that all relations have, or nil. Each works on its own copy of the relation.
func relationMethod(name string) func(Relation, value.Thread, value.Args) (value.Value, error) {
	switch name {
	case "render":
		return func(r Relation, _ value.Thread, _ value.Args) (value.Value, error) { return r.Render(), nil }
	case "render_limited":
		return func(r Relation, _ value.Thread, _ value.Args) (value.Value, error) { return r.limited(), nil }
	case "render_event_time_filtered":
		return Relation.renderFiltered
	case "include", "quote":
		return func(r Relation, t value.Thread, args value.Args) (value.Value, error) {
			return r.repolicy(t, name, args)
		}
	case "without_identifier":
		return func(r Relation, _ value.Thread, _ value.Args) (value.Value, error) {
			r.include.Identifier, r.path[identifierPart] = false, value.None
			return &r, nil
		}
	case "quoted":
		return Relation.quoted
	case "replace_path":
		return Relation.replacePath
	case "incorporate", "replace":
		return Relation.incorporate
	case "information_schema", "information_schema_only":
		return Relation.informationSchema
	case "matches":
		return Relation.matches
	case "get":
		return Relation.get
	case "to_dict":
		return Relation.toDict
	}
	return nil
}

func (r Relation) renderFiltered(_ value.Thread, args value.Args) (value.Value, error) {
	if from := args.Get(0, "rendered"); from != nil && value.Truth(from) {
		return from, nil
	}
	return r.Render(), nil
}

// unpackParts reads the arguments database, schema and identifier. An absent one is None.
func unpackParts(method string, args value.Args) (parts [3]value.Value, err error) {
	parts = [3]value.Value{value.None, value.None, value.None}
	err = value.Unpack(method, args, "database?", &parts[0], "schema?", &parts[1], "identifier?", &parts[2])
	return parts, err
}

func (r Relation) repolicy(t value.Thread, method string, args value.Args) (value.Value, error) {
	parts, err := unpackParts(method, args)
	if err != nil {
		return nil, err
	}
	if u := args.Unknown(); u != nil {
		return value.UnknownCall(t, method, args, u), nil
	}
	if method == "quote" {
		r.quoting = r.quoting.With(partsDict(parts))
	} else {
		r.include = r.include.With(partsDict(parts))
	}
	return r.validated()
}

func (r *Relation) validated() (value.Value, error) {
	if err := r.Validate(); err != nil {
		return nil, err
	}
	return r, nil
}

func (r Relation) quoted(_ value.Thread, args value.Args) (value.Value, error) {
	var name value.Value
	if err := value.Unpack("quoted", args, "identifier", &name); err != nil {
		return nil, err
	}
	return fill("{quote}{name}{quote}", named{"quote": value.S(r.quoteChar), "name": name}), nil
}

func (r Relation) replacePath(_ value.Thread, args value.Args) (value.Value, error) {
	if len(args.Positional) > 0 {
		return nil, value.Errorf("TypeError", "replace_path() takes its arguments by name, as in replace_path(identifier='x')")
	}
	for _, arg := range args.Named {
		i := slices.Index(partNames, arg.Name)
		if i < 0 {
			return nil, value.Errorf("TypeError", "replace_path() takes database, schema and identifier, not '%s'", arg.Name)
		}
		r.path[i] = arg.Value
	}
	return r.validated()
}

// incorporate sets fields by name. As in dbt, a name that is no field is ignored.
func (r Relation) incorporate(t value.Thread, args value.Args) (value.Value, error) {
	if len(args.Positional) > 0 {
		return nil, value.Errorf("TypeError", "incorporate() takes its arguments by name, as in incorporate(type='table')")
	}
	for _, arg := range args.Named {
		switch v := arg.Value; arg.Name {
		case "path", "quote_policy", "include_policy", "quote_character", "information_schema_view":
			// Only a part of the path can be unknown in a relation that is otherwise known.
			if u := value.FindUnknown(v); u != nil && (arg.Name != "path" || value.IsUnknown(v)) {
				return value.UnknownCall(t, "relation", args, u), nil
			}
		}
		if err := r.set(arg.Name, arg.Value); err != nil {
			return nil, err
		}
	}
	return r.validated()
}

func (r *Relation) set(name string, v value.Value) error {
	rules := &r.adapter.relation
	switch name {
	case "path":
		path, ok := v.(value.Mapping)
		if !ok {
			return refuse("the path of a relation must be a dict, not %s", v.Type())
		}
		for i, key := range partNames {
			if part, _ := path.Item(nil, value.S(key)); part != nil {
				r.path[i] = part
			}
		}
	case "type":
		return r.setKind(v)
	case "quote_policy":
		r.quoting = r.quoting.With(v)
	case "include_policy":
		r.include = r.include.With(v)
	case "quote_character":
		r.quoteChar = value.Str(v)
	case "dbt_created":
		r.dbtCreated = value.Truth(v)
	case "limit":
		r.limit = v
	case "event_time_filter":
		// Only a batch of a microbatch model has one, and no batch is rendered.
	case "information_schema_view":
		if r.infoView != nil {
			r.setInfoView(v)
		}
	default:
		if rules.fields[name] != nil {
			fields := named{}
			maps.Copy(fields, r.fields)
			fields[name], r.fields = v, fields
		}
	}
	return nil
}

func (r *Relation) setKind(v value.Value) error {
	rules := &r.adapter.relation
	switch kind := textOf(v); {
	case v == value.None || value.IsUnknown(v):
		r.kind = ""
	case rules.tableKinds.has(kind):
		r.kind = "table"
	case rules.kinds.has(kind) || !r.adapter.Known:
		r.kind = kind
	default:
		return refuse("%s is no type of relation on %s: use one of %s", value.Repr(v), r.adapter.Type, strings.Join(rules.kinds, ", "))
	}
	return nil
}

// regionalViews are the views of BigQuery's information schema that belong to a region.
var regionalViews = list("OBJECT_PRIVILEGES TABLE_STORAGE")

func (r Relation) informationSchema(_ value.Thread, args value.Args) (value.Value, error) {
	view := value.None
	if len(args.Named) > 0 {
		view = args.Named[0].Value
	} else if len(args.Positional) > 0 {
		view = args.Positional[0]
	}
	if _, ok := value.AsString(view); !ok && !value.IsUnknown(view) {
		view = value.None
	}
	region := r.fields["location"]
	r.kind, r.limit, r.fields = "view", value.None, nil
	r.path[identifierPart], r.quoting.Identifier = value.S("INFORMATION_SCHEMA"), false
	if r.setInfoView(view); !r.adapter.relation.infoInSchema {
		r.path[schemaPart] = value.None
		r.include = Policy{Database: r.Database() != value.None, Identifier: true}
	} else if regionalViews.has(textOf(view)) {
		if region == nil || !value.Truth(region) {
			return nil, refuse("%s belongs to a region: give the relation a location", textOf(view))
		}
		r.path[schemaPart], r.fields = value.None, named{"location": region}
	}
	if r.adapter.relation.infoClass == "InformationSchema" {
		// dbt's own class knows nothing of the adapter's quote character.
		r.quoteChar = `"`
	}
	return &r, nil
}

func (r *Relation) setInfoView(view value.Value) {
	r.infoView = view
	if name := textOf(view); r.adapter.relation.infoInSchema {
		r.include.Schema = view != value.None && name != "SCHEMATA" && name != "SCHEMATA_OPTIONS"
		r.include.Identifier = name != "__TABLES__"
	}
}

// matching is what `matches` makes of a name in another letter case.
type matching int

const (
	refuseNearMatch matching = iota
	matchExactly
	matchAnyCase
)

func (r Relation) matches(t value.Thread, args value.Args) (value.Value, error) {
	wanted, err := unpackParts("matches", args)
	if err != nil {
		return nil, err
	}
	if u := value.FirstUnknown(append(wanted[:], r.path[:]...)...); u != nil {
		return value.UnknownCall(t, "matches", args, u), nil
	}
	mode, asked, exact, near := r.adapter.relation.matching, false, true, true
	for i, part := range wanted {
		if part == value.None {
			continue
		}
		own, other := value.Str(r.path[i]), value.Str(part)
		folds := mode == matchAnyCase || r.dbtCreated && !r.quoting.parts()[i]
		asked = true
		exact = exact && (own == other || folds && strings.EqualFold(own, other))
		near = near && strings.EqualFold(strings.Trim(own, r.quoteChar), strings.Trim(other, r.quoteChar))
	}
	switch {
	case mode == matchExactly:
	case !asked:
		return nil, refuse("matches() needs a database, a schema or an identifier")
	case near && !exact:
		return nil, refuse("%s matches only if letter case and quotes are ignored, and dbt will not guess: spell it alike", r.Str())
	}
	return value.Bool(exact), nil
}

func (r Relation) get(t value.Thread, args value.Args) (value.Value, error) {
	key, fallback := value.None, value.None
	if err := value.Unpack("get", args, "key", &key, "default?", &fallback); err != nil {
		return nil, err
	}
	if u, ok := key.(*value.Unknown); ok {
		return value.UnknownCall(t, "get", args, u), nil
	}
	if textOf(key) == "metadata" {
		metadata := value.NewDict()
		metadata.SetStr("type", value.S(r.Type()))
		return metadata, nil
	}
	if v, err := r.Item(t, key); v != nil || err != nil {
		return v, err
	}
	return fallback, nil
}

func (r Relation) toDict(value.Thread, value.Args) (value.Value, error) {
	d := value.NewDict()
	for _, name := range list("path type quote_character include_policy quote_policy dbt_created limit event_time_filter require_alias catalog") {
		v := r.field(name)
		if nested, ok := v.(*record); ok {
			v = nested.fields
		}
		d.SetStr(name, v)
	}
	return d, nil
}
