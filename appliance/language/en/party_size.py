"""News that a party has grown or shrunk, such as "two more are coming"."""

import re

from appliance.language.en.text import search
from appliance.language.en.values.heads import RELATION

THE_REST_COME = (
    r"\b(?<!i )(?<!we )(?:can't|cannot|won't|isn't)\b.*"
    r"\b(?:(?:we'll be|we're|down to)(?: only| just)? \d+\W*$|the rest of us)"
)
_GUESTS = r"(?:people|persons?|guests?|friends?|adults?|child|children|kids?|seats?|of us)"
_JOINING = r"(?:now |also )?(?:join(?:ing)?(?: us)?|com(?:e|ing) (?:too|along|as well|with us))\b"
_JOIN = rf"(?:is|are|will be|wants? to|would like to) {_JOINING}"
NEWCOMERS = (
    rf"(?:(?:(?:{RELATION}|\b(?:my|our|his|her|their|some) \w+),? (?:and )?)+{_JOIN}|"
    rf"\b(?:my|our) \w+'s {_JOINING})"
)
_A_HEADCOUNT = (
    r"\b(?:(?:we|there|it|that)(?:'ll be| will be|'re| are|'s| is| makes(?: it| us)?)|making it|so)"
    r"(?: now| only| actually| going to be| up to| down to)* (?P<size>\d\d?)"
    rf"(?: {_GUESTS})?(?: now| in (?:all|total))?(?: (?:instead of|rather than|not) \d\d?)?"
    r"(?=\W*$|[,.;] | on | for | to(?:night|morrow))"
)
# "We'll be six" may begin a booking, and "it's six now" may tell the time.
_OF_A_CHANGE = r"\b(?:now|up to|down to|instead of|rather than|not \d)"
_OF_PEOPLE = rf"\b(?:we|{_GUESTS})\b"
_MORE_OR_FEWER = (
    rf"\b(?:add (?P<added>\d+|an?)(?: more| extra)?(?= {_GUESTS}| to\b|\W*$)|"
    rf"(?P<count>\d+|an) (?:{_GUESTS} )?(?:more|extra|(?P<fewer>fewer|less))"
    rf"(?= {_GUESTS}| (?:to|are|is|want|will|coming|joining|please|than)\b|,|\W*$)|"
    rf"(?P<joins>\d+) (?:(?:of )?(?:my|our) )?(?:{_GUESTS} )?{_JOIN}|"
    rf"(?P<gone>\d+) (?:{_GUESTS}|of our \w+) (?:can't \w+(?: it)?|(?:\w+ )?dropped out))"
    rf"(?: {_GUESTS})?"
)


def party_change(text: str) -> tuple[int, str]:
    """By how many a party grows, as in "two more are coming", and the text without those words."""
    match = search(_MORE_OR_FEWER, text)
    if not match or search(r"\b(?:(?:me|myself|i) and|plus) $", text[: match.start()]):
        return 0, text
    if new_size(text)[0]:  # "two more, so we'll be six" is not eight
        return 0, text
    said = match["added"] or match["count"] or match["joins"] or match["gone"]
    count = int(said) if said.isdigit() else 1
    rest = text[: match.start()] + text[match.end() :]
    return -count if match["fewer"] or match["gone"] else count, rest


def new_size(text: str) -> tuple[int, str]:
    """What a party has become, as in "we'll be six now", and the text without those words."""
    match = search(_A_HEADCOUNT, text)
    if not match:
        return 0, text
    explained = search(f"{NEWCOMERS}|{_MORE_OR_FEWER}", text[: match.start()])
    if not (explained or (search(_OF_A_CHANGE, match[0]) and search(_OF_PEOPLE, match[0]))):
        return 0, text
    return int(match["size"]), text[: match.start()] + text[match.end() :]


def without_newcomers(text: str) -> str:
    return re.sub(NEWCOMERS, "", text, flags=re.IGNORECASE)


def changes_the_party(text: str) -> bool:
    return bool(party_change(text)[0] or new_size(text)[0] or search(NEWCOMERS, text))
