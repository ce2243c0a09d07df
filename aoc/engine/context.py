"""Where and when a command runs. Each fact is looked up only if it is needed."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aoc.core.puzzle import FIRST_YEAR, Calendar, Clock
from aoc.engine.interpreter import InterpreterSpec, choose_interpreter
from aoc.engine.pool import WorkerPool
from aoc.engine.runner import Observer, Runner, RunOptions
from aoc.errors import SetupError, explain, suggest
from aoc.registry.registry import Registry
from aoc.registry.solution import Solution
from aoc.site.token import Folders, Token, find_token
from aoc.terminal.screen import Screen
from aoc.workspace.inputs import InputStore
from aoc.workspace.layout import Layout, layout_at, workspace_root
from aoc.workspace.settings import FILE_NAME, Settings, read_settings

if TYPE_CHECKING:
    from aoc.site.account import Account
    from aoc.site.site import Site


ADOPT = "`aoc init` works out where they are and how to run them, and changes none of them."
BESIDE_OTHERS = (
    "There are other solutions here, which are not run while there are days in days/. To keep "
    "their layout instead, move days/ away and run `aoc init`."
)


class Context:
    """`plugin` and `python` are the flags' values. `root` is a workspace other than the nearest."""

    def __init__(
        self,
        folder: Path,
        environment: Mapping[str, str],
        clock: Clock,
        plugin: str | None = None,
        python: str | None = None,
        root: Path | None = None,
    ) -> None:
        self.folder, self.environment, self.clock = folder, environment, clock
        self.plugin, self._python = plugin, python
        self.root = root or workspace_root(folder)

    def renewed(self, root: Path | None = None) -> "Context":
        """The same place, with everything looked up again."""
        root = root or self.root
        return Context(self.folder, self.environment, self.clock, self.plugin, self._python, root)

    @cached_property
    def workspace(self) -> Layout | None:
        return layout_at(self.root, self.environment) if self.root else None

    def require_workspace(self, purpose: str) -> Layout:
        if self.workspace is None:
            self.require_nothing_to_adopt()
            raise SetupError(
                f"{purpose} needs a workspace, and there is no days/ folder here or above.",
                "Go to yours, or start one here with `aoc new DAY`.",
            )
        return self.workspace

    def has_solutions_to_adopt(self) -> bool:
        if self.workspace and (self.settings.is_adopted or self.registry.puzzles):
            return False

        from aoc.compat.init.files import has_solutions

        return has_solutions(self.root or self.folder)

    def require_nothing_to_adopt(self) -> None:
        """Outside a workspace, the user's own solutions must not be passed over for others."""
        if self.workspace is None and self.has_solutions_to_adopt():
            raise SetupError("There are solutions here, but no settings that say so.", ADOPT)

    @cached_property
    def settings(self) -> Settings:
        if self.workspace:
            return self.workspace.settings
        path = self.folder / FILE_NAME  # of a workspace that has no day yet
        is_ours = path.is_file() and b"tool.aoc" in path.read_bytes().replace(b"\0", b"")
        return read_settings(path) if is_ours else Settings()

    @cached_property
    def calendar(self) -> Calendar:
        return Calendar(self.clock, self.settings.event_days)

    @cached_property
    def interpreter(self) -> InterpreterSpec:
        home = self.root or self.folder
        return choose_interpreter(self._python, self.environment, self.settings.python, home)

    def runner(
        self,
        workers: WorkerPool,
        observer: Observer | None = None,
        options: RunOptions | None = None,
    ) -> Runner:
        """Return a runner for this place's solutions, on these workers."""
        return Runner(workers, self.interpreter, self.folder, self.folders.ours, observer, options)

    @cached_property
    def registry(self) -> Registry:
        """The solutions that may run. In a workspace, a plugin's do only when it is asked for."""
        if self.plugin is not None:
            return self.plugin_registry(self.plugin)
        if self.workspace:
            return Registry([(self.workspace, None)])
        self.require_nothing_to_adopt()

        from aoc.registry.plugins import all_plugins

        return Registry(all_plugins())

    def plugin_registry(self, name: str) -> Registry:
        from aoc.registry.plugins import aocd_plugins, plugin_named, plugin_names

        if name in plugin_names():
            return Registry([(plugin_named(name), name)])
        by_aocd = aocd_plugins(self.interpreter.path)
        if name not in by_aocd:
            names = plugin_names() | by_aocd.keys()
            remedy = suggest(name, names) if names else "Install the package that offers it."
            raise SetupError(f"No plugin `{name}` is installed.", remedy)
        # An aocd plugin does not say which days it has.
        registry, layout = Registry([]), self.workspace or Layout(self.folder)
        for year in range(FIRST_YEAR, self.calendar.latest_year() + 1):
            for puzzle in filter(self.calendar.is_open, self.calendar.puzzles(year)):
                registry.add(Solution(puzzle, None, (None, None), layout, name, by_aocd[name]))
        return registry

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
        from aoc.site.site import Site

        contact = self.environment.get("AOC_CONTACT") or self.settings.contact
        return Site(token, self.folders, self.calendar, self.clock, self.environment, contact)

    def known_account(self) -> "Account | None":
        """The account, if that can be told without a request."""
        from aoc.site.account import Account

        return Account.known(self.token, self.folders) if self.token else None

    @property
    def store(self) -> InputStore | None:
        """Where inputs and answers go. Outside a workspace it is never the current folder."""
        if self.workspace:
            return InputStore(self.workspace)
        account = self.known_account()
        return InputStore(Layout(account.folder)) if account else None


class Invocation:
    """It imports what it hands out only when asked, so that `aoc --help` needs none of it."""

    def __init__(self, clock: Clock, workers: WorkerPool) -> None:
        self.clock, self.pool = clock, workers
        self.screen = Screen(os.environ)
        self.json_on_error: dict[str, Any] = {}
        """The keys that the command's JSON has even when it could not start."""

    def context(
        self,
        days: Sequence[str] | None = None,
        plugin: str | None = None,
        python: str | None = None,
    ) -> "Context":
        """A solution's file among `days` brings its own workspace."""
        from aoc.engine.selection import context_for

        try:
            folder = Path.cwd()
        except OSError as error:
            raise explain(error, "use", "the current folder") from None
        return context_for(Context(folder, os.environ, self.clock, plugin, python), days or ())

    def runner(
        self,
        context: "Context",
        observer: "Observer | None" = None,
        options: "RunOptions | None" = None,
    ) -> "Runner":
        return context.runner(self.pool, observer, options)
