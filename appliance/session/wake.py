"""Listens for the wake phrase, and for nothing else.

While there is a voice, the recognizer's worker searches overlapping windows of the audio history.
What is said in them never comes back: only where the phrase is. Positions are in blocks.
"""

from functools import partial
from typing import NamedTuple

from appliance.core.sound import BLOCK
from appliance.engines.wake import Detection
from appliance.engines.wake.phrase import closest, spellings
from appliance.language.en.wordlists import plain
from appliance.session.dispatch import Dispatch
from appliance.session.jobs import Engine, Spot
from appliance.settings.listening import ListeningSettings
from appliance.turns.audio_history import AudioHistory

_HOP = 50  # from one window's end to the next, while a voice goes on
_PAUSE, _SHORTEST_HOP = 15, 30  # a pause brings a window forward
_LONGEST_HOP, _LONGEST_BACKLOG = 250, 800  # a slow board hops further, and at worst skips sound
_LEAST_VOICE, _PRE_ROLL, _HANGOVER = 10, 30, 25
_LEAST_OVERLAP, _OVERLAP_A_LETTER = 150, 10  # windows overlap by a whole phrase's length
_OVERLAP_AT_PAUSE = 60  # and by so much more then, for a slow speaker
_ECHO_TAIL = 100

_STRAY_WORDS = 2  # that another talker can put before the phrase in a hypothesis
# The least similarity to the phrase at which words are taken for it.
_IN_ECHO, _WHILE_AWAKE, _ON_WAKING, _AFTER_STRAY_WORDS = 0.7, 0.95, 0.45, 0.7


class Woken(NamedTuple):
    """Where the phrase lies in the audio history."""

    start: int
    end: int


class WakeListener:
    """Chooses the windows to search, and takes the phrase off the front of a request."""

    def __init__(
        self, settings: ListeningSettings, history: AudioHistory, dispatch: Dispatch
    ) -> None:
        self._settings, self._history, self._dispatch = settings, history, dispatch
        self._spellings = spellings(settings.wake_phrase)
        letters = max(len(spelling.replace(" ", "")) for spelling in self._spellings)
        self._overlap = max(_LEAST_OVERLAP, _OVERLAP_A_LETTER * letters)
        self._heard_as: tuple[str, ...] = ()
        self.restart()

    def restart(self) -> None:
        """Nothing that is in the audio history now may wake it."""
        if isinstance(self._dispatch.job(Engine.RECOGNIZER), Spot):
            self._dispatch.cancel(Engine.RECOGNIZER)
        self._earliest = self._searched_to = self._dispatched_at = self._history.now
        self._woken: Woken | None = None

    def advance(self) -> Woken | None:
        """Call it while asleep."""
        if (woken := self._woken) is not None:
            self.restart()
        elif self._dispatch.job(Engine.RECOGNIZER) is None:
            self._search_if_due()
        elif self._history.now - self._dispatched_at > _LONGEST_BACKLOG:
            self.restart()  # the job was lost with a worker
        return woken

    def without_phrase(self, text: str, woke: bool) -> str:
        """The request in a hypothesis. `woke`: its sound is known to begin with the phrase."""
        words = text.replace("-", "- ").split()
        run = closest(words, self._spellings + self._heard_as, _STRAY_WORDS if woke else 0)
        if woke and run.first and run.similarity < _AFTER_STRAY_WORDS:
            run = closest(words, self._spellings + self._heard_as, 0)
        if run.similarity < (_ON_WAKING if woke else _WHILE_AWAKE):
            return text
        request = " ".join(words[run.end :]).replace("- ", "-").lstrip(" -.,")
        request = self.without_phrase(request, woke=False)  # people say it twice
        return request[:1].upper() + request[1:]

    def _search_if_due(self) -> None:
        now = self._history.now
        since = max(self._searched_to, now - _LONGEST_BACKLOG)
        # The end of a voice is searched again: the voice detector can miss a soft last sound.
        if not (voiced := self._history.spoken(max(self._earliest, since - _HANGOVER), now)):
            return
        paused = now - voiced[-1] >= _PAUSE
        if now - max(since, voiced[0]) < (_SHORTEST_HOP if paused else _HOP):
            return
        since = max(since, voiced[0] - _PRE_ROLL)
        end = min(now, since + _LONGEST_HOP)
        start = max(self._earliest, since - self._overlap - _OVERLAP_AT_PAUSE * paused)
        voiced = self._history.spoken(start, end)
        if len(voiced) < _LEAST_VOICE:
            self._searched_to = end
            return
        start = max(start, voiced[0] - _PRE_ROLL)
        new = end - max(start, self._searched_to)
        job = Spot(self._history.sound(start, end), self._settings.wake_phrase, new * BLOCK)
        self._dispatch.start(Engine.RECOGNIZER, job, partial(self._on_detection, start))
        self._searched_to, self._dispatched_at = end, now

    def _on_detection(self, offset: int, detection: Detection | None) -> None:
        if detection is None or detection.chance < self._settings.wake_threshold:
            return
        start, end = offset + detection.start // BLOCK, offset + detection.end // BLOCK
        played = self._history.words(start - _ECHO_TAIL, end).split()
        heard_as = (plain(detection.words).strip(),)
        if closest(played, self._spellings + heard_as).similarity < _IN_ECHO:
            self._woken, self._heard_as = Woken(start, end), heard_as
