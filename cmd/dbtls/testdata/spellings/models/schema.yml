sources:
  - name: app
    project: "{{ 'elsewhere' }}"
    dataset: landing
    meta: {project: respelled}
    tables:
      - name: users
      - {name: bare, quoting: {project: false, dataset: false}}
models:
  - name: names
    config: {dataset: marts}
    columns: [{name: id, data_type: text}]
