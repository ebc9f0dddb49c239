"""Record what dbt writes to target/run for project.txtar, on each adapter.

    python record.py

It runs dbt's real materializations against an adapter that answers for an empty warehouse, or for one that
has the model's table. It needs dbt-core and every adapter, but no database driver, and nothing connects.
"""

import json
import multiprocessing
import pathlib
import re
import runpy
import sys
import tempfile
from typing import Any

HERE = pathlib.Path(__file__).resolve().parent
ADAPTERS = HERE.parents[3] / "render" / "adapter" / "testdata"
UNSENT = """commit drop_relation rename_relation expand_target_column_types create_schema cache_added cache_dropped
cache_renamed update_table_description update_columns""".split()


def refuse(*_args: Any, **_kwargs: Any) -> None:
    raise RuntimeError("this needs a connection")


def answer_for(adapter: Any, table: str | None) -> None:
    from dbt.adapters.contracts.connection import AdapterResponse
    from dbt_common.clients.agate_helper import empty_table

    def get_relation(database: str, schema: str, identifier: str, **_: Any) -> Any:
        return adapter.Relation.create(database, schema, identifier, type="table") if identifier == table else None

    names = ["ID", "STATE"] if adapter.type() == "snowflake" else ["id", "state"]
    adapter.get_relation = get_relation
    adapter.execute = lambda *_, **__: (AdapterResponse("OK"), empty_table())
    adapter.get_columns_in_relation = lambda *_, **__: [adapter.Column(n, "text") for n in names]
    adapter.get_column_schema_from_query = lambda *_, **__: [adapter.Column("dbt_updated_at", "timestamp")]
    adapter.check_schema_exists = adapter.is_replaceable = lambda *_, **__: True
    for name in UNSENT:
        setattr(adapter, name, lambda *_, **__: None)


def record(output: dict) -> dict[str, str]:
    sys.meta_path.append(runpy.run_path(str(ADAPTERS / "record.py"))["Drivers"]())
    import databricks.sql
    from dbt.adapters.factory import FACTORY
    from dbt.cli.main import dbtRunner
    from dbt.clients.jinja import MacroGenerator
    from dbt.compilation import Compiler
    from dbt.context.providers import generate_runtime_model_context

    databricks.sql.__version__ = "4.0.0"
    written = {}
    with tempfile.TemporaryDirectory() as folder:
        parts = re.split(r"^-- (.+) --\n", (HERE / "project.txtar").read_text(), flags=re.M)
        files = dict(zip(parts[1::2], parts[2::2], strict=False))
        files["profiles.yml"] = json.dumps({"shop": {"target": "dev", "outputs": {"dev": output}}})
        for name, text in files.items():
            pathlib.Path(folder, name).parent.mkdir(exist_ok=True)
            pathlib.Path(folder, name).write_text(text)
        manifest = dbtRunner().invoke(["parse", "--quiet", "--project-dir", folder, "--profiles-dir", folder]).result
        adapter = next(iter(FACTORY.adapters.values()))
        type(adapter.connections).open = refuse
        adapter.connections.commit_if_has_connection = lambda: None
        adapter.connections.set_connection_name("record")
        for node in manifest.nodes.values():
            for later in [False, True][: 1 + (node.config.materialized == "incremental")]:
                answer_for(adapter, node.alias if later else None)
                node.extra_ctes_injected = False
                Compiler(adapter.config).compile_node(node, manifest, {}, write=False)
                context = generate_runtime_model_context(node, adapter.config, manifest)
                key = node.name + (" later" if later else "")
                context["write"] = lambda text, key=key: written.update({key: text}) or ""
                macro = manifest.find_materialization_macro_by_name("shop", node.config.materialized, adapter.type())
                try:
                    MacroGenerator(macro, context, stack=context["context_macro_stack"])()
                except Exception as error:
                    if key not in written:
                        print(f"{adapter.type()}: {key} is left out: {str(error)[:200]}", file=sys.stderr)
    return dict(sorted(written.items()))


def main() -> None:
    outputs: dict[str, dict] = {}
    for output in json.loads((ADAPTERS / "profiles.json").read_text()):
        outputs.setdefault(output["type"], output)
    with multiprocessing.get_context("spawn").Pool(2, maxtasksperchild=1) as pool:
        recorded = dict(zip(outputs, pool.map(record, outputs.values(), chunksize=1), strict=False))
    (HERE / "recorded.json").write_text(json.dumps(recorded, indent=1) + "\n")


if __name__ == "__main__":
    main()
