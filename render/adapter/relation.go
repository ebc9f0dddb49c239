package adapter

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"dbtls/render/sourcemap"
	"dbtls/render/value"
)

// Relation is dbt's name of a table or view: what ref(), source() and `this` give. It never changes.
type Relation struct {
	adapter *Adapter
	// path holds a String, None or an Unknown for each part.
	path             [3]value.Value
	kind             string
	quoting, include Policy
	quoteChar        string
	dbtCreated       bool
	limit            value.Value
	// fields are those of the adapter's own fields that were set.
	fields named
	// infoView is set, to a String or None, on a relation in the information schema.
	infoView value.Value
}

// RelationSpec is what a relation is made from.
type RelationSpec struct {
	// Each part is a string, an Unknown, or nil or None where there is none.
	Database, Schema, Identifier value.Value
	// Quoting is the adapter's, with the project's and a source's laid over it.
	Quoting Policy
	// Type is "table", "view", "function" and so on, or empty.
	Type string
}

// relationRules say how an adapter's relations print and what they offer.
type relationRules struct {
	// class and infoClass are the Python classes of a relation and of one in the information schema.
	class, infoClass string
	// kinds are the valid types, and tableKinds further names for "table".
	kinds, tableKinds       words
	renameable, replaceable words
	// fields and members are attributes beyond the common ones.
	fields  named
	members words
	// maxName limits the identifier of a relation with a type, unless it is zero.
	maxName int
	// lowerCase prints the name in lower case, and twoLevels tells that there are no databases.
	lowerCase, twoLevels bool
	// infoInSchema tells that each schema has its own information schema.
	infoInSchema bool
	// needsAlias tells that a subquery must have a name.
	needsAlias bool
	// empty and limited are patterns of SQL.
	empty, limited string
	matching       matching
}

const ephemeralPrefix = "__dbt__cte__"

// NewRelation returns the relation of a node or a source.
func (a *Adapter) NewRelation(spec RelationSpec) *Relation {
	return &Relation{
		adapter: a, path: [3]value.Value{orNone(spec.Database), orNone(spec.Schema), orNone(spec.Identifier)},
		kind: spec.Type, quoting: spec.Quoting, include: a.Include, quoteChar: a.QuoteChar, limit: value.None,
	}
}

// Ephemeral returns the CTE that stands for an ephemeral model with the given alias.
func (a *Adapter) Ephemeral(alias value.Value) *Relation {
	var name sqlText
	name.write(ephemeralPrefix)
	name.add(alias)
	r := a.NewRelation(RelationSpec{Identifier: name.value(), Quoting: a.Quoting, Type: "cte"})
	r.quoting.Identifier = false
	return r
}

// Database returns a String, None or an Unknown, as Schema and Identifier do.
func (r *Relation) Database() value.Value { return r.path[databasePart] }

// Schema returns the middle part of the name.
func (r *Relation) Schema() value.Value { return r.path[schemaPart] }

// Identifier returns the last part of the name.
func (r *Relation) Identifier() value.Value { return r.path[identifierPart] }

// WithKind returns the relation as one of the given type.
func (r Relation) WithKind(kind string) *Relation {
	r.kind = kind
	return &r
}

// Validate returns the error with which dbt refuses the relation, or nil.
func (r *Relation) Validate() error {
	for i, part := range r.path {
		switch part := part.(type) {
		case value.String, value.Markup, value.NoneType, *value.Unknown:
		case *value.Undefined:
			return part.Err()
		default:
			return refuse("the %s of a relation must be a string, not %s", partNames[i], part.Type())
		}
	}
	if r.infoView != nil {
		return nil
	}
	rules, name := &r.adapter.relation, textOf(r.Identifier())
	if rules.maxName > 0 && r.kind != "" && utf8.RuneCountInString(name) > rules.maxName {
		return refuse("the name '%s' is longer than the %d characters that %s allows", name, rules.maxName, r.adapter.Type)
	}
	if !rules.twoLevels {
		return nil
	}
	if database := textOf(r.Database()); database != "" && !value.IsUnknown(r.Schema()) && database != textOf(r.Schema()) {
		return refuse("%s has no databases: set only the schema", r.adapter.Type)
	}
	if r.include.Database && r.include.Schema {
		return refuse("%s has no databases: include either the database or the schema", r.adapter.Type)
	}
	return nil
}

// Render returns the quoted name without any filter around it: a String or an Unknown.
func (r *Relation) Render() value.Value {
	if external := r.fields["external"]; external != nil && value.Truth(external) {
		return external
	}
	var out sqlText
	written := false
	part := func(v value.Value, quoted bool) {
		if v == nil || v == value.None {
			return
		}
		if written {
			out.write(".")
		}
		written = true
		if r.adapter.relation.lowerCase && r.infoView == nil && !value.IsUnknown(v) {
			v = value.S(strings.ToLower(value.Str(v)))
		}
		if quoted {
			out.write(r.quoteChar)
		}
		if out.add(v); quoted {
			out.write(r.quoteChar)
		}
	}
	for i, included := range r.include.parts() {
		if included {
			part(r.path[i], r.quoting.parts()[i])
		}
		if region := r.fields["location"]; i == databasePart && r.infoView != nil && region != nil {
			part(fill("region-{region}", named{"region": region}), true)
		}
	}
	part(r.infoView, false)
	return out.value()
}

// printed is what a template prints for the relation.
func (r *Relation) printed() value.Value {
	if r.kind == "function" {
		return r.Render()
	}
	return r.limited()
}

func (r *Relation) limited() value.Value {
	if r.limit == value.None {
		return r.Render()
	}
	pattern := r.adapter.relation.limited
	if r.limit == value.Int(0) {
		pattern = r.adapter.relation.empty
	}
	return fill(pattern, named{"relation": r.Render(), "limit": r.limit, "alias": r.subqueryAlias()})
}

func (r *Relation) subqueryAlias() value.Value {
	if !r.adapter.relation.needsAlias {
		return value.S("")
	}
	return fill(" _dbt_limit_subq_{name}", named{"name": r.Identifier()})
}

// Type implements value.Value.
func (r *Relation) Type() string {
	if r.infoView != nil {
		return r.adapter.relation.infoClass
	}
	return r.adapter.relation.class
}

// Str implements value.Printable.
func (r *Relation) Str() string { return value.Str(r.printed()) }

// Repr implements value.Printable.
func (r *Relation) Repr() string { return "<" + r.Type() + " " + value.Str(r.Render()) + ">" }

// Key implements value.Equatable. Relations that print alike still differ by type or policy.
func (r *Relation) Key() string {
	return fmt.Sprint(r.Type(), strconv.Quote(r.Str()), value.Repr(value.NewTuple(r.path[:]...)), r.kind, r.quoting, r.include, r.dbtCreated)
}

// Unknown implements value.Partial.
func (r *Relation) Unknown() *value.Unknown {
	if r.fields == nil && value.FirstUnknown(r.path[0], r.path[1], r.path[2], r.limit, r.infoView) == nil {
		return nil
	}
	u, _ := r.printed().(*value.Unknown)
	return u
}

// sqlText joins known and unknown pieces, and remembers where the unknown ones stand.
type sqlText struct {
	text    strings.Builder
	holes   []sourcemap.Segment
	unknown *value.Unknown
}

func (s *sqlText) write(text string) { s.text.WriteString(text) }

func (s *sqlText) add(v value.Value) {
	u, ok := v.(*value.Unknown)
	if !ok {
		s.write(value.Str(v))
		return
	}
	if s.unknown == nil {
		s.unknown = u
	}
	if u.Shown.Map != nil {
		for _, hole := range *u.Shown.Map {
			hole.Start += s.text.Len()
			hole.End += s.text.Len()
			s.holes = append(s.holes, hole)
		}
	}
	s.write(u.Shown.Text)
}

func (s *sqlText) value() value.Value {
	if s.unknown == nil {
		return value.S(s.text.String())
	}
	holes := s.holes
	return &value.Unknown{Shown: value.String{Text: s.text.String(), Map: &holes}, Reason: s.unknown.Reason}
}

// fill replaces each {name} in one of this package's patterns.
func fill(pattern string, values named) value.Value {
	var out sqlText
	for {
		before, rest, found := strings.Cut(pattern, "{")
		if out.write(before); !found {
			return out.value()
		}
		var name string
		name, pattern, _ = strings.Cut(rest, "}")
		out.add(values[name])
	}
}
