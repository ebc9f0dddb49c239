def model(dbt, session):
    # dbt.ref("nothing")
    dbt.config(
        alias="py",  # a comment
        packages=["a(b"],
    )
    return dbt.ref("plain").join(dbt.source("app", "users"))
