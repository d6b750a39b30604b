"""Reads a form's values from a turn, as far as each clause's act allows.

"I'm allergic to soy" and "is there soy in that?" name a milk, and order none.
"""

from collections.abc import Collection
from dataclasses import replace

from appliance.language.en.phrases import ALARMING
from appliance.language.en.slots.mentions import CORRECTING, Context
from appliance.language.en.slots.understanding import Understanding, understand
from appliance.language.en.text import content_words, normalise, search, words
from appliance.language.parse import ASKING, SUBSTANCE, Act, Clause, Parse

_NEVER = frozenset({Act.EMERGENCY, Act.RESTRICTION})
_TELLING = ASKING | {Act.REPORT}
_BEGINS_A_PARTY = r"\b(?:myself|me),\s*$"  # the tagger may cut "myself, my wife and two kids"
_PAST = r"\b(?:had|last|ago|previous\w*|used to|booked|reserved|ordered)\b"
_MAYBE_WISH = 0.2  # a value is read back before it binds, so this much is enough to take it
_UNLIKELY_WISH = 0.02


def wishes(parse: Parse, also: Collection[Act] = ()) -> list[Clause]:
    return [clause for clause in parse.clauses if clause.act in also or _is_wish(clause)]


def _is_wish(clause: Clause) -> bool:
    if clause.act in ASKING | _NEVER:
        return False
    return clause.act is Act.WISH or clause.chances[Act.WISH] >= _MAYBE_WISH


def meant(parse: Parse, context: Context, also: Collection[Act] = ()) -> Understanding:
    """`also` are further acts by which this form is given its values."""
    # "You got it wrong, the booking is for nine" corrects this one.
    wished = wishes(parse, {*also, Act.REPORT} if parse.has(Act.DISPUTE) else also)
    wished += [c for c in parse.clauses if c not in wished and _gives_anyway(c, context)]
    carried = [clause for clause in parse.clauses if _carries(clause)]
    understood = understand(parse.keeping([*wished, *carried]).text, context)
    if not wished:  # "no clue" corrects nobody's name
        listed = (g for g in understood.given if g.slot.type not in ("name", "text"))
        understood = replace(understood, given=tuple(listed))
    asking = [c for c in wished if c.act in SUBSTANCE and c.act not in also]
    telling = {word for c in asking for word in words(normalise(c.text))}
    left = (phrase for phrase in understood.leftovers if telling.intersection(words(phrase)))
    # Of "two lattes" they are told that it takes one at a time.
    counted = (phrase for phrase in left if not (understood.several and phrase.isdigit()))
    return replace(understood, leftovers=tuple(counted))


def _carries(clause: Clause) -> bool:
    """It may stand in the middle of a value or of a correction: "two, no, sorry, three"."""
    if clause.act in (Act.FILLER, Act.UNSURE, Act.WAIT):
        return bool(search(CORRECTING, clause.text)) or not content_words(clause.text)
    return clause.act in (Act.YES, Act.NO, Act.DISPUTE, Act.CANCEL)


def _gives_anyway(clause: Clause, context: Context) -> bool:
    """Whether a clause that is no wish gives a value all the same."""
    if clause.act in _NEVER or not (context.asked or clause.act is Act.AVAILABILITY):
        return False
    alone = understand(clause.text, context)
    slots = {given.slot.name for given in alone.given if given.options}
    if clause.act is Act.AVAILABILITY:
        # "Is seven free?" proposes a time, where "do you have oat milk?" only asks.
        plain = not alone.leftovers or not (context.asked or context.values)
        return alone.has_values and plain and not _is_choice(alone)
    if clause.act not in ASKING and search(_BEGINS_A_PARTY, clause.text):
        return True
    if alone.leftovers or not slots:
        return False
    if clause.act is Act.REPORT and len(slots) == 1 and not _is_choice(alone):
        return not slots & context.values.keys() and not search(_PAST, clause.text)
    proposes = search(r"^\W*(?:is|would|will) ", clause.text) and not _is_choice(alone)
    doubtful = clause.chances[Act.WISH] >= _UNLIKELY_WISH
    return context.asked in slots and bool(clause.act not in _TELLING or proposes or doubtful)


def _is_choice(alone: Understanding) -> bool:
    return any(given.slot.type == "choice" for given in alone.given)


def as_reply(parse: Parse, context: Context) -> Parse:
    """A bare name shows little of its act: "Will Young" is no question, and "Burns" no injury."""
    naming = any(slot.name == context.asked for slot in context.slots("name"))
    if not naming or ALARMING.found_in(parse.text) or parse.has(Act.YES, Act.NO):
        return parse
    given = [g for g in understand(parse.text, context).given if g.slot.name == context.asked]
    name = {word for g in given for option in g.options for word in words(str(option))}
    doubtful = len(words(parse.text)) == 1 and given and not parse.has(Act.EMERGENCY)
    if not parse.clauses or not (doubtful or name.issuperset(words(parse.text))):
        return parse
    return parse.taken_as(Act.WISH)
