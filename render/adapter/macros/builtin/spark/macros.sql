{# Where Spark differs from the defaults, but for dates. #}

{% macro spark__any_value(expression) -%}
  first({{ expression }})
{%- endmacro %}

{% macro spark__bool_or(expression) -%}
  max({{ expression }})
{%- endmacro %}

{# Spark cannot order what it collects. #}
{% macro spark__listagg(measure, delimiter_text, order_by_clause, limit_num) %}
  {{ dbtls_array_join('collect_list(' ~ measure ~ ')', delimiter_text, limit_num) }}
{% endmacro %}

{% macro spark__array_construct(inputs, data_type) -%}
  array({{ inputs | join(', ') }})
{%- endmacro %}

{% macro spark__array_append(array, new_element) -%}
  {{ array_concat(array, array_construct([new_element])) }}
{%- endmacro %}

{% macro spark__array_concat(array_1, array_2) -%}
  concat({{ array_1 }}, {{ array_2 }})
{%- endmacro %}

{% macro spark__concat(fields) -%}
  concat({{ fields | join(', ') }})
{%- endmacro %}

{% macro spark__escape_single_quotes(expression) -%}
  {{ expression | replace("'", "\\'") }}
{%- endmacro %}

{# Whether a value of the type is written as an expression and cannot be cast from text. #}
{% macro cast_from_string_unsupported_for(type) -%}
  {{ return(type.lower().startswith(('array', 'map', 'struct'))) }}
{%- endmacro %}

{% macro spark__safe_cast(field, type) -%}
  cast({{ field.strip('"').strip("'") if field is string and cast_from_string_unsupported_for(type) else field }} as {{ type }})
{% endmacro %}

{% macro spark__split_part(string_text, delimiter_text, part_number) %}
  {% set parts, index = dbtls_spark_split(string_text, delimiter_text, part_number) -%}
  {{ parts }}[({{ index }})]
{% endmacro %}

{# The array of a text's parts, and the index of one in it. Spark reads the delimiter as a regular expression. #}
{% macro dbtls_spark_split(text, delimiter, number) -%}
  {% set parts -%}
    split({{ text }},
      -- escape if starts with a special character
      case when regexp_extract({{ delimiter }}, '([^A-Za-z0-9])(.*)', 1) != '_' then concat('\\', {{ delimiter }}) else {{ delimiter }} end)
  {%- endset -%}
  {{ return((parts, [number - 1, 0] | max if number >= 0 else dbtls_index_from_end(text, delimiter, number))) }}
{%- endmacro %}

{% macro spark__snapshot_hash_arguments(args) -%}
  md5({% for arg in args %}{{ " || '|' || " if not loop.first }}coalesce(cast({{ arg }} as string), ''){% endfor %})
{%- endmacro %}

{% macro spark__generate_database_name(custom_database_name=none, node=none) -%}
  {{ return(none) }}
{%- endmacro %}

{% macro spark__make_temp_relation(base_relation, suffix) -%}
  {{ return(default__make_temp_relation(base_relation, suffix).include(database=false, schema=false)) }}
{%- endmacro %}
