"""Chooses what goes into a backup."""

import os
import re
from pathlib import Path
from typing import Any

from appliance.cli.backup.archive import CONFIG, FileReference
from appliance.cli.backup.places import STAGING, Places
from appliance.cli.config.keys import dotted, value_at
from appliance.core.errors import ApplianceError
from appliance.core.files import text_of
from appliance.settings import Settings
from appliance.settings.lines import present
from appliance.settings.load import content_of, parse, table_in
from appliance.settings.named_files import NamedFile, named_files
from appliance.settings.paths import MayName

# Of the data folder. All else there is saved, since actions can write nowhere else.
_MADE_AGAIN = ("speech", "cache", "models", ".voice-stages", "wake-voices", "reserve")
# With the staff's sessions, a restore would sign in again whoever has signed out.
_LEFT_OUT = {f"data/{name}" for name in (*_MADE_AGAIN, "screen/sessions")}
_OF_THE_SYSTEM = re.compile(r"/(usr/(?!local/)|(s?bin|lib\w*|dev|proc|sys|run)/)")
_QUOTED = re.compile(r"""(["'])(.*?)\1""")
_NAMED_BY_A_UNIT = re.compile(r"(?m)^\s*(?:EnvironmentFile\s*=\s*-?|LoadCredential\s*=.*?:)(/.*\S)")


class Contents:
    """The files and folders to save, by their names in the backup."""

    def __init__(self, places: Places, may_lack_settings: bool = False) -> None:
        self.places = places
        self.sources: dict[str, Path] = {}
        self.references: list[FileReference] = []
        self.warnings: list[str] = []
        self.is_valid = False
        if places.config and (places.config.exists() or not may_lack_settings):
            self._add_settings(places.config)
        elif not may_lack_settings:
            self.warnings.append("no settings file is saved: name yours with --config")
        if places.has_own_folder:
            self.add("settings", places.settings)
        if places.of_service:
            self._add_drop_ins()
        self.add("data", places.data)

    def add(self, member: str, path: Path) -> None:
        if path.is_file() and path != self.places.config:
            self.sources[member] = path
        elif path.is_dir():
            self.sources[member] = path
            for inner in path.iterdir():
                self._add_found(f"{member}/{inner.name}", inner)

    def _add_found(self, member: str, path: Path) -> None:
        if member in self.sources or member in _LEFT_OUT or path.name == STAGING:
            return
        others = (self.places.data.resolve(), self.places.settings.resolve())
        if path.is_dir() and path.resolve() in others:
            return
        if path.is_dir() and path.is_symlink():
            self.warnings.append(f"{path} is a link to a folder, which is not saved")
        else:
            self.add(member, path)

    def _add_settings(self, config: Path) -> None:
        """A mistake in them must not keep the data from being saved."""
        content, self.sources[CONFIG] = content_of(config), config
        try:
            text = text_of(content, config)
            settings = table_in(text, config, Settings)
        except ApplianceError as error:
            self.warnings.append(f"files that the settings name may be missing, since {error}")
            self._add_quoted(content.decode(errors="replace"))
            return
        self.is_valid, document = True, parse(config, text)
        for named in named_files(settings):
            self._add_named(named, document)

    def _add_quoted(self, text: str) -> None:
        """In faulty settings, whatever stands in quotes may be the name of a file."""
        for _, quoted in _QUOTED.findall(text):
            if self._is_operators(path := self.places.settings / quoted):
                self._add_with_description(self.places.member_of(path), path)

    def _add_named(self, named: NamedFile, document: dict[str, Any]) -> None:
        keys = present(document, named.keys)
        written, path = value_at(document, keys), self.places.settings / named.value
        if not isinstance(written, str):  # a default
            return
        if named.mark is MayName.PATH and not Path(named.value).is_absolute():
            return
        if named.mark is MayName.ARGUMENTS and not self._is_operators(path):
            return
        if not (path.is_file() or path.is_dir()):
            self.warnings.append(f"{dotted(keys)} names {path}, which is not there to be saved")
            return
        self._refer(CONFIG, keys, written, path)

    def _is_operators(self, argument: Path) -> bool:
        """A word of a command may be anything, and need not be short enough for a path."""
        if not os.path.exists(argument) or _OF_THE_SYSTEM.match(str(argument)):  # noqa: PTH110
            return False
        member = self.places.member_of(argument)
        if argument.is_file() and not _OF_THE_SYSTEM.match(str(argument.resolve())):
            return True
        if argument.is_dir() and member.startswith(("settings/", "data/")):
            return True
        if "/" in member:  # and so not the settings' or the data's folder itself
            self.warnings.append(f"the settings name {argument}, which is not saved")
        return False

    def _add_drop_ins(self) -> None:
        for drop_in in self.places.drop_ins.glob("*.conf"):
            self.add(member := f"unit/{drop_in.name}", drop_in)
            for written in _NAMED_BY_A_UNIT.findall(drop_in.read_text(errors="replace")):
                if Path(written).is_file():
                    self._refer(member, [], written, Path(written))

    def _refer(self, holder: str, keys: list[str | int], written: str, path: Path) -> None:
        member = self.places.member_of(path)
        self.references.append(
            FileReference(holder=holder, keys=keys, written=written, member=member)
        )
        self._add_with_description(member, path)

    def _add_with_description(self, member: str, path: Path) -> None:
        self.add(member, path)
        if path.suffix == ".onnx":  # a Piper voice has its description beside it
            self.add(f"{member}.json", Path(f"{path}.json"))
