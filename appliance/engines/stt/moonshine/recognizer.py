"""The default recogniser."""

import math
from collections.abc import Generator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from appliance.core.sound import BLOCK, RATE, Samples, block_power, silence
from appliance.engines.overlap.classifiers import fitted, nearness
from appliance.engines.protocols import Detection, Hypothesis
from appliance.engines.stt.moonshine.bias import Bias
from appliance.engines.stt.moonshine.findings import (
    Findings,
    Listed,
    list_evidence,
    outline,
    speech_evidence,
    summarise,
)
from appliance.engines.stt.moonshine.model import END, Decoding, Moonshine, levelled
from appliance.engines.stt.moonshine.repair import as_wanted, repaired
from appliance.engines.stt.moonshine.search import (
    LIST_FLOOR,
    ListScore,
    ListTokens,
    Transcription,
    loop_length,
    search,
)
from appliance.engines.wake.moonshine import MoonshineSpotter
from appliance.language.en import wordlists
from appliance.settings.interruption import InterruptionSettings

SHORT_SECONDS, SHORT_WORDS = 2.5, 3  # beyond either, the word lists are not scored
LONGEST_SECONDS = 9  # it drops and repeats words in longer sounds
TOKENS_PER_SECOND = 8
LISTED_SURELY = 0.7  # then the listed phrase replaces the best guess ("stop" for "stuff")
PADDED_SECONDS, PADDING = 1.5, 0.2


class MoonshineRecognizer:
    def __init__(self, folder: Path, settings: InterruptionSettings) -> None:
        self._model = Moonshine(folder)
        self._vocabulary = self._model.vocabulary
        self._lists = wordlists.stop_words(settings), wordlists.backchannels(settings)
        self._list_tokens = [ListTokens(self._vocabulary, words) for words in self._lists]
        self._bias = lru_cache(maxsize=8)(partial(Bias, self._vocabulary))
        self._spotter = MoonshineSpotter(self._model)
        self._last_audio, self._last_reading = silence(0), Hypothesis("")

    def read(
        self, audio: Samples, draft: str = "", expected: Sequence[str] = ()
    ) -> Generator[None, None, Hypothesis]:
        if len(audio) < RATE // 10 or not audio.any():
            return Hypothesis("", speech=0.0, confidence=0.0)
        if len(audio) > LONGEST_SECONDS * RATE:
            return (yield from self._read_halves(audio, expected))
        found = yield from self.examine(audio, draft, expected)
        yield
        reading = _weigh(found, nearness(audio))
        if _only_fades(self._last_audio, audio):
            reading = _averaged(self._last_reading, reading)
        self._last_audio, self._last_reading = audio.copy(), reading
        return reading

    def spot(
        self, audio: Samples, phrase: str, new: int
    ) -> Generator[None, None, Detection | None]:
        return self._spotter.spot(audio, phrase, new)

    def examine(
        self, audio: Samples, draft: str = "", expected: Sequence[str] = ()
    ) -> Generator[None, None, Findings]:
        length, seconds = len(audio), len(audio) / RATE
        audio = levelled(audio)
        if seconds < PADDED_SECONDS:
            audio = np.concatenate([audio, silence(PADDING)])
        states = yield from self._model.encode(audio)
        yield
        decoding = Decoding(self._model, states)
        most_tokens = round(seconds * TOKENS_PER_SECOND) + 5
        bias = self._bias(tuple(expected))
        words = Transcription(self._vocabulary, bias, most_tokens)
        lists = [ListScore(tokens) for tokens in self._list_tokens]
        if seconds <= SHORT_SECONDS and len(draft.split()) <= SHORT_WORDS:
            yield from search(decoding, words, lists, [])
        else:
            tokens = self._vocabulary.tokens(draft)[: most_tokens - 1]
            yield from search(decoding, words, [], tokens)
        best = words.best
        kept = best.tokens[: len(best.tokens) - loop_length(best.tokens)]
        text = yield from self._repair(kept, words, decoding, bias)
        steps = [
            step
            for token, step in zip(kept, best.steps, strict=False)
            if self._vocabulary.plain[token].strip()
        ]
        stop, backchannel = (
            Listed(lane.score, self._best_text(lane), listed.holds(text))
            for lane, listed in zip(lists, self._lists, strict=True)
        )
        return Findings(
            text if steps else "",
            best.score,
            np.array(steps or [LIST_FLOOR], np.float32),
            best.tokens[-1] != END,
            float(decoding.first[END]),
            -float(np.exp(decoding.first) @ decoding.first),
            summarise(decoding.states, audio),
            *outline(audio[:length]),
            stop,
            backchannel,
        )

    def _repair(
        self, tokens: tuple[int, ...], words: Transcription, decoding: Decoding, bias: Bias
    ) -> Generator[None, None, str]:
        certainty = [
            math.inf if at < words.drafted else step
            for at, (token, step) in enumerate(zip(tokens, words.best.steps, strict=False))
            for _ in self._vocabulary.text([token])
        ]
        text = self._vocabulary.text(tokens)
        text = (yield from repaired(text, certainty, decoding, self._vocabulary, bias)).strip()
        return as_wanted(text) if bias else text

    def _best_text(self, lane: ListScore) -> str:
        if not lane.ended:
            return ""
        return self._vocabulary.text(max(lane.ended, key=lambda path: path.score).tokens).strip()

    def _read_halves(
        self, audio: Samples, expected: Sequence[str]
    ) -> Generator[None, None, Hypothesis]:
        cut = _quiet_middle(audio)
        halves = []
        for half in audio[:cut], audio[cut:]:
            halves.append((yield from self.read(half, "", expected)))
        spoken = [half for half in halves if half.text and half.speech >= 0.5]
        if not spoken:
            return max(halves, key=lambda half: half.speech)
        return Hypothesis(
            " ".join(half.text for half in spoken),
            speech=max(half.speech for half in spoken),
            stop=min(half.stop for half in spoken),
            backchannel=min(half.backchannel for half in spoken),
            nearness=sum(half.nearness for half in spoken) / len(spoken),
            confidence=min(half.confidence for half in spoken),
        )


def _weigh(found: Findings, near: float) -> Hypothesis:
    speech = 0.5 + math.tanh(fitted("speech")(speech_evidence(found))[0] / 2) / 2
    if speech < 0.5:  # it invents a sentence for almost any noise
        return Hypothesis("", speech, nearness=near, confidence=0.0)
    odds = np.exp(fitted("lists")(list_evidence(found)).astype(float))
    odds[:2] *= [listed.holds or bool(listed.text) for listed in (found.stop, found.backchannel)]
    stop, backchannel, _ = map(float, odds / odds.sum())
    text, confidence = found.text, math.exp(found.steps.mean()) * (0.5 if found.looped else 1)
    for listed, share in (found.stop, stop), (found.backchannel, backchannel):
        if share > LISTED_SURELY and not listed.holds:
            text, confidence = listed.text, math.exp(listed.score)
    return Hypothesis(text, speech, stop, backchannel, near, confidence)


def _only_fades(earlier: Samples, audio: Samples) -> bool:
    """Whether a short sound is an earlier one with nothing added but its tail."""
    if not 0 < len(earlier) <= len(audio) - BLOCK <= SHORT_SECONDS * RATE:
        return False
    added = block_power(audio[len(earlier) :])
    loud = added > block_power(earlier).max() / 6
    return bool(loud.sum() <= 4) and np.array_equal(earlier, audio[: len(earlier)])


def _averaged(earlier: Hypothesis, later: Hypothesis) -> Hypothesis:
    """A few more milliseconds can turn "stop" into "stuff". Two looks err less than one."""
    if not earlier.text or not later.text:
        return later
    stop, backchannel = earlier.stop + later.stop, earlier.backchannel + later.backchannel
    return replace(later, stop=stop / 2, backchannel=backchannel / 2)


def _quiet_middle(audio: Samples) -> int:
    """The centre of the quietest 200 ms in the middle half."""
    smooth = np.convolve(block_power(audio), np.hanning(20), "same")
    quarter = len(smooth) // 4
    return (quarter + int(smooth[quarter:-quarter].argmin())) * BLOCK
