select case when 1 then a::timestamp with time zone end, t.with, with(1), x[1], [a with b], $t$ with ; $t$ from {{ ref('e1') }} where a > b::timestamp with time zone
