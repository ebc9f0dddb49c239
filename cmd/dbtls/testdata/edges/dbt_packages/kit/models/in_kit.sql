select '{{ who() }}', '{{ var("scoped") }}', '{{ var("own") }}', {{ var("names") }} from {{ ref('replaced') }}, {{ source('ext', 't') }}
