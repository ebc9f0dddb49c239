{# Where Snowflake differs from the defaults. #}

{% macro snowflake__array_construct(inputs, data_type) -%}
  array_construct({{ inputs | join(', ') }})
{%- endmacro %}

{% macro snowflake__bool_or(expression) -%}
  boolor_agg({{ expression }})
{%- endmacro %}

{% macro snowflake__cast(field, type) %}
  {% if type | lower in ('geography', 'geometry') -%}
    to_{{ type | lower }}({{ field }})
  {%- else -%}
    cast({{ field }} as {{ type }})
  {%- endif %}
{% endmacro %}

{# try_cast takes only text, and has no variant. #}
{% macro snowflake__safe_cast(field, type) %}
  {% if type | lower == 'variant' -%}
    {{ adapter.dispatch('cast', 'dbt')(field, type) }}
  {%- elif type | lower in ('geography', 'geometry') -%}
    try_to_{{ type | lower }}({{ field }})
  {%- else -%}
    try_cast({{ dbt.string_literal(field) if field is number else field }} as {{ type }})
  {%- endif %}
{% endmacro %}

{% macro snowflake__escape_single_quotes(expression) -%}
  {{ expression | replace("'", "\\'") }}
{%- endmacro %}

{% macro snowflake__right(string_text, length_expression) %}
  {{ dbtls_unless_empty(length_expression, default__right(string_text, length_expression)) }}
{%- endmacro %}

{% macro snowflake__equals(expr1, expr2) -%}
  {{ dbtls_not_distinct(expr1, expr2) }}
{%- endmacro %}

{% macro snowflake__current_timestamp() -%}
  convert_timezone('UTC', current_timestamp())
{%- endmacro %}

{% macro snowflake__current_timestamp_backcompat() %}
  current_timestamp::{{ type_timestamp() }}
{% endmacro %}

{% macro snowflake__current_timestamp_in_utc_backcompat() %}
  convert_timezone('UTC', {{ snowflake__current_timestamp_backcompat() }})::{{ type_timestamp() }}
{% endmacro %}

{% macro snowflake__snapshot_get_time() -%}
  to_timestamp_ntz({{ current_timestamp() }})
{%- endmacro %}

{% macro snowflake__snapshot_string_as_time(timestamp) -%}
  to_timestamp_ntz('{{ timestamp }}')
{%- endmacro %}

{# A catalog integration may name the database, and only dbt reads those. #}
{% macro snowflake__generate_database_name(custom_database_name=none, node=none) -%}
  {% if custom_database_name is none and node and node.config.get('catalog_name') -%}
    {{ return(adapter.build_catalog_relation(node).catalog_linked_database or target.database) }}
  {%- endif -%}
  {{ return(default__generate_database_name(custom_database_name, node)) }}
{%- endmacro %}

{% macro snowflake__generate_schema_name(custom_schema_name, node) -%}
  {{ return(default__generate_schema_name(custom_schema_name, node)) }}
{%- endmacro %}
