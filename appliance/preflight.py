"""Finds what would stop the appliance, without starting it."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, field

from appliance.audio import speex
from appliance.audio.devices import check_devices, has_sound_card
from appliance.dialogue.check import warnings as dialogue_warnings
from appliance.errors import ApplianceError
from appliance.models import locate, needed
from appliance.models.needs import needed_extras, require_extra
from appliance.paths import data_folder
from appliance.runtime.lanes import open_engines
from appliance.settings import Settings
from appliance.settings.audio import AudioSettings


@dataclass
class Findings:
    faults: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @contextlib.contextmanager
    def noting(self) -> Iterator[None]:
        try:
            yield
        except ApplianceError as error:
            self.faults.append(str(error))


def inspect(settings: Settings) -> Findings:
    findings = Findings()
    for name in needed(settings):
        with findings.noting():
            locate(name, thorough=True)
    for extra in needed_extras(settings):
        with findings.noting():
            require_extra(extra)
    if findings.faults:
        return findings  # the later checks would only repeat these
    # An operator's own model has no hash, so only loading it shows that it is sound.
    for check in _check_data_folder, speex.library, lambda: open_engines(settings):
        with findings.noting():
            check()
    with findings.noting():
        findings.warnings += dialogue_warnings(settings)
    with findings.noting():
        findings.warnings += _check_sound(settings.audio)
    return findings


def _check_data_folder() -> None:
    folder = data_folder().absolute()
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        raise ApplianceError(f"cannot write to {folder}: set APPLIANCE_DATA to a writable folder")


def _check_sound(audio: AudioSettings) -> list[str]:
    # A file is often written on one machine for another.
    if not (audio.input or audio.output or has_sound_card()):
        return ["this machine has no sound card: `chat` and `demo` work, and `run` would wait"]
    check_devices(audio)
    return []
