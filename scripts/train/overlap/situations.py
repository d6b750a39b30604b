"""Puts each look into situations that cost nothing to simulate: other visits, other recognisers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from rapidfuzz import fuzz

from appliance.audio.echo.room_meter import RoomResponse
from appliance.engines.overlap import Hypothesis
from appliance.engines.overlap.from_text import text_hypothesis
from appliance.engines.stt import Transcription
from appliance.language.en.reactions import stock_reactions
from appliance.language.en.wordlists import plain
from appliance.turns.evidence import SoundEvidence
from appliance.turns.levels import REMEMBERED, Closeness, UserLevels
from appliance.turns.verdict import Verdict
from scripts.material.rooms import Random
from scripts.train.overlap.looks import Look
from scripts.train.overlap.sounds import lines

_VERDICTS = {
    **dict.fromkeys(("sentence", "word"), Verdict.WORDS),
    **dict.fromkeys(("backchannel", "reaction", "hum"), Verdict.BACKCHANNEL),
    **dict.fromkeys(("noise", "fragment"), Verdict.NOISE),
    "stop": Verdict.STOP,
    "echo": Verdict.ECHO,
}
Scored = tuple[Look, Hypothesis]


class Example(NamedTuple):
    look: Look
    evidence: SoundEvidence
    verdict: Verdict  # whoever made the sound


def examples(room: Sequence[Scored], rng: Random, changed: bool = True) -> Iterator[Example]:
    """The room's other sentences stand for the turns that came before."""
    turns = [
        (look.take.sound, Closeness(look.evidence.level_db, hypothesis.nearness))
        for look, hypothesis in room
        if look.spoken and look.evidence.ended and not look.take.far and look.evidence.seconds > 0.6
    ]
    for look, hypothesis in room:
        others = [turn for sound, turn in turns if sound is not look.take.sound]
        users = _users(others, look.evidence.over_reply, rng)
        evidence = replace(look.evidence, hypothesis=hypothesis, users=users)
        example = Example(look, evidence, _VERDICTS[look.kind])
        yield _changed(example, rng) if changed else example


def _users(turns: Sequence[Closeness], over_reply: bool, rng: Random) -> UserLevels:
    """Nobody has been heard, or only earlier visitors, or this visitor too."""
    case = rng.choice(3, p=[0.05, 0.05, 0.9] if over_reply else [0.3, 0.3, 0.4])
    if not case or not turns:
        return UserLevels()
    count = min(rng.geometric(0.2), REMEMBERED)
    heard = [turns[at] for at in rng.permutation(len(turns))[:count]]
    if case == 2:
        return UserLevels(tuple(heard), int(rng.integers(len(heard))) + 1)
    closer = rng.uniform(0, 8) * (rng.random() < 0.4)
    return UserLevels(tuple(Closeness(level + closer, near + closer) for level, near in heard))


def _changed(example: Example, rng: Random) -> Example:
    look, evidence, _ = example
    room, hypothesis = evidence.room, evidence.hypothesis
    if room is not None:  # no two loudspeakers are mounted alike
        room = RoomResponse(*(rng.normal(room, 0.7) + rng.normal(0, 2)))
    if rng.random() < 0.12:  # a recogniser that gives only text
        heard = Transcription(hypothesis.text, hypothesis.confidence)
        listed = (float(each.holds and bool(heard.text)) for each in look.found[2:4])
        hypothesis = text_hypothesis(heard, *listed, hypothesis.nearness, evidence.ended)
    evidence = replace(evidence, hypothesis=hypothesis, room=room if rng.random() > 0.1 else None)
    example = example._replace(evidence=evidence)
    if not (look.spoken and evidence.over_reply):
        return example
    change = rng.choice([None, _reworded, _repeating, _leaked], p=[0.6, 0.2, 0.15, 0.05])
    return change(example, rng) if change else example


def _reworded(example: Example, rng: Random) -> Example:
    """Few takes are an unlisted remark that is read well, so those teach little of meaning."""
    look, evidence, _ = example
    if not (evidence.ended and 0.35 < evidence.seconds < 1.5):
        return example
    kind = rng.choice(["word", "reaction"])
    stop, backchannel = 0.4 * rng.random(2) ** 4
    scores = {"stop": stop, "backchannel": backchannel, "confidence": rng.uniform(0.6, 1)}
    text = str(rng.choice(lines(kind)))
    # Most reactions that people think of are not among the stock ones.
    stock = stock_reactions().holds(text) and rng.random() < 0.4
    scores["reaction"] = 1.0 if stock else 0.2 * rng.random() ** 3
    hypothesis = replace(evidence.hypothesis, text=text, **scores)
    return Example(look, replace(evidence, hypothesis=hypothesis), _VERDICTS[kind])


def _repeating(example: Example, rng: Random) -> Example:
    """People repeat the words that they have just heard."""
    look, evidence, verdict = example
    playing = " ".join([evidence.playing, *look.take.sound.text.split()[:4]])
    under = max(evidence.words_under, rng.integers(2))
    return Example(look, replace(evidence, playing=playing, words_under=under), verdict)


def _leaked(example: Example, rng: Random) -> Example:
    """The canceller has lost the echo, and the reply is heard whole."""
    look, evidence, _ = example
    said, heard = look.take.sound.text, plain(evidence.hypothesis.text).strip()
    count = len(heard.split())
    if look.kind != "sentence" or count < 3 or fuzz.partial_ratio(heard, plain(said)) < 75:
        return example
    playing = " ".join(said.split()[: count + 1])
    leak = replace(evidence, playing=playing, words_under=count - rng.integers(2))
    return Example(look, leak, Verdict.ECHO)
