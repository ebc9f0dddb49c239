{# SQL that several adapters have in common. dbt has no macros of these names. #}

{% macro dbtls_not_distinct(a, b) -%}
  ({{ a }} {{ 'IS NOT DISTINCT FROM' if adapter.behavior.enable_truthy_nulls_equals_macro.no_warn else '=' }} {{ b }})
{%- endmacro %}

{% macro dbtls_split_part_from_either_end(text, delimiter, number) -%}
  {{ (default__split_part if number >= 0 else _split_part_negative)(text, delimiter, number) }}
{%- endmacro %}

{# The index from 0 of a part that is counted from the end. #}
{% macro dbtls_index_from_end(text, delimiter, number) -%}
  length({{ text }}) - length(replace({{ text }}, {{ delimiter }}, '')) + 1 + {{ number }}
{%- endmacro %}

{% macro dbtls_unless_empty(count, text) -%}
  case when {{ count }} = 0 then '' else {{ text }} end
{%- endmacro %}

{# The 1, 0 or -1 by which whole weeks between two times differ from the starts of weeks between them. #}
{% macro dbtls_week_correction(first, second, weekday) -%}
  {% set forward = 'case when ' ~ first ~ ' <= ' ~ second -%}
  case when {{ weekday.format(first) }} <= {{ weekday.format(second) }}
    then {{ forward }} then 0 else -1 end
    else {{ forward }} then 1 else 0 end
  end
{%- endmacro %}

{% macro dbtls_last_day_without_quarters(warehouse, date, unit) -%}
  {% if unit == 'quarter' -%}
    -- {{ warehouse }} dateadd does not support quarter interval.
    cast({{ dbt.dateadd('day', '-1', dbt.dateadd('month', '3', dbt.date_trunc(unit, date))) }} as date)
  {%- else -%}
    {{ dbt.default_last_day(date, unit) }}
  {%- endif %}
{%- endmacro %}

{% macro dbtls_array_join(array, delimiter, limit) -%}
  array_join({{ 'slice(' ~ array ~ ', 1, ' ~ limit ~ ')' if limit else array }}, {{ delimiter }})
{%- endmacro %}

{# datediff as Trino and Athena have it: most units are counted from the next larger one. #}
{% macro dbtls_presto_datediff(first, second, unit) -%}
  {% set a, b = 'CAST(' ~ first ~ ' AS TIMESTAMP)', 'CAST(' ~ second ~ ' AS TIMESTAMP)' -%}
  {%- set fields = unit ~ '(' ~ b ~ ') - ' ~ unit ~ '(' ~ a ~ ')' -%}
  {%- set within = {'hour': ('day', 24), 'minute': ('hour', 60), 'second': ('minute', 60)}.get(unit) -%}
  {%- if unit == 'day' -%}
    ((to_milliseconds((CAST({{ b }} AS DATE) - CAST({{ a }} AS DATE)))) / 86400000)
  {%- elif within -%}
    ({{ datediff(first, second, within[0]) }} * {{ within[1] }} + {{ fields }})
  {%- elif unit in ('quarter', 'month') -%}
    ({{ datediff(first, second, 'year') }} * {{ 4 if unit == 'quarter' else 12 }}) + {{ fields }}
  {%- elif unit == 'year' -%}
    ({{ fields }})
  {%- elif unit == 'week' -%}
    ({{ datediff(first, second, 'day') }} / 7 + {{ dbtls_week_correction(first, second, 'dow(CAST({} AS TIMESTAMP))') }})
  {%- elif unit == 'millisecond' -%}
    (to_milliseconds(({{ b }} - {{ a }})))
  {%- else -%}
    {{ dbtls_refuse_unit('datediff', unit) }}
  {%- endif %}
{%- endmacro %}

{% macro dbtls_refuse_unit(macro_name, unit) -%}
  {{ exceptions.raise_compiler_error(macro_name ~ " has no date part '" ~ unit ~ "' on " ~ target.type ~ ": use one such as 'day' or 'month', in lower case") }}
{%- endmacro %}

{# A relation whose name has a suffix, and is cut to fit the warehouse's limit. #}
{% macro dbtls_with_suffix(relation, suffix, limit) -%}
  {% do exceptions.raise_compiler_error('the suffix is longer than the ' ~ limit ~ ' characters that a name may have') if suffix[limit:] -%}
  {{ return(relation.incorporate(path=dict(identifier=relation.identifier[:limit - suffix | length] ~ suffix))) }}
{%- endmacro %}
