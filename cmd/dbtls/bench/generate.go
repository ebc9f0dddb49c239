package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// The files of a generated project that the benchmark works in.
const (
	probePath  = "models/probe.sql"
	largePath  = "models/large.sql"
	macrosPath = "macros/money.sql"
)

const probeText = `{{ config(materialized='incremental') }}
{% set kinds = ['web', 'store', 'phone'] %}
with orders as (
    select * from {{ ref('model_00050') }}
)
select
    o.id,
    {{ cents('o.amount') }} as cents,
    {% for kind in kinds %}
    sum(case when o.kind = '{{ kind }}' then o.amount end) as {{ kind }}_amount{{ ',' if not loop.last }}
    {% endfor %}
from orders o
{% if is_incremental() and var('recent', true) %}where o.id > (select max(id) from {{ this }}){% endif %}
group by 1, 2
`

const macrosText = `{% macro cents(column, scale=100) %}cast({{ column }} * {{ scale }} as bigint){% endmacro %}

{% macro union_of(relations) %}
{% for relation in relations %}select id, kind, amount from {{ relation }}{{ ' union all ' if not loop.last }}{% endfor %}
{% endmacro %}
`

// largeText renders to about 400 KB.
const largeText = `{% for i in range(3600) %}
select {{ i }} as id, 'kind_{{ i }}' as kind, {{ cents('amount') }} as cents from {{ ref('model_00000') }} {{ 'union all' if not loop.last }}
{% endfor %}
`

const modelsPerFolder = 50

func modelName(i int) string { return fmt.Sprintf("model_%05d", i) }

func modelPath(i int) string {
	return fmt.Sprintf("models/area_%03d/%s.sql", i/modelsPerFolder, modelName(i))
}

// generated returns the folder of a project with that many models, and writes it if it is not there yet.
// Every model is described in YAML, and the first thousand call the macro cents.
func (b *bench) generated(models int) (string, error) {
	dir := filepath.Join(b.scratch, strconv.Itoa(models))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	files := map[string]string{
		"dbt_project.yml":    "name: bench\nprofile: bench\nmodel-paths: [models]\nmacro-paths: [macros]\nmodels:\n  bench:\n    +materialized: view\n",
		"profiles.yml":       "bench:\n  target: dev\n  outputs:\n    dev: {type: duckdb, path: bench.duckdb, schema: main}\n",
		"models/sources.yml": "version: 2\nsources:\n  - name: app\n    tables:\n      - name: orders\n",
		probePath:            probeText,
		macrosPath:           macrosText,
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range models {
		files[modelPath(i)] = modelText(i, random)
		schema := fmt.Sprintf("models/area_%03d/schema.yml", i/modelsPerFolder)
		if i%modelsPerFolder == 0 {
			files[schema] = "version: 2\nmodels:\n"
		}
		files[schema] += "  - name: " + modelName(i) + "\n    description: Orders, one row each.\n    columns:\n" +
			"      - name: id\n        data_tests: [unique, not_null]\n      - name: amount\n"
	}
	return dir, writeFiles(dir, files)
}

func modelText(i int, random *rand.Rand) string {
	if i < 10 {
		return "select id, kind, amount from {{ source('app', 'orders') }}\n"
	}
	parent := func() string { return "ref('" + modelName(random.IntN(i)) + "')" }
	amount := "amount"
	if i < 1010 {
		amount = "{{ cents('amount') }}"
	}
	var text strings.Builder
	if i%10 == 0 {
		text.WriteString("{{ config(materialized='incremental', tags=['daily']) }}\n")
	}
	if i%4 == 0 {
		fmt.Fprintf(&text, "with base as (\n{{ union_of([%s, %s]) }}\n)\n", parent(), parent())
	} else {
		fmt.Fprintf(&text, "with base as (\n    select * from {{ %s }}\n)\n", parent())
	}
	fmt.Fprintf(&text, "select\n    id,\n    kind,\n    %s as amount\n    {%% for n in [7, 30, 90] %%}, amount / {{ n }} as per_{{ n }}{%% endfor %%}\nfrom base\n", amount)
	if i%10 == 0 {
		text.WriteString("{% if is_incremental() %}where id > (select max(id) from {{ this }}){% endif %}\n")
	}
	return text.String()
}

func writeFiles(dir string, files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
