# A change to a macro or a YAML file can break any model, so the hooks check the whole project.
- id: dbtls-check
  name: dbtls check
  description: Find the SQL that dbt and Jinja templates break.
  entry: dbtls check
  language: golang
  files: \.(sql|jinja2?|j2|ya?ml|md|csv)$
  pass_filenames: false
- id: dbtls-fix
  name: dbtls check --fix
  description: Repair the templates that print broken SQL.
  entry: dbtls check --fix
  language: golang
  files: \.(sql|jinja2?|j2|ya?ml|md|csv)$
  pass_filenames: false
