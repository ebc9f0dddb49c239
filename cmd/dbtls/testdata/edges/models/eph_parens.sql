(with a as (select * from {{ ref('eph') }}) select * from a)
