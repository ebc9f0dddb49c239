{% macro who() %}root{% endmacro %}
{% macro source(a, b) %}{{ return(builtins.source(a, b).include(database=false)) }}{% endmacro %}
{% macro configure() %}{{ config(alias='by_macro', meta={'m': 1}) }}{% endmacro %}
{% macro generate_schema_name(custom, node) -%}
  {{ custom or target.schema }}_{{ node.resource_type }}{{ node.config.get('meta', {}).get('m', '') }}{{ node.unrendered_config.schema }}
{%- endmacro %}
