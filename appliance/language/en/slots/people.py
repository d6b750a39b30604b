"""Finds the names of slots that have a list of people.

A first name or a surname alone is passed on as it was said, since it may complete one from the
turn before. `Directory.find` tells whom it means.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from appliance.language.en.slots.mentions import Scanner, around
from appliance.language.en.text import FUNCTION_WORDS, Found, scan, search
from appliance.language.en.values.directory import Directory, is_partial
from appliance.language.en.values.lexicon import Kind, letters, lexicon
from appliance.language.en.values.name_cues import SPEAKER_CUE
from appliance.language.en.values.name_words import CLOSES, WORD, is_only_words, name_at
from appliance.language.en.values.names import find_names
from appliance.settings.forms import Slot

_VISITED = r"\b(?:see|seeing|meet|meeting|visit|visiting|(?:meeting|appointment) with|here for) $"


def take_people(scanner: Scanner) -> None:
    menus = scanner.context.menus
    slots = [slot for slot in scanner.context.slots("name") if slot.name in menus]
    # Of two slots with the same people, the one that was asked for chooses first.
    for slot in sorted(slots, key=lambda slot: not scanner.is_asked(slot)):
        people = menus[slot.name].people
        for heard in _stretches(scanner, slot):
            if not _is_for_another_slot(scanner, heard, slot):
                scanner.take(_as_listed(heard, scanner.rest, people), [slot])


def _as_listed(heard: Found, text: str, people: Directory) -> Found:
    said, written = str(heard.options[0]), text[heard.start : heard.end]
    fitting = people.find(said)
    if not fitting and re.fullmatch(r"\w+, \w+", written):  # "Byron, Ada"
        fitting = people.find(written)
    return Found(heard.start, heard.end, (said,) if fitting and is_partial(said) else (*fitting,))


def _stretches(scanner: Scanner, slot: Slot) -> list[Found]:
    """The words that are given as somebody's name, whether or not it is listed."""
    text, menu = scanner.rest, scanner.context.menus[slot.name]
    rivals = [*_phrases(scanner, slot), *_spoken_of(scanner, slot)]
    if scanner.is_asked(slot) or len(scanner.context.slots("name")) == 1:
        for found in find_names(text, scanner.is_asked(slot)):
            said = str(found.options[0]) if found.options else text[found.start : found.end]
            if found.options or " " in said or menu.people.find(said):
                rivals.append(replace(found, options=(said,)))
    kept: list[Found] = []
    for found in sorted(rivals, key=lambda found: found.start - found.end):
        if not any(other.start < found.end and found.start < other.end for other in kept):
            kept.append(found)
    return kept


def _phrases(scanner: Scanner, slot: Slot) -> Iterator[Found]:
    """Whole entries and synonyms, which need not look like names: "the front desk"."""
    for hit in scanner.context.menus[slot.name].book.hits(scanner.rest, 1.0):
        said = scanner.rest[hit.start : hit.end]
        if said.lower() not in FUNCTION_WORDS:
            yield Found(hit.start, hit.end, hit.values if len(hit.values) == 1 else (said,))


def _spoken_of(scanner: Scanner, slot: Slot) -> Iterator[Found]:
    text, people = scanner.rest, scanner.context.menus[slot.name].people
    cued = {m.end() for left, _ in map(around, slot.cues) if left for m in scan(left, text)}
    end = 0
    for word in re.finditer(WORD, text):
        name = name_at(text, word.start(), people.words) if word.start() >= end else None
        if not name:
            continue
        said = str(name.options[0]) if name.options else text[name.start : name.end]
        pointed = name.start in cued or search(_VISITED, text[: name.start])
        if _names_somebody(said, name, text, bool(pointed), people):
            end = name.end
            yield replace(name, options=(said,))


def _names_somebody(said: str, name: Found, text: str, pointed: bool, people: Directory) -> bool:
    capital = name.start > 0 and text[name.start].isupper() and not text.isupper()
    if is_only_words(said):
        plausible = name.options and (" " in said or search(CLOSES, text[name.end :]))
        listed = name.options and " " in said and people.find(said)
        return bool(listed or (pointed and (capital or plausible)))
    if pointed or not name.options:
        return pointed
    known = [part for part in said.split() if lexicon().kind(part) >= Kind.UNKNOWN]
    return any(letters(part) in people.words for part in said.split()) or any(
        map(people.find, known)
    )


def _is_for_another_slot(scanner: Scanner, heard: Found, slot: Slot) -> bool:
    """Asked for their own name, Pat Patel has not come to see Raj Patel."""
    others = [other for other in scanner.context.slots("name") if other != slot]
    before = scanner.rest[: heard.start]
    if not others or scanner.is_cued(slot, heard):
        return False
    if any(scanner.is_cued(other, heard) for other in others):
        return True
    if search(_VISITED, before):
        return False
    introduced = search(rf"{SPEAKER_CUE}$", before) or search(
        r"^,? (?:here|speaking|to see)\b", scanner.rest[heard.end :]
    )
    if introduced and any(other.name not in scanner.context.menus for other in others):
        return True
    if scanner.correcting:
        return not scanner.is_asked(slot) and _mends_another(scanner, heard, slot, others)
    return scanner.is_asked(*others)


def _mends_another(scanner: Scanner, heard: Found, slot: Slot, others: list[Slot]) -> bool:
    """A correction that names nobody on the list is for the name that was just given or asked."""
    latest = scanner.is_asked(*others) or any(o.name in scanner.context.recent for o in others)
    return latest and not scanner.context.menus[slot.name].people.find(str(heard.options[0]))
