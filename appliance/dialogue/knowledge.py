"""What the operator's files say, made ready for matching. It does not change once built."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from appliance.dialogue.matching.topics import Topics
from appliance.language.en.slots.menus import Menus
from appliance.settings.forms import Form


@dataclass(frozen=True)
class Knowledge:
    topics: Topics | None = None
    forms: Mapping[str, Form] = field(default_factory=dict)
    menus: Mapping[str, Menus] = field(default_factory=dict)  # by form, then by slot

    @property
    def examples(self) -> tuple[str, ...]:
        """A few things that a visitor might say."""
        return tuple(topic.ask[0] for topic in self.topics.all[:3]) if self.topics else ()
