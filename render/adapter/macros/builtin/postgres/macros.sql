{# Where Postgres differs from the defaults. #}

{% macro postgres__any_value(expression) -%}
  min({{ expression }})
{%- endmacro %}

{% macro postgres__listagg(measure, delimiter_text, order_by_clause, limit_num) %}
  {% set order = ' ' ~ order_by_clause if order_by_clause else '' -%}
  {%- if limit_num -%}
    array_to_string((array_agg({{ measure }}{{ order }}))[1:{{ limit_num }}], {{ delimiter_text }})
  {%- else -%}
    string_agg({{ measure }}, {{ delimiter_text }}{{ order }})
  {%- endif %}
{%- endmacro %}

{% macro postgres__split_part(string_text, delimiter_text, part_number) %}
  {{ dbtls_split_part_from_either_end(string_text, delimiter_text, part_number) }}
{% endmacro %}

{% macro postgres__equals(expr1, expr2) -%}
  {{ dbtls_not_distinct(expr1, expr2) }}
{%- endmacro %}

{% macro postgres__dateadd(datepart, interval, from_date_or_timestamp) %}
  {{ from_date_or_timestamp }} + ((interval '1 {{ datepart }}') * ({{ interval }}))
{% endmacro %}

{# Most units are counted from a larger one: its difference times a factor, plus the difference of the unit's own field. #}
{% macro postgres__datediff(first_date, second_date, datepart) %}
  {% set of_date, of_time = "date_part('{}', ({})::date)", "date_part('{}', ({})::timestamp)" -%}
  {%- set whole = 'floor(' ~ of_time ~ ')' -%}
  {%- set larger, factor, field = {
    'year': (none, none, of_date),
    'quarter': ('year', 4, of_date),
    'month': ('year', 12, of_date),
    'hour': ('day', 24, of_time),
    'minute': ('hour', 60, of_time),
    'second': ('minute', 60, whole),
    'millisecond': ('minute', 60000, whole),
    'microsecond': ('minute', 60000000, whole),
  }.get(datepart, (none, none, none)) -%}
  {%- if datepart == 'day' -%}
    (({{ second_date }})::date - ({{ first_date }})::date)
  {%- elif field -%}
    ({{ datediff(first_date, second_date, larger) ~ ' * ' ~ factor ~ ' + ' if larger }}{{ field.format(datepart, second_date) }} - {{ field.format(datepart, first_date) }})
  {%- elif datepart == 'week' -%}
    ({{ datediff(first_date, second_date, 'day') }} / 7 + {{ dbtls_week_correction(first_date, second_date, "date_part('dow', ({})::timestamp)") }})
  {%- else -%}
    {{ dbtls_refuse_unit('datediff', datepart) }}
  {%- endif %}
{% endmacro %}

{% macro postgres__last_day(date, datepart) -%}
  {{ dbtls_last_day_without_quarters('postgres', date, datepart) }}
{%- endmacro %}

{% macro postgres__current_timestamp() -%}
  now()
{%- endmacro %}

{% macro postgres__current_timestamp_backcompat() %}
  current_timestamp::{{ type_timestamp() }}
{% endmacro %}

{% macro postgres__current_timestamp_in_utc_backcompat() %}
  (current_timestamp at time zone 'utc')::{{ type_timestamp() }}
{% endmacro %}

{% macro postgres__snapshot_get_time() -%}
  {{ current_timestamp() }}::timestamp without time zone
{%- endmacro %}

{% macro postgres__snapshot_string_as_time(timestamp) -%}
  '{{ timestamp }}'::timestamp without time zone
{%- endmacro %}

{% macro postgres__information_schema_name(database) -%}
  {% do adapter.verify_database(database) if database -%}
  information_schema
{%- endmacro %}

{% macro postgres__make_intermediate_relation(base_relation, suffix) -%}
  {{ return(dbtls_with_suffix(base_relation, suffix, base_relation.relation_max_name_length())) }}
{%- endmacro %}

{% macro postgres__make_temp_relation(base_relation, suffix) -%}
  {% set named = postgres__make_intermediate_relation(base_relation, suffix ~ py_current_timestring()[8:]) -%}
  {{ return(named.incorporate(path=dict(database=none, schema=none))) }}
{%- endmacro %}

{% macro postgres__make_backup_relation(base_relation, backup_relation_type, suffix) -%}
  {{ return(postgres__make_intermediate_relation(base_relation, suffix).incorporate(type=backup_relation_type)) }}
{%- endmacro %}
