{# Where Databricks differs from Spark. #}

{% macro databricks__dateadd(datepart, interval, from_date_or_timestamp) -%}
  {% if adapter.has_dbr_capability('timestampdiff') -%}
    timestampadd({{ datepart }}, {{ interval }}, {{ from_date_or_timestamp }})
  {%- else -%}
    {{ spark__dateadd(datepart, interval, from_date_or_timestamp) }}
  {%- endif %}
{%- endmacro %}

{% macro databricks__datediff(first_date, second_date, datepart) -%}
  {% if adapter.has_dbr_capability('timestampdiff') -%}
    timestampdiff({{ datepart }}, {{ date_trunc(datepart, first_date) }}, {{ date_trunc(datepart, second_date) }})
  {%- else -%}
    {{ spark__datediff(first_date, second_date, datepart) }}
  {%- endif %}
{%- endmacro %}

{% macro databricks__split_part(string_text, delimiter_text, part_number) %}
  get({{ dbtls_spark_split(string_text, delimiter_text, part_number) | join(', ') }})
{% endmacro %}

{# A catalog integration may name the database, and only dbt reads those. #}
{% macro databricks__generate_database_name(custom_database_name=none, node=none) -%}
  {% if custom_database_name is none and node and node.config.get('catalog_name') -%}
    {{ return(adapter.build_catalog_relation(node).catalog_name) }}
  {%- endif -%}
  {{ return(default__generate_database_name(custom_database_name, node)) }}
{%- endmacro %}

{% macro databricks__get_or_create_relation(database, schema, identifier, type) -%}
  {{ return(default__get_or_create_relation(database, schema, identifier, type)) }}
{%- endmacro %}

{% macro databricks__make_temp_relation(base_relation, suffix) -%}
  {% set ending = adapter.generate_unique_temporary_table_suffix() if config.get('unique_tmp_table_suffix') else suffix -%}
  {{ return(api.Relation.create(identifier=base_relation.identifier ~ ending, type='view')) }}
{%- endmacro %}

{% macro databricks__make_intermediate_relation(base_relation, suffix) -%}
  {{ return(databricks__make_temp_relation(base_relation, suffix)) }}
{%- endmacro %}
