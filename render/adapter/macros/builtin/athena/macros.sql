{# Where Athena differs from the defaults. #}

{% macro athena__type_string() -%}
  VARCHAR
{%- endmacro %}

{% macro athena__type_float() -%}
  DOUBLE
{%- endmacro %}

{% macro athena__type_numeric() -%}
  DECIMAL(38,6)
{%- endmacro %}

{% macro athena__type_int() -%}
  INTEGER
{%- endmacro %}

{% macro athena__safe_cast(field, type) -%}
  try_cast({{ field }} as {{ type }})
{%- endmacro %}

{% macro athena__any_value(expression) -%}
  arbitrary({{ expression }})
{%- endmacro %}

{% macro athena__bool_or(expression) -%}
  {{ default__bool_or(expression) }}
{%- endmacro %}

{% macro athena__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  {{ dbtls_array_join('array_agg(' ~ measure ~ (' ' ~ order_by_clause if order_by_clause else '') ~ ')', delimiter_text, limit_num) }}
{%- endmacro %}

{% macro athena__array_construct(inputs, data_type) %}
  {{ 'array[' ~ inputs | join(', ') ~ ']' if inputs else safe_cast('array[]', 'array(' ~ data_type ~ ')') }}
{% endmacro %}

{% macro athena__array_append(array, new_element) -%}
  {{ array }} || {{ new_element }}
{%- endmacro %}

{% macro athena__array_concat(array_1, array_2) -%}
  {{ array_1 }} || {{ array_2 }}
{%- endmacro %}

{% macro athena__equals(expr1, expr2) -%}
  {{ dbtls_not_distinct(expr1, expr2) }}
{%- endmacro %}

{% macro athena__hash(field) -%}
  lower(to_hex(md5(to_utf8(cast({{ field }} as varchar)))))
{%- endmacro %}

{% macro athena__right(string_text, length_expression) %}
  {{ dbtls_unless_empty(length_expression, 'substr(' ~ string_text ~ ', -1 * (' ~ length_expression ~ '))') }}
{%- endmacro %}

{% macro athena__dateadd(datepart, interval, from_date_or_timestamp) -%}
  date_add('{{ datepart }}', {{ interval }}, {{ from_date_or_timestamp }})
{%- endmacro %}

{% macro athena__datediff(first_date, second_date, datepart) -%}
  {{ dbtls_presto_datediff(first_date, second_date, datepart) }}
{%- endmacro %}

{% macro athena__date_trunc(datepart, date) -%}
  {{ default__date_trunc(datepart, date) }}
{%- endmacro %}

{% macro athena__current_timestamp() -%}
  {{ cast_timestamp('now()') }}
{%- endmacro %}

{# Casts to the timestamp type that the model can store: an Iceberg table keeps microseconds. #}
{% macro cast_timestamp(timestamp_col) -%}
  {% set settings = model.get('config', {}) -%}
  {%- set precise = settings.get('table_type') == 'iceberg' and settings.get('materialized') not in ('view', 'ephemeral') -%}
  cast({{ timestamp_col }} as timestamp{{ '(6)' if precise }})
{%- endmacro %}

{% macro athena__snapshot_hash_arguments(args) -%}
  to_hex(md5(to_utf8({% for arg in args %}{{ " || '|' || " if not loop.first }}coalesce(cast({{ arg }} as varchar), ''){% endfor %})))
{%- endmacro %}

{# The name of a temporary relation that goes with another, perhaps in a schema of its own. #}
{% macro make_temp_relation(base_relation, suffix='__dbt_tmp', temp_schema=none) -%}
  {% set named = default__make_temp_relation(base_relation, suffix) -%}
  {{ return(named if temp_schema is none else named.incorporate(path=dict(schema=temp_schema))) }}
{%- endmacro %}
