"""Renders a JSON list of templates from standard input, and prints their results as JSON."""

import json
import sys

from jinja2.sandbox import SandboxedEnvironment

environment = SandboxedEnvironment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])


def render(template: str) -> dict[str, str]:
    try:
        return {"Text": environment.from_string(template).render()}
    except Exception as error:
        return {"Error": type(error).__name__, "Message": str(error)}


json.dump([render(template) for template in json.load(sys.stdin)], sys.stdout)
