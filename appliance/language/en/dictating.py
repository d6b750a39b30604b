"""Tells whether a speaker is in the middle of dictating digits or letters."""

import re

from appliance.language.en.text import normalise
from appliance.language.en.values.digits import find_digits

TELEPHONE_DIGITS = 10

DIGIT_WORD = re.compile(r"zero|oh?|nought|one|two|three|four|five|six|seven|eight|nine")
YEAR_OR_ROUND = re.compile(r"((\d\d?,? )?(19|20)\d\d|\d+,000|\d00)\W*")
SPELLING = re.compile(r"(\b[A-Z]\b[-., ]*){3}$")


def count_digits(text: str) -> int:
    return sum(len(str(found.options[0])) for found in find_digits(normalise(text)))


def ends_in_part_of_number(text: str) -> bool:
    """Three digits or more, said one by one: not a price, a time or a year."""
    run = re.search(rf"(?<![\w$£€:.])((\d|\b({DIGIT_WORD.pattern})\b)[-, ]*)+\W*$", text.lower())
    if not run or YEAR_OR_ROUND.fullmatch(run[0]):
        return False
    return 3 <= count_digits(run[0]) < TELEPHONE_DIGITS
