"""The events of a conversation. Lengths of time are in seconds, unless their names say ms."""

from dataclasses import KW_ONLY
from typing import Literal

from appliance.core.events.base import Event, Heard, Private, Safe, Spoken

FloorName = Literal["starting", "idle", "listening", "thinking", "speaking", "yielding"]
CueName = Literal[
    "echo learned", "voice", "button or phrase", "no turn", "interruption", "same turn goes on",
    "turn over", "announcement", "first sound", "reply over", "mute", "fault", "audio lost",
    "touch", "typed turn", "hang-up",
]  # fmt: skip
HoldName = Literal["none", "ducked", "paused"]
AttentionCause = Literal[
    "wake phrase", "press", "tap", "release", "turn over", "nothing said", "no follow-up",
    "mute", "unmute", "settings",
]  # fmt: skip
VerdictName = Literal[
    "undecided", "stop", "backchannel", "words", "mumble", "noise", "bystander", "echo"
]
OverName = Literal["silence", "reply", "start of a reply", "end of a question"]
Ending = Literal["whole", "open", "hesitant", "unfinished"]  # how a turn seemed to stop
OverlapOutcome = Literal["cut", "joined", "resumed", "ignored"]
Remark = Literal["", "assent", "stop"]  # the words were no more than "okay", or than "wait"
Request = Literal["dialogue", "replay", "volume"]
Route = Literal[
    "emergency",
    "answer",
    "document",
    "form",
    "which",  # two topics fit, and the visitor is asked
    "small talk",
    "goodbye",
    "timer",
    "skill",  # any other
    "repeat",
    "hand-over",
    "action",  # the `unmatched` action
    "chat",
    "guard",  # a fixed sentence, for what the language model cannot know
    "fallback",
    "not understood",  # in a form
    "too late",  # to change what is committed
    "mumble",
    "hush",
]
ToolState = Literal[
    "open", "frozen", "abandoned", "cancelled", "handed over", "undone",
    "running", "done", "failed", "unknown", "refused",
]  # fmt: skip
ReplySource = Literal["dialogue", "notice", "aside", "replay"]
Cut = Literal["stop word", "interruption", "answer", "hang-up", "fault"]


class EchoLearned(Event, kind="ready"):
    """The start sound is over, and the echo canceller has learned the room from it."""


class FloorChanged(Event, kind="floor"):
    """The floor has passed to another state."""

    state: FloorName
    cue: CueName


class HoldChanged(Event, kind="hold"):
    """Playback has ducked, paused or gone back to full volume."""

    hold: HoldName


class AttentionChanged(Event, kind="attention"):
    """The appliance has started or stopped heeding voices, or has been called."""

    open: bool
    cause: AttentionCause | None


class VolumeChanged(Event, kind="volume"):
    """A visitor has asked for louder or quieter."""

    db: float


class ScoredSound(Event):
    """Base of the events that give the evidence on what a sound was."""

    _: KW_ONLY
    words: Heard = ""
    bearing: int | None = None  # in degrees, with a microphone array
    level_db: float
    speech: float  # the probability that it is speech,
    stop: float  # a stop word,
    backchannel: float  # or a backchannel
    nearness: float  # its estimated direct-to-reverberant ratio, in dB
    chance: float  # that the overlap model gives its verdict


class SoundTranscribed(ScoredSound, kind="reading"):
    """The recogniser has a hypothesis for a sound, which may still be going on."""

    whole: bool  # it covers the sound to its end
    verdict: VerdictName


class SoundDismissed(ScoredSound, kind="dismissed"):
    """A sound was no turn."""

    verdict: VerdictName
    over: OverName  # what was playing when it began
    seconds: float


class OverlapJudged(ScoredSound, kind="overlap"):
    """What became of a reply that a sound came over. There is one for each such sound."""

    onset: float  # on the same clock as `time`
    outcome: OverlapOutcome
    reply: int  # its number
    yield_ms: int | None  # from the onset until the reply ducked, if it was cut
    silent_ms: int | None  # and until it was silent
    held_ms: int  # how long it was ducked or paused in all
    verdict: VerdictName
    over: OverName
    seconds: float
    remark: Remark = ""  # given only if it was cut
    # Only in a call through the browser; `NetworkQuality` explains them.
    loss_percent: float | None = None
    jitter_ms: int | None = None
    buffer_ms: int | None = None
    far_buffer_ms: int | None = None
    round_trip_ms: int | None = None


class SoundMissed(Event, kind="missed"):
    """The journal's audio tap heard a sound that never reached the recogniser."""

    verdict: Literal["background", "no voice"]
    seconds: float
    silence: float  # since its end
    level_db: float


class VoicingMeasured(Event, kind="voicing"):
    """The journal's audio tap measured how much of a sound the voice detector took for a voice."""

    voiced_share: float


class TurnRevised(Event, kind="second pass"):
    """The second pass over a turn has ended. The visitor may yet go on."""

    outcome: Literal["kept", "rewritten", "late"]  # what became of the first pass's words
    held_ms: int  # how long the end of the turn waited for it


class TurnGrew(Event, kind="partial"):
    """More of the visitor's turn has been transcribed. It is emitted only for the screen."""

    words: Heard = ""


class TurnEnded(Event, kind="turn"):
    """The visitor has finished speaking, or has used the screen."""

    verdict: VerdictName
    over: OverName
    seconds: float
    level_db: float
    confidence: float  # the recogniser's
    silence: float  # since the voice ended
    wait: float  # the silence that the endpointer asked for
    ending: Ending  # what it made of the last words
    pause: float  # the longest within the turn
    request: Request  # what answers it
    joined: bool  # it replaces the last turn
    other_voice: bool  # probably not the voice that has been talking
    words: Heard = ""
    typed: bool = False  # or picked on the screen: the measures of its sound are then zero


class TurnRouted(Event, kind="routed"):
    """What the dialogue made of the last turn. Its `Routed` effect explains the fields."""

    route: Route
    answer: int | None
    score: float | None
    form: Safe[str]
    corrected: Safe[list[str]]
    correction_missed: bool
    remark: Remark
    words: Private = ""  # the topic, as the settings word it


class ToolChanged(Event, kind="tool"):
    """A form's draft or an action has changed state."""

    id: Safe[str]
    form: Safe[str]
    action: Safe[str]
    state: ToolState
    confirmed: bool | None = None  # of a commit only: whether its read-back was heard


class ReplyDrafted(Event, kind="draft"):
    """Work on a reply has begun before the turn is over. It may yet be discarded."""


class FirstText(Event, kind="first text"):
    """The language model has written a reply's first clause."""


class FirstAudio(Event, kind="first audio"):
    """A reply's first sound has been synthesised."""


class ReplyStarted(Event, kind="saying"):
    """A reply is about to be played."""

    number: int
    source: ReplySource
    words: Spoken = ""  # as far as they are written


class WordStarted(Event, kind="word"):
    """The loudspeaker has begun a word."""

    number: int  # of the reply
    index: int  # in the reply; it goes back when a paused reply resumes
    words: Spoken = ""


class PlayedReply(Event):
    """Base of the events that say how much of a reply was heard."""

    number: int
    cut: Cut | None
    seconds: float  # that were played
    of_seconds: float  # that were synthesised
    source: ReplySource
    words: Spoken = ""  # that were played
    unheard: Spoken = ""


class ReplyEnded(PlayedReply, kind="reply"):
    """A reply is over, whole or cut."""


class ReplyRetracted(PlayedReply, kind="retracted"):
    """A reply is taken back, because the turn that it answered goes on."""


class ReplyRemembered(Event, kind="remembered"):
    """The dialogue's history has taken in a reply that was cut."""

    number: int
    count: int  # of its words that the history holds


class AudioLate(Event, kind="late audio"):
    """Synthesis fell behind playback, and left a gap in a reply."""

    ms: int


class VisitClosed(Event, kind="visit ended"):
    """The next voice is a new visitor's."""
