package columns_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"dbtls/analysis/columns"
	"dbtls/analysis/fixture"
	"dbtls/analysis/workspace"
)

func listOf(v workspace.View, name string) string {
	l := columns.Table{Node: v.Projects()[0].Named(v.Reader, name)[0]}.Columns(v.Reader)
	var words []string
	for _, c := range l.Columns {
		words = append(words, strings.TrimSuffix(c.Name+":"+c.Type, ":"))
	}
	if !l.Complete {
		words = append(words, "... "+l.Why)
	}
	return strings.Join(words, " ")
}

func expect(t *testing.T, f *fixture.Fixture, want map[string]string) {
	t.Helper()
	for name, want := range want {
		if got := listOf(f.View(), name); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

const leaves = `
-- seeds/people.csv --
id,Name,score,born,seen,active,zip
1,Ann,1.5,2001-02-03,2024-01-01 10:00:00,true,01234
2,,2,null,2024-01-02 10:00:00,FALSE,99999
-- models/sources.yml --
seeds:
  - name: people
    config: {column_types: {zip: varchar(5)}}
sources:
  - name: app
    tables:
      - name: events
        columns: [{name: id, data_type: int}, {name: kind}]
      - name: users
        columns: [{name: added_later}]
`

const catalog = `
-- target/catalog.json --
{"nodes": {"model.shop.wide": {"columns": {"id": {"name": "id", "type": "INTEGER", "index": 1}, "old": {"name": "old", "type": "DATE", "index": 2}}}},
 "sources": {"source.shop.app.users": {"columns": {"mail": {"name": "mail", "type": "VARCHAR", "index": 2}, "uid": {"name": "uid", "type": "BIGINT", "index": 1}}}}}
`

func TestColumnsFollowTheGraph(t *testing.T) {
	f := fixture.New(t, leaves+catalog+`
-- models/inner.sql --
{{ config(materialized='ephemeral') }} select id, name as who from {{ ref('people') }}
-- models/outer.sql --
select i.*, u.* from {{ ref('inner') }} i, {{ source('app', 'users') }} u
-- models/declared.sql --
select * from {{ source('app', 'events') }}
-- models/named.sql --
select id, other from {{ source('app', 'events') }}
-- models/guessed.sql --
select id {% if run_query('select 1').rows %}, 1 as maybe{% endif %} from {{ ref('people') }}
-- models/apart.sql --
with days as (select {% for n in run_query('select 1') %}{{ n }} as a, {% endfor %} 1 as b) select b from days
-- models/through_set.sql --
{% set more = '' %} with c as (select 1 {% if run_query('select 1').rows %}+ 1{% else %}{% set more = ', 2 as b' %}{% endif %}) select 1 as a {{ more }}
-- models/seeded.sql --
select * from {{ source('loaded', 'tiny') }}
-- seeds/tiny.csv --
n
-- models/loaded.yml --
sources: [{name: loaded, schema: main, tables: [{name: tiny}]}]
-- models/custom.sql --
{{ config(materialized='mine') }} select 1 as a
-- models/hooked.sql --
{{ config(post_hook='alter table x add column b int') }} select 1 as a
-- models/bare.sql --
select 1 as a, 1 + 1
-- models/contract.sql --
select 1 as b, 2 as a
-- models/script.py --
def model(dbt, session): pass
-- models/models.yml --
models:
  - name: contract
    config: {contract: {enforced: true}}
    columns: [{name: a, data_type: int}, {name: b, data_type: text}]
  - name: script
    columns: [{name: a}]
-- snapshots/history.sql --
{% snapshot history %}
{{ config(unique_key='id', strategy='check', check_cols='all', snapshot_meta_column_names={'dbt_valid_to': 'until'}) }}
select id from {{ ref('people') }}
{% endsnapshot %}
`)
	expect(t, f, map[string]string{
		"people":      "id:INTEGER Name:VARCHAR score:DOUBLE born:DATE seen:TIMESTAMP active:BOOLEAN zip:varchar(5)",
		"outer":       "id:INTEGER who:VARCHAR uid:BIGINT mail:VARCHAR",
		"declared":    "id:int kind ... only the warehouse knows all columns of the source app.events",
		"named":       "id:int other",
		"guessed":     "id:INTEGER maybe ... in guessed, the template branches or loops on what is not known until dbt runs",
		"apart":       "b",
		"through_set": "a ... in through_set, the template branches or loops on what is not known until dbt runs",
		"seeded":      "n:INTEGER",
		"custom":      "a ... in custom, the materialization may change the columns",
		"hooked":      "a ... in hooked, a hook changes the columns",
		"bare":        "a ... in bare, a column has no alias",
		"contract":    "a:int b:text",
		"script":      "a ... script is a Python model",
		"history":     "id:INTEGER dbt_scd_id dbt_updated_at dbt_valid_from until",
	})
}

func TestLetterCase(t *testing.T) {
	for warehouse, want := range map[string]string{"snowflake": "ID:NUMBER(38,0) LOW Kept", "postgres": "Id:integer low Kept", "duckdb": "Id:INTEGER Low Kept"} {
		f := fixture.New(t, `
-- profiles.yml --
shop: {target: dev, outputs: {dev: {type: `+warehouse+`, database: d, schema: s}}}
-- dbt_project.yml --
{name: shop, profile: shop, seeds: {+delimiter: ";"}}
-- seeds/s.csv --
`+"\ufeffId\r\n1\r"+`
-- models/m.sql --
select *, 1 as Low, 2 as "Kept" from {{ ref('s') }}
`)
		expect(t, f, map[string]string{"m": want})
	}
}

func TestCatalogYieldsToNewerSQL(t *testing.T) {
	f := fixture.New(t, leaves+catalog+"-- models/wide.sql --\nselect * from {{ ref('base') }}\n-- models/base.sql --\nselect * from elsewhere\n")
	age := func(name string, by time.Duration) {
		if err := os.Chtimes(f.Path(name), time.Time{}, time.Now().Add(-by)); err != nil {
			t.Fatal(err)
		}
	}
	age("models/wide.sql", 2*time.Hour)
	age("models/base.sql", 2*time.Hour)
	age("target/catalog.json", time.Hour)
	f.Workspace.Open(f.Path("models/base.sql"), "select * from elsewhere\n")
	expect(t, f, map[string]string{"wide": "id:INTEGER old:DATE"})
	f.Workspace.Open(f.Path("models/base.sql"), "select * from other")
	expect(t, f, map[string]string{"wide": "... in base, the columns of other are not known"})
	f.Workspace.Close(f.Path("models/base.sql"))
	expect(t, f, map[string]string{"wide": "id:INTEGER old:DATE"})
	f.Write("models/wide.sql", "select *, 1 as id from {{ ref('base') }}")
	expect(t, f, map[string]string{"wide": "id ... in base, the columns of elsewhere are not known"})
}

func TestRendersAreAnswered(t *testing.T) {
	f := fixture.New(t, leaves+`
-- macros/names.sql --
{% macro names(r) %}{% for c in adapter.get_columns_in_relation(r) %}{{ c.name }} {% endfor %}{% endmacro %}
-- models/up.sql --
select id from {{ ref('people') }}
-- models/down.sql --
{{ names(ref('up')) }}{{ load_relation(ref('up')).type }}
-- models/partial.sql --
{{ names(source('app', 'events')) }}
-- models/own.sql --
{{ adapter.get_columns_in_relation(this) }}
`)
	check := func(name, want, note string) {
		t.Helper()
		v := f.View()
		r := v.Render(v.Subjects(f.Path("models/" + name + ".sql"))[0])
		if r.SQL.String != want || r.Exact() || !strings.Contains(fmt.Sprint(r.Notes), note) {
			t.Errorf("%s: got %q with notes %v, want %q and %q", name, r.SQL.String, r.Notes, want, note)
		}
	}
	f.Workspace.Open(f.Path("models/down.sql"), f.View().File(f.Path("models/down.sql")).Text)
	check("down", "id view", "the columns of up come from its SQL")
	f.Workspace.Open(f.Path("models/up.sql"), "{{ config(materialized='table') }} select id, 1 as unsaved from {{ ref('people') }}")
	check("down", "id unsaved table", "up is taken to exist")
	check("partial", "id kind <more columns of events>.name ", "come from YAML, not from the warehouse, and there may be more")
	check("own", "<columns of own>", "needs the warehouse")
}

// Each layer reads both models of the one before, so work that is not shared doubles with every layer.
func TestCycleUnderManyLayers(t *testing.T) {
	const layers = 40
	var archive strings.Builder
	for i := range layers {
		for _, side := range "ab" {
			fmt.Fprintf(&archive, "-- models/%c%d.sql --\nselect x.* from {{ ref('a%d') }} x, {{ ref('b%[3]d') }} y\n", side, i, (i+layers-1)%layers)
		}
	}
	if got := listOf(fixture.New(t, archive.String()).View(), "a0"); !strings.HasSuffix(got, "depends on itself") {
		t.Errorf("got %s", got)
	}
}
