"""Terms whose role depends on their neighbours: "two pumps of", "twelve ounce", "sugar free".

Each rule gets the terms so far, the term and those after it. If it applies, it gives the term anew,
and may take back the last of the terms so far.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from appliance.language.en.orders.cues import (
    ROLES,
    SECOND_SHOT,
    SOUND_ALIKE,
    WHOLES,
    Role,
    stem,
    stems,
)
from appliance.language.en.orders.describing import is_adjective
from appliance.language.en.orders.terms import NAMES, Term, role_at
from appliance.language.en.orders.vocabulary import HEAD, SYNONYM, MenuWords

_NONE = Term(Role.STOP)
_ENDS = (Role.STOP, Role.COMMA, Role.AND, Role.IDLE, Role.INSTEAD)


def with_idioms(terms: Sequence[Term], menu: MenuWords) -> list[Term]:
    """Padding is then left out."""
    kept, terms = [_NONE], _without_given_up(terms)
    for index, term in enumerate(terms):
        after = [*terms[index + 1 :], _NONE, _NONE]
        rules = (_double, _measures, _counts, _names, _run_on, _links)
        kept.append(next(filter(None, (rule(kept, term, after, menu) for rule in rules)), term))
    return [
        replace(term, touches=False) if before.role is Role.SOFT else term
        for before, term in pairwise(kept)
        if term.role is not Role.SOFT
    ]


def _without_given_up(terms: Sequence[Term]) -> list[Term]:
    """Nobody wants the tea of "I was going to have tea, but I'll take a coke"."""
    start = next((n for n, term in enumerate(terms) if term.role is Role.INTENDED), len(terms))
    end = next((n for n in range(start, len(terms)) if terms[n].said.lower() == "but"), len(terms))
    later = terms[end + 1 :]
    adds = any(term.role is Role.ALSO for term in later)
    if not adds and any(term.items and not term.options for term in later):
        terms = [*terms[:start], *later]
    return [term.as_role(Role.IDLE) if term.role is Role.INTENDED else term for term in terms]


def _double(kept: list[Term], term: Term, after: Sequence[Term], menu: MenuWords) -> Term | None:
    """Where a drink takes an extra shot, "a double espresso" and "make it a double" want one."""
    if term.role is not Role.EXTRA or term.said.lower() != "double":
        return None
    known = (menu.options.get(stems(name)) for name in SECOND_SHOT)
    shots = next((tuple(meaning.names) for meaning in known if meaning and meaning.exact), ())
    # In "a double vanilla latte" it is the syrup that is doubled.
    head = next(t for t in after if t.items or not _only_describes(t, menu))
    if head.items:
        shots = tuple(s for s in shots if any(menu.fits(s, item) for item in head.items))
    elif not (head.role in _ENDS and any(t.role is Role.CHANGE for t in kept)):
        return None
    elif shots and kept[-1].role is Role.ARTICLE:
        kept.pop()
    return replace(term, role=Role.OPTION, options=shots, option_rank=SYNONYM) if shots else None


def _only_describes(term: Term, menu: MenuWords) -> bool:
    return any(name in menu.exclusive or is_adjective(name) for name in term.options)


def _measures(kept: list[Term], term: Term, after: Sequence[Term], menu: MenuWords) -> Term | None:
    last, of_it = kept[-1], after[0].said.lower() == "of"
    if Role.VESSEL in (term.role, term.cue):
        return term.as_role(Role.SOFT) if of_it or term.role is Role.VESSEL else None
    if term.role in NAMES and last.said.lower() == "of" and _is_measured_option(kept):
        if term.exact and term.items:  # "with a double shot of espresso"
            return term.as_role(Role.SOFT)
        kept[-2] = kept[-2].as_role(Role.EXTRA) if term.options else kept[-2]
    if Role.MEASURE not in (term.role, term.cue):
        return None
    of_an_option = of_it and after[1].options
    if term.role is Role.MEASURE or of_an_option:
        if last.role is Role.NUMBER and last.number > 1:  # more than a line can say
            return kept.pop().joined(term).as_role(Role.MEASURE)
        if last.role in (Role.NUMBER, Role.ARTICLE) and of_an_option:
            kept.pop()
        return term.as_role(Role.SOFT)
    trailing = term.touches and last.options and last.exact and not term.exact  # "a vanilla shot"
    return term.as_role(Role.SOFT) if trailing else None


def _is_measured_option(kept: Sequence[Term]) -> bool:
    """An item has been named, and then an option such as "double shot"."""
    measure, _ = ROLES.get((stem(kept[-2].said.rpartition(" ")[2]),), (None, 0))
    return measure is Role.MEASURE and bool(kept[-2].options) and any(t.items for t in kept[:-2])


def _counts(kept: list[Term], term: Term, after: Sequence[Term], menu: MenuWords) -> Term | None:
    last, said = kept[-1], term.said.lower()
    if term.role is Role.UNIT:
        measured = last.role is Role.NUMBER
        return (
            kept.pop().joined(term).as_role(Role.UNKNOWN) if measured else term.as_role(Role.IDLE)
        )
    if term.role is Role.NUMBER and [t.said.lower() for t in after[:2]] == ["of", "us"]:
        return term.as_role(Role.PARTY)
    if term.role is Role.NUMBER and last.role is Role.ARTICLE and term.touches:
        if " " not in last.said and last.said.lower() != "some":
            return term.as_role(Role.UNKNOWN)  # "a six piece"
        kept.pop()  # "an order of two"
        return term
    if term.role is Role.ARTICLE and stem(said.split()[0]) == "side":
        counted = last.role is Role.NUMBER or menu.exclusive.intersection(last.options)
        return term.as_role(Role.SOFT) if counted else None  # "two sides of"
    # "Swap it" waits for a "for" or a "to", where "make it" and "swap it for" do not.
    turns = [t for t in kept if t.role in (Role.CHANGE, Role.SUBSTITUTE, Role.TO)]
    waits = any(t.role is not Role.TO and t.said.lower() != "make" for t in turns[-1:])
    if said in SOUND_ALIKE and not waits:
        head = next(t for t in after if t.role not in (Role.OPTION, Role.COMMA))
        after_comma = last.role in (Role.AND, Role.COMMA, Role.STOP) and said != "for"
        if head.several or (after_comma and head.role is Role.UNKNOWN and head.plural):
            return replace(term.as_role(Role.NUMBER), number=SOUND_ALIKE[said])  # "to lattes"
    return None


def _names(kept: list[Term], term: Term, after: Sequence[Term], menu: MenuWords) -> Term | None:
    last, said = kept[-1], term.said.lower()
    if Role.PLAIN_DRINK in (term.role, term.cue) and not term.exact:
        # In "a hot latte", "hot" is not short for hot chocolate.
        listed = role_at(after, 0) in (Role.AND, Role.OR) and after[1].options
        others = [t for t in (*kept, *after) if t.exact and set(t.items) - set(term.items)]
        if term.role is Role.PLAIN_DRINK or (others and not listed):
            return replace(term.as_role(Role.PLAIN), cue=Role.PLAIN_DRINK)
    if said == "size" and last.role is Role.DEFINITE and menu.sizes:
        return replace(term, role=Role.OPTION, options=menu.sizes, option_rank=HEAD)
    if said == "free" and term.touches and last.role in (*NAMES, Role.UNKNOWN):
        return kept.pop().joined(term).as_role(Role.UNKNOWN)
    if said == "everything" and last.role is Role.WITH and not term.options:
        return term.as_role(Role.UNKNOWN)
    return None


def _run_on(kept: list[Term], term: Term, after: Sequence[Term], menu: MenuWords) -> Term | None:
    """Two names with nothing between them: "half a pint", "medium well", "not chicken fish"."""
    last, said = kept[-1], term.said.lower()
    first = kept[-2] if last.role is Role.ARTICLE else last
    if first.said.lower() == "half" and first.options and set(term.options) & set(menu.sizes):
        if last is not first:
            kept.pop()
        return term.as_role(Role.SOFT)
    if term.role is Role.IDLE and term.touches and menu.exclusive.intersection(last.options):
        group = menu.option_kinds[last.options[0]]
        others = (name for name, kind in menu.option_kinds.items() if kind == group)
        if any(name.lower().startswith(f"{said} ") for name in others):
            return kept.pop().joined(term).as_role(Role.UNKNOWN)
    rivals = term.items and last.items and not (term.options or last.options)
    denied = rivals and kept[-2].role is Role.NOT and not any(t.items for t in kept[:-1])
    if denied and set(term.items).isdisjoint(last.items):
        kept[-2] = kept[-2].as_role(Role.INSTEAD_OF)
        kept.append(Term(Role.COMMA))
    return None


def _links(kept: list[Term], term: Term, after: Sequence[Term], menu: MenuWords) -> Term | None:
    last, said = kept[-1], term.said.lower()
    if term.role is Role.SUBSTITUTE:  # "sub the ham for tuna", but "a tuna sub"
        is_noun = last.role in (Role.ARTICLE, Role.NUMBER, Role.DEFINITE) or (
            term.touches and last.role in (*NAMES, Role.UNKNOWN)
        )
        return (
            term.as_role(Role.SOFT) if is_noun and not (last.options and after[0].options) else None
        )
    excepts = said == "but" and stem(last.said.rpartition(" ")[2]) in WHOLES
    holds = said == "hold on" and after[0].options and after[0].touches
    return term.as_role(Role.WITHOUT) if excepts or holds else None
