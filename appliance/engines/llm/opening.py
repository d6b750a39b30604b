"""Loads the language model that the settings name."""

from appliance.engines.llm import LanguageModel
from appliance.models import locate
from appliance.settings.llm import LlmSettings
from appliance.settings.needs import require_extra


def open_language_model(settings: LlmSettings, prompt: str) -> LanguageModel:
    """`prompt` is used for messages that bring no system message of their own."""
    # Each kind is imported only when used: a device with an endpoint has no llama.cpp.
    if settings.url:
        from appliance.engines.llm.remote import RemoteModel

        return RemoteModel(settings, prompt)
    require_extra("chat")
    from appliance.engines.llm.llama_local import LocalModel

    return LocalModel(locate(settings.model), settings, prompt)
