"""Loads the recogniser that the settings name."""

from pkgutil import resolve_name

from appliance.engines.stt import Recognizer
from appliance.models import locate
from appliance.settings import Settings
from appliance.settings.needs import EXTRA_MODULES, recognition_model, require_extra
from appliance.settings.recognition import RECOGNIZERS


def open_recognizer(settings: Settings) -> Recognizer:
    if (name := settings.recognition.engine) in EXTRA_MODULES:
        require_extra(name)
    load = resolve_name(f"appliance.engines.stt.{RECOGNIZERS[name][0]}")
    recognizer: Recognizer = load(locate(recognition_model(settings)))
    return recognizer
