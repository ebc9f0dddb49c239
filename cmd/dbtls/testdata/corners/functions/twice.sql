select x * 2 from {{ ref('base') }}
