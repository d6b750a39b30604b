"""Finds models on this machine. Nothing here touches the network."""

import difflib
import shlex
from pathlib import Path

from appliance.core.errors import ApplianceError
from appliance.models.catalogue import catalogue
from appliance.models.hub_file import PREFIX, HubFile
from appliance.models.integrity import condition


def locate(name: str, thorough: bool = False) -> Path:
    """The main file, or else the folder, of a catalogue model, a path or hf:OWNER/REPO/FILE."""
    if model := catalogue().get(name):
        if (found := condition(model, thorough)) != "installed":
            raise _needs_fetching(name, found)
        return model.folder / model.main
    if name.startswith(PREFIX):
        file = HubFile.parse(name)
        if not file.installed:
            raise _needs_fetching(name, "missing")
        return file.folder / file.path
    if name and Path(name).exists():
        return Path(name)
    raise ApplianceError(f"there is no model {name!r}: {_advice(name)}")


def _needs_fetching(name: str, found: str) -> ApplianceError:
    cure = f"appliance models fetch {shlex.quote(name)}"
    return ApplianceError(f"the model {name} is {found}: run `{cure}`")


def _advice(name: str) -> str:
    if close := difflib.get_close_matches(name.lower(), catalogue(), n=1):
        return f"did you mean {close[0]!r}?"
    return "give a name from `appliance models`, an existing path or hf:OWNER/REPO/FILE"
