{{ ref('dim') }} {{ ref('dim', v=1.5) }} {{ ref('dim', version='1') }} {{ ref('corners', 'dim', v=none) }} {{ ref('jv', v=2) }}
