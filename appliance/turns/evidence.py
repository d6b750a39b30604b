"""All that is known of one sound, and the same as inputs for the overlap model."""

import math
from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz

from appliance.audio.echo.room_meter import RoomResponse
from appliance.core.sound import USER_DBFS
from appliance.engines import Floats
from appliance.engines.overlap import Hypothesis
from appliance.language.en.phrases import EMPTY
from appliance.language.en.wordlists import plain, sound_of
from appliance.language.parse import ASKING, Act, Parse
from appliance.turns.levels import UserLevels

_PASSING = (Act.REACTION, Act.FILLER, Act.YES)
_ACT_GROUPS = (
    (Act.REACTION,),
    (Act.YES,),
    (Act.FILLER,),
    (Act.THANKS,),
    (Act.NO, Act.WAIT),
    (Act.ASIDE, Act.REPORT),
    tuple(ASKING),
    (Act.WISH,),
)


@dataclass(frozen=True)
class SoundEvidence:
    hypothesis: Hypothesis
    seconds: float  # of voice so far
    ended: bool  # the voice has stopped
    level_db: float
    playing: str = ""  # the words that the loudspeaker played during the sound and just before
    words_under: int = 0  # how many of those it began while the voice lasted
    over_reply: bool = False
    hummed: bool = False
    room: RoomResponse | None = None
    users: UserLevels = UserLevels()  # noqa: RUF009 (it is frozen)
    # The model is not given the rest.
    user_odds: float = 0.0  # log-odds from the button, the wake phrase, direction and the voice
    addressed: bool = False  # the agent has an answer or a slot for these words
    covered: bool = False  # it is no louder than talk that has been put down to bystanders
    claimed: bool = False  # a reply has been cut for it


def model_inputs(evidence: SoundEvidence, parse: Parse) -> Floats:
    """Each is bounded, so that a device unlike those of training cannot swamp the others."""
    parts = _sound(evidence), _meaning(evidence, parse), _echo(evidence), _distance(evidence)
    return np.concatenate(parts, dtype=np.float32).clip(-3, 3)


def _sound(evidence: SoundEvidence) -> list[float]:
    hypothesis, text = evidence.hypothesis, plain(evidence.hypothesis.text)
    scores = hypothesis.speech, hypothesis.stop, hypothesis.backchannel, hypothesis.confidence
    return [
        evidence.ended,
        evidence.over_reply,
        evidence.hummed,
        math.log(min(evidence.seconds, 2.5) + 0.05),
        min(evidence.seconds, 1.2),
        math.log1p(min(len(text.split()), 8)),
        EMPTY.make_up(text),
        *(hypothesis.reaction, math.sqrt(hypothesis.reaction)),
        *scores,
        *(math.log((score + 0.002) / (1.002 - score)) / 3 for score in scores),
    ]


def _meaning(evidence: SoundEvidence, parse: Parse) -> list[float]:
    """A listed phrase means what the operator says, so its act counts for nothing.

    As far as a stock reaction fits the sound, its act stands in for those of the text.
    """
    fit = evidence.hypothesis.reaction
    unlisted = max(0.0, 1 - evidence.hypothesis.stop - evidence.hypothesis.backchannel)

    def by_clause(acts: tuple[Act, ...]) -> list[float]:
        chances = (sum(clause.chances[act] for act in acts) for clause in parse.clauses)
        stock = fit * (Act.REACTION in acts)
        return [unlisted * (stock + (1 - fit) * chance) for chance in chances] or [0.0]

    return [min(by_clause(_PASSING)), *(max(by_clause(acts)) for acts in _ACT_GROUPS)]


def _echo(evidence: SoundEvidence) -> list[float]:
    """The duck cuts a leak short, and what is left is misread, so sounds are compared too."""
    heard, played = (plain(text).strip() for text in (evidence.hypothesis.text, evidence.playing))

    def likeness(said: str, source: str, full_length: int) -> float:
        if not 0 < len(said) <= len(source) + 3:
            return 0.0
        return (fuzz.partial_ratio(said, source) / 100) ** 4 * min(len(said) / full_length, 1)

    return [
        bool(played),
        min(evidence.words_under, 6) / 3,
        min(evidence.words_under / (evidence.seconds + 0.2), 4) / 2,
        bool(heard) and f" {heard} " in f" {played} ",
        2 * likeness(heard, played, 16),
        2 * likeness(sound_of(heard), sound_of(played), 6),
    ]


def _distance(evidence: SoundEvidence) -> list[float]:
    """Against this room, and against the users who have been heard in it."""
    nearness, room, users = evidence.hypothesis.nearness, evidence.room, evidence.users
    in_room, among_users = [0.0] * 4, [0.0] * 6
    if room is not None:
        early, late = room.early_db + 15, room.late_db + 20
        in_room = [1, early / 8, late / 8, (late - early) / 5]
    if (usual := users.usual) is not None:
        among_users = [
            1,
            1 / len(users.turns),
            users.this_visit > 0,
            min(evidence.level_db - usual.level_db, 6) / 6,
            (nearness - usual.nearness) / 5,
            (usual.level_db - USER_DBFS) / 10,
        ]
    return [nearness / 5, (evidence.level_db - USER_DBFS) / 10, *in_room, *among_users]
