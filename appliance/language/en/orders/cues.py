"""The phrases of cues.toml, and the one spelling in which they and a menu's names are compared."""

import re
import tomllib
from collections.abc import Collection
from enum import StrEnum, auto
from functools import lru_cache
from importlib import resources

from appliance.language.en.text import normalise, unaccented

_DATA = tomllib.loads((resources.files(__package__) / "cues.toml").read_text("utf-8"))
WORD = re.compile(r"\d+(?:[.:/]\d+)+|[^\W_]+(?:'[^\W_]+)*|%")

Stems = tuple[str, ...]


class Role(StrEnum):
    """What a word or a phrase does in an order. cues.toml has examples of most."""

    ITEM = auto()
    OPTION = auto()
    NUMBER = auto()
    PLACE = auto()  # "second"
    PARTY = auto()  # "the three of us"
    COMMA = auto()
    STOP = auto()
    ARTICLE = auto()
    DEFINITE = auto()
    POINTING = auto()
    PRONOUN = auto()
    EVERY = auto()
    ONE = auto()
    OTHER = auto()
    SAME = auto()
    ANOTHER = auto()
    MORE = auto()
    FEWER = auto()
    ONLY = auto()
    WITH = auto()
    AND = auto()
    OR = auto()
    ALSO = auto()
    TO = auto()
    ON = auto()
    NO = auto()
    NOT = auto()
    WITHOUT = auto()
    KEEP = auto()
    TAKING = auto()
    OFF = auto()
    EXTRA = auto()
    LIGHT = auto()
    EASY = auto()
    APART = auto()
    PLAIN = auto()
    PLAIN_DRINK = auto()
    SORRY = auto()
    MEANT = auto()
    CHANGE = auto()
    SUBSTITUTE = auto()
    BECOMES = auto()
    INSTEAD = auto()
    INSTEAD_OF = auto()
    UNDO = auto()
    INTENDED = auto()
    SOFT = auto()
    VESSEL = auto()
    MEASURE = auto()
    UNIT = auto()
    UNKNOWN = auto()
    IDLE = auto()


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """The same for a singular and its plural, and often no word: "cookie" gives "cooky"."""
    word = unaccented(word.lower()).replace("%", "percent")
    if len(word) > 5:  # "latte's", but not "it's" or "let's"
        word = re.sub(r"(?<!that)(?<!what)(?<!here)'s$", "s", word)
    if len(word) > 3 and "'" not in word and word not in ("this", "ones", "does", "plus"):
        word = re.sub(r"(?<=ch|sh|ss)es$|(?<=[xo])es$|(?<!s)s$", "", word)
        word = re.sub(r"ie$", "y", re.sub(r"(?<=ch|ss)e$", "", word))
    return str(_DATA["spellings"].get(word, word))


@lru_cache(maxsize=8192)
def stems(text: str) -> Stems:
    return tuple(map(stem, WORD.findall(normalise(text))))


def _phrases(listed: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in listed.split(",")]


def _spelled(listed: str) -> list[Stems]:
    return [tuple(map(stem, WORD.findall(phrase))) for phrase in _phrases(listed)]


ROLES: dict[Stems, tuple[Role, int]] = {
    **{key: (Role(role), 0) for role, listed in _DATA["roles"].items() for key in _spelled(listed)},
    **{_spelled(word)[0]: (Role.PLACE, place) for word, place in _DATA["places"].items()},
    **{_spelled(words)[0]: (Role.NUMBER, count) for words, count in _DATA["numbers"].items()},
}
# A short form of a name goes before these, and after any other cue.
WEAK = (None, Role.MEASURE, Role.VESSEL, Role.PLAIN_DRINK, Role.UNKNOWN)
SOUND_ALIKE: dict[str, int] = _DATA["sound_alike"]
SIZES: dict[str, list[str]] = {size: _phrases(short) for size, short in _DATA["sizes"].items()}
ADJECTIVES = frozenset(_phrases(_DATA["lists"]["adjectives"]))
DRINKS = tuple(_phrases(_DATA["lists"]["drinks"]))
WHOLES = tuple(_phrases(_DATA["lists"]["wholes"]))
LISTENED_FOR = tuple(_phrases(_DATA["lists"]["listened_for"]))
DIETS = tuple(_phrases(_DATA["lists"]["diets"]))
OF_ITEMS_TOO = tuple(_phrases(_DATA["lists"]["of_items_too"]))
SECOND_SHOT = tuple(_phrases(_DATA["lists"]["second_shot"]))
FOODS = frozenset(_spelled(_DATA["lists"]["foods"]))
KINDS: dict[str, list[Stems]] = {kind: _spelled(own) for kind, own in _DATA["kinds"].items()}
CONDITIONS: dict[str, str] = _DATA["conditions"]
ALLERGENS: dict[str, list[Stems]] = {
    family: _spelled(listed) for family, listed in _DATA["allergens"].items()
}
RULED_OUT: dict[str, list[str]] = {
    diet: _phrases(listed) for diet, listed in _DATA["ruled_out"].items()
}


def holds(text: Stems, phrase: Stems) -> bool:
    return bool(phrase) and f" {' '.join(phrase)} " in f" {' '.join(text)} "


def same_service(choice: str, choices: Collection[str]) -> list[str]:
    """The other words for "eat in" or "take away", unless one of them is a choice of its own."""
    for names in map(_phrases, _DATA["services"].values()):
        if [own for own in choices if own.lower().replace("-", " ") in names] == [choice]:
            return names
    return []
