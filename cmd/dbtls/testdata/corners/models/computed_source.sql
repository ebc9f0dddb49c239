{{ source('dyn', 'two') }}
