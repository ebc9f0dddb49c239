sources:
  - name: ext
    schema: kit_schema
    tables: [{name: t}]
