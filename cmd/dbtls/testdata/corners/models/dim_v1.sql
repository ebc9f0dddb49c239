{{ this }} {{ config.get('tags') }} {{ model.meta }} {{ model.access }} {{ model.fqn }} {{ model.version }}
