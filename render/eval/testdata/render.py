"""Renders a JSON list of cases from standard input, and prints their results as JSON."""

import json
import sys

from jinja2 import DictLoader
from jinja2.sandbox import SandboxedEnvironment


def render(case):
    options = case["Options"]
    environment = SandboxedEnvironment(
        extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
        loader=DictLoader(case["Files"]),
        trim_blocks=options["TrimBlocks"],
        lstrip_blocks=options["LstripBlocks"],
        keep_trailing_newline=options["KeepTrailingNewline"],
    )
    compiled = False
    try:
        template = environment.get_template("main")
        compiled = True
        return {"Text": template.render(a="A", n=2, xs=[1, 2, 3], d={"k": "v", "j": [4]})}
    except Exception as error:
        return {"Error": f"{type(error).__name__}: {error}", "Refused": not compiled}


json.dump([render(case) for case in json.load(sys.stdin)], sys.stdout)
