"""Keeps a stated allergy or diet, in the visitor's own words, for whatever they confirm."""

import re
from dataclasses import replace

from appliance.dialogue.step_context import StepContext
from appliance.language.en import patterns
from appliance.language.en.phrases import HAVING_AN_ALLERGY, UNSPECIFIC
from appliance.language.en.text import content_words, search, words
from appliance.language.parse import ASKING, Act, Clause, Parse

MOST, LONGEST = 10, 200
_LONGEST_ADDITION = 7
_MAY_ADD = (Act.WISH, Act.ASIDE, Act.REPORT)


def with_more_of_it(step: StepContext, parse: Parse) -> Parse:
    """Straight after "I'm allergic to nuts", in that turn or the next, "and soy" orders no soy."""
    clauses: list[Clause] = []
    for clause in parse.clauses:
        follows = clauses[-1].act is Act.RESTRICTION if clauses else step.visit.restricting
        if follows and _adds(clause):
            text = (clauses.pop().text if clauses else "") + clause.text
            clause = Parse(text, (clause,)).taken_as(Act.RESTRICTION).clauses[0]
        clauses.append(clause)
    whole = Parse(parse.text, tuple(clauses))
    opens_with_filler = parse.has(*_MAY_ADD) and parse.clauses[0].act in (Act.FILLER, Act.NO)
    late = step.visit.restricting and opens_with_filler and _is_addition(parse.text)
    return parse.taken_as(Act.RESTRICTION) if late else whole


def _adds(clause: Clause) -> bool:
    return clause.act in _MAY_ADD and _is_addition(clause.text)


def _is_addition(text: str) -> bool:
    return bool(search(patterns.ADDS_TO_A_LIST, text)) and len(words(text)) <= _LONGEST_ADDITION


def note_restrictions(step: StepContext, parse: Parse) -> None:
    """Nothing is made of the words: a wrong guess at an allergen is worse than none."""
    clauses = [
        clause
        for clause in parse.clauses
        if content_words(clause.text) or clause.act is Act.RESTRICTION
    ]
    for before, clause in zip(["", *(c.text for c in clauses)], clauses, strict=False):
        asks_with_one = clause.act in ASKING and HAVING_AN_ALLERGY.found_in(clause.text)
        if clause.act is Act.RESTRICTION or (asks_with_one and step.visit.drafts):
            # "It's for an allergy" says nothing without the words before it.
            pronoun = search(patterns.REFERS_BACK, clause.text)
            refers = pronoun or UNSPECIFIC.make_up(" ".join(content_words(clause.text)))
            keep(step, (before if refers else "") + clause.text)


def keep(step: StepContext, said: str) -> None:
    if not any(map(step.settings.binding, step.settings.every_form)) or step.secret_spoken:
        return
    text = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", said).split())[:LONGEST]
    text = re.sub(patterns.JOINING, "", text, flags=re.IGNORECASE).strip(" ,.;!?")
    if text.lower() not in " ".join(step.visit.restrictions).lower():
        drafts = tuple(replace(draft, read_back=None) for draft in step.visit.drafts)
        kept = (*step.visit.restrictions, text)[-MOST:]
        step.visit = replace(
            step.visit, restrictions=kept, restrictions_dropped=False, drafts=drafts
        )
    step.noted = "; ".join(filter(None, (step.noted, text)))
