{# Series of numbers and dates. #}

{# A query of the numbers from 1 to a bound, in the column generated_number. #}
{% macro generate_series(upper_bound) -%}
  {{ return(adapter.dispatch('generate_series', 'dbt')(upper_bound)) }}
{%- endmacro %}

{% macro default__generate_series(upper_bound) %}
  {% set bits = range(dbt.get_powers_of_two(upper_bound)) -%}
  with p as (
    select 0 as generated_number union all select 1
  ), unioned as (
    select {% for bit in bits %}p{{ bit }}.generated_number * power(2, {{ bit }}) + {% endfor %}1 as generated_number
    from {% for bit in bits %}{{ ' cross join ' if not loop.first }}p as p{{ bit }}{% endfor %}
  )
  select * from unioned
  where generated_number <= {{ upper_bound }}
  order by generated_number
{% endmacro %}

{# How many doublings of 1 reach a bound, and at least one. #}
{% macro get_powers_of_two(upper_bound) -%}
  {{ return(adapter.dispatch('get_powers_of_two', 'dbt')(upper_bound)) }}
{%- endmacro %}

{% macro default__get_powers_of_two(upper_bound) -%}
  {% if 0 < upper_bound <= 2 -%}
    {{ return(1) }}
  {%- elif upper_bound > 2 -%}
    {{ return(((upper_bound | round(0, 'ceil') | int) - 1).bit_length()) }}
  {%- endif -%}
  {{ exceptions.raise_compiler_error('a series needs an upper bound above 0, not ' ~ upper_bound) }}
{%- endmacro %}

{# Asks the warehouse how many units lie between two dates. While dbt parses the project, the answer is 1. #}
{% macro get_intervals_between(start_date, end_date, datepart) -%}
  {{ return(adapter.dispatch('get_intervals_between', 'dbt')(start_date, end_date, datepart)) }}
{%- endmacro %}

{% macro default__get_intervals_between(start_date, end_date, datepart) -%}
  {% set result = run_query('select ' ~ dbt.datediff(start_date, end_date, datepart)) -%}
  {{ return(result.rows[0][0] if execute and result.rows else 1) }}
{%- endmacro %}

{# A query with a row for each day, month or other unit from one date up to another. #}
{% macro date_spine(datepart, start_date, end_date) -%}
  {{ return(adapter.dispatch('date_spine', 'dbt')(datepart, start_date, end_date)) }}
{%- endmacro %}

{% macro default__date_spine(datepart, start_date, end_date) %}
  {{ dbtls_date_spine(datepart, start_date, end_date, dbt.get_intervals_between(start_date, end_date, datepart)) }}
{% endmacro %}

{% macro dbtls_date_spine(unit, first, last, count) -%}
  with rawdata as (
    {{ dbt.generate_series(count) }}
  ), all_periods as (
    select ({{ dbt.dateadd(unit, 'row_number() over (order by 1) - 1', first) }}) as date_{{ unit }}
    from rawdata
  ), filtered as (
    select * from all_periods where date_{{ unit }} <= {{ last }}
  )
  select * from filtered
{%- endmacro %}

{# Text as a Python datetime. #}
{% macro convert_datetime(date_str, date_fmt) -%}
  {% set complaint = "the date '" ~ date_str ~ "' is not in the format '" ~ date_fmt ~ "'" -%}
  {{ return(try_or_compiler_error(complaint, modules.datetime.datetime.strptime, date_str.strip(), date_fmt)) }}
{%- endmacro %}

{# Every day from one date to another, as text or, without out_fmt, as datetimes. #}
{% macro dates_in_range(start_date_str, end_date_str=none, in_fmt='%Y%m%d', out_fmt='%Y%m%d') -%}
  {% set first = convert_datetime(start_date_str, in_fmt) -%}
  {%- set last = first if end_date_str is none else convert_datetime(end_date_str, in_fmt) -%}
  {%- do exceptions.raise_compiler_error('the range of dates ends before it starts: ' ~ first ~ ' to ' ~ last) if last < first -%}
  {%- set days = [] -%}
  {%- for offset in range((last - first).days + 1) -%}
    {%- set day = first + modules.datetime.timedelta(offset) -%}
    {%- do days.append(day.strftime(out_fmt) if out_fmt else day) -%}
  {%- endfor -%}
  {{ return(days) }}
{%- endmacro %}

{# Every day that "start" or "start,end" covers, as YYYYMMDD. #}
{% macro partition_range(raw_partition_date, date_fmt='%Y%m%d') -%}
  {% set ends = (raw_partition_date ~ '').split(',') -%}
  {%- do exceptions.raise_compiler_error('a partition range is one date, or two with a comma, not ' ~ raw_partition_date) if ends[2:] -%}
  {{ return(dates_in_range(ends[0], ends[-1], date_fmt)) }}
{%- endmacro %}

{# The present time in digits, down to microseconds. #}
{% macro py_current_timestring() -%}
  {{ return('{:%Y%m%d%H%M%S%f}'.format(modules.datetime.datetime.now())) }}
{%- endmacro %}
