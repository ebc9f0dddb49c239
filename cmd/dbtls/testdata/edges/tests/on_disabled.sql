select * from {{ ref('plain_off') }}
