{% set top = 1 %}
{% macro generate_alias_name(custom, node) %}{{ custom or node.name }}{% if node.version %}_v{{ node.version|replace('.','_') }}{% endif %}{% if 'named' in node.tags %}_{{ schema }}_{{ database }}_{{ node.schema }}_{{ node.alias }}_{{ node.resource_type }}_{{ node.config.get('x', 'd') }}_{{ node.config.materialized }}_{{ node.identifier }}_{{ node.is_ephemeral }}_{{ node.is_versioned }}_{{ node.search_name }}{% endif %}{% endmacro %}
{% macro postgres__w() %}root{{ top }}{% endmacro %}
