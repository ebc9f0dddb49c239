{# Where SQL Server differs from Fabric. #}

{% macro sqlserver__split_part(string_text, delimiter_text, part_number) %}
  {% set place = part_number if part_number >= 0 else 'position() = last()' ~ part_number ~ '+1][1' -%}
  LTRIM(CAST(('<X>' + REPLACE({{ string_text }}, {{ delimiter_text }}, '</X><X>') + '</X>') AS XML).value('(/X)[{{ place }}]', 'VARCHAR(128)'))
{% endmacro %}

{# A query that starts with WITH cannot be a subquery here. #}
{% macro sqlserver__get_empty_subquery_sql(select_sql, select_sql_header=none) %}
  {% if (select_sql | trim | lower)[:4] == 'with' -%}
    {{ select_sql }}
  {%- else -%}
    select * from (
      {{ select_sql }}
    ) dbt_sbq_tmp where 1 = 0
  {%- endif %}
{% endmacro %}
