edges:
  target: dev
  outputs:
    dev: {type: postgres, host: 127.0.0.1, port: 5432, user: u, password: p, dbname: db, schema: s, threads: 2}
