{% macro lite__get_columns_in_relation(relation) %}
  {% set columns = [] %}
  {% for name, type in run_query("select name, type from pragma_table_info('" ~ relation.identifier ~ "')") %}
    {% do columns.append(api.Column.from_description(name, type or 'any')) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}

{% macro lite__list_relations_without_caching(schema_relation) %}
  {{ return(run_query("select null, name, 'main', type from sqlite_master where type in ('table', 'view')")) }}
{% endmacro %}
