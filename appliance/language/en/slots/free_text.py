"""Finds names and free text, which no list or pattern bounds."""

import re
from dataclasses import replace

from rapidfuzz import fuzz

from appliance.language.en.slots.mentions import Scanner, around, names_of
from appliance.language.en.text import (
    FUNCTION_WORDS,
    Found,
    blank,
    content_words,
    first_words,
    scan,
    search,
)
from appliance.language.en.values.name_cues import after_cue
from appliance.language.en.values.name_words import MONTH_NAMES, name_at
from appliance.language.en.values.names import find_names
from appliance.language.en.values.spelling import find_hints, find_spellings
from appliance.settings.forms import Form, Slot

# "The password is wrong" gives no new one.
_A_VERDICT = r"^(?:not |still |all )?(?:wrong|right|(?:in)?correct|fine|ok(?:ay)?|it|that)\W*$"


def take_cued_texts(scanner: Scanner) -> None:
    for slot in scanner.context.slots("text"):
        for left, right in map(around, slot.cues):
            value = r"([\w'][^#.?!]*)" if left else r"\b([\w']+(?: [\w']+)?)"
            match = search(left + value + right, scanner.rest)
            if match and search(_A_VERDICT, match[1]):
                continue
            if match and (found := _trimmed(match, scanner.context.form, short=not left)):
                scanner.take(found, [slot])
                break


def has_mistakable_name(scanner: Scanner) -> bool:
    """Whether a name may pass for a date or a number: "April May", "W 00 D", "with 2 L's"."""
    text = scanner.rest
    if not scanner.context.slots("name"):
        return False
    if any(find_hints(text)) or any(find_spellings(text, expected=False)):
        return True
    asked = scanner.is_asked(*scanner.context.slots("name"))
    short = search(r"\b(?:sun|jan|mar) ", text)
    if asked and short and (name := name_at(text, short.start())) and name.end > short.end():
        return bool(name.options)
    for month in scan(rf"\b(?:{'|'.join(MONTH_NAMES)})\b", text):
        cued = search(r"\b(?:is|i'm|am|under|see|with|mrs?|ms|miss|dr)\.? $", text[: month.start()])
        name = name_at(text, month.start())
        whole = name and name.options and " " in str(name.options[0])
        follows = re.search(r"\w [A-Z]\w+ $", text[: month.start()])
        if name and (asked or cued or whole or follows):
            return True
    return False


def take_names(scanner: Scanner) -> None:
    context = scanner.context
    free = [slot for slot in context.slots("name") if slot.name not in context.menus]
    for slot in free:
        if not _is_given(scanner, slot) and (found := _cued_name(scanner, slot)):
            scanner.take(found, [slot])
    if not (slots := [slot for slot in free if not _is_given(scanner, slot)]):
        return
    current = str(context.values.get(slots[0].name, "")) if len(free) == 1 else ""
    own = len(context.slots("name")) > 1
    asked = scanner.is_asked(*slots)
    founds = list(find_names(scanner.rest, asked or _corrects_name(scanner, slots), current, own))
    if scanner.mentions or (scanner.correcting and not asked):
        # The turn is about something else, so a doubtful word is not worth a question.
        founds = [f for f in founds if f.options or search(r"\bname\b", scanner.rest[: f.start])]
    scanner.take_all([_within(found, current) for found in founds], slots)


def _is_given(scanner: Scanner, slot: Slot) -> bool:
    return any(slot in mention.slots for mention in scanner.mentions)


def _corrects_name(scanner: Scanner, slots: list[Slot]) -> bool:
    """Straight after the name, "no, Wood" is another try at it, unlike "no, Thursday suits"."""
    context = scanner.context
    just_given = scanner.correcting and any(context.recent == (slot.name,) for slot in slots)
    others = [slot for slot in context.form.slots if slot.type != "name"]
    elsewhere = scanner.mentions or any(search(names_of(slot), scanner.rest) for slot in others)
    return just_given and not elsewhere and len(content_words(scanner.rest)) <= 4


def _cued_name(scanner: Scanner, slot: Slot) -> Found | None:
    text = scanner.rest
    for left, right in map(around, slot.cues):
        for cue in scan(left or r"(?<![\w'])(?=\w)", text):
            name = after_cue(text, cue.end())
            if name and search(f"^{right}", text[name.end :]):
                # What follows may spell it.
                spelled = next(find_names(blank(text, 0, name.start), asked=True), name)
                return spelled if spelled.start == name.start and spelled.end > name.end else name
    return None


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
    word, parts = "".join(map(str, found.options)), current.split()
    if " " in word or len(parts) < 2:
        return found
    like = max(parts, key=lambda part: fuzz.ratio(part, word))
    if fuzz.ratio(like, word) < 70:
        return found
    return replace(found, options=(" ".join(word if part == like else part for part in parts),))
