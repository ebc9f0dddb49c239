"""Prints, for each template of a JSON list, the nodes of Jinja2's tree in order, or null if it has none."""

import json
import sys

from dbt_common.clients.jinja import get_environment
from jinja2 import nodes

environment = get_environment()
ORDER = {
    nodes.For: ("target", "iter", "test", "body", "else_"),
    nodes.CondExpr: ("expr1", "test", "expr2"),
    nodes.CallBlock: ("args", "defaults", "call", "body"),
    nodes.FilterBlock: ("filter", "body"),
}


def walk(node, out):
    if isinstance(node, list):
        for item in node:
            walk(item, out)
    if not isinstance(node, nodes.Node):
        return
    if isinstance(node, nodes.TemplateData):
        out.append("data " + node.data)
        return
    if (
        isinstance(node, nodes.Macro)
        and "materialization_" in node.name
        and node.args[-1:]
        and node.args[-1].name == "supported_languages"
    ):
        node.args = node.defaults = []
    for field in ORDER.get(type(node), node.fields):
        walk(getattr(node, field, None), out)
    if isinstance(node, nodes.Const):
        out.append(f"const {node.value}")
    elif isinstance(node, (nodes.Name, nodes.Filter, nodes.Test)):
        out.append(f"{type(node).__name__.lower()} {node.name}")
    elif isinstance(node, nodes.NSRef):
        out.extend([f"name {node.name}", f"attr {node.attr}"])
    elif isinstance(node, nodes.Import):
        out.append("name " + node.target)
    elif isinstance(node, nodes.FromImport):
        out.extend("name " + (name if isinstance(name, str) else name[1]) for name in node.names)
    elif isinstance(node, nodes.Getattr):
        out.append("attr " + node.attr)
    elif isinstance(node, nodes.Keyword):
        out.append("keyword " + node.key)
    elif isinstance(node, (nodes.BinExpr, nodes.UnaryExpr)):
        out.append(node.operator)
    elif isinstance(node, (nodes.List, nodes.Tuple, nodes.Dict)):
        out.append(f"{type(node).__name__.lower()} {len(node.items)}")
    elif isinstance(
        node,
        (
            nodes.Call,
            nodes.Concat,
            nodes.Compare,
            nodes.CondExpr,
            nodes.Getitem,
            nodes.Slice,
            nodes.For,
            nodes.Macro,
            nodes.CallBlock,
        ),
    ):
        out.append(type(node).__name__.lower())


def shape(template):
    out = []
    try:
        walk(environment.parse(template), out)
    except Exception:  # dbt's own tags raise errors of their own
        return None
    return out


json.dump([shape(template) for template in json.load(sys.stdin)], sys.stdout)
