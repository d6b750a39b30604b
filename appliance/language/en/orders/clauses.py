"""Corrects the acts of a turn's clauses in the light of the menu, which the tagger has not seen."""

from collections.abc import Sequence
from itertools import zip_longest

from appliance.language.en import patterns
from appliance.language.en.orders.cues import Role
from appliance.language.en.orders.cutting import find_terms
from appliance.language.en.orders.terms import NAMES, Term
from appliance.language.en.orders.vocabulary import MenuWords
from appliance.language.en.slots.meant import wishes
from appliance.language.en.text import normalise, search
from appliance.language.parse import ASKING, Act, Clause, Parse

# They may stand inside a wish, or correct it: "a latte, no, wait, a mocha".
_CARRIED = (Act.FILLER, Act.NO, Act.WAIT, Act.CANCEL, Act.DISPUTE)
_COUNTS = (Role.ARTICLE, Role.NUMBER, Role.ANOTHER)
_EDITING = {Role.CHANGE, Role.WITHOUT, Role.PLACE, Role.OTHER, Role.INSTEAD_OF, Role.ANOTHER}
_DENYING = (Role.NO, Role.WITHOUT)


def with_menu(parse: Parse, menu: MenuWords, ordering: bool) -> Parse:
    clauses: list[Clause] = []
    wishing = False
    for clause, following in zip_longest(parse.clauses, parse.clauses[1:]):
        terms = find_terms(normalise(clause.text), menu)
        act = _act(clause, terms, wishing, ordering)
        if following and following.act is Act.WISH and _leads_into_it(clause, terms):
            act = Act.WISH
        if act is not clause.act:
            clause = Parse(clause.text, (clause,)).taken_as(act).clauses[0]
        wishing |= act is Act.WISH and any(term.role in NAMES for term in terms)
        clauses.append(clause)
    return Parse(parse.text, tuple(clauses))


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
    if not roles.intersection(NAMES):
        return act
    explained = Role.UNKNOWN not in roles
    counted = Role.ITEM in roles and bool(roles.intersection(_COUNTS))
    if act is Act.EMERGENCY:  # "the death by chocolate, please"
        whole = any(term.exact and " " in term.said for term in terms if term.items)
        wished = whole and explained and not search(patterns.CRY, text)
    elif act is Act.RESTRICTION:
        denies = roles.intersection(_DENYING) and not search(patterns.FOR_HEALTH, text)
        wished = bool(denies) and (wishing or ordering)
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


def _leads_into_it(clause: Clause, terms: Sequence[Term]) -> bool:
    """The tagger may cut "make them both iced" before its last word."""
    roles = {term.role for term in terms}
    loose = clause.act in (Act.YES, Act.ASIDE, Act.REPORT, Act.SKIP) and not search(
        patterns.OF_THE_PAST, clause.text
    )
    return loose and bool(roles & _EDITING) and not roles & {Role.UNKNOWN, Role.COMMA, Role.STOP}


def wished_text(parse: Parse) -> str:
    """The words of a turn that may change an order, normalised."""
    return normalise(parse.keeping([*wishes(parse), *parse.of(*_CARRIED)]).text)
