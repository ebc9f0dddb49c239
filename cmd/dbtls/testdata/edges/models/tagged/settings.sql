{{ config(grants={'+select': ['two']}, pre_hook=[{'sql': "{{ ref('plain') }}", 'transaction': false}, before_begin('x')], custom=(1, 2)) }}
{{ config({'tags': 'own', 'meta': {'extra': none}}) }}
{% if execute %}
{{ model.config }}
{{ model.tags }} {{ config.get('grants') }} {{ config.get('unique_key', 'x') }} {{ config.get('n') }} {{ config.meta_get('n') }}
{{ config.require('custom') }} {{ config.persist_relation_docs() }} {{ pre_hooks }} {{ model.group }} {{ 'version' in model }}
{{ model.unrendered_config.enabled }} {{ model.unrendered_config['pre-hook'] | length }} {{ model.refs }} {{ model.depends_on.nodes }} {{ model.original_file_path }} {{ model.relation_name }}
{% endif %}
