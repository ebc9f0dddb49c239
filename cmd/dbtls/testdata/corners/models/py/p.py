def model(dbt, session):
    dbt.config(alias="pp", tags=["a"], meta={"x": None})
    x = dbt.config.get("a")
    return dbt.ref("base")
