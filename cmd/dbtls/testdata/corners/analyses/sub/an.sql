{{ this }} {{ model.fqn }} {{ ref('snap') }}
