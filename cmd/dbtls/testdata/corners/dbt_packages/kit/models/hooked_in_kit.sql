{{ config(tags='named', post_hook="{{ kit.who() }} {{ ref('in_kit') }}") }}{{ who() }} {{ default__w() }} {{ postgres__w() }}
