"""Record what dbt's real adapters make of profiles.json and expressions.txt.

    python record.py

It needs dbt-core and every adapter named in profiles.json, but no database driver:
a missing driver is replaced by an empty module, and nothing connects.
"""

import argparse
import copy
import importlib.abc
import importlib.machinery
import json
import multiprocessing
import pathlib
import sys
import types
from typing import Any

from dbt.adapters.factory import FACTORY
from dbt.config.profile import Profile
from dbt.context.providers import ParseDatabaseWrapper, RuntimeDatabaseWrapper
from dbt.flags import set_flags
from dbt_common.context import set_invocation_context
from jinja2.sandbox import SandboxedEnvironment

HERE = pathlib.Path(__file__).parent
DRIVERS = """azure boto3 botocore cryptography databricks google jwt keyring mmh3 mypy_boto3_athena mypy_boto3_glue
mypy_boto3_lakeformation nbformat pandas pyathena pyodbc pyspark redshift_connector snowflake sqlparams tenacity trino""".split()


class Blank(type):
    """The type of whatever is asked of a missing driver."""

    def __getattr__(cls, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return blank(name)

    def __iter__(cls) -> Any:
        return iter(())


def blank(name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    return Blank(name, (Exception,), {"__init__": lambda *_, **__: None, "__call__": lambda _, fn: fn})


class Drivers(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        missing = name.split(".")[0] in DRIVERS and not name.startswith("google.protobuf")
        return importlib.machinery.ModuleSpec(name, self, is_package=True) if missing else None

    def exec_module(self, module: types.ModuleType) -> None:
        module.__getattr__ = blank


def credentials_of(output: dict) -> Any:
    fields = {k: v for k, v in copy.deepcopy(output).items() if k != "threads"}
    return Profile._credentials_from_profile(fields, "shop", "dev")


def target_of(output: dict) -> str:
    profile = Profile("shop", "dev", output.get("threads", 1), credentials_of(output))
    return repr(json.loads(json.dumps(profile.to_target_dict())))


def adapter_of(output: dict) -> Any:
    credentials = credentials_of(output)
    cls = FACTORY.get_adapter_class_by_name(output["type"])
    quoting = cls.Relation.get_default_quote_policy().to_dict(omit_none=True)
    config = types.SimpleNamespace(
        credentials=credentials, quoting=quoting, flags={}, log_cache_events=False, threads=1
    )
    return cls(config, multiprocessing.get_context("spawn"))


def results_of(output: dict, expressions: list[str]) -> dict[str, str]:
    adapter = adapter_of(output)
    live = RuntimeDatabaseWrapper(adapter, None)
    database = adapter.config.credentials.database
    names = {
        "adapter": live,
        "parsing": ParseDatabaseWrapper(adapter, None),
        "api": {"Relation": live.Relation, "Column": adapter.Column},
        "db": database,
        "r": live.Relation.create(database, "Sales", "Orders"),
    }
    results = {}
    for expression in expressions:
        try:
            results[expression] = SandboxedEnvironment().from_string(expression).render(names)
        except Exception:
            results[expression] = "error"
    results["members"] = " ".join(sorted(adapter._available_))
    return results


def main() -> None:
    sys.meta_path.append(Drivers())
    set_invocation_context({})
    set_flags(argparse.Namespace(LOG_CACHE_EVENTS=False))
    outputs = json.loads((HERE / "profiles.json").read_text())
    lines = (HERE / "expressions.txt").read_text().splitlines()
    expressions = [line for line in lines if line and not line.startswith("#")]
    firsts = {}
    for output in outputs:
        firsts.setdefault(output["type"], output)
    # Each expression lists its distinct results, with the adapters that give them.
    results: dict[str, dict[str, str]] = {}
    for name, output in firsts.items():
        for expression, result in results_of(output, expressions).items():
            givers = results.setdefault(expression, {})
            givers[result] = f"{givers.get(result, '')} {name}".strip()
    recorded = {
        "targets": [target_of(output) for output in outputs],
        "members": results.pop("members"),
        "results": results,
    }
    (HERE / "recorded.json").write_text(json.dumps(recorded, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main()
