-- with a 'quote
{# nothing #}
with /* c */ a as (select * from {{ ref('eph') }})
select * from a
