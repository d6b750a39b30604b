"""The people whom an operator lists, to be found by all or part of their names."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from appliance.language.en.values.lexicon import letters
from appliance.language.en.values.name_sounds import sound_keys, sound_the_same
from appliance.language.en.values.name_words import TITLES

_SAME_TITLE = {"doctor": "dr", "professor": "prof", "mister": "mr"}


@dataclass(frozen=True)
class _Name:
    title: str
    parts: tuple[str, ...]

    @classmethod
    def of(cls, written: str) -> "_Name":
        surname, _, rest = re.sub(r"\(.*?\)", " ", written).partition(",")
        if re.fullmatch(r"\W*(?:[JS]r|Ph\.?D|M\.?D|I+)\W*", rest):
            rest = ""
        ordered = f"{rest} {surname}" if " " not in surname.strip() else surname  # "Byron, Ada"
        words = list(filter(None, map(letters, re.split(r"[\s.-]+", ordered))))
        titles = [_SAME_TITLE.get(word, word) for word in words if word in TITLES]
        return cls("".join(titles[:1]), tuple(word for word in words if word not in TITLES))


class Directory:
    def __init__(self, people: Mapping[str, Sequence[str]]) -> None:
        """`people` gives each name with its synonyms. One of a single word may be a first name."""
        self._names: dict[str, list[_Name]] = {}
        self._index: dict[str, dict[str, None]] = defaultdict(dict)
        for person, synonyms in people.items():
            name, others = _Name.of(person), [_Name.of(synonym) for synonym in synonyms]
            nicknames = [other.parts + name.parts[1:] for other in others if len(other.parts) == 1]
            self._names[person] = [name, *others, *(_Name(name.title, n) for n in nicknames)]
            wordings = [name.parts, *(other.parts for other in others)]
            for word in {word for parts in wordings for word in (*parts, "".join(parts))}:
                for key in sound_keys(word):
                    self._index[key][person] = None
        self.words = frozenset(p for names in self._names.values() for p in names[0].parts)

    def find(self, heard: str) -> list[str]:
        """Everybody whose name no word of `heard` contradicts."""
        if heard in self._names:
            return [heard]
        said = _Name.of(heard)
        keys = [key for word in (*said.parts, "".join(said.parts)) for key in sound_keys(word)]
        near = sorted({person for key in keys for person in self._index.get(key, ())})
        fitting = [p for p in near if any(_fits(said.parts, n.parts) for n in self._names[p])]
        titled = [p for p in fitting if said.title and self._names[p][0].title == said.title]
        exact = [p for p in fitting if "".join(self._names[p][0].parts) == "".join(said.parts)]
        return exact or titled or fitting

    def is_first_name(self, heard: str, person: str) -> bool:
        return _fits(_Name.of(heard).parts, self._names[person][0].parts[:1])


def is_partial(heard: str) -> bool:
    """A first name or a surname alone, with or without a title."""
    return len(_Name.of(heard).parts) == 1


def short_names(name: str) -> list[str]:
    """What else Dr Ada Byron may be called: Dr Byron, Ada Byron, Ada or Byron."""
    parts = name.replace(".", " ").replace(",", " ").split()
    if len(parts) > 2 and parts[0].lower() in TITLES:
        return [f"{parts[0]} {parts[-1]}", " ".join(parts[1:]), *short_names(" ".join(parts[1:]))]
    return [part for part in parts if len(part) > 2 and part.lower() not in TITLES]


def _fits(said: tuple[str, ...], listed: tuple[str, ...]) -> bool:
    if not said or not listed:
        return False
    if "".join(said) == "".join(listed) or _in_order(said, listed):
        return True
    has_middle_name = len(said) == 3 and len(listed) == 2
    return has_middle_name and _in_order(said[::2], listed)


def _in_order(said: tuple[str, ...], listed: tuple[str, ...]) -> bool:
    """Listed words may be left out, and a word may be heard as two: "Mac Donald"."""
    if not said or not listed:
        return not said
    initial = len(said) > 1 and said[0] == listed[0][0]
    for heard, own in ((1, 1), (2, 1), (1, 2)):
        same = sound_the_same("".join(said[:heard]), "".join(listed[:own]))
        if (same or (initial and heard == own)) and _in_order(said[heard:], listed[own:]):
            return True
    return _in_order(said, listed[1:])
