"""Keeps a stated allergy or diet, in the visitor's own words, for whatever they confirm."""

import re

from appliance.dialogue.move import Move
from appliance.language.en.phrases import HAVING_AN_ALLERGY, UNSPECIFIC
from appliance.language.en.text import content_words, words
from appliance.language.parse import ASKING, Act, Parse

MOST, LONGEST = 10, 200
_ADDS = (
    r"(?i)\W*(?:(?:oh|sorry|no)\W+)?(?:and|or|to|also|plus|i meant?)\b"
    r"(?!.*\b(?:an?|the|with|without|no|make|some|for|at|on|please|it|i'?d|name)\b)"
)
_LONGEST_ADDITION = 7


def note_restrictions(move: Move, parse: Parse) -> None:
    """Nothing is made of the words: a wrong guess at an allergen is worse than none."""
    texts = ["", *(clause.text for clause in parse.clauses), ""]
    for before, clause, after in zip(texts, parse.clauses, texts[2:], strict=False):
        asks_with_one = clause.act in ASKING and HAVING_AN_ALLERGY.found_in(clause.text)
        if clause.act is Act.RESTRICTION or (asks_with_one and move.visit.drafts):
            # "It's for an allergy" says nothing without the words before it.
            pronoun = re.match(r"(?i)(?:\w+ )?(?:it|its|that|thats|which)\b", clause.text)
            refers = pronoun or UNSPECIFIC.make_up(" ".join(content_words(clause.text)))
            listed = _goes_on_listing(clause.text, after)
            keep(move, (before if refers else "") + clause.text + (after if listed else ""))


def with_more_of_it(move: Move, parse: Parse) -> Parse:
    """Straight after "I'm allergic to nuts", "and soy" orders no soy."""
    adds = re.match(_ADDS, parse.text) and len(words(parse.text)) <= _LONGEST_ADDITION
    fragment = adds and parse.has(Act.WISH, Act.ASIDE, Act.REPORT) and not parse.has(*ASKING)
    return parse.taken_as(Act.RESTRICTION) if move.visit.restricting and fragment else parse


def _goes_on_listing(said: str, following: str) -> bool:
    """The "and sesame" of "I'm allergic to nuts and sesame" may pass for a clause of its own."""
    short = re.fullmatch(r"(?i)(?:and|or) (?!an? |i |the )\w+(?: \w+)?\W*", following)
    return bool(short) and not re.search(r"[.?!]\s*$", said)


def keep(move: Move, said: str) -> None:
    if not any(map(move.settings.binding, move.settings.forms)) or move.secret_spoken:
        return
    text = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", said).split())[:LONGEST]
    text = re.sub(r"(?i)^(?:(?:and|but|because|so|also|oh),? )+", "", text).strip(" ,.;!?")
    if text.lower() not in " ".join(move.visit.restrictions).lower():
        drafts = tuple(draft.unread() for draft in move.visit.drafts)
        kept = (*move.visit.restrictions, text)[-MOST:]
        move.note(restrictions=kept, restrictions_dropped=False, drafts=drafts)
    move.noted = "; ".join(filter(None, (move.noted, text)))
