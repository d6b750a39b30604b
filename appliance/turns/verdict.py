"""What a sound was. `judge` alone decides that."""

from dataclasses import dataclass
from enum import Enum

from rapidfuzz import fuzz

from appliance.engines.overlap import Hypothesis
from appliance.language.en.phrases import EMPTY
from appliance.language.en.wordlists import plain, sound_of
from appliance.settings.interruption import InterruptionSettings
from appliance.turns.levels import UserLevels

# Log-odds that the voice is a user's.
SURELY_USER, SURELY_BYSTANDER = 3.0, -2.5
CERTAIN = 100.0
BENEFIT = 0.7  # leaving a request unanswered is worse than answering a bystander
SHORT_ANSWER_BENEFIT = 1.5  # one word shows little of the room, and bystanders say more

# Seconds of voice.
FIRST_GUESS = 0.3
SHORTEST_WORD = 0.15
WHOLE_WORD = 0.3
LONG_BACKCHANNEL = 0.35
LONE_WORD = 0.8
CLEAR_OF_ECHO = 1.6
PATIENCE = 2.0  # by now the best guess is as good as it will get

SURELY_SPEECH = 0.8
LEAST_STOP, SURELY_STOP = 0.13, 0.8

# Confidence in the text.
UNREADABLE = 0.12
CLEAR_WORD = 0.4


class Verdict(Enum):
    UNDECIDED = "undecided"
    STOP = "stop"
    BACKCHANNEL = "backchannel"
    WORDS = "words"  # the user said something that takes the floor
    MUMBLE = "mumble"  # surely the user's voice, but no words
    NOISE = "noise"
    BYSTANDER = "bystander"
    ECHO = "echo"


TAKES_FLOOR = (Verdict.WORDS, Verdict.STOP)


@dataclass(frozen=True)
class SoundEvidence:
    hypothesis: Hypothesis
    seconds: float  # of voice so far
    ended: bool  # the voice has stopped
    level_db: float
    playing: str = ""  # the words that the loudspeaker played during the sound
    over_reply: bool = False
    hummed: bool = False
    trust: float = 0.0  # log-odds that it is the user's, from the button or the wake phrase
    direction: float = 0.0  # the same, from where it came
    covered: bool = False  # it is no louder than talk that has been put down to bystanders
    follows_words: bool = False  # the user has just spoken, at much the same level
    cut_as: Verdict | None = None  # what it was taken for when a reply was cut for it


def judge(evidence: SoundEvidence, users: UserLevels, settings: InterruptionSettings) -> Verdict:
    """Never UNDECIDED once the sound has ended."""
    verdict = _by_itself(evidence, users, settings)
    if evidence.cut_as is not None:
        return verdict if verdict in TAKES_FLOOR else evidence.cut_as
    if verdict is Verdict.BYSTANDER and evidence.follows_words:
        return Verdict.WORDS
    insists = evidence.trust >= CERTAIN or users.is_repeat(evidence.hypothesis.text)
    if verdict is not Verdict.NOISE and evidence.covered and not insists:
        return Verdict.BYSTANDER
    return verdict


def _by_itself(
    evidence: SoundEvidence, users: UserLevels, settings: InterruptionSettings
) -> Verdict:
    if _is_echo(evidence, users):
        return Verdict.ECHO
    odds = _user_odds(evidence, users)
    return _at_end(evidence, odds) if evidence.ended else _so_far(evidence, odds, settings)


def _so_far(evidence: SoundEvidence, odds: float, settings: InterruptionSettings) -> Verdict:
    """Resuming can be taken back and cancelling cannot, so only cancelling needs certainty."""
    hypothesis, seconds = evidence.hypothesis, evidence.seconds
    if hypothesis.stop > 0.9 and hypothesis.speech > 0.9 and odds > SURELY_USER:
        return Verdict.STOP
    if seconds < FIRST_GUESS:
        return Verdict.UNDECIDED
    if hypothesis.speech < (0.2 if seconds < 1.5 * FIRST_GUESS else 0.65):
        return Verdict.NOISE
    # Sooner than this it may be only the first word of a sentence.
    if hypothesis.backchannel > 0.8 and seconds >= LONG_BACKCHANNEL:
        return Verdict.BACKCHANNEL
    doubt = max(0.0, 1 - seconds / PATIENCE)
    if seconds >= 2 * FIRST_GUESS and odds < SURELY_BYSTANDER * doubt - 0.5:
        return Verdict.BYSTANDER
    enough = seconds >= 2 * FIRST_GUESS and len(_words(hypothesis.text)) >= settings.min_words
    unlisted = hypothesis.stop + hypothesis.backchannel < 0.1
    if enough and unlisted and hypothesis.speech > 0.95 and odds > SURELY_USER * doubt + 2:
        return Verdict.WORDS
    return Verdict.UNDECIDED


def _at_end(evidence: SoundEvidence, odds: float) -> Verdict:
    hypothesis = evidence.hypothesis
    # A short answer in a quiet moment gets the benefit of the doubt; longer speech leaves none.
    lenient = not evidence.over_reply and evidence.seconds <= LONE_WORD
    if hypothesis.speech < (0.5 if lenient else SURELY_SPEECH):
        return Verdict.NOISE
    if odds < 0:
        return Verdict.BYSTANDER
    if listed := _listed(evidence):
        return listed
    if evidence.seconds < SHORTEST_WORD and hypothesis.confidence < CLEAR_WORD:
        return Verdict.NOISE
    if not _words(hypothesis.text) or hypothesis.confidence < UNREADABLE or _is_fragment(evidence):
        return Verdict.MUMBLE if odds > 1 and evidence.seconds >= WHOLE_WORD else Verdict.NOISE
    return Verdict.WORDS


def _listed(evidence: SoundEvidence) -> Verdict | None:
    hypothesis = evidence.hypothesis
    if evidence.hummed and evidence.over_reply and hypothesis.stop < SURELY_STOP:
        return Verdict.BACKCHANNEL
    if evidence.over_reply and evidence.seconds < 1.5 * WHOLE_WORD and _is_no(hypothesis):
        return Verdict.STOP
    other = 1 - hypothesis.stop - hypothesis.backchannel
    if evidence.over_reply and evidence.seconds <= LONE_WORD:
        # A lone word over a reply is nearly always a listed one, unless it was clearly read.
        other *= min(max(_clarity(hypothesis) ** 3, 0.1), 0.35)
    if hypothesis.backchannel > max(hypothesis.stop, other):
        return Verdict.BACKCHANNEL
    least = LEAST_STOP if evidence.seconds >= SHORTEST_WORD else SURELY_STOP
    return Verdict.STOP if hypothesis.stop > max(other, least) else None


def _is_no(hypothesis: Hypothesis) -> bool:
    """A scrap of echo before a lone "no" makes it read as a phrase too long to fit the sound."""
    return hypothesis.stop > 0.02 and _words(hypothesis.text) == ["you", "know"]


def _is_fragment(evidence: SoundEvidence) -> bool:
    """Too short or too unclear a sound to give up a reply for."""
    if not evidence.over_reply or evidence.seconds > LONE_WORD:
        return False
    needed = CLEAR_WORD if evidence.seconds >= WHOLE_WORD else 2 * CLEAR_WORD
    return _clarity(evidence.hypothesis) < needed


def _clarity(hypothesis: Hypothesis) -> float:
    """How surely a short sound was a word that means something by itself."""
    return 0.0 if EMPTY.make_up(plain(hypothesis.text)) else hypothesis.confidence


def _user_odds(evidence: SoundEvidence, users: UserLevels) -> float:
    hypothesis = evidence.hypothesis
    odds = users.odds(evidence.level_db) + evidence.trust + evidence.direction
    if evidence.over_reply:
        # What is left of the echo sounds near, and it fills much of a short sound.
        odds += min(hypothesis.nearness, hypothesis.nearness * evidence.seconds / CLEAR_OF_ECHO)
    else:
        odds += hypothesis.nearness + BENEFIT
    if evidence.ended and users.is_repeat(hypothesis.text):
        return max(odds, SURELY_USER)
    return odds + SHORT_ANSWER_BENEFIT * max(hypothesis.stop, hypothesis.backchannel) ** 2


def _is_echo(evidence: SoundEvidence, users: UserLevels) -> bool:
    """A word or two of the reply may well be the user's choice, if they are at the user's level."""
    heard, played = _words(evidence.hypothesis.text), _words(evidence.playing)
    if _is_garbled_echo(evidence):
        return True
    if not heard or len(heard) > len(played) + 1:
        return False
    said, playing = f" {' '.join(heard)} ", f" {' '.join(played)} "
    if len(heard) > 2:
        return fuzz.partial_ratio(said, playing) >= 85 and len(said) <= len(playing) + 3
    faint = users.odds(evidence.level_db) < 0
    return said in playing and (faint or (evidence.ended and evidence.seconds < SHORTEST_WORD))


def _is_garbled_echo(evidence: SoundEvidence) -> bool:
    """The duck cuts a leak short, and what is left is misread: "the night" as "the nerve"."""
    hypothesis = evidence.hypothesis
    if not evidence.ended or evidence.seconds >= WHOLE_WORD:
        return False
    sound, played = sound_of(plain(hypothesis.text)), sound_of(plain(evidence.playing))
    alike = min(len(sound), len(played)) >= 4 and fuzz.partial_ratio(sound, played) >= 80
    return alike and hypothesis.stop + hypothesis.backchannel < 0.5


def _words(text: str) -> list[str]:
    return plain(text).split()
