"""What a settings file needs beside the package itself."""

from importlib.util import find_spec

from appliance.errors import ApplianceError
from appliance.settings import Settings

RECOGNISERS = {"moonshine": "moonshine-tiny", "vosk": "vosk-small-en"}
EXTRA_MODULES = {"chat": "llama_cpp", "pyaudio": "pyaudio", "vosk": "vosk"}


def recognition_model(settings: Settings) -> str:
    return settings.recognition.model or RECOGNISERS[settings.recognition.engine]


def needed(settings: Settings) -> list[str]:
    """The models that `run` opens."""
    names = ["silero-vad", "smart-turn", recognition_model(settings), settings.voice.model]
    if settings.matches_meaning:
        names.append("minilm")
    if _chats_locally(settings):
        names.append(settings.llm.model)
    return names


def needed_extras(settings: Settings) -> list[str]:
    wanted = {
        "chat": _chats_locally(settings),
        "pyaudio": settings.audio.driver == "pyaudio",
        "vosk": settings.recognition.engine == "vosk",
    }
    return [extra for extra, is_wanted in wanted.items() if is_wanted]


def require_extra(extra: str) -> None:
    if find_spec(EXTRA_MODULES[extra]) is None:
        raise ApplianceError(
            f"these settings need the `{extra}` extra: start with scripts/run, "
            f"or run `pip install '.[{extra}]'` in the checkout"
        )


def _chats_locally(settings: Settings) -> bool:
    return settings.chats and not settings.llm.url
