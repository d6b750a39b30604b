"""What a sentence says about each slot of a form, once its denials and second thoughts are in."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from appliance.language.en.phrases import ALTERING_A_CHOICE
from appliance.language.en.slots.leftovers import leftovers
from appliance.language.en.slots.mentions import CORRECTING, Context, Mention, Scanner, names_of
from appliance.language.en.slots.scanning import scan_values
from appliance.language.en.text import Value, blank, content_words, first_words, search, words
from appliance.settings.forms import Slot

_SMALL = (
    r"(?: (?:on|at|for|the|a|an|any|it|that|in|do|make|want|need|have|come|under|with|my|say|"
    r"mean|anything|containing))*"
)
_DENIED = (
    r"\b(not|instead of|rather than|without|can't|cannot|don't|didn't|isn't|hold|skip|remove|"
    r"nothing(?= with| containing)|"
    r"drop|forget|leave out|take (?:out|off)|except|cancel|other than|apart from|"
    rf"any(?:thing| \w+) but){_SMALL} $"
)
_DENIED_AFTER = (
    r"^ (?:is wrong|(?:is )?no good|(?:doesn't|won't) (?:work|do)|isn't (?:right|good)|"
    r"(?:well )?away\b|is out\b)|^'s (?:out|no good)\b"
)


@dataclass(frozen=True)
class Given:
    """What a sentence says about one slot."""

    slot: Slot
    options: tuple[Value, ...]  # none if what was said is impossible, or was only denied
    denied: tuple[Value, ...] = ()
    impossible: bool = False
    unclear: bool = False
    amends: str = ""  # digits that these replace the end of


@dataclass(frozen=True)
class Understanding:
    """The slot values in a sentence, and the words that were left over."""

    given: tuple[Given, ...]
    unplaced: tuple[tuple[str, tuple[Slot, ...]], ...]  # words that would fit several slots
    named: tuple[Slot, ...]  # spoken of with no value: "the time is wrong"
    rest: tuple[str, ...]  # the telling words that gave nothing
    correcting: bool
    several: Slot | None = None  # "two lattes", or "and a mocha too" after a latte
    leftovers: tuple[str, ...] = ()  # phrases that may bear on the values, and gave none
    unread: str = ""  # the normalised text, with its values blanked

    @property
    def has_values(self) -> bool:
        return bool(self.given or self.unplaced)


def understand(text: str, context: Context, known: Iterable[tuple[int, int]] = ()) -> Understanding:
    """`known` are stretches of the normalised text that have been read as something else."""
    scanner = Scanner(text, context)
    for start, end in known:
        scanner.skip(start, end)
    scan_values(scanner)
    other_kinds = _take_other_kinds(scanner)
    mentions = sorted(scanner.mentions, key=lambda mention: mention.found.start)
    given = []
    for slot in context.form.slots:
        if own := [mention for mention in mentions if mention.slots == (slot,)]:
            given.append(_with_hyphens(_settle(slot, own, scanner), text))
    unplaced = [
        (scanner.sentence[mention.found.start : mention.found.end], mention.slots)
        for mention in mentions
        if len(mention.slots) > 1
    ]
    rest, named = scanner.rest, []
    for slot in context.form.slots:
        if search(names_of(slot), scanner.rest) and all(slot != g.slot for g in given):
            named.append(slot)
        rest = re.sub(names_of(slot), " # ", rest, flags=re.IGNORECASE)
    return Understanding(
        tuple(given),
        tuple(unplaced[-1:]),
        tuple(named),
        tuple(content_words(rest)),
        scanner.correcting,
        next((m.slots[0] for m in mentions if _is_several(m, scanner)), None),
        (*other_kinds, *leftovers(rest, context.form)),
        scanner.rest,
    )


def _take_other_kinds(scanner: Scanner) -> list[str]:
    """ "Lactose-free milk" is not milk, and "extra large" is not large: they are left over."""
    others, form = [], scanner.context.form
    for mention in list(scanner.mentions):
        slot, found = mention.slots[0], mention.found
        kind = search(r"\b(?:[\w%]+ (?=free|fat))?([\w%]+) $", scanner.rest[: found.start])
        said = scanner.sentence[found.start : found.end]
        if slot.type != "choice" or not kind or not found.options:
            continue
        if slot.required and said.lower().removesuffix("s") in str(found.options[0]).lower():
            continue  # a half-caff latte is still a latte
        has_kinds = any(v.endswith(f" {said}") for v in scanner.context.menus[slot.name].values)
        altered = kind[1].lower() in ALTERING_A_CHOICE and "# free" not in scanner.rest
        if altered or (has_kinds and any(leftovers(kind[1], form))):
            others.append(kind[0] + said)
            scanner.mentions.remove(mention)
            scanner.rest = blank(scanner.rest, *kind.span())
    return others


def _is_several(mention: Mention, scanner: Scanner) -> bool:
    slot, found = mention.slots[0], mention.found
    if slot.type != "choice" or not slot.required or not found.options:
        return False
    before, said = scanner.rest[: found.start], scanner.sentence[found.start : found.end]
    if said.endswith("s") and not str(found.options[0]).endswith("s"):
        return bool(search(r"\b(?:[2-9]|\d\d) [# ]*$", before))
    adds = search(r"\b(?:(?:and|plus|also|add) (?:an?|1)|another) [# ]*$", before)
    adds = adds or search(r"\balso\b|\b(?:too|as well)\W*(?:please\W*)?$", scanner.rest)
    return bool(adds) and slot.name in scanner.context.values and not scanner.correcting


def _with_hyphens(given: Given, written: str) -> Given:
    """Parsing drops hyphens, which are part of a name."""
    if given.slot.type != "name" or given.slot.choices or given.slot.choices_file:
        return given
    names = [str(option) for option in given.options]
    for first, second in re.findall(r"(\w\w+)-(?=(\w\w+))", written):
        names = [re.sub(rf"(?i)\b({first}) ({second})\b", r"\1-\2", name) for name in names]
    return replace(given, options=tuple(names))


def _settle(slot: Slot, mentions: Sequence[Mention], scanner: Scanner) -> Given:
    denials = [mention for mention in mentions if _is_denied(slot, mention, scanner)]
    denied = tuple(option for mention in denials for option in mention.found.options)
    standing = [mention.found for mention in mentions if mention not in denials]
    if not standing:
        return Given(slot, (False,)) if slot.type == "yes/no" else Given(slot, (), denied)
    options, amends, unclear = standing[0].options, "", standing[0].unclear
    for earlier, found in pairwise(standing):
        gap = scanner.rest[earlier.end : found.start]
        if search(rf"{CORRECTING}|\bnow\b", gap) or (search(r"\bto\b", gap) and scanner.correcting):
            amends = str(options[0]) if slot.type == "digits" and options else ""
            options, unclear = found.options, found.unclear
        elif unclear or found.unclear:
            options, unclear = (), True
        elif slot.type == "digits" and search(r"\bext", gap):
            continue
        elif slot.type == "digits" and options and found.options and not search(r"\bor\b", gap):
            options = (_continued(str(options[0]), str(found.options[0])),)
        else:
            agreed = tuple(option for option in options if option in found.options)
            options = agreed or (*options, *found.options)
    return Given(slot, options, denied, not (options or unclear), unclear, amends)


def _continued(first: str, second: str) -> str:
    return first if first == second and len(first) > 4 else first + second


def _is_denied(slot: Slot, mention: Mention, scanner: Scanner) -> bool:
    before, after = scanner.rest[: mention.found.start], scanner.rest[mention.found.end :]
    if not slot.required:  # "hold the whipped cream"
        before = re.sub(r"(?i)\b[a-z]{3,}ed $", "", before)
    # One denial covers a list: "no milk or sugar", "without milk and sugar".
    joint = "n?or|and" if search(r"\bwithout\b", before) else "n?or"
    before = re.sub(rf"(?i)(?:#+, )*#+,? (?:{joint}) $", "", before)
    denial = search(_DENIED, before)
    # In a form that cancels things, "cancel the tea timer" gives the name.
    requests = first_words(scanner.context.form.ask)
    if denial and denial[1].lower() not in requests and not search(r"\bwhy not\b", before):
        return True
    taken_out = search(r"\b(?:take|leave) (?:the |that |my )?$", before) and search(
        r"^ (?:out|off)\b", after
    )
    if taken_out or search(_DENIED_AFTER, after):
        return True
    if slot.type == "choice" and (search(r"^ free\b", after) or search(r"\b(?:0|sans) $", before)):
        return not slot.required  # "sugar-free", but "is the sauna free?"
    if not search(r"\bno $", before) or slot.type not in ("choice", "yes/no"):
        return False
    # With its comma lost, "no, large" corrects a size, but "no milk" still declines the milk.
    current = scanner.context.values.get(slot.name)
    said = {word for option in mention.found.options[:1] for word in words(str(option))}
    same = current is None or said <= set(words(str(current)))
    return slot.type == "yes/no" or (not slot.required and (bool(slot.amounts) or same))
