{% macro who() %}kit{% endmacro %}
{% macro calls_who() %}{{ who() }} {{ var('scoped', 'unset') }}{% endmacro %}
{% macro generate_alias_name(custom, node) %}kit_{{ node.name }}{% endmacro %}
{% test strict(model, column_name, other) %}{{ config(severity='error', tags=['strict']) }}select * from {{ model }}, {{ ref('plain') }}{% endtest %}
