"""Answers questions about allergens and diets: "does it have nuts?", "what's vegan?"."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from appliance.dialogue.orders.allergies import against, findings, unmarked, ways_to_have
from appliance.dialogue.orders.enquiring import MOST_ANSWERED, Answered, MenuQuestion
from appliance.dialogue.orders.menu import MenuCard, Option
from appliance.dialogue.orders.order import Line, line_in_words
from appliance.dialogue.orders.prompting import MOST_SPOKEN, few
from appliance.dialogue.orders.stock import on_sale
from appliance.language.en.orders import enquiries
from appliance.language.en.orders.allergens import allergens_in
from appliance.language.en.orders.cues import stem
from appliance.language.en.orders.enquiries import Enquiry
from appliance.language.en.orders.wants import Pick
from appliance.language.en.spoken import listed
from appliance.language.en.text import search
from appliance.settings.template import fill


def answer(asked: MenuQuestion, tags: Sequence[str], named: Sequence[str]) -> Answered | None:
    """A menu with no tag for "gluten free" answers that from its allergens."""
    tags = [tag for tag in tags if tag in asked.menu.tags or not allergens_in(tag)]
    named = [] if any(map(allergens_in, tags)) else named
    browses = asked.kind in (Enquiry.RANGE, Enquiry.STOCK, Enquiry.CONTENTS) and not asked.pointing
    if browses and not any(want.points for want in asked.named):
        return Answered([_suitable(asked, tags, named)])
    if asked.picks and not asked.has_subject:
        return Answered([_of_option(asked, o, tags) for o in asked.options()[:MOST_ANSWERED]])
    if asked.strange and not asked.has_subject:
        return None
    subjects, told = asked.subjects(), []
    for line in subjects[: 2 * MOST_ANSWERED]:
        told += [_marked(asked, line, tag) for tag in tags]
        told += allergens_of(asked, line, named) if named or not tags else []
    return Answered(told or [asked.wording.which_item], subjects)


def _feared(named: Sequence[str]) -> frozenset[str]:
    return allergens_in(", ".join(named), map(stem, named))


def _marked(asked: MenuQuestion, line: Line, tag: str) -> str:
    wording, item = asked.wording, line_in_words(asked.menu, line, counted=False)
    lacking, ruled_out = unmarked(asked.menu, line, tag), against(asked.menu, line, tag)
    told = [fill(wording.not_marked, item=name, tag=tag) for name in lacking[:1]]
    told = told or [fill(wording.marked, item=item, tag=tag)]
    if ruled_out:
        told.append(fill(wording.lists, item=item, allergens=listed(ruled_out, "and")))
    return " ".join(told)


def _of_option(asked: MenuQuestion, option: Option, tags: Sequence[str]) -> str:
    wording, name = asked.wording, option.name
    if tags:
        template = wording.marked if tags[0] in option.tags else wording.not_marked
        return fill(template, item=name, tag=tags[0])
    if option.allergens is None:
        return fill(wording.allergens_unknown, item=name)
    template = wording.lists if option.allergens else wording.lists_none
    return fill(template, item=name, allergens=listed(option.allergens, "and") or wording.allergens)


def allergens_of(asked: MenuQuestion, line: Line, named: Sequence[str]) -> list[str]:
    """Those that are named, or else all. Where they depend on a choice, each is told."""
    feared = _feared(named) if named else None
    ways = ways_to_have(asked.menu, line, feared)
    if len(ways) > MOST_ANSWERED:
        plain = findings(asked.menu, line, feared)
        ways = [way for way in ways if findings(asked.menu, way, feared) != plain]
    told = (said for way in ways for said in _allergens_of_one(asked, way, named))
    return list(dict.fromkeys(told))


def _allergens_of_one(asked: MenuQuestion, line: Line, named: Sequence[str]) -> list[str]:
    found, wording = findings(asked.menu, line, _feared(named) if named else None), asked.wording
    item, told = line_in_words(asked.menu, line, counted=False), []
    if found.listed:
        told.append(fill(wording.lists, item=item, allergens=listed(found.listed, "and")))
    if found.unsure and not (found.listed and len(named) == 1):
        told.append(fill(wording.allergens_unknown, item=listed(found.unsure, "and")))
    return told or [
        fill(wording.lists_none, item=item, allergens=listed(named) or wording.allergens)
    ]


def _suitable(asked: MenuQuestion, tags: Sequence[str], named: Sequence[str]) -> str:
    menu, wording, feared = asked.menu, asked.wording, _feared(named)
    names = [item for want in asked.named for item in want.items] or menu.in_turn
    lines = (Line(0, 0, (name,)) for name in on_sale(menu, names, asked.step.now))
    if not tags and not search(f"{enquiries.LACKING}|{enquiries.FOR_ME}", asked.text):
        template, found = wording.lists, (x for x in lines if findings(menu, x, feared).listed)
    else:
        template = wording.all_marked if tags else wording.lacking
        found = (made for line in lines if (made := _made_to_suit(menu, line, tags, feared)))
    some = [line_in_words(menu, line, counted=False) for line in islice(found, 2 * MOST_SPOKEN)]
    if not (some and (tags or feared)):
        return wording.none_known
    said = few(asked.step, some, "and")
    return fill(template, tag=listed(tags, "and"), allergens=listed(named), options=said, item=said)


def _made_to_suit(
    menu: MenuCard, line: Line, tags: Sequence[str], feared: frozenset[str]
) -> Line | None:
    """As it comes, or with another choice in place of a default: a latte with oat milk."""
    options = menu.options_of(line.item).values()
    groups = {option.kind for option in options if option.default and not option.is_size}
    others = [o.name for o in options if o.kind in groups and o.exclusive and not o.sold_out]
    lines = (line, *(replace(line, picks=(Pick((name,)),)) for name in others))
    for made in (w for x in lines for w in (ways_to_have(menu, x, feared) if feared else [x])):
        marked = not any(unmarked(menu, made, tag) for tag in tags)
        if marked and not (feared and any(findings(menu, made, feared))):
            return made
    return None
