functions:
  - {name: twice, config: {schema: fn}, arguments: [{name: x, data_type: int}], returns: {data_type: int}}
