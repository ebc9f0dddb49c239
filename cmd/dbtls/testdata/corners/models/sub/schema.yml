groups:
  - name: fin
    owner: {name: F, slack: x}
    config: {meta: {a: 1}}
  - name: ops
    description: d
    owner: {email: o@example.com}
exposures:
  - name: board
    type: dashboard
    label: B
    maturity: high
    description: "{{ 'hi' }}"
    tags: [z, a]
    meta: {m: 1}
    config: {tags: [c], meta: {n: 2}}
    owner: {name: A}
    depends_on: ["ref('base')", "source('aliased', 't')", "ref('dim', v=1)"]
  - {name: bare, type: ml, owner: {email: a@example.com}}
  - {name: off_, type: ml, owner: {name: a}, config: {enabled: false}}
models:
  - name: twin
    config: {enabled: true, alias: tw}
  - name: described
    columns:
      - {name: id, data_type: string, constraints: [{type: not_null}]}
      - {name: b, data_type: int, granularity: day}
  - name: dim
    config: {tags: [m], meta: {a: 1}}
    versions:
      - {v: 1, config: {tags: [v], meta: {b: 2}}, access: public}
      - {v: 1.5}
      - {v: 10}
  - name: jv
    versions: [{v: "{{ 2 }}", config: {alias: jinja_version}}]
sources:
  - name: aliased
    dbname: elsewhere
    tables: [{name: t}]
  - name: num
    tables: [{name: "2024"}]
  - name: dyn
    tables: "{{ var('tables') }}"
  - name: fresh
    loader: tool
    loaded_at_field: at
    tags: [b]
    meta: {project: x, m: 1}
    freshness: {warn_after: {count: 1, period: day}, error_after: {count: 2, period: day}, filter: "a > 1"}
    quoting: {identifier: false}
    tables:
      - name: inherits
        columns: [{name: id, data_type: string, policy_tags: [p], quote: true, constraints: [{type: check, expression: "id > 0"}]}]
      - {name: never, freshness: null, loaded_at_field: null}
      - {name: sooner, config: {freshness: {warn_after: {count: 3, period: hour}}, loaded_at_field: other, tags: a, meta: {m: 2}}}
      - {name: no_error, freshness: {error_after: null}}
      - {name: queried, config: {loaded_at_query: "select {{ 1 }}"}}
  - name: stale
    config: {freshness: null}
    tables:
      - {name: still}
      - {name: again, freshness: {warn_after: {count: 1, period: day}}}
      - {name: again_in_config, config: {freshness: {warn_after: {count: 1, period: day}}}}
