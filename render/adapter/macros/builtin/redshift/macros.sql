{# Where Redshift differs from Postgres. #}

{% macro redshift__array_construct(inputs, data_type) -%}
  array({{ inputs | join(', ') }})
{%- endmacro %}

{% macro redshift__array_append(array, new_element) -%}
  {{ array_concat(array, array_construct([new_element])) }}
{%- endmacro %}

{% macro redshift__array_concat(array_1, array_2) -%}
  array_concat({{ array_1 }}, {{ array_2 }})
{%- endmacro %}

{% macro redshift__cast_bool_to_text(field) %}
  case when {{ field }} is true then 'true' when {{ field }} is false then 'false' end::text
{% endmacro %}

{% macro redshift__length(expression) %}
  len({{ expression }})
{%- endmacro %}

{# A limit cuts the joined text with a regular expression, in which the delimiter is escaped. #}
{% macro redshift__listagg(measure, delimiter_text, order_by_clause, limit_num) %}
  {% set joined = default__listagg(measure, delimiter_text, order_by_clause, none) -%}
  {%- if limit_num -%}
    {%- set d = modules.re.sub('[][\\\\^$.|?*+(){}]', '\\\\\\\\\\g<0>', delimiter_text | trim("'")) -%}
    regexp_substr({{ joined }}, '([^{{ d }}]+{{ d }}){1,{{ limit_num - 1 }}}[^{{ d }}]+')
  {%- else -%}
    {{ joined }}
  {%- endif %}
{% endmacro %}

{% macro redshift__split_part(string_text, delimiter_text, part_number) %}
  {{ postgres__split_part(string_text, delimiter_text, part_number) }}
{% endmacro %}

{% macro redshift__dateadd(datepart, interval, from_date_or_timestamp) %}
  {{ default__dateadd(datepart, interval, from_date_or_timestamp) }}
{% endmacro %}

{% macro redshift__datediff(first_date, second_date, datepart) -%}
  {{ default__datediff(first_date, second_date, datepart) }}
{%- endmacro %}

{% macro redshift__last_day(date, datepart) %}
  {{ default_last_day(date, datepart) }}
{% endmacro %}

{% macro redshift__current_timestamp() -%}
  getdate()
{%- endmacro %}

{% macro redshift__current_timestamp_backcompat() -%}
  getdate()
{%- endmacro %}

{% macro redshift__current_timestamp_in_utc_backcompat() -%}
  getdate()
{%- endmacro %}

{% macro redshift__snapshot_get_time() -%}
  {{ current_timestamp() }}::timestamp
{%- endmacro %}

{% macro redshift__snapshot_string_as_time(timestamp) -%}
  '{{ timestamp }}'::timestamp
{%- endmacro %}

{% macro redshift__information_schema_name(database) -%}
  {{ postgres__information_schema_name(database) }}
{%- endmacro %}
