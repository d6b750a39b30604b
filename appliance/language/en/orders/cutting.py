"""Cuts a turn into its terms."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from appliance.language.en.orders.cues import ROLES, WEAK, WORD, Role, Stems, stem
from appliance.language.en.orders.idioms import with_idioms
from appliance.language.en.orders.terms import Term
from appliance.language.en.orders.vocabulary import Meaning, MenuWords
from appliance.language.en.phrases import REQUESTING
from appliance.language.en.text import FUNCTION_WORDS

_NOTHING = Meaning()
_LARGEST_COUNT = 10_000


def find_terms(text: str, menu: MenuWords, taken: Collection[int] = ()) -> list[Term]:
    """`text` is normalised. Words that start at the places in `taken` gave some other value."""
    terms: list[Term] = []
    for stretch in re.finditer(r"(?:[^,.;:?!]|(?<=\d)[.:](?=\d))+|(,)|(.)", text):
        if stretch[1] or stretch[2]:
            terms.append(Term(Role.COMMA if stretch[1] else Role.STOP, "", *stretch.span()))
            continue
        words = list(WORD.finditer(text, *stretch.span()))
        for term in _best_cut(text, words, menu, taken):
            terms.append(replace(term, touches=bool(terms) and term.start > words[0].start()))
    return with_idioms(terms, menu)


def _best_cut(
    text: str, words: Sequence[re.Match[str]], menu: MenuWords, taken: Collection[int]
) -> list[Term]:
    """The cut that explains most, by dynamic programming. A long name outweighs its parts."""
    plain = ["", *(stem(word[0]) for word in words), ""]
    spelled = [
        menu.respelled(plain[n + 1], w[0], plain[n], plain[n + 2]) for n, w in enumerate(words)
    ]
    best: list[tuple[float, list[Term]]] = [(0, [])]
    for end in range(1, len(words) + 1):
        ways = []
        for first in range(max(0, end - menu.longest), end):
            span = words[first].start(), words[end - 1].end()
            if any(word.start() in taken for word in words[first:end]):
                found = (0.0, Term(Role.IDLE, "", *span)) if first == end - 1 else None
            else:
                found = _term(tuple(spelled[first:end]), text[slice(*span)], span, menu)
            if found:
                ways.append((best[first][0] + found[0], [*best[first][1], found[1]]))
        best.append(max(ways, key=lambda way: way[0]))
    return best[-1][1]


def _term(
    phrase: Stems, said: str, span: tuple[int, int], menu: MenuWords
) -> tuple[float, Term] | None:
    """With its weight: a whole name counts most, then a short form, then a cue."""
    size, (cue, number) = len(phrase), ROLES.get(phrase, (None, 0))
    if known := menu.known_as(phrase):
        item, option = menu.items.get(known, _NOTHING), menu.options.get(known, _NOTHING)
        role = Role.ITEM if item.names else Role.OPTION
        names = tuple(item.names), tuple(option.names)
        term = Term(role, said, *span, number, *names, item.rank, option.rank, cue)
        if item.exact or option.exact:
            # "Can I" is no can, whatever the drinks come in.
            return (1.5 if said.lower() in FUNCTION_WORDS else 3 * size - 1), term
        if cue in WEAK or (cue is Role.IDLE and term.plural):  # "what sides are there?"
            return 2.4 * size - 0.9, term
    if cue is not None:
        return 1.9 * size - 0.9, Term(cue, said, *span, number)
    if size > 1:
        return None
    if phrase[0].isdecimal() and int(phrase[0]) < _LARGEST_COUNT:
        return 1, Term(Role.NUMBER, said, *span, int(phrase[0]))
    forms = {said.lower(), phrase[0], re.sub("'(?:ll|d|ve|re|s)$", "", said.lower())}
    small = any(form in FUNCTION_WORDS or form in REQUESTING for form in forms)
    idle = small or (len(said) == 1 and said.isalpha())
    return 0, Term(Role.IDLE if idle else Role.UNKNOWN, said, *span)
