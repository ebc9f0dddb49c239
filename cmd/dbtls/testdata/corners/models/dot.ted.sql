select {{ this }} {{ model.fqn }} {{ ref('UPPER') }}
