"""The context of a command: where and when it runs, with its workers and its notes.

This module imports only what it takes to start a worker. The rest is imported on first use, while
that worker boots.
"""

import os
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from aoc.core.puzzle import Calendar, Clock, Puzzle
from aoc.engine.interpreter import InterpreterSpec, choose_interpreter
from aoc.engine.pool import WorkerPool
from aoc.errors import AocError, SetupError, explain
from aoc.site.token import Folders, Token, find_token
from aoc.workspace.layout import Layout, workspace_root
from aoc.workspace.settings import Settings, read_settings

if TYPE_CHECKING:
    from aoc.engine.copies import Copies
    from aoc.engine.edits import Edits
    from aoc.engine.program import Route, Surroundings
    from aoc.registry.registry import Registry
    from aoc.registry.solution import Solution
    from aoc.site.account import Account
    from aoc.site.site import Site
    from aoc.workspace.inputs import InputStore


ADOPT = "`aoc init` works out where they are and how to run them, and changes none of them."
BESIDE_OTHERS = (
    "There are other solutions here, which are not run while there are days in days/. To keep "
    "their layout instead, move days/ away and run `aoc init`."
)


class Notes:
    """The remarks that a command has for the user beside its results, until they are shown."""

    def __init__(self) -> None:
        self._waiting: dict[str, None] = {}
        self._given_once: set[str] = set()

    def add(self, *notes: str) -> None:
        """Keep the notes. One that is already waiting is not kept twice."""
        self._waiting.update(dict.fromkeys(notes))

    def add_once(self, *notes: str) -> None:
        """Keep those of the notes that this method has not been given before."""
        self.add(*(note for note in notes if note not in self._given_once))
        self._given_once.update(notes)

    def take(self) -> list[str]:
        """Return the waiting notes in the order in which they came, and forget them."""
        notes, self._waiting = list(self._waiting), {}
        return notes


class Context(AbstractContextManager["Context"]):
    """The surroundings of a command. Each fact is looked up only if it is needed.

    `plugin` and `python` are the values of the flags, and `root` is a workspace other than the
    nearest. As a context manager, it ends its workers and removes its copies on exit.
    """

    def __init__(
        self,
        clock: Clock | None = None,
        pool: WorkerPool | None = None,
        *,
        folder: Path | None = None,
        root: Path | None = None,
        plugin: str | None = None,
        python: str | None = None,
    ) -> None:
        self.clock, self.pool, self.notes = clock or Clock(), pool or WorkerPool(), Notes()
        self.plugin, self._python, self._folder, self._root = plugin, python, folder, root
        self.environment = dict(os.environ)
        self.threads: dict[str, str] = {}
        """The choice of threads for each file that has failed under the usual one."""
        self.routes: dict[str, Route] = {}
        """The routes that programs turned out to need, so that each is searched for only once."""
        self.edits: Edits | None = None
        """The sources that `aoc watch` compares its saves with."""

    def __exit__(self, *_: object) -> None:
        self.pool.close()
        if "copies" in vars(self):
            self.copies.close()

    def renewed(
        self, root: Path | None = None, plugin: str | None = None, python: str | None = None
    ) -> "Context":
        """Return a context with the same workers and notes, which looks everything up again."""
        other = Context(self.clock, self.pool, folder=self.folder, root=root or self.root)
        other.plugin = self.plugin if plugin is None else plugin
        other._python = python or self._python
        other.copies, other.edits = self.copies, self.edits
        other.notes, other.threads, other.routes = self.notes, self.threads, self.routes
        return other

    def start_worker(self) -> None:
        """Let the likely worker boot on another core while this process goes on."""
        with suppress(AocError, OSError):  # which is met again, and reported, when it is needed
            self.pool.start(self.interpreter)

    @cached_property
    def folder(self) -> Path:
        """The folder that the user stands in."""
        try:
            return self._folder or Path.cwd()
        except OSError as error:
            raise explain(error, "use", "the current folder") from None

    @cached_property
    def root(self) -> Path | None:
        """The top folder of the workspace, if there is one."""
        return self._root or workspace_root(self.folder)

    @cached_property
    def workspace(self) -> Layout | None:
        """The layout of the workspace, or None outside one."""
        return layout_at(self.root, self.environment) if self.root else None

    def require_workspace(self, purpose: str) -> Layout:
        """Return the workspace's layout. Raises SetupError, which names `purpose`, outside one."""
        if self.workspace is None:
            self.require_nothing_to_adopt()
            raise SetupError(
                f"{purpose} needs a workspace, and there is no days/ folder here or above.",
                "Go to yours, or start one here with `aoc new DAY`.",
            )
        return self.workspace

    def has_solutions_to_adopt(self) -> bool:
        """Return whether there seem to be solutions here that only `aoc init` would find."""
        if self.workspace and (self.settings.is_adopted or self.registry.puzzles):
            return False

        from aoc.compat.init.files import has_solutions

        return has_solutions(self.root or self.folder)

    def require_nothing_to_adopt(self) -> None:
        """Raise SetupError if the user's own solutions would be passed over for a plugin's."""
        if self.workspace is None and self.has_solutions_to_adopt():
            raise SetupError("There are solutions here, but no settings that say so.", ADOPT)

    @cached_property
    def settings(self) -> Settings:
        """The workspace's settings, or else those of a folder that has no day yet."""
        return self.workspace.settings if self.workspace else read_settings(self.folder)

    @cached_property
    def calendar(self) -> Calendar:
        return Calendar(self.clock, self.settings.event_days)

    @cached_property
    def interpreter(self) -> InterpreterSpec:
        """The Python that solutions are to run in."""
        home = self.root or self.folder
        return choose_interpreter(self._python, self.environment, self.settings.python, home)

    @cached_property
    def copies(self) -> "Copies":
        from aoc.engine.copies import Copies

        return Copies()

    @cached_property
    def surroundings(self) -> "Surroundings":
        from aoc.engine.program import Surroundings

        return Surroundings(
            self.folder, self.root, self.interpreter.path, self.folders.ours / "builds"
        )

    @cached_property
    def registry(self) -> "Registry":
        """The solutions that may run: those of `--plugin`, of the workspace, or of all plugins."""
        from aoc.registry.registry import Registry

        if self.plugin is not None:
            return self.plugin_registry(self.plugin)
        if self.workspace:
            registry = Registry([(self.workspace, None)])
            if idle := ", ".join(f"`{name}`" for name in registry.idle_settings(self.workspace)):
                self.notes.add(f"These settings have no effect on the modules in days/: {idle}.")
            return registry
        self.require_nothing_to_adopt()

        from aoc.registry.plugins import all_plugins

        return all_plugins()

    def plugin_registry(self, name: str) -> "Registry":
        """Return the solutions of the installed plugin that has this name."""
        from aoc.registry.plugins import one_plugin

        layout = self.workspace or Layout(self.folder)
        return one_plugin(name, self.interpreter.path, layout, self.calendar)

    @cached_property
    def folders(self) -> Folders:
        return Folders.from_environment(self.environment)

    @cached_property
    def token(self) -> Token | None:
        return find_token(self.environment, self.folders)

    @cached_property
    def site(self) -> "Site":
        return self.site_for(self.token)

    def site_for(self, token: Token | None) -> "Site":
        """Return the site as the account of this token sees it."""
        from aoc.site.site import Site

        contact = self.environment.get("AOC_CONTACT") or self.settings.contact
        return Site(token, self.folders, self.calendar, self.clock, self.environment, contact)

    def known_account(self) -> "Account | None":
        """Return the user's account, if that can be told without a request."""
        from aoc.site.account import Account

        return Account.known(self.token, self.folders) if self.token else None

    def title_of(self, solution: "Solution") -> str | None:
        """Return the puzzle's title from the solution's docstring, or else from its cached page."""
        return solution.title() or (solution.puzzle and self.cached_title(solution.puzzle))

    def cached_title(self, puzzle: Puzzle) -> str | None:
        """Return the title on the puzzle's page, if that has been downloaded."""
        from aoc.site.account import cached_title

        with suppress(AocError):  # a bad token is reported where it is needed
            return cached_title(puzzle, self.known_account(), self.folders)
        return None

    @property
    def store(self) -> "InputStore | None":
        """The store of inputs and answers: the workspace's, or else the account's."""
        from aoc.workspace.inputs import InputStore

        if self.workspace:
            return InputStore(self.workspace, self.notes.add_once)
        account = self.known_account()
        return InputStore(Layout(account.folder)) if account else None


def layout_at(root: Path, environment: Mapping[str, str]) -> Layout:
    """Return the layout that the settings in `root` describe."""
    settings = read_settings(root, is_workspace=True)
    variable = environment.get("AOC_INPUTS", "").strip()
    private_inputs = root / os.path.expanduser(variable) if variable else None
    if settings.is_adopted:
        from aoc.compat.layout import AdoptedLayout

        return AdoptedLayout(root, settings, private_inputs)
    return Layout(root, settings, private_inputs)
