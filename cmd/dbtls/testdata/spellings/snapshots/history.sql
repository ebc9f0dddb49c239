{% snapshot history %}
{{ config(target_project='kept', target_dataset='past', strategy='check', check_cols='all', unique_key='id') }}
select 1 as id
{% endsnapshot %}
