name: dbt_lite
version: 1.0.0
config-version: 2
