"""The words of a request that are no value, no grammar and no courtesy."""

import re
from collections.abc import Iterator, Sequence

from appliance.language.en.phrases import NEGATING, REQUESTING
from appliance.language.en.text import FUNCTION_WORDS, search, words
from appliance.language.en.values.heads import RELATION
from appliance.settings.forms import Form

# Stems of words with which any form is asked for: "is it available", "too late".
_OF_ANY_FORM = frozenset({"avai", "free", "poss", "work", "room", "spac", "suit", "late", "earl"})
_SMALL_BUT_TELLING = (
    r"\b(?:(?<=# )to go|for here|eat in|(?:my|our) own (?:mug|cup|glass)|in a (?:mug|glass))\b"
    r"(?=\W*$|,| please| and)"
)
# It puts the wish off, or makes it depend on something.
DEFERRING = (
    r"\b(?:when|if|once|after|before|until|unless|as soon as) (?:i|we|it|he|she|they) [\w' ]+"
)
_POLITE_IF = r"\bif (?:i|we) (?:may|can|could|might)\b"
_PERSON = rf"(?:i|we|s?he|who|one of us|{RELATION})"
_DESCRIBING = (
    rf"(?:\b{_PERSON}(?:'m|'re|'s| am| are| is| uses?| wears?| suffers? from)|\bim|^as|^being) "
    # "I'm having chips" and "we are after a booth" are wishes.
    r"(?!(?!hearing)\w{2,}ing\b|after\b|with\b|for\b|here for\b)"
    rf"|\b{_PERSON} (?:can'?t|cannot|don'?t|do not) (?=speak|talk|hear|see|read|walk|stand)"
    # A condition seldom has an article, as "a coupon" has.
    rf"|(?<!can )(?<!may )(?<!could )(?<!will )\b{_PERSON}(?:'ve| have| has)(?: got)? "
    r"(?=(?!an? |\d)|(?:\w+ ){1,2}(?:disab|impair|hearing|guide dog|stutter|stammer))"
)
_COMPANY = (
    rf"\b(?:with|and) {RELATION}(?!')|\bfor (?:my|our|an?|the) (?:\w+ |\w+'s ){{0,2}}?"
    r"(?:birthday|anniversary|celebration|work do|family)\b(?! cake)"
)
_QUALIFYING = "an?|and|in|on|of|not|very|quite|bit|little|really|also|just|partly|totally"
_MOST_BETWEEN = 2  # small words inside one phrase: "outside by the window"
_LONGEST_PHRASE = 8


def foreign_words(rest: Sequence[str], form: Form) -> list[str]:
    """Those that the form's own wordings do not use."""
    own = {word[:4] for wording in (form.name, *form.ask) for word in words(wording)}
    return [word for word in rest if word[:4] not in own | _OF_ANY_FORM]


def uses_own_words(rest: Sequence[str], form: Form) -> bool:
    return len(foreign_words(rest, form)) < len(rest)


def about_oneself(phrases: Sequence[str], text: str) -> set[str]:
    """Those that say who the visitor is. "I am deaf" asks for nothing that could be refused."""
    between = "|".join((_QUALIFYING, *map(re.escape, phrases)))
    lead = rf"(?:{_DESCRIBING})(?:(?:{between}) ){{0,6}}"
    return {phrase for phrase in phrases if search(rf"{lead}{re.escape(phrase)}\b", text)}


def leftovers(rest: str, form: Form) -> Iterator[str]:
    """Phrases, from a sentence out of which the values have been taken."""
    slots = (text for slot in form.slots for text in (slot.question or "", *slot.cues))
    own = set(words(" ".join((form.name, *form.ask, *slots))))
    rest = re.sub(_POLITE_IF, ",", rest, flags=re.IGNORECASE)
    if form.party:  # who is coming, and why, is no request
        rest = re.sub(_COMPANY, ",", rest, flags=re.IGNORECASE)
    yield from (
        later.strip() for later in re.findall(f"(?<=#)[^#]*?({DEFERRING})", rest, re.IGNORECASE)
    )
    rest = re.sub(DEFERRING, ",", rest, flags=re.IGNORECASE)
    for stretch in re.split(r"#+|[,.;?!](?!\d)|\bany more\b", rest):
        said = re.findall(r"[\w':]+", stretch)
        left = [at for at, word in enumerate(said) if _is_left(word.lower(), own)]
        while left:
            first = last = left.pop(0)
            while left and left[0] - last <= _MOST_BETWEEN + 1:
                last = left.pop(0)
            first -= first > 0 and said[first - 1].lower() in (*NEGATING.all, "without")
            last += said[last + 1 : last + 2] == ["free"]
            yield " ".join(said[first : last + 1][:_LONGEST_PHRASE])
    yield from re.findall(_SMALL_BUT_TELLING, rest, re.IGNORECASE)


def _is_left(word: str, own: set[str]) -> bool:
    word = re.sub("'(?:ll|d|ve|re)$", "", word)
    forms = {word, re.sub(r"s$|(?:(?<=l)l)?(?:ed|ing)$", "", word)}
    known = word in FUNCTION_WORDS or word in REQUESTING or forms & own
    return not known and (len(word) > 1 or word.isdigit())
