"""The stock phrases with which a listener reacts, for a recogniser to try against a short sound.

Over a reply the first sounds of a phrase are masked, and "oh, nice" is read as "of mice". A
reaction that is read rightly need not be here, since the parser knows it by its meaning.
"""

from functools import cache
from itertools import product

from rapidfuzz import fuzz, process

from appliance.language.en.wordlists import plain, sound_of

_OPENERS = ("{}", "oh, {}", "ah, {}", "well, {}", "okay, {}")
_FRAMES = ("{}", "that's {}", "sounds {}", "that sounds {}", "very {}", "how {}", "{}, thanks")
_QUALITIES = """
nice good great lovely fine cool neat handy useful helpful clever interesting fun funny exciting
amazing awesome brilliant perfect fantastic excellent wonderful marvellous splendid super terrific
beautiful delightful charming sweet impressive incredible fascinating convenient cozy comfy pleasant
peaceful tasty delicious reasonable fair true clear easy smart lucky
"""
_IDIOMS = """
wow, whoa, ooh, gosh, goodness, my goodness, blimey, phew, yum, indeed, absolutely, definitely,
understood, noted, gotcha, fair enough, makes sense, that makes sense, good to know, good to hear,
good idea, that's good to know, glad to hear it, good point, good stuff, nice one, nice touch,
not bad, not bad at all, even better, good news, that's good news, that's a relief, what a relief,
that's a shame, what a shame, too bad, dear, I like that, I like it, I love that, I love it,
love that, love it, I get it, I understand, I know, I agree, I follow, I hear you, I'm with you,
I didn't know that, I never, who knew, fancy that, can't wait, works for me, that works, suits me,
that'll do, that helps, that explains it, no problem, no worries, that's fine by me,
sounds like fun, sounds like a plan
"""
_LEAST_LIKENESS = 55


@cache
def stock_reactions() -> tuple[list[str], list[str], list[str]]:
    """Each phrase as it is written, plain, and as it sounds."""
    cores = [frame.format(word) for frame, word in product(_FRAMES, _QUALITIES.split())]
    cores += [idiom.strip() for idiom in _IDIOMS.split(",")]
    phrases = [opener.format(core) for opener, core in product(_OPENERS, cores)]
    plains = [plain(phrase) for phrase in phrases]
    written = [f"{phrase[0].upper()}{phrase[1:]}." for phrase in phrases]
    return written, plains, [sound_of(phrase) for phrase in plains]


def is_stock_reaction(text: str) -> bool:
    return plain(text).strip() in stock_reactions()[1]


def reactions_like(text: str, most: int) -> list[str]:
    """Those that a recogniser is likeliest to have misread as this text."""
    written, plains, sounds = stock_reactions()
    heard = plain(text).strip()
    by_letter = process.cdist([heard], plains, scorer=fuzz.ratio)[0]
    likeness = (by_letter + process.cdist([sound_of(heard)], sounds, scorer=fuzz.ratio)[0]) / 2
    return [written[at] for at in (-likeness).argsort()[:most] if likeness[at] >= _LEAST_LIKENESS]
