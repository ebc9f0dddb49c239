{# Where Fabric differs from the defaults. #}

{% macro fabric__safe_cast(field, type) %}
  try_cast({{ field }} as {{ type }})
{% endmacro %}

{% macro fabric__cast_bool_to_text(field) %}
  case {{ field }} when 1 then 'true' when 0 then 'false' else null end
{% endmacro %}

{% macro fabric__any_value(expression) -%}
  min({{ expression }})
{%- endmacro %}

{% macro fabric__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  string_agg({{ measure }}, {{ delimiter_text }}){{ ' within group (' ~ order_by_clause ~ ')' if order_by_clause }}
{%- endmacro %}

{% macro fabric__array_construct(inputs, data_type) -%}
  JSON_ARRAY({{ inputs | join(', ') }})
{%- endmacro %}

{% macro fabric__concat(fields) -%}
  {{ 'concat(' ~ fields | join(', ') ~ ')' if fields | length > 1 else fields[0] }}
{%- endmacro %}

{% macro fabric__hash(field) %}
  lower(convert(varchar(50), hashbytes('md5', coalesce(convert(varchar(8000), {{ field }}), '')), 2))
{% endmacro %}

{% macro fabric__length(expression) %}
  len({{ expression }})
{%- endmacro %}

{% macro fabric__position(substring_text, string_text) %}
  CHARINDEX({{ substring_text }}, {{ string_text }})
{%- endmacro %}

{# The adapter writes two commas after `value`, and fails for a part that is not counted from the start. #}
{% macro fabric__split_part(string_text, delimiter_text, part_number) %}
  {% do exceptions.raise_compiler_error('split_part needs a part number above 0 on Fabric') if not part_number > 0 -%}
  WITH SplitData AS (
    SELECT value, , ROW_NUMBER() OVER (ORDER BY ordinal ASC) AS forward_index
    FROM string_split({{ string_text }}, {{ delimiter_text }}, 1)
  )
  SELECT value FROM SplitData WHERE forward_index = {{ part_number }}
{% endmacro %}

{% macro fabric__dateadd(datepart, interval, from_date_or_timestamp) %}
  dateadd({{ datepart }}, {{ interval }}, cast({{ from_date_or_timestamp }} as datetime2(6)))
{% endmacro %}

{% macro fabric__date_trunc(datepart, date) %}
  CAST(DATEADD({{ datepart }}, DATEDIFF({{ datepart }}, 0, {{ date }}), 0) AS DATE)
{% endmacro %}

{% macro fabric__last_day(date, datepart) -%}
  {% set spellings = {'quarter': ('QUARTER', 'QUARTER'), 'year': ('YEAR', 'year')}.get(datepart) -%}
  {%- if spellings -%}
    CAST(DATEADD({{ spellings[0] }}, DATEDIFF({{ spellings[1] }}, 0, {{ date }}) + 1, -1) AS DATE)
  {%- else -%}
    {{ 'EOMONTH(' ~ date ~ ')' if datepart == 'month' else dbt_utils.default_last_day(date, datepart) }}
  {%- endif %}
{%- endmacro %}

{% macro fabric__current_timestamp() -%}
  CAST(SYSDATETIME() AS DATETIME2(6))
{%- endmacro %}

{% macro fabric__snapshot_string_as_time(timestamp) -%}
  CONVERT(DATETIME2(6), '{{ timestamp }}')
{%- endmacro %}

{% macro fabric__snapshot_hash_arguments(args) %}
  CONVERT(VARCHAR(32), HashBytes('MD5',
    {% for arg in args %}{{ " + '|' + " if not loop.first }}coalesce(cast({{ arg }} as varchar(8000)), ''){% endfor %}), 2)
{% endmacro %}

{% macro fabric__get_true_sql() %}
  1=1
{% endmacro %}

{% macro fabric__get_empty_subquery_sql(select_sql, select_sql_header=none) %}
  with __dbt_sbq_tmp as (
    {{ select_sql }}
  )
  select * from __dbt_sbq_tmp where 0 = 1
{% endmacro %}

{% macro fabric__information_schema_name(database) -%}
  information_schema
{%- endmacro %}

{% macro fabric__make_temp_relation(base_relation, suffix) -%}
  {{ return(default__make_temp_relation(base_relation, suffix)) }}
{%- endmacro %}
