sources:
  - name: app
    loader: fivetran
    config: {tags: [z], meta: {a: 1}}
    tables:
      - name: users
        description: "{{ doc('about') }}"
        identifier: "{{ var('table', 'Users') }}"
        config: {tags: [b], meta: {b: 2}}
        columns:
          - {name: id, data_tests: [not_null]}
  - name: gone
    tables: [{name: t, columns: [{name: id, data_tests: [unique]}]}]
  - name: ext
    overrides: kit
    schema: overridden
models:
  - name: plain
    description: "{{ doc('edges', 'about') }}"
    data_tests:
      - unique: {arguments: {column_name: "a || b"}, name: named_test}
    columns:
      - name: id
        quote: true
        config: {tags: [col]}
        data_tests:
          - unique
          - not_null: {config: {where: "id > 0", severity: error}}
          - accepted_values: {arguments: {values: [1, 'a very long value', 'and another long value', true], quote: false}}
          - relationships: {arguments: {to: "ref('replaced')", field: id}}
          - relationships: {arguments: {to: "ref('plain_off')", field: id}}
          - kit.strict: {arguments: {other: "source('app', 'users')"}}
  - name: dim
    columns: [{name: id, data_tests: [unique]}, {name: old}]
    versions:
      - v: 1
      - v: 2
        columns: [{include: all, exclude: [old]}, {name: new}]
  - name: keyed
    config: {materialized: table, contract: {enforced: true}}
    columns:
      - {name: id, data_type: int, constraints: [{type: foreign_key, to: "ref('plain')", to_columns: [id]}]}
