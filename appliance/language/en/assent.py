"""Whether a turn says yes or no, and how plainly."""

from typing import Literal

from appliance.language.en.phrases import ACKNOWLEDGING, HESITATING, POSTPONING, RESERVING
from appliance.language.en.text import search, words
from appliance.language.parse import COURTESY, Act, Clause, Parse

Assent = Literal["yes", "no", "doubtful"]

_SURE = 0.85
_BESIDE_A_YES = (Act.YES, Act.FINISHED, Act.GOODBYE, Act.GO_ON, *COURTESY)
_ANSWERS = (Act.YES, Act.NO, Act.UNSURE, Act.DISPUTE)


def assent(parse: Parse) -> Assent | None:
    """A yes is clear only when every word of the turn agrees or is a courtesy."""
    answers = parse.of(*_ANSWERS)
    if not answers:
        return None
    if answers[0].act in (Act.NO, Act.DISPUTE) and not parse.has(Act.UNSURE):
        return "no"
    hesitates = HESITATING.open(parse.text) and len(words(parse.text)) < 3
    contradicts = search(r"^\W*no\W+(?:that|it)", parse.text)
    doubts = hesitates or contradicts or _is_queried(answers[-1])
    return "yes" if all(map(_agrees, parse.clauses)) and not doubts else "doubtful"


def _agrees(clause: Clause) -> bool:
    sure = sum(clause.chances[act] for act in _BESIDE_A_YES) >= _SURE
    polite = clause.act in (Act.THANKS, Act.GOODBYE)
    plain = clause.familiar and not POSTPONING.found_in(clause.text)
    return sure and (plain or polite) and not RESERVING.open(clause.text)


def _is_queried(clause: Clause) -> bool:
    """ "Yes?" is in doubt, and "could you book it?" is not."""
    return "?" in clause.text and not search(r"\b(?:would|could|can|will) you|why not", clause.text)


def leans_yes(parse: Parse) -> bool:
    """Enough of a yes for a question that commits nothing."""
    hummed = parse.only(Act.UNSURE) and search(r"^\W*(?:uh.huh|mm+.?hm+|mhm)\W*$", parse.text)
    reserved = any(
        search(r"\bbut\b", c.text) for c in parse.clauses if c.act is not Act.RESTRICTION
    )
    refused = parse.has(Act.NO, Act.UNSURE, Act.DISPUTE) or reserved
    return bool(hummed) or (parse.has(Act.YES) and not refused)


def is_only_assent(parse: Parse) -> bool:
    """A yes, a no or an "I see", with nothing to act on."""
    return parse.only(Act.YES, Act.NO, Act.REACTION) or (
        leans_yes(parse) and not parse.has(Act.YES)
    )


def is_leaving(parse: Parse) -> bool:
    """ "Okay, bye" only leaves, where "yes, bye" agrees first."""
    agrees = any(not ACKNOWLEDGING.make_up(clause.text) for clause in parse.of(Act.YES))
    return parse.does(Act.GOODBYE) and not agrees


def remark(parse: Parse) -> Literal["", "assent", "stop"]:
    """Whether it is no more than "okay", or than "wait"."""
    if parse.only(Act.WAIT, beside=(Act.YES, Act.NO)):
        return "stop"
    return "assent" if is_only_assent(parse) and not parse.has(Act.NO) else ""
