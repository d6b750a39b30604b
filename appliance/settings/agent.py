"""The [agent], [[answer]], [handover] and [emergency] tables."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from appliance.settings.paths import SavedFile, SettingsPath
from appliance.settings.section import Section
from appliance.settings.template import fault, require_known_places

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_ONE_OR_MORE = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
Texts = Annotated[tuple[Text, ...], _ONE_OR_MORE]
Documents = Annotated[tuple[SavedFile, ...], _ONE_OR_MORE]


class AgentSettings(Section):
    prompt: str = "You are a voice assistant. Answer in one or two short sentences."
    """The language model's instructions."""
    chat: bool | None = None
    """Whether the language model answers. By default only with no answers, documents or forms."""
    fallback: str = "Sorry, I can't help with that."
    """Said when nothing else answers."""
    greeting: Text | None = None
    """The reply to "hello". It is never said unprompted."""
    abilities: Text | None = None
    """The reply to "what can you do?". By default it gives examples from the file."""
    answers_file: SettingsPath | None = None
    """A CSV or .xlsx file of further answers, with the columns `ask` and `say`."""
    documents: Documents = ()
    """Web pages, Markdown, text, Word or PDF files, whose sentences answer questions."""
    document_threshold: float = Field(default=0.7, gt=0, lt=1)
    """How likely a passage must be to answer. Higher gives fewer wrong replies, and fewer right."""
    unmatched: Text | None = None
    """An action that gets each turn that nothing matches, as `text`. Its result is spoken."""
    match_threshold: float = Field(default=0.463, gt=0, lt=1)
    """How near in meaning a question must be. Higher gives fewer wrong answers, and fewer right."""
    visit_ends_after_s: float = Field(default=45, ge=5, le=3600)
    """Silence after which the next voice is a new visitor."""
    trust_clock: bool = False
    """Goes by the clock even if nothing shows that it is right, as when you set it by hand."""


class Answer(Section):
    ask: Texts = Field(min_length=1)
    """Ways to ask for it. Three to five that differ work best."""
    say: Text
    """Spoken as written. It may hold {time}, {date} and its action's {result}."""
    topic: Text | None = None
    """What it is called when the visitor is asked which of two they mean."""
    action: Text | None = None
    """A read-only or harmless action to run first."""
    guarded: bool = False
    """Only a stop word or an emergency interrupts it: for a safety notice."""

    @model_validator(mode="after")
    def _places_can_be_filled(self) -> Self:
        if self.action:
            require_known_places(self.say, ["time", "date", "result"], "say")
        elif "{result}" in self.say:
            raise fault("{result} needs an `action`", "say")
        return self


class Handover(Section):
    say: Text
    """Said when a person takes over."""
    action: Text | None = None
    """The action that calls them. Without one, the hand-over is only recorded."""


class Emergency(Section):
    say: Text = "In an emergency, call the emergency services now, or tell someone nearby."
    """Said to a medical emergency, a fire, violence or self-harm, unless an answer fits."""
    action: Text | None = None
    """An action that raises the alarm, with no confirmation. It gets the turn as `text`."""
