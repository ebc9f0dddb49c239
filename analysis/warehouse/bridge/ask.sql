{#- The questions come as JSON in the environment, whose values dbt never renders. Each answer is one line of the log. -#}
{{- config(sql_header=none) -}}
{%- set one_row = 'select 1 as one' ~ (' from dual' if target.type == 'oracle' else '') -%}
{%- if execute -%}
  {%- set parts = [] -%}
  {%- for i in range(env_var('DBTLS_PARTS') | int) -%}
    {%- do parts.append(env_var('DBTLS_PART_' ~ i)) -%}
  {%- endfor -%}

  {#- All that follows is in one transaction, which dbt rolls back. -#}
  {%- do adapter.execute(one_row, auto_begin=true) -%}
  {%- if target.type == 'postgres' -%}
    {%- do adapter.execute('set transaction read only') -%}
  {%- endif -%}
  {%- do log('dbtls-answer {}', info=true) -%}

  {%- for q in fromjson(parts | join) -%}
    {%- set answer = {'rows': [], 'columns': []} -%}
    {%- if q.kind == 'query' -%}
      {%- set sql = get_limit_subquery_sql(q.sql, q.limit) if q.add_limit and get_limit_subquery_sql is defined else q.sql -%}
      {%- set table = adapter.execute(sql, fetch=true, limit=q.limit)[1] -%}
      {%- do answer.update(names=table.column_names | list) -%}
      {%- for row in table.rows[:q.limit] -%}
        {#- JSON would lose the types, so each cell is text after a letter for its type. -#}
        {%- set cells = [] -%}
        {%- for v in row -%}
          {%- do cells.append(
            '0' if v is none else 's' ~ v if v is string else 'b' ~ v if v is boolean else 'i' ~ v if v is integer else
            'n' ~ v if v is number else 't' ~ v if v.date is defined else 'd' ~ v if v.year is defined else '?' ~ v) -%}
        {%- endfor -%}
        {%- do answer.rows.append(cells) -%}
      {%- endfor -%}
    {%- elif q.kind == 'columns' -%}
      {%- set relation = api.Relation.create(q.database, q.schema, q.identifier, quote_policy=q.quoting).include(**q.include) -%}
      {%- for column in adapter.get_columns_in_relation(relation) -%}
        {%- set fields = {} -%}
        {%- for name in ['name', 'dtype', 'data_type', 'char_size', 'numeric_precision', 'numeric_scale', 'mode', 'collation']
            if column[name] is defined and column[name] is not none -%}
          {%- do fields.update({name: column[name] | string}) -%}
        {%- endfor -%}
        {%- do answer.columns.append(fields) -%}
      {%- endfor -%}
    {%- else -%}
      {%- set found = adapter.get_relation(q.database, q.schema, q.identifier) -%}
      {%- do answer.update(kind='' if found is none else (found.type or 'table') | string) -%}
    {%- endif -%}
    {%- do log('dbtls-answer ' ~ tojson(answer), info=true) -%}
  {%- endfor -%}
{%- endif -%}
{{ one_row }}
