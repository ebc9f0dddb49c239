{{ config(sql_header='x') }}
(with a as (select 1) select * from {{ ref('e1') }}) union all select 1
