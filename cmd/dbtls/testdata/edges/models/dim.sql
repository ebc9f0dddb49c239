select 2 as id, {{ model.version }}, {{ model.latest_version }}
