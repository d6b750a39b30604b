"""Loads the second pass, with the recognisers that this board has."""

from appliance.core.errors import ApplianceError
from appliance.engines.stt import Recognizer
from appliance.engines.stt.moonshine.recognizer import MoonshineRecognizer
from appliance.engines.stt.parakeet.model import Parakeet
from appliance.engines.stt.second_pass.letter_model import known_words
from appliance.engines.stt.second_pass.reviser import Reviser
from appliance.models import locate
from appliance.settings import Settings
from appliance.settings.needs import optional, wants_parakeet


def open_reviser(settings: Settings, recognizer: Recognizer) -> Reviser:
    """It shares the first pass's networks, which hold no state."""
    moonshine = recognizer if isinstance(recognizer, MoonshineRecognizer) else None
    if any(slot.type == "name" for form in settings.every_form for slot in form.slots):
        known_words()  # which takes a Pi a second or more
    return Reviser(moonshine, _open_parakeet(settings))


def _open_parakeet(settings: Settings) -> Parakeet | None:
    try:
        return Parakeet(locate("parakeet")) if wants_parakeet(settings) else None
    except ApplianceError:
        if "parakeet" in optional(settings):
            return None  # `doctor` says that it is missing or damaged
        raise
