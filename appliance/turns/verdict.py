"""What a sound was. `judge` alone decides that, from the chances that the overlap model gives."""

from enum import Enum
from functools import cache
from typing import NamedTuple

import numpy as np

from appliance.engines import Floats
from appliance.engines.overlap.classifiers import classifier
from appliance.language.en import wordlists
from appliance.language.en.reactions import stock_objections
from appliance.language.en.wordlists import plain, spelled
from appliance.language.parse import Act, Parse
from appliance.settings.interruption import InterruptionSettings
from appliance.turns.evidence import SoundEvidence, model_inputs

# Log-odds that a voice is a user's, added to the model's own.
CERTAIN = 100.0
_LONE_VOICE = 2.0  # to ignore somebody who walks up is worse than to answer a bystander
_COVERED = -6.0
_ADDRESSED = 2.0

# The chance that a sound is a user's turn. Resuming a reply can be taken back and cutting it
# cannot, so a sound that still goes on needs far more to cut than to be let go.
_ENOUGH_AT_THE_END = 0.5
_ENOUGH_SO_FAR, _ENOUGH_OF_ONE_KIND = 0.98, 0.9
_LET_GO_UNDER, _LET_GO_IN_SILENCE_UNDER = 0.25, 0.1
_FIRST_GUESS = 0.25  # seconds of voice

_SURELY_LISTED, _HARDLY_LISTED = 0.9, 0.01
_WHOLE_BACKCHANNEL = 0.7
_UNREADABLE, _CLEARLY_READ = 0.12, 0.6  # confidence in the text
_SENTENCE_WORDS = 5  # so many pass as a reaction only when they are clearly read


class Verdict(Enum):
    UNDECIDED = "undecided"
    STOP = "stop"
    BACKCHANNEL = "backchannel"  # a listed one, or any other mere reaction
    WORDS = "words"  # the user said something that takes the floor
    MUMBLE = "mumble"  # surely the user's voice, but no words
    NOISE = "noise"
    BYSTANDER = "bystander"
    ECHO = "echo"


TAKES_FLOOR = (Verdict.WORDS, Verdict.STOP)
SPOKEN = (*TAKES_FLOOR, Verdict.BACKCHANNEL)
# The model's outputs. One more follows: the log-odds that whoever spoke is a bystander.
KINDS = (*SPOKEN, Verdict.NOISE, Verdict.ECHO)


class Judgement(NamedTuple):
    verdict: Verdict
    chance: float
    far: float  # the model's own log-odds of a bystander


def judge(evidence: SoundEvidence, parse: Parse, settings: InterruptionSettings) -> Judgement:
    """Never UNDECIDED once the sound has ended. `parse` is that of its text."""
    judgement = decide(classifier("verdict")(model_inputs(evidence, parse)), evidence, settings)
    # "No, wait" is still a stop when it is misread as "then wait".
    waits = parse.only(Act.WAIT) and evidence.hypothesis.stop >= _HARDLY_LISTED
    if waits and evidence.over_reply and evidence.ended and judgement.verdict is Verdict.WORDS:
        return judgement._replace(verdict=Verdict.STOP)
    return judgement


def decide(outputs: Floats, evidence: SoundEvidence, settings: InterruptionSettings) -> Judgement:
    chances = _chances(outputs.astype(float), evidence, settings)
    return Judgement(*_choose(chances, evidence, settings.min_words), float(outputs[-1]))


def _choose(
    chances: dict[Verdict, float], evidence: SoundEvidence, min_words: int
) -> tuple[Verdict, float]:
    turns = TAKES_FLOOR if evidence.over_reply or evidence.claimed else SPOKEN
    turn = max(turns, key=chances.__getitem__)
    other = max((kind for kind in chances if kind not in turns), key=chances.__getitem__)
    chance = sum(chances[kind] for kind in turns)
    words = plain(evidence.hypothesis.text).split()
    if evidence.claimed:
        return turn if words else Verdict.STOP, chance
    if evidence.ended and chance >= _ENOUGH_AT_THE_END:
        unread = not words or evidence.hypothesis.confidence < _UNREADABLE
        listed = evidence.hypothesis.backchannel >= _HARDLY_LISTED
        worded = turn is Verdict.WORDS or (turn is Verdict.BACKCHANNEL and not listed)
        return Verdict.MUMBLE if worded and unread else turn, chance
    # A reply that resumed under the start of a backchannel would spoil the rest of it.
    complete = evidence.hypothesis.backchannel >= _WHOLE_BACKCHANNEL
    users = chance if complete else sum(chances[kind] for kind in SPOKEN)
    let_go_under = _LET_GO_UNDER if evidence.over_reply else _LET_GO_IN_SILENCE_UNDER
    if evidence.ended or (users < let_go_under and evidence.seconds >= _FIRST_GUESS):
        return other, chances[other]
    enough = turn is Verdict.STOP or len(words) >= min_words
    sure = chance >= _ENOUGH_SO_FAR and chances[turn] >= _ENOUGH_OF_ONE_KIND and enough
    return turn if sure else Verdict.UNDECIDED, chance


def _chances(
    outputs: Floats, evidence: SoundEvidence, settings: InterruptionSettings
) -> dict[Verdict, float]:
    odds = np.exp(outputs[:-1] - outputs[:-1].max())
    chances = dict(zip(KINDS, (odds / odds.sum()).tolist(), strict=True))
    for source, target in _overruled(evidence, settings):
        chances |= {target: chances[target] + chances[source], source: 0.0}
    far = 0.5 + float(np.tanh((outputs[-1] - _user_odds(evidence)) / 2)) / 2
    chances[Verdict.BYSTANDER] = far * sum(chances[kind] for kind in SPOKEN)
    return chances | {kind: (1 - far) * chances[kind] for kind in SPOKEN}


def _user_odds(evidence: SoundEvidence) -> float:
    if evidence.ended and evidence.users.is_repeat(evidence.hypothesis.text):
        return CERTAIN
    if evidence.covered:
        return evidence.user_odds + _COVERED
    lone = not evidence.over_reply and not evidence.users.this_visit
    return evidence.user_odds + _LONE_VOICE * lone + _ADDRESSED * evidence.addressed


def _overruled(
    evidence: SoundEvidence, settings: InterruptionSettings
) -> list[tuple[Verdict, Verdict]]:
    """What outranks the model, such as the operator's lists. A pair moves one kind's chance."""
    hypothesis = evidence.hypothesis
    for kind, score, listed in (
        (Verdict.BACKCHANNEL, hypothesis.backchannel, wordlists.backchannels(settings)),
        (Verdict.STOP, hypothesis.stop, wordlists.stop_words(settings)),
    ):
        read = hypothesis.confidence >= _CLEARLY_READ and listed.holds(hypothesis.text)
        if evidence.ended and (read or score >= _SURELY_LISTED):
            return [(other, kind) for other in SPOKEN if other is not kind]
    moves = [(Verdict.STOP, Verdict.WORDS)] if hypothesis.stop < _HARDLY_LISTED else []
    text = f" {plain(hypothesis.text)} "
    struck_off = any(f" {phrase} " in text for phrase in _struck_off(settings.backchannels))
    garbled = len(text.split()) >= _SENTENCE_WORDS and hypothesis.confidence < _CLEARLY_READ
    objects = stock_objections().holds(text)  # a lone "sorry?" is written as an apology
    if struck_off or garbled or objects or not settings.backchannels:
        moves.append((Verdict.BACKCHANNEL, Verdict.WORDS))
    return moves


@cache
def _struck_off(backchannels: tuple[str, ...]) -> set[str]:
    return spelled(InterruptionSettings().backchannels) - spelled(backchannels)
