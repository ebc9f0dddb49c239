"""Record how `dbt build` fails on project.txtar.

    python record.py duckdb
    PGPORT=5432 python record.py postgres

Postgres must listen on 127.0.0.1, with an empty database `analytics` that the user `dev` may write to without a password.
"""

import json
import pathlib
import re
import subprocess
import sys
import tempfile

HERE = pathlib.Path(__file__).resolve().parent


def dbt(folder: pathlib.Path, *args: str) -> None:
    subprocess.run(
        [pathlib.Path(sys.executable).with_name("dbt"), *args, "--quiet"],
        cwd=folder,
        stdout=subprocess.DEVNULL,
        check=False,
    )


def main(target: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        parts = re.split(r"^-- (.+) --\n", (HERE / "project.txtar").read_text(), flags=re.M)
        for path, text in zip(parts[1::2], parts[2::2], strict=False):
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_text(text)
        dbt(folder, "run", "--target", target, "--select", "orders", "later_run", "growing")
        dbt(folder, "build", "--target", target)

        run = json.loads((folder / "target/run_results.json").read_text())
        kept = ["unique_id", "status", "message", "compiled_code", "batch_results"]
        files = {
            str(p.relative_to(folder)): p.read_text() for p in sorted(folder.glob("target/*/**/*.sql")) if p.is_file()
        }
        files["target/run_results.json"] = json.dumps(
            {
                "args": {key: run["args"][key] for key in ["target", "vars", "empty", "defer", "which"]},
                "results": sorted(
                    ({key: r[key] for key in kept} for r in run["results"]), key=lambda r: r["unique_id"]
                ),
            },
            indent=1,
            ensure_ascii=False,
        )
        archive = "".join(f"-- {path} --\n{text}\n" for path, text in files.items())
        (HERE / f"{target}.txtar").write_text(
            f"What dbt {run['metadata']['dbt_version']} left in target. Each file has gained a last line end.\n\n{archive}"
        )


if __name__ == "__main__":
    main(sys.argv[1])
