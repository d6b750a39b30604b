"""What the operator's files say, made ready for matching. It does not change once built."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from appliance.dialogue.english.names import short_names
from appliance.dialogue.english.sounds import Phrasebook
from appliance.dialogue.matching.topics import Topics
from appliance.settings.forms import Form, Slot


class Menu:
    """The listed values of one slot."""

    def __init__(self, slot: Slot, choices: Mapping[str, Sequence[str]]) -> None:
        """`choices` gives each value with its synonyms."""
        self.values = tuple(choices)
        meanings: dict[str, list[str]] = defaultdict(list)
        for value, synonyms in choices.items():
            for phrase in (*synonyms, *(short_names(value) if slot.type == "name" else ())):
                meanings[phrase].append(value)
        meanings.update({value: [value] for value in choices})
        self.book = Phrasebook(meanings)
        self.amounts = Phrasebook({amount: [amount] for amount in slot.amounts})
        measured = [f"{amount} {value}" for amount in slot.amounts for value in choices]
        self.phrases = (*meanings, *measured)


Menus = Mapping[str, Menu]


@dataclass(frozen=True)
class Knowledge:
    topics: Topics | None = None
    forms: Mapping[str, Form] = field(default_factory=dict)
    menus: Mapping[str, Menus] = field(default_factory=dict)  # by form, then by slot

    @property
    def examples(self) -> tuple[str, ...]:
        """A few things that a visitor might say."""
        return tuple(topic.ask[0] for topic in self.topics.all[:3]) if self.topics else ()
