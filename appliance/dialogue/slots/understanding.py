"""What a sentence says about each slot of a form, once its denials and second thoughts are in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from appliance.dialogue.english.text import Value, content_words, search, words
from appliance.dialogue.slots.figures import assign_figures
from appliance.dialogue.slots.mentions import CORRECTING, Context, Mention, Scanner, names_of
from appliance.settings.forms import Slot

_SMALL = (
    r"(?: (?:on|at|for|the|a|an|any|it|that|in|do|make|want|need|have|come|under|with|my|say|"
    r"mean))*"
)
_DENIED = (
    r"\b(not|instead of|rather than|without|can't|cannot|don't|didn't|isn't|hold|skip|remove|"
    rf"drop|forget|leave out|take (?:out|off)|except|cancel){_SMALL} $"
)
_DENIED_AFTER = r"^ (?:is wrong|is no good|(?:doesn't|won't) (?:work|do)|isn't (?:right|good))"


@dataclass(frozen=True)
class Given:
    slot: Slot
    options: tuple[Value, ...]  # none if what was said is impossible, or was only denied
    denied: tuple[Value, ...] = ()
    impossible: bool = False
    amends: str = ""  # digits that these replace the end of


@dataclass(frozen=True)
class Understanding:
    given: tuple[Given, ...]
    unplaced: tuple[tuple[str, tuple[Slot, ...]], ...]  # words that would fit several slots
    named: tuple[Slot, ...]  # spoken of with no value: "the time is wrong"
    rest: tuple[str, ...]  # the telling words that gave nothing
    correcting: bool

    @property
    def has_values(self) -> bool:
        return bool(self.given or self.unplaced)


def understand(text: str, context: Context) -> Understanding:
    scanner = Scanner(text, context)
    scanner.scan()
    assign_figures(scanner)
    mentions = sorted(scanner.mentions, key=lambda mention: mention.found.start)
    given = []
    for slot in context.form.slots:
        if own := [mention for mention in mentions if mention.slots == (slot,)]:
            given.append(_settle(slot, own, scanner))
    unplaced = [
        (scanner.sentence[mention.found.start : mention.found.end], mention.slots)
        for mention in mentions
        if len(mention.slots) > 1
    ]
    rest, named = scanner.rest, []
    for slot in context.form.slots:
        if search(names_of(slot), scanner.rest) and all(slot != g.slot for g in given):
            named.append(slot)
        rest = re.sub(names_of(slot), " ", rest, flags=re.IGNORECASE)
    return Understanding(
        tuple(given),
        tuple(unplaced[-1:]),
        tuple(named),
        tuple(content_words(rest)),
        scanner.correcting,
    )


def _settle(slot: Slot, mentions: Sequence[Mention], scanner: Scanner) -> Given:
    denials = [mention for mention in mentions if _is_denied(slot, mention, scanner)]
    denied = tuple(option for mention in denials for option in mention.found.options)
    standing = [mention.found for mention in mentions if mention not in denials]
    if not standing:
        return Given(slot, (False,)) if slot.type == "yes/no" else Given(slot, (), denied)
    options, amends = standing[0].options, ""
    for earlier, found in pairwise(standing):
        gap = scanner.rest[earlier.end : found.start]
        if search(CORRECTING, gap) or (search(r"\bto\b", gap) and scanner.correcting):
            amends = str(options[0]) if slot.type == "digits" else ""
            options = found.options
        elif slot.type == "digits":
            options = (_continued(str(options[0]), str(found.options[0])),)
        else:
            agreed = tuple(option for option in options if option in found.options)
            options = agreed or (*options, *found.options)
    return Given(slot, options, denied, not options, amends)


def _continued(first: str, second: str) -> str:
    return first if first == second and len(first) > 4 else first + second


def _is_denied(slot: Slot, mention: Mention, scanner: Scanner) -> bool:
    before, after = scanner.rest[: mention.found.start], scanner.rest[mention.found.end :]
    denial = search(_DENIED, before)
    # In a form that cancels things, "cancel the tea timer" gives the name.
    requests = {word for wording in scanner.context.form.ask for word in words(wording)[:1]}
    if denial and denial[1].lower() not in requests and not search(r"\bwhy not\b", before):
        return True
    if search(_DENIED_AFTER, after):
        return True
    if not search(r"\bno $", before) or slot.type not in ("choice", "yes/no"):
        return False
    # With its comma lost, "no, large" corrects a size, but "no milk" still declines the milk.
    current = scanner.context.values.get(slot.name)
    same = current is None or set(words(str(mention.found.options[0]))) <= set(words(str(current)))
    return slot.type == "yes/no" or (not slot.required and (bool(slot.amounts) or same))
