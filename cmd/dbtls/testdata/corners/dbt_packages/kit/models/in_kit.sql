{{ var('from_root') }} {{ var('own') }} {{ var('scoped') }} {{ project_name }} {{ ref('base') }}
