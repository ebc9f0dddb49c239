select 'a\', ';' , [a;b] from {{ ref('e1') }} // it's ; here
where 1
