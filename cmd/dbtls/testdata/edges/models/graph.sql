{% if execute %}
{% for id, n in graph.nodes.items() | sort %}
{{ id }} {{ n.name }} {{ n.resource_type }} {{ n.fqn }} {{ n.tags | sort }} {{ n.config.materialized }} {{ n.package_name }}
{%- if n.resource_type != 'operation' %} {{ n.path }} {{ n.schema }} {{ n.alias }} {{ n.depends_on.nodes }} {{ n.description }} {{ n.columns.keys() | list }} {{ n.meta }}{% endif %}
{%- if n.test_metadata %} {{ n.test_metadata }} {{ n.attached_node }} {{ n.column_name }} {{ n.config.severity }} {{ n.file_key_name }}{% endif %}
{%- endfor %}
{% for id, s in graph.sources.items() | sort %}
{{ id }} {{ s.relation_name }} {{ s.fqn }} {{ s.meta }} {{ s.source_meta }} {{ s.tags }} {{ s.identifier }} {{ s.loader }} {{ s.description }}
{%- endfor %}
{% endif %}
