{% snapshot first -%}
  {{ config(unique_key='id', strategy='check', check_cols='all') }} select {{ this }}
{%- endsnapshot %}
text between
{% snapshot second %}{{ config(target_database='other', target_schema='kept', unique_key='id', strategy='check', check_cols='all') }}
select * from {{ ref('first') }}

{% endsnapshot %}
