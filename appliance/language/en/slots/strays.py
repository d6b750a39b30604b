"""Gives back the times, days and counts that a sentence holds about something else."""

import re

from appliance.language.en.slots.mentions import CORRECTING, Mention, Scanner, names_of
from appliance.language.en.text import content_words, search
from appliance.settings.forms import Form

_BREAK = r"[,;?!]|\.(?!\d)|\b(?:and|but)\b(?! \d)"
_CONTACT = r"\b(?:call|ring|text|phone|reach|contact|message)"
_WHEN_TO_CALL = (
    rf"{_CONTACT}(?:ed|able)?(?: (?:me|us|back|only|just|any ?time|after|before|between|until|"
    r"till?|from|at|by|on|around|about|in|the|and|to|or|[\d:#]+|[ap]m))* $"
)
_BOUND = r"\b(?:after|before|until|till?|since|between(?: \S+ and)?) $"
_DAY_PARTS = {"morning", "afternoon", "evening", "night", "lunch", "dinner", "sharp", "ish"}
_DAY_PARTS |= {"sometime", "somewhere", "roughly"}
_OWN_SUBJECT = r"\b(?:my|our|his|her|the|i|we|he|she|they)\b"  # "my train leaves at 9 pm"
_WISH = (
    r"\b(?:(?:can|could|shall|may) (?:we|i|you)|(?:how|what) about|let's|prefer|want|like|so|"
    r"suits?|better|best|easier|fine|push|book|put|try|please|now|come|coming|arriv\w+|"
    r"available|possible|chance|space|(?:it|that|would|will|also) works?)\b"
)


def drop_strays(scanner: Scanner) -> None:
    for mention in [mention for mention in scanner.mentions if _is_stray(scanner, mention)]:
        scanner.give_back(mention)


def _is_stray(scanner: Scanner, mention: Mention) -> bool:
    context, found, slot = scanner.context, mention.found, mention.slots[0]
    if slot.type not in ("number", "time", "date") or scanner.is_asked(*mention.slots):
        return False
    if scanner.is_cued(slot, found):
        return False
    if search(_WHEN_TO_CALL, scanner.rest[: found.start]):
        return not search(_CONTACT, " ".join(context.form.ask))  # unless a call is what is booked
    filled = all(slot.name in context.values for slot in mention.slots)
    return filled and not _is_meant_as_change(scanner, mention)


def _is_meant_as_change(scanner: Scanner, mention: Mention) -> bool:
    found, slot = mention.found, mention.slots[0]
    before = re.split(_BREAK, scanner.rest[: found.start])[-1]
    clause = f"{before} {re.split(_BREAK, scanner.rest[found.end :])[0]}"
    reply = next((m for m in scanner.mentions if scanner.is_asked(*m.slots)), None)
    if reply and search(rf"{_BOUND}|\b(?:my|his|her|our|their) $", before):  # "it's her 30th"
        return False
    if scanner.correcting and not reply:
        return True
    if search(rf"{_WISH}|{names_of(slot)}", clause) or _corrects(scanner, mention, reply):
        return True
    if _speaks_of_form(clause, scanner.context.form):
        return True
    dated = scanner.rest[found.end :].startswith(" #")  # "eight tonight"
    bare = scanner.sentence[found.start : found.end].isdigit() and not dated
    if (slot.type == "number" and not bare) or (slot.type == "date" and not reply):
        return True  # "five people" and "Thursday" say for themselves what they are about
    dictating = reply and reply.slots[0].type == "digits"
    foreign = set(content_words(clause)) - _DAY_PARTS
    if foreign and (bare or dictating or search(_OWN_SUBJECT, before)):
        return False
    if search(rf"\b(?:at|for|on|around) $|{_BOUND}", before) or not scanner.context.asked:
        return True
    if reply:
        return not (bare or dictating)
    return not bare or len(mention.slots) > 1  # the visitor will be asked which slot it is for


def _speaks_of_form(clause: str, form: Form) -> bool:
    """Five letters are enough to find "reserve" in "reservation"."""
    own = {word[:5] for word in content_words(" ".join((form.name, *form.ask)))}
    return any(word[:5] in own or word[:4] in own for word in content_words(clause))


def _corrects(scanner: Scanner, mention: Mention, reply: Mention | None) -> bool:
    """The "sorry" of "sorry, it's 555 0142, I finish at five" belongs to the reply."""
    start = reply.found.end if reply and reply.found.end <= mention.found.start else 0
    return bool(search(CORRECTING, scanner.rest[start:]))
