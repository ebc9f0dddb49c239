{{ configure() }}select {{ this }}, '{{ schema }}', '{{ database }}', '{{ kit.calls_who() }}', '{{ var("templated") }}'
