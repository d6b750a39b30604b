"""Whether a name that is said again is the one that was given, allowing for the recogniser."""

import jellyfish
from rapidfuzz import fuzz

from appliance.language.en.text import FUNCTION_WORDS, unaccented, words


def is_part_of(said: str, given: str) -> bool:
    """ "Ada" and "Biron" are parts of "Ada Byron", and "Ada King" is not."""
    parts, heard = words(unaccented(given)), words(unaccented(said))
    telling = [word for word in heard if word not in FUNCTION_WORDS or word in parts]
    if not set(telling) - FUNCTION_WORDS and heard != parts:
        return False
    run_together = fuzz.ratio("".join(telling), "".join(parts)) >= 85
    return run_together or all(any(_alike(word, part) for part in parts) for word in telling)


def _alike(heard: str, part: str) -> bool:
    likeness = fuzz.ratio(heard, part)
    return likeness >= 80 or (
        likeness >= 60 and jellyfish.metaphone(heard) == jellyfish.metaphone(part)
    )
