"""Reads a form's values from a turn, as far as each clause's act allows.

"I'm allergic to soy" and "is there soy in that?" name a milk, and order none.
"""

from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

from appliance.language.en.phrases import ALARMING
from appliance.language.en.slots.mentions import CORRECTING, Context, around
from appliance.language.en.slots.understanding import Given, Understanding, understand
from appliance.language.en.text import content_words, normalise, search, words
from appliance.language.en.values.heads import RELATION
from appliance.language.parse import ASKING, SUBSTANCE, Act, Clause, Parse, Stance

_NEVER = frozenset({Act.EMERGENCY, Act.RESTRICTION})
_TELLING = ASKING | {Act.REPORT}
# The tagger may cut "myself, my wife and two kids" at its comma, or before "and me".
_PART_OF_A_PARTY = rf"(?:\b(?:myself|me)|^{RELATION}),\s*$|^and (?:me|myself)\b"
_A_PARTY = (
    r"\b(?:we|there)(?:'re|'s| are|'ll be| will be) (?:about |around |a (?:group|party) of )*"
    r"\d+(?: people| of us| adults|\W*$)"
)
_ON_ADVICE = r"\b(?:said|told (?:me|us)) (?:that )?(?:i|we) (?:could|can|should)\b"
_PAST = r"\b(?:had|last|ago|previous\w*|used to|booked|reserved|ordered)\b"
_OVER = r"\b(?:last \w+|ago|previous\w*|used to|yesterday)\b"
_AND_NO_SUBJECT = r"^and (?!(?:i|we|you|s?he|it|they|my|y?our|his|her|the|that|there|\w+one)\b)"
_FOR_MORE_TIME = r"^(?:i|we) need (?:a|one|another) (?:more )?(?:minute|moment|sec(?:ond)?)\W*$"
_POINTED_AT = r"^(?:(?:so|and) )?(?:that|this|these|those|your|(?<=so )an?)(?: [\w-]+){1,3}\W*$"
_ASKS_ABOUT_IT = (
    r"^(?:(?:is|are|does|do|has) (?:it|that|they)\b|it(?:'s| is) (?=.*\?))"
    r"(?!.*\b(?:ok|okay|possible|all ?right|fine)\b)"
)
_ONLY_A_DAY = r"^(?:today|tonight|this (?:morning|afternoon|evening))\W*$"
_BOOKED_UNDER = r"\b(?:booked|reserved),? (?:under|in the name of)\b"
_A_MOMENT = r"\b(?:one|1) (?:sec|moment|minute)"
_MAYBE_WISH = 0.2  # a value is read back before it binds, so this much is enough to take it
_UNLIKELY_WISH, _WOULD_IT_DO = 0.02, r"^(?:will|would) .* (?:work|suit|do)\W*$"


def wishes(parse: Parse, also: Collection[Act] = ()) -> list[Clause]:
    pairs = list(pairwise(parse.clauses))
    carried_on = [clause for before, clause in pairs if _goes_on(before, clause)]
    carried_on += [clause for clause, after in pairs if _is_set_against(clause, after)]
    topics = [clause for clause, after in pairs if _is_topic(clause, after)]
    topics += [clause for before, clause in pairs if _ends_a_remark(before, clause)]
    wished = [c for c in parse.clauses if (_is_wish(c) or c in carried_on) and c not in topics]
    return [c for c in parse.clauses if c in wished or c.act in also]


def _is_topic(clause: Clause, after: Clause) -> bool:
    """In "that soup, is it spicy?", the soup is only what the question is about."""
    return bool(search(_POINTED_AT, clause.text) and search(_ASKS_ABOUT_IT, after.text))


def _goes_on(before: Clause, clause: Clause) -> bool:
    """In "an egg roll and stick some bacon in", the second half has no subject to report on."""
    joined = search(_AND_NO_SUBJECT, clause.text) and not search(_PAST, clause.text)
    return before.act is Act.WISH and clause.act is Act.REPORT and bool(joined)


def _is_set_against(clause: Clause, after: Clause) -> bool:
    """ "The last bit's 516, not 561" corrects, though its first half alone only tells."""
    tells = clause.act in (Act.ASIDE, Act.REPORT) and search(r"'s |\bis ", clause.text)
    return bool(tells and after.act is Act.WISH and search(r"^not\b", after.text))


def _ends_a_remark(before: Clause, clause: Clause) -> bool:
    """The tagger may cut "it's freezing out there tonight" before its last word."""
    runs_on = before.act is Act.ASIDE and search(r"\w $", before.text)
    return bool(runs_on and search(_ONLY_A_DAY, clause.text))


def _is_wish(clause: Clause) -> bool:
    likely = clause.act is Act.WISH or clause.chances[Act.WISH] >= _MAYBE_WISH
    adds = search(r"^and\b", clause.text) and clause.wholly(Stance.IDLE) < 0.4
    unsaid = (clause.act is Act.ASIDE and adds) or search(_ON_ADVICE, clause.text)
    return clause.act not in ASKING | _NEVER and bool(likely or unsaid)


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
    if context.asked and all(given.slot.name != context.asked for given in understood.given):
        understood = replace(understood, given=(*understood.given, *_offered(parse, context)))
    asking = [c for c in wished if c.act in SUBSTANCE and c.act not in also]
    telling = {word for c in asking for word in words(normalise(c.text))}
    left = (phrase for phrase in understood.leftovers if telling.intersection(words(phrase)))
    # Of "two lattes" they are told that it takes one at a time.
    counted = (phrase for phrase in left if not (understood.several and phrase.isdigit()))
    return replace(understood, leftovers=tuple(counted))


def _offered(parse: Parse, context: Context) -> list[Given]:
    """The answer in a remark: "the recipe says fifty minutes", "I'm off on Friday, so then"."""
    remarks = [c for c in parse.of(Act.ASIDE, Act.REPORT) if c.mostly(Stance.OFFERS)]
    remarks = [c for c in remarks if not _is_of_an_earlier_visit(c)]
    given = understand(parse.keeping(remarks).text, context).given if remarks else ()
    return [g for g in given if g.slot.name == context.asked and g.options]


def _is_of_an_earlier_visit(clause: Clause) -> bool:
    return clause.act is Act.REPORT and bool(search(_OVER, clause.text))


def _carries(clause: Clause) -> bool:
    """It may stand in the middle of a value or of a correction: "two, no, sorry, three"."""
    if clause.act in (Act.FILLER, Act.UNSURE, Act.WAIT):
        return bool(search(CORRECTING, clause.text)) or not content_words(clause.text)
    only_corrects = search(rf"^(?:{CORRECTING}\W*)+$", clause.text)
    return clause.act in (Act.YES, Act.NO, Act.DISPUTE, Act.CANCEL) or bool(only_corrects)


def _states_a_text(clause: Clause, context: Context) -> bool:
    """ "The password is bluebird" opens with the operator's cue, and reads like any remark."""
    cues = (around(cue)[0] for slot in context.slots("text") for cue in slot.cues)
    text = normalise(clause.text)
    stated = any(search(rf"^(?:and )?(?:the|my|our) {cue}", text) for cue in cues if cue)
    return stated and "?" not in clause.text


def _gives_anyway(clause: Clause, context: Context) -> bool:
    """Whether a clause that is no wish gives a value all the same."""
    enquires = clause.act is Act.AVAILABILITY or search(_WOULD_IT_DO, clause.text)
    if clause.act in _NEVER or search(_PART_OF_A_PARTY, clause.text):
        return clause.act not in _NEVER
    if clause.act is Act.WAIT and search(_A_MOMENT, clause.text) and not context.slots("duration"):
        return False
    if clause.act not in ASKING and search(_A_PARTY, normalise(clause.text)):
        return context.form.party is not None
    if _states_a_text(clause, context):
        return True
    if not (context.asked or enquires):
        return False
    alone = understand(clause.text, context)
    slots = {given.slot.name for given in alone.given if given.options}
    if enquires:
        # "Is seven free?" proposes a time, where "do you have oat milk?" only asks.
        plain = not alone.leftovers or not (context.asked or context.values)
        return alone.has_values and plain and not _is_choice(alone)
    if not slots or _is_of_an_earlier_visit(clause):
        return False
    names = {given.slot.name for given in alone.given if given.slot.type == "name"}
    if context.asked in names and search(_BOOKED_UNDER, clause.text):
        return True
    if alone.leftovers:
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
    if search(_FOR_MORE_TIME, parse.text) and not context.slots("duration"):
        return parse.taken_as(Act.WAIT)
    # The tagger may cut "let me ask my partner first" before its last word.
    if parse.has(Act.WAIT) and [words(c.text) for c in parse.of(*SUBSTANCE)] == [["first"]]:
        return parse.taken_as(Act.WAIT)
    naming = any(slot.name == context.asked for slot in context.slots("name"))
    if not naming or ALARMING.found_in(parse.text) or parse.has(Act.YES, Act.NO):
        return parse
    given = [g for g in understand(parse.text, context).given if g.slot.name == context.asked]
    name = {word for g in given for option in g.options for word in words(str(option))}
    doubtful = len(words(parse.text)) == 1 and given and not parse.has(Act.EMERGENCY)
    if not parse.clauses or not (doubtful or name.issuperset(words(parse.text))):
        return parse
    endearment = len(name) > 2 and parse.has(Act.WISH) and parse.clauses[-1].act is Act.FILLER
    return parse if endearment else parse.taken_as(Act.WISH)
