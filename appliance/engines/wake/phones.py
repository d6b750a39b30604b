"""The phones that the wake phrase is searched by, and those of a text."""

import re
from functools import lru_cache

from appliance.engines.tts.phonemes import phonemise
from appliance.engines.wake.phrase import sayings
from appliance.language.en.aloud.speakable import Speakable

# espeak's signs. Those on one line are taken for the same phone.
_GROUPS = """p b t,ɾ,ʔ d k,x ɡ f v θ ð s z ʃ ʒ,dʒ tʃ h m n ŋ l,ɬ ɹ,r w j
    i ɪ,ᵻ eɪ,e ɛ æ,a ə,ɐ,ʌ ɚ,ɜ,ɚɹ,ɜɹ ɑ,ɔ,ɒ oʊ,o ʊ u aɪ aʊ ɔɪ""".split()  # noqa: RUF001, SIM905
_PHONES = {sign: at for at, group in enumerate(_GROUPS, 1) for sign in group.split(",")}
_SIGN = re.compile("|".join(sorted(_PHONES, key=len, reverse=True)))
BLANK, CLASSES = 0, len(_GROUPS) + 1
FIRST_VOWEL = _PHONES["i"]
_speakable = Speakable()

Phones = tuple[int, ...]


@lru_cache(maxsize=512)
def phones_of(text: str) -> Phones:
    signs, _ = phonemise("en-us", _speakable(text))
    return tuple(_PHONES[sign] for sign in _SIGN.findall(signs.replace("\u02d0", "")))


@lru_cache(maxsize=32)
def pronunciations(phrase: str) -> tuple[Phones, ...]:
    return tuple(dict.fromkeys(map(phones_of, sayings(phrase))))
