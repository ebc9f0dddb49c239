spellings:
  target: dev
  outputs:
    dev: {type: bigquery, method: oauth, project: proj, dataset: ds}
