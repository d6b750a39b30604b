"""The [llm] table."""

from appliance.settings.section import Section


class LlmSettings(Section):
    model: str = "smollm2-360m"
    """A model from `appliance models`, a GGUF file, or hf:OWNER/REPO/FILE."""
    url: str = ""
    """An OpenAI-compatible endpoint to use instead. The conversation is sent to it."""
