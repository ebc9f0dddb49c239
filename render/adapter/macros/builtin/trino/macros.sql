{# Where Trino differs from the defaults. #}

{% macro trino__type_string() -%}
  varchar
{%- endmacro %}

{% macro trino__type_float() -%}
  double
{%- endmacro %}

{% macro trino__type_numeric() -%}
  decimal(28, 6)
{%- endmacro %}

{% macro trino__type_int() -%}
  integer
{%- endmacro %}

{% macro trino__safe_cast(field, type) -%}
  try_cast({{ field }} as {{ type }})
{%- endmacro %}

{% macro trino__any_value(expression) -%}
  min({{ expression }})
{%- endmacro %}

{% macro trino__bool_or(expression) -%}
  {{ default__bool_or(expression) }}
{%- endmacro %}

{% macro trino__listagg(measure, delimiter_text, order_by_clause, limit_num) %}
  {{ dbtls_array_join('array_agg(' ~ measure ~ (' ' ~ order_by_clause if order_by_clause else '') ~ ')', delimiter_text, limit_num) }}
{% endmacro %}

{% macro trino__array_construct(inputs, data_type) -%}
  {{ 'array[' ~ inputs | join(', ') ~ ']' if inputs else 'null' }}
{%- endmacro %}

{% macro trino__array_append(array, new_element) -%}
  {{ array_concat(array, array_construct([new_element])) }}
{%- endmacro %}

{% macro trino__array_concat(array_1, array_2) -%}
  concat({{ array_1 }}, {{ array_2 }})
{%- endmacro %}

{% macro trino__hash(field) -%}
  lower(to_hex(md5(to_utf8(cast({{ field }} as varchar)))))
{%- endmacro %}

{% macro trino__right(string_text, length_expression) %}
  {{ dbtls_unless_empty(length_expression, 'substr(' ~ string_text ~ ', -1 * (' ~ length_expression ~ '))') }}
{%- endmacro %}

{% macro trino__split_part(string_text, delimiter_text, part_number) %}
  {{ dbtls_split_part_from_either_end(string_text, delimiter_text, part_number) }}
{% endmacro %}

{% macro trino__dateadd(datepart, interval, from_date_or_timestamp) -%}
  date_add('{{ datepart }}', {{ interval }}, {{ from_date_or_timestamp }})
{%- endmacro %}

{% macro trino__datediff(first_date, second_date, datepart) -%}
  {{ dbtls_presto_datediff(first_date, second_date, datepart) }}
{%- endmacro %}

{% macro trino__date_trunc(datepart, date) -%}
  {{ default__date_trunc(datepart, date) }}
{%- endmacro %}

{% macro trino__date_spine(datepart, start_date, end_date) %}
  {% set count = dbt.get_intervals_between(start_date, end_date, datepart) -%}
  {{ dbtls_date_spine(datepart, 'cast(' ~ start_date ~ ' as date)', 'cast(' ~ end_date ~ ' as date)', count) }}
{% endmacro %}

{% macro trino__current_timestamp() -%}
  current_timestamp
{%- endmacro %}

{% macro trino__snapshot_string_as_time(timestamp) -%}
  timestamp '{{ timestamp }}'
{%- endmacro %}

{% macro trino__snapshot_hash_arguments(args) -%}
  lower(to_hex(md5(to_utf8(concat({% for arg in args %}{{ ", '|', " if not loop.first }}coalesce(cast({{ arg }} as varchar), ''){% endfor %})))))
{%- endmacro %}

{% macro trino__information_schema_name(database) -%}
  {{ default__information_schema_name(database) }}
{%- endmacro %}
