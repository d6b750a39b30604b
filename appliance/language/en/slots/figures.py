"""Decides what a bare number is for: in "a table for 4 at 7", a party and a time."""

import re
from collections.abc import Sequence
from datetime import date

from appliance.language.en.slots.limits import in_range
from appliance.language.en.slots.mentions import CORRECTING, Scanner, names_of
from appliance.language.en.text import FUNCTION_WORDS, Found, Value, content_words, scan, search
from appliance.language.en.values.dates import find_dates
from appliance.language.en.values.digits import LABEL
from appliance.language.en.values.times import clock_readings, day_half
from appliance.settings.forms import Slot

_FIGURE = (
    r"(?<![\w:$/#])(?<!\d\.)(?:minus |(?<![\w-])-)?"
    r"(?:\d{1,3}(?:,\d{3})+|\d{1,7})(?:\.\d+| and a half)?(?![\w:/%])"
)
_LINK = (
    r"[ ,.?!-]*(?:(?:no|not|sorry|actually|wait|oops|um|uh|i mean|i meant|make (?:it|that)|or|"
    r"rather|maybe|but|instead of|rather than|to|and|just|it's|now|we're|down|up)[ ,.?!]+)*"
)
_MAY_FOLLOW = {"inside", "outside", "indoors", "outdoors", "together", "works", "sounds"}
_MAY_FOLLOW |= {"free", "available", "possible", "suits", "seems", "tops", "perhaps", "plus"}
_AGE = (
    r"\b(?:aged?|ages|turn(?:s|ing|ed)|(?:s?he|who|son|daughter|kids?|child(?:ren)?|baby|twins|"
    r"boys?|girls?|youngest|[eo]ldest)(?:'s| is| are| will be)|(?:is|are|#) (?:under|over))"
    r"(?: only| just| nearly| almost)? (?:\d+(?:,| and|, and) )*$"
)
_SAYS_MORE = (
    r"^ (?:is|are|will be|has|have|needs?|uses?|can't|don't|doesn't|might|may) "
    r"(?!(?:\w+ )?(?:fine|good|ok|okay|great|better|best|enough|perfect|ideal|right|correct|wrong|"
    r"coming|it|the|what)\b)"
)
_TONIGHT = r"^ (?:tonight|(?:this|tomorrow|\w+day) (?:morning|afternoon|evening|night))\b"


def assign_figures(scanner: Scanner) -> None:
    """The words beside a number decide first, then its neighbours, then what was asked."""
    takers = [
        slot
        for slot in scanner.context.form.slots
        if slot.type in ("number", "time")
        or (slot.type in ("date", "duration") and slot.name == scanner.context.asked)
    ]
    figures = [match for match in scan(_FIGURE, scanner.rest) if takers]
    for decide in (_by_name, _by_neighbour, _by_preposition, _by_neighbour, _by_context):
        for figure in list(figures):
            slots = [slot for slot in takers if _may_take(scanner, figure, slot)]
            if decide is not _by_name and _is_about_something_else(scanner, figure):
                continue
            linked = _by_neighbour(scanner, figure, slots) if decide is _by_context else []
            if chosen := linked or decide(scanner, figure, slots):
                scanner.take(_read(scanner, figure[0], chosen[0], *figure.span()), chosen)
                figures.remove(figure)


def _may_take(scanner: Scanner, figure: re.Match[str], slot: Slot) -> bool:
    """ "Three days" is no date and no party, and a stray "444" is not 4:44."""
    lasting = search(r"^ (?:minute|hour|day|night|week|month|year)s?\b", _sides(figure)[1])
    if lasting and (slot.type in ("date", "time") or "people" in slot.units):
        return False
    odd = slot.type == "time" and search(r"^\d{2,3}[1-46-9]$", figure[0])
    return not odd or slot.name == scanner.context.asked or bool(search(" at $", _sides(figure)[0]))


def _read(scanner: Scanner, figure: str, slot: Slot, start: int, end: int) -> Found:
    options: tuple[Value, ...] = ()
    if not search(r"\.|half", figure):
        number = int(figure.lower().replace("minus ", "-").replace(",", ""))
        options = _readings(scanner, number, slot)
    return Found(start, end, options)


def _readings(scanner: Scanner, number: int, slot: Slot) -> tuple[Value, ...]:
    if slot.type == "number":
        return (number,)
    if number < 0:
        return ()
    if slot.type == "duration":
        return (number * 60, number)
    if slot.type == "date":
        today: date = scanner.context.now.date()
        return next((found.options for found in find_dates(f"the {number}th", today)), ())
    hour, minute = divmod(number, 100) if number >= 100 else (number, 0)
    return clock_readings(hour, minute, day_half(scanner.sentence)) if minute < 60 else ()


def _sides(figure: re.Match[str]) -> tuple[str, str]:
    return figure.string[: figure.start()], figure.string[figure.end() :]


def _is_about_something_else(scanner: Scanner, figure: re.Match[str]) -> bool:
    """As in "two tables", "that one", "room 12" and "four, and one needs a ramp"."""
    before, after = _sides(figure)
    if figure[0] == "1" and _is_pronoun(before, after):
        return True
    first = not search(r"\d", scanner.sentence[: figure.start()])
    asked = [slot for slot in scanner.context.slots("number") if scanner.is_asked(slot)]
    own_question = first and asked and "people" not in asked[0].units  # "How old is she?"
    if not own_question and search(rf"{LABEL}|{_AGE}", before):
        return True
    if search(r"\b(?:for|at) $", before):
        return False
    if not first and not search(CORRECTING, before) and search(_SAYS_MORE, after):
        return True
    noun = search(r"^ ([a-z']+)", after)
    if not noun or noun[1].lower() in FUNCTION_WORDS | _MAY_FOLLOW or noun[1].endswith("ly"):
        return False
    # In a reply, only a plural shows that the number counts something else.
    replies = first and asked and figure[0] != "1"
    return not replies or bool(search(r"(?:s|^year|^month)$", noun[1]))


def _is_pronoun(before: str, after: str) -> bool:
    """The "one" of "a quiet one" and "if there's one going"."""
    described = search(r"\b(?:an?|the|this|that|my|our|another)(?: [a-z]+)? ([a-z]+) $", before)
    adjective = described and described[1].lower() not in FUNCTION_WORDS | {"plus", "past"}
    led = r"\b(?:the|(?<!make )that|this|which|any|no|every|\w+ing|big|small|quick|if there'?s) $"
    follows = search(r"^ (?:of|for|that|with|more|table|going|spare|#)", after)
    return bool(adjective or search(led, before) or follows)


def _by_name(scanner: Scanner, figure: re.Match[str], slots: Sequence[Slot]) -> list[Slot]:
    before, after = _sides(figure)
    place = Found(*figure.span(), ())
    link = r"(?: size| count)?(?: (?:is|to|of|was|from|should be|will be|is now))? $"
    return [
        slot
        for slot in slots
        if scanner.is_cued(slot, place)
        or search(names_of(slot) + link, before)
        or search(rf"^ (?:is the (?:number of )?)?(?:{names_of(slot)}|{_singular(slot)})", after)
    ][:1]


def _singular(slot: Slot) -> str:
    return "|".join(rf"{re.escape(u.removesuffix('s'))}\b" for u in (*slot.units, slot.spoken))


def _by_neighbour(scanner: Scanner, figure: re.Match[str], _: Sequence[Slot]) -> list[Slot]:
    """As in "two, no, three people" and "7 pm, sorry, 8"."""
    for mention in scanner.mentions:
        found = mention.found
        gap = scanner.rest[min(found.end, figure.end()) : max(found.start, figure.start())]
        after_denial = search(
            r"\bnot (?:at |for )?$", scanner.rest[: min(found.start, figure.start())]
        )
        linked = re.fullmatch(_LINK, gap, re.IGNORECASE) and (
            search("[a-z]|^ ?- ?$", gap) or after_denial
        )
        if _is_reply(scanner, figure) and not scanner.is_asked(*mention.slots):
            linked = linked and search(r"\b(?:no|not|or|to|sorry|mean)\b", gap)
        if linked and mention.slots[0].type in ("number", "time"):
            return list(mention.slots)
    return []


def _is_reply(scanner: Scanner, figure: re.Match[str]) -> bool:
    """The slot that was asked for has first claim: "four, but make it 8 pm"."""
    first = not content_words(scanner.sentence[: figure.start()])
    return first and scanner.is_asked(*scanner.context.slots("number"))


def _by_preposition(scanner: Scanner, figure: re.Match[str], slots: Sequence[Slot]) -> list[Slot]:
    context, (before, _) = scanner.context, _sides(figure)
    mentioned = [slot for mention in scanner.mentions for slot in mention.slots]
    times = [slot for slot in slots if slot.type == "time"]
    parties = [slot for slot in slots if "people" in slot.units]
    if search(r"\b(?:not|from|change|change the|instead of) $", before):
        return [slot for slot in slots if _holds(scanner, figure[0], slot)][:1]
    if search(r"\b(?:at|by|after|before|until|@)(?: about| around)? $", before):
        return _one_of(scanner, times)
    if search(r"\bfor(?: just| about| only| around)? $", before) and parties:
        counts = [s for s in slots if s.type == "number" and s not in (*parties, *mentioned)]
        if scanner.is_asked(*counts) and not scanner.correcting:
            return _one_of(scanner, counts)
        when = times and times[0].name == context.asked and parties[0].name in context.values
        taken = parties[0] in mentioned and not scanner.correcting
        late = search(r"^\d{3,4}$", figure[0]) and times
        return _one_of(scanner, times) if when or taken or late else parties[:1]
    if search(r"\baround $", before) and not any(p.name == context.asked for p in parties):
        return _one_of(scanner, times)
    untimed = not any(slot in mentioned for slot in times)
    if untimed and search(_TONIGHT, scanner.sentence[figure.end() :]):
        return _one_of(scanner, times)
    return []


def _one_of(scanner: Scanner, slots: list[Slot]) -> list[Slot]:
    asked = [slot for slot in slots if slot.name == scanner.context.asked]
    empty = [slot for slot in slots if slot.name not in scanner.context.values]
    return asked or empty[:1] or slots


def _holds(scanner: Scanner, figure: str, slot: Slot) -> bool:
    return scanner.context.values.get(slot.name) in _read(scanner, figure, slot, 0, 0).options


def _by_context(scanner: Scanner, figure: re.Match[str], slots: Sequence[Slot]) -> list[Slot]:
    context = scanner.context
    mentioned = [slot for mention in scanner.mentions for slot in mention.slots]
    for reply in (mention for mention in scanner.mentions if scanner.is_asked(*mention.slots)):
        if search(rf"^{re.escape(figure[0])}\b", scanner.sentence[reply.found.start :]):
            return list(reply.slots)  # said twice: "ten with the baby, so ten"
    free = [slot for slot in slots if slot not in mentioned]
    asked = [slot for slot in free if slot.name == context.asked]
    recent = [slot for slot in free if slot.name in context.recent]
    # "Two, no, three" corrects itself; "no, three" corrects the turn before.
    corrects_earlier = scanner.correcting and len(re.findall(r"\d+", scanner.sentence)) == 1
    if asked and not (corrects_earlier and recent):
        return asked
    possible = [
        slot
        for slot in free
        if any(
            in_range(slot, option, context.now.date())
            for option in _read(scanner, figure[0], slot, 0, 0).options
        )
    ]
    if scanner.correcting and mentioned:
        return []  # a correction changes what it names, and a stray number changes nothing else
    if corrects_earlier:
        filled = [slot for slot in possible if slot.name in context.values]
        return [s for s in recent if s in possible] or filled or possible or recent or free[:1]
    return [slot for slot in possible if slot.name not in context.values] or possible
