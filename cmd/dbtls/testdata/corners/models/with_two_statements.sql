select $$a;b$$, case when 1 then 2 end from {{ ref('e1') }} ; -- tail
select 2
