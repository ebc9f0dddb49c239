-- lead
/* x */ WITH
 -- c
 recursive a as (select 1) select * from {{ ref('e1') }}
