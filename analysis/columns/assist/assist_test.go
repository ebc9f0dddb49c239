package assist_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"dbtls/analysis/columns/assist"
	"dbtls/analysis/fixture"
)

const project = `
-- seeds/people.csv --
id,"Full Name",team
1,Ann,7
-- seeds/teams.csv --
id,city
7,Oslo
-- macros/macros.sql --
{% macro hash(parts) %}md5({{ parts | join(' || ') }}){% endmacro %}
{% macro all_but(relation, except=[]) %}{{ adapter.get_columns_in_relation(relation) | map(attribute='name') | reject('in', except) | join(', ') }}{% endmacro %}
{% macro stamp() %}
now() as loaded_at
{% endmacro %}
-- dbt_packages/kit/dbt_project.yml --
name: kit
-- dbt_packages/kit/macros/one.sql --
{% macro one() %}1 as one{% endmacro %}
-- models/totals.sql --
select
  id as person,
  {% for m in ['qty', 'cost'] %}
  cast(sum(1) as int) as total_{{ m }},
  {% endfor %}
  {{ stamp() }}, {{ kit.one() }}
from {{ ref('people') }}
-- models/passed.sql --
select * from {{ ref('totals') }}
-- models/sources.yml --
seeds:
  - name: people
    columns: [{name: id, description: Who it is.}]
sources:
  - name: app
    tables:
      - name: events
        columns:
          - name: kind
`

// at makes a project in which a file has the cursor. The file is a model unless the text names its own.
func at(t *testing.T, text string) *fixture.Fixture {
	if !strings.HasPrefix(text, "-- ") {
		text = "-- models/m.sql --\n" + text
	}
	return fixture.New(t, project+text+"\n")
}

func TestComplete(t *testing.T) {
	const people = `id "Full Name" team`
	for text, want := range map[string]string{
		"select p.$0 from {{ ref('people') }} p":                                                                                       people,
		"select p.te$0\nfrom {{ ref('people') }} p":                                                                                    people,
		"select p.\"$0\" from {{ ref('people') }} p":                                                                                   "id Full Name team",
		"select $0 from {{ ref('people') }} p join {{ ref('teams') }} t on true":                                                       `p.id "Full Name" team t.id city p t`,
		"select 1 as n from {{ ref('teams') }} order by $0":                                                                            "id city n teams",
		"select count($0 from {{ ref('teams') }}":                                                                                      "id city teams",
		"select 1 from {{ ref('teams') }} t where coalesce(t.$0":                                                                       "id city",
		"select 1 from {{ ref('teams') }} t where exists (select 1 from (select 2 as b) s where $0)":                                   "b t.id t.city s t",
		"with a as (select 1 as x), b as (select * from $0), c as (select 2) select 1":                                                 "a",
		"with a as (select 1 as x), b as (select 2) select * from a join $0":                                                           "b a",
		"with a as (select *, 1 as x from {{ source('app', 'events') }}) select a.$0 from a":                                           "kind x",
		"select 1 as $0 from {{ ref('teams') }}":                                                                                       "",
		"select 1 from {{ ref('teams') }} -- $0":                                                                                       "",
		"select 'a $0' from {{ ref('teams') }}":                                                                                        "",
		"select {{ $0 }} from {{ ref('teams') }}":                                                                                      "",
		"select 1 from {{ ref('$0') }}":                                                                                                "",
		"{{ config(materialized='incremental') }} select 1 from {{ ref('teams') }} t {% if is_incremental() %} where t.$0 {% endif %}": "id city",
		"select 1 from {{ ref('teams') }} t {% if false %} where t.$0 {% endif %}":                                                     "id city",
		"select {{ hash(['id', '$0']) }} as k from {{ ref('teams') }}":                                                                 "id city",
		"select {% for c in ['$0'] %}sum({{ c }}) as {{ c }}{% endfor %} from {{ ref('teams') }}":                                      "id city",
		"select {{ all_but(ref('teams'), ['$0']) }} from {{ ref('people') }}":                                                          "id city",
		"{{ config(unique_key='$0') }} select 1 as a, 2 as b":                                                                          "a b",
		"{{ config(alias='$0') }} select 1 as a, 2 as b":                                                                               "",

		"-- models/m.yml --\nmodels:\n- name: passed\n  columns:\n  - name: person\n  - name: $0":                                                   "total_qty total_cost loaded_at one",
		"-- models/m.yml --\nseeds:\n- name: teams\n  description: $0":                                                                              "",
		"-- models/m.yml --\nseeds:\n- name: teams\n  data_tests:\n  - unique: {column_name: $0}":                                                   "id city",
		"-- models/m.yml --\nmodels:\n- name: passed\n  columns:\n  - name: person\n    tests:\n    - relationships: {to: ref('teams'), field: $0}": "id city",
	} {
		f := at(t, text)
		_, items := assist.Complete(f.View(), f.Cursor.Path, f.Cursor.Offset)
		var got []string
		for _, item := range items {
			got = append(got, item.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s\n got %s\nwant %s", text, strings.Join(got, " "), want)
		}
	}
}

func TestDefinition(t *testing.T) {
	for text, want := range map[string]string{
		"select total_co$0st from {{ ref('passed') }}":                              "models/totals.sql:4 total_",
		"select p.per$0son from {{ ref('passed') }} p":                              "models/totals.sql:2 person",
		"select loaded$0_at from {{ ref('passed') }}":                               "macros/macros.sql:4 loaded_at",
		"select o$0ne from {{ ref('passed') }}":                                     "models/totals.sql:6 kit.one()",
		`select "Full$0 Name" from {{ ref('people') }}`:                             "seeds/people.csv:1 Full Name",
		"select id as n$0ew from {{ ref('teams') }}":                                "seeds/teams.csv:1 id",
		"select ki$0nd from {{ source('app', 'events') }}":                          "models/sources.yml:9 kind",
		"with a as (\nselect 1 as x)\nselect x$0 from a":                            "models/m.sql:2 x",
		"with\nfirst as (select 1)\nselect * from fi$0rst":                          "models/m.sql:2 first",
		"select t$0.id\nfrom {{ ref('teams') }} as t":                               "models/m.sql:2 t",
		"select {{ hash(['ci$0ty']) }} from {{ ref('teams') }}":                     "seeds/teams.csv:1 city",
		"select no$0pe from {{ ref('teams') }}":                                     "",
		"-- models/m.yml --\nmodels: [{name: passed, columns: [{name: per$0son}]}]": "models/totals.sql:2 person",
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			head, body, _ := strings.Cut(text, " --\n")
			if body == "" {
				head, body = "-- models/m.sql", text
			}
			f, got := at(t, head+" --\n"+strings.ReplaceAll(body, "\n", lineEnd)), ""
			if _, l := assist.Definition(f.View(), f.Cursor.Path, f.Cursor.Offset); l.File != nil {
				line := l.File.LineAt(l.Start)
				got += fmt.Sprintf("%s:%d %s", f.Rel(l.File.Path), line, l.Text())
			}
			if got != want {
				t.Errorf("%q\n got %s\nwant %s", text, got, want)
			}
		}
	}
}

func TestHover(t *testing.T) {
	for text, want := range map[string]string{
		"select per$0son from {{ ref('passed') }}":          "person: person INTEGER | Who it is. | From passed, which has it from totals (totals.sql:2) | id",
		"select total_q$0ty from {{ ref('totals') }}":       "total_qty: total_qty int | From totals (totals.sql:4) | cast(sum(1) as int)",
		"select $0* from {{ ref('teams') }}":                "*: * · 2 columns | - id INTEGER | - city VARCHAR",
		"select e.*$0 from {{ source('app', 'events') }} e": "*: * · at least 1 column: only the warehouse knows all columns of the source app.events | - kind",
		"with a as (select 1 as x) select * from a$0":       "a: a · 1 column | - x",
		"sel$0ect 1": ": ",
	} {
		f := at(t, text)
		span, hover := assist.Hover(f.View(), f.Cursor.Path, f.Cursor.Offset)
		lines := slices.DeleteFunc(strings.Split(hover.Plain(), "\n"), func(line string) bool { return line == "" })
		if got := f.View().File(f.Cursor.Path).At(span).Text() + ": " + strings.Join(lines, " | "); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestUpdates(t *testing.T) {
	const fresh = "- name: a\n%[1]s  data_type: int\n%[1]s- name: \"no\"\n%[1]s- name: c d\n%[1]s  quote: true\n"
	items := func(indent int) string {
		return strings.Repeat(" ", indent) + fmt.Sprintf(fresh, strings.Repeat(" ", indent))
	}
	for name, c := range map[string]struct {
		yaml string
		want []string
	}{
		"no file":  {"", []string{"version: 2\n\nmodels:\n  - name: m\n    columns:\n" + items(6)}},
		"no entry": {"models:\n- name: other # stays\n\n# last\n", []string{"models:\n- name: other # stays\n- name: m\n  columns:\n" + items(4) + "\n# last\n"}},
		"no list":  {"models:\n  - name: m\n    description: |\n      Text.\n\n  - name: other\n", []string{"models:\n  - name: m\n    description: |\n      Text.\n    columns:\n" + items(6) + "\n  - name: other\n"}},
		"null":     {"models:\n  - name: m\n    columns: # later\n", []string{"models:\n  - name: m\n    columns: # later\n" + items(6)}},
		"empty":    {"models:\n  - name: m\n    columns: []\n", []string{"models:\n  - name: m\n    columns:\n" + items(6)}},
		"flow":     {"models: [{name: m, columns: [{name: 'NO'}]}]\n", []string{"models: [{name: m, columns: [{name: a}, {name: 'NO'}, {name: c d, quote: true}]}]\n"}},
		"anchor":   {"models:\n  - name: m\n    columns: &all\n      - name: a\n", nil},
		"whole":    {"models: [{name: m, columns: [{name: a}, {name: 'no'}, {name: c d}]}]\n", nil},
		"both": {
			"models:\n  - name: m\n    columns:\n      # why\n      - name: 'no' # kept\n        # todo\n      - name: gone\n        # note\n        description: |\n          # Title\n",
			[]string{
				"models:\n  - name: m\n    columns:\n      - name: a\n      # why\n      - name: 'no' # kept\n        # todo\n      - name: c d\n        quote: true\n      - name: gone\n        # note\n        description: |\n          # Title\n",
				"models:\n  - name: m\n    columns:\n      # why\n      - name: 'no' # kept\n        # todo\n        # note\n",
			},
		},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			f := fixture.New(t, "-- models/m.sql --\nselect 1::int as a, 2 as no, 3 as \"c d\"\n")
			if c.yaml == "" {
				lineEnd = "\n"
			} else {
				f.Write("models/schema.yml", strings.ReplaceAll(c.yaml, "\n", lineEnd))
			}
			var got, want []string
			for _, u := range assist.Updates(f.View(), f.Path("models/m.sql"), 0) {
				if got = append(got, u.Apply()); u.Create != (c.yaml == "") {
					t.Errorf("%s: Create is %v", name, u.Create)
				}
			}
			for _, text := range c.want {
				want = append(want, strings.ReplaceAll(text, "\n", lineEnd))
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%s: %s", name, diff)
				break
			}
		}
	}
}

func TestPlainTemplate(t *testing.T) {
	f := fixture.New(t, "-- plain --\n-- v.sql --\nselect s.$0 from (select 1 as a from {{ table }}) s\n")
	if _, items := assist.Complete(f.View(), f.Cursor.Path, f.Cursor.Offset); len(items) != 1 || items[0].Text != "a" {
		t.Errorf("got %v", items)
	}
}
