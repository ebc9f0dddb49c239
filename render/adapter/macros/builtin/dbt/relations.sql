{# Relations and their columns. #}

{# The columns that a relation has in the warehouse. #}
{% macro get_columns_in_relation(relation) -%}
  {{ return(adapter.get_columns_in_relation(relation)) }}
{%- endmacro %}

{# The names of the columns that a query gives. #}
{% macro get_columns_in_query(select_sql) -%}
  {% set result = run_query(get_empty_subquery_sql(select_sql)) -%}
  {{ return(result.column_names | list if execute else []) }}
{%- endmacro %}

{# The columns that a query gives, with their types. #}
{% macro get_column_schema_from_query(select_sql, select_sql_header=none) -%}
  {{ return(adapter.get_column_schema_from_query(get_empty_subquery_sql(select_sql, select_sql_header))) }}
{%- endmacro %}

{# A column for each row of a result that lists names, types and sizes. #}
{% macro sql_convert_columns_in_relation(table) -%}
  {% set found = [] -%}
  {%- for fields in table %}{% do found.append(api.Column(*fields)) %}{% endfor -%}
  {{ return(found) }}
{%- endmacro %}

{# The names of columns. #}
{% macro get_list_of_column_names(columns) -%}
  {{ return(columns | map(attribute='name') | list) }}
{%- endmacro %}

{# Names in quotes, with commas between them. #}
{% macro get_quoted_csv(column_names) -%}
  {% for name in column_names %}{{ ', ' if not loop.first }}{{ adapter.quote(name) }}{% endfor %}
{%- endmacro %}

{# The columns of the first list that the second lacks. #}
{% macro diff_columns(source_columns, target_columns) -%}
  {{ return(source_columns | rejectattr('name', 'in', target_columns | map(attribute='column') | list) | list) }}
{%- endmacro %}

{# The relation as it exists in the warehouse, or none. #}
{% macro load_cached_relation(relation) -%}
  {{ return(adapter.get_relation(relation.database, relation.schema, relation.identifier)) }}
{%- endmacro %}

{# The relation as it exists in the warehouse, or none. #}
{% macro load_relation(relation) -%}
  {{ return(load_cached_relation(relation)) }}
{%- endmacro %}

{# Whether a relation exists, and that relation or a new one of the given type. It builds nothing. #}
{% macro get_or_create_relation(database, schema, identifier, type) -%}
  {{ return(adapter.dispatch('get_or_create_relation', 'dbt')(database, schema, identifier, type)) }}
{%- endmacro %}

{% macro default__get_or_create_relation(database, schema, identifier, type) -%}
  {% set found = adapter.get_relation(database, schema, identifier) -%}
  {{ return([true, found] if found else [false, api.Relation.create(database, schema, identifier, type)]) }}
{%- endmacro %}

{# The name of a temporary relation that goes with another. #}
{% macro make_temp_relation(base_relation, suffix='__dbt_tmp') -%}
  {{ return(adapter.dispatch('make_temp_relation', 'dbt')(base_relation, suffix)) }}
{%- endmacro %}

{% macro default__make_temp_relation(base_relation, suffix) -%}
  {{ return(base_relation.incorporate(path=dict(identifier=base_relation.identifier ~ suffix))) }}
{%- endmacro %}

{# The name under which a relation is built before it replaces the old one. #}
{% macro make_intermediate_relation(base_relation, suffix='__dbt_tmp') -%}
  {{ return(adapter.dispatch('make_intermediate_relation', 'dbt')(base_relation, suffix)) }}
{%- endmacro %}

{% macro default__make_intermediate_relation(base_relation, suffix) -%}
  {{ return(default__make_temp_relation(base_relation, suffix)) }}
{%- endmacro %}

{# The name under which the old relation is kept while it is replaced. #}
{% macro make_backup_relation(base_relation, backup_relation_type, suffix='__dbt_backup') -%}
  {{ return(adapter.dispatch('make_backup_relation', 'dbt')(base_relation, backup_relation_type, suffix)) }}
{%- endmacro %}

{% macro default__make_backup_relation(base_relation, backup_relation_type, suffix) -%}
  {{ return(default__make_temp_relation(base_relation, suffix).incorporate(type=backup_relation_type)) }}
{%- endmacro %}

{# The information schema of a database. #}
{% macro information_schema_name(database) -%}
  {{ return(adapter.dispatch('information_schema_name', 'dbt')(database)) }}
{%- endmacro %}

{% macro default__information_schema_name(database) -%}
  {{ database ~ '.' if database }}INFORMATION_SCHEMA
{%- endmacro %}
