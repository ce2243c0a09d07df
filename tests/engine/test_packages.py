"""The advice for a module that cannot be imported."""

import sys

import pytest

from aoc.engine.packages import Project

UV = "home = x\nuv = 0.9\n"
LISTS = '[project]\ndependencies = ["Z3_Solver>=4"]\n'
POETRY_2 = LISTS + '[build-system]\nbuild-backend = "poetry.core.masonry.api"'


def remedy(user, prefix, files, module="z3"):
    for name, content in files.items():
        user.write(name, content)
    return Project(user.root, "py", user.root.parent / prefix).remedy_for(module)


def test_it_names_the_environment_and_no_package_that_it_does_not_know(user):
    user.day("import utils.inner", None, "x")
    [error] = user.aoc("run", "--json").rows("error")
    assert sys.prefix in error
    assert "install utils" not in error
    assert "If `utils` is from a package" in error


@pytest.mark.parametrize(
    ("module", "package"),
    [("Crypto", "pycryptodome"), ("pysat", "python-sat"), ("dateutil", "python-dateutil")],
)
def test_the_package_is_the_one_that_provides_the_module(user, module, package):
    assert remedy(user, "env", {}, module).endswith(f"pip install {package}")


@pytest.mark.parametrize(
    ("prefix", "files", "commands"),
    [
        ("env", {}, "py -m pip install z3-solver"),
        ("env", {"../env/pyvenv.cfg": UV}, "uv pip install --python py z3-solver"),
        (
            "usr",
            {"../usr/lib/pypy3.9/EXTERNALLY-MANAGED": ""},
            "py -m venv .venv-py\n  .venv-py/bin/python -m pip install z3-solver\n"
            "Then run with `--python .venv-py`.",
        ),
        ("env", {"../env/pipx_metadata.json": ""}, "pipx inject aoc-runner z3-solver"),
        ("env", {"uv.lock": "", "pyproject.toml": "[project]"}, "uv add z3-solver"),
        (
            "tool",
            {"../tool/uv-receipt.toml": "", "pyproject.toml": "[project]"},
            "uv add z3-solver",
        ),
        ("pypoetry/x", {"poetry.lock": "", "pyproject.toml": "[project]"}, "poetry add z3-solver"),
        (
            "env",
            {"pyproject.toml": "[tool.poetry]"},
            "z3-solver\nThen use its environment: `poetry run aoc …`.",
        ),
        (".pixi/envs/default", {"pixi.toml": ""}, "pixi add --pypi z3-solver"),
        ("tool", {"../tool/uv-receipt.toml": ""}, "uv init --bare\n  uv add z3-solver"),
        ("archive-v0/x", {"pyproject.toml": "[tool.aoc]"}, "uv venv\n  uv pip install z3-solver"),
    ],
)
def test_a_package_is_added_so_that_it_lasts(user, prefix, files, commands):
    assert remedy(user, prefix, files).endswith(commands)


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"uv.lock": "", "pyproject.toml": LISTS}, "uv sync"),
        (
            {"uv.lock": "", "pyproject.toml": '[dependency-groups]\nx = ["z3-solver"]'},
            "uv sync --group x",
        ),
        ({"pyproject.toml": POETRY_2}, "poetry install --no-root"),
        ({"pyproject.toml": "[tool.poetry.group.x.dependencies]\nz3-solver = '*'"}, "--with x"),
        ({"pyproject.toml": LISTS}, "py -m pip install Z3_Solver"),
        (
            {"requirements.txt": "# ours\r\nz3-solver==4\r\n".encode("utf-16")},
            "-r requirements.txt",
        ),
        ({"pixi.toml": "[dependencies]\nz3-solver = '*'"}, "pixi install"),
    ],
)
def test_what_the_project_lists_is_installed_and_not_added(user, files, command, monkeypatch):
    monkeypatch.chdir(user.root)
    assert remedy(user, "env", files).split("\n")[0].endswith(command)


def test_an_unknown_module_may_come_with_what_the_project_lists(user):
    files = {"uv.lock": "", "pyproject.toml": LISTS}
    assert remedy(user, "env", files, "google").endswith("install that with: uv sync")
    assert "uv sync" not in remedy(user, user.root / ".venv", files, "google")


@pytest.mark.parametrize(
    ("module", "listed", "adds"),
    [("z3", '"z3-solver>=1"', False), ("z3", "", True), ("zed", "", False)],
)
def test_a_script_with_a_header_gets_advice_for_that(user, module, listed, adds):
    user.day(f"# /// script\n# dependencies = [{listed}]\n# ///\nimport {module}")
    text = user.aoc("run", 5).text
    assert "uv sync --script days/y2024/day05.py" in text
    assert ("uv add --script days/y2024/day05.py" in text) == adds
