"""The values that the operator lists for a slot, made ready to be found by sound."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from appliance.language.en.values.directory import Directory, short_names
from appliance.language.en.values.sounds import Phrasebook
from appliance.settings.forms import Slot


class Menu:
    """The listed values of one slot."""

    def __init__(self, slot: Slot, choices: Mapping[str, Sequence[str]]) -> None:
        """`choices` gives each value with its synonyms."""
        self.values = tuple(choices)
        meanings: dict[str, list[str]] = defaultdict(list)
        for value, synonyms in choices.items():
            for phrase in synonyms:
                meanings[phrase].append(value)
        meanings.update({value: [value] for value in choices})
        self.book = Phrasebook(meanings)
        self.amounts = Phrasebook({amount: [amount] for amount in slot.amounts})
        people = choices if slot.type == "name" else {}
        self.people = Directory(people)
        short = [name for person in people for name in short_names(person)]
        measured = [f"{amount} {value}" for amount in slot.amounts for value in choices]
        self.phrases = tuple(dict.fromkeys((*meanings, *short, *measured)))


Menus = Mapping[str, Menu]
