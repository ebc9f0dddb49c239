{# Where DuckDB differs from the defaults. #}

{% macro duckdb__any_value(expression) -%}
  arbitrary({{ expression }})
{%- endmacro %}

{% macro duckdb__listagg(measure, delimiter_text, order_by_clause, limit_num) %}
  {% set order = ' ' ~ order_by_clause if order_by_clause else '' -%}
  {%- if limit_num -%}
    list_aggr((array_agg({{ measure }}{{ order }}))[1:{{ limit_num }}], 'string_agg', {{ delimiter_text }})
  {%- else -%}
    string_agg({{ measure }}, {{ delimiter_text }}{{ order }})
  {%- endif %}
{%- endmacro %}

{% macro duckdb__split_part(string_text, delimiter_text, part_number) %}
  string_split({{ string_text }}, {{ delimiter_text }})[{{ part_number }}]
{% endmacro %}

{% macro duckdb__dateadd(datepart, interval, from_date_or_timestamp) %}
  {% set count = 'cast(' ~ interval ~ ' as bigint)' -%}
  {%- set factor, unit = {'quarter': (3, 'month'), 'week': (7, 'day')}.get(datepart | lower, (none, datepart | lower)) -%}
  ({{ from_date_or_timestamp }} + {{ '(' ~ count ~ ' * ' ~ factor ~ ')' if factor else count }} * interval 1 {{ unit }})
{%- endmacro %}

{% macro duckdb__datediff(first_date, second_date, datepart) %}
  {% if datepart == 'week' -%}
    ({{ datediff(first_date, second_date, 'day') }} // 7 + {{ dbtls_week_correction(first_date, second_date, "date_part('dow', ({})::timestamp)") }})
  {%- else -%}
    (date_diff('{{ datepart }}', {{ first_date }}::timestamp, {{ second_date }}::timestamp))
  {%- endif %}
{% endmacro %}

{% macro duckdb__last_day(date, datepart) -%}
  {{ dbtls_last_day_without_quarters('duckdb', date, datepart) }}
{%- endmacro %}

{% macro duckdb__date(year, month, day) -%}
  make_date({{ year }}, {{ month }}, {{ day }})
{%- endmacro %}

{% macro duckdb__generate_series(upper_bound) %}
  select generate_series as generated_number from generate_series(1, {{ upper_bound }})
{% endmacro %}

{% macro duckdb__current_timestamp() -%}
  now()
{%- endmacro %}

{% macro duckdb__snapshot_get_time() -%}
  {{ current_timestamp() }}::timestamp
{%- endmacro %}

{% macro duckdb__snapshot_string_as_time(timestamp) -%}
  '{{ timestamp }}'::timestamp
{%- endmacro %}

{% macro duckdb__make_temp_relation(base_relation, suffix) -%}
  {% set name = base_relation.identifier ~ suffix ~ py_current_timestring() -%}
  {{ return(base_relation.incorporate(path=dict(database=none, schema=none, identifier=name))) }}
{%- endmacro %}
