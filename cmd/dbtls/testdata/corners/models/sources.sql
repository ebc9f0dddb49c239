{{ source('aliased', 't') }} {{ source('num', '2024') }}
