{{ var('day') }} {{ var('day').year }} {{ var('stamp') }} [{{ var('json') }}] {{ var('nothing', 1) }} {{ var('nested') }} {{ var('chain') }} {{ var('scoped') }} {{ var('corners') }} {{ var('x', '{{ 1 }}') }} {{ var('x', none) }} {{ var('x', default=3) }}
{{ kit.who() }} {{ corners.postgres__w() }}
{{ config.get('meta') }}
{{ config.get('version') }} {{ config.get('unique_key', 'id') }} {{ config.get('pre_hook') }} {{ config.get('post-hook') }} {{ config.get('nope', validator=validation.any[list]) }}
