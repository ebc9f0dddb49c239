{% if execute %}
{% for e in graph.exposures.values() %}{% for k, v in e.items() if k not in ['created_at', 'unrendered_config'] %}{{ k }}={{ v }};{% endfor %}
{% endfor %}{{ graph.groups }}
{% for s in graph.sources.values() | sort(attribute='unique_id') %}{{ s.name }} {{ s.freshness }} {{ s.external }} {{ s.loaded_at_field }} {{ s.loaded_at_query }}
{{ s.name }} {{ s.tags }} {{ s.meta }} {{ s.source_meta }} {{ s.relation_name }} {{ s.columns }}
{{ s.name }} {{ s.config }}
{% endfor %}{{ graph.nodes['model.corners.dims'].refs }}
{{ graph.nodes['model.corners.described'].columns }}
{% endif %}
