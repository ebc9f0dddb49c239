package symbol_test

import (
	"fmt"
	"strings"
	"testing"

	"dbtls/analysis/fixture"
	"dbtls/analysis/symbol"
)

const shop = `
-- models/orders.sql --
select 1
-- models/staging/stg.sql --
select 1
-- models/people_v1.sql --
select 1
-- models/people_v2.sql --
select 1
-- models/all.yml --
models: [{name: people, latest_version: 2, versions: [{v: 1}, {v: 2}]}]
sources: [{name: app, tables: [{name: users}]}]
-- models/docs.md --
{% docs intro %}Hello{% enddocs %}
-- macros/m.sql --
{% macro cents(amount, scale=2) %}{{ adapter.dispatch('cents')(amount) }}{% endmacro %}
{% macro default__cents(amount) %}{{ amount }}{% endmacro %}
{% test positive(model, least) %}{% endtest %}
`

const library = "-- plain --\n-- lib.sql --\n{% macro f(a) %}{% endmacro %}\n"

func TestMeaning(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"models/a.sql", `{{ ref('or$0ders') }}`, "orders: model.shop.orders"},
		{"models/a.sql", `{{ ref("orders$0`, "orders: model.shop.orders"},
		{"models/a.sql", `{{ ref('sh$0op', 'orders') }}`, "shop: shop"},
		{"models/a.sql", `{{ ref('peo$0ple') }}`, "people: model.shop.people.v2"},
		{"models/a.sql", `{{ ref('people', v=$01) }}`, "1: model.shop.people.v1"},
		{"models/a.sql", `{{ ref('or$0' ~ x) }}`, "'or' ~ x: nothing"},
		{"models/a.sql", `{{ source('app', 'us$0ers') }}`, "users: source.shop.app.users"},
		{"models/a.sql", `{{ config(post_hook="{{ ce$0nts(1) }}") }}`, "cents: macro cents"},
		{"models/a.sql", `{{ config(post_hook='{{ ref(\'or$0ders\') }}') }}`, "orders: model.shop.orders"},
		{"models/a.sql", `{{ shop.ce$0nts(1) }}`, "cents: macro cents"},
		{"models/a.sql", `{{ cents(1, sc$0ale=3) }}`, "scale: macros/m.sql:1:24"},
		{"models/a.sql", `{{ adapter.dispatch('ce$0nts')(1) }}`, "cents: macro default__cents"},
		{"models/a.sql", `{{ adapter.dispatch('cents')(am$0ount=1) }}`, "amount: macros/m.sql:2:25"},
		{"models/a.sql", `{{ target.na$0me }}`, "name: target.name"},
		{"models/a.sql", `{% set cents = 1 %}{{ ce$0nts }}`, "cents: models/a.sql:1:8"},
		{"models/a.sql", `{% set x = 1 %}{% for x in $0x %}{% endfor %}`, "x: models/a.sql:1:8"},
		{"models/a.sql", `{% set x = 1 %}{% for i in y %}{% set x = 2 %}{% endfor %}{{ $0x }}`, "x: models/a.sql:1:8"},
		{"models/a.sql", `{% set x = 1 %}{% for i in y %}{% set x = 2 %}{{ $0x }}{% endfor %}`, "x: models/a.sql:1:39"},
		{"models/a.sql", `{% set x = 1 %}{% for i in y %}{% if i %}{% set $0x = 2 %}{% endif %}{% endfor %}`, "x: models/a.sql:1:8"},
		{"models/a.sql", `{% for i in y %}{% else %}{{ $0i }}{% endfor %}`, "i: i"},
		{"macros/a.sql", `{% set x = 1 %}{% macro g() %}{{ $0x }}{% endmacro %}`, "x: x"},
		{"macros/a.sql", `{% materialization mi$0ne, default %}{% endmaterialization %}`, "mine: macro materialization_mine_default"},
		{"snapshots/a.sql", `{% snapshot ol$0d %}select 1{% endsnapshot %}`, "old: snapshot.shop.old"},
		{"models/a.py", `def model(dbt, s): return dbt.ref("or$0ders")`, "orders: model.shop.orders"},
		{"models/a.yml", `models: [{name: or$0ders}]`, "orders: model.shop.orders"},
		{"models/a.yml", "models:\n- name: or$0ders\n  description: \"open", "orders: model.shop.orders"},
		{"models/a.yml", `models: [{name: orders, description: '{{ doc(''in$0tro'') }}'}]`, "intro: doc intro"},
		{"models/a.yml", `models: [{name: orders, tests: [shop.pos$0itive]}]`, "positive: macro test_positive"},
		{"models/a.yml", `models: [{name: orders, tests: [positive: {arguments: {le$0ast: 1}}]}]`, "least: macros/m.sql:3:25"},
		{"models/a.yml", "exposures:\n- depends_on:\n  - ref('s$0tg')", "stg: model.shop.stg"},
		{"models/a.yml", `macros: [{name: cents, arguments: [name: sc$0ale]}]`, "scale: macros/m.sql:1:24"},
		{"dbt_project.yml", "name: shop\nmodels: {shop: {staging: {s$0tg: {+enabled: true}}}}", "stg: model.shop.stg"},
		{"dbt_project.yml", "name: shop\nmodels: {shop: {s$0tg: {+enabled: true}}}", "stg: nothing"},
		{"dbt_project.yml", "name: shop\nvars: {shop: {ye$0ar: 1}}", "year: year"},
		{"a.sql", `{% from 'lib.sql' import f %}{{ $0f(1) }}`, "f: lib.sql:1:10"},
		{"a.sql", `{% from 'lib.sql' import f as g %}{{ g($0a=1) }}`, "a: lib.sql:1:12"},
		{"a.sql", `{% import 'lib.sql' as lib %}{{ lib.$0f(1) }}`, "f: lib.sql:1:10"},
		{"a.sql", `{% macro g() %}{{ $0x }}{% endmacro %}{% set x = 1 %}`, "x: a.sql:1:44"},
	} {
		t.Run(c.text, func(t *testing.T) {
			archive := shop
			if c.file == "a.sql" {
				archive = library
			}
			f := fixture.New(t, archive+"-- "+c.file+" --\n"+c.text)
			v := f.View()
			d := v.Document(f.Cursor.Path)
			o := symbol.In(d).At(f.Cursor.Offset)
			if o == nil {
				t.Fatal("there is no name at the cursor")
			}
			if got := d.File.At(o.Span).Text() + ": " + describe(f, symbol.Resolve(v, d, o)); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func describe(f *fixture.Fixture, m symbol.Meaning) string {
	switch {
	case m.Kind == symbol.Nothing:
		return "nothing"
	case m.Node != nil:
		return m.Node.ID
	case m.Source != nil:
		return m.Source.ID
	case m.Macro != nil:
		return "macro " + m.Macro.Name
	case m.Doc != nil:
		return "doc " + m.Doc.Name
	case m.Local != nil:
		return strings.TrimSpace(fmt.Sprint(f.Rel(m.Local.At.String()), " ", m.Name))
	}
	return m.Name
}
