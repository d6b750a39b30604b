"""Finds where a sentence gives a name: after words that announce one, or as a whole reply."""

import re
from collections.abc import Iterator
from dataclasses import replace

from appliance.language.en.text import FUNCTION_WORDS, Found, content_words, scan, search
from appliance.language.en.values.heads import RELATION
from appliance.language.en.values.lexicon import Kind, lexicon
from appliance.language.en.values.name_words import CLOSES, TITLES, WORD, is_only_words, name_at

_WHOSE = rf"(?:{RELATION}(?:'s)?(?: (?:sur)?name)?[,.:]? (?:(?:it's|is|she's|he's|that's) )?)?"
_NAME_IS = (
    r"\b(?:sur)?names?(?:'s)?(?: for the \w+| on (?:the \w+|it))?"
    r"(?:,? (?:is actually|is|was|of|to|as|will be|would be|should be|it's))?"
)
_SURE_CUE = (
    rf"(?:(?:{RELATION}'s )?{_NAME_IS}|\bunder(?= {RELATION})|"
    r"\bthe(?= (?-i:[A-Z])\w+ (?-i:family)\b)|"
    r"\b(?:call me|known? (?:me )?as|go by|i'm called|(?:me|us) down as|"
    rf"(?:it|that|\w+ing|reservation|table|me|us|book) under))[,:]? {_WHOSE}"
)
_RANK = r"(?-i:(?:sir|dame|lord|lady|prince|princess|captain|nurse|coach) (?=[A-Z]\w+ [A-Z]))"
SPEAKER_CUE = rf"\b(?:i am|i'm|im|this is|my name(?:'s| is)?)[,:]? {_RANK}?"
_LIKELY_CUE = rf"\b(?:under|named|called|it's|it is|for|make it|make that|not)[,:]? {_WHOSE}"
# After these comes somebody else, a place or a thing.
_NOT_THEIRS = (
    r"\b(?:an?|any|some|the|your|our|my|at|in|on|of|from|(?<!go )with|by|about|i|you|we|they|"
    r"how|too|very|see\w*|meet\w*|visit\w*|ask\w*|tell|call|"
    r"(?:here|work\w*|look\w*|wait\w*) for|an? \w+ (?:called|named)) +$"
)
_ON_OTHER_THINGS = {"what", "what's", "where", "when", "which", "who", "why", "need", "want", "get"}
_FILLERS = (FUNCTION_WORDS - _ON_OTHER_THINGS) | frozenset(
    "name surname book booking try write down that'll probably simply its thats".split()  # noqa: SIM905
)
# A name that is also a word counts only after these.
_OPENS = (
    r"(?:^|[^\w\s]|\b(?:u[hm]|erm?|oh|well|yes|yeah|ok|okay|sure|hi|hello|just|it'?s|is|be|put|use|"
    r"try|down|under|that's|sorry|no|not|said|say|mean|meant|actually|please)) *$"
)
_CLAUSE = r"(?:[^,.;:!?#]|(?<=\b[A-Z])\.|(?<=\b[MD][rs])\.|(?<=\bMrs)\.|(?<=\bProf)\.)+"
_CORRECTS = r"\b(?:no|not|sorry|mean|actually)\b"


def find_said(text: str, asked: bool, own: bool) -> list[Found]:
    """The surest kind of evidence that the sentence has decides alone."""
    announced = _announced(text)
    if sure := [found for found in announced if found.options]:
        return sure
    found = _cued(SPEAKER_CUE, text, asked) or _opening(text)
    reply = in_reply(text) if asked and not found else []
    if not found and not any(name.options for name in reply):
        found = [] if own and not asked else _cued(_LIKELY_CUE, text, asked)
    return found or announced or reply or (_anywhere(text) if asked else [])


def after_cue(text: str, start: int) -> Found | None:
    """A cue such as "I'm" has many other uses, so "I'm long overdue" gives nobody."""
    found = name_at(text, start)
    if not found or not found.options:
        return None
    name = str(found.options[0])
    if not is_only_words(name) or (text[found.start].isupper() and not text.isupper()):
        return found
    describes = search(r"\b(?:i'?m|am) $", text[:start]) and name.split()[0].lower() not in (
        lexicon().given_names - {"long", "young"}
    )
    return found if search(CLOSES, text[found.end :]) and not describes else None


def _announced(text: str) -> list[Found]:
    found = []
    for cue in scan(_SURE_CUE, text):
        name = name_at(text, cue.end())
        doubtful = search(r"\bname(?:'s| is),? $", cue[0]) and name and _closes(name, text)
        if name and (name.options or doubtful):
            found.append(_with_relation(name, cue))
    both = len(found) == 2 and all(part.options for part in found)
    if both and search(r"\b1st name\b.*\b(?:last |sur)name\b", text):
        whole = " ".join(str(part.options[0]) for part in found)
        return [Found(found[0].start, found[1].end, (whole,))]
    return found


def _with_relation(name: Found, cue: re.Match[str]) -> Found:
    relation = search(RELATION, cue[0])
    return replace(name, start=cue.start() + relation.start()) if relation else name


def _cued(cues: str, text: str, asked: bool) -> list[Found]:
    """Unless a name was asked for, it takes a capital or a well-known first name."""
    found = []
    for cue in scan(cues, text):
        name = after_cue(text, cue.end())
        if not name or search(_NOT_THEIRS, text[: cue.end()]):
            continue
        first = str(name.options[0]).split()[0].lower()
        known = first in lexicon().given_names and lexicon().kind(first) is Kind.NAME
        expected = asked and not search(r"^(?:for|not)\b", cue[0])
        if expected or known or (text[name.start].isupper() and not text.isupper()):
            found.append(_with_relation(name, cue))
    return found


def _opening(text: str) -> list[Found]:
    """As in "Ada here" and "Ada Byron, a table for two"."""
    greeting = re.match(r"(?i:(?:hi|hello|hey)\W+)?", text)
    name = name_at(text, greeting.end() if greeting else 0)
    if not name or not name.options:
        return []
    after, said = text[name.end :], text[name.start : name.end]
    if not search(r"^ (?:here|speaking|is (?:the|my) name)\b", after):
        whole = " " in said and said.split()[-1].istitle() and after.startswith(", ")
        return [name] if whole and not search(_CORRECTS, after) else []
    return [name] if said[0].isupper() or not is_only_words(said) else []


def in_reply(text: str) -> list[Found]:
    """The names in a reply to the question. A sentence on something else has none."""
    found = [name for clause in re.finditer(_CLAUSE, text) for name in _in_clause(clause)]
    sure = [name for name in found if name.options]
    if len(sure) > 1 and search(_CORRECTS, text[sure[0].end : sure[-1].start]):
        return sure
    if len(sure) < 2:
        return sure or found[:1] * (len(found) == 1 and not text.endswith("?"))
    first, second = (str(name.options[0]) for name in sure[:2])
    if first in second.split():  # "Byron, Ada Byron"
        return [replace(sure[1], start=sure[0].start)]
    if " " not in first + second and not text[sure[0].end : sure[1].start].strip(",. "):
        return [Found(sure[0].start, sure[1].end, (f"{first} {second}",))]  # "Ada, Byron"
    return sure[:1]


def _in_clause(clause: re.Match[str]) -> Iterator[Found]:
    """A name with nothing but small words before it."""
    text, at = clause.string, clause.start()
    while word := re.compile(rf" *({WORD})").match(text, at, clause.end()):
        relation = re.compile(rf"(?i){RELATION}(?:'s)? *").match(text, word.start(1))
        name = name_at(text, relation.end() if relation else word.start(1))
        if name and (checked := _as_reply(name, text, bool(relation))):
            yield replace(checked, start=word.start(1))
            if not search(rf"^ *{_CORRECTS}", text[name.end :]):
                return
            at = name.end
        elif word[1].lower() in _FILLERS | TITLES:  # "Mr and Mrs Okafor"
            at = word.end()
        else:
            return


def _as_reply(name: Found, text: str, related: bool) -> Found | None:
    before, closes = text[: name.start], _closes(name, text)
    if search(_NOT_THEIRS, before):
        return None
    if name.options and not is_only_words(str(name.options[0])):
        whole = " " in str(name.options[0])
        closes = closes or bool(search(r"^ (?:and|if|like|so|because)\b", text[name.end :]))
        tacked_on = len(content_words(before)) > 2 and not related  # "a hotel in Boise, Idaho"
        sure = whole or (closes and not tacked_on)
        return name if sure else Found(name.start, name.end, (), unclear=True)
    return name if closes and (related or search(_OPENS, before)) else None


def _closes(name: Found, text: str) -> bool:
    """A doubtful name must be all that is said, courtesy aside."""
    ends = CLOSES if name.options else r"^ *(?:please|thanks?(?: you)?)?(?:$|[^\w\s])"
    return bool(search(ends, text[name.end :]))


def _anywhere(text: str) -> list[Found]:
    """A first name with a surname, in a reply that is a whole sentence."""
    for word in re.finditer(WORD, text):
        name = name_at(text, word.start())
        if not name or not name.options or " " not in str(name.options[0]):
            continue
        capitals = text[name.start : name.end].istitle() and not is_only_words(word[0])
        known = word[0].lower() in lexicon().given_names
        known = known and (word[0].istitle() or lexicon().kind(word[0]) is Kind.NAME)
        before = re.sub(r"\ban? $", "", text[: name.start]) if capitals else text[: name.start]
        if (capitals or known) and not search(_NOT_THEIRS, before):
            return [name]
    return []
