{# Dates and times on Spark. #}

{# Applies a conversion, and fails in the warehouse where Spark would give null for a bad value. #}
{% macro assert_not_null(function, arg) -%}
  {{ return(adapter.dispatch('assert_not_null', 'dbt')(function, arg)) }}
{%- endmacro %}

{% macro spark__assert_not_null(function, arg) %}
  {% set converted = function ~ '(' ~ arg ~ ')' -%}
  coalesce({{ converted }}, nvl2({{ converted }}, assert_true({{ converted }} is not null), null))
{% endmacro %}

{% macro spark__date(year, month, day) -%}
  to_date('{{ modules.datetime.date(year, month, day) }}', 'yyyy-MM-dd')
{%- endmacro %}

{% macro spark__current_timestamp() -%}
  current_timestamp()
{%- endmacro %}

{% macro spark__snapshot_string_as_time(timestamp) -%}
  to_timestamp('{{ timestamp }}')
{%- endmacro %}

{# Calendar units move the date and then add the time of day again. Smaller ones move the seconds. #}
{% macro spark__dateadd(datepart, interval, from_date_or_timestamp) -%}
  {% set start = from_date_or_timestamp -%}
  {%- set days = {'day': 1, 'week': 7}.get(datepart) -%}
  {%- set months = {'month': 1, 'quarter': 3, 'year': 12}.get(datepart) -%}
  {%- set seconds = {'hour': 3600, 'minute': 60, 'second': 1, 'millisecond': '(1/1000000)', 'microsecond': '(1/1000000)'}.get(datepart) -%}
  {%- set amount = 'cast(' ~ interval ~ ' * ' ~ (days or months or seconds or dbtls_refuse_unit('dateadd', datepart)) ~ ' as int)' -%}
  {%- if seconds -%}
    to_timestamp({{ assert_not_null('to_unix_timestamp', start) }} + {{ amount }})
  {%- else -%}
    to_timestamp(
      to_unix_timestamp({{ 'date_add' if days else 'add_months' }}({{ assert_not_null('date', start) }}, {{ amount }}))
      + to_unix_timestamp({{ assert_not_null('to_timestamp', start) }})
      - to_unix_timestamp({{ assert_not_null('date', start) }})
    )
  {%- endif %}
{%- endmacro %}

{% macro spark__datediff(first_date, second_date, datepart) %}
  {% set a, b = assert_not_null('date', first_date), assert_not_null('date', second_date) -%}
  {%- set days = 'datediff(' ~ b ~ ', ' ~ a ~ ')' -%}
  {%- set months = 'months_between(date(' ~ b ~ '), date(' ~ a ~ '))' -%}
  {%- if datepart == 'day' -%}
    {{ days }}
  {%- elif datepart == 'year' -%}
    year({{ b }}) - year({{ a }})
  {%- elif datepart == 'week' -%}
    {{ dbtls_spark_periods(a, b, days ~ '/7', 'week boundary (Sunday)', 'dayofweek({0})', '{}') }}
  {%- elif datepart == 'month' -%}
    {{ dbtls_spark_periods(a, b, months, 'month boundary', 'dayofmonth({0})', '{}') }}
  {%- elif datepart == 'quarter' -%}
    {{ dbtls_spark_periods(a, b, months ~ '/3', 'quarter boundary', '(dayofyear({0}) - (quarter({0}) * 365/4))', '({})') }}
  {%- else -%}
    {{ dbtls_spark_clock_difference(first_date, second_date, datepart) }}
  {%- endif %}
{% endmacro %}

{# Whole periods between two dates, and one more when the later date stands earlier in its period. #}
{% macro dbtls_spark_periods(a, b, periods, boundary, place, brackets) -%}
  case when {{ a }} < {{ b }} then floor({{ periods }}) else ceil({{ periods }}) end
  -- did we cross a {{ boundary }}?
  + case
  {%- for order, step in [('<', 1), ('>', -1)] %}
    when {{ a }} {{ order }} {{ b }} and {{ brackets.format(place.format(b) ~ ' ' ~ order ~ ' ' ~ place.format(a)) }} then {{ step }}
  {%- endfor %}
    else 0 end
{%- endmacro %}

{% macro dbtls_spark_clock_difference(first, second, unit) -%}
  {% set seconds = {'hour': 3600, 'minute': 60, 'second': 1, 'millisecond': '(1/1000)', 'microsecond': '(1/1000000)'}.get(unit) -%}
  {%- set a = assert_not_null('to_unix_timestamp', assert_not_null('to_timestamp', first)) -%}
  {%- set b = assert_not_null('to_unix_timestamp', assert_not_null('to_timestamp', second)) -%}
  {%- set units = '(' ~ b ~ ' - ' ~ a ~ ') / ' ~ (seconds or dbtls_refuse_unit('datediff', unit)) -%}
  {%- set fraction = {
    'millisecond': ('date_format', "'SSS'"),
    'microsecond': ('regexp_extract', "'[0-9]{4}-[0-9]{2}-[0-9]{2}.[0-9]{2}:[0-9]{2}:[0-9]{2}.([0-9]{6})', 1"),
  }.get(unit) -%}
  case when {{ first }} < {{ second }} then ceil({{ units }}) else floor({{ units }}) end
  {%- for sign, time in [('+', second), ('-', first)] if fraction %}
  {{ sign }} cast({{ fraction[0] }}({{ time }}, {{ fraction[1] }}) as int)
  {%- endfor %}
{%- endmacro %}
