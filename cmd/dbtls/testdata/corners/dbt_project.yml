name: corners
profile: corners
model-paths: ["./models", "more/"]
quoting: {database: "{{ target.name == 'x' }}"}
vars:
  day: 2020-01-02
  stamp: 2020-01-02 03:04:05
  json: |
    {"a": {"b": 1}}
  nothing:
  tables: [{name: one}, {name: two, identifier: TWO}]
  nested: {a: "{{ target.name }}"}
  chain: "{{ var('day') }}!"
  corners: {scoped: 1}
  kit: {from_root: r}
models:
  +meta: {lenient: "{{ var('day', 'none') }}", txt: "a\n\n"}
  corners:
    py: {+materialized: ephemeral}
    twin_off: {+enabled: false}
    empty_folder:
    hooked:
      +post-hook:
        - sql: "select {{ ref('base') }}"
          transaction: false
sources:
  corners:
    +tags: [from_project]
    +meta: {p: 1}
seeds:
  +schema: raw
  corners: {people: {+alias: folk}}
data_tests: {+store_failures: true}
exposures:
  +meta: {a: 1}
  corners:
    +tags: [t]
