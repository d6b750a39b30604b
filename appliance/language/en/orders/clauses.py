"""Corrects the acts of a turn's clauses in the light of the menu, which the tagger has not seen."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from appliance.language.en import patterns
from appliance.language.en.orders.cues import Role
from appliance.language.en.orders.cutting import find_terms
from appliance.language.en.orders.enquiries import is_food
from appliance.language.en.orders.terms import NAMES, Term
from appliance.language.en.orders.vocabulary import MenuWords
from appliance.language.en.slots.meant import wishes
from appliance.language.en.text import normalise, search
from appliance.language.parse import ASKING, Act, Clause, Parse

# They may stand inside a wish, or correct it: "a latte, no, wait, a mocha".
_CARRIED = (Act.FILLER, Act.NO, Act.WAIT, Act.CANCEL, Act.DISPUTE)
_COUNTS = (Role.ARTICLE, Role.NUMBER, Role.ANOTHER)
_EDITING = {Role.CHANGE, Role.WITHOUT, Role.PLACE, Role.OTHER, Role.INSTEAD_OF, Role.ANOTHER}
_SUPPOSING = r"\b(?:(?:and|what|even) )?if (?:i|we) (?:add|get|have|put|take|order|ask|go|were)\b"
_FOR_WHOM = r"\bfor (?:(?:an?|my|our) \w+|some(?:one|body))\W+(?:who|with|that|s?he|they)\b"
_DENYING = (Role.NO, Role.WITHOUT)


def with_menu(parse: Parse, menu: MenuWords, ordering: bool, ordered: Sequence[str] = ()) -> Parse:
    clauses: list[Clause] = []
    wishing, items = False, list(ordered)
    whole = _with_whom_for(_with_whole_names(parse.clauses, menu), menu)
    for clause, following in zip_longest(whole, whole[1:]):
        terms = find_terms(normalise(clause.text), menu)
        act = _act(clause, terms, wishing, ordering)
        if following and following.act is Act.WISH and _leads_into_it(clause, terms):
            act = Act.WISH
        if act is Act.RESTRICTION and _asks_for_variant(clause, terms, items, menu):
            act = Act.WISH
        items += [item for term in terms for item in term.items if act is Act.WISH]
        before = clauses[-1] if clauses else None
        if _supposes(clause, before, following) or _ends_question(clause, before):
            act = Act.QUESTION
        if act is not clause.act:
            clause = Parse(clause.text, (clause,)).taken_as(act).clauses[0]
        wishing |= act is Act.WISH and any(term.role in NAMES for term in terms)
        clauses.append(clause)
    return Parse(parse.text, tuple(clauses))


def _with_whole_names(clauses: Sequence[Clause], menu: MenuWords) -> list[Clause]:
    """The tagger may cut "two fish tacos" inside the name, and take the fish for an allergy."""
    kept = list(clauses[:1])
    for clause in clauses[1:]:
        last = kept[-1]
        text, cut = last.text + clause.text, len(normalise(last.text).rstrip())
        acts = {last.act, clause.act}
        if last.act is Act.RESTRICTION and acts.isdisjoint({Act.EMERGENCY, *ASKING}):
            terms = find_terms(normalise(text), menu)
            parted = any(t.items and t.exact and t.start < cut < t.end for t in terms)
            plain = all(t.role is not Role.UNKNOWN for t in terms) and terms[0].role in _COUNTS
            if parted and plain and not search(patterns.FOR_HEALTH, text):
                joined = replace(last, text=text, stances=last.stances + clause.stances)
                kept[-1] = Parse(text, (joined,)).taken_as(Act.WISH).clauses[0]
                continue
        kept.append(clause)
    return kept


def _with_whom_for(clauses: Sequence[Clause], menu: MenuWords) -> list[Clause]:
    """The allergy of "a bun for a friend with a nut allergy" starts at "for", after a wish."""
    kept: list[Clause] = []
    for clause in clauses:
        earlier = kept[-1:] if kept and kept[-1].act is Act.WISH else []
        lead = "".join(other.text for other in earlier)
        text = lead + clause.text
        whom = search(_FOR_WHOM, text) if clause.act is Act.RESTRICTION else None
        if not whom or whom.end() <= len(lead):
            kept.append(clause)
            continue
        wish, allergy = text[: whom.start()], text[whom.start() :]
        named = any(term.items for term in find_terms(normalise(wish), menu))
        if named and not search(patterns.FOR_HEALTH, wish):
            kept[len(kept) - len(earlier) :] = [
                *Parse(wish, (*earlier, clause)).taken_as(Act.WISH).clauses,
                *Parse(allergy, (clause,)).taken_as(Act.RESTRICTION).clauses,
            ]
        else:
            kept.append(clause)
    return kept


def _act(clause: Clause, terms: Sequence[Term], wishing: bool, ordering: bool) -> Act:
    """`wishing` is whether something on the menu was asked for earlier in the turn."""
    act, text, roles = clause.act, clause.text, {term.role for term in terms}
    if (
        act is not Act.EMERGENCY
        and act is not Act.RESTRICTION
        and search(patterns.IS_IT_SAFE, text)
    ):
        return Act.QUESTION
    if act is Act.WISH:
        return Act.QUESTION if search(patterns.ASKS_TO_BE_TOLD, text) else act
    if act is Act.ABILITIES and search(patterns.WHAT_TO_HAVE, text):
        return Act.QUESTION
    if act in (Act.ASIDE, Act.REPORT) and _is_having(text, terms):
        return Act.WISH
    if not roles.intersection(NAMES):
        return act
    explained = Role.UNKNOWN not in roles
    counted = Role.ITEM in roles and bool(roles.intersection(_COUNTS))
    if act is Act.EMERGENCY:  # "the death by chocolate, please"
        whole = any(term.exact and " " in term.said for term in terms if term.items)
        wished = whole and explained and not search(patterns.CRY, text)
    elif act is Act.RESTRICTION:
        denies = bool(roles.intersection(_DENYING)) and (wishing or ordering)
        # "Two fish tacos" has the word "fish", but nothing beside the order.
        only_orders = explained and counted and terms[0].role in _COUNTS
        wished = (only_orders or denies) and not search(patterns.FOR_HEALTH, text)
    elif act in ASKING:
        relative = wishing and search(patterns.RELATIVE, text)
        wished = bool(relative or search(patterns.ASKS_FOR, text))
    elif search(patterns.ORDER_IS, text) or (ordering and search(patterns.MISTAKEN, text)):
        wished = True
    elif search(patterns.OF_THE_PAST, text):
        return Act.REPORT if act is Act.ASIDE else act
    else:
        steering = act not in (Act.ASIDE, Act.REPORT, Act.DISPUTE) and any(t.exact for t in terms)
        finishing = act in (Act.FINISHED, Act.YES) and Role.ITEM not in roles
        wished = explained and not finishing and (counted or steering or wishing)
        wished = wished and not search(patterns.REMARK, text)
    return Act.WISH if wished else act


def _is_having(text: str, terms: Sequence[Term]) -> bool:
    """At a counter, "she's having pancakes" asks for them, whether or not they are sold."""
    not_now = search(f"{patterns.OF_THE_PAST}|{patterns.ANOTHER_MEAL}", text)
    if not_now or not search(patterns.HAVING, text):
        return False
    strange = (word for term in terms if term.role is Role.UNKNOWN for word in term.said.split())
    return any(term.items and term.exact for term in terms) or any(map(is_food, strange))


def _asks_for_variant(
    clause: Clause, terms: Sequence[Term], items: Sequence[str], menu: MenuWords
) -> bool:
    """ "Make one vegan" states no diet, if one of the `items` can be had that way."""
    edits = any(t.role in (Role.CHANGE, Role.BECOMES, Role.INSTEAD, Role.NUMBER) for t in terms)
    plain = all(term.role is not Role.UNKNOWN for term in terms)
    variants = [
        term.said
        for term in terms
        for item in items
        if menu.varied(item, term.said)
        or (term.exact and any(menu.fits(o, item) for o in term.options))
    ]
    # The "diet" of a diet coke is not one that is kept for health.
    rest = " ".join(word for word in normalise(clause.text).split() if word not in variants)
    states = search(rf"{patterns.FOR_HEALTH}|\b(?:is|are|am|us)\b", rest)
    return bool(variants and edits and plain and not states)


def _supposes(clause: Clause, before: Clause | None, following: Clause | None) -> bool:
    """In "does it have nuts if I add satay?", the condition is part of the question."""
    if before and before.act in ASKING:
        start = len(before.text.rstrip())
        found = re.finditer(_SUPPOSING, f"{before.text.rstrip()} {clause.text}", re.IGNORECASE)
        return any(match.start() <= start + 1 < match.end() for match in found)
    return bool(following and following.act in ASKING and search(rf"^{_SUPPOSING}", clause.text))


def _ends_question(clause: Clause, before: Clause | None) -> bool:
    """The last word of "is the fish and chips ok" is no yes."""
    cut_off = before and before.act in ASKING and search(r"^(?:is|are) [\w ']+$", before.text)
    return bool(cut_off and search(r"^(?:ok|okay|alright|fine)\W*$", clause.text))


def _leads_into_it(clause: Clause, terms: Sequence[Term]) -> bool:
    """The tagger may cut "make them both iced" before its last word."""
    roles = {term.role for term in terms}
    loose = clause.act in (Act.YES, Act.ASIDE, Act.REPORT, Act.SKIP) and not search(
        patterns.OF_THE_PAST, clause.text
    )
    return loose and bool(roles & _EDITING) and not roles & {Role.UNKNOWN, Role.COMMA, Role.STOP}


def has_editing_cue(text: str, menu: MenuWords) -> bool:
    """As "with ginger" has, where "it's Ginger" may be a name."""
    roles = {term.role for term in find_terms(normalise(text), menu)}
    return bool(roles & {Role.WITH, Role.ALSO, Role.INSTEAD, Role.ON})


def wished_text(parse: Parse) -> str:
    """The words of a turn that may change an order, normalised."""
    return normalise(parse.keeping([*wishes(parse), *parse.of(*_CARRIED)]).text)
