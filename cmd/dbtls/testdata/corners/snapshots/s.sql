{% set outside = 1 %}
{% snapshot snap %}
{{ config(strategy='check', check_cols='all', unique_key='id', schema='x') }} {{ outside }} {{ this }} {{ model.raw_code | length }} {{ model.path }}
{% endsnapshot %}
