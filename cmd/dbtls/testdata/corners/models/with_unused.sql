-- depends_on: {{ ref('e1') }}
{% if not execute %}{{ ref('e2') }}{% endif %}select 1
