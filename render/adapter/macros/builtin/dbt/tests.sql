{# The generic tests. Each query gives the rows that fail. #}

{# Fails for each value that occurs twice in a column. #}
{% macro test_unique(model, column_name) -%}
  {{ return(adapter.dispatch('test_unique', 'dbt')(model, column_name)) }}
{%- endmacro %}

{% macro default__test_unique(model, column_name) %}
  select {{ column_name }} as unique_field, count(*) as n_records
  from {{ model }}
  where {{ column_name }} is not null
  group by {{ column_name }}
  having count(*) > 1
{% endmacro %}

{# Fails for each null in a column. #}
{% macro test_not_null(model, column_name) -%}
  {{ return(adapter.dispatch('test_not_null', 'dbt')(model, column_name)) }}
{%- endmacro %}

{% macro default__test_not_null(model, column_name) %}
  select {{ '*' if should_store_failures() else column_name }} from {{ model }} where {{ column_name }} is null
{% endmacro %}

{# Fails for each value of a column that is not in a list. #}
{% macro test_accepted_values(model, column_name, values, quote=true) -%}
  {{ return(adapter.dispatch('test_accepted_values', 'dbt')(model, column_name, values, quote)) }}
{%- endmacro %}

{% macro default__test_accepted_values(model, column_name, values, quote=true) %}
  {% set mark = "'" if quote else '' -%}
  with all_values as (
    select {{ column_name }} as value_field, count(*) as n_records from {{ model }} group by {{ column_name }}
  )
  select * from all_values
  where value_field not in ({% for value in values %}{{ ', ' if not loop.first }}{{ mark ~ value ~ mark }}{% endfor %})
{% endmacro %}

{# Fails for each value of a column that a column of another relation lacks. #}
{% macro test_relationships(model, column_name, to, field) -%}
  {{ return(adapter.dispatch('test_relationships', 'dbt')(model, column_name, to, field)) }}
{%- endmacro %}

{% macro default__test_relationships(model, column_name, to, field) %}
  with child as (
    select {{ column_name }} as from_field from {{ model }} where {{ column_name }} is not null
  ), parent as (
    select {{ field }} as to_field from {{ to }}
  )
  select from_field from child left join parent on child.from_field = parent.to_field
  where parent.to_field is null
{% endmacro %}
