name: edges
config-version: 2
profile: edges
on-run-start: ["select 1"]
quoting: {identifier: false}
vars:
  names: [a, b]
  nested: {on: true, list: [1, {k: v}]}
  templated: "{{ target.schema }}_x"
  kit: {scoped: from_root}
models:
  +tags: top
  edges:
    +grants: {select: [one]}
    +post-hook: "grant {{ this }}"
    +persist_docs: {relation: true}
    tagged:
      +tags: [picked, top]
      +enabled: "{{ (target.name == 'dev') | as_bool }}"
      +meta: {n: "{{ '3' | as_number }}", s: "{{ 1 + 2 }}", l: "{{ var('cli', [1, 2]) }}", b: "{{ true }}", t: "{% if true %}{{ target.threads }}{% endif %}"}
    off_by_folder: {+enabled: false}
  kit:
    replaced: {+enabled: false}
sources:
  edges:
    gone: {+enabled: false}
seeds: {edges: {+column_types: {a: int}}}
snapshots: {+schema: snaps}
data_tests: {edges: {+severity: warn}}
