{{ this }} {{ source('app', 'users') }} {{ source('app', 'bare') }} {{ ref('history') }}
{{ api.Relation.create('a', 'b', 'c') }} {{ model.columns.get('id', {}).data_type }}
{% if execute %}{{ graph.sources['source.spellings.app.users'].meta }}{% endif %}
