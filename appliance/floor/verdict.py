"""What a sound was, judged from its reading and its context."""

from dataclasses import dataclass
from enum import Enum, auto

from appliance.engines.protocols import Reading
from appliance.engines.wordlists import plain
from appliance.floor.bystanders import Users
from appliance.settings.interruption import InterruptionSettings


class Verdict(Enum):
    UNDECIDED = auto()
    STOP = auto()
    BACKCHANNEL = auto()
    WORDS = auto()  # the user said something that takes the floor
    MUMBLE = auto()  # surely the user's voice, but no words
    NOISE = auto()
    BYSTANDER = auto()
    ECHO = auto()


@dataclass(frozen=True)
class Evidence:
    reading: Reading
    seconds: float  # of voice so far
    ended: bool  # the voice has stopped
    level_db: float
    playing: str = ""  # the words that the loudspeaker played during the sound
    over_reply: bool = False


def judge(evidence: Evidence, users: Users, settings: InterruptionSettings) -> Verdict:
    """Never UNDECIDED once the sound has ended."""
    reading, ended = evidence.reading, evidence.ended
    words = plain(reading.text).split()
    if not ended and evidence.seconds < 0.3:
        return Verdict.UNDECIDED
    if reading.speech < 0.5 or not words:
        return Verdict.NOISE
    if len(words) > 2 and " ".join(words) in plain(evidence.playing):
        return Verdict.ECHO
    if reading.nearness + users.odds(evidence.level_db) < -1:
        return Verdict.BYSTANDER
    if reading.stop > (0.5 if ended else 0.95):
        return Verdict.STOP
    if reading.backchannel > 0.5:
        return Verdict.BACKCHANNEL
    if ended or (len(words) >= settings.min_words and evidence.seconds > 0.8):
        return Verdict.WORDS
    return Verdict.UNDECIDED
