{{ this }} {{ config.get('severity') }} {{ ref('e1') }}
