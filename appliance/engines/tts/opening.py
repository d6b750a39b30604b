"""Loads the voice that the settings name."""

from appliance.core.paths import cache_folder
from appliance.engines.tts.cache import CachedVoice
from appliance.engines.tts.piper.voice import PiperVoice
from appliance.models import locate
from appliance.settings.voice import VoiceSettings


def open_voice(settings: VoiceSettings) -> CachedVoice:
    voice = PiperVoice(locate(settings.model), settings.pronunciations, settings.rate)
    return CachedVoice(voice, cache_folder() / "speech", voice.identity)
