"""Whether two names sound the same. Vowels count, since Jon is not Joan, nor Maria Mario."""

import re

from appliance.language.en.values.lexicon import letters, lexicon

_SPELLINGS = tuple(
    (re.compile(pattern), sound)
    for pattern, sound in (
        (r"^mac(?=[^aeiouhk])", "mc"),
        (r"(?<=oo|ee)([^aeiou])e(?=s?$)", r"\1"),
        (r"^kn", "n"),
        (r"^wr", "r"),
        (r"ph", "f"),
        (r"ch(?=[rl])|ck|q", "k"),
        (r"s?ch|sh", lambda match: "C" if match[0] == "ch" else "S"),
        (r"th", "T"),
        (r"c(?=[eiy])|z", "s"),
        (r"c", "k"),
        (r"x", "ks"),
        (r"(?<=.)g?h(?![aeiouy])|(?<=[bdgkr])h", ""),
        (r"(?<=[^aeiou])(?:ie|ey)$|ee|y", "i"),
        (r"oo", "u"),
        (r"(?<=[^aeiou])([^aeiou])(?<!\1\1)e$", r"\1"),  # Clarke is Clark; Danielle is not Daniel
        (r"(.)\1+", r"\1"),
    )
)
_LONG = 6  # letters. Shorter names have neighbours that are one vowel away
_LONG_IF_KNOWN = 8  # a recogniser writes these well, so a vowel that differs says more


def _sound(name: str) -> str:
    for pattern, sound in _SPELLINGS:
        name = pattern.sub(sound, name)
    return name


def _outline(name: str) -> str:
    """The sound without the inner vowels, at which a recogniser only guesses in a rare name."""
    return re.sub(r"(?<=.)[aeiou]+(?=[^aeiou])", "@", _sound(name).removesuffix("e"))


def sound_keys(name: str) -> set[str]:
    """Names that sound the same share one of these, which makes them fit for an index."""
    name = letters(name)
    return {_outline(name), *lexicon().homophones(name)}


def sound_the_same(heard: str, listed: str) -> bool:
    heard, listed, known = letters(heard), letters(listed), lexicon()
    if _sound(heard) == _sound(listed) or listed in known.homophones(heard):
        return True
    least = _LONG_IF_KNOWN if {heard, listed} <= known.names else _LONG
    return min(len(heard), len(listed)) >= least and _outline(heard) == _outline(listed)
