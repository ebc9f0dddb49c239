corners:
  target: "{{ env_var('NOPE', 'dev') }}"
  outputs:
    dev: {type: postgres, host: localhost, user: u, pass: p, port: "{{ env_var('NOPORT', '5432') | as_number }}", dbname: db, schema: sch}
