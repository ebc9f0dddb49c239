models:
  - name: keyed
    contract: {enforced: true, alias_types: false}
    config: {materialized: table}
    constraints: [{type: foreign_key, columns: [a], to: "ref('base')", to_columns: [id]}]
    columns: "{{ [{'name': 'a', 'data_type': var('kind', 'string')}] }}"
  - name: kv
    constraints: [{type: foreign_key, columns: [a], to: "ref('base')"}]
    columns: [{name: a, constraints: [{type: foreign_key, to: "ref('dims')"}]}]
    versions:
      - v: 1
        access: private
        constraints: [{type: foreign_key, columns: [a], to: "source('num', '2024')"}]
        columns: [{include: all, exclude: [a]}, {name: b, constraints: [{type: foreign_key, to: "ref('empty')"}]}]
