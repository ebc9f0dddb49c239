select cast(a as timestamp with time zone), 'with' from {{ ref('eph') }}; -- tail
select 2
