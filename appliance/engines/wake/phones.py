"""Finds a run of speech sounds in the states of Moonshine's encoder, with no help from its decoder.

A small probe, the model `wake-phones`, gives each state's odds of each phone or of none
(CTC). It knows no words, so it serves any phrase in any spelling.
"""

import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from appliance.engines import Floats
from appliance.engines.tts.phonemes import phonemise
from appliance.language.en.aloud.speakable import Speakable

# espeak's signs. Those on one line are taken for the same phone.
_GROUPS = """p b t,ɾ,ʔ d k,x ɡ f v θ ð s z ʃ ʒ,dʒ tʃ h m n ŋ l,ɬ ɹ,r w j
    i ɪ,ᵻ eɪ,e ɛ æ,a ə,ɐ,ʌ ɚ,ɜ,ɚɹ,ɜɹ ɑ,ɔ,ɒ oʊ,o ʊ u aɪ aʊ ɔɪ""".split()  # noqa: RUF001, SIM905
_PHONES = {sign: at for at, group in enumerate(_GROUPS, 1) for sign in group.split(",")}
_SIGN = re.compile("|".join(sorted(_PHONES, key=len, reverse=True)))
BLANK, CLASSES = 0, len(_GROUPS) + 1
SPAN = 5
_WORST = 9.0  # nats that one state can cost: a slip of the probe is not proof
_speakable = Speakable()

Phones = tuple[int, ...]


class Fit(NamedTuple):
    cost: float  # nats by which the phones are less likely than whatever fits best
    last: int  # state


@lru_cache(maxsize=512)
def phones_of(text: str) -> Phones:
    signs, _ = phonemise("en-us", _speakable(text))
    return tuple(_PHONES[sign] for sign in _SIGN.findall(signs.replace("\u02d0", "")))


class PhoneProbe:
    """Two layers, of which the second sees `SPAN` states. A layer's last row is its bias."""

    def __init__(self, file: Path) -> None:
        with np.load(file) as stored:
            self._first, self._second = (layer.astype(np.float32) for layer in stored.values())

    def __call__(self, states: Floats) -> Floats:
        """[phone, state]: the nats by which each is less likely than that state's likeliest."""
        hidden = np.maximum(states @ self._first[:-1] + self._first[-1], 0)
        odds = neighbours(hidden) @ self._second[:-1] + self._second[-1]
        return np.asarray(np.minimum(odds.max(axis=1) - odds.T, _WORST))


def neighbours(rows: Floats) -> Floats:
    padded = np.pad(rows, ((SPAN // 2, SPAN // 2), (0, 0)))
    return np.hstack([padded[at : at + len(rows)] for at in range(SPAN)])


def find(phones: Phones, costs: Floats, earliest_end: int = 0) -> Fit:
    """Where the phones fit best, with anything before and after them."""
    totals = _ending_at(phones, costs)
    totals[: max(0, earliest_end)] = np.inf
    last = int(totals.argmin())
    return Fit(min(float(totals[last]), _WORST * len(phones)), last)


def first_state(phones: Phones, costs: Floats, last: int) -> int:
    return last - int(_ending_at(phones[::-1], costs[:, last::-1]).argmin())


def _ending_at(phones: Phones, costs: Floats) -> Floats:
    """Viterbi's search, a phone at a time: the least cost of ending at each state."""
    sums = np.zeros((len(costs), costs.shape[1] + 1))
    np.cumsum(costs, axis=1, out=sums[:, 1:])

    def held(phone: int, before: np.ndarray) -> np.ndarray:
        after: np.ndarray = sums[phone].copy()
        after[0] = np.inf
        after[1:] += np.minimum.accumulate((before - sums[phone])[:-1])
        return after

    totals = held(phones[0], np.zeros(sums.shape[1]))
    for phone in phones[1:]:
        totals = held(phone, np.minimum(totals, held(BLANK, totals)))
    return np.round(totals[1:], 3).astype(np.float32)
