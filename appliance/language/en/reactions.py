"""The stock phrases with which a listener reacts or objects, for a recogniser to try on a sound.

Over a reply the first sounds of a phrase are masked, and "oh, nice" is read as "of mice". A
phrase that is read rightly need not be here, since the parser knows it by its meaning.
"""

import re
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
_OBJECTIONS = """
That's wrong. You're wrong. Wrong one. That's not right. That's not true. That's not it.
That's incorrect. That's no good. Not really. Not quite. Not that one. I don't think so. Too fast.
Slow down. Go back. Say again? Pardon? Sorry? What? What's that? Which one? What time? How much?
How long? Where? When? Why? Are you sure? What do you mean? Excuse me.
"""
_LEAST_LIKENESS = 55


class Stock:
    """Phrases as a recogniser would write them."""

    def __init__(self, written: list[str]) -> None:
        self._written, self._plains = written, [plain(phrase).strip() for phrase in written]
        self._sounds = [sound_of(phrase) for phrase in self._plains]

    def holds(self, text: str) -> bool:
        return plain(text).strip() in self._plains

    def like(self, text: str, most: int) -> list[str]:
        """Those that a recogniser is likeliest to have misread as this text."""
        heard = plain(text).strip()
        by_letter = process.cdist([heard], self._plains, scorer=fuzz.ratio)[0]
        by_sound = process.cdist([sound_of(heard)], self._sounds, scorer=fuzz.ratio)[0]
        likeness = (by_letter + by_sound) / 2
        best = (-likeness).argsort()[:most]
        return [self._written[at] for at in best if likeness[at] >= _LEAST_LIKENESS]


@cache
def stock_reactions() -> Stock:
    cores = [frame.format(word) for frame, word in product(_FRAMES, _QUALITIES.split())]
    cores += [idiom.strip() for idiom in _IDIOMS.split(",")]
    phrases = (opener.format(core) for opener, core in product(_OPENERS, cores))
    return Stock([f"{phrase[0].upper()}{phrase[1:]}." for phrase in phrases])


@cache
def stock_objections() -> Stock:
    return Stock(re.findall(r"\w[^.?]*[.?]", _OBJECTIONS))
