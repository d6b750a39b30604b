"""An order's read-back: the difference between what the visitor has heard and what now stands.

So a change is told alone, a read-back that was cut off goes on where it stopped, and a price that
changes in the table is heard before any yes can commit it.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from typing import cast

from appliance.dialogue.forms.filling import spoken_values
from appliance.dialogue.orders.allergies import clashes
from appliance.dialogue.orders.order import Line, Told, line_in_words, money, price_of, total_of
from appliance.dialogue.protocol import Played
from appliance.dialogue.state import Question, ReadBack
from appliance.dialogue.step_context import StepContext
from appliance.language.en.orders.describing import plural, sentence
from appliance.language.en.spoken import listed
from appliance.language.en.text import words
from appliance.settings.template import fill

_LINES, _TOTAL = "lines ", "total"
Family = tuple[tuple[str, int, str], ...]  # each line's item, quantity and description


def unheard(step: StepContext) -> list[Told]:
    told = [*_lines(step), *_slots(step), *_warnings(step), *_total(step)]
    return [part for part in told if step.order.heard.get(part.key) != part.value]


def _lines(step: StepContext) -> Iterator[Told]:
    families: dict[str, list[Line]] = {}
    for line in step.order.lines:
        families.setdefault(f"{_LINES}{line.family}", []).append(line)
    heard = {k: cast(Family, v) for k, v in step.order.heard.items() if k.startswith(_LINES)}
    wording = step.order_wording
    for key, old in heard.items():
        if key not in families:
            yield Told(key, None, fill(wording.removed, line=_said(old)))
    # Until a total or a question has been heard, the lines are still being read for the first time.
    first = _TOTAL not in step.order.heard or not heard
    for key, lines in families.items():
        new = tuple((x.item, x.quantity, line_in_words(step.menu, x)) for x in lines)
        if key not in heard:
            text = f"{sentence(_said(new))}." if first else fill(wording.added, line=_said(new))
        elif _only_recounted(step, heard[key], lines):
            text = fill(wording.recounted, line=_said(new))
        else:
            text = fill(wording.changed, item=_called(step, heard[key], new), line=_said(new))
        yield Told(key, new, text)


def _said(family: Family) -> str:
    return ", and ".join(text for _, _, text in family)


def _called(step: StepContext, old: Family, new: Family) -> str:
    """By its item alone, unless that would leave it unclear which line it is, or what it lost."""
    item, count, text = old[0]
    twins = sum(line.item == item for line in step.order.lines) > sum(x[0] == item for x in new)
    shrank = item == new[0][0] and len(new) == 1 and len(new[0][2]) < len(text)
    if len({x[0] for x in old}) > 1:
        return _said(old)
    if len(old) == 1 and (twins or shrank):
        return text.removeprefix("one ")
    return plural(item) if count > 1 or len(old) > 1 else item


def _only_recounted(step: StepContext, old: Family, lines: list[Line]) -> bool:
    as_before = replace(lines[0], quantity=old[0][1])
    return len(old) == len(lines) == 1 and line_in_words(step.menu, as_before) == old[0][2]


def _slots(step: StepContext) -> Iterator[Told]:
    for name, value in spoken_values(step).items():
        slot, wording = step.form.slot(name), step.order_wording
        text = fill(
            wording.choice if slot.type == "choice" else wording.slot,
            label=slot.spoken,
            value=value,
        )
        yield Told(f"slot {name}", step.draft.values[name], sentence(text))


def _warnings(step: StepContext) -> Iterator[Told]:
    if stated := "; ".join(step.visit.restrictions):
        yield Told("restrictions", stated, fill(step.wording.restriction, words=stated))
        for text in dict.fromkeys(clashes(step.menu, step.order.lines, stated, step.order_wording)):
            yield Told(text, True, text)


def _total(step: StepContext) -> Iterator[Told]:
    """It is told again after any change, even one that costs nothing."""
    lines = step.order.lines
    text = total_in_words(step) if step.menu.priced and lines else ""
    yield Told(_TOTAL, (text, [(line.recipe, line.quantity) for line in lines]), text)


def total_in_words(step: StepContext) -> str:
    menu, lines = step.menu, step.order.lines
    if (total := total_of(menu, lines)) is not None:
        return fill(step.order_wording.total, price=money(menu, total))
    unpriced = dict.fromkeys(line.item for line in lines if price_of(menu, line) is None)
    return fill(step.order_wording.no_total, item=listed(list(unpriced), "and"))


def read_order(step: StepContext, may_commit: bool) -> None:
    if step.order.doubted and step.order.closed:
        step.order = replace(step.order, heard={}, doubted=False)
    if step.draft.read_back and step.draft.read_back.frozen:
        forget_total(step)
    order, parts = step.order, unheard(step)
    closing = step.wording.is_that_right if order.closed else step.order_wording.is_that_all
    if not order.lines:
        closing, may_commit = step.order_wording.what_to_order, False
    essential = " ".join(filter(None, (part.text for part in parts)))
    step.say(essential)
    step.order = replace(order, telling=tuple(parts), asked=None)
    commits = may_commit and not order.doubted
    read_back = ReadBack(f"{essential} {closing}".strip(), essential or closing)
    step.draft = replace(step.draft, read_back=read_back if commits else None)
    step.ask(Question("confirm" if commits else "more" if order.lines else "order", closing))


def forget_total(step: StepContext) -> None:
    if _TOTAL in step.order.heard:
        step.order = replace(step.order, heard={**step.order.heard, _TOTAL: ()})


def note_heard(step: StepContext, played: Played) -> None:
    """Words are counted from the read-back's start, so "one latte" is not "one latte with soy"."""
    order, heard_words = step.order, words(played.heard)
    notices = (n for n in order.notices if " ".join(words(n)) not in " ".join(heard_words))
    step.order = order = replace(order, notices=tuple(notices))
    parts = [words(part.text) for part in order.telling]
    whole, wanted = [*heard_words, *words(played.unheard)], [w for part in parts for w in part]
    starts = [n for n in range(len(whole) + 1) if whole[n : n + len(wanted)] == wanted]
    if not order.telling or not starts:
        return
    heard, focus = dict(order.heard), order.focus
    ends = accumulate(map(len, parts), initial=starts[-1] if wanted else 0)
    start = next(ends)
    for part, end in zip(order.telling, ends, strict=True):
        if end <= len(heard_words):
            heard[part.key] = part.value
        cut_here = start < len(heard_words) <= end + 1 and played.unheard
        if cut_here and (own := [x.id for x in order.lines if f"{_LINES}{x.family}" == part.key]):
            focus = tuple(own)  # "no, make that large" is about the line that was being read
        start = end
    kept = {key: value for key, value in heard.items() if value is not None}
    step.order = replace(order, heard=kept, focus=focus)


def whole_read_back(step: StepContext) -> str:
    """For the record: all that the visitor has been told, as it stands."""
    afresh = replace(step)
    afresh.order = replace(step.order, heard={})
    return " ".join(filter(None, (part.text for part in unheard(afresh))))
