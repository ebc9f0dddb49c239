{# Running SQL while compiling, and what a model asks about its own run. #}

{# Runs the SQL of a call block, and keeps the result under a name for load_result. #}
{% macro statement(name=none, fetch_result=false, auto_begin=true, language='sql') -%}
  {% if execute -%}
    {%- set outcome = adapter.execute(caller(), auto_begin=auto_begin, fetch=fetch_result) -%}
    {%- do store_result(name, outcome[0], outcome[1]) if name is not none -%}
  {%- endif %}
{%- endmacro %}

{# Keeps a result under a name without running the SQL of the call block. #}
{% macro noop_statement(name=none, message=none, code=none, rows_affected=none, res=none) -%}
  {% do caller() -%}
  {%- do store_raw_result(name, message, code, rows_affected, res) if name is not none %}
{%- endmacro %}

{# Runs a query and returns its result table. While dbt parses the project, nothing runs and there is no table. #}
{% macro run_query(sql) -%}
  {% call statement('run_query_statement', true, false) %}{{ sql }}{% endcall -%}
  {{ return(load_result('run_query_statement').table) }}
{%- endmacro %}

{# Whether this run adds to a table that the incremental model has built before. #}
{% macro is_incremental() -%}
  {% if not execute or model.config.materialized != 'incremental' or should_full_refresh() -%}
    {{ return(false) }}
  {%- endif -%}
  {%- set built = load_cached_relation(this) -%}
  {{ return(built is not none and built.type == 'table') }}
{%- endmacro %}

{# The model's full_refresh setting, or else whether --full-refresh was given. #}
{% macro should_full_refresh() -%}
  {{ return(flags.FULL_REFRESH if config.get('full_refresh') is none else config.get('full_refresh')) }}
{%- endmacro %}

{# The test's store_failures setting, or else whether --store-failures was given. #}
{% macro should_store_failures() -%}
  {{ return(flags.STORE_FAILURES if config.get('store_failures') is none else config.get('store_failures')) }}
{%- endmacro %}

{# Makes the SQL of a call block run before the statement that builds the model. #}
{% macro set_sql_header(config) -%}
  {% do config.set('sql_header', caller()) %}
{%- endmacro %}

{# A hook, with whether it runs inside the model's transaction. #}
{% macro make_hook_config(sql, inside_transaction) %}
  {{ tojson(dict(sql=sql, transaction=inside_transaction)) }}
{% endmacro %}

{# A hook that runs before the model's transaction begins. #}
{% macro before_begin(sql) %}
  {{ make_hook_config(sql, false) }}
{% endmacro %}

{# A hook that runs inside the model's transaction. #}
{% macro in_transaction(sql) %}
  {{ make_hook_config(sql, true) }}
{% endmacro %}

{# A hook that runs after the model's transaction is committed. #}
{% macro after_commit(sql) %}
  {{ make_hook_config(sql, false) }}
{% endmacro %}

{# A query with the columns of another and no rows. #}
{% macro get_empty_subquery_sql(select_sql, select_sql_header=none) -%}
  {{ return(adapter.dispatch('get_empty_subquery_sql', 'dbt')(select_sql, select_sql_header)) }}
{%- endmacro %}

{% macro default__get_empty_subquery_sql(select_sql, select_sql_header=none) -%}
  {{ select_sql_header if select_sql_header is not none }}select * from (
    {{ select_sql }}
  ) as __dbt_sbq where false limit 0
{% endmacro %}

{# A condition that always holds. #}
{% macro get_true_sql() -%}
  {{ return(adapter.dispatch('get_true_sql', 'dbt')()) }}
{%- endmacro %}

{% macro default__get_true_sql() %}
  TRUE
{% endmacro %}

{# The relation that a test reads, narrowed by its `where` setting. #}
{% macro get_where_subquery(relation) -%}
  {{ return(adapter.dispatch('get_where_subquery', 'dbt')(relation)) }}
{%- endmacro %}

{% macro default__get_where_subquery(relation) -%}
  {% set condition = config.get('where') -%}
  {{ return('(select * from ' ~ relation ~ ' where ' ~ condition ~ ') dbt_subquery' if condition else relation) }}
{%- endmacro %}
