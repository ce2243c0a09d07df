"""The rules in docs/architecture.md."""

import ast

import pytest

from support.user import REPOSITORY

SOURCES = sorted((REPOSITORY / "aoc").rglob("*.py"))
LAYERS = {
    "site": 1,
    "running": 1,
    "bench": 2,
    "extract": 2,
    "pytest_plugin": 5,
    "actions": 3,
    "cli": 4,
    "launcher": 5,
    "__main__": 5,
}


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.relative_to(REPOSITORY).as_posix())
def test_imports_point_one_way_and_only_the_command_line_prints(path):
    own = path.relative_to(REPOSITORY / "aoc").parts[0].removesuffix(".py")
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    imports = [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    imports += [name.name for node in nodes if isinstance(node, ast.Import) for name in node.names]
    for name in imports:
        top, _, rest = name.partition(".")
        other = rest.partition(".")[0]
        if top == "aoc" and other != own and other in LAYERS:
            assert LAYERS[other] < LAYERS.get(own, 0) or own == "__main__", name
        assert top not in ("typer", "rich") or own == "cli", name
        assert top != "urllib3" or own == "site", name
        assert top != "aocd", "site/client.py imports it, late and by name"
    prints = any(isinstance(node, ast.Name) and node.id == "print" for node in nodes)
    assert not prints or path.match("running/jobs.py")  # which speaks as the solution
