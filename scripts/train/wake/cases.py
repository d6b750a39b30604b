"""What the verifier learns from: the evidence for phrases that were said, and for others.

The probe has met none of these people and none of these lines.
"""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from appliance.core.sound import RATE, Samples, silence
from appliance.engines import finish
from appliance.engines.stt.moonshine.model import STATE_SAMPLES
from appliance.engines.wake.moonshine import (
    EncodedSound,
    MoonshineSpotter,
    WakeCandidate,
    best_candidate,
)
from appliance.engines.wake.phones import phones_of, pronunciations
from appliance.engines.wake.verifier import WakeEvidence
from scripts.material import wake_rooms as rooms
from scripts.material import wake_split as split
from scripts.material import wake_voices as voices
from scripts.material.trials import Corpus
from scripts.material.wake_split import Part
from scripts.material.wake_windows import labelled, windows
from scripts.train.wake import phrases

SYNTHESISED_CALLS, TALK_PASSAGES, OTHER_PHRASES = 330, 90, 200
CALLERS = (*voices.PIPER, *voices.PIPER, *voices.FLITE)
TALKERS = (*voices.PIPER, *voices.FLITE * 3)
_CLOSE_FIT = 1.3  # nats a phone; of the many worse fits in other talk, a sample is enough

Kind = Literal["call", "near miss", "unfinished", "other call", "talk"]


class Case(NamedTuple):
    kind: Kind
    source: str  # cases of one source are much alike
    phrase: str
    evidence: WakeEvidence
    stands_for: float = 1  # so many like it


class Saying(NamedTuple):
    """Dry speech, with what is said before and after it."""

    source: str
    text: str
    audio: Samples
    before: Samples = silence(0)
    after: Samples = silence(0)


class CaseMaker:
    """Plays calls, near misses and talk to the spotter."""

    def __init__(self, corpus: Corpus, spotter: MoonshineSpotter) -> None:
        self._spotter, self._rng = spotter, voices.seeded("cases")
        self._recordings = split.recordings(corpus, Part.VERIFIER, *split.SENTENCES)
        self._backgrounds = split.backgrounds(corpus, Part.VERIFIER)
        others = (phrases.random_phrase(self._rng) for _ in range(OTHER_PHRASES))
        self._others = {phrase: pronunciations(phrase) for phrase in others}

    def calls(self) -> Iterator[Case]:
        rng = self._rng
        for saying in (*self._excerpts(), *self._synthesised()):
            sound, source, text = self._heard(saying), saying.source, saying.text
            yield from self._case("call", source, sound, text)
            if rng.random() < 0.6:
                yield from self._case("near miss", source, sound, phrases.near_miss(text, rng))
            if rng.random() < 0.25 and not len(saying.after):
                yield from self._case("unfinished", source, sound, phrases.carried_on(text, rng))
            if rng.random() < 0.5:
                yield from self._case("unfinished", source, self._broken_off(saying), text)
            if rng.random() < 0.5:
                yield from self._other_phrases("other call", source, text, sound, len(sound.audio))

    def talk(self) -> Iterator[Case]:
        """Each window is searched for many phrases, which stands for as many times the talk."""
        for source, text, dry in self._passages():
            voice = rooms.in_any_room(np.pad(dry, (RATE // 4, RATE // 2)), self._rng)
            mic = rooms.in_any_noise(voice, self._backgrounds, self._rng, noisy=0.25)
            for window in windows(labelled(mic, voice)):
                sound = finish(self._spotter.encode(window.audio))
                yield from self._other_phrases("talk", source, text, sound, window.new)

    def _passages(self) -> Iterator[tuple[str, str, Samples]]:
        for clip in self._recordings * 2:
            yield clip.name, split.transcript(clip), clip.audio
        lines = split.sentences(Part.VERIFIER)
        for number in range(TALK_PASSAGES):
            text = " ".join(lines[3 * number :][:3])
            yield text, text, voices.said(text, TALKERS[number % len(TALKERS)])

    def _case(self, kind: Kind, source: str, sound: EncodedSound, phrase: str) -> Iterator[Case]:
        """Nothing, if the first pass already turns it down."""
        if candidate := best_candidate(sound.trellis, pronunciations(phrase), len(sound.audio)):
            evidence = finish(self._spotter.examine(sound, phrase, candidate))
            yield Case(kind, source, phrase, evidence)

    def _other_phrases(
        self, kind: Kind, source: str, text: str, sound: EncodedSound, new: int
    ) -> Iterator[Case]:
        for phrase, ways in self._others.items():
            if candidate := best_candidate(sound.trellis, ways, new):
                cost = candidate.alignment.cost / len(candidate.phones)
                one_in = math.exp(2.5 * max(0, cost - _CLOSE_FIT))
                if self._rng.random() * one_in < 1 and not phrases.holds(text, phrase):
                    evidence = finish(self._spotter.examine(sound, phrase, candidate))
                    yield Case(kind, source, phrase, evidence, one_in)

    def _heard(self, saying: Saying) -> EncodedSound:
        """As in the window that comes soon after it ends."""
        rng = self._rng
        lead_in = np.concatenate([silence(rng.uniform(0.3, 0.6)), saying.before])[-RATE:]
        rest = np.concatenate([saying.after, silence(0.5)])[: round(rng.uniform(0.2, 0.5) * RATE)]
        dry = np.concatenate([lead_in, saying.audio, rest])
        voice = rooms.in_any_room(rooms.stretched(dry, rng.uniform(0.9, 1.15)), rng)
        return finish(self._spotter.encode(rooms.in_any_noise(voice, self._backgrounds, rng)))

    def _broken_off(self, saying: Saying) -> EncodedSound:
        """Without about its last syllable."""
        length, lost = len(saying.audio), round(self._rng.uniform(0.22, 0.4) * RATE)
        audio = rooms.broken_off(saying.audio, max(length - lost, length // 2))
        return self._heard(Saying(saying.source, saying.text, audio))

    def _excerpts(self) -> Iterator[Saying]:
        """A few words of a recording, cut out or left in their sentence."""
        for clip in self._recordings:
            words, audio = split.transcript(clip).split(), np.pad(clip.audio, RATE // 5)
            trellis = finish(self._spotter.encode(audio)).trellis
            for first in range(len(words)):
                text = " ".join(words[first : first + self._rng.integers(1, 4)])
                if not phrases.is_usable(text) or " ".join(words).count(text) > 1:
                    continue
                place = WakeCandidate(phones_of(text), trellis.align(phones_of(text)))
                before, own, after = np.split(audio, [place.start, place.end - 2 * STATE_SAMPLES])
                for _ in range(2 if len(own) < 2 * RATE else 0):
                    around = (before, after) if self._rng.random() < 0.3 else ()
                    yield Saying(clip.name, text, own, *around)

    def _synthesised(self) -> Iterator[Saying]:
        for number in range(SYNTHESISED_CALLS):
            text = phrases.random_phrase(self._rng)
            audio = voices.said(text + self._rng.choice([".", ","]), CALLERS[number % len(CALLERS)])
            for _ in range(2):
                yield self._amid_talk(Saying(text, text, audio))

    def _amid_talk(self, saying: Saying) -> Saying:
        """Often with a request straight after it, and now and then with words before."""
        rng = self._rng
        talk = self._recordings[rng.integers(len(self._recordings))].speech
        talk = talk * (saying.audio.std() / talk.std())
        gap = silence(rng.uniform(0, 0.2))
        before = np.concatenate([talk, gap]) if rng.random() < 0.12 else silence(0)
        after = np.concatenate([gap, talk]) if rng.random() < 0.4 else silence(0)
        return saying._replace(before=before, after=after)
