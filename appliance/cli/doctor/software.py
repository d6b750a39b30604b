"""Checks the settings, the libraries and the models."""

import functools
import importlib
import platform
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from appliance.cli.doctor.finding import Finding, from_message, ok, skipped
from appliance.cli.doctor.isolated import apart
from appliance.cli.doctor.target import Target
from appliance.core import paths
from appliance.core.errors import ApplianceError

if TYPE_CHECKING:
    from appliance.settings import Settings

NEEDS_SETTINGS = skipped("the settings must be mended first")

_MODULES = ("numpy", "onnxruntime", "piper", "tokenizers", "soxr", "soundfile")


def reinstall() -> str:
    script = "sudo scripts/install" if paths.is_installed() else "scripts/run"
    return f"run `{script}` in the checkout again"


def config(subject: Target) -> Iterator[Finding]:
    """It gives the subject its settings, which later checks need."""
    from appliance.settings.load import load_settings

    cure = "correct it with `appliance config edit`"
    try:
        subject.settings = load_settings(subject.config)
    except ApplianceError as error:
        yield Finding("failure", str(error), cure)
        return
    running = subject.status and subject.status["config"]
    if running and subject.config and Path(running).resolve() != subject.config.resolve():
        text = f"the service runs on {running}, and its devices and pins are the ones checked"
        yield Finding("warning", text, "stop it to check those of this file")
    doubts = apart("reading the agent", functools.partial(_doubts, subject.settings), 120, cure)
    yield from (from_message("warning", doubt, cure) for doubt in doubts)
    if not doubts:
        yield ok(f"{subject.config} is valid" if subject.config else "no file, so the defaults")


def libraries(subject: Target) -> Iterator[Finding]:
    work = functools.partial(_library_faults, subject.settings)
    faults = apart("loading the libraries", work, 120, reinstall())
    yield from (from_message("failure", fault) for fault in faults)
    if not faults:
        yield ok(f"all load, on Python {platform.python_version()} for {platform.machine()}")


def models(subject: Target) -> Iterator[Finding]:
    if subject.settings is None:
        yield NEEDS_SETTINGS
        return
    from appliance.models import locate
    from appliance.settings.needs import needed, optional

    intact, spare = [], optional(subject.settings)
    for name in (*needed(subject.settings), *spare):
        try:
            locate(name, thorough=True)
            intact.append(name)
        except ApplianceError as error:
            yield from_message("warning" if name in spare else "failure", error)
    if intact:
        yield ok(", ".join(intact))


def _doubts(settings: "Settings") -> list[str]:
    try:
        from appliance.dialogue.loading.check import warnings
    except (ImportError, OSError):
        return []  # the check of the libraries names it
    return warnings(settings)


def _library_faults(settings: "Settings | None") -> list[str]:
    faults = [fault for module in _MODULES if (fault := _import_fault(module))]
    if _import_fault("numpy"):
        return faults  # all the rest is built on it
    from appliance.audio.echo import speex
    from appliance.audio.io.drivers import open_driver
    from appliance.settings.needs import EXTRA_MODULES, needed_extras, require_extra

    extras = needed_extras(settings) if settings else []
    driver = settings.audio.driver if settings else "sounddevice"
    loaders: list[Callable[[], object]] = [
        functools.partial(require_extra, extra) for extra in extras
    ]
    loaders += [speex.library, functools.partial(open_driver, driver)]
    for load in loaders:
        try:
            load()
        except ApplianceError as error:
            faults.append(str(error))
    return faults or [fault for e in extras if (fault := _import_fault(EXTRA_MODULES[e]))]


def _import_fault(module: str) -> str:
    try:
        importlib.import_module(module)
    except (ImportError, OSError, RuntimeError) as error:
        return f"{module} cannot be loaded ({error}): {reinstall()}"
    return ""
