"""Gets a model ready to be named in the settings."""

import sys
from pathlib import Path

from appliance.cli.config.file import SettingsFile
from appliance.core.errors import ApplianceError
from appliance.core.terminal import hanging, size
from appliance.models import ensure, locate
from appliance.models.catalogue import catalogue
from appliance.models.hub_file import PREFIX
from appliance.settings import Settings
from appliance.settings.needs import needed, needed_extras, require_extra
from appliance.settings.recognition import RECOGNIZERS

_TABLES = {"voice": "voice", "chat": "llm", "recognition": "recognition"}
_ROLE_OF_SUFFIX = {".onnx": "voice", ".gguf": "chat"}
_ENGINE_OF_FILE = {"encoder_model.ort": "moonshine", "am": "vosk", "final.mdl": "vosk"}
_ENGINES = {model: engine for engine, (_, model) in RECOGNIZERS.items()}


def prepare(file: SettingsFile, name: str, role: str | None) -> dict[tuple[str, str], str]:
    """Fetch and verify it. Gives the keys to set."""
    if name not in catalogue() and not name.startswith(PREFIX):
        # It was typed from here, and the settings would look for it beside their file.
        name = str(locate(name).absolute())
    if name == "parakeet" and role is None:
        _describe(name, catalogue()[name].role)
        ensure([name], thorough=True)
        return {("recognition", "second_model"): name}
    role = _role(name, role)
    values = {(_TABLES[role], "model"): name}
    if role == "recognition":
        marked = (engine for part, engine in _ENGINE_OF_FILE.items() if Path(name, part).exists())
        engine = _ENGINES.get(name) or next(marked, file.settings.recognition.engine)
        values["recognition", "engine"] = engine
    for path, value in values.items():
        file.set(path, value)
    settings = file.settings
    is_used = name in needed(settings)
    if is_used and role != "voice":  # before a download that could take an hour
        for extra in needed_extras(settings):
            require_extra(extra)
    _describe(name, role)
    ensure([name], thorough=True)
    if not is_used:
        _tell("It will not be used while chat is off or [llm] url is set.")
    elif name not in catalogue():
        _try_out(role, settings)
    return values


def _role(name: str, typed: str | None) -> str:
    typed = "chat" if typed == "llm" else typed
    if typed is not None and typed not in _TABLES:
        raise ApplianceError(f"{typed!r} is not a role: give {' or '.join(_TABLES)}")
    if model := catalogue().get(name):
        if model.role not in (*_TABLES, "second pass"):
            raise ApplianceError(f"{name} is the only model for {model.role}: it needs no switch")
        if typed not in (None, model.role):
            raise ApplianceError(f"{name} is for {model.role}, not {typed}: see `appliance models`")
        return model.role
    if role := typed or _ROLE_OF_SUFFIX.get(Path(name).suffix):
        return role
    raise ApplianceError(f"say what {name} is for: put {' or '.join(_TABLES)} before it")


def _describe(name: str, role: str) -> None:
    if model := catalogue().get(name):
        _tell(f"{name}: {role}, {size(model.download_size)}, licence {model.licence}")
    else:
        _tell(f"{name} is not in the catalogue: its licence is for you to check.")


def _try_out(role: str, settings: Settings) -> None:
    """With no hash to go by, only loading it shows that it is sound."""
    if role == "voice":
        from appliance.engines.tts.opening import open_voice

        open_voice(settings.voice)
    elif role == "chat":
        from appliance.engines.llm.opening import open_language_model

        open_language_model(settings.llm, settings.agent.prompt)
    else:
        from appliance.engines.overlap.opening import open_scorer

        open_scorer(settings)


def _tell(sentence: str) -> None:
    print(hanging("", sentence), file=sys.stderr)
