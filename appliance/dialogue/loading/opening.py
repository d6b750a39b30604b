"""Builds the dialogue from the settings. All of its I/O happens here."""

from appliance.dialogue.dialogue import Dialogue
from appliance.dialogue.loading.library import Library
from appliance.settings import Settings


def open_dialogue(settings: Settings) -> Dialogue:
    library = Library(settings)
    library.watch()
    return Dialogue(settings, library.knowledge)
