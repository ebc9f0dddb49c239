package adapter_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"dbtls/render/adapter"
	"dbtls/render/eval"
	"dbtls/render/source"
	"dbtls/render/syntax"
	"dbtls/render/value"
)

type adapterObject struct {
	adapter *adapter.Adapter
	host    adapter.Host
}

func (*adapterObject) Type() string { return "Adapter" }

func (o *adapterObject) Attr(_ value.Thread, name string) (value.Value, error) {
	return o.adapter.Member(name, o.host), nil
}

// scopeOf has the names that record.py gives its templates, and an unknown value u.
func scopeOf(output value.Value, warehouse adapter.Warehouse) eval.Names {
	a := adapterOf(output)
	database, _ := a.Location(output.(*value.Dict))
	r := a.NewRelation(adapter.RelationSpec{Database: database, Schema: value.S("Sales"), Identifier: value.S("Orders"), Quoting: a.Quoting})
	host := adapter.Host{Quoting: a.Quoting, Target: targetOf(output), Warehouse: warehouse}
	firstPass := host
	firstPass.Parsing = true
	return eval.Names{
		"adapter": &adapterObject{a, host},
		"parsing": &adapterObject{a, firstPass},
		"api":     &value.Object{Attrs: eval.Names{"Relation": a.RelationClass(a.Quoting), "Column": a.ColumnClass()}},
		"db":      database,
		"r":       r,
		"u":       value.NewUnknown(nil, "<u>", "not known"),
	}
}

// render gives a template's output or "error", and whether it met nothing unknown.
func render(template string, names eval.Names) (text string, exact bool, err error) {
	thread := eval.NewThread(context.Background(), eval.Config{})
	out, err := thread.Render(syntax.Parse(source.NewFile("test.sql", template), syntax.Options{}), names)
	if err != nil {
		return "error", true, err
	}
	return out.String, len(thread.Log().Unknowns) == 0, nil
}

func TestObjectsAgreeWithDbt(t *testing.T) {
	scopes := map[string]eval.Names{}
	for _, output := range slices.Backward(outputs(t)) {
		scopes[adapterOf(output).Type] = scopeOf(output, nil)
	}
	results := recorded(t).Results
	for line := range strings.Lines(string(readFile(t, "expressions.txt"))) {
		template := strings.TrimSpace(line)
		if template == "" || template[0] == '#' {
			continue
		}
		if results[template] == nil {
			t.Errorf("%s is not recorded: run record.py", template)
		}
		for want, types := range results[template] {
			for name := range strings.FieldsSeq(types) {
				if got, exact, err := render(template, scopes[name]); got != want || !exact {
					t.Errorf("%s: %s\n got %s (exact %v, error %v)\nwant %s", name, template, got, exact, err, want)
				}
			}
		}
	}
}

// orders is a warehouse that holds the table Orders.
type orders struct{ adapter.Offline }

func (orders) Relation(_ value.Thread, r *adapter.Relation) (string, bool) {
	if value.Str(r.Identifier()) == "Orders" {
		return "table", true
	}
	return "", true
}

func (w orders) Columns(t value.Thread, r *adapter.Relation) ([]*adapter.Column, bool) {
	if kind, _ := w.Relation(t, r); kind == "" {
		return nil, true
	}
	a := adapter.For("postgres")
	return []*adapter.Column{a.NewColumn("total", "numeric(9,2)"), a.NewColumn("note", "")}, true
}

func TestUnknownsAndAnswers(t *testing.T) {
	for _, c := range []struct {
		kind           string
		warehouse      adapter.Warehouse
		template, want string
		exact          bool
	}{
		{"postgres", nil, `{{ adapter.get_columns_in_relation(r) }}`, `<columns of Orders>`, false},
		{"postgres", nil, `{{ adapter.get_relation(db, 's', 'x') }}`, `<relation x>`, false},
		{"postgres", nil, `{{ adapter.execute('select 1')[1] }}`, `<query result>`, false},
		{"postgres", nil, `{{ adapter.drop_relation(r) }}`, `<adapter.drop_relation()>`, false},
		{"postgres", nil, `{{ adapter.behavior.newer_flag }}`, `<newer_flag>`, false},
		{"postgres", nil, `{{ adapter.config.credentials.password }}`, `<password>`, false},
		{"postgres", nil, `{{ adapter.quote(u) }}`, `"<u>"`, false},
		{"postgres", nil, `{{ r.replace_path(schema=u) }}`, `"d"."<u>"."Orders"`, false},
		{"postgres", nil, `{{ api.Relation.create(u, 's', 'x') ~ ' t' }}`, `"<u>"."s"."x" t`, false},
		{"postgres", nil, `{{ api.Relation.create(u, 's', 'x').include(database=false) }}`, `"s"."x"`, true},
		{"postgres", orders{}, `{{ adapter.get_relation(db, 's', 'Orders').is_table }} {{ adapter.get_relation(db, 's', 'x') }}`, `True None`, true},
		{"postgres", orders{}, `{{ adapter.get_relation(db, 's', u) }}`, `<relation <u>>`, false},
		{"postgres", orders{}, `{% set c = adapter.get_columns_in_relation(r) %}{{ c[0].data_type }} {{ c[1].quoted }}`, `numeric(9,2) "note"`, true},
		{"postgres", orders{}, `{{ adapter.get_columns_in_relation(r)[1].data_type }}`, `<note>.data_type`, false},
		{"postgres", orders{}, `{{ adapter.get_missing_columns(r, r.replace_path(identifier='x')) | length }} {{ adapter.get_missing_columns(r, r) }}`, `2 []`, true},
		{"other", nil, `{{ r }} {{ adapter.type() }}`, `"d"."Sales"."Orders" other`, true},
		{"other", nil, `{{ adapter.its_own_method() }}`, `<adapter.its_own_method()>`, false},
	} {
		names := scopeOf(load(t, `{"database": "d", "password": "hunter2", "type": "`+c.kind+`"}`), c.warehouse)
		if got, exact, err := render(c.template, names); got != c.want || exact != c.exact {
			t.Errorf("%s\n got %s (exact %v, error %v)\nwant %s (exact %v)", c.template, got, exact, err, c.want, c.exact)
		}
	}
}
