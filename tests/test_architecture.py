"""The rules in docs/architecture.md."""

import ast
import sys

import pytest

from support.user import REPOSITORY

SOURCES = sorted((REPOSITORY / "aoc").rglob("*.py"))
WORKER = [path for path in SOURCES if path.parent.name == "worker"]
# Each may import from itself and from those before it.
LAYERS = [
    *("__init__", "protocol", "errors", "worker", "storage", "puzzles", "workspace", "running"),
    *(
        "site",
        "extract",
        "adoption",
        "learning",
        "shrinking",
        "bench",
        "actions",
        "api",
        "pytest_items",
    ),
    *("pytest_plugin", "cli", "launcher", "__main__"),
]


def sources(paths):
    return pytest.mark.parametrize(
        "path", paths, ids=lambda path: path.relative_to(REPOSITORY).as_posix()
    )


def absolute_imports(tree):
    nodes = list(ast.walk(tree))
    names = [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    return names + [each.name for n in nodes if isinstance(n, ast.Import) for each in n.names]


@sources(SOURCES)
def test_imports_point_one_way_and_only_the_command_line_prints(path):
    own = path.relative_to(REPOSITORY / "aoc").parts[0].removesuffix(".py")
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for name in absolute_imports(tree):
        top, _, rest = name.partition(".")
        if top == "aoc" and rest and own != "__init__":  # which hands out the API late
            assert LAYERS.index(rest.partition(".")[0]) <= LAYERS.index(own), name
        assert top not in ("typer", "rich") or own == "cli", name
        assert top != "urllib3" or own == "site", name
        assert top != "aocd", "site/client.py imports it, late and by name"
    prints = any(isinstance(node, ast.Name) and node.id == "print" for node in ast.walk(tree))
    assert not prints or own == "worker"  # which speaks as the solution


@sources(WORKER)
def test_the_worker_keeps_to_the_standard_library_and_to_python_3_9(path):
    tree = ast.parse(path.read_text(encoding="utf-8"), feature_version=(3, 9))
    assert {name.partition(".")[0] for name in absolute_imports(tree)} <= sys.stdlib_module_names
