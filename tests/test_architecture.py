"""The rules in docs/architecture.md."""

import ast
import sys
from graphlib import TopologicalSorter

import aoc
from support.user import REPOSITORY

PACKAGE = REPOSITORY / "aoc"
TREES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts): ast.parse(path.read_bytes())
    for path in sorted(PACKAGE.rglob("*.py"))
}
# Each may import from itself, and from the layers before its own.
LAYERS = [
    {"protocol", "errors", "version", "worker"},
    {"core"},
    {"workspace"},
    {"registry", "site"},
    {"extract"},
    {"engine"},
    {"terminal", "publish"},
    {"running", "watch", "submit", "bench", "status", "leaderboard", "shrink", "examples"}
    | {"commands", "compat", "view"},
    {"api", "pytest_items"},
    {"cli", "pytest_plugin"},
    {"launcher"},
    {"__main__", "__init__"},
]
EXCEPTIONS = {
    ("watch", "submit"),
    ("watch", "examples"),
    ("watch", "view"),
    ("terminal.frames", "view.glance"),  # late, and only if there may be frames
    ("watch.command", "commands.new"),
    ("watch.season", "running.season"),
    ("submit", "examples"),
    ("shrink", "compat"),
    ("commands.new", "examples"),
    ("status", "bench"),
    # Both are imported late, and only outside a `days/` workspace.
    ("engine.context", "compat.layout"),
    ("engine.context", "compat.init.files"),
}
PRINTERS = ("terminal.", "worker.", "launcher", "api", "pytest_items")


def imports_in(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{each.name}" for each in node.names)


def top(name):
    return name.partition(".")[0]


def layer(module):
    return next((n for n, names in enumerate(LAYERS) if top(module) in names), None)


def test_imports_point_down_the_layers():
    assert None not in map(layer, TREES)
    upward = [
        (module, name)
        for module, tree in TREES.items()
        for name in (each.removeprefix("aoc.") for each in imports_in(tree) if top(each) == "aoc")
        if top(name) != top(module) and layer(name) >= layer(module)
        if not any(module.startswith(a) and name.startswith(b) for a, b in EXCEPTIONS)
    ]
    assert upward == []


def modules_imported_by(module):
    """The package's own modules that it imports anywhere: late and typing imports too."""
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            yield from (
                each.name.removeprefix("aoc.") for each in node.names if top(each.name) == "aoc"
            )
        elif isinstance(node, ast.ImportFrom) and (node.level or top(node.module) == "aoc"):
            package = module.split(".")[: -node.level] if node.level else []
            base = [*package, *filter(None, (node.module or "").split("."))][
                0 if node.level else 1 :
            ]
            for each in node.names:
                options = ([*base, each.name], base, [*base, "__init__"])
                yield next(name for name in map(".".join, options) if name in TREES)


def test_no_imports_form_a_cycle():
    imports = {module: set(modules_imported_by(module)) for module in TREES}
    assert "engine.failures" in imports["engine.executor"], "a late import"
    assert "worker.messages" in imports["worker.driver"], "a relative one, for typing"
    TopologicalSorter(imports).prepare()  # which raises, and names the cycle


def test_each_library_stays_in_its_place():
    for module, tree in TREES.items():
        libraries = set(map(top, imports_in(tree)))
        assert not libraries & {"typer", "rich"} or layer(module) >= layer("terminal"), module
        assert "urllib3" not in libraries or module == "site.client", module
        assert "aocd" not in libraries, "site/client.py imports it, late and by name"


def test_output_goes_through_the_screen():
    for module, tree in TREES.items():
        calls = (node.func for node in ast.walk(tree) if isinstance(node, ast.Call))
        writes = {"print", "sys.stdout.write", "sys.stderr.write"} & set(map(ast.unparse, calls))
        assert not writes or module.startswith(PRINTERS), module


def test_no_module_hides_a_public_name():
    assert not set(aoc.__all__) & set(map(top, TREES))


def test_the_worker_keeps_to_the_standard_library_and_to_python_3_9():
    for path in (PACKAGE / "worker").rglob("*.py"):
        tree = ast.parse(path.read_bytes(), feature_version=(3, 9))
        assert set(map(top, imports_in(tree))) <= sys.stdlib_module_names, path
