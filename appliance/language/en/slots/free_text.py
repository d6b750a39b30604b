"""Finds names and free text, which no list or pattern bounds."""

import re
from dataclasses import replace

from rapidfuzz import fuzz

from appliance.language.en.slots.mentions import Scanner, around, names_of
from appliance.language.en.text import (
    FUNCTION_WORDS,
    Found,
    content_words,
    first_words,
    search,
)
from appliance.language.en.values.names import find_names
from appliance.settings.forms import Form, Slot


def take_cued_texts(scanner: Scanner) -> None:
    for slot in scanner.context.slots("text", "name"):
        for left, right in map(around, () if slot.name in scanner.context.menus else slot.cues):
            value = r"([\w'][^#.?!]*)" if left else r"\b([\w']+(?: [\w']+)?)"
            match = search(left + value + right, scanner.rest)
            if match and (found := _trimmed(match, scanner.context.form, short=not left)):
                scanner.take(found, [slot])
                break


def take_names(scanner: Scanner) -> None:
    context = scanner.context
    slots = [slot for slot in context.slots("name") if slot.name not in context.menus]
    for slot in context.slots("name"):
        if slot not in slots and (not slots or slot.name == context.asked):
            _take_spelled_from_list(scanner, slot)
        if slot not in slots:
            _take_unlisted(scanner, slot)
    if not slots or any(mention.slots[0] in slots for mention in scanner.mentions):
        return
    just_given = scanner.correcting and any(context.recent == (slot.name,) for slot in slots)
    short = len(content_words(scanner.rest)) <= 4
    asked = any(slot.name == context.asked for slot in slots) or (just_given and short)
    # "Actually, Thursday suits" answers another question, and names nobody.
    others = [slot for slot in context.form.slots if slot.type != "name"]
    elsewhere = scanner.mentions or any(search(names_of(slot), scanner.rest) for slot in others)
    remakes = search(r"\b(?:make (?:it|that)|meant)\b(?-i:(?! [A-Z]))", scanner.rest)
    asked = asked and not (remakes or (scanner.correcting and elsewhere))
    current = str(context.values.get(slots[0].name, "")) if len(slots) == 1 else ""
    founds = find_names(scanner.rest, asked, current)
    scanner.take_all([_within(found, current) for found in founds], slots)


def _take_spelled_from_list(scanner: Scanner, slot: Slot) -> None:
    if any(slot in mention.slots for mention in scanner.mentions):
        return
    for found in list(find_names(scanner.rest, slot.name == scanner.context.asked)):
        if hits := scanner.context.menus[slot.name].book.hits(str(found.options[0])):
            best = max(hits, key=lambda hit: hit.weight)
            scanner.take(replace(found, options=best.values), [slot])


def _take_unlisted(scanner: Scanner, slot: Slot) -> None:
    """A name that a cue points to, but which is not on the list, is to be refused."""
    if any(slot in mention.slots for mention in scanner.mentions):
        return
    for left, right in map(around, slot.cues):
        if match := search(rf"{left}((?-i:[A-Z][a-z]+(?: [A-Z][a-z]+)+)){right}", scanner.rest):
            scanner.take(Found(*match.span(1), ()), [slot])
            return


def _trimmed(match: re.Match[str], form: Form, short: bool) -> Found | None:
    """Free text, without the small words at its edges or the request that it follows."""
    tokens = list(re.finditer(r"[\w']+", match[1]))
    requests = first_words(form.ask) if short else set()
    dull = FUNCTION_WORDS | requests | ({"another", "new"} if short else set())
    while tokens and tokens[-1][0].lower() in dull:
        if short:
            return None
        tokens.pop()
    while tokens and tokens[0][0].lower() in (dull if short else ("the", "my", "a")):
        tokens.pop(0)
    if not tokens:
        return None
    start, end = match.start(1) + tokens[0].start(), match.start(1) + tokens[-1].end()
    return Found(start, end, (match.string[start:end],))


def _within(found: Found, current: str) -> Found:
    """After "John Smith", "no, Smyth" corrects the surname and keeps the rest."""
    word, parts = str(found.options[0]), current.split()
    if " " in word or len(parts) < 2:
        return found
    like = max(parts, key=lambda part: fuzz.ratio(part, word))
    if fuzz.ratio(like, word) < 70:
        return found
    return replace(found, options=(" ".join(word if part == like else part for part in parts),))
