with{{ ' ' }}"a" as (select 1)select * from {{ ref('e1') }} group by all with rollup
