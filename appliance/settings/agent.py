"""The [agent] table."""

from appliance.settings.section import Section


class AgentSettings(Section):
    prompt: str = "You are a voice assistant. Answer in one or two short sentences."
    """The language model's instructions."""
    chat: bool | None = None
    """Whether the language model answers. By default only where there are no answers or forms."""
    fallback: str = "Sorry, I can't help with that."
    """Said when nothing else answers and chat is off."""
