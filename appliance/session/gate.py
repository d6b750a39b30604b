"""Lets sound through to the transcriber only while the appliance is paying attention."""

from collections import deque

from appliance.audio.messages import NOTHING_HEARD, Frame
from appliance.core.events import AttentionCause, AttentionChanged, Fault
from appliance.core.sound import blocks
from appliance.language.en.wordlists import plain, stop_words
from appliance.session.dispatch import Dispatch
from appliance.session.late_echo import LateEcho
from appliance.session.player import ReplyPlayer
from appliance.session.ports import Ports
from appliance.session.transcriber import Transcriber
from appliance.session.wake import WakeListener, Woken
from appliance.settings import Settings
from appliance.turns.attention import Attention, Call
from appliance.turns.levels import speech_level
from appliance.turns.utterance import Said, Utterance
from appliance.turns.verdict import Verdict

# In blocks. People begin to speak as they press, and not after.
_BEFORE_PRESS, _BEFORE_PHRASE = 8, 5
_PHRASE_FADES = 35
_PHRASE_RINGS = 22  # a voice that ends so soon after the phrase has said nothing more
_TALK_REACH, _LEAST_TALK = 400, 80
_UNKEPT = 600  # the longest that a phrase can begin before it is found
_FAINTER_DB = 4.0  # talk that is as loud as the phrase may be the caller's own


class Gate:
    """Applies the listening mode: open microphone, button or wake phrase, and the mute."""

    def __init__(
        self,
        settings: Settings,
        transcriber: Transcriber,
        player: ReplyPlayer,
        dispatch: Dispatch,
        ports: Ports,
    ) -> None:
        self.attention = Attention(settings)
        self._transcriber, self._history, self._player = transcriber, transcriber.history, player
        self._dispatch, self._ports = dispatch, ports
        self._wake_listener = WakeListener(settings.listening, self._history, dispatch)
        self._phrase = Woken(-1, -1)  # the last that woke it
        self._unkept: deque[Frame] = deque(maxlen=_UNKEPT)
        self._was_open: bool | None = None
        self._was_asleep = False
        self._late_echo = LateEcho(ports)

    @property
    def is_open(self) -> bool:
        return self._attends and not self._hears_itself

    @property
    def _attends(self) -> bool:
        return self.attention.is_open(self._history.now)

    @property
    def _hears_itself(self) -> bool:
        """Whoever holds the button is heard all the same."""
        return self._late_echo.is_heard and self.attention.call not in (Call.HELD, Call.RELEASED)

    @property
    def awaits_words(self) -> bool:
        return self.attention.awaits_words(self._history.now)

    def configure(self, settings: Settings) -> None:
        if settings.listening != self.attention.settings.listening:
            self._wake_listener = WakeListener(settings.listening, self._history, self._dispatch)
            self.reset("settings")
        self.attention.settings = settings

    def hear(self, frame: Frame) -> None:
        self._late_echo.track(self._transcriber.talkers.room.late_echo, self._player.audible)
        if self._hears_itself:
            frame = frame._replace(heard=NOTHING_HEARD, voice=False)
        if self._attends:
            self._transcriber.hear(frame, self.attention.trust)
            self._ports.keep_sound(frame)
        elif self.attention.muted or self.attention.call is Call.RELEASED:
            self._history.append(NOTHING_HEARD)
        else:  # in memory only, for the phrase and for the instant of a press
            self._history.append(frame.heard)
            if self.attention.asleep:
                self._unkept.append(frame)
                return
        self._unkept.clear()

    def advance(self) -> None:
        now = self._history.now
        if self.attention.is_stuck(now):
            self._ports.emit(Fault("the button is stuck, or was held for too long"))
            self.attention.release(now)
        if self.attention.asleep and (woken := self._wake_listener.advance()):
            talk_db = self._talk_behind(woken)
            self._history.erase_before(woken.start - _BEFORE_PHRASE)
            self._invite()
            self._transcriber.go_back_to(*woken, talk_db)
            self._phrase = woken
            for frame in list(self._unkept)[woken.start - _BEFORE_PHRASE - now :]:
                self._ports.keep_sound(frame)
        self._tell("release" if self.attention.call is Call.RELEASED else None)

    def press(self, at: float) -> None:
        if self.attention.muted:
            return
        pressed = self._position(at)
        if not self._attends and self._transcriber.utterance is None:
            self._history.erase_before(pressed - _BEFORE_PRESS)
        self._transcriber.talkers.background.forget()
        self.attention.press(pressed)
        self._tell("press", always=True)

    def release(self, at: float) -> None:
        was = self.attention.call
        if was is Call.HELD:
            self.attention.release(self._position(at))
            if self.attention.call is Call.INVITED:
                self._tell("tap", always=True)

    def request(self, said: Said) -> Said | None:
        """What was said, less the wake phrase. None if that was all, and the rest is to come."""
        utterance, settings = self._transcriber.utterance, self.attention.settings
        if settings.listening.mode != "wake" or utterance is None:
            return said
        woke = utterance.onset == self._phrase.start
        alone = woke and self._is_phrase_alone(said, utterance)
        text = "" if alone else self._wake_listener.without_phrase(said.text, woke)
        if text == said.text and not (woke and not text):
            return said
        if plain(text).strip():
            stops = stop_words(settings.interruption).holds(text)
            return said._replace(text=text, verdict=Verdict.STOP if stops else said.verdict)
        if self._transcriber.silent >= _PHRASE_FADES:
            self._transcriber.talkers.learn_level(utterance)
            self._transcriber.forget()
            if not woke and self.attention.call in (Call.NONE, Call.INVITED):
                self._invite()
        return None

    def end_call(self, answered: bool) -> None:
        if answered:
            self.attention.stay_awake(self._history.now)
        if self.attention.call is not Call.NONE:
            self.attention.end_call(self._history.now)
            self._tell("turn over" if answered else "nothing said")

    def stay_awake(self) -> None:
        self.attention.stay_awake(self._history.now)

    def rouse(self) -> None:
        self.attention.rouse(self._history.now)

    def doze(self) -> None:
        self.attention.doze(self._history.now)
        self._tell(None if self._attends else "no follow-up")

    def reset(self, cause: AttentionCause) -> None:
        self.attention.reset(self._history.now)
        self._tell(cause)

    def _talk_behind(self, phrase: Woken) -> float | None:
        """The level of a television, which would otherwise hold the turn open."""
        before = self._history.voice_levels(
            phrase.start - _TALK_REACH, phrase.start - _BEFORE_PHRASE
        )
        talk_db, own_db = speech_level(before), speech_level(self._history.voice_levels(*phrase))
        return talk_db if len(before) >= _LEAST_TALK and talk_db < own_db - _FAINTER_DB else None

    def _is_phrase_alone(self, said: Said, utterance: Utterance) -> bool:
        """Whatever else was read is then a misreading, or the television."""
        if said.last_voice > utterance.segments[0].last_voice:
            return False
        after = self._history.voice_levels(self._phrase.end, said.last_voice)
        return len(after) < _PHRASE_RINGS or self._transcriber.talkers.background.covers(
            speech_level(after)
        )

    def _invite(self) -> None:
        self.attention.invite(self._history.now)
        self._player.chime()
        self._tell("wake phrase", always=True)

    def _position(self, at: float) -> int:
        return self._history.now - blocks(max(0.0, self._ports.monotonic() - at))

    def _tell(self, cause: AttentionCause | None, always: bool = False) -> None:
        is_open, asleep = self._attends, self.attention.asleep
        if asleep and not self._was_asleep:
            self._transcriber.forget()
            self._wake_listener.restart()
        if always or is_open != self._was_open:
            self._ports.emit(AttentionChanged(is_open, cause))
        self._was_open, self._was_asleep = is_open, asleep
