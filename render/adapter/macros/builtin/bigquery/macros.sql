{# Where BigQuery differs from the defaults. #}

{% macro bigquery__array_construct(inputs, data_type) %}
  {{ 'ARRAY<' ~ data_type ~ '>' if not inputs }}[{{ inputs | join(', ') }}]
{% endmacro %}

{% macro bigquery__array_append(array, new_element) -%}
  {{ array_concat(array, array_construct([new_element])) }}
{%- endmacro %}

{% macro bigquery__array_concat(array_1, array_2) -%}
  array_concat({{ array_1 }}, {{ array_2 }})
{%- endmacro %}

{% macro bigquery__bool_or(expression) -%}
  logical_or({{ expression }})
{%- endmacro %}

{% macro bigquery__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  string_agg({{ measure }}, {{ delimiter_text }}{{ ' ' ~ order_by_clause if order_by_clause }}{{ ' limit ' ~ limit_num if limit_num }})
{%- endmacro %}

{% macro bigquery__except() %}
  except distinct
{% endmacro %}

{% macro bigquery__intersect() %}
  intersect distinct
{% endmacro %}

{% macro bigquery__equals(expr1, expr2) -%}
  {{ dbtls_not_distinct(expr1, expr2) }}
{%- endmacro %}

{# Whether a value of the type is written as an expression and cannot be cast from text. #}
{% macro cast_from_string_unsupported_for(type) -%}
  {{ return(type.lower() == 'geography' or type.lower()[:6] == 'struct') }}
{%- endmacro %}

{# Lists and dicts come from the fixtures of unit tests. #}
{% macro bigquery__safe_cast(field, type) %}
  {% set kind = type | lower -%}
  {%- if field is string -%}
    safe_cast({{ field.strip('"').strip("'") if cast_from_string_unsupported_for(type) else field }} as {{ type }})
  {%- elif field is mapping and kind == 'json' -%}
    safe_cast(json {{ dbt.string_literal(tojson(field)) }} as json)
  {%- elif kind[:5] == 'array' and field is iterable and field is not mapping and field -%}
    {%- set element = kind[6:-1] -%}
    {%- set expressions = cast_from_string_unsupported_for(element) -%}
    (select array_agg(safe_cast(i as {{ element }}))
      from unnest({{ '[' ~ field | map('trim', '"') | map('trim', "'") | join(', ') ~ ']' if expressions else field }}) i)
  {%- else -%}
    safe_cast({{ field }} as {{ type }})
  {%- endif %}
{%- endmacro %}

{% macro bigquery__escape_single_quotes(expression) -%}
  {{ expression | replace("'", "\\'") }}
{%- endmacro %}

{% macro bigquery__string_literal(value) -%}
  '''{{ value }}'''
{%- endmacro %}

{% macro bigquery__hash(field) -%}
  to_hex({{ default__hash(field) }})
{%- endmacro %}

{% macro bigquery__position(substring_text, string_text) %}
  strpos({{ string_text }}, {{ substring_text }})
{%- endmacro %}

{% macro bigquery__right(string_text, length_expression) %}
  {{ dbtls_unless_empty(length_expression, 'substr(' ~ string_text ~ ', -1 * (' ~ length_expression ~ '))') }}
{%- endmacro %}

{% macro bigquery__split_part(string_text, delimiter_text, part_number) %}
  {% set index = part_number - 1 if part_number >= 0 else dbtls_index_from_end(string_text, delimiter_text, part_number) -%}
  split({{ string_text }}, {{ delimiter_text }})[safe_offset({{ index }})]
{% endmacro %}

{% macro bigquery__date(year, month, day) -%}
  date({{ year }}, {{ month }}, {{ day }})
{%- endmacro %}

{% macro bigquery__dateadd(datepart, interval, from_date_or_timestamp) %}
  datetime_add(cast({{ from_date_or_timestamp }} as datetime), interval {{ interval }} {{ datepart }})
{% endmacro %}

{% macro bigquery__datediff(first_date, second_date, datepart) %}
  datetime_diff(cast({{ second_date }} as datetime), cast({{ first_date }} as datetime), {{ datepart }})
{% endmacro %}

{% macro bigquery__date_trunc(datepart, date) -%}
  timestamp_trunc(cast({{ date }} as timestamp), {{ datepart }})
{%- endmacro %}

{% macro bigquery__current_timestamp() -%}
  current_timestamp()
{%- endmacro %}

{% macro bigquery__current_timestamp_backcompat() -%}
  current_timestamp
{%- endmacro %}

{% macro bigquery__snapshot_string_as_time(timestamp) -%}
  TIMESTAMP("{{ timestamp }}")
{%- endmacro %}

{% macro bigquery__snapshot_hash_arguments(args) -%}
  to_hex(md5(concat({% for arg in args %}{{ ", '|', " if not loop.first }}coalesce(cast({{ arg }} as string), ''){% endfor %})))
{%- endmacro %}

{% macro bigquery__get_empty_subquery_sql(select_sql, select_sql_header=none) -%}
  {{ select_sql_header if select_sql_header is not none }}select * from (
    {{ select_sql }}
  ) as __dbt_sbq where false and current_timestamp() = current_timestamp() limit 0
{% endmacro %}

{% macro bigquery__make_intermediate_relation(base_relation, suffix) -%}
  {{ return(dbtls_with_suffix(base_relation, suffix, 1024)) }}
{%- endmacro %}

{% macro bigquery__make_temp_relation(base_relation, suffix) -%}
  {{ return(bigquery__make_intermediate_relation(base_relation, suffix ~ py_current_timestring()[8:])) }}
{%- endmacro %}

{% macro bigquery__make_backup_relation(base_relation, backup_relation_type, suffix) -%}
  {{ return(bigquery__make_intermediate_relation(base_relation, suffix).incorporate(type=backup_relation_type)) }}
{%- endmacro %}

{% macro bigquery__test_unique(model, column_name) %}
  with dbt_test__target as (
    select {{ column_name }} as unique_field from {{ model }} where {{ column_name }} is not null
  )
  select unique_field, count(*) as n_records from dbt_test__target group by unique_field having count(*) > 1
{% endmacro %}
