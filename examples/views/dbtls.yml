jinja:
  dialect: postgres
  templates:
    - match: view.sql
      each: views.yml
      as: params
