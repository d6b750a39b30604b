"""Finds the values of slots that have a list of them."""

import re

from appliance.language.en.slots.mentions import Scanner
from appliance.language.en.text import (
    FUNCTION_WORDS,
    Found,
    blank_all,
    content_words,
    normalise,
    search,
    words,
)
from appliance.language.en.values import sounds
from appliance.language.en.values.dates import find_dates
from appliance.settings.forms import Slot

_NO_KIND = frozenset("add extra more less little bit lot lots plenty plain normal regular".split())  # noqa: SIM905


def take_listed(
    scanner: Scanner, least: float, mistakable: bool = False, only: str | None = None
) -> None:
    """Where choices overlap the longest wins, so "medium roast" is not the size "medium"."""
    hits = [
        (hit, scanner.context.form.slot(name))
        for name, menu in scanner.context.menus.items()
        if only in (None, name) and scanner.context.form.slot(name).type != "name"
        for hit in menu.book.hits(scanner.rest, 1 if scanner.context.exactly else least)
    ]
    hits = [(hit, slot) for hit, slot in hits if not _is_own_name(scanner, hit, slot)]
    if scanner.context.exactly:  # "in" may answer "eat in or out?", and is no value otherwise
        hits = [
            (hit, slot)
            for hit, slot in hits
            if scanner.rest[hit.start : hit.end].lower() not in FUNCTION_WORDS
        ]
    if mistakable:
        hits = [(hit, slot) for hit, slot in hits if _holds_other_value(scanner, hit)]
    chosen: list[tuple[Found, list[Slot]]] = []
    for hit, slot in sorted(hits, key=lambda pair: -pair[0].weight):
        found = Found(hit.start, hit.end, hit.values)
        rival = next((c for c in chosen if c[0].start < hit.end and hit.start < c[0].end), None)
        if rival is None:
            chosen.append((found, [slot]))
        elif rival[0] == found:
            rival[1].append(slot)
    scanner.rest = blank_all(scanner.rest, (found for found, _ in chosen))
    for group in {tuple(slot.name for slot in slots): slots for _, slots in chosen}.values():
        founds = [_measured(scanner, f, group[0]) for f, slots in chosen if slots == group]
        scanner.take_all([_unless_unlisted(scanner, found, group[0]) for found in founds], group)


def _is_own_name(scanner: Scanner, hit: sounds.Hit, slot: Slot) -> bool:
    """Asked for their name, Lottie orders no latte."""
    naming = scanner.is_asked(*scanner.context.slots("name"))
    meant = scanner.correcting or scanner.is_cued(slot, Found(hit.start, hit.end, ()))
    return naming and not meant and hit.likeness < 1


def _unless_unlisted(scanner: Scanner, found: Found, slot: Slot) -> Found:
    """Where milk and soy milk are both listed, "with oat milk" is neither."""
    kind = search(r"\b(?:with|and|of|some|to|it) ([a-z]+) $", scanner.rest[: found.start])
    if not kind or kind[1].lower() in FUNCTION_WORDS | _NO_KIND or slot.required:
        return found
    plain = scanner.sentence[found.start : found.end].lower()
    has_kinds = any(v.endswith(f" {plain}") for v in scanner.context.menus[slot.name].values)
    return Found(kind.start(1), found.end, ()) if has_kinds else found


def take_short_for_listed(scanner: Scanner) -> None:
    """After "soy milk", "no, almond" is almond milk."""
    for slot in scanner.context.slots("choice") if scanner.correcting else ():
        held = words(str(scanner.context.values.get(slot.name, "")))[-1:]
        for value in scanner.context.menus[slot.name].values:
            *kind, head = words(normalise(value)) or [""]
            short = rf"\b{re.escape(' '.join(kind))}\b(?! [a-z]{{4}})"
            telling = kind and kind[0].isalpha() and content_words(" ".join(kind))
            if telling and [head] == held and (match := search(short, scanner.rest)):
                scanner.take(Found(*match.span(), (value,)), [slot])


def _holds_other_value(scanner: Scanner, hit: sounds.Hit) -> bool:
    """Whether part of a choice would pass for a date or a number: "Sunday roast"."""
    phrase = scanner.rest[hit.start : hit.end]
    dated = any(find_dates(phrase, scanner.context.now.date()))
    return " " in phrase and (dated or bool(re.search(r"\d", phrase)))


def _measured(scanner: Scanner, found: Found, slot: Slot) -> Found:
    before = scanner.rest[: found.start].rstrip(" ,")
    amounts = scanner.context.menus[slot.name].amounts.hits(before, sounds.ALIKE_WHEN_ASKED)
    adjacent = [hit for hit in amounts if hit.end == len(before)]
    if not adjacent:
        return found
    amount = max(adjacent, key=lambda hit: hit.weight)
    options = tuple(f"{amount.values[0]} {option}" for option in found.options)
    return Found(amount.start, found.end, options)
