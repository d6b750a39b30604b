"""Tells whether a speaker is in the middle of dictating digits or letters."""

import re

TELEPHONE_DIGITS = 10

DIGIT_WORD = re.compile(r"zero|oh?|nought|one|two|three|four|five|six|seven|eight|nine")
PAIR_WORD = re.compile(r"ten|eleven|twelve|\w+teen|(twen|thir|for|fif|six|seven|eigh|nine)ty")
YEAR_OR_ROUND = re.compile(r"((\d\d?,? )?(19|20)\d\d|\d+,000|\d00)\W*")
SPELLING = re.compile(r"(\b[A-Z]\b[-., ]*){3}$")


def count_digits(text: str) -> int:
    count, previous = 0, ""
    said = re.sub(r"^\W*oh\b(?!\W*(\d|(" + DIGIT_WORD.pattern + r")\b))", "", text.lower())
    for word in re.findall(r"[a-z']+|\d", said):
        if word.isdigit() or DIGIT_WORD.fullmatch(word):
            ends_pair = previous.endswith("ty") and PAIR_WORD.fullmatch(previous)
            count += 0 if ends_pair else {"double": 2, "triple": 3}.get(previous, 1)
        elif PAIR_WORD.fullmatch(word) or word == "hundred":
            count += 2
        previous = word
    return count


def ends_in_part_of_number(text: str) -> bool:
    """Three digits or more, said one by one: not a price, a time or a year."""
    run = re.search(rf"(?<![\w$£€:.])((\d|\b({DIGIT_WORD.pattern})\b)[-, ]*)+\W*$", text.lower())
    if not run or YEAR_OR_ROUND.fullmatch(run[0]):
        return False
    return 3 <= count_digits(run[0]) < TELEPHONE_DIGITS
