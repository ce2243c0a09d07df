"""Where and when a command runs. Each fact is looked up only if it is needed."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from aoc.errors import SetupError
from aoc.puzzles.calendar import Calendar
from aoc.puzzles.clock import Clock
from aoc.site.folders import Folders
from aoc.site.token import Token, find_token
from aoc.workspace.discovery import Registry, Source
from aoc.workspace.inputs import InputStore
from aoc.workspace.layout import Workspace
from aoc.workspace.settings import Settings, read_settings

if TYPE_CHECKING:
    from aoc.site.account import Account
    from aoc.site.site import Site


class Context:
    def __init__(
        self, folder: Path, environment: Mapping[str, str], clock: Clock, plugin: str | None = None
    ) -> None:
        self.folder, self.environment, self.clock, self.plugin = folder, environment, clock, plugin
        self.workspace = Workspace.around(folder)

    def renewed(self) -> "Context":
        """The same place, with everything looked up again."""
        return Context(self.folder, self.environment, self.clock, self.plugin)

    def require_workspace(self, purpose: str) -> Workspace:
        if self.workspace is None:
            raise SetupError(
                f"{purpose} needs a workspace, and there is no days/ folder here or above.",
                "Go to yours, or start one here with `aoc new DAY`.",
            )
        return self.workspace

    @cached_property
    def settings(self) -> Settings:
        return (
            read_settings(self.workspace.root / "pyproject.toml") if self.workspace else Settings()
        )

    @cached_property
    def calendar(self) -> Calendar:
        return Calendar(self.clock, self.settings.event_days)

    @cached_property
    def registry(self) -> Registry:
        """The days that may run. In a workspace, a plugin's do only when it is asked for."""
        if self.workspace and self.plugin is None:
            return Registry([Source.of(self.workspace)])

        from aoc.workspace.plugins import all_plugins, plugin_named

        return Registry(all_plugins() if self.plugin is None else [plugin_named(self.plugin)])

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
            return InputStore(self.workspace.inputs)
        account = self.known_account()
        return InputStore(account.folder / "inputs") if account else None
