"""Scores a sound from Moonshine's encoder states and from searches of the word lists."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from appliance.core.sound import BLOCK, RATE, Samples, block_power, silence
from appliance.engines import Floats, Steps
from appliance.engines.overlap import BLANK_SOUND, Hypothesis
from appliance.engines.overlap.classifiers import Networks, classifier, nearness
from appliance.engines.stt import Closing, Phrases, is_blank
from appliance.engines.stt.moonshine.model import END, STATE_SAMPLES
from appliance.engines.stt.moonshine.recognizer import Decoded, MoonshineRecognizer, halves_if_long
from appliance.engines.stt.moonshine.search import ListSearch, ListTokens
from appliance.language.en import wordlists
from appliance.language.en.reactions import stock_objections, stock_reactions
from appliance.settings.interruption import InterruptionSettings

SHORT_SECONDS, SHORT_WORDS = 2.5, 3  # beyond either, the word lists are not searched
LISTED_SURELY = 0.7  # then the listed phrase replaces the best guess ("stop" for "stuff")
_CLEARLY_READ, _PLAUSIBLE = 0.9, -3.0  # a probability, and a log-probability
_STOCK_WORDS, _REACTIONS_TRIED = 5, 4
_REACTION_NATS, _OBJECTION_NATS = 5.0, 3.0


class Listed(NamedTuple):
    """How well a word list fits a sound."""

    score: float  # log-probability
    text: str  # the run of its phrases that fits best
    holds: bool  # the transcript itself is on the list


class Findings(NamedTuple):
    """What one pass of the model found, before the classifiers have weighed it."""

    text: str
    confidence: float
    stop: Listed
    backchannel: Listed
    reaction: float
    speech_inputs: Floats
    list_inputs: Floats
    closing: Closing | None = None

    @property
    def default_list_inputs(self) -> Floats:
        """With the encoder's states, a classifier can learn how the default phrases sound."""
        return np.concatenate([self.list_inputs, self.speech_inputs])


class MoonshineScorer:
    """Has the word lists searched beside the text, so that one pass of the model serves all."""

    def __init__(self, recognizer: MoonshineRecognizer, settings: InterruptionSettings) -> None:
        self._recognizer = recognizer
        self._lists = wordlists.stop_words(settings), wordlists.backchannels(settings)
        self._tokens = [ListTokens(recognizer.model.vocabulary, words) for words in self._lists]
        default = InterruptionSettings()
        self._defaults = wordlists.stop_words(default), wordlists.backchannels(default)
        self._keeps_defaults = all(
            listed.holds(phrase)
            for listed, phrases in zip(
                self._lists, (default.stop_words, default.backchannels), strict=True
            )
            for phrase in phrases
        )
        self._last_audio, self._last = silence(0), Hypothesis("")
        self._reactions, self._objections = stock_reactions(), stock_objections()

    def score(
        self, audio: Samples, draft: str = "", expected: Phrases = (), may_react: bool = False
    ) -> Steps[Hypothesis]:
        if is_blank(audio):
            return BLANK_SOUND
        if halves := halves_if_long(audio):
            first = yield from self.score(halves[0], "", expected)
            return _joined(first, (yield from self.score(halves[1], "", expected)))
        found = yield from self.examine(audio, draft, expected, may_react)
        yield
        hypothesis = weigh(found, nearness(audio), classifier, self._by_default_lists(found))
        if _only_fades(self._last_audio, audio):
            hypothesis = _averaged(self._last, hypothesis)
        self._last_audio, self._last = audio.copy(), hypothesis
        return hypothesis

    def examine(
        self, audio: Samples, draft: str, expected: Phrases, may_react: bool
    ) -> Steps[Findings]:
        lists = [ListSearch(tokens) for tokens in self._tokens]
        short = len(audio) / RATE <= SHORT_SECONDS and len(draft.split()) <= SHORT_WORDS
        decoded = yield from self._recognizer.decode(audio, draft, expected, lists if short else ())
        stop, backchannel = (
            Listed(search.score, search.best_text, listed.holds(decoded.text))
            for search, listed in zip(lists, self._lists, strict=True)
        )
        power = _power(decoded.audio[: len(audio)])
        loud_seconds = int((power > power.max() / 30).sum()) * STATE_SAMPLES / RATE
        fall = float(np.log(power.max() / power[-2:].mean()))
        speech_inputs = _speech_inputs(decoded, max(stop.score, backchannel.score), loud_seconds)
        list_inputs = _list_inputs(decoded, (stop, backchannel), loud_seconds, fall)
        unlisted = may_react and not (stop.holds or backchannel.holds)
        text, reaction = (yield from self._by_stock(decoded)) if unlisted else (decoded.text, 0.0)
        heard = text, decoded.confidence
        return Findings(
            *heard, stop, backchannel, reaction, speech_inputs, list_inputs, decoded.closing
        )

    def _by_stock(self, decoded: Decoded) -> Steps[tuple[str, float]]:
        """The text, and how well a reaction fits, once stock phrases that sound like it are tried.

        An objection that fits best takes the text's place, as "that's wrong" does for "that's raw".
        """
        text = decoded.text
        if self._reactions.holds(text):
            return text, 1.0
        if len(text.split()) > _STOCK_WORDS or self._objections.holds(text):
            return text, 0.0
        reactions = self._reactions.like(text, _REACTIONS_TRIED)
        if not (tried := reactions + self._objections.like(text, 1)):
            return text, 0.0
        yield
        tokens = self._recognizer.model.vocabulary.tokens
        scores = decoded.decoding.score([[*tokens(phrase), END] for phrase in tried])
        behind = {
            phrase: decoded.score - score for phrase, score in zip(tried, scores, strict=True)
        }
        best = min(behind, key=behind.__getitem__)
        if best not in reactions and behind[best] < _OBJECTION_NATS:
            return best, 0.0
        least = min((behind[phrase] for phrase in reactions), default=math.inf)
        return text, math.exp(-max(least, 0) / _REACTION_NATS)

    def _by_default_lists(self, found: Findings) -> bool:
        """Nothing has been struck off, and the phrase that fits best is a default one."""
        best = max(found.stop, found.backchannel).text
        return self._keeps_defaults and (not best or any(at.holds(best) for at in self._defaults))


def weigh(found: Findings, near: float, networks: Networks, by_default_lists: bool) -> Hypothesis:
    speech = 0.5 + math.tanh(networks("speech")(found.speech_inputs)[0] / 2) / 2
    if speech < 0.5:  # Moonshine invents a sentence for almost any noise
        return Hypothesis("", speech, nearness=near, confidence=0.0)
    if by_default_lists:
        logits = networks("default_lists")(found.default_list_inputs)
    else:
        logits = networks("lists")(found.list_inputs)
    odds = np.exp(logits.astype(float))
    text, confidence = found.text, found.confidence
    # One word is often misread with confidence ("stuff"), but "that's wrong" is not "that's right".
    doubtful = confidence < _CLEARLY_READ or len(text.split()) < 2
    odds[:2] *= [at.holds or (doubtful and bool(at.text)) for at in (found.stop, found.backchannel)]
    stop, backchannel, _ = map(float, odds / odds.sum())
    for listed, share in (found.stop, stop), (found.backchannel, backchannel):
        # "This right" passes by its meaning, and a guess in its place is too unsure to commit.
        stands = listed.holds or (listed is found.backchannel and len(found.text.split()) > 1)
        if share > LISTED_SURELY and not stands:
            text, confidence = listed.text, math.exp(listed.score)
        # The decoder is seldom sure of a lone word, even when it is right.
        if share > _CLEARLY_READ and (listed.holds or listed.score > _PLAUSIBLE):
            confidence = max(confidence, share / 2)
    shares = speech, stop, backchannel
    return Hypothesis(text, *shares, near, confidence, found.reaction, found.closing)


def _only_fades(earlier: Samples, audio: Samples) -> bool:
    """Whether a short sound is an earlier one with nothing added but its tail."""
    if not 0 < len(earlier) <= len(audio) - BLOCK <= SHORT_SECONDS * RATE:
        return False
    added = block_power(audio[len(earlier) :])
    loud = added > block_power(earlier).max() / 6
    return bool(loud.sum() <= 4) and np.array_equal(earlier, audio[: len(earlier)])


def _averaged(earlier: Hypothesis, later: Hypothesis) -> Hypothesis:
    """A few more milliseconds can turn "stop" into "stuff". Two decodings err less than one."""
    if not earlier.text or not later.text:
        return later
    stop, backchannel = earlier.stop + later.stop, earlier.backchannel + later.backchannel
    return replace(later, stop=stop / 2, backchannel=backchannel / 2)


def _joined(*halves: Hypothesis) -> Hypothesis:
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
        closing=spoken[-1].closing,
    )


def _power(audio: Samples) -> Floats:
    frames = audio[: len(audio) // STATE_SAMPLES * STATE_SAMPLES].reshape(-1, STATE_SAMPLES)
    return np.asarray(frames.var(axis=1) + 1e-10, np.float32)


def _summarise(states: Floats, audio: Samples) -> Floats:
    """The states' mean and spread over the loud part, so that silence around it changes nothing."""
    power = _power(audio)[: len(states)]
    weights = np.minimum(power / power.max(), 0.03)
    weights /= weights.sum()
    mean = weights @ states[: len(weights)]
    return np.concatenate([mean, np.sqrt(weights @ np.square(states[: len(weights)] - mean))])


def _speech_inputs(decoded: Decoded, listed: float, loud_seconds: float) -> Floats:
    text, _, steps, looped, decoding, audio, _ = decoded
    first, states = decoding.first, decoding.states
    decoder = [
        max(steps.mean(), -4),
        max(steps.min(), -6) / 2,
        max(steps[0], -6) / 2,
        max(float(first[END]), -12) / 4,  # of no text at all
        -float(np.exp(first) @ first) / 2,  # the first token's entropy
        max(listed, -8) / 4,
        np.log(np.exp(steps).sum() + 0.1),
        np.log(loud_seconds / (len(text.split()) + 0.5) + 0.05),
        looped,
    ]
    return np.concatenate([decoder, _summarise(states, audio)], dtype=np.float32)


def _list_inputs(
    decoded: Decoded, lists: tuple[Listed, Listed], loud_seconds: float, fall: float
) -> Floats:
    """No feature depends on a particular word, so the classifier serves any lists.

    `fall` is from the sound's peak to its last moment, in nats of power.
    """
    text, score, *_ = decoded
    per_list = [
        (listed.score / 4, np.exp(listed.score / 2), min(listed.score - score, 2) / 4)
        for listed in lists
    ]
    whole = [
        *(listed.holds for listed in lists),
        np.clip(score, -8, 0) / 4,
        min(len(text.split()), 4) / 2,
        min(loud_seconds, 1.2) * 2,
        min(fall, 5) / 3,
    ]
    return np.concatenate([*per_list, whole], dtype=np.float32)
